/* A check's report as JSON and for a terminal. */
#include "judge/author/check.h"

#include <math.h>

#include "validator/support/text.h"

static const char *const outcome_names[] = {"passed", "failed", "skipped"};

static const char *text_or_null(const struct strbuf *text)
{
    return text->length ? text->data : NULL;
}

static void add_sweep_json(cJSON *json, const struct sweep *sweep)
{
    json_add_text(json, "metric", sweep->name);
    cJSON *points = cJSON_AddArrayToObject(json, "points");
    for (int i = 0; i < sweep->count; i++) {
        cJSON *point = json_append_object(points);
        json_add_rounded(point, "value", sweep->value[i], 6);
        json_add_rounded(point, "grade", sweep->grade[i], 2);
    }
}

static void add_attempt_json(cJSON *json, const struct attempt *attempt)
{
    json_add_text(json, "name", attempt->name);
    json_add_text(json, "outcome", outcome_names[attempt->outcome]);
    json_add_text(json, "expected", *attempt->expected ? attempt->expected : NULL);
    json_add_rounded(json, "luck", attempt->luck, 2);
    cJSON *result = attempt_was_graded(attempt) ? result_to_json(&attempt->result) : cJSON_CreateNull();
    if (!cJSON_AddItemToObject(json, "result", result))
        cJSON_Delete(result);
}

cJSON *check_report_to_json(const struct check_report *report)
{
    cJSON *json = cJSON_CreateObject();
    if (!json)
        return NULL;
    cJSON_AddNumberToObject(json, "format", CHECK_FORMAT);
    json_add_text(json, "problem", text_or_null(&report->problem));
    json_add_text(json, "title", text_or_null(&report->title));
    json_add_text(json, "kind", text_or_null(&report->kind));
    json_add_text(json, "rules", text_or_null(&report->rules));
    cJSON_AddBoolToObject(json, "passed", !report->errors.count);
    cJSON_AddBoolToObject(json, "judge_failed", report->judge_failed);
    string_list_add_json(json, "errors", &report->errors);
    string_list_add_json(json, "warnings", &report->warnings);
    json_add_text(json, "basis", text_or_null(&report->basis));
    cJSON *sweeps = cJSON_AddArrayToObject(json, "sweeps");
    for (size_t i = 0; i < report->sweep_count; i++)
        add_sweep_json(json_append_object(sweeps), &report->sweep[i]);
    cJSON *solutions = cJSON_AddArrayToObject(json, "solutions");
    cJSON *starters = cJSON_AddArrayToObject(json, "starters");
    for (size_t i = 0; i < report->attempt_count; i++)
        add_attempt_json(json_append_object(report->attempt[i].starter ? starters : solutions),
                         &report->attempt[i]);
    return json;
}

static void add_label(struct strbuf *out, const char *style, bool color, const char *label)
{
    strbuf_printf(out, "%s%s%s", color ? style : "", label, color ? "\033[0m" : "");
}

static void add_sweep(struct strbuf *out, const struct sweep *sweep, int name_width)
{
    AUTO_STRBUF struct strbuf grades = {0};
    strbuf_printf(out, "  %-*s", name_width, sweep->name);
    for (int i = 0; i < sweep->count; i++) {
        char value[32], grade[32] = "none";
        snprintf(value, sizeof value, "%.10g", sweep->value[i]);
        if (!isnan(sweep->grade[i]))
            snprintf(grade, sizeof grade, "%.10g", formula_round(sweep->grade[i], 1));
        const int width = (int)fmax(4, fmax((double)strlen(value), (double)strlen(grade)));
        strbuf_printf(out, " %*s", width + 1, value);
        strbuf_printf(&grades, " %*s", width + 1, grade);
    }
    strbuf_printf(out, "\n  %-*s%s\n", name_width, "  grade", strbuf_text(&grades));
}

static void add_sweeps(struct strbuf *out, const struct check_report *report)
{
    if (!report->sweep_count)
        return;
    strbuf_add_text(out, "\nThe grade as one result changes, with the others as ");
    strbuf_add_text(out, report->basis.length ? "in the solution " : "in an imaginary, average run");
    text_add_line(out, strbuf_text(&report->basis));
    strbuf_add_text(out, ":\n");
    int name_width = 17;
    for (size_t i = 0; i < report->sweep_count; i++)
        name_width = (int)fmax(name_width, (double)strlen(report->sweep[i].name));
    for (size_t i = 0; i < report->sweep_count; i++)
        add_sweep(out, &report->sweep[i], name_width);
}

static void add_attempt(struct strbuf *out, const struct attempt *attempt, bool color)
{
    static const char *const styles[] = {"\033[32m", "\033[1;31m", "\033[33m"};
    static const char *const labels[] = {"ok     ", "FAILED ", "skipped"};
    const struct result *result = &attempt->result;
    const bool graded = attempt_was_graded(attempt);
    char got[48] = "", luck[32] = "", seconds[32] = "";
    if (graded)
        snprintf(got, sizeof got, result->verdict == VERDICT_AC && !attempt->starter ? "%s %g" : "%s",
                 verdict_names[result->verdict], result->marks.grade);
    if (!isnan(attempt->luck))
        snprintf(luck, sizeof luck, "%.1f", attempt->luck);
    if (metrics_have(&result->metrics, METRIC_CPU_SECONDS))
        snprintf(seconds, sizeof seconds, "%.2f s", result->metrics.value[METRIC_CPU_SECONDS]);
    strbuf_add_text(out, "  ");
    add_label(out, styles[attempt->outcome], color, labels[attempt->outcome]);
    strbuf_printf(out, "  %-16s %-10s %5s %9s  %s", attempt->expected, got, luck, seconds,
                  attempt->starter ? "starter: " : "");
    text_add_line(out, attempt->name);
    strbuf_add_char(out, '\n');
}

static void add_remarks(struct strbuf *out, const char *style, bool color, const char *label,
                        const struct string_list *remarks)
{
    for (size_t i = 0; i < remarks->count; i++) {
        add_label(out, style, color, label);
        text_add_line(out, remarks->item[i]);
        strbuf_add_char(out, '\n');
    }
}

static void add_conclusion(struct strbuf *out, const struct check_report *report, bool color)
{
    const size_t errors = report->errors.count, warnings = report->warnings.count;
    size_t skipped = 0;
    for (size_t i = 0; i < report->attempt_count; i++)
        skipped += report->attempt[i].outcome == ATTEMPT_SKIPPED;
    add_label(out, errors ? "\033[1;31m" : "\033[1;32m", color,
              report->judge_failed ? "Not checked"
              : errors             ? "Failed"
                                   : "Passed");
    strbuf_add_text(out, ": ");
    text_add_line(out, strbuf_text(&report->problem));
    strbuf_printf(out, " has %zu error%s and %zu warning%s.", errors, text_plural(errors), warnings,
                  text_plural(warnings));
    if (skipped)
        strbuf_printf(out, " %zu of its %zu programs %s not run.", skipped, report->attempt_count,
                      skipped == 1 ? "was" : "were");
    strbuf_add_char(out, '\n');
}

void check_report_write(struct strbuf *out, const struct check_report *report, bool color)
{
    if (report->title.length) {
        text_add_line(out, report->title.data);
        strbuf_printf(out, " (kind %s, rules %s)\n", strbuf_text(&report->kind), strbuf_text(&report->rules));
    }
    add_sweeps(out, report);
    if (report->attempt_count)
        strbuf_printf(out, "\n%11s%-16s %-10s %5s %9s  %s\n", "", "Declares", "Got", "Luck", "CPU",
                      "Solution");
    for (size_t i = 0; i < report->attempt_count; i++)
        add_attempt(out, &report->attempt[i], color);
    strbuf_add_text(out, report->title.length ? "\n" : "");
    add_remarks(out, "\033[1;33m", color, "Warning: ", &report->warnings);
    add_remarks(out, "\033[1;31m", color, "Error: ", &report->errors);
    add_conclusion(out, report, color);
}
