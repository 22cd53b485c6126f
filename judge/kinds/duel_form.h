/* How one entrant did in its games, and the result that follows. */
#pragma once

#include "judge/referee/duel_game.h"

/* Zeroed when empty. */
struct duel_form {
    struct tally tally;      /* as the player; a game that it forfeited scores 0 */
    struct summary conceded; /* as the adversary, in the games that were finished */
    uint32_t finished[DUEL_ROLES], forfeits[DUEL_ROLES];
    const struct duel_game *first_forfeit[DUEL_ROLES]; /* the first with details, if any has them */
    uint64_t moves;
    double cpu_seconds, peak_memory_mb;
};

/* The game must outlive the form. One that the other side forfeited adds only its time. */
void duel_form_add(struct duel_form *form, const struct duel_game *game, enum agent_role role);
void duel_form_free(struct duel_form *form);

/*
 * Sets the metrics that come from games, and the summary. Forfeits are a warning, unless the entrant finished
 * no game in a role: it then gets the verdict of one of them.
 */
void duel_form_report(struct duel_form *form, const struct rules *rules, struct result *result);

/* Takes the sandbox's names, and any new warnings, from one run of the entrant's program. */
void duel_take_run(struct result *result, const struct result *run);
