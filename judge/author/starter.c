#include "judge/author/starter.h"

#include "judge/author/attachments.h"
#include "judge/author/call_starter.h"
#include "judge/author/slide_templates.h"
#include "judge/build/include.h"
#include "validator/support/embed.h"
#include "validator/support/file.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

EMBED_FILE(c_makefile, "judge/author/assets/c/Makefile.in");
EMBED_FILE(c_board_h, "judge/author/assets/c/board.h.in");
EMBED_FILE(c_board, "judge/author/assets/c/board.c.in");
EMBED_FILE(c_game_h, "judge/author/assets/c/game.h.in");
EMBED_FILE(c_game, "judge/author/assets/c/game.c.in");
EMBED_FILE(c_agent_h, "judge/author/assets/c/agent.h.in");
EMBED_FILE(c_player, "judge/author/assets/c/player.c.in");
EMBED_FILE(c_adversary, "judge/author/assets/c/adversary.c.in");
EMBED_FILE(c_record, "judge/author/assets/c/record.c.in");
EMBED_FILE(c_refereed, "judge/author/assets/c/refereed.c.in");
EMBED_FILE(c_solve, "judge/author/assets/c/solve.c.in");

static const struct template_file c_files[] = {
    {"Makefile", c_makefile, NULL},      {"board.h", c_board_h, NULL},
    {"board.c", c_board, NULL},          {"game.h", c_game_h, "writes-log"},
    {"game.c", c_game, "writes-log"},    {"agent.h", c_agent_h, "plays-games"},
    {"player.c", c_player, "player"},    {"adversary.c", c_adversary, "placer"},
    {"main.c", c_record, "writes-log"},  {"main.c", c_refereed, "refereed"},
    {"main.c", c_solve, "!plays-games"}, {0},
};

EMBED_FILE(cpp_makefile, "judge/author/assets/c++/Makefile.in");
EMBED_FILE(cpp_board, "judge/author/assets/c++/board.hpp.in");
EMBED_FILE(cpp_game, "judge/author/assets/c++/game.hpp.in");
EMBED_FILE(cpp_player, "judge/author/assets/c++/player.hpp.in");
EMBED_FILE(cpp_adversary, "judge/author/assets/c++/adversary.hpp.in");
EMBED_FILE(cpp_record, "judge/author/assets/c++/record.cpp.in");
EMBED_FILE(cpp_refereed, "judge/author/assets/c++/refereed.cpp.in");
EMBED_FILE(cpp_solve, "judge/author/assets/c++/solve.cpp.in");

static const struct template_file cpp_files[] = {
    {"Makefile", cpp_makefile, NULL},
    {"board.hpp", cpp_board, NULL},
    {"game.hpp", cpp_game, "writes-log"},
    {"player.hpp", cpp_player, "player"},
    {"adversary.hpp", cpp_adversary, "placer"},
    {"main.cpp", cpp_record, "writes-log"},
    {"main.cpp", cpp_refereed, "refereed"},
    {"main.cpp", cpp_solve, "!plays-games"},
    {0},
};

EMBED_FILE(python_board, "judge/author/assets/python/board.py.in");
EMBED_FILE(python_game, "judge/author/assets/python/game.py.in");
EMBED_FILE(python_player, "judge/author/assets/python/player.py.in");
EMBED_FILE(python_adversary, "judge/author/assets/python/adversary.py.in");
EMBED_FILE(python_record, "judge/author/assets/python/record.py.in");
EMBED_FILE(python_refereed, "judge/author/assets/python/refereed.py.in");
EMBED_FILE(python_solve, "judge/author/assets/python/solve.py.in");

static const struct template_file python_files[] = {
    {"board.py", python_board, NULL},          {"game.py", python_game, "writes-log"},
    {"player.py", python_player, "player"},    {"adversary.py", python_adversary, "placer"},
    {"main.py", python_record, "writes-log"},  {"main.py", python_refereed, "refereed"},
    {"main.py", python_solve, "!plays-games"}, {0},
};

EMBED_FILE(c_learner_h, "judge/author/assets/c/learner.h.in");
EMBED_FILE(c_learner, "judge/author/assets/c/learner.c.in");
EMBED_FILE(c_training, "judge/author/assets/c/training.c.in");
EMBED_FILE(cpp_learner, "judge/author/assets/c++/learner.hpp.in");
EMBED_FILE(cpp_training, "judge/author/assets/c++/training.cpp.in");
EMBED_FILE(python_learner, "judge/author/assets/python/learner.py.in");
EMBED_FILE(python_training, "judge/author/assets/python/training.py.in");

/* For a problem with a training phase, by language. */
static const struct template_file learner_templates[][7] = {
    {{"Makefile", c_makefile, NULL},
     {"board.h", c_board_h, NULL},
     {"board.c", c_board, NULL},
     {"learner.h", c_learner_h, NULL},
     {"learner.c", c_learner, NULL},
     {"main.c", c_training, NULL}},
    {{"Makefile", cpp_makefile, NULL},
     {"board.hpp", cpp_board, NULL},
     {"learner.hpp", cpp_learner, NULL},
     {"main.cpp", cpp_training, NULL}},
    {{"board.py", python_board, NULL},
     {"learner.py", python_learner, NULL},
     {"main.py", python_training, NULL}},
};

static const char *const starter_language_names[] = {"c", "c++", "python", NULL};
static const struct template_file *const templates[] = {c_files, cpp_files, python_files};

/* The folder of the problem's own starter for the language, or for "" the folder of all of them. */
static struct path own_folder(const struct problem *problem, const char *language)
{
    return path_printf("%s/starter%s%s", problem->folder, *language ? "/" : "", language);
}

static bool has_own(const struct problem *problem, const char *language)
{
    return file_is_folder(own_folder(problem, language).text);
}

bool starter_is_own(const struct problem *problem)
{
    return has_own(problem, "");
}

static const char *const *known_names(const struct problem *problem)
{
    return problem->call || problem->kind->writes_rules ? call_language_names : starter_language_names;
}

void starter_languages(const struct problem *problem, struct string_list *languages)
{
    const bool own = starter_is_own(problem);
    if (!own && problem->kind->hidden_folder)
        return;
    bool by_language = false;
    for (const char *const *name = known_names(problem); *name; name++) {
        const bool exists =
            own ? has_own(problem, *name) : !problem->call || call_starter_exists(problem, *name);
        by_language |= exists;
        if (exists && requirements_allow(&problem->requirements, *name))
            string_list_add(languages, *name);
    }
    if (own && !by_language)
        string_list_add(languages, STARTER_OWN);
}

static bool add_code(const struct problem *problem, const char *language, bool environment,
                     struct bundle *bundle, struct error *error)
{
    AUTO_STRING_LIST struct string_list offered = {0};
    starter_languages(problem, &offered);
    if (!offered.count)
        return error_set(error, "%s has no starter", problem->name);
    if (!string_list_has(&offered, language)) {
        AUTO_STRBUF struct strbuf series = {0};
        string_list_write_series(&series, &offered, offered.count);
        return error_set(error, "%s has no starter in \"%.40s\"; it has %s", problem->name, language,
                         strbuf_text(&series));
    }
    const int known = suggest_find(language, known_names(problem));
    if (known < 0 || has_own(problem, language)) {
        const struct path own = own_folder(problem, known < 0 ? "" : language);
        return bundle_read(bundle, own.text, error) &&
               (bundle->count || error_set(error, "%s is empty", own.text));
    }
    if (problem->call)
        return call_starter_write(problem, language, bundle, error);
    AUTO_TEMPLATE_VARS struct template_vars vars = {0};
    template_set_game(&vars, problem->kind, problem->rules);
    template_set_flag(&vars, "environment", environment);
    if (problem->training_moves)
        return template_write(learner_templates[known], &vars, bundle, error);
    return template_write(problem->kind->writes_rules ? slide_starter_files(language) : templates[known],
                          &vars, bundle, error);
}

static bool add_statement(const struct problem *problem, struct bundle *bundle, struct error *error)
{
    for (size_t i = 0; i < bundle->count; i++)
        if (strcmp(bundle->item[i].path, STATEMENT_FILE) == 0)
            return true;
    if (!statement_exists(problem))
        return true;
    struct bundle_file *file = bundle_add(bundle, STATEMENT_FILE, error);
    return file && statement_read(problem, &file->content, error);
}

bool starter_make(const struct problem *problem, const char *language, struct bundle *bundle,
                  struct error *error)
{
    return add_code(problem, language, problem->starter_environment, bundle, error) &&
           include_read(problem, language, bundle, error) && add_statement(problem, bundle, error) &&
           attachments_read(problem, bundle, error);
}

bool starter_make_whole(const struct problem *problem, const char *language, struct bundle *bundle,
                        struct error *error)
{
    return add_code(problem, language, true, bundle, error);
}
