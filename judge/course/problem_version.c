#include "judge/course/problem_version.h"

#include "judge/build/run_terms.h"

#define SPEED_LIMIT "moves_per_second"

enum {
    HASH_DIGITS = 32
};

static struct hash hash_json(const cJSON *json)
{
    AUTO_STRBUF struct strbuf text = {0};
    struct hasher hasher;
    json_print(&text, json);
    hasher_start_short(&hasher, HASH_DIGITS);
    hasher_add(&hasher, strbuf_text(&text), text.length + 1);
    return hasher_end(&hasher);
}

static bool is_same(const struct hash *a, const struct hash *b)
{
    return strcmp(a->text, b->text) == 0;
}

static void remove_speed_limit(cJSON *json)
{
    cJSON *limits = cJSON_GetObjectItemCaseSensitive(json, "limits");
    cJSON_DeleteItemFromObjectCaseSensitive(limits, SPEED_LIMIT);
    if (limits && !limits->child)
        cJSON_DeleteItemFromObjectCaseSensitive(json, "limits");
}

bool problem_hashes_read(const struct problem *problem, struct problem_hashes *hashes, struct error *error)
{
    AUTO_JSON cJSON *json = run_terms_read(problem, error);
    if (!json)
        return false;
    hashes->whole = hash_json(json);
    remove_speed_limit(json);
    hashes->without_speed_limit = hash_json(json);
    return true;
}

size_t class_count_version(const struct class *class, const struct problem_hashes *hashes, bool same)
{
    size_t count = 0;
    FOREACH_STUDENT (student, class)
        count += *student->problem_hashes.whole.text && student->result.verdict != VERDICT_JE &&
                 is_same(&student->problem_hashes.whole, &hashes->whole) == same;
    return count;
}

void class_note_older_version(struct class *class, const struct problem_hashes *hashes)
{
    const size_t older = class_count_version(class, hashes, false);
    if (older)
        string_list_printf(&class->folder.notes,
                           "An included file, the checker or problem.json has changed since %zu of the %zu "
                           "results were made, and they keep "
                           "the old version. To run them again: grade-all --again all. If only the speed "
                           "limit has changed, regrade --apply is enough.",
                           older, class->students.count);
}

/*
 * The first release stored only the hash of the whole file. This is the hash that today's file would have
 * with the speed limits that the results hold.
 */
static struct hash hash_with_stored_limits(const struct class *class, cJSON *json)
{
    const cJSON *speed = json_get(json_get(json, "limits"), SPEED_LIMIT);
    FOREACH_STUDENT (student, class) {
        const struct result *result = &student->result;
        const cJSON *limit =
            cJSON_IsObject(speed) ? json_get(speed, strbuf_text(&result->language_class)) : speed;
        if (limit && metrics_have(&result->metrics, METRIC_SPEED_LIMIT))
            cJSON_SetNumberHelper((cJSON *)limit, result->metrics.value[METRIC_SPEED_LIMIT]);
    }
    return hash_json(json);
}

bool class_take_speed_limit(struct class *class, struct error *error)
{
    const struct problem *problem = class->folder.problem;
    struct problem_hashes now;
    AUTO_JSON cJSON *json = run_terms_read(problem, error);
    if (!json || !problem_hashes_read(problem, &now, error))
        return false;
    const struct hash stored_limits = hash_with_stored_limits(class, json);
    AUTO_STRING_LIST struct string_list stopped = {0};
    FOREACH_STUDENT (student, class) {
        struct problem_hashes *then = &student->problem_hashes;
        const double *limit = &student->result.metrics.value[METRIC_SPEED_LIMIT], old_limit = *limit;
        student->unsaved |= regrade_speed_limit(&student->result, problem);
        if (student->result.verdict == VERDICT_TLE && *limit < old_limit)
            student_list(&stopped, student);
        if (!is_same(&then->whole, &now.whole) &&
            (is_same(&then->without_speed_limit, &now.without_speed_limit) ||
             is_same(&then->whole, &stored_limits) || is_same(&then->whole, &now.without_speed_limit))) {
            *then = now;
            student->unsaved = true;
        }
    }
    notes_add_names(&class->folder.notes,
                    "The speed limit is now lower, but a regrade cannot finish a run that was stopped. These "
                    "keep TLE until they are run again",
                    &stopped);
    return true;
}
