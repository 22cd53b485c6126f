/* The columns of a table of marks by hand, which grade-all and the site both read. */
#pragma once

#include "judge/course/student_match.h"
#include "judge/problem/rubric.h"

struct mark_columns {
    const struct rubric *rubric;
    struct hand_entry entries[RUBRIC_HAND_LIMIT];
    int column[RUBRIC_HAND_LIMIT]; /* -1 for none */
    size_t count;
};

/* Finds the columns that say whom a row is about, which may be a whole group. */
bool mark_columns_find_who(const struct csv *table, struct student_columns *who, struct error *error);
/* The rubric must have an entry that is marked by hand. A note names those that have no column. */
bool mark_columns_find(const struct rubric *rubric, const struct student_columns *who,
                       struct mark_columns *columns, struct string_list *notes, struct error *error);
/* Adds the row's marks to an object, and checks them. An empty cell gives none. */
bool mark_columns_read(const struct mark_columns *columns, const struct csv_row *row, cJSON *marks,
                       struct error *error);
/* Adds them to those of earlier rows about the same submission. It is an error if they disagree. */
bool mark_rows_merge(cJSON *all, const cJSON *marks, struct error *error);
