/* Fills grades into the CSV that an instructor exported from Canvas or Moodle, ready to be imported again. */
#pragma once

#include "judge/course/student_match.h"

/* What goes before the names of the students for whom result_is_unproven. */
#define UNPROVEN_NOTE                                                                                        \
    "Unproven games, which did not follow the secret seed and could have been made in advance"
/* The same for those whose results have unloaded_weights. */
#define UNLOADED_NOTE "Weights were not loaded, so these grades may be those of untrained players"

struct gradebook_line {
    struct person person;
    double grade;        /* NAN for none, as after JE: the cell is then left as it is */
    const char *comment; /* plain text for Moodle's feedback column, or NULL */
    bool is_member;      /* the person comes from a table of groups, and not from the download */
    bool unmarked;       /* there is no grade because a criterion is not marked yet */
};

/* What to do where the column is not out of the rubric's full marks. */
enum gradebook_scale {
    SCALE_REFUSE,
    SCALE_TO_COLUMN,
    SCALE_NEVER,
};

struct gradebook_request {
    enum course_site site; /* SITE_CANVAS or SITE_MOODLE */
    const struct gradebook_line *lines;
    size_t count;
    double full_marks;
    const char *column;    /* its heading, whole or in part; NULL where there is only one for grades */
    bool add_column;       /* add `column` as a new assignment (Canvas) or grade item (Moodle) */
    const char *id_column; /* NULL for the usual ones */
    enum gradebook_scale scale;
};

/* Zeroed when empty. Each entry is one line of clean text. */
struct gradebook_report {
    struct strbuf column;
    size_t filled, unmarked;      /* rows */
    struct string_list unmatched; /* have a grade, and no row: each with that grade */
    struct string_list ungraded;  /* have a row, which is left as it was */
    struct string_list notes;     /* matches by name, grades replaced or capped, and the like */
};

/*
 * `sheet` is Canvas's gradebook export, or Moodle's grading worksheet or gradebook export. Every
 * student's row and every column is kept. It is an error if no student has a row. Call
 * gradebook_report_free either way.
 */
bool gradebook_fill(const struct csv *sheet, const struct gradebook_request *request, struct strbuf *out,
                    struct gradebook_report *report, struct error *error);
void gradebook_report_free(struct gradebook_report *report);

/* {"column", "filled", "unmatched", "ungraded", "notes"}; NULL if memory ran out. */
cJSON *gradebook_report_to_json(const struct gradebook_report *report);
