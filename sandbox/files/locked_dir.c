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

static bool is_claim_name(const char *name)
{
    const size_t length = strlen(PREFIX);
    return strncmp(name, PREFIX, length) == 0 && strspn(name + length, "0123456789abcdef") == RANDOM_DIGITS &&
           !name[length + RANDOM_DIGITS];
}

static void sweep(const char *parent, claim_remover *remove)
{
    DIR *listing = opendir(parent);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        SCOPED_FD int stale = is_claim_name(entry->d_name) ? lock_folder(dirfd(listing), entry->d_name) : -1;
        if (stale >= 0)
            remove(dirfd(listing), entry->d_name);
    }
    closedir(listing);
}

bool claim_make(struct claim *claim, const char *parent, mode_t mode, claim_remover *remove)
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
        snprintf(claim->name, sizeof claim->name, PREFIX "%0*" PRIx64, RANDOM_DIGITS, random);
        if (mkdirat(folder, claim->name, mode) != 0)
            return false;
        claim->fd = lock_folder(folder, claim->name);
        if (claim->fd >= 0) {
            fchmod(claim->fd, mode);
            claim->parent = fd_take(&folder);
            claim->remove = remove;
            return true;
        }
        const int cause = errno;
        if (cause != ENOENT && cause != EWOULDBLOCK) {
            unlinkat(folder, claim->name, AT_REMOVEDIR);
            errno = cause;
            return false;
        }
    }
    return false;
}

void claim_release(struct claim *claim)
{
    if (!claim->remove)
        return;
    claim->remove(claim->parent, claim->name);
    fd_close(&claim->fd);
    fd_close(&claim->parent);
    claim->remove = NULL;
}
