#include "judge/result/learning_curve.h"

#include <inttypes.h>
#include <math.h>

#include "judge/pages/chart.h"
#include "judge/pages/html.h"
#include "validator/support/format.h"
#include "validator/support/text.h"

static void merge_point(struct curve_point *into, struct curve_point later)
{
    if (later.games)
        *into = (struct curve_point){later.samples, into->games + later.games, into->wins + later.wins,
                                     into->total_score + later.total_score};
}

void learning_curve_add(struct learning_curve *curve, const struct rules *rules,
                        const struct game_outcome *game)
{
    for (; curve->samples >> curve->doublings >= CURVE_POINT_LIMIT; curve->doublings++) {
        for (int i = 1; i < CURVE_POINT_LIMIT; i++) {
            merge_point(&curve->point[i / 2], curve->point[i]);
            curve->point[i] = (struct curve_point){0};
        }
    }
    merge_point(
        &curve->point[curve->samples >> curve->doublings],
        (struct curve_point){curve->samples, 1, game->max_tile >= rules->spec.winning_tile, game->score});
}

static void report_point(const struct curve_point *point, bool can_win, cJSON *json, struct strbuf *out)
{
    const double mean = (double)point->total_score / (double)point->games;
    const double win_rate = can_win ? 100.0 * (double)point->wins / (double)point->games : NAN;
    cJSON_AddNumberToObject(json, "samples", (double)point->samples);
    cJSON_AddNumberToObject(json, "games", (double)point->games);
    json_add_rounded(json, "mean_score", mean, 2);
    json_add_rounded(json, "win_rate", win_rate, 2);
    strbuf_printf(out, "%9" PRIu64 " %7" PRIu64 " %11.1f", point->samples, point->games, mean);
    if (can_win)
        strbuf_printf(out, " %8.1f%%", win_rate);
    strbuf_add_char(out, '\n');
}

void learning_curve_report(const struct learning_curve *curve, const struct rules *rules,
                           struct result *result)
{
    named_metrics_set(&result->metrics.named, METRIC_NAME_SAMPLES, (double)curve->samples);
    cJSON *json = cJSON_AddObjectToObject(result_findings(result), "training");
    cJSON_AddNumberToObject(json, "budget", (double)curve->budget);
    cJSON_AddNumberToObject(json, "samples", (double)curve->samples);
    cJSON *points = cJSON_AddArrayToObject(json, "curve");
    struct strbuf *out = &result->summary;
    strbuf_printf(out, "\nTraining used %s of %s sample%s.\n", format_number((double)curve->samples).text,
                  format_number((double)curve->budget).text, text_plural(curve->budget));
    bool headed = false;
    for (const struct curve_point *point = curve->point; point < curve->point + CURVE_POINT_LIMIT; point++) {
        if (!point->games)
            continue;
        if (!headed)
            strbuf_printf(out, "  Samples   Games  Mean score%s\n",
                          rules->spec.winning_tile ? "  Win rate" : "");
        headed = true;
        report_point(point, rules->spec.winning_tile, json_append_object(points), out);
    }
}

void learning_curve_html(struct strbuf *out, const cJSON *findings)
{
    struct chart_point points[CURVE_POINT_LIMIT];
    size_t count = 0;
    const cJSON *point, *curve = json_get(json_get(findings, "training"), "curve");
    cJSON_ArrayForEach (point, curve) {
        const struct chart_point read = {cJSON_GetNumberValue(json_get(point, "samples")),
                                         cJSON_GetNumberValue(json_get(point, "mean_score"))};
        if (count < CURVE_POINT_LIMIT && chart_point_fits(read))
            points[count++] = read;
    }
    if (!count)
        return;
    html_add(out,
             "<section class=\"card\"><h2>Learning curve</h2>"
             "<p class=\"note\">The mean score of the training games, against the samples used so far.</p>");
    chart_line(out, points, count, "samples", "mean score");
    html_add(out, "</section>\n");
}
