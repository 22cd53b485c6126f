#include "judge/author/check.h"

#include <math.h>
#include <sys/stat.h>

#include "judge/author/attachments.h"
#include "judge/author/margins.h"
#include "judge/author/solution_base.h"
#include "judge/author/starter.h"
#include "judge/author/sweep.h"
#include "judge/build/checker_hash.h"
#include "judge/build/include.h"
#include "judge/build/requirements_check.h"
#include "judge/build/toolchain.h"
#include "judge/kinds/opponents.h"
#include "judge/support/scratch.h"
#include "validator/support/encoding.h"
#include "validator/support/file.h"
#include "validator/support/path.h"
#include "validator/support/suggest.h"

enum {
    STARTER_GAMES = 10 /* a trial, which shows that a starter builds and follows the rules */
};

struct checker {
    const struct check_request *request;
    struct check_report *report;
    const struct problem *problem;
    struct string_list solutions, starters;
    bool runs; /* programs are to be graded, and can be */
    bool stopped;
    char step[320];
};

static void checker_free(struct checker *checker)
{
    string_list_free(&checker->solutions);
    string_list_free(&checker->starters);
}

void check_report_free(struct check_report *report)
{
    for (size_t i = 0; i < report->attempt_count; i++)
        result_free(&report->attempt[i].result);
    free(report->attempt);
    strbuf_free(&report->problem);
    strbuf_free(&report->title);
    strbuf_free(&report->kind);
    strbuf_free(&report->rules);
    strbuf_free(&report->basis);
    string_list_free(&report->errors);
    string_list_free(&report->warnings);
    *report = (struct check_report){0};
}

static bool fail(struct check_report *report, const struct error *error)
{
    string_list_add(&report->errors, error->message);
    return false;
}

static bool fail_as_judge(struct check_report *report, const struct error *error)
{
    report->judge_failed = true;
    return fail(report, error);
}

/* `fraction` is of the newest attempt. */
static bool report_progress(void *context, double fraction)
{
    struct checker *checker = context;
    const struct check_request *request = checker->request;
    const double done = (double)checker->report->attempt_count - 1 + fraction,
                 all = (double)(checker->solutions.count + checker->starters.count);
    checker->stopped |= request->progress && !request->progress(request->context, checker->step, done / all);
    return !checker->stopped;
}

static void follow_grading(void *context, const char *step, double fraction)
{
    (void)step;
    report_progress(context, fraction);
}

static void check_statement(const struct problem *problem, struct check_report *report)
{
    const struct path path = path_join(problem->folder, STATEMENT_FILE);
    AUTO_STRBUF struct strbuf text = {0};
    struct error error;
    const size_t errors = report->errors.count;
    if (!file_read(path.text, STATEMENT_LIMIT, &text, &error)) {
        fail(report, &error);
        return;
    }
    if (!encoding_decode_unicode(&text, &error))
        string_list_printf(&report->errors, "%s: %s", path.text, error.message);
    else if (strspn(strbuf_text(&text), " \t\r\n") == text.length)
        string_list_printf(&report->errors, "%s is empty", path.text);
    else if (strstr(text.data, "TODO"))
        string_list_add(&report->warnings, STATEMENT_FILE " still has a TODO.");
    if (report->errors.count == errors)
        attachments_check(problem, &report->errors, &report->warnings);
}

static void check_languages(const struct checker *checker)
{
    struct error error;
    const struct languages *languages = checker->request->languages;
    AUTO_LANGUAGES struct languages *own = languages ? NULL : languages_load(NULL, &error);
    if (!(languages || own) ||
        !requirements_check_names(&checker->problem->requirements, languages ?: own, &error) ||
        !include_check(checker->problem, languages ?: own, &checker->report->warnings, &error))
        fail(checker->report, &error);
}

/* Sets `runs`. */
static void check_opponents(struct checker *checker)
{
    const struct problem *problem = checker->problem;
    const enum check_depth depth = checker->request->depth;
    AUTO(opponents_close) struct opponents opponents = {0};
    struct error error;
    if (problem->opponents.count && !opponents_open(problem, &opponents, &error))
        fail(checker->report, &error);
    else if (depth == CHECK_FILES || grading_check_prepared(problem, &error))
        checker->runs = depth != CHECK_FILES;
    else if (depth == CHECK_ALL)
        fail_as_judge(checker->report, &error);
    else
        string_list_printf(&checker->report->warnings, "Nothing was graded: %s", error.message);
}

static void check_own_programs(const struct checker *checker)
{
    const struct check_request *request = checker->request;
    const struct problem *problem = checker->problem;
    const struct grading grading = {.problem = problem,
                                    .languages = request->languages,
                                    .tier = request->tier,
                                    .hidden = request->hidden,
                                    .seed = request->seed};
    struct hash ignored;
    struct error error;
    if (!checker_hash(problem, &ignored, &error))
        fail(checker->report, &error);
    else if (checker->runs && !request->only && problem->kind->check_programs)
        problem->kind->check_programs(&grading, &checker->report->errors);
}

static bool list_solutions(struct checker *checker, struct error *error)
{
    const struct path folder = path_join(checker->problem->folder, "solutions");
    AUTO_STRING_LIST struct string_list names = {0};
    if (access(folder.text, F_OK) == 0 && !bundle_list_folder(folder.text, &names, error))
        return false;
    const char *only = checker->request->only;
    if (only && !string_list_has(&names, only)) {
        suggest_error(error, "solution", only, string_list_items(&names));
        return false;
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.item[i];
        struct stat status;
        if (only ? strcmp(name, only) != 0 : *name == '.')
            continue;
        if (stat(path_join(folder.text, name).text, &status) == 0 && S_ISDIR(status.st_mode))
            string_list_add(&checker->solutions, name);
        else
            string_list_printf(&checker->report->warnings,
                               "solutions/%s is not graded: a solution is a folder with a solution.json.",
                               name);
    }
    return checker->solutions.count <= CHECK_SOLUTION_LIMIT ||
           error_set(error, "%s: there may be at most %d solutions", folder.text, CHECK_SOLUTION_LIMIT);
}

/* An attempt counts as failed until it passes or is skipped. */
static struct attempt *begin_attempt(struct checker *checker, const char *name, bool starter)
{
    struct attempt *attempt = &checker->report->attempt[checker->report->attempt_count++];
    *attempt = (struct attempt){.starter = starter, .outcome = ATTEMPT_FAILED, .luck = NAN};
    snprintf(attempt->name, sizeof attempt->name, "%s", name);
    return attempt;
}

static void set_step(struct checker *checker, const char *verb, const struct attempt *attempt)
{
    snprintf(checker->step, sizeof checker->step, "%s %s%s", verb, attempt->name,
             attempt->starter ? " starter" : "");
}

/* False if the submission could not be graded, which includes JE. */
static bool grade(struct checker *checker, const char *submission, int games, struct attempt *attempt)
{
    const struct check_request *request = checker->request;
    struct check_report *report = checker->report;
    /* A starter's few games say nothing of its speed, so a busy machine must not make it a doubt. */
    struct problem problem = *checker->problem;
    for (int class = 0; attempt->starter && class < LANGUAGE_CLASSES; class ++)
        problem.limits[class].moves_per_second = 0;
    const struct grading grading = {.problem = &problem,
                                    .languages = request->languages,
                                    .tier = request->tier,
                                    .hidden = request->hidden,
                                    .unpack = solution_unpack,
                                    .seed = request->seed,
                                    .seeded = true,
                                    .games = games,
                                    .threads = request->threads,
                                    .progress = follow_grading,
                                    .context = checker};
    struct error error;
    set_step(checker, "Grading", attempt);
    const bool judged = grade_submission(&grading, submission, &attempt->result, &error);
    if (judged && attempt->result.verdict != VERDICT_JE)
        return true;
    report->judge_failed |= judged && !attempt->result.rubric_failed;
    string_list_printf(&report->errors, "%s/%s could not be graded: %s",
                       attempt->starter ? "starter" : "solutions", attempt->name,
                       judged ? strbuf_text(&attempt->result.message) : error.message);
    return false;
}

static void drop_games(struct attempt *attempt)
{
    cleanup_fclose(&attempt->result.games);
    attempt->result.games = NULL;
}

static bool load_solution(const struct problem *problem, const char *folder, struct solution *solution,
                          struct error *error)
{
    AUTO_BUNDLE struct bundle starter = {0};
    if (!solution_load(folder, solution, error))
        return false;
    if (*solution->starter && !starter_make_whole(problem, solution->starter, &starter, error))
        return error_prefix(error, "%s/solution.json: \"starter\"", folder);
    return !*solution->weights.network || weights_recipe_check(&solution->weights, problem->rules, error) ||
           error_prefix(error, "%s/solution.json: \"weights\"", folder);
}

static bool ensure_weights(struct checker *checker, const struct weights_recipe *recipe,
                           struct attempt *attempt)
{
    const struct rules *rules = checker->problem->rules;
    struct error error;
    if (!*recipe->network || weights_recipe_is_cached(recipe, rules))
        return true;
    if (checker->request->depth == CHECK_NO_TRAINING) {
        attempt->outcome = ATTEMPT_SKIPPED;
        string_list_printf(&checker->report->warnings, "%s was skipped: its weights are not trained yet.",
                           attempt->name);
        return false;
    }
    set_step(checker, "Training", attempt);
    return weights_recipe_train(recipe, rules, report_progress, checker, &error) ||
           (!checker->stopped && fail_as_judge(checker->report, &error));
}

static void compare_with_expected(const struct solution *solution, struct attempt *attempt,
                                  struct string_list *errors)
{
    const struct result *result = &attempt->result;
    const char *verdict = verdict_names[result->verdict], *message = strbuf_text(&result->message);
    const double grade = result->marks.grade;
    if (strcmp(verdict, solution->verdict) != 0 || grade < solution->min_grade || grade > solution->max_grade)
        string_list_printf(errors, "solutions/%s declares %s, and got %s %g: %s", attempt->name,
                           attempt->expected, verdict, grade, message);
    else if (!strstr(message, solution->says))
        string_list_printf(errors, "solutions/%s declares that its message says \"%s\", and got: %s",
                           attempt->name, solution->says, message);
    else
        attempt->outcome = ATTEMPT_PASSED;
}

static void check_solution(struct checker *checker, const char *name)
{
    struct attempt *attempt = begin_attempt(checker, name, false);
    struct check_report *report = checker->report;
    struct path submission = path_printf("%s/solutions/%s", checker->problem->folder, name);
    AUTO(solution_free) struct solution solution = {0};
    struct error error;
    if (!load_solution(checker->problem, submission.text, &solution, &error)) {
        fail(report, &error);
        return;
    }
    snprintf(attempt->expected, sizeof attempt->expected,
             strcmp(solution.verdict, "AC") == 0 ? "%s %g to %g" : "%s", solution.verdict, solution.min_grade,
             solution.max_grade);
    AUTO_STRBUF struct strbuf agent = {0};
    opponents_write_spec(&agent, checker->problem, solution.agent);
    if (*solution.agent)
        submission = path_printf("builtin:%s", strbuf_text(&agent));
    if (!checker->runs) {
        attempt->outcome = ATTEMPT_SKIPPED;
    } else if (ensure_weights(checker, &solution.weights, attempt) &&
               grade(checker, submission.text, 0, attempt)) {
        compare_with_expected(&solution, attempt, &report->errors);
        if (attempt->result.verdict == VERDICT_AC)
            margins_check(checker->problem, attempt, &report->warnings);
    }
    drop_games(attempt);
}

static bool lacks_optional_language(const struct checker *checker, const char *name)
{
    struct error error;
    const struct language *language = languages_find(checker->request->languages, name, &error);
    return language && language->optional && toolchain_missing_tool(language, checker->request->tier);
}

/* A starter that leaves the game to the student, as an author's own may, need only build. */
static void check_starter(struct checker *checker, const char *language)
{
    const struct problem *problem = checker->problem;
    struct attempt *attempt = begin_attempt(checker, language, true);
    const bool whole = problem->starter_environment && !starter_is_own(problem);
    AUTO_BUNDLE struct bundle bundle = {0};
    AUTO(scratch_close) struct scratch scratch = {0};
    struct error error;
    snprintf(attempt->expected, sizeof attempt->expected, whole ? "AC" : "builds");
    if (!starter_make(problem, language, &bundle, &error)) {
        fail(checker->report, &error);
    } else if (!checker->runs || lacks_optional_language(checker, language)) {
        attempt->outcome = ATTEMPT_SKIPPED;
    } else if (!scratch_open(&scratch, &error) || !bundle_write(&bundle, scratch.path, &error)) {
        fail_as_judge(checker->report, &error);
    } else if (grade(checker, scratch.path,
                     kind_plays_games(problem->kind) || problem->kind->writes_rules
                         ? (int)fmin(problem->games, STARTER_GAMES)
                         : 0,
                     attempt)) {
        const enum verdict verdict = attempt->result.verdict;
        if (whole ? verdict == VERDICT_AC : verdict != VERDICT_CE)
            attempt->outcome = ATTEMPT_PASSED;
        else
            string_list_printf(&checker->report->errors, "The %s starter got %s: %s", language,
                               verdict_names[verdict], strbuf_text(&attempt->result.message));
        if (attempt->outcome == ATTEMPT_PASSED && verdict != VERDICT_AC && verdict != VERDICT_WA)
            string_list_printf(&checker->report->warnings,
                               "The %s starter gets %s before a student has changed it: %s", language,
                               verdict_names[verdict], strbuf_text(&attempt->result.message));
    }
    drop_games(attempt);
}

/* Full marks, less what staff give by hand. */
static double program_points(const struct marks *marks)
{
    double points = marks->full;
    for (size_t i = 0; i < marks->criterion_count; i++)
        points -= marks->criteria[i].by_hand && !marks->criteria[i].bonus ? marks->criteria[i].max : 0;
    return points;
}

static void check_rubric(const struct checker *checker)
{
    const struct problem *problem = checker->problem;
    struct check_report *report = checker->report;
    const struct attempt *best = NULL;
    bool all_graded = !checker->request->only && !report->errors.count;
    for (size_t i = 0; i < report->attempt_count; i++) {
        const struct attempt *attempt = &report->attempt[i];
        all_graded &= attempt->outcome != ATTEMPT_SKIPPED;
        if (!attempt->starter && attempt_was_graded(attempt) && attempt->result.verdict == VERDICT_AC &&
            (!best || attempt->result.marks.grade > best->result.marks.grade))
            best = attempt;
    }
    strbuf_add_text(&report->basis, best ? best->name : "");
    sweep_rubric(problem, best ? &best->result.metrics : NULL, report);
    if (all_graded && (!best || best->result.marks.grade < program_points(&best->result.marks) / 2))
        string_list_add(
            &report->warnings,
            "No solution earns half marks, so nothing shows that a good program fits the limits.");
    if (!problem->scope.missing[METRIC_SPEED_LIMIT] &&
        !(rubric_uses(&problem->rubric) & METRIC_BIT(METRIC_SPEED_LIMIT)))
        string_list_add(&report->warnings,
                        "problem.json sets \"moves_per_second\", and the rubric never uses "
                        "speed_limit, so a slow program loses nothing.");
}

static bool check_attempts(struct checker *checker, struct error *error)
{
    struct check_report *report = checker->report;
    if (!checker->request->only)
        starter_languages(checker->problem, &checker->starters);
    report->attempt = calloc(checker->solutions.count + checker->starters.count + 1, sizeof *report->attempt);
    if (!report->attempt || checker->solutions.failed || checker->starters.failed)
        return error_no_memory(error);
    for (size_t i = 0; !checker->stopped && i < checker->solutions.count; i++)
        check_solution(checker, checker->solutions.item[i]);
    for (size_t i = 0; !checker->stopped && i < checker->starters.count; i++)
        check_starter(checker, checker->starters.item[i]);
    return !checker->stopped || error_set(error, "the check was stopped");
}

bool problem_check(const struct check_request *request, struct check_report *report)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = problem_load(request->folder, &error);
    strbuf_add_text(&report->problem, problem ? problem->name : request->folder);
    if (!problem)
        return fail(report, &error);
    strbuf_add_text(&report->title, problem->title);
    strbuf_add_text(&report->kind, problem->kind->name);
    strbuf_add_text(&report->rules, problem->rules->spec.name);
    AUTO(checker_free) struct checker checker = {request, report, .problem = problem};
    check_statement(problem, report);
    const size_t errors = report->errors.count;
    check_languages(&checker);
    if (request->depth != CHECK_FILES && report->errors.count == errors &&
        !requirements_check_machine(&problem->requirements, request->languages, request->tier, &error))
        return fail_as_judge(report, &error);
    check_opponents(&checker);
    check_own_programs(&checker);
    if (!list_solutions(&checker, &error))
        return fail(report, &error);
    if (!check_attempts(&checker, &error))
        return fail_as_judge(report, &error);
    check_rubric(&checker);
    return !report->errors.count && !report->errors.failed;
}
