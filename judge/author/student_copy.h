/* The copy of a problem that students may have. It takes only what it knows to be public. */
#pragma once

#include "judge/problem/problem.h"
#include "judge/submission/bundle.h"

/* Zeroed when empty. */
struct student_copy {
    struct bundle files;
    struct string_list weights;  /* of the opponents, from the problem's folder: too large for a bundle */
    struct string_list left_out; /* the other names at the top of that folder */
};

bool student_copy_read(const struct problem *problem, struct student_copy *copy, struct error *error);
/* Adds the weights to a folder in which `files` have been written. Nothing is overwritten. */
bool student_copy_write_weights(const struct problem *problem, const struct student_copy *copy,
                                const char *folder, struct error *error);
void student_copy_free(struct student_copy *copy);
