/*
 * Single sign-on. The reverse proxy asks the school who the user is, and passes the login to this one route
 * with a secret. The route begins an ordinary session. No other route reads these headers.
 */
#include <string.h>

#include "judge/online/api/api.h"
#include "judge/online/site/site.h"

#define USER_HEADER "X-Sign-On-User"
#define SECRET_HEADER "X-Sign-On-Secret"

/* A browser comes here by a link, so the answer is a page and not JSON. */
static bool reply_refusal_page(struct request *request, const char *message)
{
    request->reply.status = 403;
    request->reply.type = "text/html; charset=utf-8";
    site_write_message(&request->reply.body, "You are not logged in", message);
    return !request->reply.body.failed || refuse(request, REFUSAL_INTERNAL, "out of memory");
}

static bool comes_from_proxy(const struct request *request)
{
    const struct hash sent = token_hash(request_header(request, SECRET_HEADER) ?: "");
    return sodium_memcmp(sent.text, request->server->sign_on_secret.text, HASH_LENGTH) == 0;
}

/* 0, with the cause in `error`, unless this login may sign on. */
static int64_t find_account(struct db *db, const char *name, struct error *error)
{
    if (!name_check(name, error))
        return error_prefix(error, "Your school gave a login that this judge cannot use");
    const int64_t id = user_find(db, name);
    AUTO_JSON cJSON *user = user_view(db, id);
    if (!user || row_flag(user, "disabled"))
        return error_set(error,
                         "Your school knows you as %s, but this judge has no active account with that login. "
                         "Ask your instructor to enrol you.",
                         name);
    /* Someone else may have a name such as "admin" or "root" at the school. */
    return row_flag(user, "admin")
               ? error_set(error, "%s is an admin's account. An admin logs in with a password.", name)
               : id;
}

bool get_sign_on(struct request *request)
{
    if (!request->server->spec.sign_on)
        return refuse(request, REFUSAL_NOT_FOUND, "Single sign-on is not turned on.");
    const char *name = request_header(request, USER_HEADER);
    if (!comes_from_proxy(request) || !name || !*name)
        return reply_refusal_page(request, "The web server did not send " USER_HEADER
                                           " with the right " SECRET_HEADER ". Tell the judge's operator.");
    struct error cause;
    request->caller = (struct caller){.id = find_account(request->db, name, &cause)};
    if (!request->caller.id)
        return reply_refusal_page(request, cause.message);
    db_begin_concurrent(request->db);
    api_begin_session(request);
    request->reply.status = 303;
    request->reply.location = "/";
    return reply_done(request);
}
