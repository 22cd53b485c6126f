/*
 * What counts: each student's standing in a problem, grades set by hand, the leaderboard and the gradebook.
 */
#pragma once

#include "judge/online/store/events.h"

/*
 * Of one student's submissions `s` to the problem `p`, except those with JE, the first in this order counts:
 * the latest that played in a tournament, or else the best or the last.
 */
#define COUNTING_ORDER(grade)                                                                                \
    "ORDER BY s.ranked DESC, CASE WHEN s.ranked = 0 AND p.counting = 'best' THEN " grade                     \
    " ELSE 0 END DESC, "                                                                                     \
    "s.id DESC"

/* After a change to a student's submissions or results; to many students'; and to someone's role. */
void standing_refresh(struct db *db, int64_t problem, int64_t user);
void standings_refresh(struct db *db, int64_t problem);
void standings_refresh_member(struct db *db, int64_t course, int64_t user);
/* After a change to how the event's problem counts. Each grade that changes gets an event. */
void standings_recount(struct db *db, struct event event);

/* The grade as it counts, or NaN. */
double grade_get(struct db *db, int64_t problem, int64_t user);
/* NaN goes back to the judge's. */
void grade_set_by_hand(struct db *db, int64_t problem, int64_t user, double grade, const char *comment);

/* The API's answer, as `user` sees it. Only `staff` get logins and submissions. */
cJSON *leaderboard_view(struct db *db, int64_t problem, int64_t user, bool staff, int limit);

/* The API's answer, for all the course's students or for `only` one. It has the problems that have opened. */
cJSON *gradebook_view(struct db *db, int64_t course, int64_t only);
