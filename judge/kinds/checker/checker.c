/*
 * The `checker` kind: the author's own program talks to the submission and judges it, in the manner of
 * problemtools' interactive validators. docs/kinds.md has the contract.
 */
#include "judge/kinds/checker/interaction.h"

#define ONLY_PUBLIC "Only the public checker was run: this copy of the problem has no " HIDDEN_CHECKER "/."

static void run_against(const struct grading *grading, const struct program *program, const char *name,
                        struct result *result)
{
    AUTO_CHECKER_PROGRAM struct checker_program checker = {0};
    if (checker_program_build(&checker, grading, name, result))
        interaction_run(grading, program, &checker, result);
}

/* A second run, which learns nothing secret, so that its error output can be shown. */
static void add_public_errors(const struct grading *grading, const struct program *program,
                              struct result *result)
{
    const bool public = checker_program_exists(grading->problem, PUBLIC_CHECKER);
    AUTO_RESULT struct result second = {0}; /* with the seed 0, since the real one may be secret */
    if (public)
        run_against(grading, program, PUBLIC_CHECKER, &second);
    else
        interaction_start_alone(program, &second);
    strbuf_add_text(&result->details, "Error output from the hidden cases is not shown.\n");
    if (second.verdict == VERDICT_AC || second.verdict == VERDICT_JE)
        return;
    strbuf_printf(&result->details, "A second run, %s, got %s: %s\n%s",
                  public ? "on the public cases" : "with no input", verdict_names[second.verdict],
                  strbuf_text(&second.message), strbuf_text(&second.details));
    if (result->verdict == VERDICT_RTE && second.verdict == VERDICT_RTE) /* this one can name the exception */
        result_set_verdict(result, VERDICT_RTE, "%s", strbuf_text(&second.message));
    strbuf_add_text(&result->error_output, strbuf_text(&second.error_output));
}

static void run_checker(const struct grading *grading, const struct program *program, struct result *result)
{
    grading_progress(grading, "Running the checker", 0.3);
    if (checker_program_exists(grading->problem, HIDDEN_CHECKER)) {
        run_against(grading, program, HIDDEN_CHECKER, result);
        if (result->verdict == VERDICT_RTE || result->verdict == VERDICT_WA)
            add_public_errors(grading, program, result);
    } else if (checker_program_exists(grading->problem, PUBLIC_CHECKER)) {
        string_list_add(&result->unofficial, ONLY_PUBLIC);
        run_against(grading, program, PUBLIC_CHECKER, result);
    } else {
        result_set_verdict(result, VERDICT_JE,
                           "This copy of the problem cannot grade: it has neither " HIDDEN_CHECKER
                           "/ nor " PUBLIC_CHECKER "/.");
    }
}

/* What a checker must survive. Each is a script that plays the submission. */
static const struct {
    const char *does, *script;
} junk[] = {
    {"ends at once", "exit 0"},
    {"answers with empty lines", "while read -r line; do echo; done"},
    {"answers with words", "while read -r line; do echo no such answer; done"},
    {"answers nan", "while read -r line; do echo nan; done"},
    {"answers with a huge number", "while read -r line; do printf '9%05000d\\n' 0; done"},
    {"answers with bytes that are not UTF-8", "while read -r line; do printf '\\377\\000\\376\\n'; done"},
};

static void try_junk(const struct grading *grading, const char *name, struct string_list *errors)
{
    AUTO_CHECKER_PROGRAM struct checker_program checker = {0};
    AUTO_RESULT struct result built = {0};
    if (!checker_program_build(&checker, grading, name, &built)) {
        string_list_printf(errors, "%s\n%s", strbuf_text(&built.message), strbuf_text(&built.details));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(junk); i++) {
        struct program script = {.limits = &grading->problem->limits[CLASS_NATIVE], .tier = grading->tier};
        AUTO_RESULT struct result result = {.seed = grading->seed};
        string_list_add(&script.command, "sh");
        string_list_add(&script.command, "-c");
        string_list_add(&script.command, junk[i].script);
        interaction_run(grading, &script, &checker, &result);
        string_list_free(&script.command);
        if (result.verdict == VERDICT_JE) {
            string_list_printf(errors, "A submission that %s would get JE. %s", junk[i].does,
                               strbuf_text(&result.message));
            return;
        }
    }
}

static void check_checkers(const struct grading *grading, struct string_list *errors)
{
    if (checker_program_exists(grading->problem, HIDDEN_CHECKER))
        try_junk(grading, HIDDEN_CHECKER, errors);
    else
        string_list_add(errors, "The problem has no folder " HIDDEN_CHECKER "/, so no grade would count.");
    if (checker_program_exists(grading->problem, PUBLIC_CHECKER))
        try_junk(grading, PUBLIC_CHECKER, errors);
}

const struct kind kind_checker = {
    .name = "checker",
    .title = "Checker",
    .unit = "cases",
    .keys = KIND_KEYS("metrics"),
    .limit_keys = KIND_KEYS("idle_seconds"),
    .run = run_checker,
    .seeded = true,
    .hidden_folder = HIDDEN_CHECKER,
    .public_folder = PUBLIC_CHECKER,
    .score = {METRIC_CPU_SECONDS, "CPU seconds"},
    .lower_is_better = true,
    .speed = {METRIC_PEAK_MEMORY_MB, "Memory, MB"},
    .templates = "checker",
    .check_programs = check_checkers,
};
