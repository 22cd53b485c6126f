#include "judge/author/check.h"

#include "judge/cli/author/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "validator/support/path.h"

static bool show_step(void *context, const char *step, double fraction)
{
    show_progress(context, step, fraction);
    return true;
}

static int check(const char *operand, struct check_request request, bool json)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_problem(operand, &error);
    if (!problem && access(path_join(operand, "problem.json").text, F_OK) != 0)
        return print_error(&error);
    request.folder = problem ? problem->folder : operand;
    AUTO_CHECK_REPORT struct check_report report = {0};
    const bool passed = problem_check(&request, &report);
    print_progress_end();
    AUTO_STRBUF struct strbuf text = {0};
    if (!json)
        check_report_write(&text, &report, print_in_color(stdout));
    const bool printed = json ? print_json(check_report_to_json(&report)) : print_text(&text);
    fflush(stdout);
    return !printed || report.judge_failed ? EXIT_ERROR : passed ? EXIT_ACCEPTED : EXIT_REJECTED;
}

int command_problem_check(int argc, char **argv)
{
    struct check_request request = {.progress = show_step};
    struct optional_seed seed = {.value = 1};
    const char *languages_file = NULL;
    bool files_only = false, no_training = false, no_sandbox = false, json = false;
    const struct option options[] = {
        {"solution", "NAME", "grade only this solution", .text = &request.only},
        {"no-training", NULL, "skip what needs weights that are not in the cache yet", .flag = &no_training},
        {"files-only", NULL, "check the files and the rubric, and run nothing", .flag = &files_only},
        {"seed", "N", "the seed of the judge's random numbers; 1 by default", .seed = &seed},
        LANGUAGES_OPTION(&languages_file),
        NO_SANDBOX_OPTION(&no_sandbox),
        {"json", NULL, "print each problem's report as one line of JSON", .flag = &json},
        {0},
    };
    const struct usage usage = {
        .command = "problem check",
        .synopsis = "PROBLEM... [OPTIONS]",
        .about =
            "Checks a problem's files, shows the grades that its rubric gives for a range of results,\n"
            "tries its starters, and compares each solution's result with what its solution.json expects.\n"
            "It warns if a solution uses over half of a limit, or if luck can change its grade by more\n"
            "than 3 points in 100.",
        .example = "tilejudge problem check my-problem\ntilejudge problem check 2048-play --solution corner",
        .options = options,
        .min_operands = 1,
        .max_operands = SIZE_MAX,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    struct error error;
    AUTO_LANGUAGES struct languages *languages = languages_load(languages_file, &error);
    if (!languages)
        return print_error(&error);
    request.languages = languages;
    request.depth = files_only ? CHECK_FILES : no_training ? CHECK_NO_TRAINING : CHECK_ALL;
    request.tier = sandbox_tier(no_sandbox);
    request.seed = seed.value;
    int status = EXIT_ACCEPTED;
    for (size_t i = 0; i < operands.count; i++) {
        fputs(i && !json ? "\n" : "", stdout);
        const int own = check(operands.words[i], request, json);
        status = own > status ? own : status;
    }
    return status;
}
