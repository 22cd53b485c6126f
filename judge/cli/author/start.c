#include "judge/author/starter.h"
#include "judge/cli/author/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "validator/support/text.h"

int write_and_list(const struct bundle *bundle, const char *folder, const char *advice,
                   const char *const *next, bool as_json)
{
    struct error error;
    if (!output_check_place(folder, MANAGED_NONE, &error) || !bundle_write(bundle, folder, &error))
        return print_error(&error);
    if (as_json) {
        cJSON *json = cJSON_CreateObject();
        cJSON_AddNumberToObject(json, "format", 1);
        json_add_text(json, "folder", folder);
        bundle_add_json(json, "files", bundle);
        return print_json(json) ? EXIT_ACCEPTED : EXIT_ERROR;
    }
    AUTO_STRBUF struct strbuf text = {0};
    AUTO_STRBUF struct strbuf clean = {0};
    AUTO_STRING_LIST struct string_list command = {0};
    strbuf_printf(&text, "Wrote %s:\n", folder);
    for (size_t i = 0; i < bundle->count; i++)
        if (*bundle->item[i].path != '.')
            strbuf_printf(&text, "  %s\n", bundle->item[i].path);
    strbuf_printf(&text, "\n%s\n  tilejudge ", advice);
    while (*next)
        string_list_add(&command, *next++);
    string_list_write_command(&text, &command);
    strbuf_add_char(&text, '\n');
    text_add_clean(&clean, strbuf_text(&text), text.length);
    return print_text(&clean) ? EXIT_ACCEPTED : EXIT_ERROR;
}

static const char *canonical_language(const char *given)
{
    static const char *const spellings[][2] = {{"c", "c"},           {"c++", "c++"},        {"cpp", "c++"},
                                               {"python", "python"}, {"python3", "python"}, {"py", "python"},
                                               {"java", "java"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcasecmp(given, spellings[i][0]) == 0)
            return spellings[i][1];
    return given;
}

static int start(const char *operand, const char *folder, const char *language, bool json)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_leading_problem(operand, folder, &error);
    if (!problem)
        return print_error(&error);
    AUTO_STRING_LIST struct string_list offered = {0};
    starter_languages(problem, &offered);
    if (!language && offered.count > 1) {
        AUTO_STRBUF struct strbuf series = {0};
        string_list_write_series(&series, &offered, offered.count);
        return print_failure("choose a language with --language; %s has starters in %s", problem->name,
                             strbuf_text(&series));
    }
    AUTO_BUNDLE struct bundle bundle = {0};
    if (!starter_make(problem, language ? canonical_language(language) : *string_list_items(&offered),
                      &bundle, &error))
        return print_error(&error);
    const char *advice = starter_is_own(problem) ? "Read " STATEMENT_FILE ". To grade your work:"
                         : problem->starter_environment
                             ? "Read " STATEMENT_FILE ", and look for TODO in the code. To grade it as it is:"
                             : "Read " STATEMENT_FILE ", and look for TODO in the code: it gets WA until you "
                               "write the game's rules.\nTo grade it:";
    return write_and_list(&bundle, folder, advice, (const char *const[]){"grade", operand, folder, NULL},
                          json);
}

int command_start(int argc, char **argv)
{
    const char *language = NULL;
    bool json = false;
    const struct option options[] = {
        {"language", "NAME", "c, c++ or python; also java, if the problem takes a function",
         .text = &language},
        {"json", NULL, "list the files as one line of JSON", .flag = &json},
        {0},
    };
    const struct usage usage = {
        .command = "start",
        .synopsis = "PROBLEM DIR --language NAME",
        .about = "Writes a small program for the problem, and its statement, into a new or empty folder.\n"
                 "It builds and can be graded at once. The parts that you must write are marked TODO.",
        .example = "tilejudge start 2048-play my-bot --language python\ntilejudge grade 2048-play my-bot",
        .options = options,
        .min_operands = 2,
        .max_operands = 2,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    return start(operands.words[0], operands.words[1], language, json);
}
