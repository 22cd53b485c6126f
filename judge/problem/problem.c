#include "judge/problem/problem.h"

#include <limits.h>

#include "judge/support/listing.h"
#include "validator/engine/rules_json.h"
#include "validator/support/suggest.h"

const char *const problem_kind_names[] = {"record", "play", "adversary", "solve", "duel", NULL};

enum {
    RECORD = 1 << PROBLEM_RECORD,
    PLAY = 1 << PROBLEM_PLAY,
    ADVERSARY = 1 << PROBLEM_ADVERSARY,
    SOLVE = 1 << PROBLEM_SOLVE,
    DUEL = 1 << PROBLEM_DUEL,
    WITH_GAMES = RECORD | PLAY | ADVERSARY | DUEL,
};

/* Keys that only some kinds have. */
static const struct {
    const char *section, *key;
    unsigned kinds;
} kind_keys[] = {
    {NULL, "games", WITH_GAMES},
    {NULL, "questions", SOLVE},
    {NULL, "opponents", ADVERSARY | DUEL},
    {NULL, "training_games", ADVERSARY},
    {NULL, "audit", RECORD | ADVERSARY | DUEL},
    {NULL, "check_rewards", RECORD},
    {NULL, "starter_environment", RECORD},
    {"limits", "moves_per_second", WITH_GAMES},
    {"limits", "startup_seconds", PLAY | ADVERSARY | DUEL},
    {"limits", "idle_seconds", PLAY | ADVERSARY | DUEL},
};

static bool check_kind_keys(const cJSON *json, enum problem_kind kind, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(kind_keys); i++) {
        const cJSON *section = kind_keys[i].section ? json_get(json, kind_keys[i].section) : json;
        if (json_get(section, kind_keys[i].key) && !(kind_keys[i].kinds & 1U << kind))
            return error_set(error, "\"%s\" means nothing in a problem of kind \"%s\"; %s", kind_keys[i].key,
                             problem_kind_names[kind],
                             kind == PROBLEM_SOLVE && !i ? "write \"questions\"" : "remove it");
    }
    return true;
}

bool problem_kind_suits_rules(enum problem_kind kind, const struct rules *rules, struct error *error)
{
    const struct rule_spec *spec = &rules->spec;
    const bool needs_adversary = kind == PROBLEM_ADVERSARY || kind == PROBLEM_DUEL;
    if (needs_adversary && spec->chooser == CHOOSER_RANDOM)
        return error_set(error, "kind \"%s\" needs rules in which an adversary chooses, such as \"%s-duel\"",
                         problem_kind_names[kind], game_names[spec->game]);
    if (kind == PROBLEM_SOLVE && (rules->cells > 6 || spec->chooser != CHOOSER_RANDOM))
        return error_set(error, "kind \"solve\" needs random tiles on at most 6 cells, as in \"%s-2x3\"",
                         game_names[spec->game]);
    return true;
}

static void set_scope(struct problem *problem)
{
    const char **missing = problem->scope.missing;
    problem->scope.game = problem->rules->spec.game;
    if (!problem->rules->spec.winning_tile)
        missing[METRIC_WIN_RATE] = "these rules have no winning tile";
    if (!problem->limits[CLASS_NATIVE].moves_per_second && !problem->limits[CLASS_PYTHON].moves_per_second)
        missing[METRIC_SPEED_LIMIT] = "problem.json sets no \"moves_per_second\" under \"limits\"";
    if (problem->kind != PROBLEM_DUEL)
        missing[METRIC_RANK] = missing[METRIC_ENTRANTS] = missing[METRIC_POINTS_PERCENT] =
            "only a problem of kind \"duel\" has tournaments";
    if (problem->kind != PROBLEM_SOLVE) {
        missing[METRIC_SOLVED_PERCENT] = missing[METRIC_TREE_SECONDS] = missing[METRIC_MS_PER_QUESTION] =
            "only a problem of kind \"solve\" has questions";
        return;
    }
    missing[METRIC_REACH] = "a problem of kind \"solve\" plays no games";
    for (int metric = METRIC_GAMES; metric <= METRIC_SPEED_LIMIT; metric++)
        missing[metric] = missing[METRIC_REACH];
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

static bool read_settings(const cJSON *json, struct problem *problem, struct error *error)
{
    static const char *const policies[] = {"reject", "warn", "off", NULL};
    const char *count = problem->kind == PROBLEM_SOLVE ? "questions" : "games";
    int audit = AUDIT_REJECT;
    problem->games = 1000;
    problem->check_rewards = problem->starter_environment = true;
    if (!json_get_int(json, count, 1, PROBLEM_GAME_LIMIT, &problem->games, error) ||
        !json_get_choice(json, "audit", policies, &audit, error) ||
        !json_get_bool(json, "check_rewards", &problem->check_rewards, error) ||
        !json_get_bool(json, "starter_environment", &problem->starter_environment, error) ||
        !string_list_from_json(json, "arguments", &problem->arguments, error) ||
        !read_opponents(json, problem, error))
        return false;
    problem->audit = audit;
    return limits_from_json(json_get(json, "limits"), problem->limits, error) ||
           error_prefix(error, "\"limits\"");
}

static bool read_problem(const cJSON *json, struct problem *problem, struct error *error)
{
    static const char *const keys[] = {"$schema",
                                       "format",
                                       "title",
                                       "kind",
                                       "rules",
                                       "games",
                                       "questions",
                                       "limits",
                                       "arguments",
                                       "opponents",
                                       "audit",
                                       "check_rewards",
                                       "training_games",
                                       "starter_environment",
                                       NULL};
    const char *title = "";
    int kind = 0;
    if (!json_check_keys(json, keys, error) || !json_check_format(json, PROBLEM_FORMAT, error) ||
        !json_require(json, "title", error) || !json_get_string(json, "title", &title, error) ||
        !json_require(json, "kind", error) ||
        !json_get_choice(json, "kind", problem_kind_names, &kind, error) ||
        !json_require(json, "rules", error) || !check_kind_keys(json, kind, error))
        return false;
    if (!title[strspn(title, " \t\r\n")])
        return error_set(error, "\"title\": is empty");
    problem->kind = kind;
    problem->title = strdup(title);
    if (!problem->title)
        return error_no_memory(error);
    problem->rules = rules_from_json(json_get(json, "rules"), error);
    if (!problem->rules || !problem_kind_suits_rules(kind, problem->rules, error))
        return error_prefix(error, "\"rules\"");
    if (!read_settings(json, problem, error))
        return false;
    set_scope(problem);
    return true;
}

bool problem_read_rubric(const struct problem *problem, const char *path, struct rubric *rubric,
                         struct error *error)
{
    *rubric = (struct rubric){0};
    AUTO_JSON cJSON *json = json_read_file(path, JSON_FILE_LIMIT, error);
    return json &&
           (rubric_from_json(json, &problem->scope, rubric, error) || error_prefix(error, "%s", path));
}

static bool holds_problem(const char *shelf, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s/problem.json", shelf, *shelf ? "/" : "", name);
    return access(path, F_OK) == 0;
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
    if (!holds_problem("", folder) && errno != EACCES)
        return refuse_folder(folder, error);
    problem->name = strrchr(problem->folder, '/') + 1;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s%sproblem.json", folder, slash);
    AUTO_JSON cJSON *json = json_read_file(path, JSON_FILE_LIMIT, error);
    if (!json)
        return false;
    if (!read_problem(json, problem, error))
        return error_prefix(error, "%s", path);
    snprintf(path, sizeof path, "%s%srubric.json", folder, slash);
    return problem_read_rubric(problem, path, &problem->rubric, error);
}

struct problem *problem_load(const char *folder, struct error *error)
{
    AUTO_PROBLEM struct problem *problem = calloc(1, sizeof *problem);
    const bool loaded = problem ? read_folder(folder, problem, error) : error_no_memory(error);
    return loaded ? TAKE(problem) : NULL;
}

bool problem_list(const char *shelf, struct string_list *names, struct error *error)
{
    AUTO_STRING_LIST struct string_list all = {0};
    if (!listing_read(shelf, &all))
        return error_errno(error, "%s", shelf);
    for (size_t i = 0; i < all.count; i++)
        if (all.item[i][0] != '.' && holds_problem(shelf, all.item[i]))
            string_list_add(names, all.item[i]);
    return !names->failed || error_no_memory(error);
}

struct problem *problem_open(const char *name_or_folder, const char *shelf, struct error *error)
{
    if (!shelf || strchr(name_or_folder, '/') || holds_problem("", name_or_folder))
        return problem_load(name_or_folder, error);
    AUTO_STRING_LIST struct string_list names = {0};
    if (!problem_list(shelf, &names, error))
        return NULL;
    if (string_list_has(&names, name_or_folder)) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", shelf, name_or_folder);
        return problem_load(path, error);
    }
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
    string_list_free(&problem->arguments);
    string_list_free(&problem->opponents);
    free(problem->rules);
    free(problem->title);
    free(problem->folder);
    free(problem);
}

void problem_cleanup(struct problem **problem)
{
    problem_free(*problem);
}
