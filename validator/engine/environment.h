/*
 * The random environment of one game. Tiles and cells come from separate streams, derived from the
 * seed and the game's number, so two players on one seed are dealt the same ordinary tiles for as
 * long as no bonus is possible.
 */
#pragma once

#include "validator/engine/position.h"
#include "validator/engine/random.h"

struct environment {
    struct random tiles, cells;
};

/* Four bytes are returned in a register. GCC builds three in memory, which stalls the caller. */
struct __attribute__((aligned(4))) placement {
    uint8_t cell, tile;
    uint8_t hint; /* 0 in games with no hints */
};

static inline bool placement_equal(struct placement a, struct placement b)
{
    return a.cell == b.cell && a.tile == b.tile && a.hint == b.hint;
}

static inline struct environment environment_start(uint64_t seed, uint64_t game)
{
    return (struct environment){random_stream(seed, RANDOM_TILES, game),
                                random_stream(seed, RANDOM_CELLS, game)};
}

/*
 * Draws the placement that is due, without making it. Whether a tile is a bonus is decided when its hint is
 * drawn, and its face when it is placed. Where an adversary chooses the cell, replace `cell`.
 */
struct placement environment_draw(struct environment *environment, const struct rules *rules,
                                  const struct position *position);
