/* Tells whether a class's results were made under the problem.json that is there now. */
#pragma once

#include "judge/course/class.h"

bool problem_hashes_read(const struct problem *problem, struct problem_hashes *hashes, struct error *error);

/* Counts the grades that were given under this problem.json if `same`, or else under any other. */
size_t class_count_version(const struct class *class, const struct problem_hashes *hashes, bool same);
/* Adds a note if some were given under another. */
void class_note_older_version(struct class *class, const struct problem_hashes *hashes);

/*
 * Gives every result the problem's speed limit, in memory; class_regrade then applies it. A result whose
 * problem.json differed in nothing else counts from then on as made under the new one.
 */
bool class_take_speed_limit(struct class *class, struct error *error);
