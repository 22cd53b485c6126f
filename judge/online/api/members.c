/*
 * A course's members. Every way of enrolling people makes a plan (roster/plan.h), and shows it or applies it.
 */
#include <string.h>

#include "judge/online/api/api.h"
#include "judge/online/roster/people.h"
#include "judge/online/roster/plan.h"
#include "judge/online/store/teams.h"

bool get_members(struct request *request)
{
    return reply_list(request, "members", members_list(request->db, request->course));
}

static bool check_not_own(struct request *request, int64_t user, enum role role)
{
    return user != request->caller.id || request->caller.admin || role == ROLE_INSTRUCTOR ||
           refuse(request, REFUSAL_CONFLICT,
                  "You cannot take away your own role. Ask another instructor or an admin.");
}

static void remove_member(struct request *request)
{
    const struct event event = request_event(request);
    const enum role role = member_role(request->db, request->course, request->user);
    member_set(request->db, request->course, request->user, ROLE_NONE);
    event_add(request->db, &event, "member.remove", "Role: %s → none", role ? role_name(role) : "none");
}

bool delete_member(struct request *request)
{
    if (!check_not_own(request, request->user, ROLE_NONE))
        return false;
    remove_member(request);
    return reply_done(request);
}

/* ---- Applying a plan ---- */

static bool check_own_role_is_kept(struct request *request, const cJSON *plan)
{
    const cJSON *steps = json_get(plan, "steps"), *absent = json_get(plan, "absent");
    FOREACH_ROW (step, steps)
        if (row_is(step, "action", "change_role") &&
            !check_not_own(request, user_find(request->db, row_text(step, "account")),
                           role_from_name(row_text(step, "role"))))
            return person_prefix_error(json_get(step, "person"), &request->error);
    FOREACH_ROW (member, absent)
        if (row_flag(member, "remove") &&
            !check_not_own(request, user_find(request->db, row_text(member, "name")), ROLE_NONE))
            return false;
    return true;
}

/* An empty name or address in the list does not erase the account's. False if there was nothing to change. */
static bool correct_account(struct request *request, const cJSON *person)
{
    AUTO_JSON cJSON *old = user_view(request->db, request->user);
    const char *full_name = row_text(person, "full_name"), *email = row_text(person, "email");
    const struct user_change change = {
        .full_name = *full_name && !row_is(old, "full_name", full_name) ? full_name : NULL,
        .email = *email && !row_is(old, "email", email) ? email : NULL,
        .admin = -1,
        .disabled = -1,
    };
    if (!old || (!change.full_name && !change.email))
        return false;
    user_change(request->db, request->user, &change);
    const struct event event = request_event(request);
    event_add(request->db, &event, "user.change", "from %s <%s> to %s <%s>", row_text(old, "full_name"),
              row_text(old, "email"), change.full_name ?: row_text(old, "full_name"),
              change.email ?: row_text(old, "email"));
    return true;
}

static void record_answer(struct request *request, const cJSON *step)
{
    const cJSON *person = json_get(step, "person");
    const struct event event = request_event(request);
    if (cJSON_GetArraySize(json_get(step, "candidates")))
        event_add(request->db, &event, "member.identify", "the list's %s (%s <%s>) is %s",
                  row_text(person, "name"), row_text(person, "full_name"), row_text(person, "email"),
                  json_get(person, "same_as") ? "this person" : "a new person");
}

struct enrolment {
    int added, updated, removed;
    cJSON *passwords;
};

static void apply_step(struct request *request, const cJSON *step, struct enrolment *enrolment)
{
    const cJSON *person = json_get(step, "person");
    const char *login = row_text(step, "account"), *role = row_text(step, "role");
    const bool creates = row_is(step, "action", "create"), adds = creates || row_is(step, "action", "add");
    const bool changes_role = row_is(step, "action", "change_role");
    if (creates) {
        const struct account account = {login, row_text(person, "full_name"), row_text(person, "email"),
                                        false};
        struct secret password;
        request->user = user_add(request->db, &account, &password);
        cJSON_AddItemToArray(enrolment->passwords, api_password_json(login, &password));
    } else {
        request->user = user_find(request->db, login);
    }
    record_answer(request, step);
    const bool corrected = row_flag(person, "correct") && correct_account(request, person);
    if (adds || changes_role) {
        member_set(request->db, request->course, request->user, role_from_name(role));
        const struct event event = request_event(request);
        event_add(request->db, &event, adds ? "member.add" : "member.change", "Role: %s → %s",
                  row_text(step, "old_role") ?: "none", role);
    }
    const char *team = row_text(person, "team");
    const bool moved = team && team_set(request->db, request_event(request), team);
    enrolment->added += adds;
    enrolment->updated += !adds && (changes_role || corrected || moved);
}

static bool apply_plan(struct request *request, const cJSON *plan)
{
    const cJSON *steps = json_get(plan, "steps"), *absent = json_get(plan, "absent");
    struct enrolment enrolment = {.passwords = cJSON_CreateArray()};
    /* A "merge" comes last, since its account may be made by a later step. */
    for (int merges = 0; merges <= 1; merges++)
        FOREACH_ROW (step, steps)
            if (row_is(step, "action", "merge") == merges)
                apply_step(request, step, &enrolment);
    FOREACH_ROW (member, absent)
        if (row_flag(member, "remove")) {
            request->user = user_find(request->db, row_text(member, "name"));
            remove_member(request);
            enrolment.removed++;
        }
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "added", enrolment.added);
    cJSON_AddNumberToObject(json, "updated", enrolment.updated);
    if (enrolment.removed)
        cJSON_AddNumberToObject(json, "removed", enrolment.removed);
    cJSON_AddItemToObject(json, "passwords", enrolment.passwords);
    return reply_json(request, json);
}

/* ---- The routes that enrol ---- */

static bool enrol(struct request *request, const cJSON *people, const cJSON *remove)
{
    const struct roster_request wanted = {.course = request->course,
                                          .caller = request->caller.id,
                                          .admin = request->caller.admin,
                                          .people = people,
                                          .remove = remove};
    bool preview = false;
    if (!request_query_bool(request, "preview", &preview))
        return false;
    AUTO_JSON cJSON *plan = roster_plan(request->db, &wanted, &request->error);
    if (!plan || !check_own_role_is_kept(request, plan))
        return false;
    if (preview)
        return reply_json(request, cJSON_Duplicate(plan, true));
    if (roster_check_answered(plan, &request->error))
        return apply_plan(request, plan);
    request->refusal = REFUSAL_CONFLICT;
    return false;
}

static bool check_size(struct request *request, size_t count)
{
    return count <= ROSTER_LIMIT ||
           refuse(request, REFUSAL_TOO_LARGE, "A roster has at most %d rows.", ROSTER_LIMIT);
}

bool post_members(struct request *request)
{
    if (!request_keys(request, 1, KEYS("people", "remove")))
        return false;
    const cJSON *list = json_get(request->json, "people"), *remove = json_get(request->json, "remove");
    if (!cJSON_IsArray(list) || (remove && !cJSON_IsArray(remove)))
        return refuse_input(request, "\"people\" and \"remove\" must be lists");
    if (!check_size(request, (size_t)cJSON_GetArraySize(list)) ||
        !check_size(request, (size_t)cJSON_GetArraySize(remove)))
        return false;
    AUTO_JSON cJSON *people = people_from_json(list, &request->error);
    return people && enrol(request, people, remove);
}

bool put_member(struct request *request)
{
    if (!request_keys(request, 1,
                      KEYS("role", "team", "full_name", "email", "same_as", "correct", "new_login")))
        return false;
    AUTO_JSON cJSON *list = cJSON_CreateArray();
    json_add_text(request->json, "name", request->name);
    cJSON_AddItemReferenceToArray(list, request->json);
    AUTO_JSON cJSON *people = people_from_json(list, &request->error);
    return people && enrol(request, people, NULL);
}

bool api_read_csv(struct request *request, struct csv *table)
{
    table->charset = request_query(request, "encoding");
    if (csv_parse(strbuf_text(&request->body), request->body.length, table, &request->error))
        return true;
    const struct error cause = request->error;
    return cause.code == ERROR_ENCODING &&
           refuse_input(request,
                        "%s. Choose the file's encoding (in the API, add for example encoding=big5), or save "
                        "it as \"CSV UTF-8\".",
                        cause.message);
}

static bool read_column(struct request *request, const char *key, int *column)
{
    int64_t number = ROSTER_BY_HEADING;
    const bool valid = request_query_int(request, key, 0, CSV_COLUMN_LIMIT, &number);
    *column = (int)number;
    return valid;
}

bool post_roster(struct request *request)
{
    AUTO_CSV struct csv table = {0};
    const char *given = request_query(request, "roles");
    AUTO_JSON cJSON *roles = cJSON_Parse(given ?: "{}");
    struct roster_mapping mapping = {.roles = roles};
    if (!cJSON_IsObject(roles))
        return refuse_input(request, "\"roles\" must be a JSON object, such as {\"Tutor\": \"assistant\"}");
    if (!read_column(request, "login_column", &mapping.login) ||
        !read_column(request, "name_column", &mapping.name) ||
        !read_column(request, "email_column", &mapping.email) ||
        !read_column(request, "role_column", &mapping.role) ||
        !read_column(request, "team_column", &mapping.team) || !api_read_csv(request, &table) ||
        !check_size(request, table.count))
        return false;
    AUTO_JSON cJSON *people = people_from_csv(&table, &mapping, &request->error);
    return people && enrol(request, people, NULL);
}

bool post_roster_columns(struct request *request)
{
    AUTO_CSV struct csv table = {0};
    if (!api_read_csv(request, &table) || !check_size(request, table.count))
        return false;
    cJSON *json = roster_describe_columns(&table, &request->error);
    return json && reply_json(request, json);
}
