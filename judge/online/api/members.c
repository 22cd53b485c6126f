/* A course's roster. */
#include <string.h>

#include "judge/class/roll.h"
#include "judge/online/api/api.h"
#include "validator/support/text.h"

enum {
    ROSTER_LIMIT = 20000
};

struct enrolment {
    int added, updated;
    cJSON *passwords;
    const char *note; /* or NULL */
};

bool get_members(struct request *request)
{
    return reply_list(request, "members", members_list(request->db, request->course));
}

static bool check_not_own(struct request *request, enum role role)
{
    return request->user != request->caller.id || request->caller.admin || role == ROLE_INSTRUCTOR ||
           refuse(request, REFUSAL_CONFLICT,
                  "You cannot take away your own role. Ask another instructor or an admin.");
}

/*
 * With ROLE_NONE a member keeps their role, and a newcomer is a student. An account
 * that exists is not changed.
 */
static bool enrol(struct request *request, const struct account *account, enum role role,
                  struct enrolment *enrolment)
{
    if (!name_check(account->name, &request->error))
        return false;
    if (!(request->user = user_find(request->db, account->name))) {
        struct secret password;
        request->user = user_add(request->db, account, &password);
        cJSON_AddItemToArray(enrolment->passwords, api_password_json(account->name, &password));
    }
    const enum role before = member_role(request->db, request->course, request->user);
    role = role ?: before ?: ROLE_STUDENT;
    if (role == before)
        return true;
    ++*(before ? &enrolment->updated : &enrolment->added);
    member_set(request->db, request->course, request->user, role);
    api_record(request, before ? "member.change" : "member.add", member_role_names[role - ROLE_STUDENT]);
    return check_not_own(request, role);
}

static bool reply_enrolment(struct request *request, const struct enrolment *enrolment)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "added", enrolment->added);
    cJSON_AddNumberToObject(json, "updated", enrolment->updated);
    cJSON_AddItemReferenceToObject(json, "passwords", enrolment->passwords);
    if (enrolment->note)
        json_add_text(json, "note", enrolment->note);
    return reply_json(request, json);
}

bool put_member(struct request *request)
{
    struct account account = {.name = request->name};
    int role = 0;
    AUTO_JSON cJSON *passwords = cJSON_CreateArray();
    struct enrolment enrolment = {.passwords = passwords};
    return request_keys(request, 1, KEYS("role", "full_name", "email")) &&
           json_get_choice(request->json, "role", member_role_names, &role, &request->error) &&
           request_line(request, "full_name", LABEL_LIMIT, &account.full_name) &&
           request_line(request, "email", LABEL_LIMIT, &account.email) &&
           enrol(request, &account, ROLE_STUDENT + role, &enrolment) && reply_enrolment(request, &enrolment);
}

bool delete_member(struct request *request)
{
    member_set(request->db, request->course, request->user, ROLE_NONE);
    api_record(request, "member.remove", "");
    return check_not_own(request, ROLE_NONE) && reply_done(request);
}

static bool read_role(const char *cell, enum role *role, struct error *error)
{
    static const struct {
        const char *name;
        enum role role;
    } names[] = {
        {"", ROLE_NONE},
        {"student", ROLE_STUDENT},
        {"assistant", ROLE_ASSISTANT},
        {"ta", ROLE_ASSISTANT},
        {"instructor", ROLE_INSTRUCTOR},
        {"teaching assistant", ROLE_ASSISTANT},
        {"teacher", ROLE_INSTRUCTOR},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(cell, names[i].name) == 0) {
            *role = names[i].role;
            return true;
        }
    return error_set(error, "\"%.40s\" is no role: write student, assistant or instructor", cell);
}

/* A login column before a student number, and an email address last. */
static const char *login_of(const struct roll_columns *columns, const struct csv_row *row)
{
    const int order[] = {columns->ids[1], columns->ids[0], columns->ids[2],
                         columns->ids[3] == columns->name && columns->email >= 0 ? -1 : columns->ids[3],
                         columns->email};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (*csv_cell(row, order[i]))
            return csv_cell(row, order[i]);
    return "";
}

static bool enrol_row(struct request *request, const struct roll_columns *columns, const struct csv_row *row,
                      struct enrolment *enrolment)
{
    AUTO_STRBUF struct strbuf who = {0};
    AUTO_STRBUF struct strbuf name = {0};
    AUTO_STRBUF struct strbuf email = {0};
    const char *login = login_of(columns, row);
    /* Canvas puts rows that name nobody at the top, and its own test student at the end. */
    if (!roll_write_row(&who, columns, row) ||
        (columns->site == SITE_CANVAS && strcmp(csv_cell(row, columns->name), "Student, Test") == 0))
        return true;
    if (!*login)
        return refuse_input(request, "%s has no login, id or email address", strbuf_text(&who));
    text_add_line(&name, csv_cell(row, columns->first_name));
    if (name.length && *csv_cell(row, columns->last_name))
        strbuf_add_char(&name, ' ');
    text_add_line(&name, csv_cell(row, columns->last_name));
    if (!name.length && strcmp(csv_cell(row, columns->name), login) != 0)
        text_add_line(&name, csv_cell(row, columns->name));
    text_add_line(&email, csv_cell(row, columns->email));
    if (name.length > LABEL_LIMIT || email.length > LABEL_LIMIT)
        return refuse_input(request, "a name or an email address is over %d bytes", LABEL_LIMIT);
    enum role role;
    return read_role(csv_cell(row, csv_column(columns->header, KEYS("role"))), &role, &request->error) &&
           enrol(request, &(struct account){login, strbuf_text(&name), strbuf_text(&email), false}, role,
                 enrolment);
}

struct listed {
    const char *login;
    const struct csv_row *row;
};

static int compare_listed(const void *a, const void *b)
{
    const struct listed *first = a, *second = b;
    return strcasecmp(first->login, second->login) ?: first->row->line - second->row->line;
}

static bool name_two_people(const struct roll_columns *columns, const struct csv_row *a,
                            const struct csv_row *b)
{
    const int telling[] = {columns->name, columns->first_name, columns->last_name, columns->email};
    for (size_t i = 0; i < COUNT_OF(telling); i++) {
        const char *first = csv_cell(a, telling[i]), *second = csv_cell(b, telling[i]);
        if (*first && *second && strcasecmp(first, second) != 0)
            return true;
    }
    return false;
}

/* A spreadsheet shortens a long number to such as 1.09551E+11, which many then share. */
static bool is_rounded(const char *login)
{
    const char *rest = login + strspn(login, "0123456789.");
    return rest > login && strncasecmp(rest, "E+", 2) == 0;
}

static bool check_logins(const struct csv *table, const struct roll_columns *columns, struct error *error)
{
    AUTO_FREE struct listed *all = calloc(table->count + 1, sizeof *all);
    if (!all)
        return error_no_memory(error);
    size_t count = 0;
    for (const struct csv_row *row = columns->header + 1; row < table->row + table->count; row++) {
        const char *login = login_of(columns, row);
        if (is_rounded(login))
            return error_set(error,
                             "line %d: a spreadsheet has rounded this id to %.40s. Format that column as "
                             "text, and export it again",
                             row->line, login);
        if (*login)
            all[count++] = (struct listed){login, row};
    }
    qsort(all, count, sizeof *all, compare_listed);
    for (size_t i = 1; i < count; i++)
        if (strcasecmp(all[i - 1].login, all[i].login) == 0 &&
            name_two_people(columns, all[i - 1].row, all[i].row))
            return error_set(error, "lines %d and %d give the login \"%.80s\" to two people",
                             all[i - 1].row->line, all[i].row->line, all[i].login);
    return true;
}

bool post_roster(struct request *request)
{
    AUTO_CSV struct csv table = {0};
    if (!csv_parse(strbuf_text(&request->body), request->body.length, &table, &request->error))
        return false;
    if (table.count > ROSTER_LIMIT)
        return refuse(request, REFUSAL_TOO_LARGE, "A roster has at most %d rows.", ROSTER_LIMIT);
    /* A list of nothing but logins has a header of one column, which is found only when it is named. */
    struct roll_columns columns;
    const bool lone =
        table.count && table.row->count == 1 &&
        csv_column(table.row, KEYS("id", "login", "username", "user", "student id", "student", "email")) == 0;
    if (!roll_find_columns(&table, lone ? csv_cell(table.row, 0) : NULL, &columns, &request->error) ||
        !check_logins(&table, &columns, &request->error))
        return false;
    AUTO_JSON cJSON *passwords = cJSON_CreateArray();
    struct enrolment enrolment = {.passwords = passwords};
    for (const struct csv_row *row = columns.header + 1; row < table.row + table.count; row++)
        if (!enrol_row(request, &columns, row, &enrolment))
            return error_prefix(&request->error, "line %d", row->line);
    return reply_enrolment(request, &enrolment);
}
