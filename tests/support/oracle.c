#include "tests/support/oracle.h"

#include <string.h>

long oracle_face(enum oracle_game game, int index)
{
    long face = game == ORACLE_2048 ? 2 : 1, before = 1;
    for (int i = 1; i < index; i++) {
        const long next = game == ORACLE_2584                 ? face + before
                          : game == ORACLE_THREES && face < 3 ? face + 1
                                                              : 2 * face;
        before = face;
        face = next;
    }
    return index ? face : 0;
}

static bool can_merge(enum oracle_game game, long a, long b)
{
    if (!a || !b)
        return false;
    if (game == ORACLE_2048)
        return a == b && a + b <= 131072;
    if (game == ORACLE_THREES)
        return a + b == 3 || (a == b && a >= 3 && a <= 3072);
    /* A Fibonacci number is more than the one before it, and at most twice that; the next is over twice. */
    const bool neighbours = a != b && a <= 2 * b && b <= 2 * a;
    return (neighbours || a + b == 2) && a + b <= 3524578;
}

/* line[0] is at the wall. */
static long slide_far(enum oracle_game game, long *line[4], int length)
{
    bool made[4] = {false};
    long merged = 0;
    for (int from = 1; from < length; from++) {
        int at = from;
        for (; at > 0 && !*line[at - 1]; at--) {
            *line[at - 1] = *line[at];
            *line[at] = 0;
        }
        if (at > 0 && !made[at - 1] && can_merge(game, *line[at - 1], *line[at])) {
            *line[at - 1] += *line[at];
            *line[at] = 0;
            made[at - 1] = true;
            merged += *line[at - 1];
        }
    }
    return merged;
}

static long slide_one(long *line[4], int length)
{
    int first = 0;
    while (first + 1 < length && *line[first] && !can_merge(ORACLE_THREES, *line[first], *line[first + 1]))
        first++;
    const long merged = first + 1 < length && *line[first] ? *line[first] + *line[first + 1] : 0;
    for (int at = first; at + 1 < length; at++) {
        *line[at] += *line[at + 1];
        *line[at + 1] = 0;
    }
    return merged;
}

struct oracle_slide oracle_slide(struct oracle *board, char way)
{
    struct oracle_slide slide = {0};
    const bool sideways = way == 'L' || way == 'R';
    const int lines = sideways ? board->rows : board->columns,
              length = sideways ? board->columns : board->rows;
    for (int which = 0; which < lines; which++) {
        const struct oracle before = *board;
        long *line[4];
        int row = 0, column = 0;
        for (int step = 0; step < length; step++) {
            row = way == 'U' ? step : way == 'D' ? length - 1 - step : which;
            column = way == 'L' ? step : way == 'R' ? length - 1 - step : which;
            line[step] = &board->face[row][column];
        }
        slide.merged +=
            board->game == ORACLE_THREES ? slide_one(line, length) : slide_far(board->game, line, length);
        slide.edge[row][column] = !board->face[row][column];
        slide.moved[row][column] = memcmp(before.face, board->face, sizeof before.face) != 0;
        slide.legal |= slide.moved[row][column];
    }
    return slide;
}

long oracle_tile_sum(const struct oracle *board)
{
    long sum = 0;
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++)
            sum += board->face[row][column];
    return sum;
}

long oracle_threes_score(const struct oracle *board)
{
    long score = 0;
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            long points = board->face[row][column] >= 3;
            for (long face = board->face[row][column]; face >= 3; face /= 2)
                points *= 3;
            score += points;
        }
    }
    return score;
}
