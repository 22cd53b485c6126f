#include "judge/online/api/student_view.h"

#include <string.h>

#include "judge/grading/result.h"

static bool is_judge_error(const cJSON *result)
{
    return row_is(result, "verdict", verdict_names[VERDICT_JE]);
}

/* It names the fields that stay, so a field that is added to results later is hidden too. */
static cJSON *without_cause(const cJSON *json)
{
    AUTO_RESULT struct result stored = {0};
    struct error ignored; /* a field that cannot be read stays empty */
    result_from_json(json, &stored, &ignored);
    struct result shown = {.problem = stored.problem,
                           .kind = stored.kind,
                           .rules = stored.rules,
                           .submission = stored.submission,
                           .language = stored.language,
                           .language_class = stored.language_class,
                           .seed = stored.seed,
                           .seeded = stored.seeded,
                           .metrics = stored.metrics,
                           .marks = stored.marks,
                           .rubric_failed = stored.rubric_failed};
    result_set_verdict(&shown, VERDICT_JE,
                       "The judge could not grade this submission. This is not your fault, and it does not "
                       "count against you. The course's staff can see the cause and can judge it again.");
    cJSON *view = result_to_json(&shown);
    strbuf_free(&shown.message);
    return view;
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
