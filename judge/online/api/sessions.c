/* Logging in, and the caller's own account. */
#include <string.h>

#include "judge/online/api/api.h"
#include "judge/online/clock.h"
#include "judge/online/nickname.h"
#include "judge/online/store/accounts.h"

enum {
    NICKNAME_LIMIT = 32, /* characters */
    SOURCE_SIZE = NAME_LIMIT + 80,
};

/*
 * The tight limit is on a name and an address together, so a stranger elsewhere
 * cannot easily lock anyone out.
 */
enum {
    BY_BOTH,
    BY_NAME,
    BY_ADDRESS,
    SOURCES
};
static const int attempt_limits[SOURCES] = {10, 100, 300};

static cJSON *describe_caller(struct request *request)
{
    AUTO_JSON cJSON *user = user_view(request->db, request->caller.id);
    cJSON *me = cJSON_CreateObject();
    row_copy(me, user, KEYS("name", "full_name", "nickname", "admin"));
    cJSON_AddItemToObject(me, "courses", courses_list(request->db, request->caller.id, 0));
    json_add_text(me, "csrf", *request->caller.csrf.text ? request->caller.csrf.text : NULL);
    return me;
}

static void set_cookie(struct request *request, const char *token, int days)
{
    snprintf(request->reply.cookie, sizeof request->reply.cookie,
             SESSION_COOKIE "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s", token, days * 86400,
             request->server->spec.behind_proxy ? "; Secure" : "");
}

void api_begin_session(struct request *request)
{
    struct secret token;
    token_add(request->db, request->caller.id, TOKEN_SESSION, "", &token);
    request->caller.csrf = token_csrf(token.text);
    set_cookie(request, token.text, SESSION_DAYS);
}

/* Returns the user, in a new transaction. Otherwise it refuses with `wrong` and returns 0. */
static int64_t check_password(struct request *request, const char *name, const char *password,
                              enum refusal wrong)
{
    const struct secret address = request_address(request);
    char sources[SOURCES][SOURCE_SIZE];
    snprintf(sources[BY_BOTH], SOURCE_SIZE, "%.64s %s", name, address.text);
    snprintf(sources[BY_NAME], SOURCE_SIZE, "%.64s ", name);
    snprintf(sources[BY_ADDRESS], SOURCE_SIZE, " %s", address.text);
    db_begin_concurrent(request->db);
    for (int i = 0; i < SOURCES; i++)
        if (!login_count(request->db, sources[i], attempt_limits[i]))
            return refuse(request, REFUSAL_TOO_MANY, "Too many failed logins. Try again in %d minutes.",
                          LOGIN_MINUTES);
    db_commit(request->db);
    AUTO_JSON cJSON *before = user_login(request->db, name);
    if (!request_leave_store(request))
        return 0;
    if (!password_matches(row_text(before, "password"), password))
        return refuse(request, wrong,
                      wrong == REFUSAL_FORBIDDEN ? "The current password is wrong."
                                                 : "The name or the password is wrong.");
    request_rejoin_store(request);
    db_begin_concurrent(request->db);
    for (int i = 0; i < SOURCES; i++)
        login_uncount(request->db, sources[i]);
    AUTO_JSON cJSON *after = user_login(request->db, name);
    return cJSON_Compare(before, after, true) ? row_int(after, "id")
                                              : refuse(request, wrong, "The password has just been changed.");
}

static int64_t add_bearer(struct request *request, const char *label, struct secret *token)
{
    return token_add(request->db, request->caller.id, TOKEN_BEARER, label, token)
               ?: refuse(request, REFUSAL_CONFLICT,
                         "You have %d tokens. Revoke one on your account's page first.", TOKEN_LIMIT);
}

bool post_login(struct request *request)
{
    const char *name, *password, *label = NULL;
    if (!request_keys(request, 2, KEYS("name", "password", "token")) ||
        !request_line(request, "name", NAME_LIMIT, &name) ||
        !request_text(request, "password", PASSWORD_MOST, &password) ||
        !request_line(request, "token", LABEL_LIMIT, &label))
        return false;
    if (!name_check(name, &request->error))
        return refuse(request, REFUSAL_UNAUTHENTICATED, "The name or the password is wrong.");
    request->caller = (struct caller){.id = check_password(request, name, password, REFUSAL_UNAUTHENTICATED)};
    struct secret token;
    if (!request->caller.id || (label && !add_bearer(request, label, &token)))
        return false;
    if (!label)
        api_begin_session(request);
    cJSON *me = describe_caller(request);
    if (label)
        json_add_text(me, "token", token.text);
    return reply_json(request, me);
}

bool post_logout(struct request *request)
{
    token_remove(request->db, request->caller.id, request->caller.token);
    if (*request->caller.csrf.text)
        set_cookie(request, "", 0);
    return reply_done(request);
}

bool get_session(struct request *request)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "me", request->caller.id ? describe_caller(request) : cJSON_CreateNull());
    json_add_text(json, "now", clock_text(clock_now()).text);
    cJSON_AddBoolToObject(json, "sign_on", request->server->spec.sign_on);
    cJSON_AddBoolToObject(json, "offline_page", request->server->spec.offline_page != NULL);
    return reply_json(request, json);
}

bool get_me(struct request *request)
{
    return reply_json(request, describe_caller(request));
}

bool api_change_user(struct request *request, int64_t user, struct user_change *change)
{
    if (!request_line(request, "nickname", 4 * NICKNAME_LIMIT, &change->nickname))
        return false;
    const char *nickname = change->nickname;
    size_t characters = 0;
    for (const char *each = nickname; each && *each; each++)
        characters += (*each & 0xC0) != 0x80;
    if (nickname &&
        (!characters || characters > NICKNAME_LIMIT || *nickname == ' ' || strchr(nickname, 0)[-1] == ' '))
        return refuse_input(request, "A nickname has 1 to %d characters, with no space at either end.",
                            NICKNAME_LIMIT);
    if (nickname && !*name_look(nickname).text)
        return refuse_input(request, "A nickname needs a letter, a digit or a symbol.");
    return user_change(request->db, user, change) ||
           refuse(request, REFUSAL_CONFLICT,
                  "That nickname is taken, or looks like another person's login or nickname.");
}

bool patch_me(struct request *request)
{
    return request_keys(request, 1, KEYS("nickname")) &&
           api_change_user(request, request->caller.id, &(struct user_change){.admin = -1, .disabled = -1}) &&
           get_me(request);
}

bool put_password(struct request *request)
{
    const char *current, *password;
    if (!request_keys(request, 2, KEYS("current", "password")) ||
        !request_text(request, "current", PASSWORD_MOST, &current) ||
        !request_text(request, "password", PASSWORD_MOST, &password))
        return false;
    if (strlen(password) < PASSWORD_LEAST)
        return refuse_input(request, "A password needs at least %d characters.", PASSWORD_LEAST);
    AUTO_JSON cJSON *user = user_view(request->db, request->caller.id);
    if (!check_password(request, row_text(user, "name") ?: "", current, REFUSAL_FORBIDDEN) ||
        !db_commit(request->db) || !request_leave_store(request))
        return false;
    struct password_hash hash;
    if (!password_hash(password, &hash))
        return refuse(request, REFUSAL_INTERNAL, "out of memory");
    request_rejoin_store(request);
    db_begin(request->db);
    user_set_password(request->db, request->caller.id, &hash, request->caller.token);
    event_add(request->db, &(struct event){.actor = request->caller.id, .user = request->caller.id},
              "password.change", "by its owner");
    return reply_done(request);
}

bool get_tokens(struct request *request)
{
    return reply_list(request, "tokens", tokens_list(request->db, request->caller.id));
}

bool post_token(struct request *request)
{
    const char *label;
    struct secret token;
    if (!request_keys(request, 1, KEYS("label")) || !request_line(request, "label", LABEL_LIMIT, &label) ||
        !add_bearer(request, label, &token))
        return false;
    AUTO_JSON cJSON *tokens = tokens_list(request->db, request->caller.id);
    cJSON *made = cJSON_DetachItemFromArray(tokens, 0);
    json_add_text(made, "token", token.text);
    return reply_created(request, made);
}

bool delete_token(struct request *request)
{
    return token_remove(request->db, request->caller.id, request->id)
               ? reply_done(request)
               : refuse(request, REFUSAL_NOT_FOUND, "You have no such token.");
}
