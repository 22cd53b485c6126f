#include "validator/engine/rules.h"

#include <stdlib.h>

static int cycle_length(const struct rule_spec *spec)
{
    return (int)strnlen((const char *)spec->cycle, CYCLE_LIMIT);
}

static bool draws(const struct rule_spec *spec, int tile)
{
    return spec->draw == DRAW_CYCLE ? memchr(spec->cycle, tile, cycle_length(spec)) != NULL
                                    : spec->amount[tile] > 0;
}

/* More than SUPPLY_STATE_LIMIT if there are too many to count. */
static int count_states(const struct rule_spec *spec)
{
    if (spec->draw != DRAW_BAG)
        return spec->draw == DRAW_CYCLE ? cycle_length(spec) : 1;
    uint64_t contents = 1;
    for (int tile = 1; tile < TILE_INDICES && contents <= SUPPLY_STATE_LIMIT + 1; tile++)
        contents *= spec->amount[tile] + 1ULL;
    /* An empty bag is a full one. */
    return contents > SUPPLY_STATE_LIMIT + 1 ? SUPPLY_STATE_LIMIT + 1 : (int)contents - 1;
}

static bool check_spec(const struct rule_spec *spec, struct error *error)
{
    if (spec->rows < 2 || spec->rows > BOARD_SIDE || spec->columns < 2 || spec->columns > BOARD_SIDE)
        return error_set(error, "\"rows\" and \"columns\" must each be 2, 3 or 4");
    if (spec->opening < 1 || spec->opening > spec->rows * spec->columns)
        return error_set(error, "\"opening\": must be from 1 to the board's %d cells",
                         spec->rows * spec->columns);
    int kinds = 0;
    for (int tile = 1; tile < TILE_INDICES; tile++) {
        kinds += draws(spec, tile);
        if (draws(spec, tile) && spec->game == GAME_THREES && tile > 3)
            return error_set(error,
                             "\"tiles\": Threes! draws only 1, 2 and 3; larger tiles come as \"bonus\"");
    }
    if (kinds < 1 || kinds > KIND_LIMIT)
        return error_set(error, "\"tiles\": must have from 1 to %d different tiles", KIND_LIMIT);
    if (count_states(spec) > SUPPLY_STATE_LIMIT)
        return error_set(error,
                         "\"tiles\": the bag is too large: it may have %d different contents, as 15 each of "
                         "three tiles do",
                         SUPPLY_STATE_LIMIT);
    if (spec->game != GAME_THREES && spec->bonus != BONUS_NONE)
        return error_set(error, "\"bonus\": only Threes! has bonus tiles");
    if (spec->game != GAME_THREES && spec->scoring == SCORING_THREES)
        return error_set(error, "\"scoring\": only Threes! can be scored as \"threes\"");
    if (spec->game != GAME_THREES && spec->chooser == CHOOSER_ADVERSARY)
        return error_set(
            error, "\"chooser\": only in Threes! does an adversary choose tiles; use \"adversary-cell\"");
    return true;
}

static void build_lines(struct rules *rules, enum direction direction)
{
    const int rows = rules->spec.rows, columns = rules->spec.columns;
    const bool vertical = direction == UP || direction == DOWN;
    const int lines = vertical ? columns : rows, length = vertical ? rows : columns;
    memset(rules->to_lines[direction], OUTSIDE, BOARD_CELLS);
    memset(rules->from_lines[direction], OUTSIDE, BOARD_CELLS);
    for (int line = 0; line < lines; line++) {
        for (int step = 0; step < length; step++) {
            const int along = direction == UP || direction == LEFT ? step : length - 1 - step;
            const int cell = vertical ? along * columns + line : line * columns + along;
            rules->to_lines[direction][BOARD_SIDE * line + step] = cell;
            rules->from_lines[direction][cell] = BOARD_SIDE * line + step;
            rules->line_cells[direction][line] |= 1U << cell;
            if (step == length - 1)
                rules->far_edge[direction] |= 1U << cell;
            if (step > 0)
                rules->neighbors[cell] |= 1U << rules->to_lines[direction][BOARD_SIDE * line + step - 1];
        }
    }
}

static void build_scores(struct rules *rules)
{
    const struct rule_spec *spec = &rules->spec;
    for (int tile = 1; tile <= game_top_tile(spec->game); tile++) {
        for (int byte = 0; byte < 3; byte++)
            rules->reward_bytes[byte][tile - 1] = game_merge_reward(spec->game, tile) >> 8 * byte;
        if (spec->scoring != SCORING_MERGE)
            rules->points[tile] =
                spec->scoring == SCORING_THREES ? game_threes_points(tile) : game_face(spec->game, tile);
    }
}

/* A bag's state counts the tiles taken from it, one digit a kind. */
static void build_supply_state(struct rules *rules, int index)
{
    const struct rule_spec *spec = &rules->spec;
    struct supply_state *state = &rules->supply[index];
    for (int kind = 0, unit = 1; kind < rules->kinds; kind++) {
        const int tile = rules->kind_tile[kind];
        if (spec->draw == DRAW_BAG) {
            const int full = spec->amount[tile];
            state->weight[kind] = full - index / unit % (full + 1);
            state->next[kind] = (index + unit) % rules->states;
            unit *= full + 1;
        } else {
            state->weight[kind] = spec->draw == DRAW_ODDS ? spec->amount[tile] : spec->cycle[index] == tile;
            state->next[kind] = (index + 1) % rules->states;
        }
        state->total += state->weight[kind];
    }
}

bool engine_can_use_vectors(void)
{
#ifdef __x86_64__
    const char *portable = getenv("TILEJUDGE_PORTABLE");
    return !(portable && *portable == '1') && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("bmi2");
#elif defined HAVE_VECTOR_CODE
    return true;
#else
    return false;
#endif
}

bool engine_can_use_avx512(void)
{
#ifdef __x86_64__
    const char *portable = getenv("TILEJUDGE_PORTABLE");
    return engine_can_use_vectors() && !(portable && strcmp(portable, "avx2") == 0) &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
           __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni") &&
           __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512bitalg");
#else
    return false;
#endif
}

struct rules *rules_new(const struct rule_spec *spec, struct error *error)
{
    if (!check_spec(spec, error))
        return NULL;
    const int states = count_states(spec);
    struct rules *rules = calloc(1, sizeof *rules + states * sizeof *rules->supply);
    if (!rules) {
        error_format(error, "out of memory");
        return NULL;
    }
    rules->spec = *spec;
    rules->cells = spec->rows * spec->columns;
    rules->all_cells = (1U << rules->cells) - 1;
    rules->vector = engine_can_use_vectors();
    rules->avx512 = engine_can_use_avx512();
    rules->states = states;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        build_lines(rules, direction);
    build_scores(rules);
    memset(rules->tile_kind, -1, sizeof rules->tile_kind);
    for (int tile = 1; tile < TILE_INDICES; tile++) {
        if (draws(spec, tile)) {
            rules->tile_kind[tile] = (int8_t)rules->kinds;
            rules->kind_tile[rules->kinds++] = tile;
        }
    }
    for (int state = 0; state < states; state++)
        build_supply_state(rules, state);
    return rules;
}
