/* tilejudge export gradescope. */
#include "judge/cli/class/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "judge/course/gradescope.h"
#include "validator/support/file.h"

static bool apply_metadata(const char *path, const char *problem_name, struct result *result,
                           struct error *error)
{
    double days_late;
    AUTO_PROBLEM struct problem *problem = open_problem(problem_name ?: strbuf_text(&result->problem), error);
    AUTO_JSON cJSON *metadata = problem ? json_read_file(path, GRADESCOPE_METADATA_LIMIT, error) : NULL;
    if (!metadata)
        return false;
    if (strcmp(problem->name, strbuf_text(&result->problem)) != 0)
        return error_set(error, "the result is for %s, not %s", strbuf_text(&result->problem), problem->name);
    if (!gradescope_days_late(metadata, &days_late, error))
        return error_prefix(error, "%s", path);
    regrade_result(result, &problem->rubric, days_late);
    return true;
}

static bool is_gradescope_results(const struct output *output, const struct strbuf *start)
{
    (void)output;
    struct error other;
    AUTO_JSON cJSON *json = json_parse(strbuf_text(start), start->length, &other);
    return cJSON_IsObject(json) &&
           (json_get(json, "output") || json_get(json, "score") || json_get(json, "tests"));
}

int command_export_gradescope(int argc, char **argv)
{
    const char *out = NULL, *metadata = NULL, *problem = NULL;
    uint64_t memory_mb = 0;
    bool unofficial = false;
    const struct option options[] = {
        {"out", "FILE", "where results.json goes; by default standard output", .text = &out},
        {"metadata", "FILE", "submission_metadata.json, which gives days_late", .text = &metadata},
        {"problem", "PROBLEM", "whose rubric --metadata applies, if it is not a shipped one",
         .text = &problem},
        {"unofficial", NULL, "export even the grade of a trial", .flag = &unofficial},
        {"check-memory", "MB", "only check that a container of this size can run PROBLEM",
         .count = &memory_mb, .min = 1, .max = 1 << 30},
        {0},
    };
    const struct usage usage = {
        .command = "export gradescope",
        .synopsis = "(DIR [--out FILE] | PROBLEM --check-memory MB) [OPTIONS]",
        .about = "Writes the result that \"grade --out DIR\" kept as Gradescope's results.json. If the judge "
                 "failed,\n"
                 "it has no score, and the exit status is 2.",
        .example = "tilejudge export gradescope result --out /autograder/results/results.json",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    struct error error;
    if (memory_mb) {
        AUTO_PROBLEM struct problem *checked = open_problem(operands.words[0], &error);
        return checked && gradescope_check_memory(checked, (double)memory_mb, &error) ? EXIT_ACCEPTED
                                                                                      : print_error(&error);
    }
    AUTO_RESULT struct result result = {0};
    enum folder_kind kind;
    if (result_folder_exists(operands.words[0], &kind))
        return print_failure("%s holds a %s, and Gradescope takes one result: name a folder in its %s/",
                             operands.words[0], result_folder_noun(kind), result_folder_subfolders(kind));
    if (!result_load(operands.words[0], &result, &error) ||
        (metadata && !apply_metadata(metadata, problem, &result, &error)))
        return print_error(&error);
    if (!unofficial && result.verdict != VERDICT_JE && !check_official(&result, operands.words[0], &error))
        return print_error(&error);
    AUTO_JSON cJSON *json = gradescope_results(&result);
    AUTO_STRBUF struct strbuf line = {0};
    json_print(&line, json);
    strbuf_add_char(&line, '\n');
    if ((!out || line.failed) && !print_text(&line))
        return EXIT_ERROR;
    const struct output output = {out, "--out", "a results.json for Gradescope", is_gradescope_results,
                                  .inputs = {metadata}};
    if (out && !(output_check(&output, &error) && file_replace(out, line.data, line.length, &error)))
        return print_error(&error);
    return result.verdict == VERDICT_JE ? print_failure("there is no score: %s", strbuf_text(&result.message))
                                        : EXIT_ACCEPTED;
}
