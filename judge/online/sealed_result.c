#include "judge/online/sealed_result.h"

#include "judge/result/result.h"

static cJSON *sealed(const cJSON *json)
{
    AUTO_RESULT struct result stored = {0};
    struct error ignored; /* a field that cannot be read stays empty */
    result_from_json(json, &stored, &ignored);
    AUTO_STRBUF struct strbuf notice = {0};
    strbuf_add_text(&notice,
                    "This is the final run, on the seed of the whole class. Its games and details are "
                    "secret until the instructor releases them.");
    /* It shares the stored one's memory. */
    const struct result shown = {.problem = stored.problem,
                                 .kind = stored.kind,
                                 .rules = stored.rules,
                                 .submission = stored.submission,
                                 .verdict = stored.verdict,
                                 .message = stored.verdict == VERDICT_JE ? stored.message : notice,
                                 .evidence = stored.evidence,
                                 .language = stored.language,
                                 .language_class = stored.language_class,
                                 .marks = stored.marks,
                                 .hand_marks = stored.hand_marks};
    return result_to_json(&shown);
}

void seal_result(cJSON *row)
{
    AUTO_JSON cJSON *seed = cJSON_DetachItemFromObject(row, "secret_seed");
    if (!cJSON_IsString(seed) || !row_is(json_get(row, "result"), "seed", seed->valuestring))
        return;
    AUTO_JSON cJSON *stored = cJSON_DetachItemFromObjectCaseSensitive(row, "result");
    cJSON_AddItemToObject(row, "result", sealed(stored));
}
