#include "judge/referee/game_clock.h"

#include <inttypes.h>
#include <math.h>

#include "judge/referee/link.h"
#include "validator/support/seconds.h"

/* In real time a clock allows this many times its limit, the spare seconds, and each waking. */
#define WALL_FACTOR 3
#define SPARE_SECONDS 1.0

#define QUICK_SECONDS 0.001 /* after an answer this quick, the count of CPU time cannot lag by more */
#define REST_MICROSECONDS 100
#define DELAY_READING_SECONDS 0.15 /* for the box to read its delay again */

static struct box *running_box(const struct seat *seat)
{
    return seat->link ? seat->link->box : NULL;
}

static struct clock_mark read_clocks(const struct seat *seat)
{
    struct box *box = running_box(seat);
    return (struct clock_mark){seat->cpu_seconds, box ? seat->link->waited : 0,
                               box ? box_delay(box) : (struct box_delay){0}};
}

void game_clock_restart(struct seat *seat)
{
    seat->clock.at_move = seat->clock.at_game = read_clocks(seat);
}

static void begin_verdict(struct seat *seat)
{
    const struct live_game *game = seat->clock.game;
    if (seat->faults_name_no_game)
        result_set_verdict(seat->result, VERDICT_TLE, "Move %" PRIu32 ": ", game->position.moves + 1);
    else
        result_set_verdict(seat->result, VERDICT_TLE, "Game %" PRIu64 ", move %" PRIu32 ": ",
                           game->setup.number, game->position.moves + 1);
}

static bool stop_program(struct seat *seat)
{
    if (running_box(seat))
        link_reject(seat->link);
    return false;
}

/* The most by which other work may have raised the CPU time since the mark. */
static double slowdown_since(struct seat *seat, const struct clock_mark *mark)
{
    if (!running_box(seat))
        return 1;
    const double before = seconds_now();
    box_ended(seat->link->box, DELAY_READING_SECONDS);
    seat->link->waited += fmin(seconds_now() - before, DELAY_READING_SECONDS);
    link_charge(seat->link);
    const struct clock_mark now = read_clocks(seat);
    return timing_slowdown(
        &(struct run_times){now.cpu_seconds - mark->cpu_seconds, now.delay.seconds - mark->delay.seconds,
                            .switches = (double)(now.delay.switches - mark->delay.switches)});
}

static bool check_cpu(struct seat *seat, const struct clock_mark *mark, double limit, const char *what,
                      bool answered)
{
    const double used = seat->cpu_seconds - mark->cpu_seconds;
    if (!limit || used <= limit)
        return true;
    const double slowdown = slowdown_since(seat, mark);
    if (used <= limit * slowdown) {
        if (answered)
            link_fail(seat->link, LINK_STARVED);
        return !answered;
    }
    begin_verdict(seat);
    if (answered)
        strbuf_printf(&seat->result->message, "the %s took %.4f s of CPU time, and the limit is %.10g s.",
                      what, used, limit);
    else
        strbuf_printf(&seat->result->message, "the %s passed its limit of %.10g s of CPU time.", what, limit);
    return stop_program(seat);
}

static bool check_wall(struct seat *seat, const struct clock_mark *mark, double limit, const char *what)
{
    const struct clock_mark now = read_clocks(seat);
    const double waited = now.waited - mark->waited;
    if (waited - (now.delay.seconds - mark->delay.seconds) >= limit) {
        begin_verdict(seat);
        strbuf_printf(
            &seat->result->message,
            "the judge had waited %.1f s for this %s, which used only %.2f s of CPU time. The program "
            "slept, was blocked, or did not flush its answer.",
            waited, what, now.cpu_seconds - mark->cpu_seconds);
        return stop_program(seat);
    }
    if (waited >= BOX_PATIENCE * limit)
        link_fail(seat->link, LINK_STARVED);
    return running_box(seat);
}

static bool check_both_cpu_clocks(struct seat *seat, bool answered)
{
    return check_cpu(seat, &seat->clock.at_move, seat->limits.move_seconds, "move", answered) &&
           check_cpu(seat, &seat->clock.at_game, seat->limits.game_seconds, "game", answered);
}

bool game_clock_check(struct seat *seat)
{
    const struct game_clock *clock = &seat->clock;
    const double move = seat->limits.move_seconds ?: INFINITY;
    const double game = fmin(seat->limits.game_seconds ?: INFINITY, move * clock->moves);
    return check_both_cpu_clocks(seat, false) &&
           check_wall(seat, &clock->at_move, WALL_FACTOR * move + SPARE_SECONDS, "move") &&
           check_wall(seat, &clock->at_game,
                      WALL_FACTOR * game + SPARE_SECONDS + LINK_WAKING_SECONDS * clock->moves, "game");
}

/* A running program's count lags by up to a scheduler tick, so it is given time to block on its input. */
static void stop_clock(struct seat *seat)
{
    struct game_clock *clock = &seat->clock;
    if (running_box(seat)) {
        if (seat->link->waited - clock->at_move.waited > QUICK_SECONDS)
            usleep(REST_MICROSECONDS);
        link_charge(seat->link);
    }
    clock->longest_move = fmax(clock->longest_move, seat->cpu_seconds - clock->at_move.cpu_seconds);
    clock->longest_game = fmax(clock->longest_game, seat->cpu_seconds - clock->at_game.cpu_seconds);
}

bool game_clock_ask(struct seat *seat, struct live_game *game)
{
    struct game_clock *clock = &seat->clock;
    clock->at_move = read_clocks(seat);
    if (clock->game != game) {
        clock->game = game;
        clock->moves = 0;
        clock->at_game = clock->at_move;
    }
    clock->moves++;
    const bool answered = seat->kind->ask(seat, &game, 1);
    stop_clock(seat);
    if (answered && check_both_cpu_clocks(seat, true))
        return true;
    seat->fault_located |= seat->result->verdict == VERDICT_TLE && !seat->exhausted;
    return false;
}

void game_clock_report(const struct seat *seat)
{
    cJSON *findings = result_findings(seat->result);
    json_add_rounded(findings, "longest_move_seconds", seat->clock.longest_move, 6);
    json_add_rounded(findings, "longest_game_seconds", seat->clock.longest_game, 6);
}
