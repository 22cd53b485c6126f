#include "judge/grading/tidy.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "judge/grading/sources.h"
#include "judge/grading/wording.h"
#include "validator/support/encoding.h"
#include "validator/support/file.h"

static bool is_project_file(const struct item *item)
{
    return (item->language && language_is_build_system(item->language)) ||
           strcmp(path_name(item->path), SETTINGS_FILE) == 0;
}

static bool is_code(const struct item *item)
{
    return is_project_file(item) || item->content == CONTENT_SOURCE || item->content == CONTENT_HEADER;
}

/* The length, with its slash, of the deepest folder that has all the wanted files under it. */
static size_t common_folder(const struct inventory *files, bool (*wanted)(const struct item *),
                            const char **example)
{
    size_t length = 0;
    *example = NULL;
    FOREACH_ITEM (item, files) {
        if (!wanted(item))
            continue;
        if (!*example)
            length = strlen(*example = item->path);
        size_t same = 0;
        while (same < length && item->path[same] == (*example)[same])
            same++;
        length = same;
    }
    while (length && (*example)[length - 1] != '/')
        length--;
    return length;
}

static bool is_needed(const struct item *item)
{
    return is_code(item) || (item->content != CONTENT_FOREIGN && !item_is_document(item));
}

/* All code but helper scripts, such as one that draws a report's charts. */
static bool is_core(const struct item *item)
{
    const struct language *language = item->language;
    return is_code(item) && (item->content != CONTENT_SOURCE || language_is_compiled(language) ||
                             strcmp(path_name(item->path), language->entry) == 0);
}

/* Whether a makefile or submission.json lies in the deepest folder that has all the wanted files. */
static bool is_marked(const struct inventory *files, bool (*wanted)(const struct item *))
{
    const char *example;
    const size_t length = common_folder(files, wanted, &example);
    FOREACH_ITEM (item, files)
        if (is_project_file(item) && !strchr(item->path + length, '/'))
            return true;
    return false;
}

static bool has_main(const struct inventory *files)
{
    FOREACH_ITEM (item, files)
        if (source_has_main(item))
            return true;
    return false;
}

bool tidy_find_top(struct inventory *files, const struct languages *languages, struct words *warnings,
                   struct error *error)
{
    /* A makefile or submission.json over all the code marks the top. With none, data counts as code does. */
    const char *example;
    const size_t length = common_folder(files,
                                        is_marked(files, is_code)                      ? is_code
                                        : is_marked(files, is_core) && has_main(files) ? is_core
                                                                                       : is_needed,
                                        &example);
    if (!length)
        return true;
    size_t outside = 0;
    FOREACH_ITEM (item, files)
        if (is_needed(item) && strncmp(item->path, example, length) != 0 && outside++ < 5)
            words_printf(warnings,
                         "%s lies outside the project's folder, %.*s, so the program cannot read it.",
                         item->path, (int)length, example);
    char top[PATH_MAX];
    snprintf(top, sizeof top, "%s/%.*s", files->folder, (int)length - 1, example);
    return inventory_scan(files, top, languages, error);
}

static bool remove_item(const struct inventory *files, const struct item *item, struct error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", files->folder, item->path);
    return unlink(path) == 0 || error_errno(error, "cannot remove %s", item->path);
}

static bool starts_with(const struct strbuf *text, const char *start)
{
    return strncmp(strbuf_text(text), start, strlen(start)) == 0;
}

/* The stage links no file as small as one whose text is kept, so this never writes to the owner's. */
static bool rewrite_item(const struct inventory *files, const struct item *item, const struct strbuf *text,
                         struct error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", files->folder, item->path);
    struct stat status;
    AUTO_CLOSE const int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    return (fd >= 0 && fstat(fd, &status) == 0 && file_write_all(fd, strbuf_text(text), text->length) &&
            (!starts_with(text, "#!") || fchmod(fd, 0755) == 0) &&
            futimens(fd, (struct timespec[]){status.st_atim, status.st_atim}) == 0) ||
           error_errno(error, "cannot rewrite %s", item->path);
}

static void drop_carriage_returns(struct strbuf *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++)
        if (text->data[i] != '\r' || (i + 1 < text->length && text->data[i + 1] != '\n'))
            text->data[kept++] = text->data[i];
    if (kept < text->length)
        strbuf_set_length(text, kept);
}

bool tidy_text(struct inventory *files, const struct languages *languages, struct error *error)
{
    bool changed = false;
    FOREACH_ITEM (item, files) {
        if (!item->text.length)
            continue;
        AUTO_STRBUF struct strbuf text = {0};
        strbuf_add(&text, item->text.data, item->text.length);
        encoding_normalize(&text);
        if (item->content == CONTENT_SCRIPT || item->content == CONTENT_BUILD_FILE ||
            starts_with(&text, "#!"))
            drop_carriage_returns(&text);
        if (text.failed)
            return error_no_memory(error);
        const bool generated =
            item->content == CONTENT_BUILD_FILE && starts_with(&text, "# CMAKE generated file");
        if (!generated && text.length == item->text.length &&
            memcmp(text.data, item->text.data, text.length) == 0)
            continue;
        changed = true;
        if (!(generated ? remove_item(files, item, error) : rewrite_item(files, item, &text, error)))
            return false;
    }
    return !changed || inventory_scan(files, files->folder, languages, error);
}

/* A library that no build file makes was shipped to be used. */
static bool is_made_by_build(const struct inventory *files, const struct item *library)
{
    static const char *const forms[][2] = {{"", ":"}, {"", " :"}, {"-o ", ""}, {"= ", "\n"}, {"=", "\n"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char form[NAME_MAX + 8];
        snprintf(form, sizeof form, "%s%s%s", forms[i][0], path_name(library->path), forms[i][1]);
        FOREACH_ITEM (item, files)
            if (item->content == CONTENT_BUILD_FILE && strstr(strbuf_text(&item->text), form))
                return true;
    }
    return false;
}

bool tidy_stale(struct inventory *files, const struct languages *languages, struct error *error)
{
    int searches_left = 20;
    bool changed = false;
    FOREACH_ITEM (item, files) {
        /* A compiler's lists of headers and precompiled headers name another machine's files. */
        const bool stale =
            item->content == CONTENT_EXECUTABLE || item->content == CONTENT_FOREIGN ||
            path_has_extension(item->path, (const char *const[]){".o", ".d", ".gch", NULL}) ||
            (item->content == CONTENT_OBJECT && searches_left-- > 0 && is_made_by_build(files, item));
        if (!stale || item->content == CONTENT_SOURCE)
            continue;
        changed = true;
        if (!remove_item(files, item, error))
            return false;
    }
    return !changed || inventory_scan(files, files->folder, languages, error);
}
