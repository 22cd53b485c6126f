/* Other people's accounts. */
#include "judge/online/api/api.h"
#include "judge/online/roster/same_person.h"

bool get_users(struct request *request)
{
    return reply_list(request, "users", users_list(request->db));
}

cJSON *api_password_json(const char *name, const struct secret *password)
{
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", name);
    json_add_text(json, "password", password->text);
    return json;
}

bool post_user(struct request *request)
{
    struct account account = {0};
    bool different = false;
    if (!request_keys(request, 1, KEYS("name", "full_name", "email", "admin", "different_person")) ||
        !request_line(request, "name", NAME_LIMIT, &account.name) ||
        !name_check(account.name, &request->error) ||
        !request_line(request, "full_name", LABEL_LIMIT, &account.full_name) ||
        !request_line(request, "email", LABEL_LIMIT, &account.email) ||
        !json_get_bool(request->json, "admin", &account.admin, &request->error) ||
        !json_get_bool(request->json, "different_person", &different, &request->error))
        return false;
    struct error similar;
    if (!different && !login_check_not_similar(request->db, account.name, &similar))
        return refuse(request, REFUSAL_CONFLICT,
                      "%s. If this is a different person, tick that box in the form, or send "
                      "\"different_person\": true.",
                      similar.message);
    struct secret password;
    if (!(request->user = user_add(request->db, &account, &password)))
        return refuse(request, REFUSAL_CONFLICT, "There is a user %s already.", account.name);
    api_record(request, "user.add", account.admin ? "as an admin" : "");
    return reply_created(request, api_password_json(account.name, &password));
}

bool patch_user(struct request *request)
{
    struct user_change change = {.admin = -1, .disabled = -1};
    if (!request_keys(request, 0, KEYS("full_name", "email", "nickname", "admin", "disabled")) ||
        !request_line(request, "full_name", LABEL_LIMIT, &change.full_name) ||
        !request_line(request, "email", LABEL_LIMIT, &change.email) ||
        !request_flag(request, "admin", &change.admin) ||
        !request_flag(request, "disabled", &change.disabled))
        return false;
    if (request->user == request->caller.id && (change.admin == 0 || change.disabled == 1))
        return refuse(request, REFUSAL_CONFLICT, "You cannot lock yourself out. Ask another admin to do it.");
    AUTO_JSON cJSON *before = user_view(request->db, request->user);
    if (!api_change_user(request, request->user, &change))
        return false;
    cJSON *after = user_view(request->db, request->user);
    api_record_changes(request, "user.change", before, after);
    return reply_json(request, after);
}

bool post_password_reset(struct request *request)
{
    if (!request->caller.admin && !member_is_managed_by(request->db, request->user, request->caller.id))
        return refuse(
            request, REFUSAL_FORBIDDEN,
            "This person has been an instructor, or is or was in a course that you do not teach, so only an "
            "admin may reset their password.");
    struct secret password;
    user_reset_password(request->db, request->user, &password);
    api_record(request, "password.reset", "");
    AUTO_JSON cJSON *user = user_view(request->db, request->user);
    return reply_json(request, api_password_json(row_text(user, "name"), &password));
}
