#include "judge/submission/normalize.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "validator/support/encoding.h"
#include "validator/support/file.h"
#include "validator/support/path.h"

static bool remove_item(const struct inventory *files, const struct item *item, struct error *error)
{
    const struct path path = path_join(files->folder, item->path);
    return unlink(path.text) == 0 || error_errno(error, "cannot remove %s", item->path);
}

static bool starts_with(const struct strbuf *text, const char *start)
{
    return strncmp(strbuf_text(text), start, strlen(start)) == 0;
}

/*
 * The file keeps its time, or make would build again whatever depends on it. The stage links no file as small
 * as one whose text is kept, so this never writes to the owner's.
 */
static bool rewrite_item(const struct inventory *files, const struct item *item, const struct strbuf *text,
                         struct error *error)
{
    const struct path path = path_join(files->folder, item->path);
    struct stat status;
    AUTO_CLOSE const int fd = open(path.text, O_WRONLY | O_CLOEXEC);
    return (fd >= 0 && fstat(fd, &status) == 0 && ftruncate(fd, 0) == 0 &&
            file_write_all(fd, strbuf_text(text), text->length) &&
            futimens(fd, (struct timespec[]){status.st_mtim, status.st_mtim}) == 0) ||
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

bool normalize_text(struct inventory *files, const struct languages *languages, struct error *error)
{
    bool changed = false;
    FOREACH_ITEM (item, files) {
        if (!item->text.length)
            continue;
        AUTO_STRBUF struct strbuf text = {0};
        AUTO_DECODER struct decoder decoder = {0};
        /* A file that is not what its mark declares stays as it is, since the build may not need it. */
        if (!decoder_add(&decoder, item->text.data, item->text.length, true, &text, error)) {
            if (error->code != ERROR_DAMAGED_TEXT)
                return false;
            continue;
        }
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

static bool build_mentions(const struct inventory *files, const char *text)
{
    FOREACH_ITEM (item, files)
        if (item->content == CONTENT_BUILD_FILE && strstr(strbuf_text(&item->text), text))
            return true;
    return false;
}

/* A library that no build file makes was shipped to be used. */
static bool is_made_by_build(const struct inventory *files, const struct item *library)
{
    static const char *const forms[][2] = {{"", ":"}, {"", " :"}, {"-o ", ""}, {"= ", "\n"}, {"=", "\n"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char form[NAME_MAX + 8];
        snprintf(form, sizeof form, "%s%s%s", forms[i][0], path_name(library->path), forms[i][1]);
        if (build_mentions(files, form))
            return true;
    }
    return false;
}

/* An interrupted link leaves an empty program. An empty file that the build touches marks a finished step. */
static bool may_be_empty_program(const struct item *item)
{
    return !item->size && item->content == CONTENT_DATA &&
           path_has_extension(item->path, (const char *const[]){"", ".exe", ".out", NULL});
}

/* Whether a rule or "-o" has its whole name, or a source has its stem. */
static bool is_built_program(const struct inventory *files, const struct item *program)
{
    char rule[NAME_MAX + 8], option[NAME_MAX + 8];
    const char *name = path_name(program->path);
    snprintf(rule, sizeof rule, "\n%s:", name);
    snprintf(option, sizeof option, "-o %s ", name);
    FOREACH_ITEM (item, files) {
        const char *text = strbuf_text(&item->text), *own = path_name(item->path);
        if (item->content == CONTENT_BUILD_FILE &&
            (starts_with(&item->text, rule + 1) || strstr(text, rule) || strstr(text, option)))
            return true;
        if (item->content == CONTENT_SOURCE && strncmp(own, name, strlen(name)) == 0 &&
            own + strlen(name) == path_extension(own))
            return true;
    }
    return false;
}

bool normalize_remove_stale(struct inventory *files, const struct languages *languages, struct error *error)
{
    int searches_left = 20, empties_left = 20;
    const bool has_marks = build_mentions(files, "touch ");
    bool changed = false;
    FOREACH_ITEM (item, files) {
        /* A compiler's lists of headers and precompiled headers name another machine's files. */
        const bool stale =
            item->content == CONTENT_EXECUTABLE || item->content == CONTENT_FOREIGN ||
            path_has_extension(item->path, (const char *const[]){".o", ".d", ".gch", NULL}) ||
            (item->content == CONTENT_OBJECT && searches_left-- > 0 && is_made_by_build(files, item)) ||
            (!has_marks && may_be_empty_program(item) && empties_left-- > 0 && is_built_program(files, item));
        if (!stale || item->content == CONTENT_SOURCE)
            continue;
        changed = true;
        if (!remove_item(files, item, error))
            return false;
    }
    return !changed || inventory_scan(files, files->folder, languages, error);
}

static bool remove_each(struct inventory *files,
                        bool (*unwanted)(const struct inventory *, const struct item *),
                        const struct languages *languages, struct error *error)
{
    bool changed = false, has_program = false;
    FOREACH_ITEM (item, files)
        has_program |= item->content != CONTENT_DATA && item->content != CONTENT_FOREIGN;
    FOREACH_ITEM (item, files) {
        if (!has_program || !unwanted(files, item))
            continue;
        changed = true;
        if (!remove_item(files, item, error))
            return false;
    }
    return !changed || inventory_scan(files, files->folder, languages, error);
}

static bool is_unused_report(const struct inventory *files, const struct item *item)
{
    return item->content == CONTENT_DATA && item_is_report(item) &&
           !build_mentions(files, path_name(item->path));
}

static bool is_document(const struct inventory *files, const struct item *item)
{
    (void)files;
    return item->content == CONTENT_FOREIGN || (item->content == CONTENT_DATA && item_is_document(item));
}

bool normalize_remove_reports(struct inventory *files, const struct languages *languages, struct error *error)
{
    return remove_each(files, is_unused_report, languages, error);
}

bool normalize_remove_documents(struct inventory *files, const struct languages *languages,
                                struct error *error)
{
    return remove_each(files, is_document, languages, error);
}

bool normalize_link(const char *file, const char *folder, const char *name, struct error *error)
{
    struct path path = path_join(folder, name);
    for (char *slash = path.text + strlen(folder); *path.text && (slash = strchr(slash, '/'));
         *slash++ = '/') {
        struct stat status;
        *slash = '\0';
        if (mkdir(path.text, 0755) == 0 ? chmod(path.text, 0755) != 0 : errno != EEXIST)
            return error_errno(error, "cannot make a folder for %s", name);
        /* A build may have left a link here, which could lead out of the folder. */
        if (lstat(path.text, &status) != 0 || !S_ISDIR(status.st_mode))
            return true;
    }
    return link(file, path.text) == 0 || errno == EEXIST || error_errno(error, "cannot link %s", name);
}
