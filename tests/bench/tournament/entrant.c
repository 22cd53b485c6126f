/*
 * A starter-sized entrant for 2048-duel. It looks one slide ahead in each role; VARIANT
 * sets its taste and care.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef VARIANT
#define VARIANT 0
#endif

static const char directions[] = "URDL";

static int cell_of(int direction, int line, int depth)
{
    const int along = direction == 1 || direction == 2 ? 3 - depth : depth;
    return direction % 2 ? 4 * line + along : 4 * along + line;
}

/* The reward, and some more for empty cells and for large tiles near the top left. */
static int value(const int *board, int direction)
{
    int total = 0;
    for (int line = 0; line < 4; line++) {
        int tiles[4] = {0}, count = 0, merged = 0;
        for (int depth = 0; depth < 4; depth++) {
            const int tile = board[cell_of(direction, line, depth)];
            if (tile && count > merged && tiles[count - 1] == tile) {
                total += 1 << ++tiles[count - 1];
                merged = count;
            } else if (tile) {
                tiles[count++] = tile;
            }
        }
        for (int depth = 0; depth < 4; depth++) {
            const int cell = cell_of(direction, line, depth);
            total += tiles[depth] ? (1 << tiles[depth]) * (6 - cell / 4 - cell % 4) * (VARIANT % 5) / 4 : 8;
        }
    }
    return total;
}

static int best_reply(int *board, int cell, int tile)
{
    int best = 0;
    board[cell] = tile;
    for (int direction = 0; direction < 4; direction++)
        best = value(board, direction) > best ? value(board, direction) : best;
    board[cell] = 0;
    return best;
}

static int digit(char text)
{
    return text <= '9' ? text - '0' : text - 'A' + 10;
}

static void answer(const char *line, unsigned *noise)
{
    char digits[17], choices[17], tile[2] = "";
    int board[16], best = 0, choice = 0;
    if (sscanf(line, "%*s %16s %*s %16s %1s", digits, choices, tile) < 2)
        exit(1);
    for (int cell = 0; cell < 16; cell++)
        board[cell] = digit(digits[cell]);
    for (const char *at = choices; *at; at++) {
        *noise = *noise * 1664525 + 1013904223;
        const int worth = (int)(*noise >> 16) % (1 + VARIANT) +
                          (*tile ? -best_reply(board, digit(*at), digit(*tile))
                                 : value(board, (int)(strchr(directions, *at) - directions)));
        if (!choice || worth > best) {
            best = worth;
            choice = (unsigned char)*at;
        }
    }
    printf("%c%s\n", choice, tile);
}

int main(void)
{
    char line[256];
    unsigned noise = VARIANT;
    if (!fgets(line, sizeof line, stdin))
        return 1;
    for (puts("ready"); fflush(stdout) == 0 && fgets(line, sizeof line, stdin);)
        for (long count = strtol(line, NULL, 10); count > 0 && fgets(line, sizeof line, stdin); count--)
            answer(line, &noise);
    return 0;
}
