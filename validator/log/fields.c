#include "validator/log/fields.h"

#include <stdio.h>
#include <string.h>

#include "validator/support/suggest.h"

const char *const log_field_names[] = {"board", "move", "reward", "next", "done", "game", NULL};

bool log_fields_set(struct log_fields *fields, const char *assignment, struct error *error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || !equals[1])
        return error_set(error, "--field %s: write NAME=PATH, as in board=observation.grid", assignment);
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)(equals - assignment), assignment);
    const int found = suggest_find(name, log_field_names);
    if (found < 0) {
        suggest_error(error, "field", name, log_field_names);
        return error_prefix(error, "--field");
    }
    if (fields->path[found])
        return error_set(error, "--field: %s is given twice", name);
    fields->path[found] = equals + 1;
    return true;
}

bool log_fields_set_all(struct log_fields *fields, const char *const *assignments, struct error *error)
{
    for (; assignments && *assignments; assignments++)
        if (!log_fields_set(fields, *assignments, error))
            return false;
    return true;
}
