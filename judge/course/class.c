#include "judge/course/class.h"

#include <math.h>

#include "judge/build/program.h"
#include "judge/course/views.h"
#include "judge/result/hand_marks.h"

static void student_free(struct student *student)
{
    free(student->id);
    free(student->name);
    free(student->subfolder);
    free(student->edited_feedback);
    cJSON_Delete(student->members);
    cJSON_Delete(student->hand_marks);
    fingerprints_free(&student->fingerprints);
    result_free(&student->result);
}

/* ---- A student's record ---- */

static bool read_time(const cJSON *json, const char *key, int64_t *time, struct error *error)
{
    struct datetime parsed = {0};
    if (*json_text(json, key) && !datetime_parse(json_text(json, key), NULL, DATES_UNKNOWN, &parsed, error))
        return error_prefix(error, "\"%s\"", key);
    *time = parsed.first;
    return true;
}

static struct hash read_hash(const cJSON *json, const char *key)
{
    struct hash hash;
    snprintf(hash.text, sizeof hash.text, "%s", json_text(json, key));
    return hash;
}

static bool read_record(const cJSON *json, struct student *student, struct error *error)
{
    int site = SITE_NONE;
    if (!json_get_choice(json, "layout", course_site_names, &site, error) ||
        !json_get_bool(json, "marked_late", &student->marked_late, error) ||
        !json_get_bool(json, "extended", &student->timing.extended, error) ||
        !read_time(json, "handed_in", &student->timing.handed_in, error) ||
        !read_time(json, "due", &student->timing.due, error))
        return false;
    student->site = site;
    if (cJSON_IsArray(json_get(json, "members")))
        student->members = cJSON_Duplicate(json_get(json, "members"), true);
    student->id = strdup(*json_text(json, "id") ? json_text(json, "id") : student->subfolder);
    student->name = strdup(json_text(json, "name"));
    student->submission_hash = read_hash(json, "stamp");
    student->problem_hashes.whole = read_hash(json, "problem_stamp");
    student->problem_hashes.without_speed_limit = read_hash(json, "problem_stamp_without_speed_limit");
    if (!fingerprints_read(json_text(json, "prints"), &student->fingerprints))
        return error_set(error, "\"prints\" is damaged");
    return (student->id && student->name) || error_no_memory(error);
}

static cJSON *record_to_json(const struct class *class, const struct student *student)
{
    const struct timing *timing = &student->timing;
    AUTO_STRBUF struct strbuf fingerprints = {0};
    fingerprints_write(&fingerprints, &student->fingerprints);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", RESULT_FOLDER_FORMAT);
    if (strcmp(student->id, student->subfolder) != 0)
        json_add_text(json, "id", student->id);
    json_add_text(json, "name", student->name);
    json_add_text(json, "layout", course_site_names[student->site]);
    if (student->members)
        cJSON_AddItemToObject(json, "members", cJSON_Duplicate(student->members, true));
    cJSON_AddBoolToObject(json, "marked_late", student->marked_late);
    json_add_text(json, "handed_in",
                  timing->handed_in ? datetime_write(timing->handed_in, class->zone).text : NULL);
    json_add_text(json, "due", timing->due ? datetime_write(timing->due, class->zone).text : NULL);
    cJSON_AddBoolToObject(json, "extended", timing->extended);
    json_add_text(json, "stamp", student->submission_hash.text);
    json_add_text(json, "problem_stamp", student->problem_hashes.whole.text);
    json_add_text(json, "problem_stamp_without_speed_limit",
                  student->problem_hashes.without_speed_limit.text);
    json_add_text(json, "prints", strbuf_text(&fingerprints));
    return json;
}

static bool load_student(const struct class *class, struct student *student, struct error *error)
{
    AUTO_JSON cJSON *record = result_folder_load(&class->folder, student->subfolder, &student->result, error);
    if (!record || !(read_record(record, student, error) ||
                     error_prefix(error, "%s", class_path(class, student, RECORD_FILE).text)))
        return error_prefix(error, "cannot read the result of %s (remove their folder to grade them again)",
                            student->subfolder);
    student->had_result = true;
    student->builtin = class->folder.kind == FOLDER_TOURNAMENT && !student->site &&
                       program_builtin_name(strbuf_text(&student->result.submission));
    student->grade_before = result_grade(&student->result);
    student->days_late = student->result.metrics.value[METRIC_DAYS_LATE];
    return true;
}

/*
 * A regrade writes the page first: until result.json changes, the next regrade sees that there is work to do.
 */
bool class_save_student(const struct class *class, struct student *student, struct error *error)
{
    const struct result_folder *folder = &class->folder;
    struct result *result = &student->result;
    AUTO_JSON cJSON *record = record_to_json(class, student);
    const bool saved =
        (!student->ran || result_folder_save_run(folder, student->subfolder, result, error)) &&
        views_save_feedback(class, student, error) &&
        result_folder_save_record(folder, student->subfolder, student->ran ? NULL : result, record, error);
    strbuf_free(&result->build_output);
    strbuf_free(&result->error_output);
    cleanup_fclose(&result->games);
    result->games = NULL;
    student->unsaved = !saved;
    return saved;
}

/* ---- The class ---- */

static int compare_students(const void *a, const void *b)
{
    return strverscmp(((const struct student *)a)->id, ((const struct student *)b)->id);
}

static bool check_size(size_t count, struct error *error)
{
    return count <= CLASS_STUDENT_LIMIT ||
           error_set(error, "a class can have at most %d students", CLASS_STUDENT_LIMIT);
}

static bool load_students(struct class *class, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!result_folder_list(&class->folder, &names, error) || !check_size(names.count, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        if (!vec_push(&class->students, (struct student){.subfolder = TAKE(names.item[i])}))
            return error_no_memory(error);
        if (!load_student(class, &class->students.item[i], error))
            return false;
    }
    vec_sort(&class->students, compare_students);
    return true;
}

bool class_open(const char *path, struct class *class, struct error *error)
{
    return result_folder_open(path, &class->folder, error) && load_students(class, error);
}

bool class_create(const char *path, enum folder_kind kind, struct class *class, struct error *error)
{
    return result_folder_create(path, kind, &class->folder, error) && load_students(class, error);
}

void class_close(struct class *class)
{
    FOREACH_STUDENT (student, class)
        student_free(student);
    vec_free(&class->students);
    zone_cleanup(&class->zone);
    result_folder_close(&class->folder);
    *class = (struct class){0};
}

static struct student *find_among(const struct class *class, size_t count, const char *id)
{
    const struct student key = {.id = (char *)id};
    return count ? bsearch(&key, class->students.item, count, sizeof key, compare_students) : NULL;
}

struct student *class_find(const struct class *class, const char *id)
{
    return find_among(class, class->students.count, id);
}

static bool check_same_person(const struct class *class, const struct student *student,
                              const struct handin *handin, struct error *error)
{
    if (student->site != handin->site)
        return error_set(error, "%s keeps %s from a %s download, and this one is %s: they may be two people",
                         class->folder.path, student->id, course_site_names[student->site],
                         course_site_names[handin->site]);
    return student->site != SITE_MOODLE || strcmp(student->name, handin->name) == 0 ||
           error_set(error,
                     "%s keeps participant %s as %s, and in this download that is %s. Give another "
                     "assignment its own --out, or if only the name has changed, delete %s/%s",
                     class->folder.path, student->id, student->name, handin->name,
                     result_folder_subfolders(class->folder.kind), student->subfolder);
}

bool class_add_download(struct class *class, const struct download *download, struct error *error)
{
    const size_t known = class->students.count;
    if (!check_size(download->handins.count, error))
        return false;
    for (size_t i = 0; i < download->handins.count; i++) {
        const struct handin *handin = &download->handins.item[i];
        struct student *student = find_among(class, known, handin->id);
        if (student && !check_same_person(class, student, handin, error))
            return false;
        if (!student) {
            if (!vec_push(&class->students, (struct student){.site = handin->site, .grade_before = NAN}))
                return error_no_memory(error);
            student = &class->students.item[class->students.count - 1];
            student->id = strdup(handin->id);
            student->subfolder = strdup(handin->id);
        }
        student->unsaved = !student->name || strcmp(student->name, handin->name) != 0 ||
                           student->marked_late != handin->marked_late;
        free(student->name);
        student->name = strdup(handin->name);
        student->marked_late = handin->marked_late;
        student->handin = handin;
        student->builtin = handin->path && program_builtin_name(handin->path);
        if (!student->id || !student->subfolder || !student->name)
            return error_no_memory(error);
    }
    vec_sort(&class->students, compare_students);
    return check_size(class->students.count, error);
}

bool class_regrade(struct class *class, struct error *error)
{
    FOREACH_STUDENT (student, class) {
        struct result *result = &student->result;
        if (!student->had_result)
            continue;
        student->unsaved |= regrade_result(result, &class->folder.rubric, student->days_late);
        student->unsaved |= (result->hand_marks || student->hand_marks) &&
                            !cJSON_Compare(result->hand_marks, student->hand_marks, true);
        if (!hand_marks_apply(result, &class->folder.rubric, student->hand_marks, error))
            return false;
    }
    return true;
}
