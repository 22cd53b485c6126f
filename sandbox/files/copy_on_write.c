#include "sandbox/files/copy_on_write.h"

#include <linux/openat2.h>
#include <stdio.h>

#include "sandbox/files/tree.h"

enum {
    LINK_CHAIN_LIMIT = 40, /* as the kernel's */
    KEPT_FLAGS = O_APPEND | O_NONBLOCK | O_CLOEXEC,
};

static void loan_close(struct loan *loan)
{
    fd_close(&loan->link);
    fd_close(&loan->copy);
}

static bool is_same_file(int first, int second)
{
    struct stat one, other;
    return fstat(first, &one) == 0 && fstat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* Follows the command's own links as far as a link to a shared file, and fills in `link` and `share`. */
static bool find_link(const struct caller *caller, const char *start, struct loan *found)
{
    char path[2 * PATH_MAX], target[PATH_MAX];
    snprintf(path, sizeof path, "%s", start);
    for (int step = 0; step < LINK_CHAIN_LIMIT; step++) {
        fd_close(&found->link);
        found->link = caller_open_path(caller, path, O_PATH | O_NOFOLLOW, 0);
        const ssize_t length = found->link < 0 ? -1 : readlinkat(found->link, "", target, sizeof target - 1);
        if (length < 0 || !path_of_descriptor(found->link, path) || !path_is_boxes_own(caller->plan, path))
            return false;
        if ((found->share = folder_find_share(&caller->plan->folder, found->link, "")))
            return true;
        target[length] = '\0';
        memcpy(target[0] == '/' ? path : strrchr(path, '/') + 1, target, length + 1);
    }
    return false;
}

/* ---- Descriptors ---- */

/* The loan that the caller holds as `fd` and that is still read-only, or NULL. */
static const struct loan *held_loan(const struct copy_on_write *state, const struct caller *caller, int fd)
{
    const size_t index = (size_t)fd - FILTER_FIRST_LOAN;
    char path[PATH_MAX];
    SCOPED_FD int file = index < state->loan_count ? caller_descriptor(caller, fd) : -1;
    return file >= 0 && path_of_descriptor(file, path) && strcmp(path, state->loans[index].share->link) == 0
               ? &state->loans[index]
               : NULL;
}

static bool read_state(const struct caller *caller, int fd, int *flags, off_t *offset)
{
    char name[32], text[256];
    snprintf(name, sizeof name, "fdinfo/%d", fd);
    SCOPED_FD int file = caller_open(caller, name, O_RDONLY);
    const char *field = file >= 0 && kernel_reread(file, text, sizeof text) ? strstr(text, "flags:") : NULL;
    if (!field)
        return false;
    *flags = strtol(field + strlen("flags:"), NULL, 8);
    *offset = kernel_field(text, "pos:");
    return true;
}

/* Another process that holds a loan gets the copy when it writes. */
static bool hand_over_copies(const struct copy_on_write *state, const struct caller *caller)
{
    bool ok = true;
    for (size_t i = 0; i < state->loan_count; i++) {
        const int fd = FILTER_FIRST_LOAN + i, copy = state->loans[i].copy;
        char path[PATH_MAX];
        int flags;
        off_t offset;
        if (copy >= 0 && held_loan(state, caller, fd))
            ok &= read_state(caller, fd, &flags, &offset) && path_of_descriptor(copy, path) &&
                  path_is_boxes_own(caller->plan, path) &&
                  caller_give_file(caller, path, O_RDWR | (flags & KEPT_FLAGS), offset, fd);
    }
    return ok;
}

/* Returns the descriptor's number, or -1 if no reserved one is free. May take found->link. */
static int lend(struct copy_on_write *state, const struct caller *caller, struct loan *found, int flags)
{
    for (size_t i = 0; i < FILTER_LOAN_COUNT && i <= state->loan_count; i++) {
        const int fd = FILTER_FIRST_LOAN + i;
        SCOPED_FD int in_use = caller_descriptor(caller, fd);
        if (in_use >= 0 || (i < state->loan_count && !is_same_file(state->loans[i].link, found->link)))
            continue;
        if (!caller_give_file(caller, found->share->link, O_RDONLY | (flags & KEPT_FLAGS), 0, fd))
            return -1;
        if (i == state->loan_count)
            state->loans[state->loan_count++] = (struct loan){found->share, fd_take(&found->link), -1};
        return fd;
    }
    return -1;
}

/* ---- Copies ---- */

/* The folder that holds the link, and in `name` its name there: NULL if it has been removed. */
static int open_folder_of(const struct caller *caller, int link, char path[PATH_MAX], const char **name)
{
    struct stat status;
    *name = NULL;
    if (fstat(link, &status) != 0 || !path_of_descriptor(link, path))
        return -1;
    if (!status.st_nlink)
        return caller_open_path(caller, caller->plan->temporary, O_PATH, RESOLVE_NO_SYMLINKS);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    *name = slash + 1;
    errno = EACCES;
    return path_is_boxes_own(caller->plan, path) ? caller_open_path(caller, path, O_PATH, RESOLVE_NO_SYMLINKS)
                                                 : -1;
}

static bool make_empty_file(int folder, const char *name, mode_t mode)
{
    SCOPED_FD int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return file >= 0 && fchmod(file, mode & S_IXUSR ? 0755 : 0644) == 0;
}

/* Returns an O_PATH descriptor of the file that has taken the link's place, and the original's size. */
static int put_copy(const struct caller *caller, const struct loan *loan, const char *draft, bool empty,
                    uint64_t *size)
{
    char path[PATH_MAX];
    const char *name;
    struct stat status;
    SCOPED_FD int folder = open_folder_of(caller, loan->link, path, &name);
    SCOPED_FD int source =
        folder < 0 ? -1 : caller_open_path(caller, loan->share->link, O_RDONLY, RESOLVE_NO_SYMLINKS);
    if (source < 0 || fstat(source, &status) != 0)
        return -1;
    *size = status.st_size;
    const bool made =
        empty ? make_empty_file(folder, draft, status.st_mode) : tree_copy_file(source, folder, draft, 0);
    SCOPED_FD int copy = made ? openat(folder, draft, O_PATH | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (copy >= 0 && (!name || renameat(folder, draft, folder, name) == 0))
        return fd_take(&copy);
    const int cause = errno;
    unlinkat(folder, draft, 0);
    errno = cause;
    return -1;
}

/* The command can make more links to a shared file, so only the first copy is free of the disk limit. */
static bool replace_link(struct copy_on_write *state, const struct caller *caller, const struct loan *loan,
                         bool empty)
{
    bool *replaced = &state->replaced[loan->share - caller->plan->folder.shares];
    char draft[32];
    uint64_t size;
    snprintf(draft, sizeof draft, ".tilejudge-copy-%u", state->copy_count++);
    SCOPED_FD int copy = put_copy(caller, loan, draft, empty, &size);
    if (copy < 0) {
        /* A tmpfs has room for it unless the command has passed its limit. */
        if (!*replaced && caller->plan->tier != BOX_TIER_NAMESPACES &&
            (errno == ENOSPC || errno == EDQUOT || errno == EIO))
            state->problem = "a large file could not be copied for writing: check the free space in $TMPDIR";
        return false;
    }
    *state->disk_allowance += *replaced ? 0 : folder_whole_pages(size);
    *replaced = true;
    for (struct loan *other = state->loans; other < state->loans + state->loan_count; other++)
        if (other->copy < 0 && is_same_file(other->link, loan->link))
            other->copy = fcntl(copy, F_DUPFD_CLOEXEC, 0);
    return true;
}

/* ---- Answers ---- */

int copy_on_write_open(struct copy_on_write *state, const struct caller *caller, const char *path, int flags)
{
    __attribute__((cleanup(loan_close))) struct loan found = {.link = -1, .copy = -1};
    if (flags & (O_EXCL | O_PATH | O_DIRECTORY) || !find_link(caller, path, &found))
        return ANSWER_CONTINUE;
    const int fd = (flags & (O_ACCMODE | O_TRUNC)) == O_RDWR ? lend(state, caller, &found, flags) : -1;
    if (fd >= 0)
        return fd;
    if (!replace_link(state, caller, &found, flags & O_TRUNC))
        return -errno;
    hand_over_copies(state, caller);
    return ANSWER_CONTINUE;
}

int copy_on_write_use(struct copy_on_write *state, const struct caller *caller, int fd)
{
    const struct loan *loan = held_loan(state, caller, fd);
    if (!loan)
        return ANSWER_CONTINUE;
    if (loan->copy < 0 && !replace_link(state, caller, loan, false))
        return -errno;
    return hand_over_copies(state, caller) || !held_loan(state, caller, fd) ? ANSWER_CONTINUE : -EIO;
}

int copy_on_write_flags(const struct copy_on_write *state, const struct caller *caller, int fd)
{
    int flags;
    off_t offset;
    return held_loan(state, caller, fd) && read_state(caller, fd, &flags, &offset)
               ? (flags & ~O_CLOEXEC) | O_RDWR
               : ANSWER_CONTINUE;
}

void copy_on_write_free(struct copy_on_write *state)
{
    while (state->loan_count)
        loan_close(&state->loans[--state->loan_count]);
}
