#include "judge/language/inventory.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "validator/support/file.h"
#include "validator/support/path.h"
#include "validator/support/vec.h"

/* Code past these sizes is built, but not searched for main(), imports or file names. */
enum {
    TEXT_FILE_LIMIT = 4 << 20,
    TEXT_TOTAL_LIMIT = 32 << 20,
};

static bool is_library_name(const char *path)
{
    return strstr(path_name(path), ".so.") || path_has_extension(path, (const char *const[]){".so", NULL});
}

enum content content_by_bytes(const char *path, const unsigned char *start)
{
    enum {
        ELF_TYPE = 16,
        ELF_OBJECT = 1,
        FIRST_JAVA_VERSION = 45, /* a class file starts as a universal Mach-O does */
    };
    if (memcmp(start, "\177ELF", 4) == 0)
        return start[ELF_TYPE] == ELF_OBJECT || is_library_name(path) ? CONTENT_OBJECT : CONTENT_EXECUTABLE;
    if (memcmp(start, "!<arch>\n", 8) == 0)
        return CONTENT_OBJECT;
    if (memcmp(start, "\xCF\xFA\xED\xFE", 4) == 0 || memcmp(start, "MZ\x90\0", 4) == 0 ||
        (memcmp(start, "MZ", 2) == 0 && path_has_extension(path, (const char *const[]){".exe", NULL})) ||
        (memcmp(start, "\xCA\xFE\xBA\xBE\0\0\0", 7) == 0 && start[7] < FIRST_JAVA_VERSION) ||
        path_has_extension(path, (const char *const[]){".o", NULL}))
        return CONTENT_FOREIGN;
    return memcmp(start, "#!", 2) == 0 ? CONTENT_SCRIPT : CONTENT_DATA;
}

static enum content content_by_name(const struct item *item, const struct languages *languages)
{
    if (item->language)
        return language_is_build_system(item->language) ? CONTENT_BUILD_FILE : CONTENT_SOURCE;
    for (size_t i = 0; i < languages->count; i++)
        if (path_has_extension(item->path, string_list_items(&languages->item[i].headers)))
            return CONTENT_HEADER;
    if (path_has_extension(item->path, (const char *const[]){".mk", ".cmake", NULL}))
        return CONTENT_BUILD_FILE;
    return path_has_extension(item->path, (const char *const[]){".sh", NULL}) ? CONTENT_SCRIPT : CONTENT_DATA;
}

/*
 * `start` writes a problem's attachments beside its statement. Code among them is not the student's program.
 */
static bool is_attachment(const struct item *item, const char *path)
{
    const char *own = path + strlen(path) - strlen(item->path), *folder = strstr(own - 1, "/attachments/");
    return folder && access(path_printf("%.*s/statement.md", (int)(folder - path), path).text, F_OK) == 0;
}

static bool examine(struct item *item, const char *path, const struct languages *languages, size_t *text_left,
                    struct error *error)
{
    unsigned char start[CONTENT_START_SIZE] = {0};
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || read(fd, start, sizeof start) < 0)
        return error_errno(error, "%s", item->path);
    item->content = content_by_bytes(item->path, start);
    /* CMake's probes are neither the program nor its sources, but native code counts wherever it lies. */
    const bool generated = strstr(item->path, "CMakeFiles/");
    if (generated && item->content == CONTENT_EXECUTABLE)
        item->content = CONTENT_OBJECT;
    if (generated || item->content >= CONTENT_EXECUTABLE || is_attachment(item, path))
        return true;
    item->language = languages_of_file(languages, item->path);
    const enum content named = content_by_name(item, languages);
    item->content = named ? named : item->content;
    /* A web page's scripts must not use up the room of the program's own sources. */
    text_left += item->language && item->language->optional;
    if (item->content == CONTENT_DATA || item->size > TEXT_FILE_LIMIT || item->size > *text_left)
        return true;
    *text_left -= item->size;
    if (!file_read(path, TEXT_FILE_LIMIT, &item->text, error))
        return false;
    /* A read leaves room to spare, which ten thousand files would multiply. */
    struct strbuf tight = {0};
    strbuf_add(&tight, strbuf_text(&item->text), item->text.length);
    strbuf_free(&item->text);
    item->text = tight;
    return !tight.failed || error_no_memory(error);
}

static bool walk(struct inventory *inventory, FTS *tree, const struct languages *languages,
                 struct error *error)
{
    size_t text_left[] = {TEXT_TOTAL_LIMIT, TEXT_TOTAL_LIMIT};
    for (FTSENT *entry; errno = 0, (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            errno = entry->fts_errno;
            break;
        }
        if (entry->fts_info != FTS_F)
            continue;
        AUTO_FREE char *path = strdup(entry->fts_path + strlen(inventory->folder) + 1);
        if (!path || !vec_reserve(inventory, 1))
            return error_no_memory(error);
        vec_push(inventory, (struct item){.path = TAKE(path), .size = entry->fts_statp->st_size});
        if (!examine(&inventory->item[inventory->count - 1], entry->fts_path, languages, text_left, error))
            return false;
    }
    return !errno || error_errno(error, "cannot list %s", inventory->folder);
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(((const struct item *)a)->path, ((const struct item *)b)->path);
}

/* Whether `other` shows that the project is not written in this optional language. */
static bool outranks(const struct item *other, const struct language *language)
{
    if (other->content == CONTENT_EXECUTABLE)
        return !language_is_compiled(language);
    return other->content == CONTENT_SOURCE && (!other->language->optional || other->language < language);
}

/* So a viewer.js beside a C++ or Python program is data, like its viewer.html. */
static void demote_strays(struct inventory *inventory, const struct language *language)
{
    bool stray = false;
    FOREACH_ITEM (item, inventory)
        stray |= outranks(item, language);
    for (struct item *item = inventory->item; stray && item < inventory->item + inventory->count; item++)
        if (item->language == language)
            item->content = strncmp(strbuf_text(&item->text), "#!", 2) == 0 ? CONTENT_SCRIPT : CONTENT_DATA;
}

bool inventory_scan(struct inventory *inventory, const char *folder, const struct languages *languages,
                    struct error *error)
{
    char *own = strdup(folder);
    inventory_free(inventory);
    inventory->folder = own;
    FTS *tree = own ? fts_open((char *[]){own, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL) : NULL;
    if (!tree)
        return error_no_memory(error);
    const bool walked = walk(inventory, tree, languages, error);
    fts_close(tree);
    vec_sort(inventory, compare_items);
    for (size_t i = 0; i < languages->count; i++)
        if (languages->item[i].optional)
            demote_strays(inventory, &languages->item[i]);
    return walked;
}

void inventory_free(struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->count; i++) {
        free(inventory->item[i].path);
        strbuf_free(&inventory->item[i].text);
    }
    free(inventory->item);
    free(inventory->folder);
    *inventory = (struct inventory){0};
}

const struct item *inventory_find(const struct inventory *inventory, const char *path)
{
    const struct item key = {.path = (char *)path + (strncmp(path, "./", 2) == 0 ? 2 : 0)};
    return inventory->count ? bsearch(&key, inventory->item, inventory->count, sizeof key, compare_items)
                            : NULL;
}

bool item_is_report(const struct item *item)
{
    static const char *const extensions[] = {".pdf", ".doc",  ".docx",  ".odt",
                                             ".ppt", ".pptx", ".ipynb", NULL};
    return path_has_extension(item->path, extensions);
}

bool item_is_document(const struct item *item)
{
    static const char *const extensions[] = {".xlsx", ".md",  ".png", ".jpg", ".jpeg",
                                             ".gif",  ".mp4", ".log", NULL};
    static const char *const names[] = {".*",   "readme*",     "license*", "report*", "games*",
                                        "stat", "stat[!a-z]*", "stats*",   "statis*"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (fnmatch(names[i], path_name(item->path), FNM_CASEFOLD) == 0 &&
            path_has_extension(item->path, (const char *const[]){"", ".txt", ".gitignore", NULL}))
            return true;
    return item_is_report(item) || path_has_extension(item->path, extensions);
}

size_t item_depth(const struct item *item)
{
    size_t depth = 0;
    for (const char *at = item->path; *at; at++)
        depth += *at == '/';
    return depth;
}
