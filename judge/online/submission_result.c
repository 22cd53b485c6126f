#include "judge/online/submission_result.h"

bool submission_result(const cJSON *submission, struct result *result, struct error *error)
{
    if (!result_from_json(json_get(submission, "result"), result, error))
        return false;
    if (row_flag(submission, "provisional"))
        string_list_add(&result->warnings, "This grade is provisional: it is not from the final run.");
    if (row_flag(submission, "regrading"))
        string_list_add(&result->warnings, "This grade is not final: a regrade is being applied.");
    return true;
}
