/*
 * Who shares a submission. Canvas and Moodle name a group's files after the group and list no members, so
 * those come from a table. A group is one student of the class, with `members`.
 */
#pragma once

#include "judge/course/class.h"

/* Sets each student's members from the table of groups, or else from a Moodle worksheet of hand-in times. */
bool groups_apply(struct class *class, struct error *error);

#define FOREACH_MEMBER(each, student)                                                                        \
    for (const cJSON *(each) = (student)->members ? (student)->members->child : NULL; (each);                \
         (each) = (each)->next)

/* It points into the member. */
struct person member_person(const cJSON *member);
/* "" for a student who is in no group. */
const char *student_group(const struct student *student);
