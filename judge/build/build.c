#include "judge/build/build.h"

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

bool build_gather_tools(struct program *program, const struct recipe *recipe, const struct inventory *files,
                        struct result *result)
{
    const struct language *used[LANGUAGE_LIMIT + 1] = {0};
    note_language(used, recipe->language);
    note_language(used, recipe->system);
    FOREACH_ITEM (item, files)
        note_language(used, item->language);
    AUTO_STRBUF struct strbuf path = {0};
    for (const struct language **language = used; *language; language++) {
        for (const char *const *mount = string_list_items(&(*language)->mounts); *mount; mount++) {
            if (access(*mount, F_OK) != 0)
                return result_fail_errno(result, "The judge's language \"%s\" needs %s", (*language)->name,
                                         *mount);
            if (!string_list_has(&program->mounts, *mount))
                string_list_add(&program->mounts, *mount);
        }
        for (const char *const *folder = string_list_items(&(*language)->path); *folder; folder++)
            strbuf_printf(&path, "%s:", *folder);
        string_list_add_all(&program->environment, &(*language)->environment);
    }
    if (path.length)
        string_list_printf(&program->environment, "PATH=%s/usr/local/bin:/usr/bin:/bin", path.data);
    return !(path.failed || program->mounts.failed || program->environment.failed) ||
           result_no_memory(result);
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

static bool explain_failure(const struct recipe *recipe, const struct box_report *report,
                            struct result *result)
{
    if (report->verdict == BOX_JE)
        return result_fail(result, VERDICT_JE, "%s", report->message);
    const char *output = strbuf_text(&result->build_output), *error = first_error(output);
    add_excerpt(&result->details, output, error);
    if (report->verdict != BOX_RTE || report->exit_code < 0 || report->limit != BOX_LIMIT_NONE)
        return result_fail(result, VERDICT_CE, "%s", report->message);
    const struct language *tool = recipe->system ? recipe->system : recipe->language;
    if (report->exit_code == COMMAND_NOT_FOUND && tool && recipe->build == tool->build)
        return result_fail(result, VERDICT_JE, "The judge lacks the tools for %s. To fix it: %s", tool->name,
                           tool->fix ? tool->fix : "see \"tilejudge doctor\"");
    if (!error)
        return result_fail(result, VERDICT_CE, "The build failed with exit status %d. Its output says why.",
                           report->exit_code);
    const size_t length = strcspn(error, "\n");
    return result_fail(result, VERDICT_CE, "The build failed. Fix the first error: %.*s",
                       (int)(length < SHOWN_LINE_LENGTH ? length : SHOWN_LINE_LENGTH), error);
}

bool build_run(const struct program *program, const struct recipe *recipe, const char *source,
               const char *destination, struct result *result)
{
    AUTO_STRING_LIST struct string_list command = {0};
    for (const char *const *word = (const char *const[]){"sh", "-c", recipe->build, "sh", NULL}; *word;
         word++)
        string_list_add(&command, *word);
    string_list_add_all(&command, &recipe->sources);
    if (command.failed)
        return result_no_memory(result);
    const struct box_spec spec = {
        .argv = string_list_items(&command),
        .folder = source,
        .mounts = string_list_items(&program->mounts),
        .hidden = string_list_items(&program->hidden),
        .environment = string_list_items(&program->environment),
        .limits = {.cpu_seconds = program->limits->build_seconds,
                   .memory_bytes = (uint64_t)(program->limits->build_memory_mb * BOX_MB),
                   .output_bytes = BUILD_OUTPUT_MB * BOX_MB,
                   .disk_bytes = BUILD_DISK_MB * BOX_MB},
        .purpose = BOX_FOR_BUILDING,
        .tier = program->tier,
        .merge_errors = true,
    };
    struct box_streams streams = {0};
    struct box_report report;
    AUTO(box_close) struct box *box = box_run(&spec, &streams, &report);
    if (streams.output)
        text_add_clean(&result->build_output, streams.output, streams.output_length);
    free(streams.output);
    result_take_tier(result, &report);
    if (report.verdict != BOX_OK)
        return explain_failure(recipe, &report, result);
    struct box_error error;
    return box_take_tree(box, destination, &error) ||
           result_fail(result, errno == EFBIG ? VERDICT_CE : VERDICT_JE,
                       "What the build made cannot be kept: %s", error.message);
}
