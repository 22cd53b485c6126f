/* Taking files out of a box in which all is dead. The kernel resolves every path, beneath a descriptor. */
#include <linux/openat2.h>

#include "sandbox/files/tree.h"
#include "sandbox/process/state.h"

#define STAY_INSIDE (RESOLVE_BENEATH | RESOLVE_NO_XDEV | RESOLVE_NO_MAGICLINKS)

/* Looks before it opens, so a FIFO cannot block us. */
static int open_regular(const struct box *box, const char *path, uint64_t resolve, struct stat *status)
{
    SCOPED_FD int work = tree_reopen(box->work, O_PATH);
    SCOPED_FD int handle = work < 0 ? -1 : open_resolved(work, path, O_PATH, STAY_INSIDE | resolve);
    if (handle < 0 && (errno == ENOTDIR || errno == ENAMETOOLONG))
        errno = ENOENT;
    if (handle < 0 && (errno == ELOOP || errno == EXDEV || errno == EACCES))
        errno = EINVAL;
    if (handle < 0 || fstat(handle, status) != 0)
        return -1;
    errno = EINVAL;
    return S_ISREG(status->st_mode) ? tree_reopen(handle, O_RDONLY) : -1;
}

int box_take_file(struct box *box, const char *path, uint64_t limit, struct box_error *error)
{
    struct stat status;
    SCOPED_FD int fd = open_regular(box, path, RESOLVE_NO_SYMLINKS, &status);
    if (fd >= 0 && (uint64_t)status.st_size <= limit)
        return fd_take(&fd);
    if (fd >= 0) {
        errno = EFBIG;
        failure_format(error, false, "%s has %.1f MB, and the limit is %g MB", path,
                       (double)status.st_size / BOX_MB, (double)limit / BOX_MB);
    } else if (errno == ENOENT) {
        failure_format(error, false, "there is no file %s in the working directory", path);
    } else if (errno == EINVAL) {
        failure_format(error, false, "%s is a link, a folder or a special file, not an ordinary file", path);
    } else {
        failure_format(error, true, "cannot take %s out of the box", path);
    }
    return -1;
}

struct outlet {
    const struct box *box;
    int destination;
    uint64_t room; /* in bytes: holes and links can make a tree larger outside than it was inside */
    size_t shares_left;
};

static bool export_share(const struct outlet *outlet, const struct shared_file *share, const char *path)
{
    if (linkat(AT_FDCWD, share->source, outlet->destination, path, 0) == 0)
        return true;
    SCOPED_FD int source = open(share->source, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    return source >= 0 && tree_copy_file(source, outlet->destination, path, 0);
}

static bool export_file(struct outlet *outlet, const char *path)
{
    struct stat status;
    SCOPED_FD int source = open_regular(outlet->box, path, 0, &status);
    if (source < 0)
        return errno == ENOENT || errno == EINVAL;
    if ((uint64_t)status.st_size > outlet->room) {
        errno = EFBIG;
        return false;
    }
    outlet->room -= status.st_size;
    return tree_copy_file(source, outlet->destination, path, 0);
}

static bool export_entry(const struct tree_entry *entry, void *context)
{
    struct outlet *outlet = context;
    const struct folder *folder = &outlet->box->plan.folder;
    if (S_ISDIR(entry->status.st_mode))
        return mkdirat(outlet->destination, entry->path, 0755) == 0;
    const struct shared_file *share = folder_find_share(folder, entry->parent, entry->name);
    if (!share)
        return export_file(outlet, entry->path);
    /* Each link to a share can cost a copy. */
    if (!outlet->shares_left--) {
        errno = EFBIG;
        return false;
    }
    return export_share(outlet, share, entry->path);
}

bool box_take_tree(struct box *box, const char *destination, struct box_error *error)
{
    if (mkdir(destination, 0755) != 0 && errno != EEXIST)
        return failure_errno(error, "cannot make %s", destination);
    SCOPED_FD int folder = open(destination, O_PATH | O_DIRECTORY | O_CLOEXEC);
    SCOPED_FD int work = folder < 0 ? -1 : tree_reopen(box->work, O_RDONLY);
    if (work < 0)
        return failure_errno(error, "cannot copy the box's files to %s", destination);
    struct outlet outlet = {.box = box,
                            .destination = folder,
                            .room = box->meter.disk_at_start.bytes + box->plan.limits.disk_bytes,
                            .shares_left = 2 * box->plan.folder.share_count};
    struct tree_walk walk = {export_entry, &outlet, .force = true};
    if (tree_walk(work, &walk))
        return true;
    if (errno != EFBIG && errno != ENAMETOOLONG)
        return failure_errno(error, "cannot copy %.400s out of the box", walk.path);
    const bool deep = errno == ENAMETOOLONG;
    errno = EFBIG;
    return deep ? failure(error, "folders are nested too deeply, at %.200s", walk.path)
                : failure(error, "the files made in the box come to more than %g MB, at %.400s",
                          (double)box->plan.limits.disk_bytes / BOX_MB, walk.path);
}
