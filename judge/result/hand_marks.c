#include "judge/result/hand_marks.h"

static bool check_mark(const struct hand_entry *entries, size_t count, const cJSON *mark, struct error *error)
{
    for (const struct hand_entry *entry = entries; entry < entries + count; entry++)
        if (strcmp(entry->name, mark->string) == 0)
            return (cJSON_IsNumber(mark) && mark->valuedouble >= 0 && mark->valuedouble <= entry->max) ||
                   error_set(error, "\"%s\" must be a %s from 0 to %g", entry->name,
                             entry->penalty ? "percentage" : "number of points", entry->max);
    return error_set(error, "the rubric has no \"%.127s\" that is marked by hand", mark->string);
}

bool hand_marks_check(const struct rubric *rubric, const cJSON *marks, struct error *error)
{
    struct hand_entry entries[RUBRIC_HAND_LIMIT];
    const size_t count = rubric_hand_entries(rubric, entries);
    if (marks && !cJSON_IsObject(marks))
        return error_set(error, "the marks must be an object, such as {\"Report\": 17}");
    for (const cJSON *mark = marks ? marks->child : NULL; mark; mark = mark->next)
        if (!check_mark(entries, count, mark, error))
            return false;
    return true;
}

bool hand_marks_apply(struct result *result, const struct rubric *rubric, const cJSON *marks,
                      struct error *error)
{
    cJSON *copy = NULL;
    if (!hand_marks_check(rubric, marks, error))
        return false;
    if (marks && marks->child && !(copy = cJSON_Duplicate(marks, true)))
        return error_no_memory(error);
    cJSON_Delete(result->hand_marks);
    result->hand_marks = copy;
    result_apply_rubric(result, rubric);
    return true;
}
