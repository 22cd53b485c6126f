/* What a problem has left in the store, and removing a problem that nobody has used. */
#pragma once

#include "judge/online/store/events.h"

/* {"name" (the problem's), "tree", "source", "base"}; NULL unless the version is this problem's. */
cJSON *version_trees(struct db *db, int64_t problem, int64_t version);

/*
 * Removes the event's problem with its versions, jobs and extensions, and records that. Its earlier events
 * stay, with its name in their details. False, changing nothing, if it has a submission or a grade.
 */
bool problem_remove(struct db *db, const struct event *event);
bool problem_was_removed(struct db *db, int64_t course, const char *name);
