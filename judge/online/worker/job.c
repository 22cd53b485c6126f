#include "judge/online/worker/job.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "judge/build/requirements_check.h"
#include "judge/kinds/opponents.h"
#include "judge/online/files/tree.h"
#include "judge/online/worker/order.h"
#include "judge/support/listing.h"
#include "validator/support/file.h"
#include "validator/support/seconds.h"
#include "validator/support/suggest.h"

enum {
    NICENESS = 5, /* pages come first; limits are on CPU time, so no grade depends on it */
    TRAINING_NICENESS = 19,
};

bool job_write_json(const char *folder, const char *name, const cJSON *json, struct error *error)
{
    AUTO_STRBUF struct strbuf text = {0};
    json_print(&text, json);
    if (text.failed)
        return error_no_memory(error);
    const struct path path = path_join(folder, name);
    AUTO_CLOSE const int fd = open(path.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return (fd >= 0 && file_write_all(fd, text.data, text.length)) ||
           error_errno(error, "cannot write %s", path.text);
}

struct reported {
    struct job_progress last;
    double when;
};

static void report_progress(void *context, const char *step, double fraction)
{
    struct reported *reported = context;
    struct job_progress progress = {.fraction = fraction, .training = reported->last.training};
    snprintf(progress.step, sizeof progress.step, "%s", step);
    if (strcmp(progress.step, reported->last.step) == 0 && seconds_now() - reported->when < 0.2)
        return;
    *reported = (struct reported){progress, seconds_now()};
    file_write_all(STDOUT_FILENO, &progress, sizeof progress);
}

struct path job_submission(const struct job *job, const char *input)
{
    const struct path folder = path_join(job->folder, input);
    AUTO_STRING_LIST struct string_list names = {0};
    if (!listing_read_some(AT_FDCWD, folder.text, NULL, 1, &names) || names.count != 1)
        return folder;
    const struct path lone = path_join(folder.text, names.item[0]);
    struct stat status;
    return lstat(lone.text, &status) == 0 && S_ISREG(status.st_mode) ? lone : folder;
}

static bool watch_training(void *context, const struct standard_progress *progress)
{
    const struct job *job = context;
    grading_progress(&job->grading, "Training the standard players, once for this machine",
                     progress->goal ? (double)progress->games / (double)progress->goal : 0);
    return true;
}

bool job_check_machine(struct job *job, const struct problem *problem)
{
    struct grading *grading = &job->grading;
    struct error lack;
    grading->requirements_met =
        requirements_check_machine(&problem->requirements, grading->languages, grading->tier, &lack);
    if (!grading->requirements_met)
        job->lack = lack;
    return grading->requirements_met;
}

bool job_prepare(struct job *job, const struct problem *problem, struct error *error)
{
    struct standard_request request;
    if (!opponents_are_standard(problem, &request) || standard_is_prepared(&request))
        return true;
    setpriority(PRIO_PROCESS, 0, TRAINING_NICENESS);
    struct reported *reported = job->grading.context;
    reported->last.training = true;
    watch_training(job, &(struct standard_progress){0});
    job->trained = standard_prepare(&request, watch_training, job, error);
    return false;
}

bool job_grade(struct job *job, cJSON *outcome, struct error *error)
{
    AUTO_PROBLEM struct problem *problem = problem_load(job->problem.text, error);
    AUTO_RESULT struct result result = {0};
    job->grading.problem = problem;
    job->grading.days_late = row_number(job->order, "days_late");
    const cJSON *overrides = json_get(job->order, "overrides");
    job->grading.overrides = cJSON_IsObject(overrides) ? overrides : NULL;
    job->grading.calibration = job->calibration;
    if (problem)
        calibration_scale_limits(job->calibration, problem->limits);
    if (!problem || !job_check_machine(job, problem) || !job_prepare(job, problem, error) ||
        !grade_submission(&job->grading, job_submission(job, "submission").text, &result, error))
        return false;
    if (result.verdict == VERDICT_JE && !result.rubric_failed)
        return error_set(error, "%s", strbuf_text(&result.message));
    strbuf_set_length(&result.submission, 0);
    strbuf_add_text(&result.submission, row_text(job->order, "name") ?: "");
    if (!result_save(&result, job->outputs.text, error))
        return false;
    unlink(path_join(job->outputs.text, "result.json").text);
    return cJSON_AddItemToObject(outcome, "result", result_to_json(&result)) || error_no_memory(error);
}

static bool run_order(const char *folder, cJSON *outcome, struct error *error)
{
    static bool (*const kinds[])(struct job *, cJSON *, struct error *) = {
        [JOB_GRADE] = job_grade,           [JOB_REJUDGE] = job_grade,   [JOB_CHECK] = job_check,
        [JOB_TOURNAMENT] = job_tournament, [JOB_BATCHES] = job_batches,
    };
    AUTO_JSON cJSON *order = json_read_file(path_join(folder, JOB_ORDER).text, TREE_BYTE_LIMIT, error);
    AUTO_STRING_LIST struct string_list hidden = {0};
    int kind = JOB_GRADE;
    if (!order || !json_get_choice(order, "kind", job_kind_names, &kind, error) ||
        !string_list_from_json(order, "hidden", &hidden, error))
        return false;
    AUTO_LANGUAGES struct languages *languages = languages_load(row_text(order, "languages"), error);
    struct reported reported = {0};
    const char *seed = row_text(order, "seed");
    struct job job = {
        .folder = folder,
        .order = order,
        .problem = path_join(path_join(folder, "problem").text, row_text(order, "problem") ?: ""),
        .outputs = path_join(folder, JOB_OUTPUTS),
        .grading = {.languages = languages,
                    .tier = BOX_TIER_BEST,
                    .hidden = string_list_items(&hidden),
                    .seed = seed ? strtoull(seed, NULL, 10) : 0,
                    .seeded = seed,
                    .threads = 1,
                    .progress = report_progress,
                    .context = &reported},
    };
    return languages && json_get_number(order, "speed", 0, SPEED_MOST, &job.calibration.speed, error) &&
           json_get_number(order, "reference_speed", 0, SPEED_MOST, &job.calibration.reference, error) &&
           folder_make(job.outputs.text, error) &&
           (kinds[kind](&job, outcome, error) || (job.trained && cJSON_AddTrueToObject(outcome, "again")) ||
            (*job.lack.message && cJSON_AddStringToObject(outcome, "lacks", job.lack.message)));
}

bool job_run(const char *folder, struct error *error)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    /* If the worker died before the prctl, this raises SIGPIPE. */
    report_progress(&(struct reported){0}, "Starting", 0);
    AUTO_JSON cJSON *outcome = cJSON_CreateObject();
    if (!run_order(folder, outcome, error))
        json_add_text(outcome, "failure", error->message);
    return job_write_json(folder, JOB_OUTCOME, outcome, error);
}
