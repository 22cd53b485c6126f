/*
 * One request, as a handler sees it. By then the caller's access has been checked, whatever the URL names has
 * been found, and the body has arrived.
 *
 * A handler that returns false has put a message in `error`. The status is 400 unless it chose another with
 * refuse. Except for GET and routes with `own_transactions`, a handler runs in a transaction that commits
 * only if it returns true. If the store fails, the client gets that error, whatever the handler returned.
 */
#pragma once

#include "judge/online/secrets.h"
#include "judge/online/server.h"
#include "judge/online/store/courses.h"
#include "judge/online/store/events.h"

#define SESSION_COOKIE "tilejudge"

enum refusal {
    REFUSAL_BAD_REQUEST,
    REFUSAL_UNAUTHENTICATED,
    REFUSAL_CSRF,
    REFUSAL_FORBIDDEN,
    REFUSAL_CLOSED,
    REFUSAL_NOT_FOUND,
    REFUSAL_METHOD,
    REFUSAL_CONFLICT,
    REFUSAL_TOO_LARGE,
    REFUSAL_TOO_MANY,
    REFUSAL_QUOTA,
    REFUSAL_INTERNAL, /* its sentence goes to the log, not to the client */
    REFUSAL_BUSY,
    REFUSAL_DISK_FULL,
};

struct caller {
    int64_t id, token; /* 0 if nobody is logged in */
    bool admin;
    struct hash csrf;       /* of a session; empty with a bearer token */
    int64_t worker;         /* a worker's token, in place of all those */
    char worker_prefix[80]; /* "NAME:", with which the names of that token's workers start */
};

struct reply {
    int status;       /* 200 unless set */
    const char *type; /* NULL for JSON */
    struct strbuf body;
    int file;               /* in place of the body, unless it is 0; the reply closes it */
    char disposition[1200]; /* makes it a download */
    const char *policy;     /* Content-Security-Policy; NULL for that of the site's pages */
    const char *location;   /* of a redirect */
    char cookie[200];
    struct hash tag; /* an ETag, for what a browser may keep */
};

struct request {
    struct blob_draft draft; /* the body, where the route takes a file */
    struct server *server;
    struct MHD_Connection *connection;
    const struct route *route;
    struct db *db;
    struct caller caller;

    /*
     * From the URL; 0 where it names none. `id` is of its submission, rejudge, tournament, token or version.
     */
    int64_t course, problem, user, id, match;
    char name[128];
    enum role role;       /* the caller's, in that course */
    struct ticket ticket; /* of a job that the caller holds */
    enum job_kind job_kind;

    enum refusal refusal;
    struct error error;

    uint64_t length;    /* of the body */
    struct strbuf body; /* of a route that takes text or JSON */
    cJSON *json;        /* an object */

    struct reply reply;
};

/* ---- Refusing: each returns false ---- */

#define refuse(request, kind, ...) ((request)->refusal = (kind), error_set(&(request)->error, __VA_ARGS__))
#define refuse_input(request, ...) refuse(request, REFUSAL_BAD_REQUEST, __VA_ARGS__)
/* The server has failed, as `error` says, and errno says whether the disk is full. */
bool refuse_server_error(struct request *request);
bool refuse_disk_full(struct request *request);
bool refuse_lost_job(struct request *request);

/* Replaces the reply with the refusal. */
void request_write_refusal(struct request *request);

/* ---- Replying: each returns true, unless memory has run out ---- */

/* These take the JSON. */
bool reply_json(struct request *request, cJSON *json);
bool reply_created(struct request *request, cJSON *json);
bool reply_list(struct request *request, const char *key, cJSON *rows);
/* `rows` holds one more than `limit` if there is another page. */
bool reply_page(struct request *request, const char *key, cJSON *rows, int limit);
bool reply_done(struct request *request);

/* Makes it a download. The name may be any UTF-8 text. */
void reply_name_file(struct request *request, const char *name);
/* It leaves the store, and checks the file against its hash. A damaged one is a failure of the server. */
bool reply_stored_file(struct request *request, const char *hash, const char *name);

/* ---- Reading ---- */

const char *request_header(const struct request *request, const char *name);
/* NULL if it is absent or empty. */
const char *request_query(const struct request *request, const char *key);
/* These leave the value alone if the key is absent. */
bool request_query_int(struct request *request, const char *key, int64_t min, int64_t max, int64_t *value);
/* "true", "1", "false" or "0". Anything else is refused, so that a mistyped ?preview= never imports. */
bool request_query_bool(struct request *request, const char *key, bool *value);
bool request_query_page(struct request *request, int64_t *before, int *limit);

/* The body has no keys but these, and has the first `required` of them. */
bool request_keys(struct request *request, int required, const char *const *keys);
/* One line of at most `limit` bytes. */
bool request_line(struct request *request, const char *key, size_t limit, const char **value);
/* The same, in any number of lines. */
bool request_text(struct request *request, const char *key, size_t limit, const char **value);
/* Sets 0 or 1. */
bool request_flag(struct request *request, const char *key, int *value);
/*
 * Sets milliseconds, or 0 for null. A deadline lasts to the end of the second, minute or day that it names.
 */
bool request_time(struct request *request, const char *key, bool deadline, int64_t *value);

/* The client's address; behind a proxy, the one that the proxy saw. IPv6 is cut to its network. */
struct secret request_address(const struct request *request);

/* For the audit log: the caller, and what the URL names. */
struct event request_event(const struct request *request);

/* For a slow step: lets others use the connection to the store meanwhile. False if the store has failed. */
bool request_leave_store(struct request *request);
void request_rejoin_store(struct request *request);
