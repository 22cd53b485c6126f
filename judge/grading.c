#include "judge/grading.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "judge/agents/agent.h"
#include "judge/build/crash_site.h"
#include "judge/build/toolchain.h"
#include "judge/build/weights.h"
#include "judge/kinds/log_check.h"
#include "judge/kinds/refereed.h"
#include "judge/kinds/timed_run.h"
#include "validator/engine/random.h"
#include "validator/support/file.h"
#include "validator/support/format.h"
#include "validator/support/temporary.h"

static void name_result(const struct grading *grading, const char *submission, struct result *result)
{
    const struct problem *problem = grading->problem;
    strbuf_add_text(&result->problem, problem->name);
    strbuf_add_text(&result->kind, problem->kind->name);
    strbuf_add_text(&result->rules, problem->rules->spec.name);
    strbuf_add_text(&result->submission, submission);
    metrics_set(&result->metrics, METRIC_DAYS_LATE, grading->days_late);
    if (grading_games(grading) != problem->games)
        string_list_printf(&result->unofficial, "A trial of %d, where the problem asks for %d %s.",
                           grading->games, problem->games, problem->kind->unit);
}

bool grading_begin(const struct grading *grading, const char *submission, struct result *result)
{
    name_result(grading, submission, result);
    result->calibration = grading->calibration;
    if (grading->tier == BOX_TIER_NONE)
        string_list_add(&result->unofficial, "It ran with no sandbox.");
    result->seeded = grading->problem->kind->seeded;
    result->seed = result->seeded ? grading->seed : 0;
    struct error error;
    return !result->seeded || grading->seeded || random_fresh_seed(&result->seed, &error) ||
           result_fail(result, VERDICT_JE, "The judge has no seed: %s.", error.message);
}

bool grading_check_submission(const struct problem *problem, const char *submission, struct error *error)
{
    const struct kind *kind = problem->kind;
    const char *agent = program_builtin_name(submission);
    if (agent && !kind->refereed)
        return error_set(error, "a problem of kind \"%s\" takes a program, not a built-in agent", kind->name);
    if (agent)
        return refereed_check_builtin(problem, agent, kind->slides ? AGENT_PLAYER : AGENT_ADVERSARY, error);
    if (kind->refereed && access(submission, F_OK) != 0 && agent_check_untrusted(submission, error))
        return error_set(error, "there is no file %s; for the built-in agent, write builtin:%s", submission,
                         submission);
    struct stat status;
    if (stat(submission, &status) != 0 || access(submission, R_OK) != 0)
        return error_errno(error, "%s", submission);
    return S_ISDIR(status.st_mode) || S_ISREG(status.st_mode) ||
           error_set(error, "%s is neither a folder nor a regular file", submission);
}

bool grading_check_prepared(const struct problem *problem, struct error *error)
{
    return opponents_check_prepared(problem, error);
}

static bool check_prepared(const struct problem *problem, struct result *result)
{
    struct error error;
    return grading_check_prepared(problem, &error) ||
           result_fail(result, VERDICT_JE, "The judge is not ready for this problem: %s", error.message);
}

/* Closes the program, which is NULL if it could not be built. */
static void run_program(const struct grading *grading, struct program *program, struct result *result)
{
    if (!program)
        return;
    timed_run(grading, program, result);
    toolchain_take_blame(&program->needs, result);
    weights_report(result, &program->weights);
    weights_report_missing(result, program);
    crash_site_find(grading, program, result);
    program_close(&program);
}

void grade_opened(const struct grading *grading, struct submission *submission, const char *name,
                  struct result *result)
{
    if (grading_begin(grading, name, result) && result->verdict == VERDICT_AC &&
        check_prepared(grading->problem, result))
        run_program(grading, program_build_opened(grading, submission, result), result);
    result_apply_rubric(result, &grading->problem->rubric);
}

bool grade_submission(const struct grading *grading, const char *submission, struct result *result,
                      struct error *error)
{
    if (!grading_check_submission(grading->problem, submission, error))
        return false;
    if (grading_begin(grading, submission, result) && check_prepared(grading->problem, result))
        run_program(grading, program_build(grading, submission, result), result);
    result_apply_rubric(result, &grading->problem->rubric);
    return true;
}

/* A pipe is copied, since the result keeps its games. */
static bool keep_log(int fd, double limit_mb, struct result *result, struct error *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_errno(error, "cannot read it");
    if (S_ISREG(status.st_mode)) {
        const int own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
        result->games = fdopen(own, "r");
        if (!result->games)
            cleanup_close(&own);
        return result->games || error_errno(error, "cannot read it");
    }
    result->games = temporary_file();
    if (result->games && file_copy_rest(fd, fileno(result->games), (uint64_t)(limit_mb * BOX_MB)))
        return true;
    return errno == EFBIG
               ? error_set(error, "the log is over this problem's %s MB", format_number(limit_mb).text)
               : error_errno(error, "cannot read it into a temporary file");
}

bool grade_log(const struct grading *grading, int fd, const char *name, struct result *result,
               struct error *error)
{
    const struct problem *problem = grading->problem;
    if (!kind_plays_games(problem->kind))
        return error_set(error, "%s plays no games, so it has no log to grade", problem->name);
    name_result(grading, name, result);
    string_list_add(&result->unofficial, "Only a log was graded: no program was run.");
    if (!keep_log(fd, problem->limits[CLASS_NATIVE].output_mb, result, error) ||
        !log_check(grading, name, 0, result, NULL, error))
        return error_prefix(error, "%s", name);
    result_apply_rubric(result, &problem->rubric);
    return true;
}
