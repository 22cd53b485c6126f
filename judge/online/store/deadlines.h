/*
 * Deadlines: the one place that works out a student's due time, closing time and lateness, from the problem's
 * times, the student's extension and the course's time zone. Every page, route and job asks here.
 *
 * An extension only gives more time. It moves the due time and the closing time to its own, if they are
 * earlier. It never adds a time that the class does not have. One member's extension is their whole team's.
 */
#pragma once

#include "judge/online/store/db.h"

/* Each time is the last millisecond that it allows, or 0 if there is none. */
struct deadline {
    int64_t due, closes;
    int64_t extended_to; /* the extension, if it moved either */
    bool archived;       /* the course is, which closes all its problems */
    char zone[104];
};

struct deadline deadline_get(struct db *db, int64_t problem, int64_t user);

/*
 * In a SELECT of the submission `s` to the problem `p`: what its lateness depends on. That includes the
 * latest extension of those who were its authors when it was handed in.
 */
#define LATENESS_COLUMNS                                                                                     \
    "s.submitted_at AS submitted, p.due_at AS due, "                                                         \
    "(SELECT time_zone FROM courses WHERE id = p.course_id) AS time_zone, "                                  \
    "(SELECT MAX(e.due_at) FROM extensions e WHERE e.problem_id = s.problem_id AND (e.user_id = s.user_id "  \
    "OR e.user_id IN (SELECT user_id FROM teammates WHERE submission_id = s.id AND inherited = 0))) "        \
    "AS extension "
/* Replaces those columns of a row with "days_late". Returns the row, which may be NULL. */
cJSON *deadline_add_days_late(struct db *db, cJSON *row);

/* "open", "late" or "closed". */
const char *deadline_state(const struct deadline *deadline, int64_t now);

/* A `due` of 0 takes it back. */
void extension_set(struct db *db, int64_t problem, int64_t user, int64_t due, const char *reason);
/* The API's Extensions. */
cJSON *extensions_list(struct db *db, int64_t problem);

/* `zone` is a name that zone_load accepts. Stored results keep their lateness until they are regraded. */
void course_set_zone(struct db *db, int64_t course, const char *zone);
