/*
 * A backup is a data folder. The database is copied first, and put in place last: stored files
 * never change and none in use is removed, so all that it names are there by then, and a backup cut
 * short leaves the one before. Drafts are written in the folder MARKER, which is empty at other times.
 */
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>

#include "judge/online/home.h"
#include "judge/support/listing.h"
#include "validator/support/file.h"

#define MARKER "backup"

static bool is_draft(const char *name)
{
    return fnmatch(HOME_DATABASE "?(-journal|-wal|-shm)", name, FNM_EXTMATCH) == 0 ||
           fnmatch("draft-??????", name, 0) == 0;
}

static bool is_hash_prefix(const char *name)
{
    return strlen(name) == 2 && strspn(name, "0123456789abcdef") == 2;
}

static bool is_own_folder(const char *name)
{
    return strcmp(name, MARKER) == 0 || strcmp(name, HOME_FILES) == 0;
}

/* Many users have a folder called "backup", so the folder must look exactly like a whole or interrupted
 * backup. */
static bool is_backup(const char *folder)
{
    const struct path marker = path_join(folder, MARKER), files = path_join(folder, HOME_FILES);
    if (access(files.text, F_OK) != 0)
        return listing_is_empty(marker.text, NULL) && listing_is_empty(folder, is_own_folder);
    return listing_is_empty(marker.text, is_draft) && listing_is_empty(files.text, is_hash_prefix) &&
           (access(path_join(folder, HOME_DATABASE).text, F_OK) == 0 ||
            listing_is_empty(folder, is_own_folder));
}

static bool remove_drafts(const char *marker, struct error *error)
{
    AUTO_STRING_LIST struct string_list names = {0};
    if (!listing_read(marker, &names))
        return error_errno(error, "cannot read %s", marker);
    for (size_t i = 0; i < names.count; i++)
        if (is_draft(names.item[i]) && !file_remove(path_join(marker, names.item[i]).text, error))
            return false;
    return true;
}

/* Once a server has run on a backup, it has a work folder and is no longer a backup. */
static bool prepare_folder(const char *folder, int *lock, struct error *error)
{
    const struct path marker = path_join(folder, MARKER);
    if (!folder_make_all(folder, error))
        return false;
    *lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock >= 0 && flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, "another tilejudge is writing %s; wait until it ends", folder);
    if (access(path_join(folder, "work").text, F_OK) == 0 ||
        access(path_join(folder, HOME_POSTGRES).text, F_OK) == 0 ||
        access(path_join(folder, HOME_DATABASE "-wal").text, F_OK) == 0)
        return error_set(error, "%s is the data folder of a judge that has run; name a new folder", folder);
    if (!listing_is_empty(folder, NULL) && !is_backup(folder))
        return error_set(error, "%s is neither empty nor an earlier backup; name a new folder", folder);
    return folder_make(marker.text, error) && remove_drafts(marker.text, error) &&
           folder_make(path_join(folder, HOME_FILES).text, error);
}

struct file_copy {
    const struct blobs *from, *to;
    struct backup_size *size;
};

static bool copy_file(void *context, const char *name, struct error *error)
{
    const struct file_copy *copy = context;
    const struct blobs *from = copy->from, *to = copy->to;
    struct backup_size *size = copy->size;
    if (!blobs_have(to, name)) {
        struct hash hash;
        uint64_t bytes;
        /* A file that has gone was an unused upload. */
        if (!blobs_add_file(to, blobs_path(from, name).text, &hash, &bytes, error))
            return !blobs_have(from, name);
        if (strcmp(hash.text, name) != 0)
            return error_set(error, "%s is damaged: its content no longer has that hash",
                             blobs_path(from, name).text);
        size->copied++;
        size->bytes += bytes;
    }
    size->files++;
    return true;
}

static bool copy_database(const struct home *home, const char *path, struct error *error)
{
    AUTO_CLOSE const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_errno(error, "cannot make %s", path);
    AUTO_DB struct db *db = db_acquire(home->database);
    db_backup(db, path);
    return db_check(db, error) && (fsync(fd) == 0 || error_errno(error, "cannot write %s", path));
}

bool home_backup(const struct home *home, const char *folder, struct backup_size *size, struct error *error)
{
    struct path files = path_join(folder, HOME_FILES), work = path_join(folder, MARKER);
    const struct path draft = path_join(work.text, HOME_DATABASE),
                      database = path_join(folder, HOME_DATABASE);
    const struct blobs to = {.folder = files.text, .work = work.text};
    *size = (struct backup_size){0};
    AUTO_CLOSE int lock = -1;
    if (!prepare_folder(folder, &lock, error) || !copy_database(home, draft.text, error) ||
        !blobs_each(&home->blobs, copy_file, &(struct file_copy){&home->blobs, &to, size}, error))
        return false;
    return (rename(draft.text, database.text) == 0 ||
            error_errno(error, "cannot replace %s", database.text)) &&
           folder_sync(folder, error);
}
