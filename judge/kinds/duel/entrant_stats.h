/* How one entrant did in its games, and the result that follows. */
#pragma once

#include "judge/referee/duel_game.h"

/* Zeroed when empty. */
struct entrant_stats {
    struct game_totals totals; /* as the player; a game that it forfeited scores 0 */
    struct summary conceded;   /* as the adversary, in the games that were finished */
    uint32_t finished[DUEL_ROLES], forfeits[DUEL_ROLES];
    const struct duel_game *first_forfeit[DUEL_ROLES]; /* the first with details, if any has them */
    uint64_t moves;
    double cpu_seconds, peak_memory_mb;
    double least_cpu_seconds; /* that it may have needed on a quiet machine */
};

/* The game must outlive the stats. One that the other side forfeited adds only its time. */
void entrant_stats_add(struct entrant_stats *stats, const struct duel_game *game, enum agent_role role);
void entrant_stats_free(struct entrant_stats *stats);

/*
 * Sets the metrics that come from games, and the summary. Forfeits are a warning, unless the entrant finished
 * no game in a role: it then gets the verdict of one of them.
 */
void entrant_stats_report(struct entrant_stats *stats, const struct rules *rules, struct result *result);

/* Takes the sandbox's names, and any new warnings, from one run of the entrant's program. */
void duel_take_run(struct result *result, const struct result *run);
