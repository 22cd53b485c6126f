#include "judge/kinds/checker/checker_program.h"

#include <math.h>

#include "judge/submission/unpack.h"
#include "validator/support/file.h"
#include "validator/support/text.h"

#define VERDICT_FILE "verdict.json"

enum {
    LEAST_CPU_SECONDS = 60,
    LEAST_MEMORY_MB = 2048,
    VERDICT_FILE_LIMIT = 64 << 10,
};

bool checker_program_exists(const struct problem *problem, const char *name)
{
    return file_is_folder(path_join(problem->folder, name).text);
}

/* The defaults, but never less than a submission gets: a checker may have to do the same work. */
static bool set_limits(struct limits own[LANGUAGE_CLASSES], const struct problem *problem,
                       struct error *error)
{
    if (!limits_from_json(NULL, own, error))
        return false;
    const struct limits *native = &problem->limits[CLASS_NATIVE], *python = &problem->limits[CLASS_PYTHON];
    for (int class = 0; class < LANGUAGE_CLASSES; class ++) {
        own[class].cpu_seconds = fmax(LEAST_CPU_SECONDS, fmax(native->cpu_seconds, python->cpu_seconds));
        own[class].memory_mb = fmax(LEAST_MEMORY_MB, fmax(native->memory_mb, python->memory_mb));
    }
    return true;
}

static bool unpack_over_public(struct stage *stage, const char *folder, const struct languages *languages)
{
    const struct path base = path_printf("%.*s" PUBLIC_CHECKER, (int)(path_name(folder) - folder), folder);
    return (!file_is_folder(base.text) || strcmp(base.text, folder) == 0 ||
            unpack(stage, base.text, languages)) &&
           unpack(stage, folder, languages);
}

/* The message alone reaches staff on the site, so it has the cause. */
static bool fail_with(const struct checker_program *checker, const char *action, const struct result *own,
                      struct result *result)
{
    strbuf_free(&result->details);
    strbuf_add_text(&result->details, strbuf_text(&own->details));
    return result_fail(result, VERDICT_JE, "The problem's %s %s: %s", checker->name, action,
                       strbuf_text(&own->message));
}

bool checker_program_build(struct checker_program *checker, const struct grading *grading, const char *name,
                           struct result *result)
{
    const struct problem *problem = grading->problem;
    struct error error;
    checker->name = name;
    checker->problem = (struct problem){.name = name, .kind = problem->kind, .rules = problem->rules};
    if (!set_limits(checker->problem.limits, problem, &error))
        return result_fail(result, VERDICT_JE, "The checker has no limits: %s.", error.message);
    const struct grading own = {.problem = &checker->problem,
                                .languages = grading->languages,
                                .tier = grading->tier,
                                .hidden = grading->hidden,
                                .unpack = unpack_over_public};
    AUTO_RESULT struct result built = {0};
    checker->program = program_build(&own, path_join(problem->folder, name).text, &built);
    return checker->program || fail_with(checker, "does not build", &built, result);
}

void checker_program_close(struct checker_program *checker)
{
    program_close(&checker->program);
}

static cJSON *take_verdict_file(struct box *box, struct error *error)
{
    struct box_error refusal;
    AUTO_CLOSE const int fd = box_take_file(box, VERDICT_FILE, VERDICT_FILE_LIMIT, &refusal);
    if (fd < 0) {
        error_format(error, "%s", errno == ENOENT ? "it ended without writing this file" : refusal.message);
        return NULL;
    }
    AUTO_FREE char *text = calloc(VERDICT_FILE_LIMIT + 1, 1);
    const ssize_t length = text ? pread(fd, text, VERDICT_FILE_LIMIT, 0) : -1;
    if (length >= 0)
        return json_parse(text, (size_t)length, error);
    (void)error_errno(error, "cannot read it");
    return NULL;
}

static bool read_metrics(const cJSON *json, const struct metric_declarations *declared,
                         struct named_metrics *metrics, struct error *error)
{
    const char *names[NAMED_METRIC_LIMIT + 1] = {0};
    for (int i = 0; i < declared->count; i++)
        names[i] = declared->item[i].name;
    if (json && !json_check_keys(json, names, error))
        return false;
    for (const struct metric_declaration *metric = declared->item; metric < declared->item + declared->count;
         metric++) {
        double value = 0;
        if (!json_require(json, metric->name, error) ||
            !json_get_number(json, metric->name, metric->min, metric->max, &value, error))
            return false;
        named_metrics_set(metrics, metric->name, value);
    }
    return true;
}

static bool read_verdict(const cJSON *json, const struct metric_declarations *declared, struct result *result,
                         struct error *error)
{
    static const char *const keys[] = {"verdict", "message", "details", "metrics", NULL};
    const char *message = "", *details = "";
    int wrong = 0;
    struct named_metrics metrics = {0};
    if (!json_check_keys(json, keys, error) || !json_require(json, "verdict", error) ||
        !json_get_choice(json, "verdict", (const char *const[]){"AC", "WA", NULL}, &wrong, error) ||
        !json_get_string(json, "message", &message, error) ||
        !json_get_string(json, "details", &details, error))
        return false;
    if (!wrong && !read_metrics(json_get(json, "metrics"), declared, &metrics, error))
        return error_prefix(error, "\"metrics\"");
    result->metrics.named = metrics;
    text_add_clean(&result->details, details, strlen(details));
    if (*details && details[strlen(details) - 1] != '\n')
        strbuf_add_char(&result->details, '\n');
    if (wrong) {
        result_set_verdict(result, VERDICT_WA, "%s", *message ? message : "The checker rejected an answer.");
    } else if (*message) {
        AUTO_STRBUF struct strbuf line = {0};
        text_add_line(&line, message);
        json_add_text(result_findings(result), "message", strbuf_text(&line));
    }
    return true;
}

bool checker_program_read(const struct checker_program *checker, struct box *box,
                          const struct metric_declarations *declared, struct result *result)
{
    struct box_report report;
    box_wait(box, &report);
    result->timing.starved |= report.starved;
    AUTO_RESULT struct result own = {0};
    if (!result_take_report(&own, &report))
        return fail_with(checker, "failed", &own, result);
    result_add_error_tail(&own);
    struct error error;
    AUTO_JSON cJSON *json = take_verdict_file(box, &error);
    if (json && read_verdict(json, declared, result, &error))
        return true;
    result_set_verdict(&own, VERDICT_JE, VERDICT_FILE ": %s", error.message);
    return fail_with(checker, "gave no valid verdict", &own, result);
}
