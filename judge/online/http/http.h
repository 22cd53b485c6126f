/* HTTP, with a thread for each connection, so that no slow request holds up another. */
#pragma once

#include <stdatomic.h>

#include "judge/online/http/clients.h"
#include "validator/support/error.h"

enum {
    HTTP_BUCKETS = 6
};

extern const double http_bucket_seconds[HTTP_BUCKETS];

/* Zeroed until it starts. */
struct http {
    struct MHD_Daemon *daemon;
    const struct route *routes;
    struct clients clients;
    char url[128];

    atomic_uint_fast64_t answers[6];               /* by the status's first digit */
    atomic_uint_fast64_t within[HTTP_BUCKETS + 1]; /* handlers, by the first bucket that holds their time */
    atomic_uint_fast64_t microseconds;
};

struct server;

/* Takes the socket. */
bool http_start(struct server *server, int socket, const struct route *routes, struct error *error);
/* Takes no more connections, and gives the handlers that are running a few seconds to answer. */
void http_stop(struct http *http);
