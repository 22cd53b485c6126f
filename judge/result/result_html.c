#include "judge/result/result_html.h"

#include <math.h>

#include "judge/result/learning_curve.h"
#include "judge/result/result_timing.h"
#include "validator/support/embed.h"
#include "validator/support/format.h"

EMBED_FILE(result_css, "judge/result/assets/result.css");

const struct page_asset result_html_assets[] = {{"result.css", result_css}, {0}};

const char *result_html_verdict_title(enum verdict verdict)
{
    static const char *const titles[] = {
        [VERDICT_AC] = "Accepted",         [VERDICT_WA] = "Wrong answer",   [VERDICT_CE] = "Build failed",
        [VERDICT_RTE] = "Crashed",         [VERDICT_TLE] = "Out of time",   [VERDICT_MLE] = "Out of memory",
        [VERDICT_OLE] = "Too much output", [VERDICT_SV] = "Forbidden call", [VERDICT_JE] = "Judge error",
    };
    return titles[verdict];
}

static const char *tone_of(enum verdict verdict)
{
    return verdict == VERDICT_AC ? "good" : verdict == VERDICT_JE ? "warn" : "bad";
}

void result_html_badge(struct strbuf *out, enum verdict verdict)
{
    html_add(out, "<span class=\"badge %s\" title=\"%s\">%s</span>", tone_of(verdict), verdict_names[verdict],
             result_html_verdict_title(verdict));
}

void result_html_meter(struct strbuf *out, double share)
{
    html_add(
        out,
        "<svg class=\"meter\" aria-hidden=\"true\"><rect width=\"%.1f%%\" height=\"100%%\" rx=\"3\"/></svg>",
        100 * fmin(fmax(share, 0), 1));
}

static struct formatted points(double value)
{
    return html_decimal(formula_round(value, 2));
}

/* Rounded down, as in a result's message, so that a run that missed a threshold never seems to reach it. */
static struct formatted measure(const struct metrics *metrics, enum metric metric)
{
    const double value = metrics->value[metric];
    const bool whole = metric == METRIC_MOVES_PER_SECOND && value >= 100;
    return value >= 1 ? format_tenths(whole ? floor(value) : value) : format_number(value);
}

static void write_figures(struct strbuf *out, const struct metrics *metrics)
{
    static const struct {
        enum metric metric;
        const char *label, *unit;
    } figures[] = {
        {METRIC_SOLVED_PERCENT, "Solved", "%"},
        {METRIC_MEAN_SCORE, "Mean score", ""},
        {METRIC_MAX_TILE, "Largest tile", ""},
        {METRIC_WIN_RATE, "Win rate", "%"},
        {METRIC_MOVES_PER_SECOND, "Moves a second", ""},
        {METRIC_TREE_SECONDS, "Time to solve", " s"},
        {METRIC_RANK, "Rank", ""},
    };
    html_add(out, "<dl class=\"figures result-figures\">");
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (metrics_have(metrics, figures[i].metric))
            html_add(out, "<div><dt>%s</dt><dd>%s%s</dd></div>", figures[i].label,
                     measure(metrics, figures[i].metric).text, figures[i].unit);
    for (int i = 0; i < metrics->named.count; i++)
        html_add(out, "<div><dt>%s</dt><dd>%s</dd></div>", metrics->named.item[i].name,
                 named_metric_text(metrics->named.item[i].value).text);
    html_add(out, "</dl>");
}

static void write_verdict(struct strbuf *out, const struct result *result)
{
    html_add(out, "<section class=\"card result-top\"><p class=\"result-grade\">");
    if (result->verdict == VERDICT_JE)
        html_add(out, "<b>No grade</b>");
    else
        html_add(out, "<b>%s</b> / %s", points(result->marks.grade).text, points(result->marks.full).text);
    html_add(out, "</p><div>");
    result_html_badge(out, result->verdict);
    html_add(out, "<p class=\"result-message\">%s</p>", strbuf_text(&result->message));
    if (result->verdict == VERDICT_JE)
        html_add(out, "<p class=\"note\">This submission has no grade yet. That is not a zero.</p>");
    else if (marks_pending(&result->marks))
        html_add(out, "<p class=\"note\">This is the grade so far: a part is " NOT_MARKED_YET ".</p>");
    html_add(out, "</div>");
    if (result->verdict == VERDICT_AC)
        write_figures(out, &result->metrics);
    html_add(out, "</section>\n");
}

static void write_remarks(struct strbuf *out, const char *title, const struct string_list *remarks)
{
    if (!remarks->count)
        return;
    html_add(out, "<section class=\"callout warn\"><h2>%s</h2>", title);
    for (size_t i = 0; i < remarks->count; i++)
        html_add(out, "<p>%s</p>", remarks->item[i]);
    html_add(out, "</section>\n");
}

static void write_criterion(struct strbuf *out, const struct mark *mark)
{
    html_add(out, "<tr><th scope=\"row\">%s%s</th><td>", mark->name, mark->bonus ? " (bonus)" : "");
    if (mark->unmarked)
        html_add(out, "<span class=\"note\">" NOT_MARKED_YET "</span>");
    else if (*mark->unmeasured)
        html_add(out, "<span class=\"note\">%s was not measured</span>", mark->unmeasured);
    else if (isfinite(mark->max) && mark->max > 0)
        result_html_meter(out, mark->points / mark->max);
    html_add(out, "</td><td class=\"number\"><b>%s%s</b>", mark->bonus && !mark->unmarked ? "+" : "",
             mark->unmarked ? "–" : points(mark->points).text);
    if (isfinite(mark->max))
        html_add(out, " / %s", points(mark->max).text);
    html_add(out, "</td></tr>");
}

static void write_marks(struct strbuf *out, const struct marks *marks, bool accepted)
{
    html_add(
        out,
        "<section class=\"card\" aria-label=\"Rubric\"><h2>Rubric</h2><table class=\"result-marks\"><tbody>");
    for (size_t i = 0; i < marks->criterion_count; i++)
        write_criterion(out, &marks->criteria[i]);
    if (marks->capped)
        html_add(out, "<tr><th scope=\"row\">Over the cap</th><td></td><td class=\"number\">−%s</td></tr>",
                 points(marks->capped).text);
    for (const struct mark *mark = marks->penalties; mark < marks->penalties + marks->penalty_count; mark++) {
        html_add(out, "<tr><th scope=\"row\">%s</th><td class=\"note\">", mark->name);
        if (*mark->unmeasured)
            html_add(out, "not applied: %s was not measured</td><td></td></tr>", mark->unmeasured);
        else
            html_add(out, "penalty of %s%%</td><td class=\"number bad\"><b>−%s</b></td></tr>",
                     points(mark->percent).text, points(mark->points).text);
    }
    html_add(out,
             "</tbody><tfoot><tr><th scope=\"row\">Grade%s</th><td></td><td class=\"number\"><b>%s</b> / "
             "%s</td></tr>"
             "</tfoot></table>",
             marks_pending(marks) ? " so far" : "", points(marks->grade).text, points(marks->full).text);
    bool by_hand = false;
    for (size_t i = 0; i < marks->criterion_count; i++)
        by_hand |= marks->criteria[i].by_hand;
    if (!accepted)
        html_add(out, "<p class=\"note\">Only an accepted submission earns points%s.</p>",
                 by_hand ? ", apart from those that staff give by hand" : "");
    html_add(out, "</section>\n");
}

static void write_fact(struct strbuf *out, const char *label, const char *text)
{
    if (*text)
        html_add(out, "<dt>%s</dt><dd>%s</dd>", label, text);
}

static void write_run(struct strbuf *out, const struct result *result, bool hide_seed)
{
    static const struct {
        enum metric metric;
        const char *label, *unit;
        struct formatted (*format)(double value);
    } used[] = {
        {METRIC_GAMES, "Games", "", format_number},
        {METRIC_MEDIAN_SCORE, "Median score", "", format_tenths},
        {METRIC_MAX_SCORE, "Best score", "", format_number},
        {METRIC_SPEED_LIMIT, "Speed limit", " moves a second", format_number},
        {METRIC_CPU_SECONDS, "CPU time", " s", format_number},
        {METRIC_PEAK_MEMORY_MB, "Memory", " MB", format_number},
        {METRIC_DAYS_LATE, "Days late", "", format_number},
    };
    html_add(out, "<section class=\"card\"><h2>The run</h2><dl class=\"result-facts\">");
    write_fact(out, "Submission", strbuf_text(&result->submission));
    write_fact(out, "Language", strbuf_text(&result->language));
    if (result->command.length)
        html_add(out, "<dt>Command</dt><dd><code>%s</code></dd>", result->command.data);
    for (size_t i = 0; i < COUNT_OF(used); i++)
        if (result->metrics.value[used[i].metric] > 0)
            html_add(out, "<dt>%s</dt><dd>%s%s</dd>", used[i].label,
                     used[i].format(result->metrics.value[used[i].metric]).text, used[i].unit);
    AUTO_STRBUF struct strbuf timing = {0};
    result_write_timing(&timing, result);
    write_fact(out, "Timing", strbuf_text(&timing));
    write_fact(out, "Evidence", evidence_descriptions[result->evidence]);
    if (result->seeded && !hide_seed)
        html_add(out, "<dt>Seed</dt><dd>%lu</dd>", (unsigned long)result->seed);
    html_add(out, "</dl></section>\n");
}

static void write_text(struct strbuf *out, const char *title, const struct strbuf *text, bool open)
{
    if (text->length)
        html_add(out,
                 "<details class=\"card result-text\"%s><summary>%s</summary><pre "
                 "tabindex=\"0\">%s</pre></details>\n",
                 open ? " open" : "", title, text->data);
}

void result_html(struct strbuf *out, const struct result *result, struct result_html_options options)
{
    const bool accepted = result->verdict == VERDICT_AC;
    write_verdict(out, result);
    write_remarks(out, "Unofficial", &result->unofficial);
    write_remarks(out, result->warnings.count == 1 ? "Warning" : "Warnings", &result->warnings);
    write_text(out, accepted ? "Details" : "What went wrong", &result->details, !options.fold_details);
    html_add(out, "<div class=\"columns\">");
    if (result->verdict != VERDICT_JE)
        write_marks(out, &result->marks, accepted);
    write_run(out, result, options.hide_seed);
    html_add(out, "</div>\n");
    learning_curve_html(out, result->findings);
    AUTO_STRBUF struct strbuf summary = {0};
    summary_add_headings(&summary, strbuf_text(&result->summary));
    write_text(out, "Summary", &summary, accepted && !options.fold_summary);
    write_text(out, "Build output", &result->build_output, false);
    write_text(out, "Standard error", &result->error_output, false);
}
