#include "validator/statistics/summary.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static void widen_range(struct summary *summary, uint64_t min_score, uint64_t max_score)
{
    if (!summary->games || min_score < summary->min_score)
        summary->min_score = min_score;
    if (max_score > summary->max_score)
        summary->max_score = max_score;
}

void summary_add(struct summary *summary, const struct game_outcome *game)
{
    widen_range(summary, game->score, game->score);
    summary->games++;
    summary->slides += game->slides;
    summary->placements += game->placements;
    summary->total_score += game->score;
    summary->ended_on[game->max_tile]++;
}

void summary_merge(struct summary *summary, const struct summary *other)
{
    if (!other->games)
        return;
    widen_range(summary, other->min_score, other->max_score);
    summary->games += other->games;
    summary->slides += other->slides;
    summary->placements += other->placements;
    summary->total_score += other->total_score;
    for (int tile = 0; tile < TILE_INDICES; tile++)
        summary->ended_on[tile] += other->ended_on[tile];
}

double summary_mean_score(const struct summary *summary)
{
    return summary->games ? (double)summary->total_score / (double)summary->games : 0;
}

int summary_max_tile(const struct summary *summary)
{
    int tile = TILE_INDICES - 1;
    while (tile && !summary->ended_on[tile])
        tile--;
    return tile;
}

/* Multiplied first, so that 57 of 100 is exactly 57. */
static double percent(const struct summary *summary, uint64_t games)
{
    return summary->games ? 100.0 * (double)games / (double)summary->games : 0;
}

double summary_reach(const struct summary *summary, int tile)
{
    uint64_t games = 0;
    for (; tile < TILE_INDICES; tile++)
        games += summary->ended_on[tile];
    return percent(summary, games);
}

/* One decimal at most, as the course prints it, but never 0% for some games or 100% for not all. */
static void format_percent(char out[16], double value)
{
    if (value < 0.05 || (value >= 99.95 && value < 100)) {
        snprintf(out, 16, "%s", value < 0.05 ? "<0.1%" : ">99.9%");
        return;
    }
    const int length = snprintf(out, 15, "%.1f", value);
    memcpy(out + length - (out[length - 1] == '0' ? 2 : 0), "%", 2);
}

#define INDENT "        "

void summary_write(struct strbuf *out, const struct rules *rules, const struct summary *summary,
                   const char *speed)
{
    if (!summary->games)
        return;
    strbuf_printf(out, "%-7" PRIu64 " avg = %" PRIu64 ", max = %" PRIu64 "%s%s\n", summary->games,
                  summary->total_score / summary->games, summary->max_score, speed ? ", ops = " : "",
                  speed ? speed : "");
    for (int tile = 0; tile < TILE_INDICES; tile++) {
        if (!summary->ended_on[tile])
            continue;
        char reach[16], ended[16];
        format_percent(reach, summary_reach(summary, tile));
        format_percent(ended, percent(summary, summary->ended_on[tile]));
        strbuf_printf(out, INDENT "%-7" PRIu64 " %-7s (%s)\n", rules_face(rules, tile), reach, ended);
    }
}

void summary_add_headings(struct strbuf *out, const char *text)
{
    const char *first_row = strstr(text, "\n" INDENT);
    const size_t before = first_row && isdigit((unsigned char)*text) ? (size_t)(first_row - text) + 1 : 0;
    strbuf_add(out, text, before);
    strbuf_printf(out, "%s%s", before ? INDENT SUMMARY_HEADINGS "\n" : "", text + before);
}

void summary_write_with_headings(struct strbuf *out, const struct rules *rules, const struct summary *summary,
                                 const char *speed)
{
    AUTO_STRBUF struct strbuf table = {0};
    summary_write(&table, rules, summary, speed);
    summary_add_headings(out, strbuf_text(&table));
    out->failed |= table.failed;
}

void summary_add_json(cJSON *object, const struct rules *rules, const struct summary *summary)
{
    const int max_tile = summary_max_tile(summary);
    cJSON_AddNumberToObject(object, "mean_score", summary_mean_score(summary));
    cJSON_AddNumberToObject(object, "total_score", (double)summary->total_score);
    cJSON_AddNumberToObject(object, "min_score", (double)summary->min_score);
    cJSON_AddNumberToObject(object, "max_score", (double)summary->max_score);
    cJSON_AddNumberToObject(object, "max_tile", (double)rules_face(rules, max_tile));
    cJSON *reach = cJSON_AddObjectToObject(object, "reach");
    bool started = false;
    for (int tile = 1; tile <= max_tile; tile++) {
        started |= summary->ended_on[tile] > 0;
        char face[24];
        snprintf(face, sizeof face, "%" PRIu64, rules_face(rules, tile));
        if (started)
            cJSON_AddNumberToObject(reach, face, summary_reach(summary, tile));
    }
}
