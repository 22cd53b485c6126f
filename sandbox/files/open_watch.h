/*
 * Finds out which of a spec's watched files the command opens. The filter shows the watcher each open call,
 * since a shared file is the same file in every box. Without a filter nothing is shared, and inotify serves.
 */
#pragma once

#include "sandbox/process/plan.h"

/* A zeroed one watches nothing. */
struct open_watch {
    char *paths[BOX_WATCH_LIMIT]; /* in the box, with no link in them */
    size_t count;
    uint64_t opened; /* as in the report */
    bool uses_inotify;
    int inotify, marks[BOX_WATCH_LIMIT];
};

/* Call it once the working directory is laid out. Free the watch even if this fails. */
bool open_watch_start(struct open_watch *watch, const struct plan *plan, struct box_error *error);

/* Could an open call with these flags still change the answer? */
bool open_watch_wants(const struct open_watch *watch, int flags);
/* The command opens the file that has this real path in the box. */
void open_watch_note(struct open_watch *watch, const char *path);

/* Completes `opened`, once every process is dead. */
void open_watch_finish(struct open_watch *watch);
void open_watch_free(struct open_watch *watch);
