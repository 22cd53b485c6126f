#include "judge/online/roster/plan.h"

#include <search.h>
#include <string.h>

#include "judge/online/roster/people.h"
#include "judge/online/roster/same_person.h"
#include "validator/support/text.h"

/* An account that is stored, or that the plan will make. */
struct known {
    struct login_key key; /* first, so that a key stands for an account in `logins` */
    struct known *next;   /* with the same key */
    int64_t id;           /* 0 if the plan will make it */
    const char *login, *full_name, *email;
    const char *old_team; /* NULL for none */
    enum role old_role, role;
    cJSON *step; /* of the first person in the list who has this account, or NULL */
    bool removed;
};

struct planner {
    struct db *db;
    const struct roster_request *request;
    struct error *error;
    struct known *accounts; /* there is room for one more for each person */
    size_t count;
    void *logins;  /* tsearch's: the first account of each key */
    void *members; /* tsearch's: the course's members, by name and address */
};

/* ---- The accounts ---- */

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const struct login_key *)a)->text, ((const struct login_key *)b)->text);
}

static int compare_details(const void *a, const void *b)
{
    const struct known *first = a, *second = b;
    return strcmp(first->full_name, second->full_name) ?: strcmp(first->email, second->email);
}

static void free_nothing(void *node)
{
    (void)node;
}

static void planner_free(struct planner *planner)
{
    tdestroy(planner->logins, free_nothing);
    tdestroy(planner->members, free_nothing);
    free(planner->accounts);
}

/* `row` is a stored account or a person, and must outlive the planner. NULL if memory has run out. */
static struct known *add_known(struct planner *planner, const char *login, const cJSON *row, enum role role)
{
    struct known *account = &planner->accounts[planner->count++];
    *account = (struct known){.key = login_key(login),
                              .id = row_int(row, "id"),
                              .login = login,
                              .full_name = row_text(row, "full_name"),
                              .email = row_text(row, "email"),
                              .old_team = role ? row_text(row, "team") : NULL,
                              .old_role = role,
                              .role = role};
    struct known **first = (struct known **)tsearch(account, &planner->logins, compare_keys);
    if (first && *first != account) {
        account->next = (*first)->next;
        (*first)->next = account;
    }
    return first && (!role || tsearch(account, &planner->members, compare_details)) ? account : NULL;
}

/* The chain of accounts with this login or a similar one. */
static struct known *find_similar(const struct planner *planner, const char *login)
{
    const struct login_key key = login_key(login);
    struct known **first = (struct known **)tfind(&key, &planner->logins, compare_keys);
    return first ? *first : NULL;
}

static struct known *find_login(const struct planner *planner, const char *login)
{
    struct known *account = find_similar(planner, login);
    while (account && strcasecmp(account->login, login) != 0)
        account = account->next;
    return account;
}

static bool may_correct(const struct planner *planner, const struct known *account)
{
    return account->id && (planner->request->admin ||
                           user_only_in_courses_of(planner->db, account->id, planner->request->caller));
}

/* ---- Questions ---- */

/* MATCH_SAME if the name or the address is the same, and neither is different. */
static enum match match_person(const cJSON *person, const struct known *account)
{
    const enum match name = match_full_names(row_text(person, "full_name"), account->full_name);
    const enum match email = match_emails(row_text(person, "email"), account->email);
    return email == MATCH_DIFFERENT ? email : name ?: email;
}

/* Whether the account with the person's own login may be somebody else's. */
static bool may_be_other_person(const cJSON *person, const struct known *account)
{
    const enum match match = match_person(person, account);
    const bool described = *row_text(person, "full_name") || *row_text(person, "email");
    const bool promoted = person_role(person) >= ROLE_ASSISTANT && person_role(person) > account->old_role;
    return match == MATCH_DIFFERENT || (match == MATCH_UNKNOWN && described && promoted);
}

/* jane@example.edu becomes j…@example.edu. */
static void write_masked(struct strbuf *out, const char *email)
{
    uint32_t first;
    if (!*email)
        return;
    strbuf_add(out, email, text_decode(email, strlen(email), &first));
    strbuf_printf(out, "…%s", strrchr(email, '@') ?: "");
}

static void add_candidate(const struct planner *planner, cJSON *candidates, const cJSON *person,
                          const struct known *account)
{
    const enum match name = match_full_names(row_text(person, "full_name"), account->full_name);
    const enum match email = match_emails(row_text(person, "email"), account->email);
    AUTO_STRBUF struct strbuf address = {0};
    if (planner->request->admin || account->old_role || !account->id || email == MATCH_SAME)
        strbuf_add_text(&address, account->email);
    else if (email == MATCH_DIFFERENT || !*account->full_name)
        write_masked(&address, account->email);
    cJSON *candidate = json_append_object(candidates);
    json_add_text(candidate, "name", account->login);
    json_add_text(candidate, "full_name", account->full_name);
    json_add_text(candidate, "email", strbuf_text(&address));
    json_add_text(candidate, "where", account->old_role ? "course" : account->id ? "server" : "list");
    json_add_text(candidate, "full_name_match", match_names[name]);
    json_add_text(candidate, "email_match", match_names[email]);
    cJSON_AddBoolToObject(candidate, "can_correct", may_correct(planner, account));
}

static bool is_candidate(const cJSON *candidates, const char *login)
{
    FOREACH_ROW (candidate, candidates)
        if (strcasecmp(row_text(candidate, "name"), login) == 0)
            return true;
    return false;
}

/* The member whom an earlier import made from this very row, under a new login. */
static const struct known *find_member_made_from(const struct planner *planner, const cJSON *person)
{
    const struct known wanted = {.full_name = row_text(person, "full_name"),
                                 .email = row_text(person, "email")};
    struct known **member = (struct known **)tfind(&wanted, &planner->members, compare_details);
    return member ? *member : NULL;
}

/* Lists the accounts that may be this person's. It lists none if there is no question. */
static void find_candidates(const struct planner *planner, const cJSON *person, const struct known *own,
                            cJSON *candidates)
{
    const bool doubt = own && may_be_other_person(person, own);
    /* Between two stored accounts, being a member or fitting the person settles which is meant. */
    const bool stored = own && own->id, settled = stored && own->old_role && !doubt;
    for (const struct known *other = find_similar(planner, row_text(person, "name")); other && !settled;
         other = other->next) {
        const bool ruled_out = stored && other->id && match_person(person, own) == MATCH_SAME &&
                               match_person(person, other) == MATCH_DIFFERENT;
        if (other == own || ruled_out)
            continue;
        if (own && !candidates->child)
            add_candidate(planner, candidates, person, own);
        add_candidate(planner, candidates, person, other);
    }
    if (!doubt)
        return;
    if (!candidates->child)
        add_candidate(planner, candidates, person, own);
    const struct known *member = find_member_made_from(planner, person);
    if (member && !is_candidate(candidates, member->login))
        add_candidate(planner, candidates, person, member);
}

/* ---- Answers ---- */

static bool make_account(struct planner *planner, const cJSON *person, const char *login,
                         struct known **account)
{
    const struct known *similar = find_similar(planner, login);
    /* The question was about the accounts that are similar to the person's own login, and no others. */
    if (find_login(planner, login) || (similar && similar != find_similar(planner, row_text(person, "name"))))
        return error_set(planner->error, "the login %s is taken. Choose another for %s", login,
                         *row_text(person, "full_name") ? row_text(person, "full_name") : "this person");
    return (*account = add_known(planner, login, person, ROLE_NONE)) || error_no_memory(planner->error);
}

/* Leaves *account NULL if there is a question with no answer. */
static bool choose_account(struct planner *planner, const cJSON *person, cJSON *candidates,
                           struct known **account)
{
    const char *login = row_text(person, "name"), *same_as = row_text(person, "same_as");
    struct known *own = find_login(planner, login);
    if (own && !own->id)
        return error_set(planner->error, "%s is also the new login of another person in the list", login);
    find_candidates(planner, person, own, candidates);
    if (json_get(person, "new_login"))
        return make_account(planner, person, row_text(person, "new_login"), account);
    if (!same_as && candidates->child)
        return true;
    if (!same_as)
        return (*account = own) || make_account(planner, person, login, account);
    *account = find_login(planner, same_as);
    if (!*account || (*account != own && !is_candidate(candidates, same_as)))
        return error_set(planner->error, "\"same_as\": %s is not one of the accounts that %s may be", same_as,
                         login);
    return !row_flag(person, "correct") || may_correct(planner, *account) ||
           error_set(planner->error,
                     "you cannot change the name or address of %s. An instructor can change only an account "
                     "that exists and is in no other teacher's course. Ask an admin",
                     same_as);
}

/* ---- The plan ---- */

static bool plan_person(struct planner *planner, cJSON *step)
{
    const cJSON *person = json_get(step, "person");
    cJSON *candidates = cJSON_AddArrayToObject(step, "candidates");
    struct known *account = NULL;
    if (!person || !candidates)
        return error_no_memory(planner->error);
    if (!choose_account(planner, person, candidates, &account))
        return person_prefix_error(person, planner->error);
    if (!account) {
        json_add_text(step, "action", "ask");
        return true;
    }
    json_add_text(step, "account", account->login);
    json_add_text(step, "account_full_name", account->full_name);
    account->role = person_role(person) ?: account->role ?: ROLE_STUDENT;
    if (account->step)
        json_add_text(step, "action", "merge");
    else
        account->step = step;
    return true;
}

/* A login with leading zeros goes first, so that of 716001 and 0716001 in one list the whole one is kept. */
static bool plan_people(struct planner *planner, cJSON *steps)
{
    FOREACH_ROW (person, planner->request->people)
        if (!cJSON_AddItemToObject(json_append_object(steps), "person", cJSON_Duplicate(person, true)))
            return error_no_memory(planner->error);
    for (int zeros = 1; zeros >= 0; zeros--)
        FOREACH_ROW (step, steps)
            if ((*row_text(json_get(step, "person"), "name") == '0') == zeros && !plan_person(planner, step))
                return false;
    return true;
}

static bool plan_removals(struct planner *planner)
{
    FOREACH_ROW (login, planner->request->remove) {
        if (!cJSON_IsString(login))
            return error_set(planner->error, "\"remove\" must be a list of logins");
        if (!name_check(login->valuestring, planner->error))
            return error_prefix(planner->error, "\"remove\"");
        struct known *account = find_login(planner, login->valuestring);
        if (!account || !account->old_role || account->step)
            return error_set(planner->error, "cannot remove %s, who is %s", login->valuestring,
                             account && account->step ? "also in the list to enrol" : "not in the course");
        account->removed = true;
    }
    return true;
}

/* Call it after every listed person's role has been merged into the account. */
static void write_outcome(const struct known *account, cJSON *absent)
{
    if (account->step) {
        json_add_text(account->step, "action",
                      !account->id                         ? "create"
                      : !account->old_role                 ? "add"
                      : account->old_role != account->role ? "change_role"
                                                           : "keep");
        json_add_text(account->step, "role", role_name(account->role));
        if (account->old_role)
            json_add_text(account->step, "old_role", role_name(account->old_role));
        if (account->old_team)
            json_add_text(account->step, "old_team", account->old_team);
    } else if (account->old_role) {
        cJSON *member = json_append_object(absent);
        json_add_text(member, "name", account->login);
        json_add_text(member, "full_name", account->full_name);
        json_add_text(member, "role", role_name(account->old_role));
        cJSON_AddBoolToObject(member, "remove", account->removed);
    }
}

static bool fill_plan(struct db *db, const struct roster_request *request, cJSON *plan, struct error *error)
{
    AUTO_JSON cJSON *users = users_with_roles(db, request->course);
    const size_t room = (size_t)cJSON_GetArraySize(users) + (size_t)cJSON_GetArraySize(request->people) + 1;
    AUTO(planner_free)
    struct planner planner = {
        .db = db, .request = request, .error = error, .accounts = calloc(room, sizeof(struct known))};
    if (!planner.accounts)
        return error_no_memory(error);
    FOREACH_ROW (user, users)
        if (!add_known(&planner, row_text(user, "name"), user, role_from_name(row_text(user, "role"))))
            return error_no_memory(error);
    if (!plan_people(&planner, cJSON_AddArrayToObject(plan, "steps")) || !plan_removals(&planner))
        return false;
    cJSON *absent = cJSON_AddArrayToObject(plan, "absent");
    for (size_t i = 0; i < planner.count; i++)
        write_outcome(&planner.accounts[i], absent);
    return true;
}

cJSON *roster_plan(struct db *db, const struct roster_request *request, struct error *error)
{
    cJSON *plan = cJSON_CreateObject();
    if (fill_plan(db, request, plan, error))
        return plan;
    cJSON_Delete(plan);
    return NULL;
}

/* "jlee (Jane Lee, jane@example.edu)". */
static void write_who(struct strbuf *out, const cJSON *who)
{
    const char *name = row_text(who, "full_name"), *email = row_text(who, "email");
    strbuf_add_text(out, row_text(who, "name"));
    if (*name || *email)
        strbuf_printf(out, " (%s%s%s)", name, *name && *email ? ", " : "", email);
}

bool roster_check_answered(const cJSON *plan, struct error *error)
{
    const cJSON *steps = json_get(plan, "steps"), *first = NULL;
    size_t count = 0;
    FOREACH_ROW (step, steps)
        if (row_is(step, "action", "ask") && !count++)
            first = step;
    if (!first)
        return true;
    const cJSON *person = json_get(first, "person"), *candidates = json_get(first, "candidates");
    AUTO_STRBUF struct strbuf text = {0};
    write_who(&text, person);
    FOREACH_ROW (candidate, candidates) {
        strbuf_add_text(&text, candidate == candidates->child ? " the same person as " : " or ");
        strbuf_add_text(&text, row_is(candidate, "where", "list") ? "the list's " : "the account ");
        write_who(&text, candidate);
    }
    error_format(error,
                 "is %s? Nothing was changed: %zu question%s must be answered first, on the course's Roster "
                 "page, or with \"same_as\" or \"new_login\" in the API",
                 strbuf_text(&text), count, text_plural(count));
    return person_prefix_error(person, error);
}
