#include "judge/build/build.h"

#include <math.h>

#include "judge/build/old_compiler.h"
#include "validator/support/path.h"
#include "validator/support/text.h"

enum {
    BUILD_OUTPUT_MB = 4,
    BUILD_DISK_MB = 1024,
    SHOWN_LINES = 25,
    SHOWN_LINE_LENGTH = 300,
    COMMAND_NOT_FOUND = 127,
};

static void note_language(const struct language **used, const struct language *language)
{
    while (*used && *used != language)
        used++;
    *used = language;
}

/*
 * A garbage collector cannot see the box's limit, and would let garbage grow past it. So it is told the
 * limit, less room for the runtime itself.
 */
static void add_environment(struct program *program, const struct language *language)
{
    const struct path heap = path_printf("%.0f", fmax(0.85 * program->limits->memory_mb - 48, 16));
    for (const char *const *variable = string_list_items(&language->environment); *variable; variable++) {
        AUTO_STRBUF struct strbuf text = {0};
        language_fill_in(&text, *variable, "{heap_mb}", heap.text);
        string_list_add(&program->environment, strbuf_text(&text));
        program->environment.failed |= text.failed;
    }
}

bool build_gather_tools(struct program *program, const struct recipe *recipe, const struct inventory *files,
                        struct result *result)
{
    const struct language *used[LANGUAGE_LIMIT + 1] = {0};
    note_language(used, recipe->language);
    note_language(used, recipe->system);
    FOREACH_ITEM (item, files)
        if (item->content == CONTENT_SOURCE || item->content == CONTENT_BUILD_FILE)
            note_language(used, item->language);
    for (const struct language **language = used; *language; language++) {
        for (const char *const *mount = string_list_items(&(*language)->mounts); *mount; mount++) {
            if (access(*mount, F_OK) != 0)
                return result_fail_errno(result, "The judge's language \"%s\" needs %s", (*language)->name,
                                         *mount);
            if (!string_list_has(&program->mounts, *mount))
                string_list_add(&program->mounts, *mount);
        }
        add_environment(program, *language);
    }
    toolchain_add_path(&program->environment, used);
    return !(program->mounts.failed || program->environment.failed) || result_no_memory(result);
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

static const char *first_error(const char *output)
{
    static const char *const signs[] = {
        "error:",      "Error:", "error[",      "undefined reference", "multiple definition",
        "CMake Error", "*** ",   ": not found", ": No such file"};
    for (const char *line = output; *line; line = next_line(line))
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (memmem(line, strcspn(line, "\n"), signs[i], strlen(signs[i])))
                return line;
    return NULL;
}

/* The lines around the first error, or else the last ones. */
static void add_excerpt(struct strbuf *out, const char *output, const char *error)
{
    const char *start = error ? error : output + strlen(output);
    for (int lines = error ? 5 : SHOWN_LINES + 1; start > output && (start[-1] != '\n' || --lines);)
        start--;
    if (*start)
        strbuf_add_text(out, start > output ? "The build printed:\n...\n" : "The build printed:\n");
    for (int lines = 0; *start && lines < SHOWN_LINES; lines++, start = next_line(start)) {
        const size_t length = strcspn(start, "\n");
        text_add_valid(out, start, length < SHOWN_LINE_LENGTH ? length : SHOWN_LINE_LENGTH);
        strbuf_add_text(out, length > SHOWN_LINE_LENGTH ? "...\n" : "\n");
    }
    if (*start)
        strbuf_add_text(out, "... (the rest is in the build output)\n");
}

static bool explain_failure(const struct program *program, const struct recipe *recipe,
                            const struct box_report *report, struct result *result)
{
    if (report->verdict == BOX_JE)
        return result_fail(result, VERDICT_JE, "%s", report->message);
    const char *output = strbuf_text(&result->build_output), *error = first_error(output);
    add_excerpt(&result->details, output, error);
    if (report->verdict != BOX_RTE || report->exit_code < 0 || report->limit != BOX_LIMIT_NONE)
        return result_fail(result, VERDICT_CE, "%s", report->message);
    const struct language *tool = recipe->system ? recipe->system : recipe->language;
    /* A build system runs the submission's own commands, so its exit status alone proves nothing. */
    if (report->exit_code == COMMAND_NOT_FOUND && tool && recipe->build == tool->build &&
        !(recipe->system && toolchain_sample_passes(&program->needs, tool)))
        return result_fail(result, VERDICT_JE, "The judge lacks the tools for %s. To fix it: %s", tool->name,
                           language_fix(tool));
    if (!error)
        return result_fail(result, VERDICT_CE, "The build failed with exit status %d. Its output says why.",
                           report->exit_code);
    const size_t length = strcspn(error, "\n");
    return result_fail(result, VERDICT_CE, "The build failed. Fix the first error: %.*s",
                       (int)(length < SHOWN_LINE_LENGTH ? length : SHOWN_LINE_LENGTH), error);
}

/* One run of the build's command. Zeroed when empty. */
struct attempt {
    struct box *box;
    struct box_report report;
    struct strbuf output;
};

static void attempt_free(struct attempt *attempt)
{
    box_close(&attempt->box);
    strbuf_free(&attempt->output);
}

static void build_once(const struct program *program, const struct recipe *recipe, const char *source,
                       const struct old_compiler *compiler, double stretch, struct attempt *attempt)
{
    AUTO_STRING_LIST struct string_list command = {0};
    old_compiler_add_command(&command, compiler);
    for (const char *const *word = (const char *const[]){"sh", "-c", recipe->build, "sh", NULL}; *word;
         word++)
        string_list_add(&command, *word);
    string_list_add_all(&command, &recipe->sources);
    if (command.failed) {
        attempt->report = (struct box_report){.verdict = BOX_JE, .message = "The judge ran out of memory."};
        return;
    }
    const struct box_spec spec = {
        .argv = string_list_items(&command),
        .folder = source,
        .mounts = string_list_items(&program->mounts),
        .hidden = string_list_items(&program->hidden),
        .environment = string_list_items(&program->environment),
        .limits = {.cpu_seconds = program->limits->build_seconds * stretch,
                   .memory_bytes = (uint64_t)(program->limits->build_memory_mb * BOX_MB),
                   .output_bytes = BUILD_OUTPUT_MB * BOX_MB,
                   .disk_bytes = BUILD_DISK_MB * BOX_MB},
        .purpose = BOX_FOR_BUILDING,
        .tier = program->tier,
        .patient = true,
        .merge_errors = true,
    };
    struct box_streams streams = {0};
    attempt->box = box_run(&spec, &streams, &attempt->report);
    if (streams.output)
        text_add_clean(&attempt->output, streams.output, streams.output_length);
    free(streams.output);
    if (attempt->report.verdict != BOX_OK)
        box_close(&attempt->box);
}

/* Builds again if the time was in doubt: see result/timing.h. */
static void attempt_build(const struct program *program, const struct recipe *recipe, const char *source,
                          const struct old_compiler *compiler, struct attempt *best)
{
    struct run_series series = RUN_SERIES_INIT;
    do {
        struct attempt attempt = {0};
        struct run_times timing = {0};
        build_once(program, recipe, source, compiler, series.stretch, &attempt);
        timing_add_report(&timing, &attempt.report);
        timing_note_limit(&timing, attempt.report.cpu_seconds,
                          program->limits->build_seconds * series.stretch);
        const bool keep = run_series_add(&series, timing_measure(&timing));
        attempt_free(keep ? best : &attempt);
        if (keep)
            *best = attempt;
    } while (run_series_again(&series));
    if (series.state == SERIES_TOO_BUSY)
        best->report = (struct box_report){.verdict = BOX_JE, .message = TIMING_TOO_BUSY};
}

static bool is_better(const struct attempt *attempt, const struct attempt *best)
{
    if (attempt->report.verdict != BOX_RTE)
        return attempt->report.verdict == BOX_OK || attempt->report.verdict == BOX_JE;
    return old_compiler_count_errors(strbuf_text(&attempt->output)) <
           old_compiler_count_errors(strbuf_text(&best->output));
}

/* Replaces a failed build by a better one, if an older compiler would have made one. */
static void retry_as_old_compiler(const struct program *program, const struct recipe *recipe,
                                  const char *source, struct attempt *best, struct result *result)
{
    struct old_compiler compiler = {0};
    if (best->report.verdict == BOX_RTE && old_compiler_find_version(&compiler, strbuf_text(&best->output))) {
        attempt_free(best);
        attempt_build(program, recipe, source, &compiler, best);
        string_list_printf(
            &result->warnings,
            "The build asks for GCC %s by name, which the judge does not have, so the judge used "
            "its own GCC. That costs nothing. To fix the build, call plain g++ or gcc.",
            compiler.version);
    }
    while (++compiler.level <= OLD_COMPILER_LEVELS && best->report.verdict == BOX_RTE &&
           old_compiler_may_help(strbuf_text(&best->output))) {
        struct attempt attempt = {0};
        attempt_build(program, recipe, source, &compiler, &attempt);
        if (attempt.report.verdict == BOX_OK)
            string_list_add(&result->warnings,
                            "The code needs an older compiler, so the judge built it with some standard "
                            "headers added. That costs nothing. To fix the code, include the header of "
                            "each name that it uses, such as <cstdint> for uint32_t.");
        const bool better = is_better(&attempt, best);
        attempt_free(better ? best : &attempt);
        if (better)
            *best = attempt;
    }
}

bool build_run(const struct program *program, const struct recipe *recipe, const char *source,
               const char *destination, struct result *result)
{
    AUTO(attempt_free) struct attempt best = {0};
    attempt_build(program, recipe, source, &(struct old_compiler){0}, &best);
    retry_as_old_compiler(program, recipe, source, &best, result);
    strbuf_add_text(&result->build_output, strbuf_text(&best.output));
    result_take_tier(result, &best.report);
    if (best.report.verdict != BOX_OK)
        return explain_failure(program, recipe, &best.report, result);
    struct box_error error;
    return box_take_tree(best.box, destination, &error) ||
           result_fail(result, errno == EFBIG ? VERDICT_CE : VERDICT_JE,
                       "What the build made cannot be kept: %s", error.message);
}
