/* Decides what each field of a row is for, by its name or by --field. */
#pragma once

#include "validator/log/steps/row.h"

/* The names that need no option, each list ending with NULL. Case, spaces and punctuation do not count. */
extern const char *const *const steps_usual_names[LOG_FIELDS];

/* Whether a field of this name would be taken for the role. */
bool steps_name_suits(const char *name, size_t length, enum log_field role, const struct log_fields *given);

/* Whether the layout has a field for the move and one that may be a board. */
bool steps_fields_make_a_row(const struct steps_layout *layout, const struct log_fields *given);

/* Sets the fields' roles and the layout's shape. The error says which option is needed. */
bool steps_fields_choose(struct steps_layout *layout, const struct log_fields *given, struct error *error);
