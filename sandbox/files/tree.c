#include "sandbox/files/tree.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/sendfile.h>

#define SCOPED_DIR __attribute__((cleanup(listing_close)))

static void listing_close(DIR **listing)
{
    const int saved = errno;
    if (*listing)
        closedir(*listing);
    errno = saved;
}

int tree_reopen(int handle, int flags)
{
    char path[32];
    struct stat status;
    snprintf(path, sizeof path, "/proc/self/fd/%d", handle);
    if (fstat(handle, &status) != 0)
        return -1;
    const mode_t needed = S_ISDIR(status.st_mode) ? S_IRWXU : S_IRUSR;
    if ((status.st_mode & needed) != needed)
        chmod(path, (status.st_mode & ACCESSPERMS) | needed);
    return open(path, flags | O_CLOEXEC | O_NONBLOCK);
}

static DIR *listing_open(int parent, const char *name, bool force)
{
    SCOPED_FD int handle = openat(parent, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (handle < 0)
        return NULL;
    SCOPED_FD int fd = force ? tree_reopen(handle, O_RDONLY) : openat(handle, ".", O_RDONLY | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (listing)
        fd_take(&fd);
    return listing;
}

/* NULL at the end, with errno 0 unless reading failed. */
static const char *listing_next(DIR *listing)
{
    errno = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

static bool walk_folder(int parent, const char *name, struct tree_walk *walk, int depth)
{
    SCOPED_DIR DIR *listing = listing_open(parent, name, walk->force);
    if (!listing)
        return errno == ENOENT || errno == ENOTDIR;
    const size_t length = strlen(walk->path), room = sizeof walk->path - length;
    struct tree_entry entry = {.parent = dirfd(listing), .path = walk->path};
    while ((entry.name = listing_next(listing))) {
        const size_t added = snprintf(walk->path + length, room, "%s%s", length ? "/" : "", entry.name);
        if (added >= room || depth >= TREE_DEPTH_LIMIT) {
            errno = ENAMETOOLONG;
            return false;
        }
        if (fstatat(entry.parent, entry.name, &entry.status, AT_SYMLINK_NOFOLLOW) != 0) {
            if (errno == ENOENT)
                continue;
            return false;
        }
        if (!walk->visit(&entry, walk->context) ||
            (S_ISDIR(entry.status.st_mode) && !walk_folder(entry.parent, entry.name, walk, depth + 1)))
            return false;
    }
    return errno == 0;
}

bool tree_walk(int root, struct tree_walk *walk)
{
    walk->path[0] = '\0';
    return walk_folder(root, ".", walk, 0);
}

bool tree_copy_file(int source, int folder, const char *path, uid_t owner)
{
    struct stat status;
    if (fstat(source, &status) != 0)
        return false;
    SCOPED_FD int copy = openat(folder, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (copy < 0)
        return false;
    for (off_t done = 0; done < status.st_size;) {
        const ssize_t sent = sendfile(copy, source, &done, status.st_size - done);
        if (sent < 0 && errno != EINTR)
            return false;
        if (sent == 0)
            break;
    }
    return fchmod(copy, status.st_mode & S_IXUSR ? 0755 : 0644) == 0 &&
           futimens(copy, (struct timespec[]){status.st_atim, status.st_mtim}) == 0 &&
           (!owner || fchown(copy, owner, owner) == 0);
}

/* Removes a folder's files and moves its subfolders up into `top`, so that depth costs no stack. */
static bool flatten_folder(int top, const char *name)
{
    SCOPED_DIR DIR *listing = listing_open(top, name, true);
    if (!listing)
        return false;
    for (const char *inner; (inner = listing_next(listing));) {
        if (unlinkat(dirfd(listing), inner, 0) == 0)
            continue;
        /* Moving a folder needs permission to write in it, which opening it by force gives. */
        SCOPED_DIR DIR *subfolder = listing_open(dirfd(listing), inner, true);
        char moved[32];
        snprintf(moved, sizeof moved, "%.9f", monotonic_seconds());
        if (!subfolder || renameat(dirfd(listing), inner, top, moved) != 0)
            return false;
    }
    return unlinkat(top, name, AT_REMOVEDIR) == 0 || errno == ENOTEMPTY;
}

bool tree_remove(int parent, const char *name)
{
    SCOPED_DIR DIR *listing = listing_open(parent, name, true);
    for (bool found = listing; found; rewinddir(listing)) {
        found = false;
        for (const char *inner; (inner = listing_next(listing)); found = true)
            if (unlinkat(dirfd(listing), inner, 0) != 0 && !flatten_folder(dirfd(listing), inner))
                return false;
    }
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}
