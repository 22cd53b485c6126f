/* Tournaments among a problem's students. Entrants are numbered from 0. */
#pragma once

#include "judge/online/store/events.h"

/* Adds it with each student's latest accepted submission, and its job. Gives the number of entrants. */
int64_t tournament_add(struct db *db, const struct event *event, const char *system, int64_t *entrants);

/* {"system", "seed", "version", "outputs"} */
cJSON *tournament_get(struct db *db, int64_t tournament);
/* A {"number", "submission", "user_id", "user", "nickname"} for each, in order. */
cJSON *tournament_entrants(struct db *db, int64_t tournament);

void tournament_set_outcome(struct db *db, int64_t tournament, const cJSON *outcome, const char *outputs);
void tournament_set_failed(struct db *db, int64_t tournament, const char *message);

/* Where a match lies in the output games.txt. False if there is no such match. */
bool tournament_find_match(struct db *db, int64_t tournament, int64_t match, int64_t *start, int64_t *end);

/* The API's Tournament, as `user` sees it. Only `staff` get logins, submissions and others' grades. */
cJSON *tournament_view(struct db *db, int64_t tournament, int64_t user, bool staff);
cJSON *tournaments_list(struct db *db, int64_t course, bool staff);

/* False unless it is over. With `grades`, its results become those of the submissions that played. */
bool tournament_publish(struct db *db, int64_t tournament, bool grades, const struct event *event);
