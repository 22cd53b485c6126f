#include "judge/tournament/compare.h"

#include "judge/author/solution_base.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/cli/tournament/commands.h"
#include "validator/engine/rules_json.h"

struct request {
    const char *problem, *rules, *languages;
    const char *const *entries;
    struct optional_seed seed;
    uint64_t most_games;
    double confidence, margin;
    bool no_sandbox, json;
};

/* A problem of kind `play` with the default limits, whose times are for one game. */
static struct problem *problem_for_rules(const char *rules, struct error *error)
{
    AUTO_PROBLEM struct problem *problem = malloc(sizeof *problem);
    if (!problem) {
        (void)error_no_memory(error);
        return NULL;
    }
    *problem =
        (struct problem){.name = rules, .kind = kind_default, .rules = rules_load(rules, error), .games = 1};
    return problem->rules && limits_from_json(NULL, problem->limits, error) ? TAKE(problem) : NULL;
}

static int compare(const struct request *request)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = request->problem
                                               ? open_problem(request->problem, &error)
                                               : problem_for_rules(request->rules ?: "2048", &error);
    AUTO_LANGUAGES struct languages *languages = problem ? languages_load(request->languages, &error) : NULL;
    if (!languages)
        return print_error(&error);
    AUTO_STRING_LIST struct string_list names = {0};
    AUTO_STRING_LIST struct string_list submissions = {0};
    name_entries(request->entries, 2, &names, &submissions);
    if (names.failed)
        return print_failure("out of memory");
    const struct grading grading = {.problem = problem,
                                    .languages = languages,
                                    .tier = sandbox_tier(request->no_sandbox),
                                    .unpack = solution_unpack,
                                    .hidden = string_list_items(&submissions),
                                    .seed = request->seed.value,
                                    .seeded = request->seed.given,
                                    .progress = show_progress};
    AUTO(comparison_free)
    struct comparison comparison = {
        &grading,
        request->most_games,
        {{.name = names.item[0], .submission = submissions.item[0]},
         {.name = names.item[1], .submission = submissions.item[1]}},
        .test = {.risk = 1 - request->confidence / 100, .margin = request->margin / 100}};
    const bool compared = comparison_run(&comparison, &error);
    print_progress_end();
    if (!compared)
        return print_error(&error);
    AUTO_STRBUF struct strbuf text = {0};
    comparison_write_text(&text, &comparison);
    if (!(request->json ? print_json(comparison_to_json(&comparison)) : print_text(&text)))
        return EXIT_ERROR;
    return comparison_failed(&comparison) ? EXIT_REJECTED : EXIT_ACCEPTED;
}

int command_compare(int argc, char **argv)
{
    struct request request = {.most_games = 10000, .confidence = 95, .margin = 3};
    const struct option options[] = {
        {"rules", "RULES", "compare players under these rules, with no problem; 2048 by default",
         .text = &request.rules},
        {"confidence", "PERCENT", "how sure the answer must be; 95 by default", .number = &request.confidence,
         .min = 50, .max = 99.9999},
        {"margin", "PERCENT", "call them even once each wins within this of 50%; 3 by default",
         .number = &request.margin, .max = 25},
        {"max-games", "N", "give up after N games each; 10000 by default", .count = &request.most_games,
         .min = 1, .max = COMPARE_GAME_LIMIT},
        {"seed", "N", "fix the judge's randomness", .seed = &request.seed},
        LANGUAGES_OPTION(&request.languages),
        NO_SANDBOX_OPTION(&request.no_sandbox),
        {"json", NULL, "print the answer as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = "compare",
        .synopsis = "[PROBLEM] A B [OPTIONS]",
        .about =
            "Plays A and B on the same seeds, and stops as soon as it can say which is stronger. Each is a\n"
            "submission or builtin:AGENT. They are compared as players, unless PROBLEM is of kind\n"
            "\"adversary\" (as adversaries) or \"duel\" (in matches against each other).",
        .example = "tilejudge compare --rules threes-hard new/ old/\n"
                   "tilejudge compare 2048-tournament mine.c builtin:greedy",
        .options = options,
        .min_operands = 2,
        .max_operands = 3,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    request.problem = operands.count == 3 ? operands.words[0] : NULL;
    request.entries = operands.words + operands.count - 2;
    if (request.problem && request.rules)
        return options_misuse(&usage, "give a PROBLEM or --rules, not both");
    if (!request.problem && is_problem(operands.words[0]))
        return options_misuse(
            &usage, "after the problem, give two to compare, such as your folder and builtin:greedy");
    return compare(&request);
}
