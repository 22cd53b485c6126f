#include "judge/author/call_starter.h"

#include "judge/build/include.h"
#include "judge/referee/duel_game.h"
#include "validator/support/embed.h"
#include "validator/support/path.h"

EMBED_FILE(c_board_h, "judge/author/assets/c/board.h.in");
EMBED_FILE(c_board, "judge/author/assets/c/board.c.in");
EMBED_FILE(c_call, "judge/author/assets/c/call.c.in");
EMBED_FILE(cpp_board, "judge/author/assets/c++/board.hpp.in");
EMBED_FILE(cpp_call, "judge/author/assets/c++/call.cpp.in");
EMBED_FILE(java_call, "judge/author/assets/java/Call.java.in");
EMBED_FILE(python_board, "judge/author/assets/python/board.py.in");
EMBED_FILE(python_call, "judge/author/assets/python/call.py.in");

static const struct style {
    const char *title, *extension;
    struct template_file parts[4];           /* they are joined into one file */
    const char *comment;                     /* what starts a line of help */
    const char *board, *number, *list;       /* what comes before a parameter's name */
    const char *list_is, *choice, *choosing; /* the last two are for an adversary that chooses tiles */
} styles[CALL_LANGUAGES] = {
    [CALL_C] = {"C",
                ".c",
                {{"", c_board_h, NULL}, {"", c_board, NULL}, {"", c_call, NULL}},
                " * ",
                "const int ",
                "int ",
                "const int *",
                "A list ends with -1.",
                ", int *tile, int *hint",
                "It may also set *tile and *hint."},
    [CALL_CPP] = {"C++",
                  ".cpp",
                  {{"", cpp_board, NULL}, {"", cpp_call, NULL}},
                  "// ",
                  "const std::vector<std::vector<int>> &",
                  "int ",
                  "const std::vector<int> &",
                  NULL,
                  ", int &tile, int &hint",
                  "It may also set tile and hint."},
    [CALL_JAVA] = {"Java",
                   ".java",
                   {{"", java_call, NULL}},
                   "     * ",
                   "int[][] ",
                   "int ",
                   "int[] ",
                   NULL,
                   "",
                   "It may also return an int[] with the cell, the tile and the hint."},
    [CALL_PYTHON] = {"Python",
                     ".py",
                     {{"", python_board, NULL}, {"", python_call, NULL}},
                     "    ",
                     "",
                     "",
                     "",
                     NULL,
                     "",
                     "It may also return (cell, tile, hint)."},
};

static bool chooses_tiles(const struct rules *rules, enum agent_role role)
{
    return role == AGENT_ADVERSARY && rules->spec.chooser == CHOOSER_ADVERSARY;
}

static bool is_list(enum call_argument argument)
{
    return argument == CALL_LEGAL || argument == CALL_TILES || argument == CALL_HINTS;
}

static void write_parameters(struct strbuf *out, const struct call *call, const struct rules *rules,
                             enum agent_role role, enum call_language language)
{
    const struct style *style = &styles[language];
    for (int i = 0; i < call->role[role].count; i++) {
        const enum call_argument argument = call->role[role].argument[i];
        strbuf_printf(out, "%s%s%s", i ? ", " : "",
                      argument == CALL_BOARD ? style->board
                      : is_list(argument)    ? style->list
                                             : style->number,
                      call_argument_names[argument]);
        if (argument == CALL_BOARD && language == CALL_C)
            strbuf_printf(out, "[%d][%d]", rules->spec.rows, rules->spec.columns);
    }
    strbuf_add_text(out, chooses_tiles(rules, role) ? style->choice : "");
}

static const char *explain(enum call_argument argument, const struct call *call, const struct rules *rules,
                           enum agent_role role)
{
    switch (argument) {
    case CALL_BOARD:
        return call->faces
                   ? "the rows, from the top. A cell holds the number on its tile, or 0 if it is empty"
                   : "the rows, from the top. A cell holds its tile's index, or 0 if it is empty";
    case CALL_SCORE:
        return "the player's score so far";
    case CALL_HINT:
        return rules_have_hints(rules) ? "the next tile: 1, 2, 3, or 4 for a bonus tile"
                                       : "always 0, because this game shows no next tile";
    case CALL_LEGAL:
        return role == AGENT_PLAYER ? "the moves that change the board" : "the cells where the tile may land";
    case CALL_GAME:
        return "the game's number";
    case CALL_LAST_SLIDE:
        return "the player's last move, or -1 before the first";
    case CALL_TILES:
        return "the tiles that may be placed";
    default:
        return "the hints that may be given for the next tile";
    }
}

/* A line for each argument. `quote` goes around its name. */
static void write_arguments(struct strbuf *out, const struct call *call, const struct rules *rules,
                            enum agent_role role, const char *start, const char *quote)
{
    for (int i = 0; i < call->role[role].count; i++) {
        const enum call_argument argument = call->role[role].argument[i];
        strbuf_printf(out, "%s%s%s%s: %s.\n", start, quote, call_argument_names[argument], quote,
                      explain(argument, call, rules, role));
    }
}

static void write_answer(struct strbuf *out, const struct call *call, enum agent_role role)
{
    if (role == AGENT_ADVERSARY) {
        strbuf_add_text(out, "It returns a cell. Cells are numbered from 0, row by row from the top left.");
        return;
    }
    strbuf_add_text(out, "It returns a move that changes the board: ");
    call_write_moves(out, call);
    strbuf_add_char(out, '.');
}

static void write_help(struct strbuf *out, const struct call *call, const struct rules *rules,
                       enum agent_role role, enum call_language language)
{
    const struct style *style = &styles[language];
    write_arguments(out, call, rules, role, style->comment, "");
    if (style->list_is && (role == AGENT_ADVERSARY || call_takes(&call->role[role], CALL_LEGAL)))
        strbuf_printf(out, "%s%s\n", style->comment, style->list_is);
    if (language == CALL_PYTHON && call->batch && role == AGENT_PLAYER)
        strbuf_printf(out,
                      "%sEach is a NumPy array with one item for each game of a batch. So is the answer.\n%s",
                      style->comment,
                      call_takes(&call->role[role], CALL_LEGAL)
                          ? "    In a batch, legal[i][move] is True if the move is legal in game i.\n"
                          : "");
    else if (language == CALL_PYTHON && call->numpy)
        strbuf_printf(out, "%sThe board is a NumPy array.\n", style->comment);
    strbuf_add_text(out, style->comment);
    write_answer(out, call, role);
    if (chooses_tiles(rules, role))
        strbuf_printf(out, "\n%s%s", style->comment, style->choosing);
}

static void set_role(struct template_vars *vars, const struct problem *problem, enum agent_role role,
                     enum call_language language)
{
    const struct call_function *function = &problem->call->role[role];
    const char *name = duel_role_names[role];
    AUTO_STRBUF struct strbuf parameters = {0}, help = {0};
    write_parameters(&parameters, problem->call, problem->rules, role, language);
    write_help(&help, problem->call, problem->rules, role, language);
    vars->pairs.failed |= parameters.failed || help.failed;
    template_set_value(vars, path_printf("%s_name", name).text, "%s", function->name[language]);
    template_set_value(vars, path_printf("%s_parameters", name).text, "%s", strbuf_text(&parameters));
    template_set_value(vars, path_printf("%s_help", name).text, "%s", strbuf_text(&help));
    template_set_value(vars, path_printf("%s_plain", name).text, "%s",
                       call_takes(function, CALL_LEGAL) ? "legal[0]" : "0");
    template_set_flag(vars, path_printf("%s-board", name).text, call_takes(function, CALL_BOARD));
    template_set_flag(vars, path_printf("%s-legal", name).text, call_takes(function, CALL_LEGAL));
}

static void set_call(struct template_vars *vars, const struct problem *problem, enum call_language language)
{
    static const char *const words[] = {['U'] = "UP", ['R'] = "RIGHT", ['D'] = "DOWN", ['L'] = "LEFT"};
    const struct call *call = problem->call;
    const unsigned char *moves = (const unsigned char *)call->moves;
    template_set_game(vars, problem->kind, problem->rules);
    template_set_flag(vars, "environment", true);
    template_set_flag(vars, "faces", call->faces);
    template_set_flag(vars, "batch", call->batch);
    template_set_value(vars, "module", "%s", call->module[language]);
    template_set_value(vars, "moves", "%s", call->moves);
    template_set_value(vars, "ways", "%s, %s, %s, %s", words[moves[0]], words[moves[1]], words[moves[2]],
                       words[moves[3]]);
    set_role(vars, problem, AGENT_PLAYER, language);
    set_role(vars, problem, AGENT_ADVERSARY, language);
}

/* Without the lines that tie a header to its source. */
static void join_part(struct strbuf *out, const char *text)
{
    for (const char *end; *text; text = end) {
        end = strchrnul(text, '\n');
        end += *end == '\n';
        if (strncmp(text, "#pragma once", strlen("#pragma once")) != 0 &&
            strncmp(text, "#include \"", strlen("#include \"")) != 0)
            strbuf_add(out, text, (size_t)(end - text));
    }
}

static struct path file_name(const struct call *call, enum call_language language)
{
    return path_printf("%s%s", call->module[language], styles[language].extension);
}

bool call_starter_exists(const struct problem *problem, const char *language)
{
    const int found = call_find_language(problem->call, language);
    return found >= 0 && access(path_printf("%s/" INCLUDE_FOLDER "/%s/%s", problem->folder, language,
                                            file_name(problem->call, found).text)
                                    .text,
                                F_OK) != 0;
}

bool call_starter_write(const struct problem *problem, const char *language, struct bundle *bundle,
                        struct error *error)
{
    const enum call_language found = call_find_language(problem->call, language);
    AUTO_TEMPLATE_VARS struct template_vars vars = {0};
    AUTO_BUNDLE struct bundle parts = {0};
    set_call(&vars, problem, found);
    if (!template_write(styles[found].parts, &vars, &parts, error))
        return false;
    struct bundle_file *file = bundle_add(bundle, file_name(problem->call, found).text, error);
    if (!file)
        return false;
    FOREACH_ELEMENT (part, &parts)
        join_part(&file->content, strbuf_text(&part->content));
    return !file->content.failed || error_no_memory(error);
}

void call_write_statement(struct strbuf *out, const struct call *call, const struct rules *rules)
{
    for (enum agent_role role = AGENT_PLAYER; role <= AGENT_ADVERSARY; role++) {
        if (!call->role[role].count)
            continue;
        strbuf_printf(out, "| Language | File | The %s's function |\n| --- | --- | --- |\n",
                      duel_role_names[role]);
        for (int language = CALL_LANGUAGES - 1; language >= 0; language--) {
            if (!*call->module[language])
                continue;
            strbuf_printf(out, "| %s | `%s` | `%s %s(", styles[language].title,
                          file_name(call, language).text, language == CALL_PYTHON ? "def" : "int",
                          call->role[role].name[language]);
            write_parameters(out, call, rules, role, language);
            strbuf_add_text(out, ")` |\n");
        }
        strbuf_add_char(out, '\n');
        write_arguments(out, call, rules, role, "- ", "`");
        strbuf_add_char(out, '\n');
        write_answer(out, call, role);
        if (role == AGENT_ADVERSARY || call_takes(&call->role[role], CALL_LEGAL))
            strbuf_add_text(out, *call->module[CALL_C] ? " In C, a list ends with -1." : "");
        if (call->numpy)
            strbuf_add_text(out, call->batch && role == AGENT_PLAYER
                                     ? " In Python, each argument is a NumPy array with one item for each "
                                       "game of a batch, and the function returns a move for each."
                                     : " In Python, the board is a NumPy array.");
        strbuf_add_text(out, "\n\n");
    }
}
