/* A result for a terminal. What matters most comes last, next to the prompt. */
#include "judge/result/result.h"

#include <math.h>

#include "judge/result/result_timing.h"
#include "validator/support/format.h"
#include "validator/support/text.h"

#define BOLD "\033[1m"
#define GREEN "\033[1;32m"
#define RED "\033[1;31m"
#define YELLOW "\033[1;33m"

static void add_styled(struct strbuf *out, const char *style, bool color, const char *text)
{
    strbuf_add_text(out, color ? style : "");
    text_add_line(out, text);
    strbuf_add_text(out, color ? "\033[0m" : "");
}

static void add_field(struct strbuf *out, const char *label, const char *text)
{
    if (!*text)
        return;
    strbuf_printf(out, "%-12s", label);
    text_add_line(out, text);
    strbuf_add_char(out, '\n');
}

static void add_heading(struct strbuf *out, const struct result *result)
{
    const double *value = result->metrics.value;
    char line[256];
    add_field(out, "Problem", strbuf_text(&result->problem));
    add_field(out, "Submission", strbuf_text(&result->submission));
    if (result->language.length) {
        const int length = snprintf(line, sizeof line, "%.80s", result->language.data);
        if (value[METRIC_SPEED_LIMIT] && result->language_class.length)
            snprintf(line + length, sizeof line - length, " (%.20s speed limit: %s moves a second)",
                     result->language_class.data, format_number(value[METRIC_SPEED_LIMIT]).text);
        add_field(out, "Language", line);
    }
    add_field(out, "Command", strbuf_text(&result->command));
    snprintf(line, sizeof line, "%.40s, limits by %.40s", strbuf_text(&result->tier),
             strbuf_text(&result->backend));
    add_field(out, "Sandbox", result->tier.length ? line : "");
    snprintf(line, sizeof line, "%.3g times the reference machine's speed; limits are scaled to match",
             calibration_factor(result->calibration));
    add_field(out, "Machine", result->calibration.reference ? line : "");
    snprintf(line, sizeof line,
             metrics_have(&result->metrics, METRIC_PEAK_MEMORY_MB) ? "%.2f s of CPU, %.1f MB"
                                                                   : "%.2f s of CPU",
             value[METRIC_CPU_SECONDS], value[METRIC_PEAK_MEMORY_MB]);
    add_field(out, "Used", metrics_have(&result->metrics, METRIC_CPU_SECONDS) ? line : "");
    AUTO_STRBUF struct strbuf timing = {0};
    result_write_timing(&timing, result);
    add_field(out, "Timing", strbuf_text(&timing));
    snprintf(line, sizeof line, "%llu", (unsigned long long)result->seed);
    add_field(out, "Seed", result->seeded ? line : "");
    add_field(out, "Evidence", evidence_descriptions[result->evidence]);
}

static void add_block(struct strbuf *out, const struct strbuf *text)
{
    size_t length = text->length;
    while (length && text->data[length - 1] == '\n')
        length--;
    if (!length)
        return;
    strbuf_add_char(out, '\n');
    text_add_clean(out, text->data, length);
    strbuf_add_char(out, '\n');
}

/* Terminal columns, near enough: East Asian characters take two. */
static int width_of(const char *text)
{
    int width = 0;
    for (size_t left = strlen(text), size; left; left -= size, text += size) {
        uint32_t character;
        size = text_decode(text, left, &character);
        width += 1 + (character >= 0x2E80 && character != TEXT_REPLACEMENT);
    }
    return width;
}

static void add_points(struct strbuf *out, const char *name, int width, double points)
{
    strbuf_add_text(out, "  ");
    text_add_line(out, name);
    strbuf_printf(out, "%*s ", width - width_of(name), "");
    if (isnan(points))
        strbuf_printf(out, "%8s", "-");
    else
        strbuf_printf(out, "%8.2f", formula_round(points, 2) + 0.0);
}

static void add_named_metrics(struct strbuf *out, const struct named_metrics *named)
{
    int width = 0;
    for (int i = 0; i < named->count; i++)
        width = (int)fmax(width, width_of(named->item[i].name));
    strbuf_add_text(out, named->count ? "\n" : "");
    for (int i = 0; i < named->count; i++)
        strbuf_printf(out, "%-*s = %s\n", width, named->item[i].name,
                      named_metric_text(named->item[i].value).text);
}

static void add_marks(struct strbuf *out, const struct marks *marks)
{
    static const char cap[] = "Over the cap";
    int width = sizeof cap;
    for (size_t i = 0; i < marks->criterion_count; i++)
        width = (int)fmax(width, width_of(marks->criteria[i].name));
    for (size_t i = 0; i < marks->penalty_count; i++)
        width = (int)fmax(width, width_of(marks->penalties[i].name));
    strbuf_add_char(out, '\n');
    for (const struct mark *mark = marks->criteria; mark < marks->criteria + marks->criterion_count; mark++) {
        add_points(out, mark->name, width, mark->unmarked ? NAN : mark->points);
        if (isfinite(mark->max))
            strbuf_printf(out, " / %g", mark->max);
        strbuf_add_text(out, mark->bonus ? " bonus" : "");
        strbuf_add_text(out, mark->unmarked ? ", " NOT_MARKED_YET : "");
        if (*mark->unmeasured) {
            strbuf_add_text(out, ", not measured: ");
            text_add_line(out, mark->unmeasured);
        }
        strbuf_add_char(out, '\n');
    }
    if (marks->capped) {
        add_points(out, cap, width, -marks->capped);
        strbuf_add_char(out, '\n');
    }
    for (const struct mark *mark = marks->penalties; mark < marks->penalties + marks->penalty_count; mark++) {
        add_points(out, mark->name, width, -mark->points);
        if (*mark->unmeasured) {
            strbuf_add_text(out, " not applied: ");
            text_add_line(out, mark->unmeasured);
            strbuf_add_text(out, " was not measured\n");
        } else {
            strbuf_printf(out, " penalty of %g%%\n", mark->percent);
        }
    }
}

static void add_remarks(struct strbuf *out, const char *label, const struct string_list *remarks, bool color)
{
    for (size_t i = 0; i < remarks->count; i++) {
        add_styled(out, YELLOW, color, label);
        strbuf_add_char(out, ' ');
        text_add_line(out, remarks->item[i]);
        strbuf_add_char(out, '\n');
    }
}

void result_write(struct strbuf *out, const struct result *result, bool color)
{
    add_heading(out, result);
    add_block(out, &result->details);
    AUTO_STRBUF struct strbuf summary = {0};
    summary_add_headings(&summary, strbuf_text(&result->summary));
    add_block(out, &summary);
    add_named_metrics(out, &result->metrics.named);
    if (result->verdict == VERDICT_AC ||
        (result->verdict != VERDICT_JE && (result->hand_marks || marks_pending(&result->marks))))
        add_marks(out, &result->marks);
    strbuf_add_char(out, '\n');
    add_remarks(out, "Warning:", &result->warnings, color);
    add_remarks(out, "Unofficial:", &result->unofficial, color);
    add_styled(out, result->verdict == VERDICT_AC ? GREEN : RED, color, verdict_names[result->verdict]);
    strbuf_add_text(out, "  ");
    text_add_line(out, strbuf_text(&result->message));
    strbuf_add_char(out, '\n');
    char grade[96] = "No grade: the judge failed, not the submission.";
    if (result->verdict != VERDICT_JE)
        snprintf(grade, sizeof grade, "Grade%s: %.2f / %g", marks_pending(&result->marks) ? " so far" : "",
                 result->marks.grade, result->marks.full);
    add_styled(out, BOLD, color, grade);
    strbuf_add_char(out, '\n');
}
