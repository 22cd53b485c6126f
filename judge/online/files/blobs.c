#include "judge/online/files/blobs.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "judge/online/files/folder.h"
#include "judge/support/listing.h"
#include "judge/support/scratch.h"
#include "validator/support/file.h"

enum {
    LINKED_SIZE = 1 << 20,
    STORED_MODE = 0444, /* a box can share only what all may read; the data folder is what is private */
};

struct path blobs_path(const struct blobs *blobs, const char *hash)
{
    if (!hash_is_valid(hash))
        return (struct path){""};
    char name[HASH_LENGTH + 4];
    snprintf(name, sizeof name, "%.2s/%.64s", hash, hash);
    return path_join(blobs->folder, name);
}

bool blobs_have(const struct blobs *blobs, const char *hash)
{
    return access(blobs_path(blobs, hash).text, F_OK) == 0;
}

static int open_locks(const struct blobs *blobs, int flags)
{
    return open(path_printf("%s.lock", blobs->folder).text, O_RDWR | O_CLOEXEC | flags, 0600);
}

bool blobs_allow_removal(const struct blobs *blobs, struct error *error)
{
    AUTO_CLOSE const int fd = open_locks(blobs, O_CREAT);
    return fd >= 0 || error_errno(error, "cannot make %s.lock", blobs->folder);
}

/*
 * Locks the byte of FOLDER.lock that the start of the hash names, so that a frozen process holds up only one
 * file. `command` is F_OFD_SETLK or F_OFD_SETLKW. Returns a descriptor to close, or -1.
 */
static int lock_file(const struct blobs *blobs, const char *hash, short type, int command)
{
    char start[8];
    snprintf(start, sizeof start, "%.7s", hash);
    struct flock range = {
        .l_type = type, .l_whence = SEEK_SET, .l_start = strtol(start, NULL, 16), .l_len = 1};
    const int fd = open_locks(blobs, 0);
    if (fd < 0 || TEMP_FAILURE_RETRY(fcntl(fd, command, &range)) == 0)
        return fd;
    cleanup_close(&fd);
    return -1;
}

bool blobs_touch(const struct blobs *blobs, const char *hash)
{
    const struct path path = blobs_path(blobs, hash);
    AUTO_CLOSE const int lock = lock_file(blobs, hash, F_RDLCK, F_OFD_SETLKW);
    if (lock < 0 && errno == ENOENT) /* a cache or a backup, which is never swept */
        return utimensat(AT_FDCWD, path.text, NULL, 0) == 0 || blobs_have(blobs, hash);
    return lock >= 0 && utimensat(AT_FDCWD, path.text, NULL, 0) == 0;
}

void blobs_remove_old(const struct blobs *blobs, const char *hash, int64_t before)
{
    const struct path path = blobs_path(blobs, hash);
    AUTO_CLOSE const int lock = lock_file(blobs, hash, F_WRLCK, F_OFD_SETLK);
    /* NFS may answer a plain stat from its cache. */
    struct statx status;
    if (lock >= 0 && statx(AT_FDCWD, path.text, AT_STATX_FORCE_SYNC, STATX_MTIME, &status) == 0 &&
        status.stx_mtime.tv_sec < before)
        unlink(path.text);
}

bool blobs_have_room(const struct blobs *blobs, int64_t bytes)
{
    struct statvfs disk;
    return statvfs(blobs->folder, &disk) != 0 ||
           (double)disk.f_bavail * (double)disk.f_frsize >= (double)blobs->reserve + (double)bytes;
}

bool blobs_each(const struct blobs *blobs, blobs_visitor *visit, void *context, struct error *error)
{
    for (int prefix = 0; prefix < 256; prefix++) {
        char name[12];
        snprintf(name, sizeof name, "%02x", prefix);
        AUTO_STRING_LIST struct string_list names = {0};
        if (!listing_read(path_join(blobs->folder, name).text, &names) && errno != ENOENT)
            return error_errno(error, "cannot read %s/%s", blobs->folder, name);
        for (size_t i = 0; i < names.count; i++)
            if (hash_is_valid(names.item[i]) && !visit(context, names.item[i], error))
                return false;
    }
    return true;
}

static struct path folder_of(const struct blobs *blobs, const struct hash *hash)
{
    return path_join(blobs->folder, (char[]){hash->text[0], hash->text[1], 0});
}

bool blob_draft_open(const struct blobs *blobs, struct blob_draft *draft, struct error *error)
{
    AUTO_FREE char *path = strdup(path_join(blobs->work, "draft-XXXXXX").text);
    const int fd = path ? mkostemp(path, O_CLOEXEC) : -1;
    if (fd < 0)
        return error_errno(error, "cannot make a file in %s", blobs->work);
    *draft = (struct blob_draft){.path = TAKE(path), .fd = fd};
    hasher_start(&draft->hasher);
    return true;
}

bool blob_draft_write(struct blob_draft *draft, const void *bytes, size_t length, struct error *error)
{
    hasher_add(&draft->hasher, bytes, length);
    draft->size += length;
    return file_write_all(draft->fd, bytes, length) || error_errno(error, "cannot write %s", draft->path);
}

bool blob_draft_finish(const struct blobs *blobs, struct blob_draft *draft, struct error *error)
{
    draft->hash = hasher_end(&draft->hasher);
    return (fchmod(draft->fd, STORED_MODE) == 0 &&
            (blobs_have(blobs, draft->hash.text) || fsync(draft->fd) == 0)) ||
           error_errno(error, "cannot write %s", draft->path);
}

bool blob_draft_store(const struct blobs *blobs, struct blob_draft *draft, struct error *error)
{
    const struct path path = blobs_path(blobs, draft->hash.text);
    const struct path folder = folder_of(blobs, &draft->hash);
    /* blob_draft_finish skips the sync if the file is stored already. A sweep may have removed it since. */
    if (!blobs_touch(blobs, draft->hash.text)) {
        if (!folder_make(folder.text, error))
            return false;
        if (fsync(draft->fd) != 0 ||
            (link(draft->path, path.text) != 0 && (errno != EEXIST || !blobs_touch(blobs, draft->hash.text))))
            return error_errno(error, "cannot store %s", path.text);
    }
    return folder_sync(folder.text, error);
}

void blob_draft_close(struct blob_draft *draft)
{
    if (!draft->path)
        return;
    const int cause = errno;
    close(draft->fd);
    unlink(draft->path);
    free(TAKE(draft->path));
    errno = cause;
}

bool blobs_add_bytes(const struct blobs *blobs, const void *bytes, size_t length, struct hash *hash,
                     struct error *error)
{
    *hash = hash_of(bytes, length);
    if (blobs_touch(blobs, hash->text))
        return folder_sync(folder_of(blobs, hash).text, error);
    AUTO(blob_draft_close) struct blob_draft draft = {0};
    return blob_draft_open(blobs, &draft, error) && blob_draft_write(&draft, bytes, length, error) &&
           blob_draft_finish(blobs, &draft, error) && blob_draft_store(blobs, &draft, error);
}

bool blobs_add_file(const struct blobs *blobs, const char *path, struct hash *hash, uint64_t *size,
                    struct error *error)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || !hash_of_file(fd, hash))
        return error_errno(error, "cannot read %s", path);
    *size = lseek(fd, 0, SEEK_CUR);
    if (blobs_touch(blobs, hash->text))
        return true;
    AUTO(blob_draft_close) struct blob_draft draft = {0};
    if (!blob_draft_open(blobs, &draft, error))
        return false;
    lseek(fd, 0, SEEK_SET);
    char block[1 << 16];
    for (ssize_t length; (length = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) != 0;)
        if (!(length < 0 ? error_errno(error, "cannot read %s", path)
                         : blob_draft_write(&draft, block, length, error)))
            return false;
    if (!blob_draft_finish(blobs, &draft, error))
        return false;
    *hash = draft.hash;
    *size = draft.size;
    return blob_draft_store(blobs, &draft, error);
}

bool blobs_verify(const struct blobs *blobs, const char *hash, struct error *error)
{
    const struct path stored = blobs_path(blobs, hash);
    const struct path aside = path_printf("%s.damaged", stored.text);
    AUTO_CLOSE const int fd = open(stored.text, O_RDONLY | O_CLOEXEC);
    struct hash found = {0};
    if (fd < 0 ? errno != ENOENT || access(aside.text, F_OK) != 0 : !hash_of_file(fd, &found))
        return error_errno(error, "cannot read the stored file %.64s", hash);
    if (strcmp(found.text, hash) == 0)
        return true;
    if (fd >= 0)
        rename(stored.text, aside.text);
    errno = EIO;
    return error_set(error,
                     "the stored file %s is damaged: copy it from a backup, or upload the same file again",
                     stored.text);
}

bool blobs_place(const struct blobs *blobs, const char *hash, const char *path, bool executable,
                 struct error *error)
{
    if (!blobs_verify(blobs, hash, error))
        return false;
    const struct path stored = blobs_path(blobs, hash);
    AUTO_CLOSE const int from = open(stored.text, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (from < 0 || fstat(from, &status) != 0)
        return error_errno(error, "cannot read the stored file %.64s", hash);
    if (!executable && status.st_size >= LINKED_SIZE && link(stored.text, path) == 0)
        return true;
    AUTO_CLOSE const int to = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return (to >= 0 && file_copy_rest(from, to, UINT64_MAX) && fchmod(to, executable ? 0755 : 0644) == 0) ||
           error_errno(error, "cannot write %s", path);
}

char *work_folder_make(const struct blobs *blobs, struct error *error)
{
    AUTO_FREE char *path = strdup(path_join(blobs->work, "job-XXXXXX").text);
    if (path && mkdtemp(path))
        return TAKE(path);
    error_format_errno(error, "cannot make a folder in %s", blobs->work);
    return NULL;
}

void work_folder_remove(char **folder)
{
    const int cause = errno;
    if (*folder)
        scratch_remove(*folder);
    free(TAKE(*folder));
    errno = cause;
}
