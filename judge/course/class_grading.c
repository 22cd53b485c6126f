#include "judge/course/class_grading.h"

#include <math.h>
#include <pthread.h>
#include <semaphore.h>

#include "judge/author/solution_base.h"
#include "judge/author/starter.h"
#include "judge/build/overrides.h"
#include "judge/build/requirements_check.h"
#include "judge/course/problem_version.h"
#include "judge/course/views.h"
#include "judge/grading.h"
#include "judge/result/hand_marks.h"
#include "validator/support/suggest.h"
#include "validator/support/thread_pool.h"

struct session {
    const struct class_grading *request;
    struct grading grading;
    struct problem_hashes problem_hashes;
    bool problem_changed; /* all kept results are of another problem.json, and no --again takes the new one */
    sem_t free_jobs;      /* how many more submissions may be graded at this time */
    pthread_mutex_t lock; /* over the rest */
    size_t done;
    bool failed;
    struct error *error;
};

/* ---- One student ---- */

/* The judge's own failure is always tried again, unless only the rubric failed. */
static bool is_wanted_again(const struct class_grading *request, const struct student *student)
{
    const struct result *result = &student->result;
    return (result->verdict == VERDICT_JE && !result->rubric_failed) ||
           (request->again &&
            (suggest_find("all", request->again) >= 0 || suggest_find(student->id, request->again) >= 0 ||
             suggest_find(verdict_names[result->verdict], request->again) >= 0));
}

/* `result` has what came of opening the submission. */
static void run_student(const struct session *session, struct submission *submission,
                        const struct student *student, struct result *result)
{
    struct grading grading = session->grading;
    grading.days_late = student->days_late;
    grading.overrides = student->overrides;
    grade_opened(&grading, submission, "", result);
    strbuf_free(&result->submission);
    handin_write_files(&result->submission, student->handin);
    struct error error;
    if (!hand_marks_apply(result, &session->request->class->folder.rubric, student->hand_marks, &error))
        result_set_verdict(result, VERDICT_JE, "The judge could not add the marks by hand: %s.",
                           error.message);
}

/* Leaves the result empty. */
static void keep_run(const struct session *session, const struct submission *submission,
                     struct result *result, struct student *student)
{
    result_free(&student->result);
    student->result = *result;
    *result = (struct result){0};
    fingerprints_free(&student->fingerprints);
    fingerprints_add_project(&student->fingerprints, &submission->files);
    fingerprints_sort(&student->fingerprints);
    student->problem_hashes = session->problem_hashes;
    student->ran = student->unsaved = true;
}

/* The hash is of the files as they would be graded, so a fresh download of the same work changes nothing. */
static bool grade_student(const struct session *session, struct student *student, struct error *error)
{
    const struct grading *grading = &session->grading;
    AUTO_SUBMISSION struct submission submission = {0};
    AUTO_RESULT struct result result = {0};
    AUTO_STRBUF struct strbuf terms = {0};
    struct hash hash = {""};
    const struct submission_source source =
        handin_source(student->handin, class_setting(session->request->class, SETTING_WEIGHTS_NAME));
    submission_open(&submission, &source, grading, &result);
    strbuf_printf(&terms, "%lu %d %d %s", (unsigned long)grading->seed, grading->games,
                  grading->tier == BOX_TIER_NONE, strbuf_text(&result.message));
    overrides_write(&terms, student->overrides);
    if (!submission_hash(&submission.files, strbuf_text(&terms), hash.text, error))
        result_set_verdict(&result, VERDICT_JE, "The judge could not read the submission: %s.",
                           error->message);
    /* A full disk must not cost anyone a grade that they already have. */
    const bool has_grade = student->had_result && student->result.verdict != VERDICT_JE;
    if (result.verdict == VERDICT_JE && has_grade)
        return error_set(error, "cannot tell whether the work of %s has changed (%s)", student->id,
                         strbuf_text(&result.message));
    const bool same = student->had_result && strcmp(hash.text, student->submission_hash.text) == 0;
    const bool again = is_wanted_again(session->request, student);
    if (same && !again)
        return true;
    if (session->problem_changed)
        return error_set(error,
                         "an included file, the checker or problem.json has changed, so %s would not be "
                         "graded under the same limits as the others. "
                         "Restore it, or run everybody again with --again all",
                         student->id);
    run_student(session, &submission, student, &result);
    if (again && has_grade && result.verdict == VERDICT_JE && !result.rubric_failed)
        return error_set(error, "cannot run the work of %s again, so its grade stays (%s)", student->id,
                         strbuf_text(&result.message));
    student->submission_hash = hash;
    keep_run(session, &submission, &result, student);
    return true;
}

/* ---- All of them ---- */

/*
 * Saving mostly waits for the disk, so it does not count as a job. There is one thread more than jobs, which
 * starts on the next student meanwhile.
 */
static bool grade_in_turn(struct session *session, struct student *student, struct error *error)
{
    while (sem_wait(&session->free_jobs) != 0)
        continue;
    const bool graded = grade_student(session, student, error);
    sem_post(&session->free_jobs);
    return graded;
}

/* Always returns true, so that a failure with one student stops nobody else. */
static bool take_student(void *context, size_t index, struct error *error)
{
    struct session *session = context;
    const struct class_grading *request = session->request;
    struct student *student = &request->class->students.item[index];
    const bool saved = (!student->handin || grade_in_turn(session, student, error)) &&
                       (!student->unsaved || class_save_student(request->class, student, error));
    pthread_mutex_lock(&session->lock);
    if (!saved && !session->failed)
        *session->error = *error;
    session->failed |= !saved;
    session->done++;
    if (request->finished && saved)
        request->finished(request->context, student, session->done);
    pthread_mutex_unlock(&session->lock);
    return true;
}

static int count_jobs(const struct class_grading *request)
{
    if (request->jobs)
        return request->jobs;
    double largest_mb = 1;
    for (int i = 0; i < LANGUAGE_CLASSES; i++)
        largest_mb = fmax(largest_mb, request->class->folder.problem->limits[i].memory_mb);
    const double memory_mb = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / BOX_MB;
    const int count = usable_cores();
    return (int)fmax(1, fmin(fmin(count, CLASS_JOB_LIMIT), memory_mb / largest_mb));
}

static bool take_students(struct session *session, struct error *error)
{
    const int jobs = count_jobs(session->request);
    atomic_bool halt = false;
    sem_init(&session->free_jobs, 0, (unsigned)jobs);
    const bool taken =
        thread_pool_run(&(struct thread_jobs){session->request->class->students.count, jobs + 1, take_student,
                                              .context = session, .halt = &halt},
                        error);
    sem_destroy(&session->free_jobs);
    return taken;
}

/* ---- Sources in common ---- */

static bool add_starter(const struct grading *grading, const char *name, struct fingerprints *fingerprints,
                        struct error *error)
{
    AUTO_BUNDLE struct bundle bundle = {0};
    if (!starter_make(grading->problem, name, &bundle, error))
        return false;
    FOREACH_ELEMENT (file, &bundle) {
        const struct language *language = languages_of_file(grading->languages, file->path);
        if (strcmp(file->path, STATEMENT_FILE) != 0 &&
            !memchr(strbuf_text(&file->content), 0, file->content.length))
            fingerprints_add(fingerprints, &file->content, language && language->class == CLASS_PYTHON);
    }
    return true;
}

static bool add_handed_out(const struct grading *grading, const char *path, struct fingerprints *fingerprints,
                           struct error *error)
{
    AUTO_SUBMISSION struct submission submission = {0};
    AUTO_RESULT struct result result = {0};
    const bool read =
        submission_open(&submission, &(struct submission_source){.path = path}, grading, &result);
    fingerprints_add_project(fingerprints, &submission.files);
    return read || error_set(error, "cannot read the starter %s. %s", path, strbuf_text(&result.message));
}

static bool read_starters(const struct session *session, struct fingerprints *fingerprints,
                          struct error *error)
{
    const char *handed_out = class_setting(session->request->class, SETTING_STARTER);
    AUTO_STRING_LIST struct string_list languages = {0};
    starter_languages(session->grading.problem, &languages);
    for (size_t i = 0; i < languages.count; i++)
        if (!add_starter(&session->grading, languages.item[i], fingerprints, error))
            return false;
    if (handed_out && !add_handed_out(&session->grading, handed_out, fingerprints, error))
        return false;
    fingerprints_sort(fingerprints);
    return true;
}

static bool compare_sources(struct class *class, const struct fingerprints *starter, struct error *error)
{
    AUTO_FREE const struct fingerprints **sets =
        calloc(class->students.count + 1, sizeof(const struct fingerprints *));
    AUTO_FREE struct similarity *found = calloc(class->students.count + 1, sizeof *found);
    for (size_t i = 0; sets && i < class->students.count; i++)
        sets[i] = &class->students.item[i].fingerprints;
    if (!sets || !found || !similarity_find(sets, class->students.count, starter, found))
        return error_no_memory(error);
    for (size_t i = 0; i < class->students.count; i++)
        class->students.item[i].similarity = found[i];
    return true;
}

static void note_absent(struct class *class)
{
    AUTO_STRING_LIST struct string_list absent = {0};
    FOREACH_STUDENT (student, class)
        if (!student->handin)
            student_list(&absent, student);
    if (absent.count < class->students.count)
        notes_add_names(&class->folder.notes, "Not in this download, so their earlier results are kept",
                        &absent);
}

/* If this machine fails the one test, each submission makes its own, and gets JE with the cause. */
static bool meets_requirements(const struct class_grading *request)
{
    const struct requirements *requirements = &request->class->folder.problem->requirements;
    struct error lack;
    return !request->regrading && requirements->packages.count &&
           requirements_check_machine(requirements, request->languages, request->tier, &lack);
}

bool class_grade(const struct class_grading *request, struct error *error)
{
    struct class *class = request->class;
    struct session session = {.request = request,
                              .grading = {.problem = class->folder.problem,
                                          .languages = request->languages,
                                          .tier = request->tier,
                                          .hidden = request->hidden,
                                          .unpack = solution_unpack,
                                          .seed = class->folder.seed,
                                          .seeded = true,
                                          .requirements_met = meets_requirements(request),
                                          .games = request->games,
                                          .threads = 1},
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .error = error};
    AUTO(fingerprints_free) struct fingerprints starter = {0};
    if (!problem_hashes_read(class->folder.problem, &session.problem_hashes, error) ||
        !read_starters(&session, &starter, error) ||
        !result_folder_save(&class->folder, request->regrading ? FOLDER_REGRADING : FOLDER_GRADING, error))
        return false;
    session.problem_changed = !(request->again && *request->again) &&
                              class_count_version(class, &session.problem_hashes, false) &&
                              !class_count_version(class, &session.problem_hashes, true);
    if (!take_students(&session, error))
        return false;
    class_note_older_version(class, &session.problem_hashes);
    note_absent(class);
    return !session.failed && compare_sources(class, &starter, error) && views_save_class(class, error);
}
