/*
 * The marks that staff give by hand (see judge/result/hand_marks.h). They belong to a team, or to a student's
 * work alone, and not to one submission. Every result is given them as it is stored, so that they outlast
 * rejudges, regrades, tournaments and new submissions.
 */
#pragma once

#include "judge/online/store/events.h"
#include "judge/problem/rubric.h"

/* Call rubric_free either way. If it is false, the store has failed. */
bool version_rubric(struct db *db, int64_t version, struct rubric *rubric);

/* A result's JSON with the submission's marks, under the version's rubric. NULL if it is right as it is. */
cJSON *marks_add_to_result(struct db *db, int64_t submission, int64_t version, const cJSON *body);

/*
 * Whose marks a student's are: those of the submission that counts for them, or else of their team.
 * {"team", "user", "marks"}, with only one of the first two.
 */
cJSON *marks_owner(struct db *db, int64_t problem, int64_t user);

/*
 * Merges checked `changes` into such an owner's marks; a null removes one. It gives the owner's submissions
 * new results, and records the marks and the grades that change. False if no mark changed.
 */
bool marks_change(struct db *db, const struct event *event, const cJSON *owner, const cJSON *changes);

/* The API's MarkRows. */
cJSON *marks_list(struct db *db, int64_t problem);
