/* Solves a 2x3 game by expectimax from the empty board, remembering every position, and answers from that. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "solve.h"

enum {
    CELLS = 6,
    FULL_BAG = 0xE, /* bit t for tile t */
    TABLE_BITS = 21,
    STATE = 4, /* in place of a last slide */
};

struct value {
    double expected;
    int worst, best;
};

/* A board has 5 bits a cell. The hinted tile has left the bag. */
struct position {
    uint32_t board;
    int hint, bag;
};

/* The cells of each line, from the wall: three lines of two, or two of three. Up, right, down and left. */
static const int lines[4][CELLS] = {
    {0, 3, 1, 4, 2, 5}, {2, 1, 0, 5, 4, 3}, {3, 0, 4, 1, 5, 2}, {0, 1, 2, 3, 4, 5}};

static int tile_at(uint32_t board, int cell)
{
    return board >> 5 * cell & 31;
}

static int face(int tile)
{
    if (game.threes)
        return tile < 3 ? tile : 3 << (tile - 3);
    int low = 1, high = 1;
    while (tile--) {
        high += low;
        low = high - low;
    }
    return low;
}

static int final_score(uint32_t board)
{
    static const int points[] = {0, 0, 0, 3, 9, 27, 81, 243, 729, 2187, 6561};
    int score = 0;
    for (int cell = 0; game.threes && cell < CELLS; cell++)
        score += points[tile_at(board, cell)];
    return score;
}

static int merge(int a, int b)
{
    const int high = a > b ? a : b;
    if (!a || !b)
        return 0;
    if (game.threes)
        return a + b == 3 || (a == b && a >= 3) ? high + 1 : 0;
    return abs(a - b) == 1 || high == 1 ? high + 1 : 0;
}

/* Slides toward line[0], and returns the reward. The line is followed by an empty cell. */
static int slide_line(int *line, int length)
{
    int reward = 0, kept = 0;
    for (int i = 0; !game.threes && i < length; i++) {
        const int tile = line[i];
        line[i] = 0;
        if (tile)
            line[kept++] = tile;
    }
    for (int i = 0; i + 1 < length; i++) {
        const int merged = merge(line[i], line[i + 1]);
        if (line[i] && !merged)
            continue;
        line[i] = merged ? merged : line[i + 1];
        for (int behind = i + 1; behind < length; behind++)
            line[behind] = line[behind + 1];
        if (game.threes)
            break;
        reward += merged ? face(merged) : 0;
    }
    return reward;
}

static int line_length(int way)
{
    return way % 2 ? 3 : 2;
}

static uint32_t slide(uint32_t board, int way, int *reward)
{
    uint32_t after = 0;
    const int length = line_length(way);
    for (const int *cells = lines[way]; cells < lines[way] + CELLS; cells += length) {
        int line[4] = {0};
        for (int i = 0; i < length; i++)
            line[i] = tile_at(board, cells[i]);
        *reward += slide_line(line, length);
        for (int i = 0; i < length; i++)
            after |= (uint32_t)line[i] << 5 * cells[i];
    }
    return after;
}

static bool may_land(uint32_t board, int way, int cell)
{
    bool allowed = game.any_cell;
    for (int last = line_length(way) - 1; last < CELLS; last += line_length(way))
        allowed |= lines[way][last] == cell;
    return allowed && !tile_at(board, cell);
}

/* A key of 0 marks a free entry. The bag follows from the board and the hint, so the key leaves it out. */
static struct entry {
    uint64_t key;
    struct value value;
} table[1 << TABLE_BITS];

static uint64_t key_of(struct position position, int way)
{
    way = way != STATE && game.any_cell ? 0 : way;
    return (uint64_t)position.board << 8 | position.hint << 4 | (way + 1);
}

static struct entry *look_up(uint64_t key)
{
    uint32_t at = key * 0x9E3779B97F4A7C15 >> (64 - TABLE_BITS);
    while (table[at].key && table[at].key != key)
        at = (at + 1) % (1 << TABLE_BITS);
    return &table[at];
}

static struct value solve(struct position position, int way);

static struct value best_slide(struct position position)
{
    const int score = final_score(position.board);
    struct value best = {score, score, score};
    bool first = true;
    for (int way = 0; way < 4; way++) {
        int reward = 0;
        const uint32_t after = slide(position.board, way, &reward);
        if (after == position.board)
            continue;
        struct value value = solve((struct position){after, position.hint, position.bag}, way);
        value.expected += reward;
        if (first || value.expected > best.expected)
            best = value;
        first = false;
    }
    return best;
}

/* Threes! places the hinted tile and draws the next hint. 2584 draws the tile. */
static struct value average_tile(struct position position, int way)
{
    const int bag = position.bag ? position.bag : FULL_BAG;
    struct value sum = {0, INT32_MAX, 0};
    double total = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        for (int drawn = 1; drawn <= (game.threes ? 3 : 2) && may_land(position.board, way, cell); drawn++) {
            const double weight = game.threes  ? bag >> drawn & 1
                                  : drawn == 2 ? game.odds_of_2
                                               : 1 - game.odds_of_2;
            if (!weight)
                continue;
            const uint32_t board = position.board | (uint32_t)(game.threes ? position.hint : drawn)
                                                        << 5 * cell;
            const struct value value =
                solve((struct position){board, game.threes ? drawn : 0, bag & ~(1 << drawn)}, STATE);
            sum.expected += weight * value.expected;
            sum.worst = value.worst < sum.worst ? value.worst : sum.worst;
            sum.best = value.best > sum.best ? value.best : sum.best;
            total += weight;
        }
    }
    sum.expected /= total;
    return sum;
}

/* A state, or the afterstate of a slide. Threes! values are final scores, and 2584's are still to gain. */
static struct value solve(struct position position, int way)
{
    const uint64_t key = key_of(position, way);
    const struct entry *known = look_up(key);
    if (known->key)
        return known->value;
    const struct value value = way == STATE ? best_slide(position) : average_tile(position, way);
    *look_up(key) = (struct entry){key, value};
    return value;
}

/* The second tile drawn is the hint in Threes!, and lands on the board in 2584. */
static void solve_openings(int cell, int tile)
{
    const uint32_t board = (uint32_t)tile << 5 * cell;
    for (int second = 1; second <= 3; second++) {
        if (game.threes && second != tile)
            solve((struct position){board, second, FULL_BAG & ~(1 << tile | 1 << second)}, STATE);
        for (int other = 0; !game.threes && tile < 3 && second < 3 && other < cell; other++)
            solve((struct position){.board = board | (uint32_t)second << 5 * other}, STATE);
    }
}

/* NULL if the position cannot be reached. Any last slide that leads to an afterstate will do. */
static const struct value *find(char type, const int *numbers, int hint)
{
    struct position position = {.hint = hint};
    for (int cell = 0; cell < CELLS; cell++) {
        int tile = 0;
        while (tile < 31 && (game.threes ? face(tile) : tile) < numbers[cell])
            tile++;
        if ((game.threes ? face(tile) : tile) != numbers[cell])
            return NULL;
        position.board |= (uint32_t)tile << 5 * cell;
    }
    for (int way = 0; way < 4; way++) {
        const struct entry *entry = look_up(key_of(position, type == 'b' ? STATE : way));
        if (entry->key)
            return &entry->value;
    }
    return NULL;
}

int main(void)
{
    for (int cell = 0; cell < CELLS; cell++)
        for (int tile = 1; tile <= 3; tile++)
            solve_openings(cell, tile);
    puts("The tree is solved.");
    char type;
    for (int n[CELLS], hint = 0;
         scanf(" %c %d %d %d %d %d %d", &type, n, n + 1, n + 2, n + 3, n + 4, n + 5) == 7;) {
        if (game.threes && scanf(" +%d", &hint) == 1)
            printf("%c %d %d %d %d %d %d +%d ", type, n[0], n[1], n[2], n[3], n[4], n[5], hint);
        const struct value *value = find(type, n, hint);
        if (!value)
            puts("= -1");
        else if (game.threes)
            printf("= %d %.*g %d\n", value->worst, game.digits, value->expected, value->best);
        else
            printf("= %.*g\n", game.digits, value->expected);
    }
    return 0;
}
