/* How long the rest of a training will take. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "validator/support/seconds.h"

/* Games lengthen as a network learns: about as this power of the games so far, for six-tuples. */
#define PACE_GROWTH 0.3

struct pace {
    uint64_t first, games;
    double time;           /* when it had those games */
    double seconds_a_game; /* of late; 0 until known */
};

static inline struct pace pace_start(uint64_t games)
{
    return (struct pace){games, games, seconds_now(), 0};
}

/*
 * Notes that the training has now had `games`, which is more than at the last call. The pace is that of about
 * the latest fifth of this run, so that a busy moment on the machine does not move the estimate much.
 */
static inline double pace_seconds_left(struct pace *pace, uint64_t games, uint64_t goal)
{
    const double now = seconds_now(), done = (double)games;
    const double latest = (now - pace->time) / (double)(games - pace->games);
    const double weight = fmin(5 * (double)(games - pace->games) / (double)(games - pace->first), 1);
    *pace = (struct pace){pace->first, games, now, (1 - weight) * pace->seconds_a_game + weight * latest};
    return pace->seconds_a_game * done * (pow((double)goal / done, 1 + PACE_GROWTH) - 1) / (1 + PACE_GROWTH);
}
