/*
 * Who may log in to an arena. Passwords are made here, with 100 random bits, so a quick hash keeps them safe
 * and a login holds up no game.
 */
#pragma once

#include <sys/stat.h>

#include "judge/referee/line.h"
#include "validator/support/json.h"

enum {
    ACCOUNTS_FORMAT = 1,
    ACCOUNT_NAME_LIMIT = 32,
    ACCOUNT_PASSWORD_LENGTH = 20,
};

/* Set the path, and zero the rest. */
struct accounts {
    const char *path;
    cJSON *json;
    struct stat file; /* when it was last read */
};

/* Letters, digits, "_", "." and "-". */
bool account_check_name(struct line name, struct error *error);

/* Reads the file if it has changed. On failure the accounts stay as they were. */
bool accounts_refresh(struct accounts *accounts, struct error *error);
/* As accounts_refresh, but a file that is not there has no accounts yet. */
bool accounts_begin(struct accounts *accounts, struct error *error);
bool accounts_verify(const struct accounts *accounts, const char *name, struct line password, bool *admin);

/* Adds an account, or replaces the one of that name. */
bool accounts_set(struct accounts *accounts, const char *name, bool admin,
                  char password[ACCOUNT_PASSWORD_LENGTH + 1], struct error *error);
bool accounts_save(const struct accounts *accounts, struct error *error);
void accounts_free(struct accounts *accounts);
