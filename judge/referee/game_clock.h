/*
 * The clocks of `move_seconds` and `game_seconds`. docs/problems.md, "Clocks", has the rules for users.
 *
 * A seat with a clock plays one game at a time, and gets one question at a time. A move is charged all the
 * CPU time of the box since the answer before it. So no time falls between two moves, whichever thread or
 * process uses it, and the program never reports a time itself.
 *
 * Other work on the machine can raise CPU time, within the bound of timing_slowdown. An overrun that it might
 * explain is no verdict: the run counts as starved, and so is repeated (timing.h).
 */
#pragma once

#include "judge/referee/live_game.h"

/* A seat's readings at the start of a move or a game. */
struct clock_mark {
    double cpu_seconds, waited;
    struct box_delay delay;
};

struct game_clock {
    const struct live_game *game; /* that is being timed, or NULL */
    uint32_t moves;               /* asked for in it */
    struct clock_mark at_move, at_game;
    double longest_move, longest_game;
};

/* As the kind's `ask`, for one game. */
bool game_clock_ask(struct seat *seat, struct live_game *game);
/* For a link that has just become ready: its start-up is no part of the game. */
void game_clock_restart(struct seat *seat);
/* For a link that is waiting for an answer. False if that ended the box, with a verdict. */
bool game_clock_check(struct seat *seat);
/* Adds the longest move and game to the result's findings. */
void game_clock_report(const struct seat *seat);
