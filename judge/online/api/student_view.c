#include "judge/online/api/student_view.h"

#include <string.h>

#include "judge/result/result.h"

static bool is_judge_error(const cJSON *result)
{
    return row_is(result, "verdict", verdict_names[VERDICT_JE]);
}

static cJSON *without_cause(const cJSON *json)
{
    AUTO_RESULT struct result stored = {0};
    struct error ignored; /* a field that cannot be read stays empty */
    result_from_json(json, &stored, &ignored);
    const struct result shown = result_for_student(&stored);
    return result_to_json(&shown);
}

void student_view_result(cJSON *holder, bool with_seed)
{
    if (is_judge_error(json_get(holder, "result"))) {
        AUTO_JSON cJSON *stored = cJSON_DetachItemFromObjectCaseSensitive(holder, "result");
        cJSON_AddItemToObject(holder, "result", without_cause(stored));
    }
    cJSON *result = cJSON_GetObjectItemCaseSensitive(holder, "result");
    if (!with_seed && row_text(result, "seed"))
        cJSON_ReplaceItemInObjectCaseSensitive(result, "seed", cJSON_CreateNull());
}

bool student_view_has_output(const cJSON *result, const char *name)
{
    return !is_judge_error(result) || strcmp(name, "games.txt") == 0;
}
