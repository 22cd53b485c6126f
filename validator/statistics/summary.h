/* Totals over games, and the table of them that the course's programs print. */
#pragma once

#include "validator/engine/rules.h"
#include "validator/support/json.h"

/* Zeroed when empty. */
struct summary {
    uint64_t games;
    uint64_t slides, placements;
    uint64_t total_score, min_score, max_score;
    uint64_t ended_on[TILE_INDICES]; /* games by their largest tile */
};

struct game_outcome {
    uint64_t score;
    uint32_t slides, placements;
    uint8_t max_tile;
};

void summary_add(struct summary *summary, const struct game_outcome *game);
void summary_merge(struct summary *summary, const struct summary *other);

/* Each is 0 when there are no games. */
double summary_mean_score(const struct summary *summary);
int summary_max_tile(const struct summary *summary);
/* The percentage of games that reach the tile. */
double summary_reach(const struct summary *summary, int tile);

/*
 *     1000    avg = 2003, max = 7522, ops = 1353838
 *             377     8.7%    (7.9%)
 *
 * `speed` is what follows "ops = "; NULL leaves that part out.
 */
void summary_write(struct strbuf *out, const struct rules *rules, const struct summary *summary,
                   const char *speed);

#define SUMMARY_HEADINGS "tile    reached (ended on it)"

/* The same table for people to read, with SUMMARY_HEADINGS above its rows. */
void summary_write_with_headings(struct strbuf *out, const struct rules *rules, const struct summary *summary,
                                 const char *speed);
/* Adds a text that may start with such a table, as a result's summary does, and puts the headings into it. */
void summary_add_headings(struct strbuf *out, const char *text);

/* Adds "mean_score", "total_score", "min_score", "max_score", "max_tile" and "reach". */
void summary_add_json(cJSON *object, const struct rules *rules, const struct summary *summary);
