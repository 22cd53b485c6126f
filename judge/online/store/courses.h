/* Courses, and who is what in them. */
#pragma once

#include "judge/online/store/db.h"

#define DEFAULT_COURSE "default"

/* Each may do all that those before it may. */
enum role {
    ROLE_NONE,
    ROLE_STUDENT,
    ROLE_ASSISTANT,
    ROLE_INSTRUCTOR,
    ROLE_ADMIN,
};

extern const char *const member_role_names[]; /* from ROLE_STUDENT to ROLE_INSTRUCTOR, and NULL */

/* 0 if the name is taken. */
int64_t course_add(struct db *db, const char *name, const char *title, const char *term);
int64_t course_find(struct db *db, const char *name);
/* NULL texts and a negative flag stay as they are. */
void course_change(struct db *db, int64_t course, const char *title, const char *term, int archived);
/* The API's Courses of this user: all of them, or with `course` only that one. */
cJSON *courses_list(struct db *db, int64_t user, int64_t course);

/* As a member: being an admin does not show here. */
enum role member_role(struct db *db, int64_t course, int64_t user);
/* ROLE_NONE removes them. */
void member_set(struct db *db, int64_t course, int64_t user, enum role role);
cJSON *members_list(struct db *db, int64_t course);
/* Whether `user` is no admin, has never taught, and is only in courses that `teacher` teaches. */
bool member_answers_to(struct db *db, int64_t user, int64_t teacher);

/* What a URL's id belongs to: {"course", "problem", "owner", "published"}, or NULL. */
cJSON *scope_of_submission(struct db *db, int64_t submission);
cJSON *scope_of_rejudge(struct db *db, int64_t rejudge);
cJSON *scope_of_tournament(struct db *db, int64_t tournament);
