#include "judge/result/result_folder.h"

#include <fcntl.h>

#include "judge/result/result_files.h"
#include "judge/support/checksums.h"
#include "judge/support/clutter.h"
#include "judge/support/listing.h"
#include "validator/engine/random.h"
#include "validator/support/file.h"

/* The marker is the first file that is written, and tells the kinds apart. */
static const struct layout {
    const char *noun, *command, *marker, *manifest, *subfolders;
} layouts[] = {
    [FOLDER_CLASS] = {"class", "grade-all", "class.json", "class.json", "students"},
    [FOLDER_TOURNAMENT] = {"tournament", "tournament", TOURNAMENT_MANIFEST, "state/folder.json", "entrants"},
};

static const char *const state_names[] = {"grading", "regrading", "complete", NULL};
static const char *const setting_keys[] = {"due",          "zone",  "dates",      "encoding",
                                           "weights_name", "times", "extensions", "weights",
                                           "starter",      "marks", "groups",     "overrides"};

const char *result_folder_noun(enum folder_kind kind)
{
    return layouts[kind].noun;
}

const char *result_folder_subfolders(enum folder_kind kind)
{
    return layouts[kind].subfolders;
}

struct path result_folder_path(const struct result_folder *folder, const char *student, const char *name)
{
    return student ? path_printf("%s/%s/%s/%s", folder->path, layouts[folder->kind].subfolders, student, name)
                   : path_join(folder->path, name);
}

static bool has_file(const struct result_folder *folder, const char *student, const char *name)
{
    return access(result_folder_path(folder, student, name).text, F_OK) == 0;
}

static void set_text(struct strbuf *text, const char *value)
{
    strbuf_free(text);
    strbuf_add_text(text, value);
}

/* ---- Opening ---- */

bool result_folder_exists(const char *path, enum folder_kind *kind)
{
    for (*kind = 0; *kind < COUNT_OF(layouts); (*kind)++)
        if (access(path_join(path, layouts[*kind].marker).text, F_OK) == 0)
            return true;
    return false;
}

/* The boxes' processes do not inherit a lock of this kind, so it is released as soon as the judge ends. */
static bool take_lock(struct result_folder *folder, struct error *error)
{
    folder->lock = fopen(result_folder_path(folder, NULL, ".lock").text, "ae");
    if (!folder->lock)
        return error_errno(error, "cannot write in %s", folder->path);
    return fcntl(fileno(folder->lock), F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 ||
           (errno != EAGAIN && errno != EACCES) ||
           error_set(error, "another tilejudge is at work in %s", folder->path);
}

/* Hidden files, clutter and a draft of the marker that a kill left behind do not count. */
static bool check_empty(const char *path, const struct layout *layout, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    const struct path draft = path_printf("%s.", layout->marker);
    if (!file_make_folders(path, error))
        return false;
    if (!listing_read_without_clutter(AT_FDCWD, path, RESULT_FOLDER_ENTRY_LIMIT, &names))
        return error_errno(error, "%s", path);
    for (size_t i = 0; i < names.count; i++)
        if (*names.item[i] != '.' && strncmp(names.item[i], draft.text, strlen(draft.text)) != 0)
            return error_set(error, "%s holds other files (%s), and no %s: choose a new or empty folder",
                             path, names.item[i], layout->noun);
    return true;
}

static bool read_manifest(const cJSON *json, struct result_folder *folder, struct error *error)
{
    int state = folder->state;
    if (!json_check_format(json, RESULT_FOLDER_FORMAT, error) ||
        !json_get_choice(json, "state", state_names, &state, error) ||
        !json_get_bool(json, "custom_rubric", &folder->rubric_is_custom, error))
        return false;
    folder->state = state;
    set_text(&folder->problem_name, json_text(json, "problem"));
    set_text(&folder->problem_path, json_text(json, "problem_folder"));
    folder->seed = strtoull(json_text(json, "seed"), NULL, 10);
    for (int setting = 0; setting < SETTINGS; setting++)
        set_text(&folder->settings[setting], json_text(json, setting_keys[setting]));
    return true;
}

/* A tournament of the first release has no manifest. Its tournament.json has the problem and the seed. */
static bool lock_and_read(const char *path, enum folder_kind kind, struct result_folder *folder,
                          struct error *error)
{
    const struct layout *layout = &layouts[kind];
    folder->kind = kind;
    folder->path = strdup(path);
    if (!folder->path)
        return error_no_memory(error);
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/';)
        folder->path[--end] = '\0';
    if (!take_lock(folder, error))
        return false;
    folder->is_new = !has_file(folder, NULL, layout->marker);
    if (folder->is_new)
        return random_fresh_seed(&folder->seed, error);
    folder->has_manifest = has_file(folder, NULL, layout->manifest);
    if (!folder->has_manifest && has_file(folder, NULL, STANDINGS_FILE))
        folder->state = FOLDER_COMPLETE;
    const struct path file =
        result_folder_path(folder, NULL, folder->has_manifest ? layout->manifest : layout->marker);
    AUTO_JSON cJSON *json = json_read_file(file.text, JSON_FILE_LIMIT, error);
    AUTO_STRING_LIST struct string_list students = {0};
    if (!json || !(read_manifest(json, folder, error) || error_prefix(error, "%s", file.text)) ||
        !result_folder_list(folder, &students, error))
        return false;
    folder->has_results = students.count;
    return true;
}

bool result_folder_open(const char *path, struct result_folder *folder, struct error *error)
{
    enum folder_kind kind;
    if (!result_folder_exists(path, &kind))
        return error_set(error,
                         "%s is not a folder that grade-all or tournament wrote: it has no class.json and "
                         "no " TOURNAMENT_MANIFEST,
                         path);
    return lock_and_read(path, kind, folder, error);
}

bool result_folder_create(const char *path, enum folder_kind kind, struct result_folder *folder,
                          struct error *error)
{
    const bool exists = access(path_join(path, layouts[kind].marker).text, F_OK) == 0;
    return (exists || check_empty(path, &layouts[kind], error)) && lock_and_read(path, kind, folder, error);
}

void result_folder_close(struct result_folder *folder)
{
    free(folder->path);
    cleanup_fclose(&folder->lock);
    strbuf_free(&folder->problem_name);
    strbuf_free(&folder->problem_path);
    for (int setting = 0; setting < SETTINGS; setting++)
        strbuf_free(&folder->settings[setting]);
    rubric_free(&folder->rubric);
    strbuf_free(&folder->rubric_text);
    string_list_free(&folder->notes);
    *folder = (struct result_folder){0};
}

bool result_folder_check_state(const struct result_folder *folder, enum folder_state least,
                               struct error *error)
{
    return (folder->state >= least && folder->has_results) ||
           error_set(error, "%s has not finished in %s: run it again first",
                     folder->state == FOLDER_REGRADING ? "regrade --apply" : layouts[folder->kind].command,
                     folder->path);
}

/* ---- The settings, the problem and the rubric ---- */

bool result_folder_set(struct result_folder *folder, enum setting setting, const char *value,
                       struct error *error)
{
    if (!value)
        return true;
    const bool none = strcmp(value, "none") == 0, is_path = !none && setting >= SETTING_TIMES;
    AUTO_FREE char *path = is_path ? realpath(value, NULL) : NULL;
    if (is_path && !path)
        return error_errno(error, "%s", value);
    set_text(&folder->settings[setting], none ? "" : path ?: value);
    return !folder->settings[setting].failed || error_no_memory(error);
}

const char *result_folder_setting(const struct result_folder *folder, enum setting setting)
{
    return folder->settings[setting].length ? folder->settings[setting].data : NULL;
}

bool result_folder_set_problem(struct result_folder *folder, const struct problem *problem,
                               struct error *error)
{
    folder->same_problem = strcmp(strbuf_text(&folder->problem_name), problem->name) == 0;
    if (folder->has_results && !folder->same_problem)
        return error_set(error, "%s holds grades for %s, not %s", folder->path,
                         strbuf_text(&folder->problem_name), problem->name);
    folder->problem = problem;
    set_text(&folder->problem_name, problem->name);
    set_text(&folder->problem_path, problem->folder);
    return true;
}

static bool is_rubric_in_force(const struct result_folder *folder, const struct strbuf *text)
{
    return text->length == folder->rubric_text.length &&
           memcmp(text->data, folder->rubric_text.data, text->length) == 0;
}

static bool chooses_stored_rubric(const struct result_folder *folder, enum rubric_choice choice,
                                  enum checksum_state state)
{
    if (choice == RUBRIC_LATEST || !folder->has_manifest || !folder->same_problem ||
        !has_file(folder, NULL, RUBRIC_FILE))
        return false;
    return state == CHECKSUM_EDITED || folder->rubric_is_custom ||
           (choice == RUBRIC_IN_FORCE && folder->has_results);
}

bool result_folder_read_rubric(struct result_folder *folder, const char *path, enum rubric_choice choice,
                               struct error *error)
{
    const struct path latest = path_join(folder->problem->folder, RUBRIC_FILE),
                      stored = result_folder_path(folder, NULL, RUBRIC_FILE);
    enum checksum_state state;
    if (!checksums_state(folder->path, RUBRIC_FILE, &state, error))
        return false;
    const char *chosen = path ?: chooses_stored_rubric(folder, choice, state) ? stored.text : latest.text;
    AUTO_STRBUF struct strbuf latest_text = {0};
    if (!problem_read_rubric(folder->problem, chosen, &folder->rubric, error) ||
        !file_read(chosen, JSON_FILE_LIMIT, &folder->rubric_text, error) ||
        !file_read(latest.text, JSON_FILE_LIMIT, &latest_text, error))
        return false;
    AUTO_FREE char *real_chosen = realpath(chosen, NULL), *real_stored = realpath(stored.text, NULL);
    const bool differs = !is_rubric_in_force(folder, &latest_text);
    folder->rubric_is_stored = real_chosen && real_stored && strcmp(real_chosen, real_stored) == 0;
    folder->rubric_is_custom = differs && (path || folder->rubric_is_custom);
    if (!path && differs)
        string_list_printf(&folder->notes,
                           "The %s keeps its own rubric, and the problem's now differs. To see what that "
                           "would change: tilejudge regrade %s --rubric %s",
                           layouts[folder->kind].noun, folder->path, latest.text);
    return true;
}

bool result_folder_check_edits(const struct result_folder *folder, struct error *error)
{
    const struct path stored = result_folder_path(folder, NULL, RUBRIC_FILE);
    AUTO_STRBUF struct strbuf text = {0};
    enum checksum_state state;
    if (!checksums_check(folder->path, GRADES_FILE, error) ||
        !checksums_state(folder->path, RUBRIC_FILE, &state, error) ||
        (state == CHECKSUM_EDITED && !file_read(stored.text, JSON_FILE_LIMIT, &text, error)))
        return false;
    return state != CHECKSUM_EDITED || is_rubric_in_force(folder, &text) ||
           error_set(error,
                     "%s was edited, and another rubric would replace it. To use your edits, run regrade "
                     "with --rubric %s. To use the other rubric, rename or remove the edited file",
                     stored.text, stored.text);
}

/* A rubric that was edited in place stays marked as edited, because it may be the only copy. */
bool result_folder_save(struct result_folder *folder, enum folder_state state, struct error *error)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    folder->state = state;
    cJSON_AddNumberToObject(json, "format", RESULT_FOLDER_FORMAT);
    json_add_text(json, "problem", strbuf_text(&folder->problem_name));
    json_add_text(json, "problem_folder", strbuf_text(&folder->problem_path));
    json_add_seed(json, "seed", folder->seed);
    json_add_text(json, "state", state_names[state]);
    cJSON_AddBoolToObject(json, "custom_rubric", folder->rubric_is_custom);
    for (int setting = 0; setting < SETTINGS; setting++)
        json_add_text(json, setting_keys[setting], result_folder_setting(folder, setting));
    const struct path manifest = result_folder_path(folder, NULL, layouts[folder->kind].manifest);
    return (folder->kind == FOLDER_CLASS ||
            file_make_folders(result_folder_path(folder, NULL, "state").text, error)) &&
           json_write_file(manifest.text, json, error) &&
           (state == FOLDER_COMPLETE || folder->rubric_is_stored ||
            checksums_write(folder->path, RUBRIC_FILE, &folder->rubric_text, &folder->notes, error));
}

/* ---- Students ---- */

/*
 * A tournament of the first release has results with no records. In a half-done one, a result with no record
 * was cut short by a kill, and is written again.
 */
static const char *last_file(const struct result_folder *folder)
{
    return folder->kind == FOLDER_TOURNAMENT && folder->state != FOLDER_GRADING ? "result.json" : RECORD_FILE;
}

bool result_folder_list(const struct result_folder *folder, struct string_list *students, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    const struct path path = result_folder_path(folder, NULL, layouts[folder->kind].subfolders);
    if (!listing_read_some(AT_FDCWD, path.text, NULL, RESULT_FOLDER_ENTRY_LIMIT, &names) && errno != ENOENT)
        return error_errno(error, "%s", path.text);
    if (names.count > RESULT_FOLDER_ENTRY_LIMIT)
        return error_set(error, "%s has more than the limit of %d entries", path.text,
                         RESULT_FOLDER_ENTRY_LIMIT);
    for (size_t i = 0; i < names.count; i++)
        if (*names.item[i] != '.' && has_file(folder, names.item[i], last_file(folder)))
            string_list_add(students, names.item[i]);
    return !students->failed || error_no_memory(error);
}

/*
 * For such a result. A subfolder that ends in "~N" belongs to the Nth entry, whose name did not fit a folder.
 */
static cJSON *make_record(const struct result_folder *folder, const char *student, struct error *error)
{
    const char *mark = strrchr(student, '~');
    const struct path path = result_folder_path(folder, NULL, TOURNAMENT_MANIFEST);
    AUTO_JSON cJSON *terms = mark ? json_read_file(path.text, JSON_FILE_LIMIT, error) : NULL;
    if (mark && !terms)
        return NULL;
    cJSON *record = cJSON_CreateObject();
    cJSON_AddNumberToObject(record, "format", RESULT_FOLDER_FORMAT);
    if (mark)
        json_add_text(record, "id",
                      json_text(cJSON_GetArrayItem(json_get(terms, "entries"), atoi(mark + 1) - 1), "name"));
    if (!record)
        (void)error_no_memory(error);
    return record;
}

cJSON *result_folder_load(const struct result_folder *folder, const char *student, struct result *result,
                          struct error *error)
{
    const struct path path = result_folder_path(folder, student, RECORD_FILE);
    AUTO_JSON cJSON *record = has_file(folder, student, RECORD_FILE)
                                  ? json_read_file(path.text, RESULT_FILE_LIMIT, error)
                                  : make_record(folder, student, error);
    const bool loaded =
        record &&
        (json_check_format(record, RESULT_FOLDER_FORMAT, error) || error_prefix(error, "%s", path.text)) &&
        result_load(result_folder_path(folder, student, ".").text, result, error);
    return loaded ? TAKE(record) : NULL;
}

bool result_folder_save_run(const struct result_folder *folder, const char *student,
                            const struct result *result, struct error *error)
{
    return file_remove(result_folder_path(folder, student, RECORD_FILE).text, error) &&
           result_remove(result_folder_path(folder, student, "").text, error) &&
           result_save(result, result_folder_path(folder, student, ".").text, error);
}

bool result_folder_save_record(const struct result_folder *folder, const char *student,
                               const struct result *regraded, const cJSON *record, struct error *error)
{
    AUTO_JSON cJSON *json = regraded ? result_to_json(regraded) : NULL;
    return (!regraded ||
            json_write_file(result_folder_path(folder, student, "result.json").text, json, error)) &&
           json_write_file(result_folder_path(folder, student, RECORD_FILE).text, record, error);
}
