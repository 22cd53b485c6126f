/* The option --field NAME=PATH, which says where the rows of a log keep their boards and moves. */
#pragma once

#include "validator/support/error.h"

enum log_field {
    FIELD_BOARD,
    FIELD_MOVE,
    FIELD_REWARD,
    FIELD_NEXT,
    FIELD_DONE,
    FIELD_GAME,
    LOG_FIELDS,
};

extern const char *const log_field_names[]; /* ends with NULL */

struct log_fields {
    const char *path[LOG_FIELDS]; /* a column or a dotted path; NULL to look for the usual names */
};

/* Takes one "NAME=PATH", which must outlive `fields`. */
bool log_fields_set(struct log_fields *fields, const char *assignment, struct error *error);

/* Takes each of a list that ends with NULL. The list may be NULL. */
bool log_fields_set_all(struct log_fields *fields, const char *const *assignments, struct error *error);
