#include "judge/online/http/route.h"

#include <microhttpd.h>
#include <string.h>

#include "judge/online/store/accounts.h"
#include "judge/online/store/problems.h"
#include "judge/online/store/queue.h"
#include "judge/online/store/teams.h"
#include "judge/online/store/worker_tokens.h"

enum {
    PLACE_LIMIT = 4
};

/* The part of a URL that matches a {KEY} of its route. */
struct places {
    size_t count;
    struct {
        const char *key;
        char text[NAME_LIMIT + 1];
    } item[PLACE_LIMIT];
};

static bool match(const char *path, const char *url, struct places *places)
{
    places->count = 0;
    while (*path) {
        if (*path != '{') {
            if (*path++ != *url++)
                return false;
            continue;
        }
        const size_t length = strcspn(url, "/");
        if (length > NAME_LIMIT)
            return false;
        char *text = places->item[places->count].text;
        places->item[places->count++].key = path;
        *(char *)mempcpy(text, url, length) = '\0';
        struct error error;
        if (!name_check(text, &error))
            return false;
        url += length;
        path = strchr(path, '}') + 1;
    }
    return !*url;
}

static const char *place(const struct places *places, const char *key)
{
    for (size_t i = 0; i < places->count; i++)
        if (strncmp(places->item[i].key, key, strlen(key)) == 0)
            return places->item[i].text;
    return NULL;
}

/* 0, which is no id, unless it is a number. */
static int64_t id_of(const char *text)
{
    return text && strlen(text) < 16 && !text[strspn(text, "0123456789")] ? strtoll(text, NULL, 10) : 0;
}

static bool find_route(struct request *request, const struct route *routes, const char *method,
                       const char *url, struct places *places)
{
    bool known = false;
    for (const struct route *route = routes; route->path; route++) {
        if (!match(route->path, url, places))
            continue;
        known = true;
        if (strcmp(route->method, strcmp(method, "HEAD") == 0 ? "GET" : method) == 0) {
            request->route = route;
            return true;
        }
    }
    return known ? refuse(request, REFUSAL_METHOD, "This address does not take %.20s.", method)
                 : refuse(request, REFUSAL_NOT_FOUND, "There is nothing at this address.");
}

static void identify_worker(struct request *request, const char *token)
{
    AUTO_JSON cJSON *found = worker_token_find(request->db, token);
    request->caller.worker = row_int(found, "id");
    snprintf(request->caller.worker_prefix, sizeof request->caller.worker_prefix,
             "%s:", row_text(found, "name") ?: "");
}

static void identify(struct request *request)
{
    static const char scheme[] = "Bearer ";
    const char *header = request_header(request, MHD_HTTP_HEADER_AUTHORIZATION);
    const bool bearer = header && strncasecmp(header, scheme, strlen(scheme)) == 0;
    const char *token =
        bearer ? header + strlen(scheme)
               : MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, SESSION_COOKIE);
    AUTO_JSON cJSON *found =
        token ? token_find(request->db, bearer ? TOKEN_BEARER : TOKEN_SESSION, token) : NULL;
    if (!found && bearer)
        identify_worker(request, token);
    if (!found)
        return;
    request->caller = (struct caller){
        .id = row_int(found, "id"), .token = row_int(found, "token"), .admin = row_flag(found, "admin")};
    if (!bearer)
        request->caller.csrf = token_csrf(token);
}

static bool check_csrf(struct request *request)
{
    const char *sent = request_header(request, "X-CSRF-Token");
    return !*request->caller.csrf.text || strcmp(request->route->method, "GET") == 0 ||
           (hash_is_valid(sent) && sodium_memcmp(sent, request->caller.csrf.text, HASH_LENGTH) == 0) ||
           refuse(request, REFUSAL_CSRF, "The X-CSRF-Token header is missing or wrong. Load the page again.");
}

static bool refuse_unknown(struct request *request, const char *kind, const char *name)
{
    return refuse(request, REFUSAL_NOT_FOUND, "There is no %s %s that you can see.", kind, name);
}

static void take_role(struct request *request)
{
    if (request->course)
        request->role = request->caller.admin ? ROLE_ADMIN
                                              : member_role(request->db, request->course, request->caller.id);
}

static bool find_by_id(struct request *request, const struct places *places)
{
    static const struct {
        const char *key, *kind;
        cJSON *(*scope)(struct db *db, int64_t id);
    } kinds[] = {
        {"{submission}", "submission", scope_of_submission},
        {"{rejudge}", "rejudge", scope_of_rejudge},
        {"{tournament}", "tournament", scope_of_tournament},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *text = place(places, kinds[i].key);
        if (!text)
            continue;
        request->id = id_of(text);
        AUTO_JSON cJSON *scope = kinds[i].scope(request->db, request->id);
        request->course = row_int(scope, "course");
        request->problem = row_int(scope, "problem");
        take_role(request);
        const bool for_student =
            submission_has_author(request->db, row_int(scope, "submission"), request->caller.id) ||
            row_flag(scope, "published");
        if (request->role < (for_student ? ROLE_STUDENT : ROLE_ASSISTANT))
            return refuse_unknown(request, kinds[i].kind, text);
    }
    return true;
}

static bool find_by_name(struct request *request, const char *course, const char *problem)
{
    request->course = course_find(request->db, course);
    take_role(request);
    if (!request->role)
        return refuse_unknown(request, "course", course);
    if (!problem)
        return true;
    request->problem = problems_find(request->db, request->course, problem);
    if (!request->problem || request->role >= ROLE_ASSISTANT)
        return request->problem || refuse_unknown(request, "problem", problem);
    AUTO_JSON cJSON *summary = problems_view(request->db, request->problem, request->caller.id);
    return problems_is_shown(summary) || refuse_unknown(request, "problem", problem);
}

static bool check_role(struct request *request)
{
    switch (request->route->access) {
    case ACCESS_ANYONE:
    case ACCESS_USER:
        return true;
    case ACCESS_MEMBER:
    case ACCESS_OWNER:
        return request->role >= ROLE_STUDENT ||
               refuse(request, REFUSAL_FORBIDDEN, "You are not in this course.");
    case ACCESS_ASSISTANT:
        return request->role >= ROLE_ASSISTANT ||
               refuse(request, REFUSAL_FORBIDDEN, "Only the course's staff may do this.");
    case ACCESS_INSTRUCTOR:
        return request->role >= ROLE_INSTRUCTOR ||
               refuse(request, REFUSAL_FORBIDDEN, "Only an instructor of the course may do this.");
    default:
        return request->caller.admin || refuse(request, REFUSAL_FORBIDDEN, "Only an admin may do this.");
    }
}

static bool check_not_archived(struct request *request)
{
    return !request->course || request->route->in_archive || strcmp(request->route->method, "GET") == 0 ||
           !course_is_archived(request->db, request->course) ||
           refuse(request, REFUSAL_CLOSED,
                  "This course is archived, so its problems, submissions and grades cannot change. An "
                  "instructor can reopen it under \"Course settings\".");
}

static bool find_user(struct request *request, const char *name)
{
    request->user = user_find(request->db, name);
    const bool known =
        request->user && (!request->course || member_role(request->db, request->course, request->user) ||
                          (strcmp(request->route->method, "DELETE") == 0 &&
                           user_has_special_terms(request->db, request->problem, request->user)));
    return known || refuse_unknown(request, request->course ? "member" : "user", name);
}

static bool admit_worker(struct request *request, const struct places *places)
{
    if (!request->caller.worker)
        return refuse(
            request, request->caller.id ? REFUSAL_FORBIDDEN : REFUSAL_UNAUTHENTICATED,
            "This needs a worker's token that has not been removed. \"tilejudge user add-worker NAME\" "
            "on the server prints one.");
    if (!place(places, "{job}"))
        return true;
    request->ticket = (struct ticket){id_of(place(places, "{job}")), id_of(place(places, "{lease}"))};
    const int kind = queue_find_held(request->db, request->ticket, request->caller.worker_prefix);
    if (kind < 0)
        return refuse_lost_job(request);
    request->job_kind = kind;
    return true;
}

bool route_authorize(struct request *request, const struct route *routes, const char *method, const char *url)
{
    struct places places;
    if (!find_route(request, routes, method, url, &places))
        return false;
    identify(request);
    snprintf(request->name, sizeof request->name, "%s", place(&places, "{name}") ?: "");
    if (request->route->access == ACCESS_WORKER)
        return admit_worker(request, &places);
    if (request->route->access != ACCESS_ANYONE && request->caller.worker)
        return refuse(request, REFUSAL_FORBIDDEN, "A worker's token can only run jobs.");
    if (request->route->access != ACCESS_ANYONE && !request->caller.id)
        return refuse(request, REFUSAL_UNAUTHENTICATED,
                      "You are not logged in, or your session or token has ended.");
    const char *course = place(&places, "{course}"), *user = place(&places, "{user}");
    request->id = id_of(place(&places, "{token}") ?: place(&places, "{version}"));
    request->match = id_of(place(&places, "{match}"));
    return (request->route->access == ACCESS_ANYONE || check_csrf(request)) && find_by_id(request, &places) &&
           (!course || find_by_name(request, course, place(&places, "{problem}"))) && check_role(request) &&
           check_not_archived(request) && (!user || find_user(request, user));
}
