/*
 * Temporal-difference learning by self-play, of afterstates, of states, or of slides in states (Q-learning).
 *
 * Every method moves a value toward its lambda-return, cut off after `steps` slides. TD(0) has
 * one step, and n-step TD has a lambda of 1.
 */
#pragma once

#include "judge/agents/network.h"
#include "validator/statistics/summary.h"

enum {
    TRAINING_ROUND = 1000, /* games. A run that stops at a multiple of it resumes to the same bits. */
    STEP_LIMIT = 100,
};

/* As it is in the file. */
struct method {
    uint64_t seed;
    float rate; /* divided among the features */
    float lambda;
    uint32_t steps;
    uint16_t forward;   /* learn during the game, instead of backward from its end */
    uint16_t coherence; /* a rate for each weight (Beal and Smith, 1999) */
};

/* Backward TD(0). */
#define METHOD_USUAL ((struct method){.rate = 0.1F, .lambda = 1, .steps = 1})

/* Sets TD(lambda), cut off where less than a hundredth of the return is left. */
void method_set_lambda(struct method *method, double lambda);

/* A network and all that its training needs to go on. */
struct trainer {
    struct network *network;
    struct method method;
    uint64_t games;
    float *errors; /* for temporal coherence: each weight's sum of errors, then its sum of their sizes */
};

void trainer_free(struct trainer *trainer);

/* Makes room for `errors`, if there is none yet. */
bool trainer_reserve_errors(struct trainer *trainer, struct error *error);

/*
 * Plays and learns from the games up to the end of the round, or up to game `last`, and sums them up in
 * `round`. The tiles fall at random, whoever would choose them under these rules. Several threads share the
 * weights without locks, so only one thread gives the same bits each time.
 */
bool trainer_play_round(struct trainer *trainer, const struct rules *rules, uint64_t last, int threads,
                        struct summary *round, struct error *error);
