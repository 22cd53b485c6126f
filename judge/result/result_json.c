#include "judge/result/result.h"

#include <float.h>
#include <math.h>
#include <stddef.h>

#include "judge/result/result_timing.h"

#define TEXT(field)                                                                                          \
    {                                                                                                        \
#field, offsetof(struct result, field)                                                               \
    }

static const struct text_key {
    const char *key;
    size_t offset;
} texts[] = {
    TEXT(message), TEXT(submission), TEXT(kind),    TEXT(rules),   TEXT(language), TEXT(language_class),
    TEXT(command), TEXT(tier),       TEXT(backend), TEXT(summary), TEXT(details),
};

static cJSON *add_mark(cJSON *list, const struct mark *mark, bool graded)
{
    cJSON *json = json_append_object(list);
    json_add_text(json, "name", mark->name);
    json_add_rounded(json, "points", graded && !mark->unmarked ? formula_round(mark->points, 2) : NAN, 2);
    if (mark->by_hand)
        cJSON_AddTrueToObject(json, "by_hand");
    if (mark->unmarked)
        cJSON_AddTrueToObject(json, "unmarked");
    if (*mark->unmeasured)
        json_add_text(json, "unmeasured", mark->unmeasured);
    return json;
}

static void add_marks(cJSON *json, const struct marks *marks, bool graded)
{
    cJSON *criteria = cJSON_AddArrayToObject(json, "criteria");
    for (const struct mark *mark = marks->criteria; mark < marks->criteria + marks->criterion_count; mark++) {
        cJSON *line = add_mark(criteria, mark, graded);
        json_add_rounded(line, "max", mark->max, 6);
        if (mark->bonus)
            cJSON_AddTrueToObject(line, "bonus");
    }
    cJSON *applied = cJSON_AddArrayToObject(json, "penalties");
    cJSON *unmeasured = cJSON_AddArrayToObject(json, "unmeasured_penalties");
    for (const struct mark *mark = marks->penalties; mark < marks->penalties + marks->penalty_count; mark++)
        json_add_rounded(add_mark(*mark->unmeasured ? unmeasured : applied, mark, graded), "percent",
                         mark->percent, 6);
    json_add_rounded(json, "full_marks", marks->full, 6);
    json_add_rounded(json, "over_cap", formula_round(marks->capped, 2), 2);
}

cJSON *result_to_json(const struct result *result)
{
    const bool graded = result->verdict != VERDICT_JE;
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", RESULT_FORMAT);
    json_add_text(json, "problem", strbuf_text(&result->problem));
    json_add_text(json, "verdict", verdict_names[result->verdict]);
    json_add_rounded(json, "grade", graded ? result->marks.grade : NAN, 2);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct strbuf *text = (const void *)((const char *)result + texts[i].offset);
        json_add_text(json, texts[i].key, text->length ? text->data : NULL);
    }
    if (result->seeded)
        json_add_seed(json, "seed", result->seed);
    else
        cJSON_AddNullToObject(json, "seed");
    json_add_text(json, "evidence", result->evidence ? evidence_names[result->evidence] : NULL);
    cJSON_AddBoolToObject(json, "official", !result->unofficial.count);
    string_list_add_json(json, "unofficial", &result->unofficial);
    string_list_add_json(json, "warnings", &result->warnings);
    string_list_add_json(json, "unloaded_weights", &result->unloaded_weights);
    add_marks(json, &result->marks, graded);
    if (graded && marks_pending(&result->marks))
        cJSON_AddTrueToObject(json, "unmarked");
    if (result->hand_marks)
        cJSON_AddItemToObject(json, "hand_marks", cJSON_Duplicate(result->hand_marks, true));
    if (result->rubric_failed)
        cJSON_AddTrueToObject(json, "rubric_failed");
    if (result->rubric_failed && result->run_verdict != VERDICT_AC) {
        json_add_text(json, "run_verdict", verdict_names[result->run_verdict]);
        json_add_text(json, "run_message", strbuf_text(&result->run_message));
    }
    if (result->calibration.speed)
        cJSON_AddNumberToObject(json, "machine_speed", result->calibration.speed);
    if (result->calibration.reference)
        cJSON_AddNumberToObject(json, "reference_speed", result->calibration.reference);
    result_timing_to_json(result, json);
    if (result->findings)
        cJSON_AddItemToObject(json, "findings", cJSON_Duplicate(result->findings, true));
    return cJSON_AddItemToObject(json, "metrics", metrics_to_json(&result->metrics)) ? TAKE(json) : NULL;
}

/* As the strict getters, except that null is the same as absent. */
static bool read_text(const cJSON *json, const char *key, const char **text, struct error *error)
{
    *text = "";
    return cJSON_IsNull(json_get(json, key)) || json_get_string(json, key, text, error);
}

static bool read_number(const cJSON *json, const char *key, double *number, struct error *error)
{
    return cJSON_IsNull(json_get(json, key)) || json_get_number(json, key, 0, DBL_MAX, number, error);
}

static bool read_mark(const cJSON *json, struct mark *mark, struct error *error)
{
    const char *name, *unmeasured;
    mark->max = INFINITY;
    if (!json_require(json, "name", error) || !read_text(json, "name", &name, error) ||
        !read_text(json, "unmeasured", &unmeasured, error))
        return false;
    snprintf(mark->name, sizeof mark->name, "%s", name);
    snprintf(mark->unmeasured, sizeof mark->unmeasured, "%s", unmeasured);
    return read_number(json, "points", &mark->points, error) && read_number(json, "max", &mark->max, error) &&
           read_number(json, "percent", &mark->percent, error) &&
           json_get_bool(json, "by_hand", &mark->by_hand, error) &&
           json_get_bool(json, "unmarked", &mark->unmarked, error) &&
           json_get_bool(json, "bonus", &mark->bonus, error);
}

static bool read_marks(const cJSON *json, const char *key, struct mark *marks, size_t *count,
                       struct error *error)
{
    const cJSON *list = json_get(json, key);
    if (list && (!cJSON_IsArray(list) || *count + cJSON_GetArraySize(list) > RUBRIC_LINE_LIMIT))
        return error_set(error, "\"%s\": must be a list of at most %d", key, RUBRIC_LINE_LIMIT);
    for (const cJSON *line = list ? list->child : NULL; line; line = line->next)
        if (!read_mark(line, &marks[(*count)++], error))
            return error_prefix(error, "\"%s\"", key);
    return true;
}

static bool read_grade(const cJSON *json, struct marks *marks, struct error *error)
{
    return json_require(json, "grade", error) && read_number(json, "grade", &marks->grade, error) &&
           read_number(json, "full_marks", &marks->full, error) &&
           read_number(json, "over_cap", &marks->capped, error) &&
           read_marks(json, "criteria", marks->criteria, &marks->criterion_count, error) &&
           read_marks(json, "penalties", marks->penalties, &marks->penalty_count, error) &&
           read_marks(json, "unmeasured_penalties", marks->penalties, &marks->penalty_count, error);
}

static bool read_seed(const cJSON *json, struct result *result, struct error *error)
{
    result->seeded = json_get(json, "seed") && !cJSON_IsNull(json_get(json, "seed"));
    return !result->seeded || json_get_seed(json, "seed", &result->seed, error);
}

static bool read_evidence(const cJSON *json, struct result *result, struct error *error)
{
    int evidence = EVIDENCE_NONE;
    const bool read = cJSON_IsNull(json_get(json, "evidence")) ||
                      json_get_choice(json, "evidence", evidence_names, &evidence, error);
    result->evidence = evidence;
    return read;
}

static bool read_text_key(const cJSON *json, const struct text_key *key, struct result *result,
                          struct error *error)
{
    const char *text;
    if (!read_text(json, key->key, &text, error))
        return false;
    struct strbuf *field = (void *)((char *)result + key->offset);
    strbuf_add_text(field, text);
    return !field->failed || error_no_memory(error);
}

bool result_from_json(const cJSON *json, struct result *result, struct error *error)
{
    int verdict = VERDICT_JE, run_verdict = VERDICT_AC;
    if (!json_check_format(json, RESULT_FORMAT, error) || !json_require(json, "verdict", error) ||
        !json_get_choice(json, "verdict", verdict_names, &verdict, error) ||
        !json_get_choice(json, "run_verdict", verdict_names, &run_verdict, error) ||
        !read_text_key(json, &(struct text_key)TEXT(run_message), result, error) ||
        !read_text_key(json, &(struct text_key)TEXT(problem), result, error))
        return false;
    result->verdict = verdict;
    result->run_verdict = run_verdict;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!read_text_key(json, &texts[i], result, error))
            return false;
    if (cJSON_IsObject(json_get(json, "findings")))
        result->findings = cJSON_Duplicate(json_get(json, "findings"), true);
    if (cJSON_IsObject(json_get(json, "hand_marks")))
        result->hand_marks = cJSON_Duplicate(json_get(json, "hand_marks"), true);
    return read_seed(json, result, error) && read_evidence(json, result, error) &&
           read_grade(json, &result->marks, error) && result_timing_from_json(json, result, error) &&
           read_number(json, "machine_speed", &result->calibration.speed, error) &&
           read_number(json, "reference_speed", &result->calibration.reference, error) &&
           json_get_bool(json, "rubric_failed", &result->rubric_failed, error) &&
           string_list_from_json(json, "unofficial", &result->unofficial, error) &&
           string_list_from_json(json, "warnings", &result->warnings, error) &&
           string_list_from_json(json, "unloaded_weights", &result->unloaded_weights, error) &&
           (metrics_from_json(json_get(json, "metrics"), &result->metrics, error) ||
            error_prefix(error, "\"metrics\""));
}
