/* Plays whole games in its own environment, looking a few slides ahead, and saves them as a log. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

enum {
    ILLEGAL = -1,
    TILES = 33, /* indices, with 0 for an empty cell */
};

struct board {
    uint8_t cell[16];
};

/* For up, right, down and left: the first line's cell at the wall, and the steps along and across lines. */
static const struct {
    int wall, along, across;
} ways[4] = {{0, 4, 1}, {3, -1, 4}, {12, -4, 1}, {0, 1, 4}};

int random_below(int bound)
{
    return (int)(drand48() * bound);
}

static int cell_of(int way, int line, int from_wall)
{
    return ways[way].wall + line * ways[way].across + from_wall * ways[way].along;
}

static int step_line(uint8_t line[4])
{
    for (int i = 0; i < 3; i++) {
        const int merged = line[i] && line[i + 1] ? game.merge(line[i], line[i + 1]) : 0;
        if (line[i] && !merged)
            continue;
        memmove(line + i, line + i + 1, 3 - i);
        line[3] = 0;
        line[i] = merged ? merged : line[i];
        return merged ? game.reward(merged) : 0;
    }
    return 0;
}

static int pack_line(uint8_t line[4])
{
    uint8_t packed[4] = {0};
    int count = 0, reward = 0, open = 0; /* `open` is the last tile, while it may still merge */
    for (int i = 0; i < 4; i++) {
        if (!line[i])
            continue;
        const int merged = open ? game.merge(open, line[i]) : 0;
        count += !merged;
        packed[count - 1] = merged ? merged : line[i];
        open = merged ? 0 : line[i];
        reward += merged ? game.reward(merged) : 0;
    }
    memcpy(line, packed, sizeof packed);
    return reward;
}

/* Works out each line once, and then looks it up. Returns the reward. */
static int slide_line(uint8_t line[4])
{
    static struct {
        bool known;
        uint8_t line[4];
        int reward;
    } table[TILES * TILES * TILES * TILES];
    const int key = ((line[0] * TILES + line[1]) * TILES + line[2]) * TILES + line[3];
    if (!table[key].known) {
        table[key].known = true;
        memcpy(table[key].line, line, 4);
        table[key].reward = game.one_step ? step_line(table[key].line) : pack_line(table[key].line);
    }
    memcpy(line, table[key].line, 4);
    return table[key].reward;
}

/* Returns the reward, or ILLEGAL if nothing moves. */
static int slide(struct board *board, int way)
{
    const struct board before = *board;
    int reward = 0;
    for (int l = 0; l < 4; l++) {
        uint8_t line[4];
        for (int i = 0; i < 4; i++)
            line[i] = board->cell[cell_of(way, l, i)];
        reward += slide_line(line);
        for (int i = 0; i < 4; i++)
            board->cell[cell_of(way, l, i)] = line[i];
    }
    return memcmp(board, &before, sizeof before) == 0 ? ILLEGAL : reward;
}

/* Empty cells are good, and so are large tiles along a path that winds out of the top left corner. */
static int judge_board(const struct board *board)
{
    static const int path[16] = {15, 14, 13, 12, 8, 9, 10, 11, 7, 6, 5, 4, 0, 1, 2, 3};
    int value = 0;
    for (int c = 0; c < 16; c++)
        value += board->cell[c] ? game.reward(board->cell[c]) * path[c] : 100;
    return value;
}

/* The value of the best few slides, as if no new tile came. Sets *way to the first, unless none is legal. */
static int search(const struct board *board, int depth, int *way)
{
    int best = ILLEGAL;
    for (int tried = 0; depth && tried < 4; tried++) {
        struct board after = *board;
        const int reward = slide(&after, tried);
        int next;
        const int value =
            reward == ILLEGAL ? ILLEGAL : 8 * reward + judge_board(&after) + search(&after, depth - 1, &next);
        if (value > best) {
            best = value;
            *way = tried;
        }
    }
    return best == ILLEGAL ? 0 : best;
}

/* `way` is the last slide, or ILLEGAL in the opening. */
static void place(struct board *board, int way, int placed, FILE *log)
{
    const bool on_edge = game.one_step && way != ILLEGAL;
    int empty[16] = {0}, count = 0;
    for (int i = 0; i < (on_edge ? 4 : 16); i++) {
        const int cell = on_edge ? cell_of(way, i, 3) : i;
        if (!board->cell[cell])
            empty[count++] = cell;
    }
    const int cell = empty[random_below(count)];
    board->cell[cell] = draw(placed);
    fprintf(log, "%X%d", cell, board->cell[cell]);
}

static void play_game(FILE *log)
{
    struct board board = {0};
    int placed = 0;
    fputs("lookahead:random@0|", log);
    while (placed < game.opening)
        place(&board, ILLEGAL, placed++, log);
    for (;;) {
        int way = ILLEGAL;
        search(&board, game.depth, &way);
        if (way == ILLEGAL)
            break;
        const int reward = slide(&board, way);
        fprintf(log, "#%c", "URDL"[way]);
        if (reward)
            fprintf(log, "[%d]", reward);
        place(&board, way, placed++, log);
    }
    fputs("|random@0\n", log);
}

int main(int argc, char **argv)
{
    long total = 1000;
    const char *path = "stats.txt";
    for (int i = 1; i < argc; i++) {
        if (strncmp(argv[i], "--total=", 8) == 0)
            total = strtol(argv[i] + 8, NULL, 10);
        if (strncmp(argv[i], "--save=", 7) == 0)
            path = argv[i] + 7;
    }
    FILE *log = fopen(path, "w");
    const char *seed = getenv("TILEJUDGE_SEED");
    srand48(seed ? strtol(seed, NULL, 10) : 2048);
    while (log && total-- > 0)
        play_game(log);
    if (log && fclose(log) == 0)
        return 0;
    perror(path);
    return 1;
}
