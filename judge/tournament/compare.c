/*
 * Each contender has a thread and a referee, and plays a round of games. The test then takes the games one by
 * one, so where it stops depends only on the seed.
 */
#include "judge/tournament/compare.h"

#include <inttypes.h>
#include <math.h>

#include "judge/kinds/opponents.h"
#include "judge/referee/duel_game.h"
#include "judge/referee/training.h"
#include "validator/support/thread_pool.h"

enum {
    FIRST_ROUND_GAMES = 12,
    ROUND_GAME_LIMIT = 512,
};

/* The games that give one contender its scores. */
struct lane {
    struct referee referee;
    struct result own_result, opponent_result;
    struct game_outcome games[ROUND_GAME_LIMIT];
    size_t finished;
};

struct comparison_state {
    struct comparison *comparison;
    struct grading grading;
    struct program *programs[2];
    struct opponents opponents;
    struct drawn_odds odds;
    struct lane lanes[2];
    uint64_t played, round_games;
    uint64_t first_scores[PROBLEM_OPPONENT_LIMIT][2];
    atomic_bool halt;
};

static void comparison_state_free(struct comparison_state *state)
{
    for (struct lane *lane = state->lanes; lane < state->lanes + 2; lane++) {
        referee_free(&lane->referee);
        result_free(&lane->own_result);
        result_free(&lane->opponent_result);
    }
    program_close(&state->programs[0]);
    program_close(&state->programs[1]);
    opponents_close(&state->opponents);
    drawn_odds_free(&state->odds);
}

static bool build_side(void *context, size_t side, struct error *error)
{
    (void)error;
    struct comparison_state *state = context;
    struct contender *contender = &state->comparison->side[side];
    state->programs[side] = program_build(&state->grading, contender->submission, &contender->result);
    return true;
}

static bool keep_game(void *context, const struct live_game *game)
{
    struct lane *lane = context;
    lane->games[lane->finished++] = live_game_outcome(game);
    return true;
}

static enum agent_role own_role(const struct comparison_state *state)
{
    return state->grading.problem->kind->slides ? AGENT_PLAYER : AGENT_ADVERSARY;
}

static enum agent_role opponent_role(const struct comparison_state *state)
{
    return own_role(state) == AGENT_PLAYER ? AGENT_ADVERSARY : AGENT_PLAYER;
}

static bool add_program(struct referee *referee, const struct program *program, enum agent_role role,
                        double time_factor, struct result *result)
{
    struct seat *seat = referee_add_submission(referee, program, role, result);
    if (seat)
        seat_multiply_time(seat, time_factor);
    return seat;
}

/* The problem's time limits grow with the number of games that may be played. */
static bool open_lane(struct comparison_state *state, int side)
{
    const struct problem *problem = state->grading.problem;
    const bool head_to_head = problem->kind->has_tournaments;
    const double time_factor =
        fmax((double)state->comparison->most_games / (head_to_head ? 1 : problem->games), 1);
    struct lane *lane = &state->lanes[side];
    lane->referee = (struct referee){.rules = problem->rules,
                                     .seed = state->comparison->seed,
                                     .odds = &state->odds,
                                     .on_fault = FAULT_STOP,
                                     .threads = state->grading.threads,
                                     .result = &lane->own_result,
                                     .finished = keep_game,
                                     .context = lane};
    for (size_t i = 0; i < state->opponents.count; i++)
        if (!referee_add_agent(&lane->referee, state->opponents.agent[i], opponent_role(state),
                               &lane->opponent_result))
            return false;
    return add_program(&lane->referee, state->programs[side], own_role(state), time_factor,
                       &lane->own_result) &&
           (!head_to_head || add_program(&lane->referee, state->programs[!side], opponent_role(state),
                                         time_factor, &lane->opponent_result));
}

/* A failure is left in the lane's results. */
static bool play_lane(void *context, size_t side, struct error *error)
{
    (void)error;
    struct comparison_state *state = context;
    struct lane *lane = &state->lanes[side];
    lane->finished = 0;
    const int budget = state->grading.problem->training_moves;
    struct learning_curve curve;
    if (!budget || lane->referee.played || referee_train(&lane->referee, budget, &curve))
        referee_play(&lane->referee, state->round_games);
    return true;
}

static void copy_fault(struct contender *contender, const struct result *run, enum agent_role role)
{
    if (run->verdict == VERDICT_AC || contender->result.verdict != VERDICT_AC)
        return;
    result_set_verdict(&contender->result, run->verdict, "As the %s: %s", duel_role_names[role],
                       strbuf_text(&run->message));
    strbuf_add_text(&contender->result.details, strbuf_text(&run->details));
}

static bool check_no_faults(struct comparison_state *state)
{
    for (int side = 0; side < 2; side++) {
        const struct lane *lane = &state->lanes[side];
        copy_fault(&state->comparison->side[side], &lane->own_result, own_role(state));
        copy_fault(&state->comparison->side[!side], &lane->opponent_result, opponent_role(state));
    }
    return !comparison_failed(state->comparison);
}

static void count_pair(struct comparison_state *state, size_t index)
{
    struct comparison *comparison = state->comparison;
    const size_t opponents = state->opponents.count ?: 1;
    uint64_t *first = state->first_scores[state->played % opponents];
    comparison->repetitive |= state->played == opponents;
    for (int side = 0; side < 2; side++) {
        const struct game_outcome *game = &state->lanes[side].games[index];
        summary_add(&comparison->side[side].summary, game);
        moments_add(&comparison->side[side].scores, (double)game->score);
        if (state->played < opponents)
            first[side] = game->score;
        comparison->repetitive &= first[side] == game->score;
    }
    const double difference =
        (double)state->lanes[0].games[index].score - (double)state->lanes[1].games[index].score;
    const double lead = state->grading.problem->kind->lower_is_better ? -difference : difference;
    moments_add(&comparison->differences, difference);
    comparison->test.wins += lead > 0;
    comparison->test.losses += lead < 0;
    comparison->test.ties += lead == 0;
    comparison->verdict = sequential_judge(&comparison->test);
    state->played++;
}

static bool play(struct comparison_state *state, struct error *error)
{
    struct comparison *comparison = state->comparison;
    const struct sequential *test = &comparison->test;
    while (!comparison->verdict && state->played < comparison->most_games) {
        char step[96];
        snprintf(step, sizeof step, "Playing: %" PRIu64 " won, %" PRIu64 " lost, %" PRIu64 " tied",
                 test->wins, test->losses, test->ties);
        grading_progress(comparison->grading, step, (double)state->played / (double)comparison->most_games);
        state->round_games =
            (uint64_t)fmin(fmin(fmax((double)state->played / 2, FIRST_ROUND_GAMES), ROUND_GAME_LIMIT),
                           (double)(comparison->most_games - state->played));
        if (!thread_pool_run(&(struct thread_jobs){2, 2, play_lane, .context = state, .halt = &state->halt},
                             error))
            return false;
        if (!check_no_faults(state))
            return true;
        for (size_t i = 0; i < state->round_games && !comparison->verdict; i++)
            count_pair(state, i);
    }
    return true;
}

static bool check_request(struct comparison *comparison, struct error *error)
{
    const struct grading *grading = comparison->grading;
    const struct problem *problem = grading->problem;
    if (!problem->kind->refereed)
        return error_set(
            error,
            "in %s the judge runs no games, so it cannot deal two programs the same ones; name a "
            "problem of kind %s, or give --rules",
            problem->name, kind_names_refereed().text);
    comparison->seed = grading->seed;
    return grading_check_submission(problem, comparison->side[0].submission, error) &&
           grading_check_submission(problem, comparison->side[1].submission, error) &&
           (grading->seeded || random_fresh_seed(&comparison->seed, error));
}

bool comparison_run(struct comparison *comparison, struct error *error)
{
    AUTO(comparison_state_free) struct comparison_state state = {comparison, .grading = *comparison->grading};
    const struct problem *problem = state.grading.problem;
    state.grading.progress = NULL;
    grading_progress(comparison->grading, "Building", 0);
    if (!check_request(comparison, error) ||
        (!problem->kind->slides && !opponents_open(problem, &state.opponents, error)) ||
        !thread_pool_run(&(struct thread_jobs){2, 2, build_side, .context = &state, .halt = &state.halt},
                         error))
        return false;
    if (!odds_draw(&problem->odds, problem->rules, comparison->seed, &state.odds))
        return error_no_memory(error);
    if (!comparison_failed(comparison) && open_lane(&state, 0) && open_lane(&state, 1) &&
        !play(&state, error))
        return false;
    check_no_faults(&state);
    for (int side = 0; side < 2; side++)
        if (state.programs[side])
            toolchain_take_blame(&state.programs[side]->needs, &comparison->side[side].result);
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
