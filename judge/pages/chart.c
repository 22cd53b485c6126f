#include "judge/pages/chart.h"

#include <math.h>

#include "judge/pages/html.h"
#include "validator/support/text.h"

enum {
    PLOT_TOP = 18, /* pixels; across, all is in percent, so that text keeps its size at any width */
    PLOT_HEIGHT = 160,
    AXIS_HEIGHT = 24,
    LABEL_LIMIT = 6,
    GRID_LIMIT = 4,
};

void histogram_add(struct histogram *histogram, uint64_t value)
{
    histogram->width += !histogram->width;
    for (; value / histogram->width >= HISTOGRAM_BINS; histogram->width *= 10) {
        for (int bin = 1; bin < HISTOGRAM_BINS; bin++) {
            histogram->count[bin / 10] += histogram->count[bin];
            histogram->count[bin] = 0;
        }
    }
    histogram->count[value / histogram->width]++;
}

/* 1, 2, 5, 10, 20, ... */
static uint64_t next_round(uint64_t step)
{
    uint64_t digit = step;
    while (digit >= 10)
        digit /= 10;
    return digit == 2 ? step / 2 * 5 : step * 2;
}

struct bars {
    uint64_t start, width, tallest;
    int count;
    uint64_t height[CHART_BAR_LIMIT];
};

static struct bars group_bins(const struct histogram *histogram)
{
    uint64_t first = 0, last = HISTOGRAM_BINS - 1, group = 1;
    while (!histogram->count[first])
        first++;
    while (!histogram->count[last])
        last--;
    while (last / group - first / group >= CHART_BAR_LIMIT)
        group = next_round(group);
    struct bars bars = {.width = group * histogram->width, .count = last / group - first / group + 1};
    bars.start = first / group * bars.width;
    for (uint64_t bin = first; bin <= last; bin++) {
        const uint64_t height = bars.height[bin / group - first / group] += histogram->count[bin];
        bars.tallest = height > bars.tallest ? height : bars.tallest;
    }
    return bars;
}

static double height_of(const struct bars *bars, uint64_t count)
{
    return PLOT_HEIGHT * (double)count / (double)bars->tallest;
}

static double left_of(const struct bars *bars, double bar)
{
    return 10 + 86 * bar / bars->count;
}

/* Labels across are at least `least_step` apart. */
static void add_axes(struct strbuf *out, const struct bars *bars, uint64_t least_step)
{
    uint64_t step = 1;
    while (bars->tallest / step > GRID_LIMIT)
        step = next_round(step);
    for (uint64_t count = 0; count <= bars->tallest; count += step) {
        const double y = PLOT_TOP + PLOT_HEIGHT - height_of(bars, count);
        html_add(out, "<line x1=\"0\" x2=\"100%%\" y1=\"%.1f\" y2=\"%.1f\"/><text y=\"%.1f\">%s</text>", y, y,
                 y - 4, html_count(count).text);
    }
    for (step = least_step; bars->count * bars->width / step >= LABEL_LIMIT;)
        step = next_round(step);
    const uint64_t end = bars->start + bars->count * bars->width;
    for (uint64_t value = (bars->start + step - 1) / step * step; value <= end; value += step)
        html_add(out, "<text x=\"%.2f%%\" y=\"%d\" text-anchor=\"middle\">%s</text>",
                 left_of(bars, (double)(value - bars->start) / (double)bars->width),
                 PLOT_TOP + PLOT_HEIGHT + 18, html_count(value).text);
}

void chart_histogram(struct strbuf *out, const struct histogram *histogram, const char *unit)
{
    if (!histogram->width)
        return;
    const struct bars bars = group_bins(histogram);
    html_add(
        out,
        "<svg class=\"histogram\" width=\"100%%\" height=\"%d\" role=\"group\" aria-label=\"Histogram\">",
        PLOT_TOP + PLOT_HEIGHT + AXIS_HEIGHT);
    add_axes(out, &bars, bars.width);
    for (int bar = 0; bar < bars.count; bar++) {
        const uint64_t count = bars.height[bar], low = bars.start + bar * bars.width;
        const double height = height_of(&bars, count) < 2 ? 2 : height_of(&bars, count);
        if (count)
            html_add(out,
                     "<rect x=\"%.2f%%\" width=\"%.2f%%\" y=\"%.1f\" height=\"%.1f\" rx=\"2\">"
                     "<title>%s to %s: %s %s%s</title></rect>",
                     left_of(&bars, bar + 0.07), left_of(&bars, 0.86) - left_of(&bars, 0),
                     PLOT_TOP + PLOT_HEIGHT - height, height, html_count(low).text,
                     html_count(low + bars.width - 1).text, html_count(count).text, unit, text_plural(count));
    }
    html_add(out, "</svg>\n");
}

void chart_line(struct strbuf *out, const struct chart_point *points, size_t count, const char *x_name,
                const char *y_name)
{
    struct bars frame = {.width = 1, .tallest = 1, .count = 1}; /* one bar as large as the plot */
    for (const struct chart_point *point = points; point < points + count; point++) {
        frame.width = (uint64_t)fmax((double)frame.width, ceil(point->x));
        frame.tallest = (uint64_t)fmax((double)frame.tallest, ceil(point->y));
    }
    html_add(out,
             "<svg class=\"histogram line-chart\" width=\"100%%\" height=\"%d\" role=\"group\" "
             "aria-label=\"%s by %s\">",
             PLOT_TOP + PLOT_HEIGHT + AXIS_HEIGHT, y_name, x_name);
    add_axes(out, &frame, 1);
    struct chart_point last = {0};
    for (size_t i = 0; i < count; i++) {
        const struct chart_point at = {left_of(&frame, points[i].x / (double)frame.width),
                                       PLOT_TOP + PLOT_HEIGHT * (1 - points[i].y / (double)frame.tallest)};
        if (i)
            html_add(out, "<line class=\"series\" x1=\"%.2f%%\" y1=\"%.1f\" x2=\"%.2f%%\" y2=\"%.1f\"/>",
                     last.x, last.y, at.x, at.y);
        html_add(out, "<circle cx=\"%.2f%%\" cy=\"%.1f\" r=\"4\"><title>%s %s: %s %.1f</title></circle>",
                 at.x, at.y, html_count((uint64_t)points[i].x).text, x_name, y_name, points[i].y);
        last = at;
    }
    html_add(out, "</svg>\n");
}

/* Never 0% for some games, or 100% for not all. */
static void add_share(struct strbuf *out, double percent)
{
    if (percent > 0 && percent < 0.05)
        html_add(out, "<td class=\"number\">&lt;0.1%%</td>");
    else if (percent >= 99.95 && percent < 100)
        html_add(out, "<td class=\"number\">&gt;99.9%%</td>");
    else
        html_add(out, "<td class=\"number\">%.1f%%</td>", percent);
}

void chart_reach(struct strbuf *out, const struct rules *rules, const struct summary *summary)
{
    if (!summary->games)
        return;
    html_add(out, "<table class=\"reach\"><thead><tr><th class=\"number\">Tile</th><td></td>"
                  "<th class=\"number\">Reach</th><th class=\"number\">End on</th></tr></thead><tbody>");
    int tile = 0;
    while (!summary->ended_on[tile])
        tile++;
    for (; tile <= summary_max_tile(summary); tile++) {
        const double reach = summary_reach(summary, tile);
        html_add(
            out,
            "<tr><th class=\"number\" scope=\"row\">%lu</th><td><svg class=\"meter\" aria-hidden=\"true\">"
            "<rect width=\"%.1f%%\" height=\"100%%\" rx=\"3\"/></svg></td>",
            (unsigned long)rules_face(rules, tile), reach < 1 ? 1 : reach);
        add_share(out, reach);
        add_share(out, 100.0 * (double)summary->ended_on[tile] / (double)summary->games);
        html_add(out, "</tr>");
    }
    html_add(out, "</tbody></table>\n");
}
