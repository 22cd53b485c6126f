#include "judge/problem/problem.h"

#include "judge/support/listing.h"
#include "validator/engine/rules_json.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

static bool is_listed(const char *key, const char *const *keys)
{
    return keys && suggest_find(key, keys) >= 0;
}

/* Refuses the keys of `object` that are among another kind's `keys` but not among its `own`. */
static bool refuse_foreign_keys(const cJSON *object, const char *const *keys, const char *const *own,
                                const struct kind *kind, struct error *error)
{
    for (; keys && *keys; keys++)
        if (json_get(object, *keys) && !is_listed(*keys, own))
            return error_set(error, "\"%s\" means nothing in a problem of kind \"%s\"; remove it", *keys,
                             kind->name);
    return true;
}

static bool check_keys_suit_kind(const cJSON *json, const struct kind *kind, struct error *error)
{
    for (const struct kind *const *entry = kind_table; *entry; entry++) {
        const struct kind *other = *entry;
        if (json_get(json, other->unit) && strcmp(other->unit, kind->unit) != 0)
            return error_set(error, "\"%s\" means nothing in a problem of kind \"%s\"; write \"%s\"",
                             other->unit, kind->name, kind->unit);
        if (!refuse_foreign_keys(json, other->keys, kind->keys, kind, error) ||
            !refuse_foreign_keys(json_get(json, "limits"), other->limit_keys, kind->limit_keys, kind, error))
            return false;
    }
    return true;
}

static void add_once(struct string_list *list, const char *key)
{
    if (!string_list_has(list, key))
        string_list_add(list, key);
}

/* Refuses a key that no kind takes. */
static bool check_keys_are_known(const cJSON *json, struct error *error)
{
    static const char *const common[] = {"$schema", "format",    "title",     "kind",    "rules",
                                         "limits",  "arguments", "languages", "packages"};
    AUTO_STRING_LIST struct string_list known = {0};
    for (size_t i = 0; i < COUNT_OF(common); i++)
        string_list_add(&known, common[i]);
    for (const struct kind *const *kind = kind_table; *kind; kind++) {
        add_once(&known, (*kind)->unit);
        for (const char *const *key = (*kind)->keys; key && *key; key++)
            add_once(&known, *key);
    }
    return known.failed ? error_no_memory(error) : json_check_keys(json, string_list_items(&known), error);
}

/* Works out which metrics the rubric may use, and the reason for each of the others. */
static bool set_scope(struct problem *problem, struct error *error)
{
    const char **missing = problem->scope.missing;
    problem->scope.game = problem->rules->spec.game;
    if (!problem->rules->spec.winning_tile)
        missing[METRIC_WIN_RATE] = "these rules have no winning tile";
    if (!problem->limits[CLASS_NATIVE].moves_per_second && !problem->limits[CLASS_PYTHON].moves_per_second)
        missing[METRIC_SPEED_LIMIT] = "problem.json sets no \"moves_per_second\" under \"limits\"";
    struct string_list *reasons = &problem->reasons;
    for (int metric = 0; metric < METRICS; metric++) {
        if ((METRICS_OF_EVERY_RUN | problem->kind->metrics) & METRIC_BIT(metric))
            continue;
        string_list_printf(reasons, "only a problem of kind %s measures it",
                           kind_names_measuring(metric).text);
        if (reasons->failed)
            return error_no_memory(error);
        missing[metric] = reasons->item[reasons->count - 1];
    }
    return true;
}

static bool read_named_metrics(const cJSON *json, struct problem *problem, struct error *error)
{
    struct metric_declarations *named = &problem->scope.named;
    for (const struct metric_declaration *own = problem->kind->named_metrics; own && *own->name; own++)
        named->item[named->count++] = *own;
    if (problem->training_moves)
        named->item[named->count++] =
            (struct metric_declaration){METRIC_NAME_SAMPLES, 0, problem->training_moves};
    return metric_declarations_read(json_get(json, "metrics"), formula_reserves, named, error) ||
           error_prefix(error, "\"metrics\"");
}

static bool read_opponents(const cJSON *json, struct problem *problem, struct error *error)
{
    if (!string_list_from_json(json, "opponents", &problem->opponents, error) ||
        !json_get_int(json, "training_games", 1, PROBLEM_TRAINING_LIMIT, &problem->training_games, error))
        return false;
    if (problem->opponents.count > PROBLEM_OPPONENT_LIMIT)
        return error_set(error, "\"opponents\": there may be at most %d", PROBLEM_OPPONENT_LIMIT);
    return !problem->opponents.count || !problem->training_games ||
           error_set(error,
                     "\"training_games\" is for the standard players, and \"opponents\" replaces them; "
                     "remove one of the two");
}

static bool read_reward_policy(const cJSON *json, struct problem *problem, struct error *error)
{
    const cJSON *item = json_get(json, "check_rewards");
    problem->check_rewards = !item || cJSON_IsTrue(item);
    problem->warn_of_rewards = strcmp(json_text(json, "check_rewards"), "warn") == 0;
    return !item || cJSON_IsBool(item) || problem->warn_of_rewards ||
           error_set(error, "\"check_rewards\": must be true, false or \"warn\"");
}

static bool read_limits(const cJSON *json, struct problem *problem, struct error *error)
{
    static const char *const fault_policies[] = {"reject", "end-game", NULL};
    const cJSON *limits = json_get(json, "limits");
    int ends_game = false;
    if (!json_get_choice(json, "on_fault", fault_policies, &ends_game, error))
        return false;
    if (!limits_from_json(limits, problem->limits, error))
        return error_prefix(error, "\"limits\"");
    for (int language = 0; language < LANGUAGE_CLASSES; language++)
        problem->limits[language].fault_ends_game = ends_game;
    /* In matches, `cpu_seconds` is for one game. */
    limits_fit_clocks(limits, problem->limits, problem->kind->has_tournaments ? 1 : problem->games);
    return true;
}

static bool read_settings(const cJSON *json, struct problem *problem, struct error *error)
{
    static const char *const policies[] = {"reject", "warn", "off", NULL};
    static const char *const evidence_policies[] = {"check", "require", "off", NULL};
    int audit = AUDIT_REJECT, evidence = EVIDENCE_POLICY_CHECK;
    problem->games = 1000;
    problem->starter_environment = !problem->kind->writes_rules;
    if (!json_get_int(json, problem->kind->unit, 1, problem->kind->unit_limit ?: PROBLEM_GAME_LIMIT,
                      &problem->games, error) ||
        !json_get_choice(json, "audit", policies, &audit, error) ||
        !json_get_choice(json, "evidence", evidence_policies, &evidence, error) ||
        !read_reward_policy(json, problem, error) ||
        !json_get_bool(json, "starter_environment", &problem->starter_environment, error) ||
        !string_list_from_json(json, "arguments", &problem->arguments, error) ||
        !read_opponents(json, problem, error) || !requirements_from_json(json, &problem->requirements, error))
        return false;
    problem->audit = audit;
    problem->evidence = evidence;
    return read_limits(json, problem, error);
}

static bool read_training(const cJSON *json, struct problem *problem, struct error *error)
{
    const struct limits *limits = &problem->limits[CLASS_NATIVE];
    if (!json_get_int(json, "training_moves", 1, PROBLEM_SAMPLE_LIMIT, &problem->training_moves, error))
        return false;
    if (problem->training_moves && problem->call)
        return error_set(error, "\"training_moves\" needs whole programs, because a function is not told its "
                                "rewards; remove \"call\"");
    if (problem->training_moves && (limits->fault_ends_game || limits_have_clock(limits)))
        return error_set(
            error, "\"training_moves\" cannot go with \"on_fault\": \"end-game\", \"move_seconds\" or "
                   "\"game_seconds\", because a learner needs one process and time to learn between moves");
    return true;
}

static bool read_odds(const cJSON *json, struct problem *problem, struct error *error)
{
    const cJSON *odds = json_get(json, "odds");
    if (!odds)
        return true;
    problem->audit = AUDIT_OFF; /* it would hold a log to the odds of the rules */
    return odds_from_json(odds, problem->rules, &problem->odds, error) || error_prefix(error, "\"odds\"");
}

static bool read_problem(const cJSON *json, struct problem *problem, struct error *error)
{
    const char *title = "";
    if (!check_keys_are_known(json, error) || !json_check_format(json, PROBLEM_FORMAT, error) ||
        !json_require(json, "title", error) || !json_get_string(json, "title", &title, error))
        return false;
    problem->kind = kind_from_json(json, error);
    if (!problem->kind || !json_require(json, "rules", error) ||
        !check_keys_suit_kind(json, problem->kind, error))
        return false;
    if (!title[strspn(title, " \t\r\n")])
        return error_set(error, "\"title\": is empty");
    problem->title = strdup(title);
    if (!problem->title)
        return error_no_memory(error);
    problem->rules = rules_from_json(json_get(json, "rules"), error);
    if (!problem->rules || !kind_check_rules(problem->kind, problem->rules, error))
        return error_prefix(error, "\"rules\"");
    const cJSON *call = json_get(json, "call");
    if (call && !(problem->call = call_from_json(call, problem->kind, problem->rules, error)))
        return error_prefix(error, "\"call\"");
    return read_settings(json, problem, error) &&
           call_keep_languages(problem->call, &problem->requirements, error) &&
           read_training(json, problem, error) && read_odds(json, problem, error) &&
           read_named_metrics(json, problem, error) && set_scope(problem, error);
}

bool problem_read_rubric(const struct problem *problem, const char *path, struct rubric *rubric,
                         struct error *error)
{
    *rubric = (struct rubric){0};
    AUTO_JSON cJSON *json = json_read_file(path, JSON_FILE_LIMIT, error);
    return json &&
           (rubric_from_json(json, &problem->scope, rubric, error) || error_prefix(error, "%s", path));
}

static bool has_problem_file(const char *folder)
{
    return access(path_join(folder, "problem.json").text, F_OK) == 0;
}

static bool refuse_folder(const char *folder, struct error *error)
{
    AUTO_STRING_LIST struct string_list inside = {0};
    if (errno == ENOTDIR)
        return error_set(error, "%s is not a problem: name the folder that has its problem.json", folder);
    if (problem_list(folder, &inside, error) && inside.count)
        return error_set(error, "%s is not a problem, but a folder of them: name one, such as %s%s%s", folder,
                         folder, folder[strlen(folder) - 1] == '/' ? "" : "/", inside.item[0]);
    return error_set(error, "%s is not a problem: it has no problem.json", folder);
}

static bool read_folder(const char *folder, struct problem *problem, struct error *error)
{
    problem->folder = realpath(folder, NULL);
    if (!problem->folder)
        return error_errno(error, "%s", folder);
    if (!has_problem_file(folder) && errno != EACCES)
        return refuse_folder(folder, error);
    problem->name = strrchr(problem->folder, '/') + 1;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    const struct path path = path_printf("%s%sproblem.json", folder, slash);
    AUTO_JSON cJSON *json = json_read_file(path.text, JSON_FILE_LIMIT, error);
    if (!json)
        return false;
    if (!read_problem(json, problem, error))
        return error_prefix(error, "%s", path.text);
    return problem_read_rubric(problem, path_printf("%s%srubric.json", folder, slash).text, &problem->rubric,
                               error);
}

struct problem *problem_load(const char *folder, struct error *error)
{
    AUTO_PROBLEM struct problem *problem = calloc(1, sizeof *problem);
    const bool loaded = problem ? read_folder(folder, problem, error) : error_no_memory(error);
    return loaded ? TAKE(problem) : NULL;
}

bool problem_list(const char *directory, struct string_list *names, struct error *error)
{
    AUTO_STRING_LIST struct string_list all = {0};
    if (!listing_read(directory, &all))
        return error_errno(error, "%s", directory);
    for (size_t i = 0; i < all.count; i++)
        if (all.item[i][0] != '.' && has_problem_file(path_join(directory, all.item[i]).text))
            string_list_add(names, all.item[i]);
    return !names->failed || error_no_memory(error);
}

struct problem *problem_open(const char *name_or_folder, const char *directory, struct error *error)
{
    if (!directory || strchr(name_or_folder, '/') || has_problem_file(name_or_folder))
        return problem_load(name_or_folder, error);
    AUTO_STRING_LIST struct string_list names = {0};
    if (!problem_list(directory, &names, error))
        return NULL;
    if (string_list_has(&names, name_or_folder))
        return problem_load(path_join(directory, name_or_folder).text, error);
    if (access(name_or_folder, F_OK) == 0)
        return problem_load(name_or_folder, error);
    suggest_error(error, "problem", name_or_folder, string_list_items(&names));
    return NULL;
}

void problem_free(struct problem *problem)
{
    if (!problem)
        return;
    rubric_free(&problem->rubric);
    requirements_free(&problem->requirements);
    string_list_free(&problem->arguments);
    string_list_free(&problem->opponents);
    string_list_free(&problem->reasons);
    free(problem->call);
    free(problem->rules);
    free(problem->title);
    free(problem->folder);
    free(problem);
}

void problem_cleanup(struct problem **problem)
{
    problem_free(*problem);
}
