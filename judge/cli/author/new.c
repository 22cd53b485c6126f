#include <libgen.h>

#include "judge/author/scaffold.h"
#include "judge/cli/author/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "validator/engine/rules_json.h"

struct request {
    const char *kind, *rules, *title, *function;
    bool json;
};

static int write_problem(const struct request *request, const char *folder)
{
    struct error error;
    const struct kind *kind = kind_choose(request->kind, &error);
    if (!kind)
        return print_error(&error);
    AUTO_FREE struct rules *rules = rules_load(request->rules, &error);
    if (!rules)
        return print_error(&error);
    AUTO_FREE char *path = realpath(folder, NULL) ?: strdup(folder);
    if (!path)
        return print_failure("out of memory");
    const char *name = basename(path);
    const struct scaffold scaffold = {kind,
                                      rules,
                                      rules_find_builtin(request->rules, &error),
                                      name,
                                      request->title ?: name,
                                      request->function};
    AUTO_BUNDLE struct bundle bundle = {0};
    if (!scaffold_make(&scaffold, &bundle, &error))
        return print_error(&error);
    return write_and_list(&bundle, folder, "Change them as you like, and after each change run:",
                          (const char *const[]){"problem", "check", folder, NULL}, request->json);
}

int command_problem_new(int argc, char **argv)
{
    struct request request = {0};
    const struct kind_names kinds = kind_names();
    const struct option options[] = {
        {"kind", "KIND", kinds.text, .text = &request.kind, .required = true},
        {"rules", "RULES", "a built-in rule set, or a JSON file", .text = &request.rules, .required = true},
        {"title", "TEXT", "the problem's title; by default the folder's name", .text = &request.title},
        {"call", "FILE.NAME", "students hand in this function, and not a whole program",
         .text = &request.function},
        {"json", NULL, "list the files as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = "problem new",
        .synopsis = "DIR --kind KIND --rules RULES [OPTIONS]",
        .about =
            "Writes a problem into a new or empty folder: its limits, a rubric that is fitted to the rules,\n"
            "a statement that explains the rules, and example solutions. It already passes \"problem "
            "check\".",
        .example = "tilejudge problem new first-bot --kind play --rules 2048 --call agent.choose\n"
                   "tilejudge problem new small --kind record --rules my-rules.json --title \"Small 2048\"",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    return write_problem(&request, operands.words[0]);
}
