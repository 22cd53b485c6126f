/* A client of the API. One thread uses one at a time, and its connection is kept between calls. */
#pragma once

#include "judge/online/row.h"

/* Set the first two, and zero the rest. */
struct remote {
    const char *url;   /* of the server, such as "https://judge.example.edu" */
    const char *token; /* or NULL */
    /* If set, it is called with the bytes of a file sent so far. */
    void (*progress)(void *context, uint64_t bytes);
    /* If set, it is called about once a second during a request. True cancels the request. */
    bool (*give_up)(void *context);
    void *context;
    int patience; /* seconds of silence that end a call; 0 for two minutes */

    void *curl;
    long status; /* of the last call; 0 if no answer came */
};

void remote_close(struct remote *remote);

/*
 * `path` follows /api/v1, and `body` may be NULL. Returns a successful answer; a
 * refusal's message is the error.
 */
cJSON *remote_call(struct remote *remote, const char *method, const char *path, const cJSON *body,
                   struct error *error);
/* POSTs a file, without holding it in memory. */
cJSON *remote_send_file(struct remote *remote, const char *path, const char *file, struct error *error);
/* GETs a file, and gives it piece by piece to `write`, which is false to stop. */
typedef bool remote_writer(void *context, const void *bytes, size_t length);
bool remote_get_file(struct remote *remote, const char *path, remote_writer *write, void *context,
                     struct error *error);

/* Whether the last call failed in a way that may pass, as while the server restarts. */
bool remote_may_recover(const struct remote *remote);

/* False unless it is an http or https URL. `exposed` tells that it has no TLS and is not this machine. */
bool remote_check_url(const char *url, bool *exposed, struct error *error);
