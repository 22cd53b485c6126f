#include "judge/agents/heuristic.h"

#include <math.h>
#include <stdlib.h>

enum {
    FOLD_2584 = 23 /* the 46368: tables for all 32 tiles would take four times as long to fill */
};

struct terms {
    float free_cell, merge, disorder, roughness, corner, bulk;
    float rank; /* of a tile, for each step of its index: 2584's tiles grow more slowly */
};

/*
 * Free cells, merges, disorder and bulk are the terms of Robert Xiao's 2048-ai, with its powers of the rank.
 * The weights come from a coarse search at depth 2.
 */
static const struct terms terms_of[] = {
    [GAME_2048] = {1200, 1400, 20, 150, 20, 11, 1},
    [GAME_2584] = {1200, 1400, 20, 150, 20, 11, 0.7F},
    [GAME_THREES] = {3000, 1400, 10, 200, 10, 11, 1},
};

struct scorer {
    enum game game;
    struct terms terms;
    float height[TILE_INDICES], bulk[TILE_INDICES];
};

/* The line's tiles in order with the gaps closed, where slides close gaps. */
static float score_neighbors(const struct scorer *scorer, const uint8_t *line, int length)
{
    float score = 0;
    for (int i = 0, last = 0; i < length; i++) {
        if (last && game_merge(scorer->game, last, line[i]))
            score += scorer->terms.merge;
        else if (last && line[i])
            score -= scorer->terms.roughness * (float)abs(line[i] - last);
        if (line[i] || scorer->game == GAME_THREES)
            last = line[i];
    }
    return score;
}

static float score_line(const struct scorer *scorer, const uint8_t *line, int length, bool on_edge)
{
    const struct terms *terms = &scorer->terms;
    float score = score_neighbors(scorer, line, length), rises = 0, falls = 0;
    int largest = 0;
    for (int i = 0; i < length; i++) {
        score += line[i] ? -terms->bulk * scorer->bulk[line[i]] : terms->free_cell;
        largest = line[i] > largest ? line[i] : largest;
        const float rise = i ? scorer->height[line[i]] - scorer->height[line[i - 1]] : 0;
        *(rise > 0 ? &rises : &falls) += fabsf(rise);
    }
    if (on_edge && (line[0] == largest || line[length - 1] == largest))
        score += terms->corner * (float)(largest * largest);
    return score - terms->disorder * (rises < falls ? rises : falls);
}

static bool is_on_edge(const struct rules *rules, const struct feature *line)
{
    return line->cells[0] == 0 || line->cells[line->length - 1] == rules->cells - 1;
}

static void fill_table(const struct scorer *scorer, struct network *network, const struct feature *line,
                       bool on_edge)
{
    const struct layout *layout = &network->layout;
    const struct feature first_cells = {line->table, line->length, {0, 1, 2, 3}};
    for (struct board tiles = {0}; !tiles.cell[line->length];) {
        network->weights[layout_index(layout, &first_cells, &tiles)] =
            score_line(scorer, tiles.cell, (int)line->length, on_edge);
        for (int i = 0; ++tiles.cell[i] > layout->fold; i++)
            tiles.cell[i] = 0;
    }
}

/* The first line that scores as this one does. Sharing its table keeps more of the tables in the cache. */
static struct feature *first_alike(const struct rules *rules, struct layout *layout,
                                   const struct feature *line)
{
    struct feature *first = layout->feature;
    while (first->length != line->length || is_on_edge(rules, first) != is_on_edge(rules, line))
        first++;
    return first;
}

struct network *heuristic_network(const struct rules *rules, struct error *error)
{
    const enum game game = rules->spec.game;
    const struct layout_request lines = {"lines", .fold = game == GAME_2584 ? FOLD_2584 : 0};
    struct layout layout;
    if (!layout_make(&layout, rules, &lines, error))
        return NULL;
    layout.set_size = 0;
    for (struct feature *line = layout.feature; line < layout.feature + layout.features; line++) {
        const struct feature *first = first_alike(rules, &layout, line);
        line->table = first == line ? layout.set_size : first->table;
        layout.set_size += first == line ? layout_table_size(&layout, line->length) : 0;
    }
    struct scorer scorer = {.game = game, .terms = terms_of[game]};
    for (int tile = 0; tile < TILE_INDICES; tile++) {
        const float rank = scorer.terms.rank * (float)tile;
        scorer.height[tile] = rank * rank * rank * rank;
        scorer.bulk[tile] = rank * rank * rank * sqrtf(rank);
    }
    struct network *network = network_new(&layout, rules, error);
    for (struct feature *line = layout.feature; network && line < layout.feature + layout.features; line++)
        if (first_alike(rules, &layout, line) == line)
            fill_table(&scorer, network, line, is_on_edge(rules, line));
    return network;
}
