/* The text of a steps log, and the two readers that turn it into rows. */
#pragma once

#include "validator/log/steps/row.h"

enum {
    ROW_SIZE_LIMIT = 8 << 20,
    HEAD_LIMIT = 1 << 20, /* bytes above the first row */
    JSON_DEPTH_LIMIT = 64,
};

/* Zero bytes follow `end`, so a scan that stops at a NUL needs no other bound. */
struct steps_input {
    struct log_reader *reader;
    const char *at, *end;
    uint64_t line;       /* of `at`, from 1 */
    uint64_t offset;     /* of the reader's buffer in the log */
    uint64_t line_start; /* the offset of that line */
};

static inline uint64_t steps_input_offset(const struct steps_input *input, const char *at)
{
    return input->offset + (uint64_t)(at - input->reader->rest.data);
}

/* Keeps the text from `at` on, which moves, and reads at least as much again. Fails past ROW_SIZE_LIMIT. */
bool steps_input_refill(struct steps_input *input, struct error *error);

/* Moves `at` forward, and counts the lines that it passes. */
void steps_input_advance(struct steps_input *input, const char *to);

/* An empty row, placed at `at`. */
static inline struct step_row steps_input_row(const struct steps_input *input)
{
    return (struct step_row){.line = input->line,
                             .column = steps_input_offset(input, input->at) - input->line_start + 1,
                             .move = MOVE_MISSING};
}

enum row_result {
    ROW_READ, /* perhaps with `syntax` set */
    ROW_END,
    ROW_FAILED,
};

struct steps_csv {
    char separator;
    bool avx512;
    int used_columns; /* up to the last one that has a role */
    char header[64];  /* how it starts; joined files repeat it */
    struct csv_column {
        uint8_t role;
        uint8_t run;  /* the columns of cells that follow one another from here, as their places do */
        int8_t place; /* of its cell among those of a row's two boards, or -1 */
    } column[FIELD_LIMIT];
};

struct steps_json {
    int depth;
    uint64_t lists;                 /* bit d: the container at depth d + 1 is a list */
    char key[FIELD_PATH_SIZE];      /* the last string outside a row */
    int row_depth;                  /* -1 until the first row is found */
    char list_key[FIELD_PATH_SIZE]; /* of the lists that hold rows */
    bool in_rows, new_list, damaged;
    int wanted_count;
    uint16_t wanted[FIELD_LIMIT]; /* the fields that have a role, and the objects around them */
};

bool steps_csv_recognize(const char *start, size_t length);
bool steps_json_recognize(const char *start, size_t length);

/* These fill in the layout, and stop before the first row. */
bool steps_csv_open(struct steps_csv *csv, struct steps_input *input, struct steps_layout *layout,
                    struct error *error);
bool steps_json_open(struct steps_json *json, struct steps_input *input, struct steps_layout *layout,
                     struct error *error);

/* These set row->start to ROW_OPENS where the text itself shows that a game starts. */
enum row_result steps_csv_next(struct steps_csv *csv, struct steps_input *input,
                               const struct steps_layout *layout, struct step_row *row, struct error *error);
enum row_result steps_json_next(struct steps_json *json, struct steps_input *input,
                                const struct steps_layout *layout, struct step_row *row, struct error *error);
