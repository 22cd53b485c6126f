#include "validator/support/file.h"

#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "validator/support/portable.h"

/* Reads to the end, or until more than `limit` bytes are added. */
static bool read_past(const char *path, size_t limit, struct strbuf *out, struct error *error)
{
    enum {
        STEP = 1 << 16
    };
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(error, "cannot open %s", path);
    for (const size_t start = out->length; out->length - start <= limit;) {
        if (!strbuf_reserve(out, STEP))
            return error_no_memory(error);
        const ssize_t got = RETRY_ON_EINTR(read(fd, out->data + out->length, STEP));
        if (got < 0)
            return error_errno(error, "cannot read %s", path);
        if (got == 0)
            return true;
        strbuf_set_length(out, out->length + got);
    }
    return true;
}

bool file_read(const char *path, size_t limit, struct strbuf *out, struct error *error)
{
    const size_t start = out->length;
    return read_past(path, limit, out, error) &&
           (out->length - start <= limit ||
            error_set(error, "%s is larger than the limit of %zu bytes", path, limit));
}

bool file_read_start(const char *path, size_t limit, struct strbuf *out, struct error *error)
{
    const size_t start = out->length;
    if (!read_past(path, limit, out, error))
        return false;
    strbuf_set_length(out, out->length - start > limit ? start + limit : out->length);
    return true;
}

bool file_write_all(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t wrote = RETRY_ON_EINTR(write(fd, (const char *)bytes + done, length - done));
        if (wrote < 0)
            return false;
        done += wrote;
    }
    return true;
}

bool file_copy_rest(int from, int to, uint64_t limit)
{
    char block[1 << 16];
    for (uint64_t total = 0;;) {
        const ssize_t length = RETRY_ON_EINTR(read(from, block, sizeof block));
        if (length <= 0)
            return length == 0;
        total += length;
        if (total > limit) {
            errno = EFBIG;
            return false;
        }
        if (!file_write_all(to, block, length))
            return false;
    }
}

bool file_draft_open(struct file_draft *draft, const char *path, struct error *error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const bool direct = exists && !S_ISREG(status.st_mode);
    /* A link is written through, as a shell's redirection would. */
    *draft = (struct file_draft){.fd = -1, .path = exists && !direct ? realpath(path, NULL) : strdup(path)};
    if (!draft->path)
        return error_errno(error, "cannot write %s", path);
    if (direct) {
        draft->fd = open(path, O_WRONLY | O_CLOEXEC);
        return draft->fd >= 0 || error_errno(error, "cannot write %s", path);
    }
    for (unsigned attempt = 0; draft->fd < 0; attempt++) {
        AUTO_FREE char *name = NULL;
        if (asprintf(&name, "%s.%d-%u.part", draft->path, getpid(), attempt) < 0)
            return error_no_memory(error);
        draft->fd =
            open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? status.st_mode & 0777 : 0666);
        if (draft->fd >= 0)
            draft->temporary = TAKE(name);
        else if (errno != EEXIST)
            return error_errno(error, "cannot write %s", path);
    }
    return true;
}

bool file_draft_write(struct file_draft *draft, const void *bytes, size_t length, struct error *error)
{
    return file_write_all(draft->fd, bytes, length) || error_errno(error, "cannot write %s", draft->path);
}

bool file_draft_commit(struct file_draft *draft, struct error *error)
{
    if (draft->temporary && (fsync(draft->fd) != 0 || rename(draft->temporary, draft->path) != 0))
        return error_errno(error, "cannot write %s", draft->path);
    free(TAKE(draft->temporary));
    return true;
}

void file_draft_close(struct file_draft *draft)
{
    cleanup_close(&draft->fd);
    if (draft->temporary)
        unlink(draft->temporary);
    free(draft->temporary);
    free(draft->path);
    *draft = (struct file_draft)FILE_DRAFT_INIT;
}

bool file_replace(const char *path, const void *bytes, size_t length, struct error *error)
{
    AUTO(file_draft_close) struct file_draft draft = FILE_DRAFT_INIT;
    return file_draft_open(&draft, path, error) && file_draft_write(&draft, bytes, length, error) &&
           file_draft_commit(&draft, error);
}

bool file_replace_text(const char *path, const struct strbuf *text, struct error *error)
{
    return text->failed ? error_no_memory(error) : file_replace(path, text->data, text->length, error);
}

void file_remove_drafts(const char *path)
{
    AUTO_STRBUF struct strbuf pattern = {0};
    for (; *path; path++)
        strbuf_printf(&pattern, "%s%c", strchr("\\*?[", *path) ? "\\" : "", *path);
    strbuf_add_text(&pattern, ".[0-9]*-[0-9]*.part");
    glob_t found;
    if (pattern.failed || glob(pattern.data, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}

bool file_remove(const char *path, struct error *error)
{
    file_remove_drafts(path);
    return unlink(path) == 0 || errno == ENOENT || error_errno(error, "cannot remove %s", path);
}

char *file_set_aside(const char *path, struct error *error)
{
    AUTO_STRBUF struct strbuf old = {0};
    struct stat status;
    strbuf_printf(&old, "%s.old", path);
    const size_t plain = old.length;
    for (int number = 2; !old.failed && lstat(old.data, &status) == 0; number++) {
        strbuf_set_length(&old, plain);
        strbuf_printf(&old, "%d", number);
    }
    if (!old.failed && rename(path, old.data) == 0)
        return strbuf_detach(&old);
    error_format_errno(error, "cannot set the old %s aside", path);
    return NULL;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_make_folders(const char *folder, struct error *error)
{
    AUTO_FREE char *path = NULL;
    if (asprintf(&path, "%s/", folder) < 0)
        return error_no_memory(error);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return error_errno(error, "cannot make the folder %s", path);
    }
    return *folder || error_set(error, "the folder has no name");
}
