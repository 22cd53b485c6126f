/* Expectimax over two slides, or three on a crowded board. It likes empty cells and ordered lines. */
#include <stdlib.h>
#include <string.h>

struct board {
    unsigned char cell[16]; /* indices */
};

static int line_cell(int move, int line, int from_wall)
{
    const int along = move == 0 || move == 3 ? from_wall : 3 - from_wall;
    return move % 2 ? line * 4 + along : along * 4 + line;
}

static struct board slide(const struct board *board, int move)
{
    struct board after = {0};
    for (int line = 0; line < 4; line++)
        for (int i = 0, count = 0, open = 0; i < 4; i++) {
            const int tile = board->cell[line_cell(move, line, i)];
            if (tile && tile == open) {
                after.cell[line_cell(move, line, count - 1)]++;
                open = 0;
            } else if (tile) {
                after.cell[line_cell(move, line, count++)] = open = tile;
            }
        }
    return after;
}

static int count_empty(const struct board *board)
{
    int empty = 0;
    for (int cell = 0; cell < 16; cell++)
        empty += !board->cell[cell];
    return empty;
}

static double estimate(const struct board *board)
{
    int value = 60 * count_empty(board);
    for (int line = 0; line < 8; line++) {
        int rising = 0, falling = 0;
        for (int i = 0; i < 3; i++) {
            const int a = board->cell[line_cell(line / 4, line % 4, i)];
            const int b = board->cell[line_cell(line / 4, line % 4, i + 1)];
            *(a < b ? &rising : &falling) += abs(a * a * a - b * b * b);
            value += (a && a == b ? 30 : 0) - (a * a * a + b * b * b) / 8;
        }
        value -= rising < falling ? rising : falling;
    }
    return value;
}

static double best_slide(const struct board *board, int depth, int *best_move);

static double average_tile(struct board board, int depth)
{
    double sum = 0;
    int ignored;
    for (int cell = 0; cell < 16; cell++) {
        if (board.cell[cell])
            continue;
        board.cell[cell] = 1;
        sum += 0.9 * best_slide(&board, depth, &ignored);
        board.cell[cell] = 2;
        sum += 0.1 * best_slide(&board, depth, &ignored);
        board.cell[cell] = 0;
    }
    return sum / count_empty(&board);
}

static double best_slide(const struct board *board, int depth, int *best_move)
{
    double best = -1e5; /* a lost game */
    *best_move = -1;
    for (int move = 0; move < 4; move++) {
        const struct board after = slide(board, move);
        if (memcmp(&after, board, sizeof after) == 0)
            continue;
        const double value = depth > 1 ? average_tile(after, depth - 1) : estimate(&after);
        if (*best_move < 0 || value > best) {
            best = value;
            *best_move = move;
        }
    }
    return best;
}

int choose(const int faces[4][4], const int *legal)
{
    struct board board = {0};
    for (int cell = 0; cell < 16; cell++)
        for (int face = faces[cell / 4][cell % 4]; face > 1; face /= 2)
            board.cell[cell]++;
    int move = legal[0];
    best_slide(&board, count_empty(&board) < 4 ? 3 : 2, &move);
    return move;
}
