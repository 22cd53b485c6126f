#include "judge/kinds/refereed_report.h"

#include <inttypes.h>

#include "validator/support/format.h"

void score_stats_add(struct score_stats *stats, const struct game_outcome *game)
{
    summary_add(&stats->summary, game);
    moments_add(&stats->scores, (double)game->score);
}

static double win_rate(const struct rules *rules, const struct score_stats *stats)
{
    return summary_reach(&stats->summary, rules->spec.winning_tile);
}

static struct interval win_interval(const struct rules *rules, const struct score_stats *stats)
{
    return interval_of_percent(win_rate(rules, stats), stats->summary.games);
}

static void add_intervals(cJSON *json, const struct rules *rules, const struct score_stats *stats)
{
    interval_add_json(json, "mean_score_interval", interval_of_score(&stats->scores));
    if (rules->spec.winning_tile)
        interval_add_json(json, "win_rate_interval", win_interval(rules, stats));
}

void refereed_report_intervals(struct result *result, const struct rules *rules,
                               const struct score_stats *stats)
{
    add_intervals(result_findings(result), rules, stats);
    if (stats->summary.games < 2)
        return;
    const struct interval score = interval_of_score(&stats->scores), win = win_interval(rules, stats);
    strbuf_printf(&result->summary, "\nMean score  %s (95%% interval %s to %s)\n",
                  format_tenths(summary_mean_score(&stats->summary)).text, format_tenths(score.low).text,
                  format_tenths(score.high).text);
    if (rules->spec.winning_tile)
        strbuf_printf(&result->summary, "Win rate    %.1f%% (95%% interval %.1f%% to %.1f%%)\n",
                      win_rate(rules, stats), win.low, win.high);
}

static void report_opponent(struct strbuf *out, cJSON *json, const struct rules *rules, const char *name,
                            const struct score_stats *stats)
{
    const struct summary *summary = &stats->summary;
    const uint64_t max_tile = rules_face(rules, summary_max_tile(summary));
    char wins[16] = "-";
    json_add_text(json, "name", name);
    cJSON_AddNumberToObject(json, "games", (double)summary->games);
    cJSON_AddNumberToObject(json, "mean_score", summary_mean_score(summary));
    cJSON_AddNumberToObject(json, "max_tile", (double)max_tile);
    if (rules->spec.winning_tile) {
        cJSON_AddNumberToObject(json, "win_rate", win_rate(rules, stats));
        snprintf(wins, sizeof wins, "%.1f%%", win_rate(rules, stats));
    }
    add_intervals(json, rules, stats);
    strbuf_printf(out, "%7" PRIu64 " %11.1f %9s %9" PRIu64 "  %s\n", summary->games,
                  summary_mean_score(summary), wins, max_tile, name);
}

/* Where the adversary chooses everything, nothing is left to chance. */
static bool games_repeat(const struct rules *rules, const struct score_stats *by_opponent, size_t count)
{
    for (const struct score_stats *stats = by_opponent; stats < by_opponent + count; stats++)
        if (stats->summary.games < 2 || stats->summary.min_score != stats->summary.max_score)
            return false;
    return rules->spec.chooser == CHOOSER_ADVERSARY;
}

void refereed_report_opponents(struct result *result, const struct rules *rules,
                               const struct opponents *opponents, const struct score_stats *by_opponent)
{
    struct strbuf *out = &result->summary;
    cJSON *list = cJSON_AddArrayToObject(result_findings(result), "opponents");
    strbuf_add_text(out, "\n  Games  Mean score  Win rate  Max tile  Player\n");
    for (size_t i = 0; i < opponents->count && by_opponent[i].summary.games; i++)
        report_opponent(out, json_append_object(list), rules, opponents->names.item[i], &by_opponent[i]);
    if (games_repeat(rules, by_opponent, opponents->count))
        strbuf_add_text(
            out,
            "Each player got the same score in every game, so luck had no effect. Ignore the intervals.\n");
    if (*opponents->standard.hash)
        strbuf_printf(out, "The players' weights have the hash %s.\n", opponents->standard.hash);
}
