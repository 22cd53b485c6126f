/* tilejudge play --submission: a program plays a few of a problem's games, to be watched and not graded. */
#include <inttypes.h>

#include "judge/author/solution_base.h"
#include "judge/build/program.h"
#include "judge/cli/command.h"
#include "judge/cli/grade/commands.h"
#include "judge/cli/judging.h"
#include "judge/cli/live_view.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "judge/kinds/refereed.h"

struct request {
    const char *problem, *submission, *languages;
    struct optional_seed seed;
    uint64_t games;
    double delay;
    bool live, no_sandbox;
};

static void show_position(void *view, uint64_t game, const struct position *position, int placed)
{
    live_view_show(view, game, position, placed);
}

static void run_games(const struct grading *grading, const char *submission, struct result *result)
{
    const struct kind *kind = grading->problem->kind;
    AUTO_PROGRAM struct program *program =
        grading_begin(grading, submission, result) ? program_build(grading, submission, result) : NULL;
    if (!program)
        return;
    /* One move at a time is slower than batches, and nothing is graded. */
    struct limits limits = *program->limits;
    limits.moves_per_second = 0;
    program->limits = &limits;
    if (kind->slides)
        refereed_run(grading, program, NULL, result);
    else
        kind->run(grading, program, result);
}

static int print_outcome(struct result *result, const struct problem *problem)
{
    if (result->verdict != VERDICT_AC) {
        result_apply_rubric(result, &problem->rubric);
        return print_result(result, false);
    }
    AUTO_STRBUF struct strbuf text = {0};
    summary_add_headings(&text, strbuf_text(&result->summary));
    strbuf_printf(&text, "\nSeed        %" PRIu64 "\n", result->seed);
    return print_text(&text) ? EXIT_ACCEPTED : EXIT_ERROR;
}

static int play(const struct request *request)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_problem(request->problem, &error);
    AUTO_LANGUAGES struct languages *languages = problem ? languages_load(request->languages, &error) : NULL;
    if (!languages)
        return print_error(&error);
    if (!problem->kind->refereed)
        return print_failure("the judge does not run the games of %s; it does in a problem of kind %s",
                             problem->name, kind_names_refereed().text);
    if (!grading_check_submission(problem, request->submission, &error) ||
        (!problem->kind->slides && !grading_check_prepared(problem, &error)))
        return print_error(&error);
    struct live_view view = {.rules = problem->rules, .delay = request->delay};
    const struct grading grading = {.problem = problem,
                                    .languages = languages,
                                    .tier = sandbox_tier(request->no_sandbox),
                                    .unpack = solution_unpack,
                                    .seed = request->seed.value,
                                    .seeded = request->seed.given,
                                    .games = (int)request->games,
                                    .progress = request->live ? NULL : show_progress,
                                    .watch = request->live ? show_position : NULL,
                                    .context = &view};
    AUTO_RESULT struct result result = {0};
    run_games(&grading, request->submission, &result);
    print_progress_end();
    return print_outcome(&result, problem);
}

int command_play_submission(int argc, char **argv)
{
    struct request request = {.games = 1, .delay = 0.1};
    const struct option options[] = {
        {"submission", "PATH", "a folder, a source file or an archive", .text = &request.submission,
         .required = true},
        {"games", "N", "how many games (default 1)", .count = &request.games, .min = 1,
         .max = PROBLEM_GAME_LIMIT},
        {"seed", "N", "the games of \"grade\" with this seed (default: a random seed)",
         .seed = &request.seed},
        {"live", NULL, "show each move in the terminal", .flag = &request.live},
        {"delay", "SECONDS", "the pause between moves with --live (default 0.1)", .number = &request.delay,
         .max = 60},
        LANGUAGES_OPTION(&request.languages),
        NO_SANDBOX_OPTION(&request.no_sandbox),
        {0},
    };
    const struct usage usage = {
        .command = "play",
        .synopsis = "PROBLEM --submission PATH [OPTIONS]",
        .about = "Builds a submission and lets it play games of the problem. It gives no grade.",
        .example = "tilejudge play 2048-play --submission my-bot --live",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    request.problem = operands.words[0];
    return play(&request);
}
