#include "judge/online/roster/columns.h"

#include <string.h>

enum {
    WORDS_SHOWN = 20, /* of one column. With more different ones, it is not a column of roles. */
    LOGIN_COLUMNS = 5,
};

struct login_order {
    int column[LOGIN_COLUMNS];
};

/* A login column before a student number, and an email address last. */
static struct login_order login_order(const struct student_columns *who)
{
    return (struct login_order){{who->ids[1], who->ids[0], who->ids[2],
                                 who->ids[3] == who->name && who->email >= 0 ? -1 : who->ids[3], who->email}};
}

const char *roster_login(const struct roster_columns *columns, const struct csv_row *row)
{
    const struct login_order order = login_order(&columns->who);
    for (size_t i = 0; i < LOGIN_COLUMNS; i++)
        if (*csv_cell(row, order.column[i]))
            return csv_cell(row, order.column[i]);
    return "";
}

static int first_login_column(const struct student_columns *who)
{
    const struct login_order order = login_order(who);
    for (size_t i = 0; i < LOGIN_COLUMNS; i++)
        if (order.column[i] >= 0)
            return order.column[i];
    return -1;
}

static enum role usual_role(const char *word)
{
    static const struct {
        const char *word;
        enum role role;
    } usual[] = {
        {"student", ROLE_STUDENT},       {"assistant", ROLE_ASSISTANT},          {"ta", ROLE_ASSISTANT},
        {"instructor", ROLE_INSTRUCTOR}, {"teaching assistant", ROLE_ASSISTANT}, {"teacher", ROLE_INSTRUCTOR},
    };
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strcasecmp(word, usual[i].word) == 0)
            return usual[i].role;
    return ROLE_NONE;
}

bool roster_role(const struct roster_columns *columns, const struct csv_row *row, enum role *role,
                 struct error *error)
{
    const char *word = csv_cell(row, columns->role), *mapped = row_text(columns->roles, word);
    *role = mapped ? role_from_name(mapped) : usual_role(word);
    return *role || !*word ||
           error_set(error,
                     "\"%.40s\" is not a role: write student, assistant or instructor, or say what it means "
                     "with \"roles\"",
                     word);
}

/* If no heading is known, the first row is the header. */
static bool find_by_headings(const struct csv *table, struct roster_columns *columns, struct error *error)
{
    if (!table->count)
        return error_set(error, "the file is empty");
    /* A list of nothing but logins has a header of one column, which is found only when it is named. */
    const bool lone =
        table->row->count == 1 && csv_column(table->row, KEYS("id", "login", "username", "user", "student id",
                                                              "student", "email")) == 0;
    struct error unknown;
    *columns = (struct roster_columns){0};
    if (!student_columns_find(table, lone ? csv_cell(table->row, 0) : NULL, &columns->who, &unknown))
        columns->who = (struct student_columns){.header = table->row,
                                                .site_id = -1,
                                                .ids = {-1, -1, -1, -1},
                                                .email = -1,
                                                .name = -1,
                                                .first_name = -1,
                                                .last_name = -1,
                                                .group = -1};
    columns->role = csv_column(columns->who.header, KEYS("role"));
    /* Not "group", which is as often a lab section. */
    columns->team = csv_column(columns->who.header, KEYS("team", "team name"));
    return true;
}

/* The first column that may hold roles under a heading that is not known, or -1. */
static int find_possible_roles(const struct roster_columns *columns)
{
    for (int i = 0; !columns->who.site && columns->role < 0 && i < columns->who.header->count; i++)
        if (i != columns->team && !student_columns_include(&columns->who, i))
            return i;
    return -1;
}

static bool check_mapping(const struct roster_mapping *mapping, const struct csv_row *header,
                          struct error *error)
{
    const int numbers[] = {mapping->login, mapping->name, mapping->email, mapping->role, mapping->team};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i] > header->count)
            return error_set(error, "there is no column %d: the header has %d", numbers[i], header->count);
    int choice;
    FOREACH_ROW (word, mapping->roles)
        if (!json_get_choice(mapping->roles, word->string, member_role_names, &choice, error))
            return error_prefix(error, "\"roles\"");
    return true;
}

bool roster_columns_find(const struct csv *table, const struct roster_mapping *mapping,
                         struct roster_columns *columns, struct error *error)
{
    struct student_columns *who = &columns->who;
    if (!find_by_headings(table, columns, error) || !check_mapping(mapping, who->header, error))
        return false;
    if (mapping->login != ROSTER_BY_HEADING) {
        who->ids[0] = who->ids[2] = who->ids[3] = -1;
        who->ids[1] = mapping->login - 1;
    }
    if (mapping->name != ROSTER_BY_HEADING) {
        who->first_name = who->last_name = -1;
        who->name = mapping->name - 1;
    }
    if (mapping->email != ROSTER_BY_HEADING)
        who->email = mapping->email - 1;
    if (mapping->role != ROSTER_BY_HEADING)
        columns->role = mapping->role - 1;
    if (mapping->team != ROSTER_BY_HEADING)
        columns->team = mapping->team - 1;
    columns->roles = mapping->roles;
    if (first_login_column(who) < 0)
        return error_set(error,
                         "no column says who each row is about: head one \"login\", \"id\" or \"email\", "
                         "or give its number as login_column");
    const int unknown = mapping->role == ROSTER_BY_HEADING ? find_possible_roles(columns) : -1;
    return unknown < 0 ||
           error_set(
               error,
               "column %d has the unknown heading \"%.60s\", and no column is headed \"role\". Give the "
               "number of the column of roles as role_column, or role_column=0 if there is none",
               unknown + 1, csv_cell(who->header, unknown));
}

/* Adds the column's different words, each with the role that it usually means. */
static void describe_column(const struct csv *table, const struct csv_row *header, int column, cJSON *json)
{
    json_add_text(json, "heading", csv_cell(header, column));
    cJSON *words = cJSON_AddArrayToObject(json, "words");
    AUTO_STRING_LIST struct string_list seen = {0};
    bool more = false;
    for (const struct csv_row *row = header + 1; row < table->row + table->count && !more; row++) {
        const char *word = csv_cell(row, column);
        if (!*word || string_list_has(&seen, word) || (more = seen.count == WORDS_SHOWN))
            continue;
        string_list_add(&seen, word);
        cJSON *item = json_append_object(words);
        json_add_text(item, "word", word);
        json_add_text(item, "role", usual_role(word) ? role_name(usual_role(word)) : NULL);
    }
    cJSON_AddBoolToObject(json, "more", more);
}

cJSON *roster_describe_columns(const struct csv *table, struct error *error)
{
    struct roster_columns columns;
    if (!find_by_headings(table, &columns, error))
        return NULL;
    const struct student_columns *who = &columns.who;
    bool understood = first_login_column(who) >= 0 && find_possible_roles(&columns) < 0;
    enum role role;
    struct error unknown;
    for (const struct csv_row *row = who->header + 1; row < table->row + table->count && understood; row++)
        understood = roster_role(&columns, row, &role, &unknown);

    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "understood", understood);
    cJSON_AddNumberToObject(json, "login", first_login_column(who) + 1);
    cJSON_AddNumberToObject(json, "name", (who->first_name >= 0 ? who->first_name : who->name) + 1);
    cJSON_AddNumberToObject(json, "email", who->email + 1);
    cJSON_AddNumberToObject(json, "role", columns.role + 1);
    cJSON_AddNumberToObject(json, "team", columns.team + 1);
    cJSON *list = cJSON_AddArrayToObject(json, "columns");
    for (int i = 0; i < who->header->count; i++)
        describe_column(table, who->header, i, json_append_object(list));
    if (!list)
        (void)error_no_memory(error);
    return json;
}
