/* The queue of this server's own store, as a job source. */
#pragma once

#include "judge/online/home.h"
#include "judge/online/worker/source.h"

struct local_source {
    struct job_source source;
    const struct home *home;
    double lease_seconds;
    double reference_speed; /* as in struct calibration */
};

struct local_source local_source(const struct home *home, double lease_seconds, double reference_speed);
