/*
 * Each side has a thread, and plays a stretch of games. The test then takes them one by one, so where it
 * stops depends on the seed alone.
 */
#include "judge/tournament/compare.h"

#include <inttypes.h>
#include <math.h>

#include "judge/kinds/opponents.h"
#include "judge/referee/duel_game.h"
#include "judge/referee/referee.h"
#include "validator/support/thread_pool.h"

enum {
    FIRST_STRETCH = 12,
    LONGEST_STRETCH = 512,
};

/* The games that give one contender its scores. */
struct lane {
    struct bout *bout;
    struct seat *own;
    struct seat *others[PROBLEM_OPPONENT_LIMIT];
    size_t other_count;
    struct result own_run, other_run;
    struct game_outcome games[LONGEST_STRETCH];
    size_t finished;
};

struct bout {
    struct comparison *comparison;
    struct grading grading;
    struct program *programs[2];
    struct opponents opponents;
    struct lane lanes[2];
    uint64_t played, stretch;
    uint64_t first_scores[PROBLEM_OPPONENT_LIMIT][2];
    atomic_bool halt;
};

static void bout_free(struct bout *bout)
{
    for (struct lane *lane = bout->lanes; lane < bout->lanes + 2; lane++) {
        seat_free(&lane->own);
        for (size_t i = 0; i < lane->other_count; i++)
            seat_free(&lane->others[i]);
        result_free(&lane->own_run);
        result_free(&lane->other_run);
    }
    program_close(&bout->programs[0]);
    program_close(&bout->programs[1]);
    opponents_close(&bout->opponents);
}

static bool build_side(void *context, size_t side, struct error *error)
{
    (void)error;
    struct bout *bout = context;
    struct contender *contender = &bout->comparison->side[side];
    bout->programs[side] = program_build(&bout->grading, contender->submission, &contender->result);
    return true;
}

/* The problem's times are stretched to the games that may be played. */
static struct seat *seat_side(const struct bout *bout, int side, enum agent_role role, struct result *run)
{
    const struct problem *problem = bout->grading.problem;
    struct seat *seat =
        seat_for_submission(bout->programs[side], problem->rules, role, bout->grading.threads, run);
    const double stretch =
        fmax((double)bout->comparison->most_games / (problem->kind == PROBLEM_DUEL ? 1 : problem->games), 1);
    if (seat) {
        seat->batch_seconds = seat->limits.cpu_seconds;
        seat->limits.cpu_seconds *= stretch;
        seat->limits.wall_seconds *= stretch;
    }
    return seat;
}

static bool seat_lane(struct bout *bout, int side)
{
    const struct problem *problem = bout->grading.problem;
    struct lane *lane = &bout->lanes[side];
    lane->bout = bout;
    lane->other_count = problem->kind == PROBLEM_DUEL ? 1 : bout->opponents.count;
    lane->own = seat_side(bout, side, problem->kind == PROBLEM_ADVERSARY ? AGENT_ADVERSARY : AGENT_PLAYER,
                          &lane->own_run);
    for (size_t i = 0; i < lane->other_count; i++) {
        lane->others[i] = problem->kind == PROBLEM_DUEL
                              ? seat_side(bout, !side, AGENT_ADVERSARY, &lane->other_run)
                              : seat_for_agent(bout->opponents.agent[i], problem->rules, AGENT_PLAYER,
                                               bout->grading.threads, &lane->other_run);
        if (!lane->others[i])
            return false;
    }
    return lane->own;
}

static struct fixture make_fixture(void *context, uint64_t index)
{
    const struct lane *lane = context;
    const uint64_t game = lane->bout->played + index;
    struct seat *other = lane->other_count ? lane->others[game % lane->other_count] : NULL;
    const bool slides = lane->own->role == AGENT_PLAYER;
    return (struct fixture){slides ? lane->own : other, slides ? other : lane->own, game + 1,
                            lane->bout->comparison->seed, game + 1};
}

static bool keep_game(void *context, const struct live_game *game)
{
    struct lane *lane = context;
    lane->games[lane->finished++] = live_game_outcome(game);
    return true;
}

/* A failure is left in the lane's results. */
static bool play_lane(void *context, size_t side, struct error *error)
{
    (void)error;
    struct bout *bout = context;
    struct lane *lane = &bout->lanes[side];
    lane->finished = 0;
    referee_play(&(struct referee){.rules = bout->grading.problem->rules,
                                   .games = bout->stretch,
                                   .result = &lane->own_run,
                                   .fixture = make_fixture,
                                   .finished = keep_game,
                                   .context = lane});
    return true;
}

static void blame(struct contender *contender, const struct result *run, const struct seat *seat)
{
    if (run->verdict == VERDICT_AC || contender->result.verdict != VERDICT_AC)
        return;
    result_set_verdict(&contender->result, run->verdict, "As the %s: %s",
                       duel_role_names[seat ? seat->role : AGENT_PLAYER], strbuf_text(&run->message));
    strbuf_add_text(&contender->result.details, strbuf_text(&run->details));
}

static bool is_sound(struct bout *bout)
{
    for (int side = 0; side < 2; side++) {
        const struct lane *lane = &bout->lanes[side];
        blame(&bout->comparison->side[side], &lane->own_run, lane->own);
        blame(&bout->comparison->side[!side], &lane->other_run, lane->others[0]);
    }
    return !comparison_failed(bout->comparison);
}

static void weigh_pair(struct bout *bout, size_t index)
{
    struct comparison *comparison = bout->comparison;
    const size_t opponents = bout->opponents.count ?: 1;
    uint64_t *first = bout->first_scores[bout->played % opponents];
    comparison->repetitive |= bout->played == opponents;
    for (int side = 0; side < 2; side++) {
        const struct game_outcome *game = &bout->lanes[side].games[index];
        summary_add(&comparison->side[side].summary, game);
        moments_add(&comparison->side[side].scores, (double)game->score);
        if (bout->played < opponents)
            first[side] = game->score;
        comparison->repetitive &= first[side] == game->score;
    }
    const double difference =
        (double)bout->lanes[0].games[index].score - (double)bout->lanes[1].games[index].score;
    const double lead = bout->grading.problem->kind == PROBLEM_ADVERSARY ? -difference : difference;
    moments_add(&comparison->differences, difference);
    comparison->test.wins += lead > 0;
    comparison->test.losses += lead < 0;
    comparison->test.ties += lead == 0;
    comparison->verdict = sequential_judge(&comparison->test);
    bout->played++;
}

static bool play(struct bout *bout, struct error *error)
{
    struct comparison *comparison = bout->comparison;
    const struct sequential *test = &comparison->test;
    while (!comparison->verdict && bout->played < comparison->most_games) {
        char step[96];
        snprintf(step, sizeof step, "Playing: %" PRIu64 " won, %" PRIu64 " lost, %" PRIu64 " tied",
                 test->wins, test->losses, test->ties);
        grading_progress(comparison->grading, step, (double)bout->played / (double)comparison->most_games);
        bout->stretch = (uint64_t)fmin(fmin(fmax((double)bout->played / 2, FIRST_STRETCH), LONGEST_STRETCH),
                                       (double)(comparison->most_games - bout->played));
        if (!thread_pool_run(&(struct thread_jobs){2, 2, play_lane, .context = bout, .halt = &bout->halt},
                             error))
            return false;
        if (!is_sound(bout))
            return true;
        for (size_t i = 0; i < bout->stretch && !comparison->verdict; i++)
            weigh_pair(bout, i);
    }
    return true;
}

static bool check_request(struct comparison *comparison, struct error *error)
{
    const struct grading *grading = comparison->grading;
    const struct problem *problem = grading->problem;
    if (problem->kind == PROBLEM_RECORD || problem->kind == PROBLEM_SOLVE)
        return error_set(
            error,
            "in %s the judge runs no games, so it cannot deal two programs the same ones; name a "
            "problem of kind \"play\", \"adversary\" or \"duel\", or give --rules",
            problem->name);
    comparison->seed = grading->seed;
    return grading_check_submission(problem, comparison->side[0].submission, error) &&
           grading_check_submission(problem, comparison->side[1].submission, error) &&
           (grading->seeded || random_fresh_seed(&comparison->seed, error));
}

bool comparison_run(struct comparison *comparison, struct error *error)
{
    AUTO(bout_free) struct bout bout = {comparison, .grading = *comparison->grading};
    const struct problem *problem = bout.grading.problem;
    bout.grading.progress = NULL;
    grading_progress(comparison->grading, "Building", 0);
    if (!check_request(comparison, error) ||
        (problem->kind == PROBLEM_ADVERSARY && !opponents_open(problem, &bout.opponents, error)) ||
        !thread_pool_run(&(struct thread_jobs){2, 2, build_side, .context = &bout, .halt = &bout.halt},
                         error))
        return false;
    if (!comparison_failed(comparison) && seat_lane(&bout, 0) && seat_lane(&bout, 1) && !play(&bout, error))
        return false;
    is_sound(&bout);
    for (const struct contender *side = comparison->side; side < comparison->side + 2; side++)
        if (side->result.verdict == VERDICT_JE)
            return error_set(error, "the judge failed: %s", strbuf_text(&side->result.message));
    return true;
}

void comparison_free(struct comparison *comparison)
{
    result_free(&comparison->side[0].result);
    result_free(&comparison->side[1].result);
}
