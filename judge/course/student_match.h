/* Finds students in other people's lists: a gradebook, a table of times, a second download. */
#pragma once

#include "judge/support/string_list.h"
#include "validator/support/csv.h"
#include "validator/support/vec.h"

/* Whose number an id is. One site's numbers are never taken for another's. */
enum course_site {
    SITE_NONE, /* a student number, a login or the like */
    SITE_CANVAS,
    SITE_MOODLE, /* a participant's number, which differs from one assignment to the next */
};

extern const char *const course_site_names[]; /* ends with NULL */

struct person {
    const char *id;
    const char *name, *email; /* each may be NULL or empty */
    enum course_site site;
};

/* "s001", or "Name (id)". */
void person_write(struct strbuf *out, const struct person *person);
/* Adds that to a list. */
void person_list(struct string_list *list, const struct person *person);
/* Adds the note "WHAT: a, b and c.", unless there are none. It names them all. */
void notes_add_names(struct string_list *notes, const char *what, const struct string_list *names);

/* Zeroed when empty. Ids match whatever their case and leading zeros; names, whatever their punctuation. */
struct student_index {
    struct string_list keys;     /* sorted; each ends with a tab and the person's index */
    VEC(enum course_site) sites; /* by person */
};

/*
 * People are numbered from 0 as they are added. Sort it before any search; that is false if memory ran out.
 */
void student_index_add(struct student_index *known, const struct person *person);
/* Makes the last person a group, who is also found as this member and by this name of the group. */
void student_index_add_member(struct student_index *known, const struct person *member, const char *group);
bool student_index_sort(struct student_index *known);
void student_index_free(struct student_index *known);

struct match_result {
    int person; /* -1 for nobody */
    bool
        sure; /* by an id or an email address; otherwise by a name, or by an id that may be of another kind */
    bool by_name;
    bool renamed; /* Moodle's number fits, but the row has another name */
    bool several; /* it is nobody because more than one would fit */
};

struct match_result student_index_find(const struct student_index *known, const struct person *person);
/* The submission that is named after this group. No site's number counts. */
struct match_result student_index_find_group(const struct student_index *known, const char *group);

/* The columns that tell who a row is about; -1 where there is none. */
struct student_columns {
    const struct csv_row *header;
    enum course_site site; /* whose export it is */
    int site_id, ids[4], email, name, first_name, last_name, group;
};

/* `id_column` is a heading to use in place of the usual ones, or NULL. */
bool student_columns_find(const struct csv *table, const char *id_column, struct student_columns *columns,
                          struct error *error);
struct match_result student_index_find_row(const struct student_index *known,
                                           const struct student_columns *columns, const struct csv_row *row);
bool student_ids_equal(const char *a, const char *b);
/*
 * Whether two names have the same letters and digits in any order and case, as "quillada" and "Ada Quill" do.
 */
bool student_names_equal(const char *a, const char *b);

struct row_person {
    char name[512];
};

/* Who the row names, with the site's own number if it has one. It points into the row and `text`. */
struct person student_row_person(const struct student_columns *columns, const struct csv_row *row,
                                 struct row_person *text);
/* Whether it is the student that Canvas makes for a teacher's "Student View". */
bool student_row_is_test(const struct student_columns *columns, const struct csv_row *row);
/* The most telling id in the row, or "". */
const char *student_row_id(const struct student_columns *columns, const struct csv_row *row);
bool student_columns_include(const struct student_columns *columns, int column);
/* Writes who the row names. False, writing nothing, for a row that names nobody, as Canvas has at its top. */
bool student_row_write(struct strbuf *out, const struct student_columns *columns, const struct csv_row *row);

/* Sets the error for a row that is `renamed` from this person, and is false. */
bool student_row_refuse_renamed(const struct student_columns *columns, const struct csv_row *row,
                                const struct person *person, struct error *error);
