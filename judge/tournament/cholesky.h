/* The diagonal of the inverse of a dense, symmetric, positive definite matrix, by its Cholesky factor. */
#pragma once

#include <stddef.h>

enum {
    CHOLESKY_PANEL = 16 /* vectors that are solved side by side */
};

/*
 * Reads the lower triangle of `matrix`, by rows, and overwrites it with the factor. `panel` is working room
 * for `size` rows. It takes size^3 / 3 multiplications.
 */
void cholesky_inverse_diagonal(double *matrix, size_t size, double (*panel)[CHOLESKY_PANEL],
                               double *diagonal);
