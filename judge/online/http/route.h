/* A route, and the one gate that every request passes before its body is read. */
#pragma once

#include "judge/online/http/request.h"

/* The least that a caller must be. From ACCESS_MEMBER to ACCESS_INSTRUCTOR it is in the URL's course. */
enum access {
    ACCESS_ANYONE,
    ACCESS_USER,
    ACCESS_MEMBER,
    ACCESS_OWNER, /* of the submission, or the course's staff */
    ACCESS_ASSISTANT,
    ACCESS_INSTRUCTOR,
    ACCESS_ADMIN,
    ACCESS_WORKER, /* a worker's token and no other; it opens nothing else that needs a login */
};

enum body {
    BODY_NONE,
    BODY_JSON,
    BODY_LIST,    /* JSON that lists files, and may be long */
    BODY_OUTCOME, /* JSON: a job's, and longer still */
    BODY_CSV,
    BODY_LOG,  /* streamed to disk */
    BODY_FILE, /* the same, and to be stored */
};

struct route {
    const char *method;
    /*
     * {course}, {problem}, {submission}, {rejudge} and {tournament} are found, and are 404 to those who may
     * not know of them. {user} must be a member of the course, if there is one; a DELETE also takes a former
     * member with an extension or a grade for the problem. {token}, {version}, {match} and {name} are only
     * read. {job} and {lease} must be held by the caller.
     */
    const char *path;
    enum access access;
    bool (*handle)(struct request *request);
    enum body body;
    bool own_transactions;
    bool in_archive; /* An archived course refuses every route but GET that lacks this. */
};

/* Finds the route among `routes`, which end with a zeroed one; then the caller, and what the URL names. */
bool route_authorize(struct request *request, const struct route *routes, const char *method,
                     const char *url);
