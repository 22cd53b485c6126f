#include "judge/course/gradescope.h"

#include <math.h>

#include "judge/course/datetime.h"

bool gradescope_check_memory(const struct problem *problem, double container_mb, struct error *error)
{
    double limit_mb = 0;
    for (int i = 0; i < LANGUAGE_CLASSES; i++)
        limit_mb = fmax(limit_mb, problem->limits[i].memory_mb);
    return limit_mb + GRADESCOPE_SPARE_MB <= container_mb ||
           error_set(error,
                     "%s lets a program use %.0f MB, so the container needs %.0f MB, and it has %.0f MB",
                     problem->name, limit_mb, limit_mb + GRADESCOPE_SPARE_MB, container_mb);
}

static cJSON *add_unscored(cJSON *tests, const char *name, const char *output)
{
    cJSON *test = json_append_object(tests);
    json_add_text(test, "name", name);
    json_add_text(test, "name_format", "text");
    json_add_text(test, "output", output);
    return test;
}

static cJSON *add_test(cJSON *tests, const char *name, double score, bool passed)
{
    cJSON *test = json_append_object(tests);
    json_add_text(test, "name", name);
    json_add_text(test, "name_format", "text");
    json_add_rounded(test, "score", formula_round(score, 2) + 0.0, 2);
    json_add_text(test, "status", passed ? "passed" : "failed");
    return test;
}

static void add_tests(cJSON *tests, const struct result *result)
{
    const struct marks *marks = &result->marks;
    for (const struct mark *mark = marks->criteria; mark < marks->criteria + marks->criterion_count; mark++) {
        if (mark->unmarked) {
            add_unscored(tests, mark->name,
                         "This part is " NOT_MARKED_YET ". The course's staff mark it by hand.");
            continue;
        }
        const bool passed =
            (result->verdict == VERDICT_AC || mark->by_hand) && (mark->bonus || mark->points > 0);
        json_add_rounded(add_test(tests, mark->name, mark->points, passed), "max_score",
                         mark->bonus ? 0 : mark->max, 6);
    }
    if (marks->capped)
        add_test(tests, "Over the cap", -marks->capped, true);
    for (const struct mark *mark = marks->penalties; mark < marks->penalties + marks->penalty_count; mark++)
        if (!*mark->unmeasured)
            add_test(tests, mark->name, -mark->points, false);
}

cJSON *gradescope_results(const struct result *result)
{
    AUTO_STRBUF struct strbuf text = {0};
    struct result shown = result_for_student(result);
    shown.seeded = false; /* a class shares its seed */
    result_write(&text, &shown, false);
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    json_add_text(json, "output", strbuf_text(&text));
    json_add_text(json, "output_format", "text");
    cJSON *extra = cJSON_AddObjectToObject(json, "extra_data");
    json_add_text(extra, "verdict", verdict_names[result->verdict]);
    if (shown.evidence)
        json_add_text(extra, "evidence", evidence_names[shown.evidence]);
    if (result->verdict == VERDICT_JE) {
        json_add_text(
            add_unscored(cJSON_AddArrayToObject(json, "tests"), "Not graded", strbuf_text(&shown.message)),
            "status", "failed");
        return text.failed ? NULL : TAKE(json);
    }
    json_add_rounded(json, "score", result->marks.grade, 2);
    if (metrics_have(&result->metrics, METRIC_CPU_SECONDS))
        json_add_rounded(json, "execution_time", ceil(result->metrics.value[METRIC_CPU_SECONDS]), 0);
    add_tests(cJSON_AddArrayToObject(json, "tests"), result);
    if (result->verdict == VERDICT_AC && metrics_have(&result->metrics, METRIC_MEAN_SCORE)) {
        cJSON *entry = json_append_object(cJSON_AddArrayToObject(json, "leaderboard"));
        json_add_text(entry, "name", "Mean score");
        json_add_rounded(entry, "value", result->metrics.value[METRIC_MEAN_SCORE], 1);
    }
    return text.failed ? NULL : TAKE(json);
}

/* Raises `latest` to the time under `key`, if there is one. */
static bool take_time(const cJSON *object, const char *key, int64_t *latest, struct error *error)
{
    const char *text = cJSON_GetStringValue(json_get(object, key));
    struct datetime parsed;
    if (text && !datetime_parse(text, NULL, DATES_UNKNOWN, &parsed, error))
        return error_prefix(error, "\"%s\"", key);
    if (text && parsed.last > *latest)
        *latest = parsed.last;
    return true;
}

bool gradescope_days_late(const cJSON *metadata, double *days_late, struct error *error)
{
    int64_t handed_in = 0, due = 0;
    if (!take_time(metadata, "created_at", &handed_in, error) ||
        !take_time(json_get(metadata, "assignment"), "due_date", &due, error))
        return false;
    if (!handed_in || !due)
        return error_set(error, "it must have \"created_at\", and \"due_date\" in \"assignment\"");
    const cJSON *users = json_get(metadata, "users");
    for (const cJSON *user = users ? users->child : NULL; user; user = user->next)
        if (!take_time(json_get(user, "assignment"), "due_date", &due, error))
            return false;
    /* A due date of 23:59 is sent as 23:59:00, and stands for that whole minute. */
    *days_late = datetime_days_late(handed_in, due + (due % 60 ? 0 : 59), NULL);
    return true;
}
