#include "judge/course/batch.h"

#include <math.h>
#include <pthread.h>

#include "judge/author/solution_base.h"
#include "judge/author/starter.h"
#include "judge/course/views.h"
#include "validator/support/file.h"
#include "validator/support/suggest.h"
#include "validator/support/thread_pool.h"

struct session {
    const struct batch *batch;
    struct grading grading;
    char problem_stamp[SUBMISSION_HASH_SIZE];
    bool problem_changed; /* all kept results are of another problem.json, and no --again takes the new one */
    pthread_mutex_t lock; /* over the rest */
    size_t done;
    bool failed;
    struct error *error;
};

void batch_regrade(struct class *class)
{
    FOREACH_STUDENT (student, class)
        if (student->had_result)
            student->stale |= regrade_result(&student->result, &class->rubric, student->days_late).changed;
}

/* ---- One student ---- */

/* The judge's own failure is always tried again, unless only the rubric failed. */
static bool is_wanted_again(const struct batch *batch, const struct student *student)
{
    const struct result *result = &student->result;
    return (result->verdict == VERDICT_JE && !result->rubric_failed) ||
           (batch->again &&
            (suggest_find("all", batch->again) >= 0 || suggest_find(student->id, batch->again) >= 0 ||
             suggest_find(verdict_names[result->verdict], batch->again) >= 0));
}

static void name_submission(const struct handin *handin, struct result *result)
{
    AUTO_STRING_LIST struct string_list names = {0};
    string_list_add_all(&names, &handin->parts.names);
    string_list_add_all(&names, &handin->weights.names);
    strbuf_free(&result->submission);
    string_list_write_series(&result->submission, &names, 6);
}

/* `result` has what came of opening the submission. */
static void run_student(const struct session *session, struct submission *submission,
                        const struct student *student, struct result *result)
{
    struct grading grading = session->grading;
    grading.days_late = student->days_late;
    grade_opened(&grading, submission, "", result);
    name_submission(student->handin, result);
    result_apply_rubric(result, &session->batch->class->rubric);
}

/* Leaves the result empty. */
static void keep_run(const struct session *session, const struct submission *submission,
                     struct result *result, struct student *student)
{
    result_free(&student->result);
    student->result = *result;
    *result = (struct result){0};
    prints_free(&student->prints);
    prints_add_project(&student->prints, &submission->files);
    prints_seal(&student->prints);
    memcpy(student->problem_stamp, session->problem_stamp, SUBMISSION_HASH_SIZE);
    student->ran = student->stale = true;
}

/* The stamp is of the files as they would be graded, so a fresh download of the same work changes nothing. */
static bool grade_student(const struct session *session, struct student *student, struct error *error)
{
    const struct grading *grading = &session->grading;
    AUTO_SUBMISSION struct submission submission = {0};
    AUTO_RESULT struct result result = {0};
    AUTO_STRBUF struct strbuf terms = {0};
    char stamp[SUBMISSION_HASH_SIZE] = "";
    const struct submission_source source = {.parts = &student->handin->parts,
                                             .one_project = !student->handin->site,
                                             .weights = &student->handin->weights,
                                             .weights_name =
                                                 class_setting(session->batch->class, SETTING_WEIGHTS_NAME)};
    submission_open(&submission, &source, grading, &result);
    strbuf_printf(&terms, "%lu %d %d %s", (unsigned long)grading->seed, grading->games,
                  grading->tier == BOX_TIER_NONE, strbuf_text(&result.message));
    if (!submission_hash(&submission.files, strbuf_text(&terms), stamp, error))
        result_set_verdict(&result, VERDICT_JE, "The judge could not read the submission: %s.",
                           error->message);
    /* A full disk must not cost anyone a grade that they already have. */
    const bool has_grade = student->had_result && student->result.verdict != VERDICT_JE;
    if (result.verdict == VERDICT_JE && has_grade)
        return error_set(error, "cannot tell whether the work of %s has changed (%s)", student->id,
                         strbuf_text(&result.message));
    const bool same = student->had_result && strcmp(stamp, student->stamp) == 0;
    const bool again = is_wanted_again(session->batch, student);
    if (same && !again)
        return true;
    if (session->problem_changed)
        return error_set(
            error,
            "problem.json has changed, so %s would not be graded under the same limits as the others. "
            "Restore problem.json, or run everybody again with --again all",
            student->id);
    run_student(session, &submission, student, &result);
    if (again && has_grade && result.verdict == VERDICT_JE && !result.rubric_failed)
        return error_set(error, "cannot run the work of %s again, so its grade stays (%s)", student->id,
                         strbuf_text(&result.message));
    memcpy(student->stamp, stamp, SUBMISSION_HASH_SIZE);
    keep_run(session, &submission, &result, student);
    return true;
}

/* ---- All of them ---- */

/* It is true whatever happens, so that one student's trouble stops nobody else. */
static bool take_student(void *context, size_t index, struct error *error)
{
    struct session *session = context;
    const struct batch *batch = session->batch;
    struct student *student = &batch->class->student[index];
    const bool saved = (!student->handin || grade_student(session, student, error)) &&
                       (!student->stale || class_save_student(batch->class, student, error));
    pthread_mutex_lock(&session->lock);
    if (!saved && !session->failed)
        *session->error = *error;
    session->failed |= !saved;
    session->done++;
    if (batch->finished && saved)
        batch->finished(batch->context, student, session->done);
    pthread_mutex_unlock(&session->lock);
    return true;
}

static int count_jobs(const struct batch *batch)
{
    if (batch->jobs)
        return batch->jobs;
    double largest_mb = 1;
    for (int i = 0; i < LANGUAGE_CLASSES; i++)
        largest_mb = fmax(largest_mb, batch->class->problem->limits[i].memory_mb);
    const double memory_mb = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / BOX_MB;
    const int count = usable_cores();
    return (int)fmax(1, fmin(fmin(count, BATCH_JOB_LIMIT), memory_mb / largest_mb));
}

static bool stamp_problem(const struct problem *problem, char stamp[SUBMISSION_HASH_SIZE],
                          struct error *error)
{
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/problem.json", problem->folder);
    AUTO_JSON cJSON *json = json_read_file(path, JSON_FILE_LIMIT, error);
    if (!json)
        return false;
    AUTO_STRBUF struct strbuf text = {0};
    cJSON_DeleteItemFromObjectCaseSensitive(json, "title");
    json_print(&text, json);
    return submission_hash(&(struct inventory){0}, strbuf_text(&text), stamp, error);
}

/* ---- Sources in common ---- */

static bool add_starter(const struct grading *grading, const char *name, struct prints *prints,
                        struct error *error)
{
    AUTO_BUNDLE struct bundle bundle = {0};
    if (!starter_make(grading->problem, name, &bundle, error))
        return false;
    FOREACH_ELEMENT (file, &bundle) {
        const struct language *language = languages_of_file(grading->languages, file->path);
        if (strcmp(file->path, STATEMENT_FILE) != 0 &&
            !memchr(strbuf_text(&file->content), 0, file->content.length))
            prints_add(prints, &file->content, language && language->class == CLASS_PYTHON);
    }
    return true;
}

static bool add_handed_out(const struct grading *grading, const char *path, struct prints *prints,
                           struct error *error)
{
    AUTO_SUBMISSION struct submission submission = {0};
    AUTO_RESULT struct result result = {0};
    const bool read =
        submission_open(&submission, &(struct submission_source){.path = path}, grading, &result);
    prints_add_project(prints, &submission.files);
    return read || error_set(error, "cannot read the starter %s. %s", path, strbuf_text(&result.message));
}

static bool read_starters(const struct session *session, struct prints *prints, struct error *error)
{
    const char *handed_out = class_setting(session->batch->class, SETTING_STARTER);
    AUTO_STRING_LIST struct string_list languages = {0};
    starter_languages(session->grading.problem, &languages);
    for (size_t i = 0; i < languages.count; i++)
        if (!add_starter(&session->grading, languages.item[i], prints, error))
            return false;
    if (handed_out && !add_handed_out(&session->grading, handed_out, prints, error))
        return false;
    prints_seal(prints);
    return true;
}

static bool compare_sources(struct class *class, const struct prints *starter, struct error *error)
{
    AUTO_FREE const struct prints **sets = calloc(class->count + 1, sizeof(const struct prints *));
    AUTO_FREE struct likeness *found = calloc(class->count + 1, sizeof *found);
    for (size_t i = 0; sets && i < class->count; i++)
        sets[i] = &class->student[i].prints;
    if (!sets || !found || !likeness_find(sets, class->count, starter, found))
        return error_no_memory(error);
    for (size_t i = 0; i < class->count; i++)
        class->student[i].likeness = found[i];
    return true;
}

/* Counts the grades that were given under this problem.json, or else those under any other. */
static size_t count_grades(const struct class *class, const char *problem_stamp, bool same)
{
    size_t count = 0;
    FOREACH_STUDENT (student, class)
        count += *student->problem_stamp && student->result.verdict != VERDICT_JE &&
                 (strcmp(student->problem_stamp, problem_stamp) == 0) == same;
    return count;
}

static void note_older(struct class *class, const char *problem_stamp)
{
    const size_t older = count_grades(class, problem_stamp, false);
    if (older)
        string_list_printf(
            &class->notes,
            "problem.json has changed since %zu of the %zu results were made, and they keep its old "
            "limits. To run them again: grade-all --again all",
            older, class->count);
}

bool batch_note_older(struct class *class, struct error *error)
{
    char stamp[SUBMISSION_HASH_SIZE];
    if (!stamp_problem(class->problem, stamp, error))
        return false;
    note_older(class, stamp);
    return true;
}

static void note_absent(struct class *class)
{
    AUTO_STRING_LIST struct string_list absent = {0};
    FOREACH_STUDENT (student, class)
        if (!student->handin)
            student_list(&absent, student);
    if (absent.count < class->count)
        roll_note(&class->notes, "Not in this download, so their earlier results are kept", &absent);
}

static void note_edited_feedback(struct class *class)
{
    AUTO_STRING_LIST struct string_list kept = {0};
    FOREACH_STUDENT (student, class)
        if (student->edited_feedback)
            string_list_add(&kept, student->edited_feedback);
    roll_note(&class->notes, "Feedback pages with your edits were written anew. Your versions are kept as",
              &kept);
}

bool batch_run(const struct batch *batch, struct error *error)
{
    struct class *class = batch->class;
    struct session session = {.batch = batch,
                              .grading = {.problem = class->problem,
                                          .languages = batch->languages,
                                          .tier = batch->tier,
                                          .hidden = batch->hidden,
                                          .unpack = solution_unpack,
                                          .seed = class->seed,
                                          .seeded = true,
                                          .games = batch->games,
                                          .threads = 1},
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .error = error};
    AUTO(prints_free) struct prints starter = {0};
    if (!stamp_problem(class->problem, session.problem_stamp, error) ||
        !read_starters(&session, &starter, error) ||
        !class_save(class, batch->regrading ? CLASS_REGRADING : CLASS_GRADING, error))
        return false;
    session.problem_changed = !(batch->again && *batch->again) &&
                              count_grades(class, session.problem_stamp, false) &&
                              !count_grades(class, session.problem_stamp, true);
    atomic_bool halt = false;
    if (!thread_pool_run(&(struct thread_jobs){class->count, count_jobs(batch), take_student,
                                               .context = &session, .halt = &halt},
                         error))
        return false;
    note_older(class, session.problem_stamp);
    note_absent(class);
    note_edited_feedback(class);
    return !session.failed && compare_sources(class, &starter, error) && views_save_class(class, error) &&
           class_save(class, CLASS_COMPLETE, error);
}
