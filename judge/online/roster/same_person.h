/* Whether two names, two email addresses or two logins may be one person's. */
#pragma once

#include "judge/online/store/accounts.h"

enum match {
    MATCH_UNKNOWN, /* one of the two is empty */
    MATCH_SAME,
    MATCH_DIFFERENT,
};

extern const char *const match_names[];

/*
 * Case, spaces and punctuation do not count. "Lee, Jane" is "Jane Lee", and "大同 王" is "王大同".
 * Each has at most LABEL_LIMIT bytes.
 */
enum match match_full_names(const char *a, const char *b);
/* Case and spaces do not count. */
enum match match_emails(const char *a, const char *b);

/*
 * What is left of a login after a spreadsheet or a script has handled it: 0716001, 716001 and 716001.0 have
 * one key. Two logins with one key are "similar". Case does not count.
 */
struct login_key {
    char text[NAME_LIMIT + 1];
};

struct login_key login_key(const char *login);

/* True if no account has a similar login. Otherwise the error names that account. */
bool login_check_not_similar(struct db *db, const char *login, struct error *error);
