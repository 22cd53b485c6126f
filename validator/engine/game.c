#include "validator/engine/game.h"

const char *const game_names[] = {"2048", "2584", "threes", NULL};

uint64_t game_face(enum game game, int tile)
{
    static const uint32_t fibonacci[TILE_INDICES] = {
        0,     1,      2,      3,      5,      8,      13,      21,      34,      55,      89,      144,
        233,   377,    610,    987,    1597,   2584,   4181,    6765,    10946,   17711,   28657,   46368,
        75025, 121393, 196418, 317811, 514229, 832040, 1346269, 2178309, 3524578, 5702887, 9227465, 14930352};
    if (game == GAME_2584)
        return fibonacci[tile];
    if (game == GAME_THREES)
        return tile < 3 ? (uint64_t)tile : 3ULL << (tile - 3);
    return tile ? 1ULL << tile : 0;
}

int game_tile_of_face(enum game game, uint64_t face)
{
    for (int tile = 1; tile <= game_top_tile(game); tile++)
        if (game_face(game, tile) == face)
            return tile;
    return 0;
}

int game_merge(enum game game, int a, int b)
{
    const int low = a < b ? a : b, high = a < b ? b : a;
    if (!low || high >= game_top_tile(game))
        return 0;
    const bool match = game == GAME_2048   ? low == high
                       : game == GAME_2584 ? high - low == 1 || high == 1
                                           : (low == 1 && high == 2) || (low == high && low >= 3);
    return match ? high + 1 : 0;
}

uint32_t game_threes_points(int tile)
{
    uint32_t points = tile >= 3;
    for (int i = 2; i < tile; i++)
        points *= 3;
    return points;
}

uint32_t game_merge_reward(enum game game, int tile)
{
    if (game == GAME_THREES)
        return game_threes_points(tile) - 2 * game_threes_points(tile - 1);
    return game_face(game, tile);
}

static uint32_t slide_one_step(uint8_t line[BOARD_SIDE])
{
    for (int i = 0; i + 1 < BOARD_SIDE; i++) {
        const int merged = game_merge(GAME_THREES, line[i], line[i + 1]);
        if (line[i] && !merged)
            continue;
        line[i] = merged ? merged : line[i + 1];
        for (int behind = i + 1; behind < BOARD_SIDE; behind++)
            line[behind] = behind + 1 < BOARD_SIDE ? line[behind + 1] : 0;
        return merged ? game_merge_reward(GAME_THREES, merged) : 0;
    }
    return 0;
}

static uint32_t slide_all_the_way(enum game game, uint8_t line[BOARD_SIDE])
{
    uint32_t reward = 0;
    int filled = 0, open = 0; /* `open` is the last tile put down, while it may still merge */
    for (int i = 0; i < BOARD_SIDE; i++) {
        const int tile = line[i];
        if (!tile)
            continue;
        line[i] = 0;
        const int merged = open ? game_merge(game, open, tile) : 0;
        if (merged) {
            line[filled - 1] = merged;
            reward += game_merge_reward(game, merged);
        } else {
            line[filled++] = tile;
        }
        open = merged ? 0 : tile;
    }
    return reward;
}

uint32_t game_slide_line(enum game game, uint8_t line[BOARD_SIDE])
{
    return game == GAME_THREES ? slide_one_step(line) : slide_all_the_way(game, line);
}
