#include "judge/problem/solution.h"

#include <string.h>

#include "judge/problem/problem.h"
#include "validator/support/path.h"

static bool has_file(const char *folder, const char *name)
{
    return access(path_join(folder, name).text, F_OK) == 0;
}

bool solution_is_at(const char *folder)
{
    char parent[PATH_MAX];
    if (!realpath(folder, parent) || !has_file(parent, "solution.json"))
        return false;
    *strrchr(parent, '/') = '\0';
    const char *name = strrchr(parent, '/');
    return name && strcmp(name, "/solutions") == 0 && has_file(parent, "../problem.json");
}

static bool read_expectation(const cJSON *json, struct solution *solution, struct error *error)
{
    static const char *const verdicts[] = {"AC", "WA", "CE", "RTE", "TLE", "MLE", "OLE", "SV", NULL};
    int verdict = 0;
    if (!json_require(json, "verdict", error) || !json_get_choice(json, "verdict", verdicts, &verdict, error))
        return false;
    snprintf(solution->verdict, sizeof solution->verdict, "%s", verdicts[verdict]);
    const cJSON *range = json_get(json, "grade");
    if (!range && verdict != 0)
        return true;
    solution->min_grade = cJSON_GetNumberValue(cJSON_GetArrayItem(range, 0));
    solution->max_grade = cJSON_GetNumberValue(cJSON_GetArrayItem(range, 1));
    return (cJSON_IsArray(range) && cJSON_GetArraySize(range) == 2 &&
            solution->min_grade <= solution->max_grade) ||
           error_set(error, "\"grade\": must be the lowest and the highest grade, as in [85, 100]");
}

static bool read_includes(const cJSON *json, const char *folder, struct solution *solution,
                          struct error *error)
{
    AUTO_STRING_LIST struct string_list paths = {0};
    if (!string_list_from_json(json, "include", &paths, error))
        return false;
    for (size_t i = 0; i < paths.count; i++) {
        char found[PATH_MAX];
        if (!realpath(path_join(folder, paths.item[i]).text, found))
            return error_errno(error, "\"include\": %s", paths.item[i]);
        string_list_add(&solution->include, found);
    }
    return !solution->include.failed || error_no_memory(error);
}

static bool read_text(const cJSON *json, const char *key, char *text, size_t size, struct error *error)
{
    const char *given = "";
    return json_get_string(json, key, &given, error) &&
           ((size_t)snprintf(text, size, "%s", given) < size ||
            error_set(error, "\"%s\": may have at most %zu bytes", key, size - 1));
}

static bool read_recipe(const cJSON *json, struct weights_recipe *recipe, struct error *error)
{
    static const char *const keys[] = {"network", "games",  "hint",      "fold",
                                       "rate",    "lambda", "coherence", NULL};
    bool hint = false, coherence = false;
    if (!json_check_keys(json, keys, error) || !json_require(json, "network", error) ||
        !read_text(json, "network", recipe->network, sizeof recipe->network, error) ||
        !json_require(json, "games", error) ||
        !json_get_int(json, "games", 1, PROBLEM_TRAINING_LIMIT, &recipe->games, error) ||
        !json_get_int(json, "fold", 1, 1000000000, &recipe->fold, error) ||
        !json_get_bool(json, "hint", &hint, error) || !json_get_bool(json, "coherence", &coherence, error))
        return false;
    double rate = coherence ? 1 : 0.1, lambda = 0;
    if (!json_get_number(json, "rate", 0, 1, &rate, error) ||
        !json_get_number(json, "lambda", 0, 1, &lambda, error))
        return false;
    recipe->hint = hint;
    recipe->coherence = coherence;
    recipe->rate = (float)rate;
    recipe->lambda = (float)lambda;
    return *recipe->network || error_set(error, "\"network\": is empty");
}

static bool read_sources(const cJSON *json, const char *folder, struct solution *solution,
                         struct error *error)
{
    const cJSON *weights = json_get(json, "weights");
    if (!read_text(json, "agent", solution->agent, sizeof solution->agent, error) ||
        !read_text(json, "starter", solution->starter, sizeof solution->starter, error) ||
        !read_includes(json, folder, solution, error))
        return false;
    if (weights && !read_recipe(weights, &solution->weights, error))
        return error_prefix(error, "\"weights\"");
    return !*solution->agent || !(weights || *solution->starter || solution->include.count) ||
           error_set(error, "\"agent\" replaces the whole program, so it takes no \"starter\", \"include\" "
                            "or \"weights\"");
}

bool solution_load(const char *folder, struct solution *solution, struct error *error)
{
    static const char *const keys[] = {"$schema", "format",  "verdict", "grade",   "says",
                                       "agent",   "starter", "include", "weights", NULL};
    const struct path path = path_join(folder, "solution.json");
    AUTO_JSON cJSON *json = json_read_file(path.text, JSON_FILE_LIMIT, error);
    return json && ((json_check_keys(json, keys, error) && json_check_format(json, SOLUTION_FORMAT, error) &&
                     read_expectation(json, solution, error) &&
                     read_text(json, "says", solution->says, sizeof solution->says, error) &&
                     read_sources(json, folder, solution, error)) ||
                    error_prefix(error, "%s", path.text));
}

void solution_free(struct solution *solution)
{
    string_list_free(&solution->include);
}
