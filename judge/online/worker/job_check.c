/* The job that checks a problem's new version, and prepares it. Its outputs are the problem's folder. */
#include <sys/stat.h>

#include "judge/author/check.h"
#include "judge/build/requirements_check.h"
#include "judge/online/files/tree.h"
#include "judge/online/versions.h"
#include "judge/online/worker/job.h"
#include "judge/problem/solution.h"
#include "judge/submission/unpack.h"
#include "judge/support/listing.h"
#include "validator/engine/random.h"

enum {
    PROBLEM_MB = 4096 /* unpacked */
};

/* Through the lone folders that an archive or a browser puts around it; else the folder itself. */
static struct path find_top(const char *folder)
{
    struct path top = path_join(folder, ".");
    while (access(path_join(top.text, "problem.json").text, F_OK) != 0) {
        AUTO_STRING_LIST struct string_list names = {0};
        if (!listing_read(top.text, &names) || names.count != 1)
            return path_join(folder, ".");
        top = path_join(top.text, names.item[0]);
    }
    return top;
}

static bool move_file(void *problem, const char *path, const char *name, bool executable, struct error *error)
{
    (void)executable;
    const struct path target = path_join(problem, name);
    struct path parent = target;
    *(strrchr(parent.text, '/') ?: parent.text) = '\0';
    return folder_make_all(parent.text, error) &&
           (rename(path, target.text) == 0 || error_errno(error, "cannot put %s in place", name));
}

static bool is_inside(const char *path, const char *folder)
{
    AUTO_FREE char *real = realpath(path, NULL);
    return real && strncmp(real, folder, strlen(folder)) == 0 && strchr("/", real[strlen(folder)]);
}

static bool check_agent(const struct problem *problem, const char *agent, struct error *error)
{
    const char *weights = strstr(agent, "weights=");
    return !weights || (!strstr(weights, "=/") && !strstr(weights, "..")) ||
           error_set(error, "the weights of \"%s\" must lie inside %s", agent, problem->name);
}

/* An instructor is no operator: a problem must not name the server's other files. */
static bool check_confined(const struct problem *problem, struct error *error)
{
    for (size_t i = 0; i < problem->opponents.count; i++)
        if (!check_agent(problem, problem->opponents.item[i], error))
            return false;
    const struct path solutions = path_join(problem->folder, "solutions");
    AUTO_STRING_LIST struct string_list names = {0};
    if (!listing_read(solutions.text, &names) && errno != ENOENT && errno != ENOTDIR)
        return error_errno(error, "cannot read the solutions");
    for (size_t i = 0; i < names.count; i++) {
        const struct path folder = path_join(solutions.text, names.item[i]);
        AUTO(solution_free) struct solution solution = {0};
        if (!solution_is_at(folder.text))
            continue;
        if (!solution_load(folder.text, &solution, error) || !check_agent(problem, solution.agent, error))
            return false;
        for (size_t j = 0; j < solution.include.count; j++)
            if (!is_inside(solution.include.item[j], problem->folder))
                return error_set(error, "solutions/%s: \"include\" must stay inside the problem's folder",
                                 names.item[i]);
    }
    return true;
}

static bool tell_progress(void *context, const char *step, double fraction)
{
    grading_progress(context, step, fraction);
    return true;
}

/* Adds what it found to `report`, and the description to the outcome if the problem is fit for use. */
static bool examine(struct job *job, cJSON *outcome, struct strbuf *report, struct error *error)
{
    struct error fault;
    AUTO_PROBLEM struct problem *problem = problem_load(job->problem.text, &fault);
    AUTO_JSON cJSON *description =
        problem && check_confined(problem, &fault) &&
                requirements_check_names(&problem->requirements, job->grading.languages, &fault)
            ? version_describe(problem, &fault)
            : NULL;
    if (!description) {
        strbuf_add_text(report, fault.message);
        return true;
    }
    if ((!row_flag(job->order, "shipped") && !job_check_machine(job, problem)) ||
        !job_prepare(job, problem, error))
        return false;
    struct check_request request = {
        .folder = job->problem.text,
        .languages = job->grading.languages,
        .depth = row_flag(job->order, "shipped") ? CHECK_FILES : CHECK_ALL,
        .tier = job->grading.tier,
        .hidden = job->grading.hidden,
        .threads = job->grading.threads,
        .progress = tell_progress,
        .context = &job->grading,
    };
    AUTO_CHECK_REPORT struct check_report found = {0};
    if (!random_fresh_seed(&request.seed, error))
        return false;
    const bool passed = problem_check(&request, &found);
    check_report_write(report, &found, false);
    if (found.judge_failed)
        return error_set(error, "%s", found.errors.count ? found.errors.item[0] : "The check could not run.");
    if (!passed)
        return true;
    cJSON_AddItemToObject(outcome, "description", TAKE(description));
    return rename(job->problem.text, job->outputs.text) == 0 ||
           error_errno(error, "cannot keep the problem's files");
}

/* The author knows the files from the problem's name on, not by where the job had them. */
static void add_report(cJSON *outcome, const struct job *job, const char *report)
{
    const struct path place = path_join(job->folder, "problem/");
    AUTO_STRBUF struct strbuf text = {0};
    for (const char *found; (found = strstr(report, place.text)); report = found + strlen(place.text))
        strbuf_add(&text, report, found - report);
    strbuf_add_text(&text, report);
    json_add_text(outcome, "report", strbuf_text(&text));
}

bool job_check(struct job *job, cJSON *outcome, struct error *error)
{
    const struct path staged = path_join(job->folder, "staged");
    AUTO_RESULT struct result refusal = {0};
    AUTO_STRBUF struct strbuf report = {0};
    struct stage stage = {
        .folder = staged.text, .limit_mb = PROBLEM_MB, .result = &refusal, .tier = job->grading.tier};
    if (!folder_make(staged.text, error) || !folder_make_all(job->problem.text, error))
        return false;
    if (!unpack(&stage, job_submission(job, "source").text, job->grading.languages)) {
        if (refusal.verdict == VERDICT_JE)
            return error_set(error, "%s", strbuf_text(&refusal.message));
        strbuf_add_text(&report, strbuf_text(&refusal.message));
    } else if (!tree_walk_folder(find_top(staged.text).text, NULL, move_file, job->problem.text, error) ||
               !examine(job, outcome, &report, error)) {
        return false;
    }
    add_report(outcome, job, strbuf_text(&report));
    return true;
}
