/* How fast a machine is, and grading as a reference machine would. docs/operators.md has the method. */
#pragma once

#include "judge/problem/limits.h"
#include "judge/problem/metrics.h"

#define SPEED_LEAST 0.01
#define SPEED_MOST 1e6

/* Speeds as calibration_measure gives them. */
struct calibration {
    double speed;     /* of the machine that runs the program; 0 if it was not measured */
    double reference; /* of the one that the problem's limits are meant for; 0 to scale nothing */
};

/* Millions of steps of a fixed task in a CPU second of this thread. It takes a fraction of a second. */
double calibration_measure(void);

/* How many times as fast as the reference the machine is; 1 where nothing is scaled. */
double calibration_factor(struct calibration calibration);
/* From the reference machine's limits to this one's. */
void calibration_scale_limits(struct calibration calibration, struct limits limits[LANGUAGE_CLASSES]);
/* From what this machine measured to what the reference would have. */
void calibration_scale_metrics(struct calibration calibration, struct metrics *metrics);
