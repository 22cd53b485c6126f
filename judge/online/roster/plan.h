/*
 * What enrolling a list of people would do. Making a plan changes nothing: a preview shows it, and an import
 * makes it again and carries it out in the same transaction.
 *
 * Accounts are shared by all courses, so a login in the list may be somebody else's. The plan has a question
 * about a person if
 *   - their login has an account with another name or email address;
 *   - their login is similar to that of an account, or of another person in the list (see same_person.h); or
 *   - they gain a staff role, and the account has nothing to compare with their name or address.
 * The person's "same_as" or "new_login" answers it.
 *
 * Of an account outside the course, a plan shows the login, the name and at most a part of the address.
 */
#pragma once

#include "judge/online/store/courses.h"

struct roster_request {
    int64_t course, caller;
    bool admin;          /* the caller is one */
    const cJSON *people; /* as people.h gives them */
    const cJSON *remove; /* an array of members' logins, or NULL */
};

/* The API's RosterPlan, which the caller deletes; or NULL if an answer or a removal is not possible. */
cJSON *roster_plan(struct db *db, const struct roster_request *request, struct error *error);

/* False if a question has no answer. The error then describes the first. */
bool roster_check_answered(const cJSON *plan, struct error *error);
