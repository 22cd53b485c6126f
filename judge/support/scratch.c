#include "judge/support/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>

#include "validator/support/file.h"
#include "validator/support/path.h"
#include "validator/support/temporary.h"

#define PREFIX "tilejudge-submission-"

enum {
    GRACE_SECONDS = 5 /* a folder is made first and locked second */
};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void scratch_remove(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int lock_folder(const char *path)
{
    const int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    cleanup_close(&fd);
    return -1;
}

static void sweep(const char *parent)
{
    DIR *folder = opendir(parent);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const struct path path = path_join(parent, entry->d_name);
        struct stat status;
        if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) != 0 || lstat(path.text, &status) ||
            status.st_uid != geteuid() || time(NULL) - status.st_mtime < GRACE_SECONDS)
            continue;
        AUTO_CLOSE const int lock = lock_folder(path.text);
        if (lock >= 0)
            scratch_remove(path.text);
    }
    closedir(folder);
}

bool scratch_open(struct scratch *scratch, struct error *error)
{
    const char *parent = temporary_folder();
    sweep(parent);
    struct path path = path_join(parent, PREFIX "XXXXXX");
    if (!mkdtemp(path.text))
        return error_errno(error, "cannot make a folder in %s (set TMPDIR to choose another place)", parent);
    scratch->lock = lock_folder(path.text);
    scratch->path = scratch->lock < 0 ? NULL : realpath(path.text, NULL);
    if (scratch->path)
        return true;
    error_format_errno(error, "cannot lock %s", path.text);
    cleanup_close(&scratch->lock);
    rmdir(path.text);
    return false;
}

void scratch_close(struct scratch *scratch)
{
    if (!scratch->path)
        return;
    scratch_remove(scratch->path);
    close(scratch->lock);
    free(TAKE(scratch->path));
}
