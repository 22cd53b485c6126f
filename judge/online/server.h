/* The online judge: a data folder, the API and the pages over HTTP, and workers. */
#pragma once

#include <stdatomic.h>

#include "judge/online/home.h"
#include "judge/online/http/http.h"
#include "judge/online/rejudge_runner.h"
#include "judge/online/secrets.h"
#include "judge/online/worker/local_source.h"
#include "judge/online/worker/worker.h"

#define FIRST_ADMIN "admin"
#define SIGN_ON_FILE "sign-on-secret" /* in the data folder, which no sandbox sees */
/* All that it points to must outlive the server. */
struct server_spec {
    const char *data, *database; /* as home_open takes them */
    const char *listen;
    const char *problems; /* a folder of them, for the default course and for instructors to choose from */
    const char *offline_page; /* the file that `make web` builds, which the site offers; or NULL */
    const char *languages;    /* a file, or NULL */
    int workers;
    bool behind_proxy; /* that speaks TLS and sets X-Forwarded-For */
    bool sign_on;      /* the proxy says who the user is, and proves itself with SIGN_ON_FILE's secret */
    uint64_t upload_bytes, storage_bytes, reserve_bytes;
    double lease_seconds, patience_seconds;
    double reference_speed; /* as in struct calibration */
    log_writer *log;
};

/* Set the spec, and zero the rest. */
struct server {
    struct server_spec spec;
    struct home home;
    struct http http;
    struct local_source source;
    struct workers *workers;
    struct rejudge_runner rejudges;
    char *shelf;
    const char *hidden[3];
    struct secret first_password; /* of FIRST_ADMIN, if this start made that account; else empty */
    struct hash sign_on_secret;   /* its token_hash */
    double swept, final_runs_checked;
    bool in_touch; /* with the database, at the last tick */
    atomic_bool stopping;
};

/* Call server_stop either way. The caller ignores SIGPIPE, and provides JOB_COMMAND. */
bool server_start(struct server *server, struct error *error);
/*
 * About once a second: cuts off slow clients, takes back lost jobs, starts final runs, and now and then
 * sweeps the data folder.
 */
void server_tick(struct server *server);
/* Running jobs go back to the queue. */
void server_stop(struct server *server);
