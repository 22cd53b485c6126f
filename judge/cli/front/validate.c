#include "judge/cli/command.h"
#include "judge/cli/front/commands.h"
#include "judge/cli/log_input.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "validator/engine/rules_json.h"
#include "validator/validate/report.h"

static int validate_file(const char *path, const struct validate_options *options, bool json)
{
    struct error error;
    AUTO(validation_free) struct validation validation = {0};
    AUTO_CLOSE const int fd = log_input_open(path, &error);
    if (fd < 0 || !validate_log(fd, options, &validation, &error))
        return print_failure("%s: %s", path, error.message);
    AUTO_STRBUF struct strbuf text = {0};
    if (!json)
        validation_write(&text, &validation, path, print_in_color(stdout));
    if (!json && validation.fault_count && validation.faults[0].kind == FAULT_UNFINISHED)
        strbuf_add_text(&text, "If you stop games early on purpose, add --partial.\n");
    if (!(json ? print_json(validation_to_json(&validation, path)) : print_text(&text)))
        return EXIT_ERROR;
    return validation.verdict == LOG_VALID ? EXIT_ACCEPTED : EXIT_REJECTED;
}

int command_validate(int argc, char **argv)
{
    struct validate_options options = {0};
    const char *rules_name = NULL;
    uint64_t threads = 0;
    bool json = false;
    AUTO(argument_list_free) struct argument_list fields = {0};
    const struct usage usage = {
        .command = "validate",
        .synopsis = "[OPTIONS] FILE...",
        .about = "Replays every game of each log and checks that the new tiles are random. If a game "
                 "breaks\na rule, it shows the move and, where it can, the bug that caused it.\n"
                 "\"-\" is standard input.\nExit status: 0 if all logs are valid, 1 if one is invalid or "
                 "suspect, 2 if one could not be checked.",
        .example = "tilejudge validate --rules threes-basic stats.txt\necho '11D1#L61#D[4]11' | tilejudge "
                   "validate -",
        .options =
            (const struct option[]){
                {"rules", "RULES", "a built-in rule set or a JSON file (default: detect it)",
                 .text = &rules_name},
                {"partial", NULL, "accept unfinished games", .flag = &options.partial},
                {"no-audit", NULL, "check the moves only, not the randomness", .flag = &options.no_audit},
                {"no-reward-check", NULL, "ignore the rewards written in the log",
                 .flag = &options.no_reward_check},
                {"threads", "N", "threads to use (default: one per core, up to 4)", .count = &threads,
                 .min = 1, .max = THREAD_LIMIT},
                {"field", "NAME=PATH",
                 "in CSV or JSON, the field that holds the board, move, reward, next, done or game",
                 .list = &fields},
                {"load", "FILE", "the log to read, written as the course's programs take it",
                 .is_operand = true},
                {"json", NULL, "print one JSON object for each log", .flag = &json},
                {0},
            },
        .max_operands = SIZE_MAX,
    };
    const struct argument_list files = options_parse(&usage, argc, argv);
    if (!files.count)
        return options_misuse(&usage, "name a log to validate, or \"-\" for standard input");
    struct error error;
    if (!log_fields_set_all(&options.fields, fields.words, &error))
        return print_error(&error);
    AUTO_FREE struct rules *rules = rules_name ? rules_load(rules_name, &error) : NULL;
    if (rules_name && !rules)
        return print_error(&error);
    options.rules = rules;
    options.threads = (int)threads;
    int status = EXIT_ACCEPTED;
    for (size_t i = 0; i < files.count; i++) {
        if (i && !json)
            putchar('\n');
        const int outcome = validate_file(files.words[i], &options, json);
        status = outcome > status ? outcome : status;
    }
    return status;
}
