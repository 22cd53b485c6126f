#include "judge/kinds/call/driver.h"

#include <inttypes.h>

#include "judge/problem/call.h"
#include "judge/referee/duel_game.h"
#include "validator/support/embed.h"
#include "validator/support/path.h"

EMBED_FILE(python_part, "judge/kinds/call/assets/tilejudge_call.py");
EMBED_FILE(c_header, "judge/kinds/call/assets/tilejudge_call.h");
EMBED_FILE(c_part, "judge/kinds/call/assets/tilejudge_call.c");
EMBED_FILE(cpp_header, "judge/kinds/call/assets/tilejudge_call.hpp");
EMBED_FILE(java_part, "judge/kinds/call/assets/TilejudgeCall.java");

#define FOREACH_ROLE(each, call)                                                                             \
    for (enum agent_role each = AGENT_PLAYER; (each) <= AGENT_ADVERSARY; (each)++)                           \
        if ((call)->role[each].count)

/* What stands for each tile's index, with commas. A face that an int cannot hold is beyond any real game. */
static void write_values(struct strbuf *out, const struct problem *problem)
{
    const struct rules *rules = problem->rules;
    for (int tile = 0; tile <= game_top_tile(rules->spec.game); tile++) {
        const uint64_t value = problem->call->faces ? rules_face(rules, tile) : (uint64_t)tile;
        strbuf_printf(out, "%s%" PRIu64, tile ? ", " : "", value < INT32_MAX ? value : INT32_MAX);
    }
}

/* Each argument's name goes between `before` and `after`. */
static void write_arguments(struct strbuf *out, const struct call_function *function, const char *before,
                            const char *after)
{
    for (int i = 0; i < function->count; i++)
        strbuf_printf(out, "%s%s%s%s", i ? ", " : "", before, call_argument_names[function->argument[i]],
                      after);
}

static void write_python(struct strbuf *out, const struct problem *problem, const char *path)
{
    const struct call *call = problem->call;
    AUTO_JSON cJSON *folder =
        cJSON_CreateString(path_printf("%.*s", (int)(path_name(path) - path), path).text);
    strbuf_printf(
        out,
        "import tilejudge_call\n\n\ndef load():\n%s    import %s as module\n    return module\n\n\n"
        "if __name__ == '__main__':\n    tilejudge_call.Driver(moves='%s', arrays=%s, batch=%s, values=[",
        call->numpy ? "    import numpy\n" : "", call->module[CALL_PYTHON], call->moves,
        call->numpy ? "True" : "False", call->batch ? "True" : "False");
    write_values(out, problem);
    strbuf_add_text(out, "]).run(load, ");
    json_print(out, folder);
    FOREACH_ROLE (role, call) {
        strbuf_printf(out, ", %s=['%s', ", duel_role_names[role], call->role[role].name[CALL_PYTHON]);
        write_arguments(out, &call->role[role], "'", "'");
        strbuf_add_char(out, ']');
    }
    strbuf_add_text(out, ")\n");
}

static void write_java(struct strbuf *out, const struct problem *problem, const char *path)
{
    const struct call *call = problem->call;
    const char *name = path_name(path);
    AUTO_JSON cJSON *class =
        cJSON_CreateString(path_printf("%.*s", (int)(path_extension(name) - name), name).text);
    strbuf_printf(
        out,
        "public class TilejudgeMain {\n    public static void main(String[] arguments) throws Exception {\n"
        "        new TilejudgeCall(\"%s\", new int[] {",
        call->moves);
    write_values(out, problem);
    strbuf_add_text(out, "})");
    FOREACH_ROLE (role, call) {
        strbuf_printf(out, ".add(\"%s\", \"%s\", ", duel_role_names[role], call->role[role].name[CALL_JAVA]);
        write_arguments(out, &call->role[role], "\"", "\"");
        strbuf_add_char(out, ')');
    }
    strbuf_add_text(out, ".run(");
    json_print(out, class);
    strbuf_add_text(out, ");\n    }\n}\n");
}

/* The student's file is included, so that the compiler checks the call, and its own main() does no harm. */
static void write_native(struct strbuf *out, const struct problem *problem, const char *path, bool cpp)
{
    const struct call *call = problem->call;
    const struct rule_spec *spec = &problem->rules->spec;
    strbuf_printf(out,
                  "#define TILEJUDGE_ROWS %d\n#define TILEJUDGE_COLUMNS %d\n#include \"tilejudge_call.%s\"\n"
                  "static const int tilejudge_values[] = {",
                  spec->rows, spec->columns, cpp ? "hpp" : "h");
    write_values(out, problem);
    strbuf_printf(out, "};\n#define main tilejudge_unused_main\n#include \"%s\"\n#undef main\n#undef int\n",
                  path);
    for (const char *const *name = (const char *const[]){"incompatible-pointer-types", "int-conversion",
                                                         "implicit-function-declaration", NULL};
         !cpp && *name; name++)
        strbuf_printf(out, "#pragma GCC diagnostic error \"-W%s\"\n", *name);
    FOREACH_ROLE (role, call) {
        strbuf_printf(out,
                      "static long long tilejudge_%s(struct tilejudge_question *question)\n{\n"
                      "    TILEJUDGE_ARGUMENTS(question);\n    return (long long)%s(",
                      duel_role_names[role], call->role[role].name[cpp ? CALL_CPP : CALL_C]);
        write_arguments(out, &call->role[role], "given.", "");
        if (role == AGENT_ADVERSARY && spec->chooser == CHOOSER_ADVERSARY)
            strbuf_add_text(out,
                            cpp ? ", question->tile, question->next" : ", &question->tile, &question->next");
        strbuf_add_text(out, ");\n}\n");
    }
    strbuf_printf(
        out, "int main(void)\n{\n    return tilejudge_serve(\"%s\", tilejudge_values, %d, %s, %s);\n}\n",
        call->moves, game_top_tile(spec->game) + 1, call->role[AGENT_PLAYER].count ? "tilejudge_player" : "0",
        call->role[AGENT_ADVERSARY].count ? "tilejudge_adversary" : "0");
}

static bool add_file(struct bundle *files, const char *path, const char *text, struct error *error)
{
    struct bundle_file *file = bundle_add(files, path, error);
    if (file)
        strbuf_add_text(&file->content, text);
    return file && (!file->content.failed || error_no_memory(error));
}

static bool write_driver(const struct problem *problem, const char *language_name, const char *path,
                         struct bundle *files, struct error *error)
{
    static const char *const mains[] = {"tilejudge_main.c", "tilejudge_main.cpp", "TilejudgeMain.java",
                                        "tilejudge_main.py"};
    const enum call_language language = call_find_language(problem->call, language_name);
    AUTO_STRBUF struct strbuf text = {0};
    if (language == CALL_PYTHON)
        write_python(&text, problem, path);
    else if (language == CALL_JAVA)
        write_java(&text, problem, path);
    else
        write_native(&text, problem, path, language == CALL_CPP);
    if (text.failed)
        return error_no_memory(error);
    if (!add_file(files, mains[language], text.data, error))
        return false;
    if (language == CALL_PYTHON)
        return add_file(files, "tilejudge_call.py", python_part, error);
    if (language == CALL_JAVA)
        return add_file(files, "TilejudgeCall.java", java_part, error);
    return add_file(files, "tilejudge_call.h", c_header, error) &&
           add_file(files, "tilejudge_call.c", c_part, error) &&
           (language == CALL_C || add_file(files, "tilejudge_call.hpp", cpp_header, error));
}

static const char *find_module(const struct problem *problem, const char *language)
{
    const int found = call_find_language(problem->call, language);
    return found < 0 ? NULL : problem->call->module[found];
}

const struct driver call_driver = {.module = find_module, .write = write_driver};
