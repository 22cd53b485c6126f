/*
 * Replays four games at a time with AVX2, or eight with AVX-512. It can only vouch for a game: one that it
 * does not pass, for a fault or for an unusual form, goes to replay_game. Tests hold the two equal, contexts
 * included.
 */
#pragma once

#include "validator/replay/replay.h"

struct lanes; /* tables for one rule set; threads may share them */

/* NULL where there is no AVX2, or no memory: then every game takes the plain way. Free it with free(). */
struct lanes *lanes_new(const struct replay_options *options);

struct lane_game {
    struct log_game game;
    bool passed;
    bool cut;                    /* lanes_replay's own */
    struct game_outcome outcome; /* if it passed */
};

/*
 * Replays games whose turns all lie in `turns`, and sets `passed` for each. `contexts` parallels `turns`;
 * those of a passed game are complete only if `audited`.
 */
void lanes_replay(const struct lanes *lanes, struct lane_game *games, size_t count, const struct turn *turns,
                  struct turn_context *contexts, bool audited);
