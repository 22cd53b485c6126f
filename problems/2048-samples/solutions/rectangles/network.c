#include "network.h"

enum {
    SYMMETRIES = 8,
    TILES = 12, /* no tile on this board passes 1024 */
    SQUARE_SIZE = TILES * TILES * TILES * TILES,
    FEATURES = 2 * SYMMETRIES,
};

static float squares[SQUARE_SIZE], rectangles[SQUARE_SIZE * TILES * TILES];

static void select_weights(const struct board *board, float *weights[FEATURES])
{
    /* For each symmetry, a corner's square, and the two cells that make it a rectangle. */
    static const int patterns[SYMMETRIES][6] = {{0, 1, 3, 4, 2, 5}, {0, 3, 1, 4, 6, 7}, {2, 1, 5, 4, 0, 3},
                                                {2, 5, 1, 4, 8, 7}, {6, 7, 3, 4, 8, 5}, {6, 3, 7, 4, 0, 1},
                                                {8, 7, 5, 4, 6, 3}, {8, 5, 7, 4, 2, 1}};
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        int index = 0;
        for (int i = 0; i < 6; i++) {
            if (i == 4)
                weights[SYMMETRIES + symmetry] = &squares[index];
            index = index * TILES + board->cell[patterns[symmetry][i]];
        }
        weights[symmetry] = &rectangles[index];
    }
}

static float sum_of(float *const weights[FEATURES])
{
    float sum = 0;
    for (int i = 0; i < FEATURES; i++)
        sum += *weights[i];
    return sum;
}

int network_choose(const struct board *board, struct board *after, float *worth)
{
    int best = ILLEGAL;
    *worth = 0;
    for (int way = UP; way < WAYS; way++) {
        struct board slid = *board;
        const int reward = board_slide(&slid, way);
        if (reward == ILLEGAL)
            continue;
        float *weights[FEATURES];
        select_weights(&slid, weights);
        const float value = (float)reward + sum_of(weights);
        if (best == ILLEGAL || value > *worth) {
            best = way;
            *worth = value;
            *after = slid;
        }
    }
    return best;
}

void network_learn(const struct board *after, float target, float rate)
{
    float *weights[FEATURES];
    select_weights(after, weights);
    const float change = rate * (target - sum_of(weights)) / FEATURES;
    for (int i = 0; i < FEATURES; i++)
        *weights[i] += change;
}
