/* How long the rest of a training will take. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "validator/support/seconds.h"

/* Games lengthen as a network learns: about as this power of the games so far, for six-tuples. */
#define GAME_LENGTH_GROWTH 0.3

struct time_estimate {
    uint64_t first, games;
    double time;             /* when it had those games */
    double seconds_per_game; /* recently; 0 until known */
};

static inline struct time_estimate time_estimate_start(uint64_t games)
{
    return (struct time_estimate){games, games, seconds_now(), 0};
}

/*
 * Notes that the training has now had `games`, which is more than at the last call. The pace is that of about
 * the latest fifth of this run, so that a busy moment on the machine does not move the estimate much.
 */
static inline double time_estimate_update(struct time_estimate *pace, uint64_t games, uint64_t goal)
{
    const double now = seconds_now(), done = (double)games;
    const double latest = (now - pace->time) / (double)(games - pace->games);
    const double weight = fmin(5 * (double)(games - pace->games) / (double)(games - pace->first), 1);
    *pace = (struct time_estimate){pace->first, games, now,
                                   (1 - weight) * pace->seconds_per_game + weight * latest};
    return pace->seconds_per_game * done * (pow((double)goal / done, 1 + GAME_LENGTH_GROWTH) - 1) /
           (1 + GAME_LENGTH_GROWTH);
}
