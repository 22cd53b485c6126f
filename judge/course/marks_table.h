/* A class's table of marks by hand: a row for each student, and a column for each "by_hand" entry of the
 * rubric. */
#pragma once

#include "judge/course/class.h"

/*
 * Sets each student's hand_marks, checked against the rubric in force. The notes say who is not marked yet.
 */
bool marks_table_apply(struct class *class, struct error *error);
