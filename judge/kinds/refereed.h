/* What the refereed kinds share: one submission plays the problem's games, and they make its result. */
#pragma once

#include "judge/kinds/opponents.h"
#include "judge/referee/seat.h"

/*
 * As a kind's `run`. With `opponents` the submission is the adversary, and they take the games in turn.
 * With NULL it is the player, against the random environment.
 */
void refereed_run(const struct grading *grading, const struct program *program,
                  const struct opponents *opponents, struct result *result);

/* Call it before the first game and after each. It reports only when the percentage has changed. */
void refereed_show_progress(const struct grading *grading, uint64_t done, uint64_t games);

/* The `limit_keys` of a refereed kind. */
#define REFEREED_LIMIT_KEYS                                                                                  \
    KIND_KEYS("moves_per_second", "startup_seconds", "idle_seconds", "move_seconds", "game_seconds")

/* The `check_rules` of a kind in which the submission places tiles. */
bool refereed_check_adversary_rules(const struct kind *kind, const struct rules *rules, struct error *error);

/* Whether the built-in agent `spec` can take this role in place of a submission. */
bool refereed_check_builtin(const struct problem *problem, const char *spec, enum agent_role role,
                            struct error *error);
