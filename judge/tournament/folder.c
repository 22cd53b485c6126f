/* A tournament's folder. tournament.json holds all that decides the games, so that two are never mixed. */
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <sys/file.h>

#include "judge/result/result_files.h"
#include "judge/support/listing.h"
#include "judge/tournament/old_digest.h"
#include "judge/tournament/state.h"
#include "validator/engine/random.h"
#include "validator/engine/rules_json.h"
#include "validator/support/file.h"

struct tournament_path tournament_path(const struct tournament *tournament, const char *format, ...)
{
    struct tournament_path path;
    const int length = snprintf(path.text, PATH_MAX, "%.4000s/", tournament->spec.folder);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text + length, PATH_MAX, format, arguments);
    va_end(arguments);
    return path;
}

/* The folder holds the seed, and an entry is copied into its box. */
static bool check_apart(const char *folder, const char *submission, struct error *error)
{
    AUTO_FREE char *inner = realpath(folder, NULL);
    AUTO_FREE char *outer = realpath(submission, NULL);
    const size_t length = outer ? strlen(outer) : 0;
    if (inner && outer && !strncmp(inner, outer, length) &&
        (length == 1 || !inner[length] || inner[length] == '/'))
        return error_set(
            error, "%s is within the entry %s, which could then read the seed; choose a folder elsewhere",
            folder, submission);
    return true;
}

static bool add_entry(cJSON *json, const struct tournament *tournament, const struct tournament_entry *entry,
                      struct error *error)
{
    const struct limits *limits = tournament->grading.problem->limits;
    const double limit =
        2 * BOX_MB * fmax(limits[CLASS_NATIVE].submission_mb, limits[CLASS_PYTHON].submission_mb);
    const bool files = entry->submission && !program_builtin_name(entry->submission);
    AUTO_STRBUF struct strbuf digest = {0};
    if (files && !check_apart(tournament->spec.folder, entry->submission, error))
        return false;
    if (entry->digest || !files)
        strbuf_add_text(&digest, entry->digest ?: entry->submission ?: "");
    else if (!old_digest(&digest, entry->submission, limit, error))
        return false;
    json_add_text(json, "name", entry->name);
    json_add_text(json, "digest", strbuf_text(&digest));
    return true;
}

/* The rubric and the statement may change: they decide no game. */
static bool add_terms(cJSON *json, const struct problem *problem, struct error *error)
{
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/problem.json", problem->folder);
    AUTO_JSON cJSON *file = json_read_file(path, JSON_FILE_LIMIT, error);
    json_add_text(json, "problem", problem->name);
    cJSON_AddItemToObject(json, "rules", rules_to_json(problem->rules));
    for (const char *const *key = (const char *const[]){"limits", "arguments", NULL}; *key; key++)
        cJSON_AddItemToObject(json, *key, cJSON_Duplicate(json_get(file, *key), true) ?: cJSON_CreateNull());
    return file;
}

static bool describe(cJSON *json, const struct tournament *tournament, struct error *error)
{
    const struct tournament_spec *spec = &tournament->spec;
    cJSON_AddNumberToObject(json, "format", TOURNAMENT_FORMAT);
    if (!add_terms(json, tournament->grading.problem, error))
        return false;
    json_add_seed(json, "seed", tournament->grading.seed);
    json_add_text(json, "system", pairing_system_names[spec->plan.system]);
    cJSON_AddNumberToObject(json, "matches", spec->plan.matches);
    cJSON_AddNumberToObject(json, "rounds", spec->plan.rounds);
    cJSON_AddNumberToObject(json, "group", spec->plan.group);
    cJSON_AddBoolToObject(json, "sandbox", tournament->grading.tier != BOX_TIER_NONE);
    cJSON *entries = cJSON_AddArrayToObject(json, "entries");
    for (size_t i = 0; i < spec->count; i++)
        if (!add_entry(json_append_object(entries), tournament, &spec->entries[i], error))
            return false;
    return entries || error_no_memory(error);
}

static const cJSON *find_entry(const cJSON *entries, const cJSON *wanted)
{
    const cJSON *entry = entries ? entries->child : NULL;
    while (entry && !cJSON_Compare(json_get(entry, "name"), json_get(wanted, "name"), true))
        entry = entry->next;
    return entry;
}

static void explain_entries(struct strbuf *out, const cJSON *kept, const cJSON *wanted)
{
    for (const cJSON *entry = wanted->child; entry; entry = entry->next) {
        const cJSON *before = find_entry(kept, entry);
        if (!cJSON_Compare(entry, before, true)) {
            strbuf_printf(out, "the entry %s %s", cJSON_GetStringValue(json_get(entry, "name")),
                          before ? "has changed" : "is new");
            return;
        }
    }
    for (const cJSON *entry = kept ? kept->child : NULL; entry; entry = entry->next)
        if (!find_entry(wanted, entry)) {
            strbuf_printf(out, "the entry %s is missing",
                          cJSON_GetStringValue(json_get(entry, "name")) ?: "");
            return;
        }
    strbuf_add_text(out, "its entries were in another order");
}

/* Adds nothing if they agree. */
static void explain_difference(struct strbuf *out, const cJSON *kept, const cJSON *wanted)
{
    for (const cJSON *item = wanted->child; item && !out->length; item = item->next) {
        const cJSON *before = json_get(kept, item->string);
        if (cJSON_Compare(item, before, true))
            continue;
        if (strcmp(item->string, "entries") == 0) {
            explain_entries(out, before, item);
        } else {
            strbuf_printf(out, "its \"%s\" was ", item->string);
            if (before)
                json_print(out, before);
            else
                strbuf_add_text(out, "not set");
        }
    }
}

/* A draft of the manifest that a kill left does not count. */
static bool is_leftover(const char *name)
{
    return name[0] == '.' || strncmp(name, TOURNAMENT_MANIFEST ".", sizeof TOURNAMENT_MANIFEST) == 0;
}

static bool lock_folder(struct tournament *tournament, struct error *error)
{
    const char *folder = tournament->spec.folder;
    if (!file_make_folders(folder, error))
        return false;
    tournament->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (tournament->lock < 0)
        return error_errno(error, "cannot open the folder %s", folder);
    return flock(tournament->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           error_set(error, "another tournament is running in %s", folder);
}

static bool read_manifest(struct tournament *tournament, cJSON **kept, struct error *error)
{
    const struct tournament_path path = tournament_path(tournament, TOURNAMENT_MANIFEST);
    struct grading *grading = &tournament->grading;
    if (access(path.text, F_OK) != 0)
        return (listing_is_empty(tournament->spec.folder, is_leftover) ||
                error_set(error, "%s holds files, and no tournament; choose a new or empty folder",
                          tournament->spec.folder)) &&
               (grading->seeded || random_fresh_seed(&grading->seed, error));
    *kept = json_read_file(path.text, JSON_FILE_LIMIT, error);
    return *kept && ((json_check_format(*kept, TOURNAMENT_FORMAT, error) &&
                      json_require(*kept, "seed", error) && json_require(*kept, "entries", error) &&
                      (grading->seeded || json_get_seed(*kept, "seed", &grading->seed, error))) ||
                     error_prefix(error, "%s", path.text));
}

static bool forget_builds(const struct tournament *tournament, const cJSON *kept, struct error *error)
{
    const int count = cJSON_GetArraySize(json_get(kept, "entries"));
    for (int entry = 0; entry < count; entry++)
        if (!result_remove(tournament_path(tournament, "state/entries/%d", entry).text, error))
            return false;
    return true;
}

bool tournament_claim_folder(struct tournament *tournament, struct error *error)
{
    AUTO_JSON cJSON *kept = NULL;
    AUTO_JSON cJSON *wanted = cJSON_CreateObject();
    if (!lock_folder(tournament, error) || !read_manifest(tournament, &kept, error) ||
        !describe(wanted, tournament, error))
        return false;
    tournament->grading.seeded = true;
    AUTO_STRBUF struct strbuf difference = {0};
    if (kept)
        explain_difference(&difference, kept, wanted);
    const struct tournament_path tables = tournament_path(tournament, "state/tables");
    if (difference.length) {
        /* Until a table is played there is nothing to lose, and a mended entry is welcome. */
        if (access(tournament_path(tournament, "standings.json").text, F_OK) == 0 ||
            (rmdir(tables.text) != 0 && errno != ENOENT))
            return error_set(
                error,
                "%s holds another tournament: %s. To go on with that one, give what it was given; "
                "for a new one, choose another folder",
                tournament->spec.folder, difference.data);
    }
    if ((difference.length || (tournament->spec.builds_afresh && rmdir(tables.text) == 0)) &&
        !forget_builds(tournament, kept, error))
        return false;
    return ((kept && !difference.length) ||
            json_write_file(tournament_path(tournament, TOURNAMENT_MANIFEST).text, wanted, error)) &&
           file_make_folders(tables.text, error);
}
