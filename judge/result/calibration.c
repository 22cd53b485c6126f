#include "judge/result/calibration.h"

#include <math.h>

#include "validator/support/seconds.h"

enum {
    ROUNDS = 24,
    STEPS = 1 << 19, /* of a round */
    TABLE_SIZE = 1 << 16,
};

/*
 * A player's work in small: arithmetic, look-ups in a table of 256 KB, and a branch that cannot be foreseen.
 * It uses nothing of the engine, and must never change: operators keep its figures as references.
 */
static uint64_t run_steps(volatile uint32_t *table, uint64_t state)
{
    for (int step = 0; step < STEPS; step++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const uint32_t found = table[state >> 48];
        if ((found ^ state >> 40) & 1)
            table[(state >> 24) % TABLE_SIZE] = found + (uint32_t)(state >> 32);
        else
            state += table[found % TABLE_SIZE];
    }
    return state;
}

/* By the fastest round, since whatever else the machine is doing can only slow one down. */
double calibration_measure(void)
{
    uint32_t table[TABLE_SIZE] = {0};
    uint64_t state = 1;
    double least = INFINITY;
    for (int i = 0; i < ROUNDS; i++) {
        const double start = seconds_of_clock(CLOCK_THREAD_CPUTIME_ID);
        state = run_steps(table, state);
        least = fmin(least, seconds_of_clock(CLOCK_THREAD_CPUTIME_ID) - start);
    }
    return fmin(fmax(round(STEPS / least / 1e4) / 100, SPEED_LEAST), SPEED_MOST);
}

double calibration_factor(struct calibration calibration)
{
    return calibration.speed > 0 && calibration.reference > 0 ? calibration.speed / calibration.reference : 1;
}

void calibration_scale_limits(struct calibration calibration, struct limits limits[LANGUAGE_CLASSES])
{
    const double factor = calibration_factor(calibration);
    for (struct limits *own = limits; own < limits + LANGUAGE_CLASSES; own++) {
        own->moves_per_second *= factor;
        own->cpu_seconds /= factor;
        own->move_seconds /= factor;
        own->game_seconds /= factor;
        /* These only guard against a hang, and a faster processor does not shorten a wait for the disk. */
        double *const guards[] = {&own->wall_seconds, &own->startup_seconds, &own->idle_seconds,
                                  &own->build_seconds};
        for (size_t i = 0; i < COUNT_OF(guards); i++)
            *guards[i] /= fmin(factor, 1);
    }
}

void calibration_scale_metrics(struct calibration calibration, struct metrics *metrics)
{
    const double factor = calibration_factor(calibration);
    metrics->value[METRIC_MOVES_PER_SECOND] /= factor;
    metrics->value[METRIC_SPEED_LIMIT] /= factor;
    metrics->value[METRIC_CPU_SECONDS] *= factor;
    metrics->value[METRIC_TREE_SECONDS] *= factor;
    metrics->value[METRIC_MS_PER_QUESTION] *= factor;
}
