#include "judge/submission/bundle.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/stat.h>

#include "judge/support/clutter.h"
#include "validator/support/file.h"
#include "validator/support/path.h"

enum {
    ZIP_TIME = 946728000 /* one time for all, so that one bundle always gives one archive */
};

void bundle_free(struct bundle *bundle)
{
    FOREACH_ELEMENT (file, bundle) {
        free(file->path);
        strbuf_free(&file->content);
    }
    vec_free(bundle);
}

struct bundle_file *bundle_add(struct bundle *bundle, const char *path, struct error *error)
{
    if (bundle->count == BUNDLE_FILE_LIMIT) {
        error_format(error, "%s: there may be at most %d files", path, BUNDLE_FILE_LIMIT);
        return NULL;
    }
    AUTO_FREE char *own = strdup(path);
    if (!own || !vec_push(bundle, (struct bundle_file){0})) {
        (void)error_no_memory(error);
        return NULL;
    }
    struct bundle_file *file = &bundle->item[bundle->count - 1];
    file->path = TAKE(own);
    return file;
}

struct bundle_file *bundle_find(const struct bundle *bundle, const char *path)
{
    FOREACH_ELEMENT (file, bundle)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

void bundle_hash(const struct bundle *bundle, const char *folder, struct hasher *hasher)
{
    FOREACH_ELEMENT (file, bundle) {
        const struct path head = path_printf("%zu %s/%s", file->content.length, folder, file->path);
        hasher_add(hasher, head.text, strlen(head.text) + 1);
        hasher_add(hasher, strbuf_text(&file->content), file->content.length);
    }
}

bool bundle_list_folder(const char *folder, struct string_list *names, struct error *error)
{
    if (!listing_read_without_clutter(AT_FDCWD, folder, BUNDLE_FILE_LIMIT, names))
        return error_errno(error, "%s", folder);
    return names->count <= BUNDLE_FILE_LIMIT ||
           error_set(error, "%s: there may be at most %d files", folder, BUNDLE_FILE_LIMIT);
}

/* The paths in the bundle start `top` bytes into those on disk. `room` is what is left of the byte limit. */
static bool read_folder(struct bundle *bundle, const char *folder, size_t top, int depth, off_t *room,
                        struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (depth > BUNDLE_DEPTH_LIMIT)
        return error_set(error, "%s: is more than %d folders deep", folder, BUNDLE_DEPTH_LIMIT);
    if (!bundle_list_folder(folder, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const struct path joined = path_join(folder, names.item[i]);
        const char *path = joined.text;
        struct stat status;
        if (lstat(path, &status) != 0)
            return error_errno(error, "%s", path);
        if (S_ISDIR(status.st_mode)) {
            if (!read_folder(bundle, path, top, depth + 1, room, error))
                return false;
            continue;
        }
        if (!S_ISREG(status.st_mode))
            return error_set(error, "%s: is a link or a device; put the file itself there", path);
        if ((*room -= status.st_size) < 0)
            return error_set(error, "%s: with it the files take over %d MB", path, BUNDLE_BYTE_LIMIT >> 20);
        struct bundle_file *file = bundle_find(bundle, path + top) ?: bundle_add(bundle, path + top, error);
        if (file)
            strbuf_free(&file->content);
        if (!file || !file_read(path, status.st_size, &file->content, error))
            return false;
        file->executable = status.st_mode & S_IXUSR;
    }
    return true;
}

bool bundle_read(struct bundle *bundle, const char *folder, struct error *error)
{
    return read_folder(bundle, folder, strlen(folder) + 1, 0, &(off_t){BUNDLE_BYTE_LIMIT}, error);
}

bool bundle_write_file(const struct bundle_file *file, const char *folder, struct error *error)
{
    AUTO_STRBUF struct strbuf path = {0};
    strbuf_printf(&path, "%s/%s", folder, file->path);
    if (path.failed)
        return error_no_memory(error);
    char *slash = strrchr(path.data, '/');
    *slash = '\0';
    if (!file_make_folders(path.data, error))
        return false;
    *slash = '/';
    AUTO_CLOSE const int fd =
        open(path.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->executable ? 0777 : 0666);
    return (fd >= 0 && file_write_all(fd, file->content.data, file->content.length)) ||
           error_errno(error, "cannot write %s", path.data);
}

bool bundle_write(const struct bundle *bundle, const char *folder, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!*folder)
        return error_set(error, "the folder's name is empty");
    if (access(folder, F_OK) == 0 && !bundle_list_folder(folder, &names, error))
        return false;
    if (names.count)
        return error_set(error, "%s is not empty (it has %s); name a new folder", folder, names.item[0]);
    for (size_t i = 0; i < bundle->count; i++)
        if (!bundle_write_file(&bundle->item[i], folder, error))
            return false;
    return true;
}

static la_ssize_t take_bytes(struct archive *archive, void *context, const void *bytes, size_t length)
{
    (void)archive;
    struct strbuf *out = context;
    strbuf_add(out, bytes, length);
    return out->failed ? -1 : (la_ssize_t)length;
}

static bool zip_file(struct archive *zip, const struct bundle_file *file, const char *top)
{
    AUTO_STRBUF struct strbuf path = {0};
    strbuf_printf(&path, "%s/%s", top, file->path);
    struct archive_entry *entry = path.failed ? NULL : archive_entry_new();
    if (!entry)
        return false;
    const la_ssize_t size = (la_ssize_t)file->content.length;
    archive_entry_copy_pathname(entry, path.data);
    archive_entry_set_mode(entry, S_IFREG | (file->executable ? 0755 : 0644));
    archive_entry_set_size(entry, size);
    archive_entry_set_mtime(entry, ZIP_TIME, 0);
    const bool written = archive_write_header(zip, entry) >= ARCHIVE_WARN &&
                         archive_write_data(zip, strbuf_text(&file->content), size) == size;
    archive_entry_free(entry);
    return written;
}

bool bundle_zip(const struct bundle *bundle, const char *top, struct strbuf *out, struct error *error)
{
    struct archive *zip = archive_write_new();
    if (!zip)
        return error_no_memory(error);
    /* Only in a UTF-8 locale does libarchive mark the names as UTF-8. */
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
    bool done = archive_write_set_format_zip(zip) == ARCHIVE_OK &&
                archive_write_set_bytes_per_block(zip, 0) == ARCHIVE_OK &&
                archive_write_open(zip, out, NULL, take_bytes, NULL) == ARCHIVE_OK;
    for (size_t i = 0; done && i < bundle->count; i++)
        done = zip_file(zip, &bundle->item[i], top);
    done = (done && archive_write_close(zip) == ARCHIVE_OK) ||
           error_set(error, "cannot make a zip: %s", archive_error_string(zip) ?: "out of memory");
    archive_write_free(zip);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return done;
}

void bundle_add_json(cJSON *object, const char *key, const struct bundle *bundle)
{
    AUTO_STRING_LIST struct string_list paths = {0};
    for (size_t i = 0; i < bundle->count; i++)
        string_list_add(&paths, bundle->item[i].path);
    string_list_add_json(object, key, &paths);
}
