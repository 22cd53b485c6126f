#include "judge/referee/seat.h"

#include <math.h>

#include "judge/referee/ended_games.h"
#include "validator/support/format.h"
#include "validator/support/text.h"

enum {
    SPEED_CHECK_CPU_SECONDS = 10
};

struct seat *seat_for_submission(const struct program *program, const struct rules *rules,
                                 enum agent_role role, int threads, struct result *result)
{
    struct seat *seat = program->builtin ? seat_for_builtin(program->builtin, rules, role, threads, result)
                        : program->protocol == SPEAKS_ARENA
                            ? seat_for_arena_program(program, rules, role, result)
                            : seat_for_program(program, rules, role, result);
    if (!seat)
        return NULL;
    seat->limits = *program->limits;
    seat->one_game_at_a_time |= limits_have_clock(&seat->limits);
    return seat;
}

void seat_multiply_time(struct seat *seat, double factor)
{
    seat->batch_seconds = seat->longest_batch_seconds = seat->limits.cpu_seconds;
    seat->limits.cpu_seconds *= factor;
    seat->limits.wall_seconds *= factor;
}

static void update_peak_memory(struct seat *seat)
{
    seat->peak_memory_mb = fmax(seat->peak_memory_mb, seat->result->metrics.value[METRIC_PEAK_MEMORY_MB]);
}

size_t seat_ask(struct seat *seat, struct live_game *const *games, size_t count)
{
    seat->fault_located = seat->answer_was_illegal = false;
    const size_t done = limits_have_clock(&seat->limits) ? game_clock_ask(seat, games[0])
                                                         : seat->kind->ask(seat, games, count);
    if (done < count)
        update_peak_memory(seat);
    return done;
}

void seat_game_over(struct seat *seat, const struct live_game *game)
{
    if (!seat)
        return;
    seat->games++;
    if (seat->kind->game_over)
        seat->kind->game_over(seat, game);
    if (seat->current_game == game)
        seat->current_game = NULL;
    if (seat->clock.game == game)
        seat->clock.game = NULL;
}

void seat_finish(struct seat *seat)
{
    if (seat->kind->finish)
        seat->kind->finish(seat);
    update_peak_memory(seat);
    if (limits_have_clock(&seat->limits))
        game_clock_report(seat);
    if (!seat->faults_name_no_game) /* matches are reported for all of an entrant's seats together */
        ended_games_report(seat->result);
}

void seat_free(struct seat **seat)
{
    if (*seat)
        (*seat)->kind->release(*seat);
    free(TAKE(*seat));
}

bool seat_is_too_slow(const struct seat *seat, size_t pending)
{
    return seat->cpu_seconds >= SPEED_CHECK_CPU_SECONDS &&
           (double)(seat->moves + pending) * SEAT_MOST_SLOWDOWN <
               seat->limits.moves_per_second * seat->cpu_seconds;
}

void seat_fail_too_slow(struct seat *seat)
{
    seat->exhausted = true;
    result_set_verdict(
        seat->result, VERDICT_TLE,
        "The program was stopped after %s move%s in %.1f s of CPU time. That is %s moves a second, "
        "under a tenth of the speed limit of %s.",
        format_number((double)seat->moves).text, text_plural(seat->moves), seat->cpu_seconds,
        format_number((double)seat->moves / seat->cpu_seconds).text,
        format_number(seat->limits.moves_per_second).text);
}
