/* Courses, their members and their roles. */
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
/* Of a member's role. */
const char *role_name(enum role role);
/* ROLE_NONE for NULL. */
enum role role_from_name(const char *name);

/* 0 if the name is taken. */
int64_t course_add(struct db *db, const char *name, const char *title, const char *term);
int64_t course_find(struct db *db, const char *name);
bool course_is_archived(struct db *db, int64_t course);
/* NULL texts and a negative flag stay as they are. */
void course_change(struct db *db, int64_t course, const char *title, const char *term, int archived);
/* The API's Courses of this user: all of them, or with `course` only that one. */
cJSON *courses_list(struct db *db, int64_t user, int64_t course);

/* As a member: being an admin does not show here. */
enum role member_role(struct db *db, int64_t course, int64_t user);
/* ROLE_NONE removes them. */
void member_set(struct db *db, int64_t course, int64_t user, enum role role);
cJSON *members_list(struct db *db, int64_t course);
/* {"id", "name", "full_name", "email", "role", "team"} of every account. Only members have a role. */
cJSON *users_with_roles(struct db *db, int64_t course);
/* Whether `user` is no admin, and is a member or has submissions only in courses that `teacher` teaches. */
bool user_only_in_courses_of(struct db *db, int64_t user, int64_t teacher);
/* The same, and `user` has never taught. */
bool member_is_managed_by(struct db *db, int64_t user, int64_t teacher);

/* What a URL's id belongs to: {"course", "problem", "submission", "published"}, or NULL. */
cJSON *scope_of_submission(struct db *db, int64_t submission);
cJSON *scope_of_rejudge(struct db *db, int64_t rejudge);
cJSON *scope_of_tournament(struct db *db, int64_t tournament);

/* 0 if they have no extension. */
int64_t extension_due(struct db *db, int64_t problem, int64_t user);
/* Whether they have an extension or a grade set by hand for the problem. These outlast their membership. */
bool user_has_special_terms(struct db *db, int64_t problem, int64_t user);
