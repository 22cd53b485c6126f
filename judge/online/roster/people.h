/*
 * A list of people to enrol, read from a CSV file or from JSON. Either way it is an array of the API's
 * RosterPerson, checked, with "name", "full_name" and "email" always there and each login only once.
 */
#pragma once

#include "judge/online/roster/columns.h"
#include "judge/online/store/courses.h"
#include "validator/support/csv.h"

enum {
    ROSTER_LIMIT = 20000 /* rows or people */
};

/* Each returns a new array, or NULL with an error that names the line or the person. */
cJSON *people_from_csv(const struct csv *table, const struct roster_mapping *mapping, struct error *error);
cJSON *people_from_json(const cJSON *list, struct error *error);

/* ROLE_NONE if the list gives none. */
enum role person_role(const cJSON *person);
/* Puts "line 3" before the error, if the person came from a file. It is false. */
bool person_prefix_error(const cJSON *person, struct error *error);
