/* A table that staff give about a class's students: their times, extensions, groups or marks. */
#pragma once

#include "judge/course/class.h"

/* Zeroed until it is opened. */
struct class_table {
    const struct class *class;
    const char *path;
    struct csv csv;
    struct student_columns who;
    struct student_index known;   /* the class's students, in their order */
    struct candidate *candidates; /* one for each student */
    struct string_list unmatched,
        guesses; /* the rows that class_table_find gave nobody, or matched by name */
};

#define AUTO_CLASS_TABLE AUTO(class_table_close)
#define FOREACH_TABLE_ROW(each, table)                                                                       \
    for (const struct csv_row *(each) = (table)->who.header + 1;                                             \
         (each) < (table)->csv.row + (table)->csv.count; (each)++)

/* Reads the file of a setting that is set. Errors start with its path. Call class_table_close either way. */
bool class_table_open(const struct class *class, enum setting setting, struct class_table *table,
                      struct error *error);
void class_table_close(struct class_table *table);

/* Whose row it is, or NULL. The row of a group's member is the group's. A row of another assignment fails. */
bool class_table_find(struct class_table *table, const struct csv_row *row, struct student **student,
                      struct error *error);
/* Adds who the row names to a list. */
void class_table_list(struct string_list *list, const struct class_table *table, const struct csv_row *row);
