/*
 * The three games: their tiles, and how one line slides. This is the statement that
 * every fast path is held to.
 */
#pragma once

#include "validator/engine/board.h"

enum game {
    GAME_2048,
    GAME_2584,
    GAME_THREES,
};

enum {
    TILE_INDICES = 36, /* what a base-36 digit can name; a board never holds more than game_top_tile */
};

extern const char *const game_names[]; /* ends with NULL */

/* The largest tile. No merge goes past it. */
static inline int game_top_tile(enum game game)
{
    return game == GAME_2048 ? 17 : game == GAME_2584 ? 32 : 14;
}

/* The number printed on a tile; 0 for an empty cell. */
uint64_t game_face(enum game game, int tile);
/* The index of a face, or 0 if the game has no such tile. */
int game_tile_of_face(enum game game, uint64_t face);

/* The tile that two neighbours merge into, or 0 if they do not. */
int game_merge(enum game game, int a, int b);
/* What making this tile earns: its face, or in Threes! what it adds to the board's score. */
uint32_t game_merge_reward(enum game game, int tile);
/* What a tile on the final board is worth in Threes! scoring. */
uint32_t game_threes_points(int tile);

/*
 * Slides a line toward line[0] and returns the reward. A shorter line is padded with empty cells at its end.
 */
uint32_t game_slide_line(enum game game, uint8_t line[BOARD_SIDE]);
