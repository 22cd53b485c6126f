#include "judge/build/run_terms.h"

#include "judge/build/checker_hash.h"
#include "judge/build/include.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

cJSON *run_terms_read(const struct problem *problem, struct error *error)
{
    struct hash included, checker;
    if (!include_hash(problem, &included, error) || !checker_hash(problem, &checker, error))
        return NULL;
    cJSON *json = json_read_file(path_join(problem->folder, "problem.json").text, JSON_FILE_LIMIT, error);
    cJSON_DeleteItemFromObjectCaseSensitive(json, "title");
    if (json && *included.text)
        json_add_text(json, INCLUDE_FOLDER, included.text);
    if (json && *checker.text)
        json_add_text(json, "checker_files", checker.text);
    return json;
}

bool run_term_is_original(const char *key)
{
    static const char *const keys[] = {
        "$schema",   "format",    "kind",           "rules", "games",         "questions",           "limits",
        "arguments", "opponents", "training_games", "audit", "check_rewards", "starter_environment", NULL};
    return suggest_find(key, keys) >= 0;
}
