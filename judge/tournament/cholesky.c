#include "judge/tournament/cholesky.h"

#include <math.h>
#include <string.h>

/*
 * Forward substitution in rows `first` to `end`, for vectors that are zero before `first`. Nearly all the
 * time goes here. The sums are independent and stay in registers, so none waits for another.
 */
static void solve_panel(const double *lower, size_t size, double (*panel)[CHOLESKY_PANEL], size_t first,
                        size_t end)
{
    for (size_t i = first; i < end; i++) {
        const double *row = lower + i * size;
        double sums[CHOLESKY_PANEL] = {0};
        for (size_t k = first; k < i; k++)
#pragma GCC unroll 16
            for (size_t lane = 0; lane < CHOLESKY_PANEL; lane++)
                sums[lane] += row[k] * panel[k][lane];
        for (size_t lane = 0; lane < CHOLESKY_PANEL; lane++)
            panel[i][lane] = (panel[i][lane] - sums[lane]) / row[i];
    }
}

/* The rows above `first` are factored already. */
static void factor_rows(double *matrix, size_t size, double (*panel)[CHOLESKY_PANEL], size_t first,
                        size_t end)
{
    for (size_t k = 0; k < first; k++)
        for (size_t lane = 0; lane < CHOLESKY_PANEL; lane++)
            panel[k][lane] = first + lane < end ? matrix[(first + lane) * size + k] : 0;
    solve_panel(matrix, size, panel, 0, first);
    for (size_t i = first; i < end; i++) {
        double *row = matrix + i * size;
        for (size_t k = 0; k < first; k++)
            row[k] = panel[k][i - first];
        for (size_t j = first; j <= i; j++) {
            double rest = row[j];
            for (size_t k = 0; k < j; k++)
                rest -= row[k] * matrix[j * size + k];
            row[j] = i == j ? sqrt(rest) : rest / matrix[j * size + j];
        }
    }
}

static void invert_columns(const double *lower, size_t size, double (*panel)[CHOLESKY_PANEL], size_t first,
                           size_t end, double *diagonal)
{
    memset(panel, 0, size * sizeof *panel);
    for (size_t i = first; i < end; i++) {
        panel[i][i - first] = 1;
        diagonal[i] = 0;
    }
    solve_panel(lower, size, panel, first, size);
    for (size_t k = first; k < size; k++)
        for (size_t i = first; i < end; i++)
            diagonal[i] += panel[k][i - first] * panel[k][i - first];
}

static size_t panel_end(size_t first, size_t size)
{
    return first + CHOLESKY_PANEL < size ? first + CHOLESKY_PANEL : size;
}

void cholesky_inverse_diagonal(double *matrix, size_t size, double (*panel)[CHOLESKY_PANEL], double *diagonal)
{
    for (size_t first = 0; first < size; first += CHOLESKY_PANEL)
        factor_rows(matrix, size, panel, first, panel_end(first, size));
    for (size_t first = 0; first < size; first += CHOLESKY_PANEL)
        invert_columns(matrix, size, panel, first, panel_end(first, size), diagonal);
}
