/* The audit log. An event is written in the transaction of the change that it records, and never removed. */
#pragma once

#include "judge/online/store/db.h"

/* 0 where one does not apply. */
struct event {
    int64_t actor, course, problem, user;
};

void event_add(struct db *db, const struct event *event, const char *action, const char *format, ...)
    PRINTF_LIKE(4);
/* The detail is "61.5 to 80: WHY". NaN is no grade. */
void event_add_grade(struct db *db, const struct event *event, const char *action, double from, double to,
                     const char *why);
/* The same, but only if the two grades differ. Gaining or losing a grade is a difference. */
void event_add_if_grade_changed(struct db *db, const struct event *event, const char *action, double from,
                                double to);

/* The API's Events with ids below `before`, newest first: a course's, or with 0 all. */
cJSON *events_list(struct db *db, int64_t course, int64_t before, int limit);
