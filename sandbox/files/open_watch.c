#include "sandbox/files/open_watch.h"

#include <stdio.h>
#include <sys/inotify.h>

static char *real_path(const struct plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->folder.share_count; i++)
        if (plan->folder.shares[i].link && strcmp(plan->folder.shares[i].path, name) == 0)
            return strdup(plan->folder.shares[i].link);
    char *path;
    return asprintf(&path, "%s/%s", plan->work, name) < 0 ? NULL : path;
}

static bool start_inotify(struct open_watch *watch)
{
    watch->uses_inotify = true;
    watch->inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    for (size_t i = 0; watch->inotify >= 0 && i < watch->count; i++) {
        watch->marks[i] =
            inotify_add_watch(watch->inotify, watch->paths[i], IN_ACCESS | IN_CLOSE_NOWRITE | IN_ONESHOT);
        if (watch->marks[i] < 0 && errno != ENOENT)
            return false;
    }
    return watch->inotify >= 0;
}

bool open_watch_start(struct open_watch *watch, const struct plan *plan, struct box_error *error)
{
    if (!plan->watched)
        return true;
    for (; plan->watched[watch->count]; watch->count++) {
        if (watch->count == BOX_WATCH_LIMIT)
            return failure(error, "at most %d files can be watched", BOX_WATCH_LIMIT);
        if (!(watch->paths[watch->count] = real_path(plan, plan->watched[watch->count])))
            return failure(error, "out of memory");
    }
    return plan->tier != BOX_TIER_NONE || start_inotify(watch) ||
           failure_errno(error, "cannot watch the box's files with inotify");
}

bool open_watch_wants(const struct open_watch *watch, int flags)
{
    return (size_t)__builtin_popcountll(watch->opened) < watch->count && (flags & O_ACCMODE) != O_WRONLY &&
           !(flags & (O_TRUNC | O_PATH | O_DIRECTORY | O_EXCL));
}

void open_watch_note(struct open_watch *watch, const char *path)
{
    for (size_t i = 0; i < watch->count; i++)
        if (strcmp(watch->paths[i], path) == 0)
            watch->opened |= UINT64_C(1) << i;
}

void open_watch_finish(struct open_watch *watch)
{
    struct inotify_event event; /* that of a file has no name after it */
    while (watch->uses_inotify && read(watch->inotify, &event, sizeof event) > 0)
        for (size_t i = 0; i < watch->count; i++)
            if (event.wd == watch->marks[i] && event.mask & (IN_ACCESS | IN_CLOSE_NOWRITE))
                watch->opened |= UINT64_C(1) << i;
}

void open_watch_free(struct open_watch *watch)
{
    if (watch->uses_inotify)
        fd_close(&watch->inotify);
    while (watch->count)
        free(watch->paths[--watch->count]);
    *watch = (struct open_watch){0};
}
