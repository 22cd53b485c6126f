/* How far the true strengths may lie from fitted ones. Strengths are in natural log odds. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ELO_PER_UNIT (400 / M_LN10)

/* Two entrants that met. */
struct meeting {
    uint32_t high, low; /* by number */
    double won, played; /* `won` is that of `high` */
    double information; /* minus the second derivative of their log likelihood, at the fitted strengths */
};

struct fitted_field {
    size_t size, meeting_count;
    const struct meeting *meetings;
    const double *strength; /* their mean is 0 */
    const double
        *variance; /* a rough one for each strength; it only sets the length of the sampler's moves */
};

/*
 * Fills in each entrant's root mean square error: that of its fitted strength, from its true strength less
 * the field's mean. The same field always gives the same errors. False if memory ran out.
 */
bool rating_errors_estimate(const struct fitted_field *field, double *errors);
