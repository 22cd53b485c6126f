/*
 * Evidence against a log being honest, as the logarithm of an e-value: the fortune, from a stake of 1, of a
 * gambler who bets on each draw at its true odds. In an honest log that fortune is a nonnegative martingale,
 * so by Ville's inequality it ever reaches 1/a with probability at most a. That holds exactly, far into the
 * tails, for any number of draws, however the player steers the game and whenever it ends. An average of such
 * fortunes is one too, which is how many stakes and many bets are tried at once.
 *
 * Ville, "Étude critique de la notion de collectif", 1939; Shafer, "Testing by betting", 2021.
 */
#pragma once

#include <stdint.h>

#include "validator/support/vec.h"

struct stratum {
    double chance, hits, misses;
};

/* One event, over draws on which its chance differs. Zeroed when empty. */
struct bet {
    VEC(struct stratum) strata;
    double hits, expected, draws;
};

#define AUTO_BET AUTO(bet_free)

/* Of `draws` draws on which the event had that chance, it came in `hits`. */
void bet_add(struct bet *bet, double chance, uint64_t hits, uint64_t draws);
/* Evidence that the event is forced, or is avoided, on some share of the draws. */
double bet_evidence(const struct bet *bet);
void bet_free(struct bet *bet);

enum {
    OUTCOME_LIMIT = 16
};

/* Draws that had the same chances, in the same situation. */
struct group {
    int label; /* the caller's name for the situation */
    int outcomes;
    double chance[OUTCOME_LIMIT];
    uint64_t count[OUTCOME_LIMIT];
};

/* Groups that may each be wrong in a way of their own. Zeroed when empty. */
struct spread {
    VEC(struct group) groups;
    double chi_square, freedom;
    struct {
        int label, outcome, outcomes;
        double z, seen, expected, draws; /* `seen` and `expected` are shares of `draws` */
    } worst;                             /* the outcome that is furthest above its chance */
};

#define AUTO_SPREAD AUTO(spread_free)

void spread_add(struct spread *spread, const struct group *group);
/* Evidence that the groups follow other chances than theirs, whichever those are. */
double spread_evidence(const struct spread *spread);
void spread_free(struct spread *spread);

/*
 * Evidence that a rare event came `hits` times when its chances, draw by draw, add up to at most `expected`.
 */
double excess_evidence(double hits, double expected);

/* The evidence of the average of e-values. Their number must not depend on the log. */
double evidence_average(const double *evidence, int count);
