#include "judge/online/files/tree.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "judge/submission/stage.h"
#include "judge/submission/unpack.h"
#include "judge/support/clutter.h"
#include "validator/support/file.h"
#include "validator/support/suggest.h"

static const char *text_of(const cJSON *file, const char *key)
{
    return cJSON_GetStringValue(json_get(file, key)) ?: "";
}

void tree_add(cJSON *files, const char *path, const char *hash, uint64_t size, bool executable)
{
    cJSON *file = json_append_object(files);
    json_add_text(file, "path", path);
    cJSON_AddStringToObject(file, "hash", hash);
    cJSON_AddNumberToObject(file, "size", (double)size);
    if (executable)
        cJSON_AddTrueToObject(file, "executable");
}

const cJSON *tree_find_file(const cJSON *files, const char *path)
{
    const cJSON *file = files ? files->child : NULL;
    while (file && strcmp(text_of(file, "path"), path) != 0)
        file = file->next;
    return file;
}

static bool check_path(const char *path, struct error *error)
{
    if (strlen(path) > STAGE_PATH_LIMIT)
        return error_set(error, "the path \"%.60s...\" is over %d bytes", path, STAGE_PATH_LIMIT);
    int depth = 0;
    for (const char *part = path;; part++) {
        const size_t length = strcspn(part, "/");
        if (length <= 2 && strspn(part, ".") >= length)
            return error_set(error, "the path \"%s\" must be relative, with no empty part, \".\" or \"..\"",
                             path);
        if (length > NAME_MAX || ++depth > STAGE_DEPTH_LIMIT)
            return error_set(error, "the path \"%s\" has a name over %d bytes, or over %d levels", path,
                             NAME_MAX, STAGE_DEPTH_LIMIT);
        if (!*(part += length))
            return true;
    }
}

/* With "/" before every other character, so that a folder's contents come right after a file of its name. */
static int compare_files(const void *a, const void *b)
{
    const unsigned char *first = (const void *)text_of(*(cJSON *const *)a, "path");
    const unsigned char *second = (const void *)text_of(*(cJSON *const *)b, "path");
    while (*first && *first == *second)
        first++, second++;
    return (*first == '/' ? 1 : 2 * *first) - (*second == '/' ? 1 : 2 * *second);
}

static bool sort_files(cJSON *files)
{
    const size_t count = cJSON_GetArraySize(files);
    AUTO_FREE void **order = calloc(count + 1, sizeof *order);
    if (!order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = cJSON_DetachItemFromArray(files, 0);
    qsort(order, count, sizeof *order, compare_files);
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(files, order[i]);
    return true;
}

bool tree_check(cJSON *files, struct error *error)
{
    if (!cJSON_IsArray(files))
        return error_set(error, "the files must be a list");
    if (!sort_files(files))
        return error_no_memory(error);
    const char *before = NULL;
    for (const cJSON *file = files->child; file; file = file->next) {
        const char *path = text_of(file, "path");
        if (!check_path(path, error))
            return false;
        if (!hash_is_valid(text_of(file, "hash")))
            return error_set(error, "\"%s\" needs a hash of %d hex digits", path, HASH_LENGTH);
        if (before && strncmp(path, before, strlen(before)) == 0 && strchr("/", path[strlen(before)]))
            return error_set(error, "\"%s\" is there twice, %s", before,
                             strstr(before, "\uFFFD")
                                 ? "as names that are not UTF-8 look alike: rename them, or send an archive"
                                 : "or as both a file and a folder");
        before = path;
    }
    return true;
}

bool tree_store(const struct blobs *blobs, const cJSON *files, struct hash *hash, struct error *error)
{
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_printf(&text, "{\"format\":%d,\"files\":", TREE_FORMAT);
    json_print(&text, files);
    strbuf_add_text(&text, "}\n");
    return text.failed ? error_no_memory(error) : blobs_add_bytes(blobs, text.data, text.length, hash, error);
}

cJSON *tree_load(const struct blobs *blobs, const char *hash, struct error *error)
{
    if (!blobs_verify(blobs, hash, error))
        return NULL;
    AUTO_JSON cJSON *json = json_read_file(blobs_path(blobs, hash).text, TREE_BYTE_LIMIT, error);
    if (!json || !json_check_format(json, TREE_FORMAT, error))
        return NULL;
    AUTO_JSON cJSON *files = cJSON_DetachItemFromObjectCaseSensitive(json, "files");
    return tree_check(files, error) ? TAKE(files) : NULL;
}

/* No path can imitate the key, since its quotes would be escaped. */
bool tree_names_file(const struct blobs *blobs, const char *tree, const char *hash)
{
    char wanted[HASH_LENGTH + 16];
    snprintf(wanted, sizeof wanted, ",\"hash\":\"%.64s\"", hash);
    AUTO_STRBUF struct strbuf text = {0};
    struct error error;
    return hash_is_valid(hash) && file_read(blobs_path(blobs, tree).text, TREE_BYTE_LIMIT, &text, &error) &&
           strstr(strbuf_text(&text), wanted);
}

struct walk {
    size_t top_length;
    const char *skip;
    tree_visitor *visit;
    void *context;
};

static bool walk_folder(const struct walk *walk, const char *folder, int depth, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (depth >= STAGE_DEPTH_LIMIT)
        return error_set(error, "%s lies more than %d folders deep", folder, STAGE_DEPTH_LIMIT);
    if (!listing_read_without_clutter(AT_FDCWD, folder, SIZE_MAX, &names))
        return error_errno(error, "cannot read %s", folder);
    const bool environment = string_list_has(&names, ENVIRONMENT_MARKER);
    for (size_t i = 0; i < names.count; i++) {
        if ((environment && suggest_find(names.item[i], environment_parts) >= 0) ||
            (!depth && walk->skip && strcmp(names.item[i], walk->skip) == 0))
            continue;
        const struct path path = path_join(folder, names.item[i]);
        struct stat status;
        if (lstat(path.text, &status) != 0)
            return error_errno(error, "cannot read %s/%s", folder, names.item[i]);
        if (stage_is_idle_link(names.item[i], status.st_mode))
            continue;
        if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
            return error_set(error, "%s is a link or a special file; put a plain file in its place",
                             path.text);
        if (!(S_ISDIR(status.st_mode)
                  ? walk_folder(walk, path.text, depth + 1, error)
                  : walk->visit(walk->context, path.text, path.text + walk->top_length + 1,
                                status.st_mode & S_IXUSR, error)))
            return false;
    }
    return true;
}

bool tree_walk_folder(const char *folder, const char *skip, tree_visitor *visit, void *context,
                      struct error *error)
{
    return walk_folder(&(struct walk){strlen(folder), skip, visit, context}, folder, 0, error);
}

struct gathering {
    const struct blobs *blobs;
    cJSON *files;
};

static bool gather(void *context, const char *path, const char *name, bool executable, struct error *error)
{
    const struct gathering *gathering = context;
    struct hash hash;
    uint64_t size;
    if (!blobs_add_file(gathering->blobs, path, &hash, &size, error))
        return false;
    tree_add(gathering->files, name, hash.text, size, executable);
    return true;
}

cJSON *tree_from_folder(const struct blobs *blobs, const char *folder, const char *skip, struct error *error)
{
    AUTO_JSON cJSON *files = cJSON_CreateArray();
    return tree_walk_folder(folder, skip, gather, &(struct gathering){blobs, files}, error) &&
                   tree_check(files, error)
               ? TAKE(files)
               : NULL;
}

/* Those above the file, from the one that the first `known` bytes of its path name. */
static bool make_folders(char *path, size_t known, struct error *error)
{
    for (char *slash = path + known; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        if (mkdir(path, 0755) != 0 && errno != EEXIST)
            return error_errno(error, "cannot make the folder %s", path);
    }
    return true;
}

bool tree_to_folder(const struct blobs *blobs, const cJSON *files, const char *folder, struct error *error)
{
    for (const cJSON *file = files->child; file; file = file->next) {
        struct path path = path_join(folder, text_of(file, "path"));
        if (!*path.text)
            return error_set(error, "a path in %s is too long", folder);
        unlink(path.text);
        if (!make_folders(path.text, strlen(folder), error) ||
            !blobs_place(blobs, text_of(file, "hash"), path.text, cJSON_IsTrue(json_get(file, "executable")),
                         error))
            return false;
    }
    return true;
}
