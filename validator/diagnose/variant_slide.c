#include "validator/diagnose/variant.h"

/* A line being slid toward tile[0], and what its merges have earned. */
struct sliding {
    const struct variant *variant;
    unsigned quirks;
    uint8_t tile[BOARD_SIDE];
    int length;
    uint32_t reward;
    bool merged;
};

static void earn(struct sliding *line, int made)
{
    const unsigned quirks = line->quirks;
    const uint32_t face = game_face(line->variant->spec.game, made - !!(quirks & REWARD_ONE_PARENT));
    const uint32_t reward = quirks & REWARD_NONE           ? 0
                            : quirks & REWARD_COUNT        ? 1
                            : quirks & REWARD_INDEX        ? (uint32_t)made
                            : quirks & REWARD_POWER_OF_TWO ? (uint32_t)(1ULL << made)
                                                           : face;
    line->reward = (quirks & REWARD_LAST_MERGE ? 0 : line->reward) + (reward << !!(quirks & REWARD_DOUBLED));
}

/* Merges the tile at `from` into the one at `at`, if they match, and leaves a gap. */
static bool merge(struct sliding *line, int at, int from)
{
    const struct variant *variant = line->variant;
    const int a = line->tile[at], b = line->tile[from];
    const int made = a && b ? game_merge(variant->spec.game, a, b) : 0;
    const bool capped = variant->cap_tile && made == variant->cap_tile + 1;
    if (!made || line->quirks & LINE_NO_MERGE || (line->quirks & LINE_ONES_DO_NOT_MERGE && a + b == 2) ||
        (line->quirks & LINE_ONE_MERGE && line->merged) || (capped && variant->cap == CAP_NO_MERGE))
        return false;
    earn(line, capped && variant->cap == CAP_SAME_TILE_AND_REWARD ? variant->cap_tile : made);
    line->tile[at] = !capped ? made : variant->cap == CAP_EMPTY_CELL ? 0 : variant->cap_tile;
    line->tile[from] = 0;
    line->merged = true;
    return true;
}

static void remove_cell(struct sliding *line, int at)
{
    for (; at + 1 < line->length; at++)
        line->tile[at] = line->tile[at + 1];
    line->tile[at] = 0;
}

static void close_gaps(struct sliding *line)
{
    int filled = 0;
    for (int at = 0; at < line->length; at++) {
        const uint8_t tile = line->tile[at];
        line->tile[at] = 0;
        line->tile[filled] = tile;
        filled += tile != 0;
    }
}

static void reverse(struct sliding *line)
{
    for (int a = 0, b = line->length - 1; a < b; a++, b--) {
        const uint8_t tile = line->tile[a];
        line->tile[a] = line->tile[b];
        line->tile[b] = tile;
    }
}

static void slide_one_cell(struct sliding *line)
{
    const bool from_far_end = line->quirks & LINE_FROM_FAR_END && !memchr(line->tile, 0, line->length);
    for (int step = 0; step + 1 < line->length; step++) {
        const int at = from_far_end ? line->length - 2 - step : step;
        const bool merged = merge(line, at, at + 1);
        if (merged && line->quirks & LINE_GAP_STAYS)
            return;
        if (merged || !line->tile[at]) {
            remove_cell(line, at + merged);
            return;
        }
    }
}

static void merge_pairs(struct sliding *line)
{
    const unsigned quirks = line->quirks;
    for (int at = 0; at + 1 < line->length; at++) {
        bool merged = merge(line, at, at + 1);
        for (int from = at + 2; quirks & LINE_JUMPS && !merged && from < line->length; from++)
            merged = merge(line, at, from);
        if (merged && quirks & (LINE_MERGES_AGAIN | LINE_MERGES_BACK)) {
            close_gaps(line);
            at = quirks & LINE_MERGES_BACK ? -1 : at - 1;
        }
    }
}

static void slide_to_the_wall(struct sliding *line)
{
    if (!(line->quirks & LINE_GAP_BLOCKS))
        close_gaps(line);
    if (line->quirks & LINE_FROM_FAR_END)
        reverse(line);
    merge_pairs(line);
    if (line->quirks & LINE_FROM_FAR_END)
        reverse(line);
    if (!(line->quirks & LINE_GAP_STAYS))
        close_gaps(line);
}

static void slide_line(struct sliding *line)
{
    const unsigned quirks = line->quirks;
    if (quirks & LINE_STAYS || !line->length)
        return;
    line->length -= !!(quirks & LINE_FAR_CELL_STAYS);
    if (quirks & LINE_WRONG_WAY)
        reverse(line);
    if ((line->variant->spec.game == GAME_THREES) != !!(quirks & LINE_OTHER_DISTANCE))
        slide_one_cell(line);
    else
        slide_to_the_wall(line);
    if (!(quirks & LINE_WRONG_WAY) != !(quirks & LINE_MIRRORED))
        reverse(line);
}

uint32_t variant_slide(const struct variant *variant, const struct rules *rules, struct board *board,
                       enum direction direction, bool *merged)
{
    uint32_t reward = 0;
    *merged = false;
    for (int index = 0; index < BOARD_SIDE; index++) {
        const uint8_t *cells = &rules->to_lines[direction][BOARD_SIDE * index];
        struct sliding line = {.variant = variant, .quirks = variant->line[direction][index]};
        int length = 0;
        for (; length < BOARD_SIDE && cells[length] != OUTSIDE; length++)
            line.tile[length] = board->cell[cells[length]];
        line.length = length;
        slide_line(&line);
        for (int i = 0; i < length; i++)
            board->cell[cells[i]] = line.tile[i];
        reward += line.reward;
        *merged |= line.merged;
    }
    return reward;
}

int64_t variant_wrap_reward(const struct variant *variant, int64_t reward)
{
    if (!variant->reward_bits)
        return reward;
    const int64_t range = 1LL << variant->reward_bits, kept = reward % range;
    return variant->reward_signed && kept >= range / 2 ? kept - range : kept;
}

bool variant_changes_boards(const struct variant *variant, enum game game)
{
    unsigned quirks = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (int index = 0; index < BOARD_SIDE; index++)
            quirks |= variant->line[direction][index];
    return quirks & LINE_QUIRKS || variant->quirks & OVERWRITES || variant->slide_as[UP] ||
           variant->cap_tile || variant->spec.game != game;
}
