#include "sandbox/files/locked_dir.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>

#define PREFIX "tilejudge-box-"

enum {
    RANDOM_DIGITS = 16
};

/* Opens and locks a folder of ours, or returns -1. */
static int lock_folder(int parent, const char *name)
{
    SCOPED_FD int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    /* The name is looked up after the lock is won, since its last holder may have removed the folder. */
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0 ||
        fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return -1;
    errno = EPERM;
    return status.st_uid == geteuid() ? fd_take(&fd) : -1;
}

static bool is_locked_dir_name(const char *name)
{
    const size_t length = strlen(PREFIX);
    return strncmp(name, PREFIX, length) == 0 && strspn(name + length, "0123456789abcdef") == RANDOM_DIGITS &&
           !name[length + RANDOM_DIGITS];
}

static void sweep(const char *parent, locked_dir_remover *remove)
{
    DIR *listing = opendir(parent);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        SCOPED_FD int stale =
            is_locked_dir_name(entry->d_name) ? lock_folder(dirfd(listing), entry->d_name) : -1;
        if (stale >= 0)
            remove(dirfd(listing), entry->d_name);
    }
    closedir(listing);
}

bool locked_dir_make(struct locked_dir *dir, const char *parent, mode_t mode, locked_dir_remover *remove)
{
    SCOPED_FD int folder = open(parent, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || faccessat(folder, ".", W_OK, 0) != 0)
        return false;
    sweep(parent, remove);
    /* Another's sweep can take the new folder before we lock it. Then it is theirs to remove. */
    for (int tries = 0; tries < 100; tries++) {
        uint64_t random;
        if (getrandom(&random, sizeof random, GRND_INSECURE) != sizeof random)
            return false;
        snprintf(dir->name, sizeof dir->name, PREFIX "%0*" PRIx64, RANDOM_DIGITS, random);
        if (mkdirat(folder, dir->name, mode) != 0)
            return false;
        dir->fd = lock_folder(folder, dir->name);
        if (dir->fd >= 0) {
            fchmod(dir->fd, mode);
            dir->parent = fd_take(&folder);
            dir->remove = remove;
            return true;
        }
        const int cause = errno;
        if (cause != ENOENT && cause != EWOULDBLOCK) {
            unlinkat(folder, dir->name, AT_REMOVEDIR);
            errno = cause;
            return false;
        }
    }
    return false;
}

void locked_dir_release(struct locked_dir *dir)
{
    if (!dir->remove)
        return;
    dir->remove(dir->parent, dir->name);
    fd_close(&dir->fd);
    fd_close(&dir->parent);
    dir->remove = NULL;
}
