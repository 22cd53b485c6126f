/*
 * Lets as many match batches be played at once as fit in memory. It only makes a batch wait, and never
 * divides one: a program sees all its games of a batch together, so other batches could give other games.
 */
#pragma once

#include <pthread.h>

#include "judge/tournament/match.h"
#include "judge/tournament/match_batch.h"

struct memory_gate {
    pthread_mutex_t queue; /* held by the batch that is next, so that small ones do not keep passing it */
    pthread_mutex_t lock;  /* over the rest */
    pthread_cond_t freed;
    double room_mb, taken_mb;
    size_t playing;
    double peak_mb[ENTRANT_LIMIT], largest_mb; /* by entry, and of all; 0 until measured */
};

#define MEMORY_GATE_INIT                                                                                     \
    {                                                                                                        \
        .queue = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER,                               \
        .freed = PTHREAD_COND_INITIALIZER                                                                    \
    }

/* Takes in what the programs of these played games used. */
void memory_gate_learn(struct memory_gate *gate, const struct duel_game *games, size_t count);

/*
 * Waits until the batch fits beside those that are playing, or none is. With `alone` it takes all the room.
 * Returns what to give to memory_gate_leave.
 */
double memory_gate_enter(struct memory_gate *gate, const struct match_batch *batch,
                         const struct duelist *duelists, bool alone);
void memory_gate_leave(struct memory_gate *gate, double taken_mb);
