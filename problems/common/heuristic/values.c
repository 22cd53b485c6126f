/* Values for 2048 with no learning: each row and column should have room, pairs, and its tiles in order. */
#include <math.h>

#include "search.h"

enum {
    TILES = TOP_TILE + 1
};

static float table[TILES][TILES][TILES][TILES];

static float value_of_line(const int line[4])
{
    float value = 200000, rise = 0, fall = 0;
    for (int i = 0, last = 0; i < 4; i++) {
        value += !line[i] ? 1200.0F : line[i] == last ? 1400.0F : 0.0F;
        value -= 11 * powf((float)line[i], 3.5F);
        last = line[i] ? line[i] : last;
        const float step = i ? powf((float)line[i], 4) - powf((float)line[i - 1], 4) : 0;
        rise += fmaxf(step, 0);
        fall += fmaxf(-step, 0);
    }
    return value - 20 * fminf(rise, fall);
}

void values_load(void)
{
    for (int key = 0; key < TILES * TILES * TILES * TILES; key++) {
        const int line[4] = {key % TILES, key / TILES % TILES, key / TILES / TILES % TILES,
                             key / TILES / TILES / TILES};
        table[line[0]][line[1]][line[2]][line[3]] = value_of_line(line);
    }
}

float afterstate_value(const struct board *after, int hint)
{
    (void)hint;
    float value = 0;
    for (int i = 0; i < 4; i++) {
        const unsigned char *row = after->cell + 4 * i, *column = after->cell + i;
        value += table[row[0]][row[1]][row[2]][row[3]] + table[column[0]][column[4]][column[8]][column[12]];
    }
    return value;
}
