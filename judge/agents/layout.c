#include "judge/agents/layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    PATTERN_LIMIT = FEATURE_LIMIT / 8
};

const char *const learner_names[] = {"afterstate", "state", "q", NULL};

struct patterns {
    int count;
    struct feature pattern[PATTERN_LIMIT];
};

static void add_rectangle(struct patterns *patterns, int columns, int corner, int height, int width)
{
    struct feature *pattern = &patterns->pattern[patterns->count++];
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            pattern->cells[pattern->length++] = corner + row * columns + column;
}

static void add_lines(struct patterns *patterns, int rows, int columns)
{
    for (int row = 0; row < rows; row++)
        add_rectangle(patterns, columns, row * columns, 1, columns);
    for (int column = 0; column < columns; column++)
        add_rectangle(patterns, columns, column, rows, 1);
}

/* Axes + Rects for a board that is not 4x4: the 2x3 rectangles that differ under its symmetries. */
static void add_rectangles(struct patterns *patterns, int rows, int columns)
{
    for (int upright = 0; upright <= (rows != columns); upright++) {
        const int height = upright && rows > 2 ? 3 : 2, width = !upright && columns > 2 ? 3 : 2;
        for (int top = 0; 2 * top <= rows - height; top++)
            for (int left = 0; 2 * left <= columns - width; left++)
                add_rectangle(patterns, columns, top * columns + left, height, width);
    }
}

static bool parse_pattern(struct feature *pattern, const char *text, size_t length, int cells)
{
    unsigned seen = 0;
    for (size_t i = 0; i < length && i < FEATURE_CELLS; i++) {
        const char *digit = memchr(BASE36_DIGITS, toupper((unsigned char)text[i]), cells);
        if (!digit)
            return false;
        pattern->cells[pattern->length++] = digit - BASE36_DIGITS;
        seen |= 1U << pattern->cells[i];
    }
    return length && (size_t)cells_count(seen) == length;
}

static bool parse_patterns(struct patterns *patterns, const char *text, int cells, struct error *error)
{
    do {
        const size_t length = strcspn(text, ", ");
        if (patterns->count == PATTERN_LIMIT)
            return error_set(error, "a network may have at most %d patterns", PATTERN_LIMIT);
        if (!parse_pattern(&patterns->pattern[patterns->count++], text, length, cells))
            return error_set(
                error,
                "\"%.*s\" is not lines, axes-rects or a pattern, which is 1 to %d different cells "
                "from 0 to %X, as in 0123,0145",
                (int)length, text, FEATURE_CELLS, cells - 1);
        text += length + strspn(text + length, ", ");
    } while (*text);
    return true;
}

static bool find_patterns(struct patterns *patterns, const struct rules *rules, const char *name,
                          struct error *error)
{
    if (strcmp(name, "lines") == 0)
        add_lines(patterns, rules->spec.rows, rules->spec.columns);
    else if (strcmp(name, "axes-rects") != 0)
        return parse_patterns(patterns, name, rules->cells, error);
    else if (rules->cells == BOARD_CELLS)
        return parse_patterns(patterns, "012345,456789,012456,45689A", rules->cells, error);
    else
        add_rectangles(patterns, rules->spec.rows, rules->spec.columns);
    return true;
}

/* Bit 0 of `symmetry` mirrors, bit 1 flips, and bit 2 transposes, which only a square board allows. */
static int reflect(const struct layout *layout, int cell, int symmetry)
{
    const int rows = (int)layout->rows, columns = (int)layout->columns;
    const int row = symmetry & 2 ? rows - 1 - cell / columns : cell / columns;
    const int column = symmetry & 1 ? columns - 1 - cell % columns : cell % columns;
    return symmetry & 4 ? column * columns + row : row * columns + column;
}

/* A pattern's features follow each other in the order of their symmetries, and share a table. */
enum direction layout_slide_as_seen(const struct layout *layout, uint32_t feature, enum direction slide)
{
    uint32_t symmetry = 0;
    while (symmetry < feature &&
           layout->feature[feature - symmetry - 1].table == layout->feature[feature].table)
        symmetry++;
    const unsigned seen = symmetry & 4 ? LEFT - slide : slide;
    const bool reversed = symmetry & (seen == LEFT || seen == RIGHT ? 1 : 2);
    return reversed ? (seen + 2) % DIRECTIONS : seen;
}

static void add_features(struct layout *layout, const struct feature *pattern, bool symmetric)
{
    const int symmetries = !symmetric ? 1 : layout->rows == layout->columns ? 8 : 4;
    for (int symmetry = 0; symmetry < symmetries; symmetry++) {
        struct feature *feature = &layout->feature[layout->features++];
        *feature = (struct feature){.table = layout->set_size, .length = pattern->length};
        for (uint32_t i = 0; i < pattern->length; i++)
            feature->cells[i] = reflect(layout, pattern->cells[i], symmetry);
    }
    layout->set_size += layout_table_size(layout, pattern->length);
}

static bool parse_stages(struct layout *layout, const char *text, struct error *error)
{
    for (int stage = 1;; stage++) {
        char *end;
        const int tile = game_tile_of_face(layout->game, strtoull(text, &end, 10));
        if (stage == STAGE_LIMIT || (uint32_t)tile <= layout->stage_tile[stage - 1] || (*end && *end != ','))
            return error_set(
                error, "stages start at up to %d tiles of the game, in rising order; \"%s\" does not fit",
                STAGE_LIMIT - 1, text);
        layout->stage_tile[stage] = tile;
        if (!*end)
            return true;
        text = end + 1;
    }
}

static uint64_t stage_size_with(const struct layout *layout, const struct patterns *patterns)
{
    uint64_t size = 0;
    for (int i = 0; i < patterns->count; i++)
        size += layout_table_size(layout, patterns->pattern[i].length);
    return size * layout->hints;
}

bool layout_make(struct layout *layout, const struct rules *rules, const struct layout_request *request,
                 struct error *error)
{
    const struct rule_spec *spec = &rules->spec;
    *layout = (struct layout){spec->game, spec->rows, spec->columns,
                              .fold = request->fold ? request->fold : game_top_tile(spec->game),
                              .hints = request->hinted ? HINT_KINDS : 1};
    if (request->hinted && !rules_have_hints(rules))
        return error_set(error, "only Threes! has hints to use as a feature");
    struct patterns patterns = {0};
    if (!find_patterns(&patterns, rules, request->patterns, error) ||
        (request->stages && !parse_stages(layout, request->stages, error)))
        return false;
    const uint32_t parts = request->learner == LEARNER_Q ? DIRECTIONS : 1;
    while (!request->fold && parts * stage_size_with(layout, &patterns) > LAYOUT_STAGE_BUDGET)
        layout->fold--;
    const uint64_t size = parts * stage_size_with(layout, &patterns) * layout_stages(layout);
    if (size > LAYOUT_WEIGHT_LIMIT)
        return error_set(error,
                         "the network would take %" PRIu64
                         " MB, and the limit is %llu MB; fold its tiles at a smaller one",
                         size >> 18, LAYOUT_WEIGHT_LIMIT >> 18);
    const bool symmetric = request->symmetry == SYMMETRY_USUAL ? strcmp(request->patterns, "lines") != 0
                                                               : request->symmetry == SYMMETRY_ON;
    for (int i = 0; i < patterns.count; i++)
        add_features(layout, &patterns.pattern[i], symmetric);
    layout->set_size *= parts;
    return true;
}

static bool is_sound(const struct layout *layout)
{
    if (layout->fold >= TILE_INDICES || !layout->features || layout->features > FEATURE_LIMIT ||
        layout->stage_tile[0] ||
        (layout->hints != 1 && (layout->hints != HINT_KINDS || layout->game != GAME_THREES)) ||
        layout_stage_size(layout) * layout_stages(layout) > LAYOUT_WEIGHT_LIMIT)
        return false;
    for (const struct feature *feature = layout->feature; feature < layout->feature + layout->features;
         feature++) {
        if (feature->length > FEATURE_CELLS ||
            feature->table + layout_table_size(layout, feature->length) > layout->set_size)
            return false;
        for (uint32_t i = 0; i < feature->length; i++)
            if (feature->cells[i] >= layout->rows * layout->columns)
                return false;
    }
    return true;
}

bool layout_check(const struct layout *layout, const struct rules *rules, struct error *error)
{
    const struct rule_spec *spec = &rules->spec;
    if (layout->game > GAME_THREES || !is_sound(layout))
        return error_set(error, "its list of features is damaged");
    if (layout->game != spec->game || layout->rows != (uint32_t)spec->rows ||
        layout->columns != (uint32_t)spec->columns)
        return error_set(error, "these weights are for %s on a %" PRIu32 "x%" PRIu32 " board, not for %s",
                         game_names[layout->game], layout->rows, layout->columns, spec->name);
    return true;
}

uint32_t layout_stages(const struct layout *layout)
{
    uint32_t stages = 1;
    while (stages < STAGE_LIMIT && layout->stage_tile[stages])
        stages++;
    return stages;
}
