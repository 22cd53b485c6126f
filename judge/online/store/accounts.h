/* People, their tokens, and the count of their failed logins. */
#pragma once

#include "judge/online/secrets.h"
#include "judge/online/store/db.h"

enum {
    NAME_LIMIT = 64,   /* bytes of a login, or of a course's or a problem's name */
    LABEL_LIMIT = 200, /* of a full name, an address, a title and the like */
    TOKEN_LIMIT = 100, /* of each kind, for one user */
    SESSION_DAYS = 14,
    LOGIN_MINUTES = 15, /* for which failed logins count */
};

/* Such a name is safe in a URL, a path, a header and a terminal. */
bool name_check(const char *name, struct error *error);

struct account {
    const char *name, *full_name, *email; /* the last two may be NULL */
    bool admin;
};

/*
 * With a generated password and nickname. 0 if the name is taken, case aside. Whoever had the name as their
 * nickname gets a generated one.
 */
int64_t user_add(struct db *db, const struct account *account, struct secret *password);
int64_t user_find(struct db *db, const char *name);
/* The API's User; and all of them. */
cJSON *user_view(struct db *db, int64_t user);
cJSON *users_list(struct db *db);
bool users_have_admin(struct db *db);

/* NULL texts and negative flags stay as they are. */
struct user_change {
    const char *full_name, *email, *nickname;
    int admin, disabled;
};

/* False if the nickname is new, and looks like another person's login or nickname. */
bool user_change(struct db *db, int64_t user, const struct user_change *change);

/* {"id", "password"} of an account that may log in, or NULL. */
cJSON *user_login(struct db *db, const char *name);
/* Both end the user's sessions and tokens, all but `kept_token`. */
void user_set_password(struct db *db, int64_t user, const struct password_hash *hash, int64_t kept_token);
void user_reset_password(struct db *db, int64_t user, struct secret *password);

#define TOKEN_SESSION "session"
#define TOKEN_BEARER "bearer"

/* Returns its id. At TOKEN_LIMIT the oldest session ends, and a bearer token is refused with 0. */
int64_t token_add(struct db *db, int64_t user, const char *kind, const char *label, struct secret *token);
/* {"token", "id", "name", "admin"} of its user, if it is good. */
cJSON *token_find(struct db *db, const char *kind, const char *token);
/* The API's Tokens, newest first. */
cJSON *tokens_list(struct db *db, int64_t user);
bool token_remove(struct db *db, int64_t user, int64_t token);

/*
 * Counts an attempt before it is judged. False if `source` has made `limit` of them recently. A source that
 * starts with a login and a space is cleared when that password is reset.
 */
bool login_count(struct db *db, const char *source, int limit);
/* The attempt succeeded, and does not count. */
void login_uncount(struct db *db, const char *source);

/* Removes ended sessions and old attempts. */
void accounts_sweep(struct db *db);
