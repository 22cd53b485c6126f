#include "judge/course/class.h"

#include <fcntl.h>
#include <math.h>

#include "judge/course/views.h"
#include "judge/result/result_files.h"
#include "judge/support/checksums.h"
#include "validator/engine/random.h"
#include "validator/support/file.h"

#define CLASS_FILE "class.json"
#define STUDENT_FILE "student.json"
#define RUBRIC_FILE "rubric.json"

static const char *const state_names[] = {"grading", "regrading", "complete", NULL};
static const char *const setting_keys[] = {"due",   "zone",       "dates",   "encoding", "weights_name",
                                           "times", "extensions", "weights", "starter"};

struct class_path class_path(const struct class *class, const struct student *student, const char *name)
{
    struct class_path path;
    if (student)
        snprintf(path.text, sizeof path.text, "%s/students/%s/%s", class->folder, student->id, name);
    else
        snprintf(path.text, sizeof path.text, "%s/%s", class->folder, name);
    return path;
}

static void set_text(struct strbuf *text, const char *value)
{
    strbuf_free(text);
    strbuf_add_text(text, value);
}

/* Frees the JSON. */
static bool save_json(const char *path, cJSON *json, struct error *error)
{
    AUTO_JSON cJSON *own = json;
    return json_write_file(path, own, error);
}

/* ---- Students ---- */

static void student_free(struct student *student)
{
    free(student->id);
    free(student->name);
    free(student->edited_feedback);
    prints_free(&student->prints);
    result_free(&student->result);
}

static bool read_time(const cJSON *json, const char *key, int64_t *time, struct error *error)
{
    struct datetime moment = {0};
    if (*json_text(json, key) && !datetime_parse(json_text(json, key), NULL, DATES_UNKNOWN, &moment, error))
        return error_prefix(error, "\"%s\"", key);
    *time = moment.first;
    return true;
}

static bool read_student(const cJSON *json, struct student *student, struct error *error)
{
    int site = SITE_NONE;
    if (!json_check_format(json, CLASS_FORMAT, error) ||
        !json_get_choice(json, "layout", course_site_names, &site, error) ||
        !json_get_bool(json, "marked_late", &student->marked_late, error) ||
        !json_get_bool(json, "extended", &student->timing.extended, error) ||
        !read_time(json, "handed_in", &student->timing.handed_in, error) ||
        !read_time(json, "due", &student->timing.due, error))
        return false;
    student->site = site;
    student->name = strdup(json_text(json, "name"));
    snprintf(student->stamp, SUBMISSION_HASH_SIZE, "%s", json_text(json, "stamp"));
    snprintf(student->problem_stamp, SUBMISSION_HASH_SIZE, "%s", json_text(json, "problem_stamp"));
    if (!prints_read(json_text(json, "prints"), &student->prints))
        return error_set(error, "\"prints\" is damaged");
    return student->name || error_no_memory(error);
}

static bool load_student(const struct class *class, struct student *student, struct error *error)
{
    const struct class_path path = class_path(class, student, STUDENT_FILE);
    AUTO_JSON cJSON *json = json_read_file(path.text, RESULT_FILE_LIMIT, error);
    if (!json || !(read_student(json, student, error) || error_prefix(error, "%s", path.text)) ||
        !result_load(class_path(class, student, ".").text, &student->result, error))
        return error_prefix(error, "cannot read the result of %s (remove their folder to grade them again)",
                            student->id);
    student->had_result = true;
    student->grade_before = result_grade(&student->result);
    student->days_late = student->result.metrics.value[METRIC_DAYS_LATE];
    return true;
}

static int compare_students(const void *a, const void *b)
{
    return strverscmp(((const struct student *)a)->id, ((const struct student *)b)->id);
}

static bool make_room(struct class *class, size_t more, struct error *error)
{
    struct student *grown = reallocarray(class->student, class->count + more + 1, sizeof *grown);
    class->student = grown ?: class->student;
    return grown || error_no_memory(error);
}

static bool check_size(size_t count, struct error *error)
{
    return count <= CLASS_STUDENT_LIMIT ||
           error_set(error, "a class can have at most %d students", CLASS_STUDENT_LIMIT);
}

static bool load_students(struct class *class, struct error *error)
{
    AUTO_STRING_LIST struct string_list ids = {0};
    const struct class_path folder = class_path(class, NULL, "students");
    if ((access(folder.text, F_OK) == 0 && !download_list(folder.text, &ids, error)) ||
        !check_size(ids.count, error) || !make_room(class, ids.count, error))
        return false;
    for (size_t i = 0; i < ids.count; i++) {
        if (access(class_path(class, &(struct student){.id = ids.item[i]}, STUDENT_FILE).text, F_OK) != 0)
            continue;
        struct student *student = &class->student[class->count++];
        *student = (struct student){.id = TAKE(ids.item[i])};
        if (!load_student(class, student, error))
            return false;
    }
    qsort(class->student, class->count, sizeof *class->student, compare_students);
    return true;
}

bool class_add_download(struct class *class, const struct download *download, struct error *error)
{
    if (!check_size(download->count, error) || !make_room(class, download->count, error))
        return false;
    const size_t known = class->count;
    for (const struct handin *handin = download->handin; handin < download->handin + download->count;
         handin++) {
        struct student *student = bsearch(&(struct student){.id = handin->id}, class->student, known,
                                          sizeof *student, compare_students);
        if (student && student->site != handin->site)
            return error_set(error,
                             "%s keeps %s from a %s download, and this one is %s: they may be two people",
                             class->folder, student->id, course_site_names[student->site],
                             course_site_names[handin->site]);
        if (student && student->site == SITE_MOODLE && strcmp(student->name, handin->name) != 0)
            return error_set(error,
                             "%s keeps participant %s as %s, and in this download that is %s. Give another "
                             "assignment its own --out, or if only the name has changed, delete students/%s",
                             class->folder, student->id, student->name, handin->name, student->id);
        if (!student) {
            student = &class->student[class->count++];
            *student = (struct student){.id = strdup(handin->id), .site = handin->site, .grade_before = NAN};
        }
        student->stale = !student->name || strcmp(student->name, handin->name) != 0 ||
                         student->marked_late != handin->marked_late;
        free(student->name);
        student->name = strdup(handin->name);
        student->marked_late = handin->marked_late;
        student->handin = handin;
        if (!student->id || !student->name)
            return error_no_memory(error);
    }
    qsort(class->student, class->count, sizeof *class->student, compare_students);
    return check_size(class->count, error);
}

static cJSON *student_to_json(const struct class *class, const struct student *student)
{
    const struct timing *timing = &student->timing;
    AUTO_STRBUF struct strbuf prints = {0};
    prints_write(&prints, &student->prints);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", CLASS_FORMAT);
    json_add_text(json, "name", student->name);
    json_add_text(json, "layout", course_site_names[student->site]);
    cJSON_AddBoolToObject(json, "marked_late", student->marked_late);
    json_add_text(json, "handed_in",
                  timing->handed_in ? datetime_write(timing->handed_in, class->zone).text : NULL);
    json_add_text(json, "due", timing->due ? datetime_write(timing->due, class->zone).text : NULL);
    cJSON_AddBoolToObject(json, "extended", timing->extended);
    json_add_text(json, "stamp", student->stamp);
    json_add_text(json, "problem_stamp", student->problem_stamp);
    json_add_text(json, "prints", strbuf_text(&prints));
    return json;
}

/* A regrade writes the page first: until result.json changes, the next one sees that there is work to do. */
bool class_save_student(const struct class *class, struct student *student, struct error *error)
{
    struct result *result = &student->result;
    const struct class_path own = class_path(class, student, STUDENT_FILE);
    if (student->ran &&
        !(file_remove(own.text, error) && result_remove(class_path(class, student, "").text, error)))
        return false;
    const bool saved = (!student->ran || result_save(result, class_path(class, student, ".").text, error)) &&
                       views_save_feedback(class, student, error) &&
                       (student->ran || save_json(class_path(class, student, "result.json").text,
                                                  result_to_json(result), error)) &&
                       save_json(own.text, student_to_json(class, student), error);
    strbuf_free(&result->build_output);
    strbuf_free(&result->error_output);
    cleanup_fclose(&result->games);
    result->games = NULL;
    student->stale = !saved;
    return saved;
}

/* ---- The class ---- */

/* A lock of this kind is not passed on to the boxes' processes, so it goes the moment that the judge does. */
static bool take_lock(struct class *class, struct error *error)
{
    class->lock = fopen(class_path(class, NULL, ".lock").text, "ae");
    if (!class->lock)
        return error_errno(error, "cannot write in %s", class->folder);
    return fcntl(fileno(class->lock), F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 ||
           (errno != EAGAIN && errno != EACCES) ||
           error_set(error, "another tilejudge is at work in %s", class->folder);
}

static bool check_empty(const char *folder, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!file_make_folders(folder, error) || !download_list(folder, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (strncmp(names.item[i], CLASS_FILE ".", strlen(CLASS_FILE ".")) !=
            0) /* a draft that was cut off */
            return error_set(error, "%s holds other files (%s), and no class: choose a new folder", folder,
                             names.item[i]);
    return true;
}

static bool read_class(const cJSON *json, struct class *class, struct error *error)
{
    int state = CLASS_GRADING;
    if (!json_check_format(json, CLASS_FORMAT, error) ||
        !json_get_choice(json, "state", state_names, &state, error))
        return false;
    class->state = state;
    set_text(&class->problem_name, json_text(json, "problem"));
    set_text(&class->problem_folder, json_text(json, "problem_folder"));
    class->seed = strtoull(json_text(json, "seed"), NULL, 10);
    for (int setting = 0; setting < SETTINGS; setting++)
        set_text(&class->settings[setting], json_text(json, setting_keys[setting]));
    return true;
}

bool class_open(const char *folder, bool create, struct class *class, struct error *error)
{
    class->folder = strdup(folder);
    if (!class->folder)
        return error_no_memory(error);
    for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/';)
        class->folder[--end] = '\0';
    const struct class_path path = class_path(class, NULL, CLASS_FILE);
    if (access(path.text, F_OK) != 0 &&
        !(create
              ? check_empty(folder, error)
              : error_set(error, "%s is not a folder that grade-all wrote: it has no " CLASS_FILE, folder)))
        return false;
    if (!take_lock(class, error))
        return false;
    class->is_new = access(path.text, F_OK) != 0;
    if (class->is_new)
        return random_fresh_seed(&class->seed, error);
    AUTO_JSON cJSON *json = json_read_file(path.text, JSON_FILE_LIMIT, error);
    return json && (read_class(json, class, error) || error_prefix(error, "%s", path.text)) &&
           load_students(class, error);
}

void class_close(struct class *class)
{
    FOREACH_STUDENT (student, class)
        student_free(student);
    free(class->student);
    free(class->folder);
    cleanup_fclose(&class->lock);
    strbuf_free(&class->problem_name);
    strbuf_free(&class->problem_folder);
    for (int setting = 0; setting < SETTINGS; setting++)
        strbuf_free(&class->settings[setting]);
    rubric_free(&class->rubric);
    strbuf_free(&class->rubric_text);
    zone_cleanup(&class->zone);
    string_list_free(&class->notes);
    *class = (struct class){0};
}

bool class_set(struct class *class, enum setting setting, const char *value, struct error *error)
{
    if (!value)
        return true;
    const bool none = strcmp(value, "none") == 0, is_path = !none && setting >= SETTING_TIMES;
    AUTO_FREE char *path = is_path ? realpath(value, NULL) : NULL;
    if (is_path && !path)
        return error_errno(error, "%s", value);
    set_text(&class->settings[setting], none ? "" : path ?: value);
    return !class->settings[setting].failed || error_no_memory(error);
}

const char *class_setting(const struct class *class, enum setting setting)
{
    return class->settings[setting].length ? class->settings[setting].data : NULL;
}

bool class_set_problem(struct class *class, const struct problem *problem, struct error *error)
{
    if (!class->is_new && strcmp(strbuf_text(&class->problem_name), problem->name) != 0)
        return error_set(error, "%s holds grades for %s, not %s", class->folder,
                         strbuf_text(&class->problem_name), problem->name);
    class->problem = problem;
    set_text(&class->problem_name, problem->name);
    set_text(&class->problem_folder, problem->folder);
    return true;
}

static bool is_rubric_in_force(const struct class *class, const struct strbuf *text)
{
    return text->length == class->rubric_text.length &&
           memcmp(text->data, class->rubric_text.data, text->length) == 0;
}

bool class_read_rubric(struct class *class, const char *path, struct error *error)
{
    char latest[PATH_MAX + sizeof RUBRIC_FILE];
    snprintf(latest, sizeof latest, "%s/" RUBRIC_FILE, class->problem->folder);
    const struct class_path kept = class_path(class, NULL, RUBRIC_FILE);
    const char *chosen = path ?: class->count && access(kept.text, F_OK) == 0 ? kept.text : latest;
    AUTO_STRBUF struct strbuf text = {0};
    if (!problem_read_rubric(class->problem, chosen, &class->rubric, error) ||
        !file_read(chosen, JSON_FILE_LIMIT, &class->rubric_text, error) ||
        !file_read(latest, JSON_FILE_LIMIT, &text, error))
        return false;
    AUTO_FREE char *real_chosen = realpath(chosen, NULL), *real_kept = realpath(kept.text, NULL);
    class->rubric_is_kept = real_chosen && real_kept && strcmp(real_chosen, real_kept) == 0;
    if (!path && !is_rubric_in_force(class, &text))
        string_list_printf(
            &class->notes,
            "The class keeps its own rubric, and the problem's now differs. To see what that would "
            "change: tilejudge regrade %s --rubric %s",
            class->folder, latest);
    return true;
}

bool class_check_edits(const struct class *class, struct error *error)
{
    const struct class_path kept = class_path(class, NULL, RUBRIC_FILE);
    AUTO_STRBUF struct strbuf text = {0};
    enum checksum_state state;
    if (!checksums_check(class->folder, GRADES_FILE, error) ||
        !checksums_state(class->folder, RUBRIC_FILE, &state, error) ||
        (state == CHECKSUM_EDITED && !file_read(kept.text, JSON_FILE_LIMIT, &text, error)))
        return false;
    return state != CHECKSUM_EDITED || is_rubric_in_force(class, &text) ||
           error_set(error,
                     "%s was edited, and another rubric would replace it. To use your edits, run regrade "
                     "with --rubric %s. "
                     "To use the other rubric, rename or remove the edited file",
                     kept.text, kept.text);
}

/* A rubric that was edited in place stays marked as edited, because it may be the only copy. */
bool class_save(struct class *class, enum class_state state, struct error *error)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", CLASS_FORMAT);
    json_add_text(json, "problem", strbuf_text(&class->problem_name));
    json_add_text(json, "problem_folder", strbuf_text(&class->problem_folder));
    json_add_seed(json, "seed", class->seed);
    json_add_text(json, "state", state_names[class->state = state]);
    for (int setting = 0; setting < SETTINGS; setting++)
        json_add_text(json, setting_keys[setting], class_setting(class, setting));
    return save_json(class_path(class, NULL, CLASS_FILE).text, json, error) &&
           (state == CLASS_COMPLETE || class->rubric_is_kept ||
            checksums_write(class->folder, RUBRIC_FILE, &class->rubric_text, &class->notes, error));
}
