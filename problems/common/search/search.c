#include "search.h"

#include <math.h>
#include <string.h>

_Static_assert(ROWS == 4 && COLUMNS == 4, "the lines in the table have four cells");

/* As board_slide, which it asks once for each line. Inlined for each way, so that the cells are constants. */
static inline __attribute__((always_inline)) int slide_by_table(struct board *board, int way)
{
    static struct line {
        unsigned char cell[4];
        int outcome; /* the reward plus 2; 1 if nothing moves, and 0 until it is known */
    } table[TOP_TILE + 1][TOP_TILE + 1][TOP_TILE + 1][TOP_TILE + 1];
    int reward = 0;
    bool moved = false;
    for (int l = 0; l < 4; l++) {
        unsigned char *a = &board->cell[line_cell(way, l, 0)], *b = &board->cell[line_cell(way, l, 1)],
                      *c = &board->cell[line_cell(way, l, 2)], *d = &board->cell[line_cell(way, l, 3)];
        struct line *line = &table[*a][*b][*c][*d];
        if (!line->outcome) {
            struct board row = {{*a, *b, *c, *d}};
            line->outcome = board_slide(&row, LEFT) + 2;
            memcpy(line->cell, row.cell, 4);
        }
        *a = line->cell[0], *b = line->cell[1], *c = line->cell[2], *d = line->cell[3];
        moved |= line->outcome > 1;
        reward += line->outcome > 1 ? line->outcome - 2 : 0;
    }
    return moved ? reward : ILLEGAL;
}

static int slide(struct board *board, int way)
{
    return way == UP      ? slide_by_table(board, UP)
           : way == RIGHT ? slide_by_table(board, RIGHT)
           : way == DOWN  ? slide_by_table(board, DOWN)
                          : slide_by_table(board, LEFT);
}

static bool may_land(const struct board *before, const struct board *after, int way, int line, int from_wall)
{
    bool moved = false;
    for (int i = 0; plan.landing == MOVED_LINE && i <= from_wall; i++)
        moved |= before->cell[line_cell(way, line, i)] != after->cell[line_cell(way, line, i)];
    return !after->cell[line_cell(way, line, from_wall)] && (moved || plan.landing != MOVED_LINE);
}

/* Threes! places the hinted tile, a bonus taken as a 6, and then shows a 1, a 2 or a 3: the bag is not
 * counted. */
static float value_of_cell(struct board board, int cell, int tile, int depth, bool hostile)
{
    int way;
    board.cell[cell] = tile;
    if (plan.rare_tile)
        return search(&board, 0, depth, hostile, &way);
    float sum = 0, worst = INFINITY;
    for (int hint = 1; hint <= 3; hint++) {
        const float value = search(&board, hint, depth, hostile, &way);
        sum += value;
        worst = fminf(worst, value);
    }
    return hostile ? worst : sum / 3;
}

static float value_of_tile(const struct board *before, const struct board *after, int way, int tile,
                           int depth, bool hostile)
{
    const int length = line_length(way);
    float sum = 0, count = 0, worst = INFINITY;
    for (int line = 0; line < CELLS / length; line++) {
        for (int i = plan.landing == ANY_CELL ? 0 : length - 1; i < length; i++) {
            if (!may_land(before, after, way, line, i))
                continue;
            const float value = value_of_cell(*after, line_cell(way, line, i), tile, depth, hostile);
            sum += value;
            count++;
            worst = fminf(worst, value);
        }
    }
    return hostile ? worst : sum / count;
}

float search(const struct board *board, int hint, int depth, bool hostile, int *best_way)
{
    float best = 0;
    *best_way = ILLEGAL;
    for (int way = 0; way < WAYS; way++) {
        struct board after = *board;
        const int reward = slide(&after, way);
        if (reward == ILLEGAL)
            continue;
        float value = (float)reward;
        if (depth == 1)
            value += fmaxf(1, afterstate_value(&after, hint)); /* anything beats the end of the game */
        else if (!plan.rare_tile)
            value += value_of_tile(board, &after, way, hint, depth - 1, hostile);
        else
            value += (1 - plan.rare_odds) * value_of_tile(board, &after, way, 1, depth - 1, hostile) +
                     plan.rare_odds * value_of_tile(board, &after, way, plan.rare_tile, depth - 1, hostile);
        if (*best_way == ILLEGAL || value > best) {
            best = value;
            *best_way = way;
        }
    }
    return best;
}
