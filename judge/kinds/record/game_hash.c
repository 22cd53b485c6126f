#include "judge/kinds/record/game_hash.h"

/* A symmetry of the board is a set of these, applied in this order. */
enum {
    FLIP_COLUMNS = 1,
    FLIP_ROWS = 2,
    TRANSPOSE = 4, /* only on a square board */
};

enum {
    PLACED_TURNS = 64, /* later turns count by their tiles alone, which every symmetry keeps */
};

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 29;
}

static int map_cell(const struct rules *rules, int symmetry, int cell)
{
    if (cell >= rules->cells)
        return cell;
    const int rows = rules->spec.rows, columns = rules->spec.columns;
    const int row = symmetry & FLIP_ROWS ? rows - 1 - cell / columns : cell / columns;
    const int column = symmetry & FLIP_COLUMNS ? columns - 1 - cell % columns : cell % columns;
    return symmetry & TRANSPOSE ? column * columns + row : row * columns + column;
}

static int map_slide(int symmetry, int slide)
{
    static const uint8_t opposite[] = {[UP] = DOWN, [RIGHT] = LEFT, [DOWN] = UP, [LEFT] = RIGHT};
    static const uint8_t transposed[] = {[UP] = LEFT, [RIGHT] = DOWN, [DOWN] = RIGHT, [LEFT] = UP};
    if (symmetry & (slide == UP || slide == DOWN ? FLIP_ROWS : FLIP_COLUMNS))
        slide = opposite[slide];
    return symmetry & TRANSPOSE ? transposed[slide] : slide;
}

static uint64_t hash_start(const struct rules *rules, int symmetry, const struct log_game *game)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < game->turn_count && i < PLACED_TURNS; i++) {
        const struct turn *turn = &game->turns[i];
        const uint64_t placement = (uint64_t)map_cell(rules, symmetry, turn->cell) << 8 | turn->tile;
        if (turn->slide == NO_SLIDE)
            hash += mix(mix(1, placement), 0);
        else
            hash = mix(hash, (uint64_t)map_slide(symmetry, turn->slide) << 16 | placement);
    }
    return hash;
}

uint64_t game_hash(const struct rules *rules, const struct log_game *game)
{
    const int symmetries = rules->spec.rows == rules->spec.columns ? 2 * TRANSPOSE : TRANSPOSE;
    uint64_t hash = UINT64_MAX;
    for (int symmetry = 0; symmetry < symmetries; symmetry++) {
        const uint64_t start = hash_start(rules, symmetry, game);
        hash = start < hash ? start : hash;
    }
    for (uint32_t i = PLACED_TURNS; i < game->turn_count; i++)
        hash = mix(hash, game->turns[i].tile);
    return hash;
}
