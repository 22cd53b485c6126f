/*
 * "on_fault": "end-game". An illegal answer or an overrun costs a seat the rest of that game, and no more.
 *
 * A player's game ends with its score so far. An adversary would gain by that, so it leaves the game instead,
 * and the random environment places the remaining tiles.
 */
#pragma once

#include "judge/referee/live_game.h"

enum {
    ENDED_GAMES_LISTED = 10
};

/* Whether the policy covers the fault that the seat has just made. */
bool ended_games_cover(const struct seat *seat);
/* Takes the seat out of the game, and moves the fault from its result's verdict to its findings. */
void ended_games_add(struct seat *seat, struct live_game *game);
/* Turns the findings into warnings. Call it once, after the last game. */
void ended_games_warn(struct result *result);
/* The same for a result whose log has all its games in order. A replay then opens at the first. */
void ended_games_report(struct result *result);
/* Adds those of one seat's findings to a result. */
void ended_games_merge(struct result *result, const cJSON *findings);
