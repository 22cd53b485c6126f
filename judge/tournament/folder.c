/* A tournament's folder. tournament.json holds all that decides the games, so that two are never mixed. */
#include <math.h>
#include <stdarg.h>

#include "judge/build/overrides.h"
#include "judge/build/run_terms.h"
#include "judge/result/result_files.h"
#include "judge/support/hash.h"
#include "judge/tournament/old_digest.h"
#include "judge/tournament/state.h"
#include "validator/engine/random.h"
#include "validator/engine/rules_json.h"
#include "validator/support/file.h"

struct path tournament_path(const struct tournament *tournament, const char *format, ...)
{
    struct path name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return path_join(tournament->spec.folder, name.text);
}

bool tournament_open_entry(const struct tournament *tournament, const struct tournament_entry *entry,
                           struct submission *submission, struct result *result)
{
    struct submission_source source = entry->source;
    source.path = source.parts ? NULL : entry->submission;
    return submission_open(submission, &source, &tournament->grading, result);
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

static bool hash_entry(const struct tournament *tournament, const struct tournament_entry *entry,
                       char hash[SUBMISSION_HASH_SIZE], struct error *error)
{
    AUTO_SUBMISSION struct submission submission = {0};
    AUTO_RESULT struct result result = {0};
    const struct parts *parts = entry->source.parts;
    for (size_t i = 0; i < (parts ? parts->paths.count : 1); i++)
        if (!check_apart(tournament->spec.folder, parts ? parts->paths.item[i] : entry->submission, error))
            return false;
    tournament_open_entry(tournament, entry, &submission, &result);
    if (result.verdict == VERDICT_JE)
        return error_set(error, "with %s: %s", entry->name, strbuf_text(&result.message));
    AUTO_STRBUF struct strbuf terms = {0};
    overrides_write(&terms, entry->overrides);
    return submission_hash(&submission.files, strbuf_text(&terms), hash, error);
}

static bool add_entry(cJSON *json, const struct tournament *tournament, const struct tournament_entry *entry,
                      struct error *error)
{
    char hash[SUBMISSION_HASH_SIZE];
    const bool hashed = !entry->digest && entry_has_files(entry);
    if (hashed && !hash_entry(tournament, entry, hash, error))
        return false;
    json_add_text(json, "name", entry->name);
    json_add_text(json, "digest", hashed ? hash : entry->digest ?: entry->submission ?: "");
    return true;
}

/* Of the original terms, the rest are for grading one program, and decide no game here. */
static bool add_terms(cJSON *json, const struct problem *problem, struct error *error)
{
    AUTO_JSON cJSON *terms = run_terms_read(problem, error);
    if (!terms)
        return false;
    json_add_text(json, "problem", problem->name);
    cJSON_AddItemToObject(json, "rules", rules_to_json(problem->rules));
    for (const char *const *key = (const char *const[]){"limits", "arguments", NULL}; *key; key++)
        cJSON_AddItemToObject(json, *key, cJSON_Duplicate(json_get(terms, *key), true) ?: cJSON_CreateNull());
    for (const cJSON *term = terms->child; term; term = term->next)
        if (!run_term_is_original(term->string))
            cJSON_AddItemToObject(json, term->string, cJSON_Duplicate(term, true));
    return true;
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
    for (const cJSON *item = kept->child; item && !out->length; item = item->next)
        if (!json_get(wanted, item->string))
            strbuf_printf(out, "its problem had \"%s\"", item->string);
}

/* Whether the entry's files still have the digest that the first release stored for them. */
static bool has_old_digest(const struct tournament *tournament, const struct tournament_entry *entry,
                           const char *stored)
{
    const struct limits *limits = tournament->grading.problem->limits;
    const double limit =
        2 * BOX_MB * fmax(limits[CLASS_NATIVE].submission_mb, limits[CLASS_PYTHON].submission_mb);
    if (strlen(stored) != HASH_LENGTH || entry->digest || entry->overrides || !entry_has_files(entry) ||
        entry->source.parts || (entry->source.weights && entry->source.weights->paths.count))
        return false;
    for (int skip_clutter = 0; skip_clutter < 2; skip_clutter++) {
        AUTO_STRBUF struct strbuf digest = {0};
        struct error unreadable;
        if (old_digest(&digest, entry->submission, limit, skip_clutter, &unreadable) &&
            strcmp(strbuf_text(&digest), stored) == 0)
            return true;
    }
    return false;
}

/* Replaces each such digest in `kept` by today's hash. Returns whether there was one. */
static bool migrate_digests(const struct tournament *tournament, const cJSON *kept, const cJSON *wanted)
{
    bool migrated = false;
    const struct tournament_entry *entry = tournament->spec.entries;
    for (const cJSON *now = json_get(wanted, "entries")->child; now; now = now->next, entry++) {
        const cJSON *before = find_entry(json_get(kept, "entries"), now);
        if (before && has_old_digest(tournament, entry, json_text(before, "digest")))
            migrated |=
                cJSON_SetValuestring((cJSON *)json_get(before, "digest"), json_text(now, "digest")) != NULL;
    }
    return migrated;
}

static cJSON *limits_without_speed(const cJSON *terms)
{
    const cJSON *limits = json_get(terms, "limits");
    cJSON *copy = cJSON_IsObject(limits) ? cJSON_Duplicate(limits, true) : cJSON_CreateObject();
    cJSON_DeleteItemFromObjectCaseSensitive(copy, "moves_per_second");
    return copy;
}

/* Once all games are played, a new speed limit changes only grades. `wanted` then gets the old limits. */
static void allow_new_speed_limit(struct tournament *tournament, const cJSON *kept, cJSON *wanted)
{
    AUTO_JSON cJSON *before = limits_without_speed(kept), *now = limits_without_speed(wanted);
    tournament->speed_limit_changed =
        cJSON_Compare(before, now, true) &&
        !cJSON_Compare(json_get(kept, "limits"), json_get(wanted, "limits"), true);
    if (tournament->speed_limit_changed)
        cJSON_ReplaceItemInObjectCaseSensitive(wanted, "limits",
                                               cJSON_Duplicate(json_get(kept, "limits"), true));
}

static bool read_manifest(struct tournament *tournament, cJSON **kept, struct error *error)
{
    const struct path path = tournament_path(tournament, TOURNAMENT_MANIFEST);
    struct grading *grading = &tournament->grading;
    if (access(path.text, F_OK) != 0)
        return grading->seeded || random_fresh_seed(&grading->seed, error);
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

bool tournament_open_folder(struct tournament *tournament, struct error *error)
{
    AUTO_JSON cJSON *kept = NULL;
    AUTO_JSON cJSON *wanted = cJSON_CreateObject();
    if (!file_make_folders(tournament->spec.folder, error) || !read_manifest(tournament, &kept, error) ||
        !describe(wanted, tournament, error))
        return false;
    tournament->grading.seeded = true;
    AUTO_STRBUF struct strbuf difference = {0};
    const bool finished = access(tournament_path(tournament, STANDINGS_FILE).text, F_OK) == 0;
    const bool migrated = kept && migrate_digests(tournament, kept, wanted);
    if (kept && finished)
        allow_new_speed_limit(tournament, kept, wanted);
    if (kept)
        explain_difference(&difference, kept, wanted);
    const struct path batches = tournament_path(tournament, "state/tables");
    if (difference.length) {
        /* Until a batch is played there is nothing to lose, and an entry may still be fixed. */
        if (finished || (rmdir(batches.text) != 0 && errno != ENOENT))
            return error_set(
                error,
                "%s holds another tournament: %s. To continue that one, give the same entries and "
                "options. For a new one, choose another folder",
                tournament->spec.folder, difference.data);
    }
    if ((difference.length || (tournament->spec.builds_afresh && rmdir(batches.text) == 0)) &&
        !forget_builds(tournament, kept, error))
        return false;
    return ((kept && !difference.length && !migrated) ||
            json_write_file(tournament_path(tournament, TOURNAMENT_MANIFEST).text, wanted, error)) &&
           file_make_folders(batches.text, error);
}
