/* Tournaments among a problem's students. Entrants are numbered from 0. */
#pragma once

#include "judge/online/store/events.h"

/*
 * The students' accepted submissions, and those that a tournament has graded, by team or login and then
 * oldest first:
 * {"user", "team", "submission", "submitted_at", "grade", "full_marks", "ranked", "last_counts"}.
 */
cJSON *tournament_candidates(struct db *db, int64_t problem);
/* Adds it and its job. Each of the `entries` has a "submission". */
int64_t tournament_add(struct db *db, const struct event *event, const char *system, const cJSON *entries);

/* {"system", "seed", "version", "outputs"} */
cJSON *tournament_get(struct db *db, int64_t tournament);
/*
 * A {"number", "submission", "user_id", "user", "nickname", "graded_by"} for each, in order. The last is the
 * tournament whose grade the submission has now.
 */
cJSON *tournament_entrants(struct db *db, int64_t tournament);
/* Each entrant's result, in order, once it is over. */
cJSON *tournament_results(struct db *db, int64_t tournament);

void tournament_set_outcome(struct db *db, int64_t tournament, const cJSON *outcome, const char *outputs);
void tournament_set_failed(struct db *db, int64_t tournament, const char *message);

/* Where a match lies in the output games.txt. False if there is no such match. */
bool tournament_find_match(struct db *db, int64_t tournament, int64_t match, int64_t *start, int64_t *end);

/*
 * The API's Tournament, as `user` sees it. Only `staff` get logins, submissions and the grades that it gives.
 * A student gets their own grade, and only while it counts.
 */
cJSON *tournament_view(struct db *db, int64_t tournament, int64_t user, bool staff);
cJSON *tournaments_list(struct db *db, int64_t course, bool staff);

/* Shows it to students, or hides it again. It changes no grade. False unless it is over. */
bool tournament_set_published(struct db *db, int64_t tournament, bool published);
