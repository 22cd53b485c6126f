#include "judge/build/crash_site.h"

#include "judge/build/build.h"
#include "judge/build/driver.h"
#include "validator/support/embed.h"
#include "validator/support/text.h"

EMBED_FILE(crash_handler, "judge/build/assets/crash_handler.c");
EMBED_FILE(debug_build, "judge/build/assets/debug_build.sh");

#define FRAME_MARK "\ntilejudge-frame "

enum {
    FRAMES_SHOWN = 8
};

/* Builds into `folder`, and moves the executables over the program's own. */
static bool rebuild(const struct grading *grading, const struct program *program, const char *folder)
{
    AUTO(recipe_free) struct recipe recipe = {.build = debug_build};
    AUTO_RESULT struct result ignored = {0};
    AUTO_INVENTORY struct inventory made = {0}, first = {0};
    struct error error;
    string_list_add(&recipe.sources, crash_handler);
    string_list_add_all(&recipe.sources, &program->build);
    if (!build_run(program, &recipe, program->source_folder, folder, &ignored) ||
        !inventory_scan(&made, folder, grading->languages, &error) ||
        !inventory_scan(&first, program->folder, grading->languages, &error))
        return false;
    FOREACH_ITEM (item, &made)
        if (item->content == CONTENT_EXECUTABLE && inventory_find(&first, item->path) &&
            rename(path_join(folder, item->path).text, path_join(program->folder, item->path).text) != 0)
            return false;
    return true;
}

/* The submission's file that a path from the build's box ends with; or NULL, as for a library's. */
static const struct item *find_source(const struct inventory *files, const char *path)
{
    for (const char *rest = path; rest; rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL) {
        const struct item *item = inventory_find(files, rest);
        if (item)
            return item;
    }
    return NULL;
}

/* Adds "FILE:LINE" for each frame of the first crash in the text, innermost first. */
static void read_frames(const char *text, const struct inventory *files, struct string_list *frames)
{
    while (frames->count < FRAMES_SHOWN && (text = strstr(text, FRAME_MARK))) {
        char *path;
        const unsigned long line = strtoul(text + strlen(FRAME_MARK), &path, 10);
        path += *path == ' ';
        const int length = (int)strcspn(path, "\n");
        const struct item *item = find_source(files, path_printf("%.*s", length, path).text);
        if (item && line && strncmp(item->path, DRIVER_PREFIX, strlen(DRIVER_PREFIX)) != 0)
            string_list_printf(frames, "%s:%lu", item->path, line);
        text = path + length;
        if (*text && strncmp(text + 1, FRAME_MARK, strlen(FRAME_MARK)) != 0)
            return;
    }
}

static void report(const struct string_list *frames, const struct result *second, struct result *result)
{
    AUTO_STRBUF struct strbuf sentence = {0};
    strbuf_printf(&sentence, " The crash is at %s.", frames->item[0]);
    text_add_line(&result->message, strbuf_text(&sentence));
    strbuf_add_text(&result->details, "A second run, with debug information, crashed\n");
    for (size_t i = 0; i < frames->count; i++)
        strbuf_printf(&result->details, "  %s %s\n", i ? "called from" : "at", frames->item[i]);
    if (second->output_tail.length &&
        strcmp(second->output_tail.data, strbuf_text(&result->output_tail)) != 0)
        strbuf_printf(&result->details, "That run also flushed its output. %s", second->output_tail.data);
}

void crash_site_find(const struct grading *grading, const struct program *program, struct result *result)
{
    if (result->verdict != VERDICT_RTE || !result->signal || !program->source_folder)
        return;
    struct grading quiet = *grading;
    quiet.progress = NULL;
    grading_progress(grading, "Finding the crash", 0.95);
    if (!rebuild(grading, program, path_join(program->scratch.path, "debug").text))
        return;
    AUTO_RESULT struct result second = {.seed = result->seed, .seeded = result->seeded};
    grading->problem->kind->run(&quiet, program, &second);
    AUTO_INVENTORY struct inventory files = {0};
    AUTO_STRING_LIST struct string_list frames = {0};
    struct error error;
    if (second.verdict == VERDICT_RTE && inventory_scan(&files, program->folder, grading->languages, &error))
        read_frames(strbuf_text(&second.error_output), &files, &frames);
    if (frames.count)
        report(&frames, &second, result);
}
