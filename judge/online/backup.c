/*
 * A backup is a data folder. The database is copied first, and put in place last: stored files
 * never change and none in use is removed, so all that it names are there by then, and a backup cut
 * short leaves the one before.
 */
#include <dirent.h>
#include <fcntl.h>
#include <string.h>

#include "judge/grading/scratch.h"
#include "judge/online/home.h"

#define MARKER "backup"

static bool is_empty(const char *folder)
{
    DIR *stream = opendir(folder);
    int entries = 0;
    while (stream && entries <= 2 && readdir(stream))
        entries++;
    if (stream)
        closedir(stream);
    return entries == 2;
}

/* A backup that has been served from is a judge in its own right, with a work folder. */
static bool prepare_folder(const char *folder, struct error *error)
{
    const struct path marker = path_join(folder, MARKER);
    if (!folder_make_all(folder, error))
        return false;
    if (access(path_join(folder, "work").text, F_OK) == 0 ||
        access(path_join(folder, HOME_POSTGRES).text, F_OK) == 0 ||
        access(path_join(folder, HOME_DATABASE "-wal").text, F_OK) == 0)
        return error_set(error, "%s is the data folder of a judge that has run; name a new folder", folder);
    if (!is_empty(folder) && access(marker.text, F_OK) != 0)
        return error_set(error, "%s is neither empty nor an earlier backup", folder);
    scratch_remove(marker.text);
    return folder_make(marker.text, error) && folder_make(path_join(folder, HOME_FILES).text, error);
}

static bool copy_file(const struct blobs *from, const struct blobs *to, const char *name,
                      struct backup_size *size, struct error *error)
{
    if (!blobs_have(to, name)) {
        struct hash hash;
        uint64_t bytes;
        /* One that is gone was an upload that nothing used. */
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

static bool copy_files(const struct blobs *from, const struct blobs *to, struct backup_size *size,
                       struct error *error)
{
    bool copied = true;
    for (int shelf = 0; copied && shelf < 256; shelf++) {
        char name[12];
        snprintf(name, sizeof name, "%02x", shelf);
        DIR *stream = opendir(path_join(from->folder, name).text);
        if (!stream && errno != ENOENT)
            return error_errno(error, "cannot read %s/%s", from->folder, name);
        for (const struct dirent *entry; copied && stream && (entry = readdir(stream));)
            copied = !hash_is_valid(entry->d_name) || copy_file(from, to, entry->d_name, size, error);
        if (stream)
            closedir(stream);
    }
    return copied;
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
    *size = (struct backup_size){0};
    if (!prepare_folder(folder, error) || !copy_database(home, draft.text, error) ||
        !copy_files(&home->blobs, &(struct blobs){.folder = files.text, .work = work.text}, size, error))
        return false;
    return (rename(draft.text, database.text) == 0 ||
            error_errno(error, "cannot replace %s", database.text)) &&
           folder_sync(folder, error);
}
