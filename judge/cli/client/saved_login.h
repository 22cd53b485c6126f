/* The server and token that `login` keeps, in tilejudge/login.json of the user's configuration folder. */
#pragma once

#include "judge/online/client/remote.h"
#include "judge/online/files/folder.h"
#include "validator/support/path.h"

#define SERVER_OPTION(target)                                                                                \
    {                                                                                                        \
        "server", "URL", "the judge's address; by default $TILEJUDGE_SERVER, or the last login's",           \
            .text = (target)                                                                                 \
    }

struct login {
    struct remote remote;
    cJSON *saved;
    char *url;
};

/*
 * Into a zeroed one. The server is `url`, or else $TILEJUDGE_SERVER, the saved one, or this machine's. The
 * token is $TILEJUDGE_TOKEN, or else the saved one if it is that server's, or else NULL.
 */
bool login_open(struct login *login, const char *url, struct error *error);
void login_close(struct login *login);

struct path login_path(void);
bool login_save(const char *url, const char *token, struct error *error);
