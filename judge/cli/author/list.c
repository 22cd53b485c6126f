#include "judge/author/starter.h"
#include "judge/cli/author/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/locate.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "validator/support/path.h"
#include "validator/support/text.h"

static bool print_problem(const struct problem *problem, int width, bool as_json)
{
    const char *kind = problem->kind->name, *rules = problem->rules->spec.name;
    if (as_json) {
        AUTO_STRING_LIST struct string_list languages = {0};
        starter_languages(problem, &languages);
        cJSON *json = cJSON_CreateObject();
        cJSON_AddNumberToObject(json, "format", 1);
        json_add_text(json, "name", problem->name);
        json_add_text(json, "title", problem->title);
        json_add_text(json, "kind", kind);
        json_add_text(json, "rules", rules);
        cJSON_AddNumberToObject(json, problem->kind->unit, problem->games);
        json_add_text(json, "folder", problem->folder);
        string_list_add_json(json, "starters", &languages);
        return print_json(json);
    }
    AUTO_STRBUF struct strbuf text = {0};
    text_add_line(&text, problem->name);
    strbuf_printf(&text, "%*s  %-9s  %-12s  ", width > (int)text.length ? width - (int)text.length : 0, "",
                  kind, rules);
    text_add_line(&text, problem->title);
    strbuf_add_char(&text, '\n');
    return print_text(&text);
}

/* A faulty problem does not hide the others. */
static int list(const char *directory, bool json)
{
    AUTO_STRING_LIST struct string_list names = {0};
    struct error error;
    if (!problem_list(directory, &names, &error))
        return print_error(&error);
    if (!names.count)
        return print_failure("%s has no problems in it: a problem is a folder with a problem.json",
                             directory);
    size_t width = strlen("Problem");
    for (size_t i = 0; i < names.count; i++)
        width = strlen(names.item[i]) > width ? strlen(names.item[i]) : width;
    if (!json)
        printf("%-*s  %-9s  %-12s  Title\n", (int)width, "Problem", "Kind", "Rules");
    int status = EXIT_ACCEPTED;
    for (size_t i = 0; i < names.count; i++) {
        AUTO_PROBLEM struct problem *problem = problem_load(path_join(directory, names.item[i]).text, &error);
        if (!problem)
            status = print_error(&error);
        else if (!print_problem(problem, (int)width, json))
            return EXIT_ERROR;
    }
    return status;
}

int command_problem_list(int argc, char **argv)
{
    bool json = false;
    const struct option options[] = {{"json", NULL, "print a line of JSON for each problem", .flag = &json},
                                     {0}};
    const struct usage usage = {
        .command = "problem list",
        .synopsis = "[DIR] [OPTIONS]",
        .about = "Lists the problems in DIR. Without DIR, lists the problems that come with tilejudge.",
        .example = "tilejudge problem list",
        .options = options,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    if (operands.count)
        return list(operands.words[0], json);
    struct error error;
    AUTO_FREE char *directory = locate_problems(&error);
    return directory ? list(directory, json) : print_error(&error);
}
