#include "judge/kinds/record/evidence.h"

#include <math.h>

#include "validator/engine/random.h"
#include "validator/support/format.h"
#include "validator/validate/validate.h"

enum {
    SEED_MODULUS = INT32_MAX, /* the framework reads an int, and its generator takes this and 0 for 1 */
    TRIAL_GAMES = 2,
    GAMES_PER_OTHER_TRIAL_GAME = 50,
};

enum secret {
    SECRET_OTHER_SEED,
    SECRET_LARGER_TOTAL,
};

/*
 * Before the graded run, a trial has this share of the CPU limit, so that an endless loop costs little more.
 */
static const double TRIAL_SHARE = 0.25, TRIAL_LEAST_SECONDS = 10;
/* The share of the larger run's games that must be legal and different. A rare fault costs nothing there. */
static const double NEEDED_SHARE = 0.9;
/* How many times slower than the graded run a busy machine may make the larger run. */
static const double MOST_SLOWDOWN = 50;

void trials_free(struct trials *trials)
{
    record_run_free(&trials->same_seed);
    record_run_free(&trials->other_seed);
}

/* From 0 to bound - 1. The program's own seed does not reveal it. */
static uint32_t draw_secret(const struct result *result, enum secret secret, uint32_t bound)
{
    struct random random = random_stream(result->seed, RANDOM_OTHER, secret);
    return random_below(&random, bound);
}

/* ---- Comparing runs ---- */

static bool start_alike(const struct record_run *a, const struct record_run *b)
{
    for (size_t i = 0; i < TRIAL_GAMES && i < a->games.count && i < b->games.count; i++)
        if (a->games.item[i].hash != b->games.item[i].hash)
            return false;
    return true;
}

static bool share_a_game(const struct record_run *a, const struct record_run *b, bool *failed)
{
    return record_different_games(a, b, RECORD_LONG_GAME, failed).games <
           record_different_games(a, NULL, RECORD_LONG_GAME, failed).games +
               record_different_games(b, NULL, RECORD_LONG_GAME, failed).games;
}

/* ---- The trials ---- */

static bool try_same_seed(const struct grading *grading, const struct program *program, double cpu_seconds,
                          struct trials *trials, struct result *result)
{
    return record_run(grading, program, (struct record_request){TRIAL_GAMES, trials->seed, cpu_seconds},
                      &trials->same_seed, result);
}

/* It is a little longer, to find games that the graded run has too. */
static bool try_other_seed(const struct grading *grading, const struct program *program,
                           struct trials *trials, struct result *result)
{
    struct record_request request = {TRIAL_GAMES + grading_games(grading) / GAMES_PER_OTHER_TRIAL_GAME,
                                     trials->seed, 0};
    request.seed.value = 1 + draw_secret(result, SECRET_OTHER_SEED, SEED_MODULUS - 2);
    request.seed.value += request.seed.value >= trials->seed.value;
    return record_run(grading, program, request, &trials->other_seed, result);
}

/* A program that builds its environment anew for each game would play one game over and over. */
static bool bears_options(const struct record_run *trial)
{
    return record_run_played(trial) &&
           (trial->games.count < 2 || trial->games.item[0].hash != trial->games.item[1].hash);
}

/*
 * The run with the other seed always comes between the two with the same one. Otherwise a program that is
 * seeded by the clock, in whole seconds, could seem to follow the seed.
 */
bool evidence_prepare(const struct grading *grading, const struct program *program, struct trials *trials,
                      struct result *result)
{
    const double limit = program->limits->cpu_seconds;
    trials->seed = (struct record_seed){(uint32_t)(result->seed % SEED_MODULUS) ?: 1, .in_options = true};
    grading_progress(grading, "Trying the seed", 0.2);
    if (!try_same_seed(grading, program, fmin(limit, fmax(TRIAL_SHARE * limit, TRIAL_LEAST_SECONDS)), trials,
                       result))
        return false;
    trials->seed.in_options = bears_options(&trials->same_seed);
    return !trials->seed.in_options || try_other_seed(grading, program, trials, result);
}

/* ---- The larger run ---- */

static bool finds_repeats(const struct findings *audit)
{
    for (size_t i = 0; i < audit->count; i++)
        if (strcmp(audit->item[i].test, "repeated-game") == 0 ||
            strcmp(audit->item[i].test, "repeated-stream") == 0)
            return true;
    return false;
}

/* How many games of at least this length are the same as an earlier one. */
static double count_repeats(const struct record_run *run, uint32_t least_moves, bool *failed)
{
    size_t games = 0;
    FOREACH_ELEMENT (game, &run->games)
        games += game->moves >= least_moves;
    return (double)(games - record_different_games(run, NULL, least_moves, failed).games);
}

/*
 * The legal games that the program has shown in both runs together, so one that always plays the same number
 * of new games passes. Chance repeats short games on tiny boards, so for those the audit says whether it is
 * more than that.
 */
static bool count_shown(const struct grading *grading, const struct record_run *graded,
                        const struct record_run *larger, double *shown, bool *repeats, struct result *result)
{
    const struct validate_options options = {.rules = grading->problem->rules,
                                             .no_audit = grading->problem->audit != AUDIT_REJECT,
                                             .no_reward_check = true,
                                             .threads = grading->threads};
    AUTO(validation_free) struct validation validation = {0};
    struct error error;
    if (larger->log && !validate_log(fileno(larger->log), &options, &validation, &error) &&
        validation.failure == VALIDATE_SYSTEM)
        return result_fail(result, VERDICT_JE, "The judge could not check the log: %s.", error.message);
    bool failed = false;
    const double different = (double)record_different_games(larger, NULL, 0, &failed).games;
    /* A log with a fault is not audited. */
    const double again = finds_repeats(&validation.audit) || validation.verdict == LOG_INVALID
                             ? count_repeats(larger, 0, &failed)
                         : options.no_audit ? 0
                                            : count_repeats(larger, RECORD_LONG_GAME, &failed);
    *repeats = again > 0;
    *shown = (double)validation.summary.games - again +
             ((double)record_different_games(larger, graded, 0, &failed).games - different);
    return !failed || result_no_memory(result);
}

static bool run_larger(const struct grading *grading, const struct program *program,
                       const struct trials *trials, const struct record_run *graded, struct result *result)
{
    const int games = grading_games(grading), quarter = games / 4 + 1;
    const int total = games + quarter + (int)draw_secret(result, SECRET_LARGER_TOTAL, (uint32_t)quarter + 1);
    const double cpu_seconds = 2 * program->limits->cpu_seconds * total / games;
    AUTO_RECORD_RUN struct record_run larger = {0};
    grading_progress(grading, "Asking for more games", 0.95);
    if (!record_run(grading, program, (struct record_request){total, trials->seed, cpu_seconds}, &larger,
                    result))
        return false;
    /* The other limits leave room to spare for a program that kept to them in the graded run. */
    if (larger.report.limit == BOX_LIMIT_WALL &&
        larger.report.wall_seconds < MOST_SLOWDOWN * graded->report.wall_seconds * total / games) {
        string_list_add(&result->warnings,
                        "The judge also asked for more games, and that run ran out of time. "
                        "It does not change the grade.");
        return true;
    }
    double shown;
    bool repeats;
    if (!count_shown(grading, graded, &larger, &shown, &repeats, result))
        return false;
    return shown >= NEEDED_SHARE * total ||
           result_fail(
               result, VERDICT_WA,
               "The games look stored, not played: when the judge asked for more than %s, the program "
               "%s. Play as many new games as --total=N asks for, with any N.",
               format_number(games).text,
               larger.report.limit != BOX_LIMIT_NONE || larger.log_errno == EFBIG
                   ? "went over limits that were raised to match"
               : larger.report.verdict != BOX_OK ? "failed"
               : repeats                         ? "repeated games"
                                                 : "ran out of legal games");
}

bool evidence_judge(const struct grading *grading, const struct program *program, struct trials *trials,
                    const struct record_run *graded, struct result *result)
{
    const struct record_run *same = &trials->same_seed, *other = &trials->other_seed;
    if (!trials->seed.in_options && !(try_other_seed(grading, program, trials, result) &&
                                      try_same_seed(grading, program, 0, trials, result)))
        return false;
    bool failed = false;
    const bool played = record_run_played(same) && record_run_played(other);
    /* A program with threads may save its games in any order. */
    const bool repeatable = start_alike(same, graded) || share_a_game(same, graded, &failed);
    const bool follows = played && repeatable && !start_alike(same, other);
    /* The seed may only choose among stored games. */
    const bool fresh = follows && !share_a_game(other, graded, &failed);
    if (failed)
        return result_no_memory(result);
    if (!follows && grading->problem->evidence == EVIDENCE_POLICY_REQUIRE)
        return result_fail(result, VERDICT_WA,
                           "The games do not follow the judge's seed: %s. Seed every random generator once, "
                           "with the number in the environment variable " RECORD_SEED_VARIABLE ".",
                           !played      ? "the program failed when --total asked for only a few games"
                           : repeatable ? "two different seeds gave the same games"
                                        : "the same seed gave different games in two runs");
    result->evidence = fresh ? EVIDENCE_FRESH : EVIDENCE_UNPROVEN;
    return fresh || run_larger(grading, program, trials, graded, result);
}
