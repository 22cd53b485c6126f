/*
 * Which columns of a roster hold the login, the name, the address, the role and the team. Known headings say,
 * and a mapping overrides them.
 *
 * A column with an unknown heading may hold roles, and ignoring it would make staff into students. So a file
 * with such a column and no column of roles is refused, until the mapping says where the roles are. An export
 * from Canvas or Moodle is taken as it is, since its other columns are known to be about grades.
 */
#pragma once

#include "judge/course/student_match.h"
#include "judge/online/store/courses.h"

enum {
    ROSTER_BY_HEADING = -1
};

struct roster_mapping {
    int login, name, email, role, team; /* counted from 1; 0 for none; or ROSTER_BY_HEADING */
    const cJSON *roles;                 /* an object from the file's words to roles' names, or NULL */
};

struct roster_columns {
    struct student_columns who;
    int role, team; /* counted from 0; -1 for none */
    const cJSON *roles;
};

/* The table and the mapping's `roles` must outlive the columns. */
bool roster_columns_find(const struct csv *table, const struct roster_mapping *mapping,
                         struct roster_columns *columns, struct error *error);
/* "" if the row has none. */
const char *roster_login(const struct roster_columns *columns, const struct csv_row *row);
/* ROLE_NONE for an empty cell. */
bool roster_role(const struct roster_columns *columns, const struct csv_row *row, enum role *role,
                 struct error *error);

/* The API's RosterColumns: what a person needs to make a mapping. The caller deletes it. */
cJSON *roster_describe_columns(const struct csv *table, struct error *error);
