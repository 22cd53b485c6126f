/* CSV: a reader for it however a spreadsheet saved it, and a writer in which no cell can run as a formula. */
#pragma once

#include "validator/support/strbuf.h"

enum {
    CSV_BYTE_LIMIT = 16 << 20,
    CSV_ROW_LIMIT = 200000,
    CSV_COLUMN_LIMIT = 2000,
    CSV_TITLE_ROWS = 20, /* that may stand above the header */
};

/* ---- Reading ---- */

struct csv_row {
    const char **cell; /* valid UTF-8, with no space around it */
    int count;         /* up to the last cell that is not empty */
    int line;          /* where it starts in the file, from 1 */
};

/* A zeroed one is ready to read into. Rows with nothing in them are left out. */
struct csv {
    const char *charset; /* may be set first: the encoding that the user declared; see encoding.h */
    struct csv_row *row;
    size_t count;
    char separator;
    struct strbuf text, cells;
};

#define AUTO_CSV AUTO(csv_free)

/*
 * Takes any line ending, and commas, semicolons, tabs or bars, with or without Excel's
 * "sep=" line. ="007" is read as 007, and '=x as =x. An error names the line, and has the code ERROR_ENCODING
 * if another `charset` could help. Call csv_free either way.
 */
bool csv_parse(const char *bytes, size_t length, struct csv *csv, struct error *error);
/* Errors start with the path. */
bool csv_read_file(const char *path, struct csv *csv, struct error *error);
void csv_free(struct csv *csv);

/* "" if the row has no such column, so -1 can stand for a column that the file lacks. */
const char *csv_cell(const struct csv_row *row, int column);

#define CSV_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/*
 * The column with the earliest of `names`, which ends with NULL, or -1. Case, spaces and ASCII punctuation do
 * not count: "student id" finds "Student_ID".
 */
int csv_column(const struct csv_row *header, const char *const *names);
/* The first row with one of these names, below any title rows; or NULL. The data are the rows after it. */
const struct csv_row *csv_header(const struct csv *csv, const char *const *names);

/* A plain decimal number, with a point or a comma. "1,000" could be either of two, and is refused. */
bool csv_number(const char *cell, double *value);

/* ---- Writing ---- */

/* Set `out`; commas and CRLF are written. Start a file that Excel will open with CSV_MARK. */
struct csv_writer {
    struct strbuf *out;
    bool semicolons; /* in place of commas */
    int column;
    size_t defused; /* apostrophes added */
};

#define CSV_MARK "\xEF\xBB\xBF"

/*
 * Adds a cell, less its control codes; NULL is an empty one. An apostrophe goes before whatever a spreadsheet
 * would run, even one that splits the line at semicolons or tabs. A plain number and a lone "-" need none.
 */
void csv_add_text(struct csv_writer *writer, const char *text);
/* With `digits` decimals; empty if it is not finite. */
void csv_add_number(struct csv_writer *writer, double value, int digits);
void csv_end_row(struct csv_writer *writer);
/* A whole row. `cells` ends with NULL. */
void csv_add_row(struct csv_writer *writer, const char *const *cells);
