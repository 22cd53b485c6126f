#include "judge/online/roster/people.h"

#include <inttypes.h>
#include <string.h>

#include "judge/online/roster/same_person.h"
#include "validator/support/text.h"

enum role person_role(const cJSON *person)
{
    return role_from_name(row_text(person, "role"));
}

bool person_prefix_error(const cJSON *person, struct error *error)
{
    return json_get(person, "line") && error_prefix(error, "line %" PRId64, row_int(person, "line"));
}

/* ---- A login that is listed twice ---- */

struct listed {
    cJSON *person;
    size_t index;
};

static int compare_listed(const void *a, const void *b)
{
    const struct listed *first = a, *second = b;
    return strcasecmp(row_text(first->person, "name"), row_text(second->person, "name"))
               ?: (first->index > second->index) - (first->index < second->index);
}

/* The first listing gains what only the second has. The later role counts. */
static bool merge_listing(cJSON *first, cJSON *second, struct error *error)
{
    if (match_full_names(row_text(first, "full_name"), row_text(second, "full_name")) == MATCH_DIFFERENT ||
        match_emails(row_text(first, "email"), row_text(second, "email")) == MATCH_DIFFERENT) {
        if (!json_get(first, "line") || !json_get(second, "line"))
            return error_set(error, "the list gives the login \"%s\" to two people",
                             row_text(second, "name"));
        return error_set(error,
                         "lines %" PRId64 " and %" PRId64 " give the login \"%s\" to two people. Give one of "
                         "them another login",
                         row_int(first, "line"), row_int(second, "line"), row_text(second, "name"));
    }
    const char *one = row_text(first, "team") ?: "", *other = row_text(second, "team") ?: "";
    if (*one && *other && strcasecmp(one, other) != 0)
        return error_set(error, "the list puts %s in two teams, \"%s\" and \"%s\"", row_text(second, "name"),
                         one, other);
    for (const char *const *key = KEYS("full_name", "email", "role", "team"); *key; key++) {
        const bool wanted = !*(row_text(first, *key) ?: "") || strcmp(*key, "role") == 0;
        if (wanted && json_get(second, *key)) {
            cJSON_DeleteItemFromObject(first, *key);
            json_add_text(first, *key, row_text(second, *key));
        }
    }
    return true;
}

static bool merge_repeats(cJSON *people, struct error *error)
{
    AUTO_FREE struct listed *all = calloc((size_t)cJSON_GetArraySize(people) + 1, sizeof *all);
    if (!all)
        return error_no_memory(error);
    size_t count = 0;
    FOREACH_ROW (person, people) {
        all[count] = (struct listed){person, count};
        count++;
    }
    qsort(all, count, sizeof *all, compare_listed);
    for (size_t first = 0, i = 1; i < count; i++) {
        if (strcasecmp(row_text(all[first].person, "name"), row_text(all[i].person, "name")) != 0)
            first = i;
        else if (merge_listing(all[first].person, all[i].person, error))
            cJSON_Delete(cJSON_DetachItemViaPointer(people, all[i].person));
        else
            return false;
    }
    return true;
}

/* ---- JSON ---- */

static bool check_login(const cJSON *person, const char *key, struct error *error)
{
    const char *login = NULL;
    return json_get_string(person, key, &login, error) && (!login || name_check(login, error));
}

/* Makes it "" if it is absent. */
static bool check_label(cJSON *person, const char *key, struct error *error)
{
    const char *given = "";
    if (!json_get_string(person, key, &given, error))
        return false;
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_line(&clean, given);
    if (strlen(given) > LABEL_LIMIT || strcmp(strbuf_text(&clean), given) != 0)
        return error_set(error, "\"%s\": must be one line of at most %d bytes, with no control codes", key,
                         LABEL_LIMIT);
    cJSON_DeleteItemFromObject(person, key);
    return cJSON_AddStringToObject(person, key, strbuf_text(&clean)) || error_no_memory(error);
}

static bool check_team(cJSON *person, struct error *error)
{
    if (!check_label(person, "team", error))
        return false;
    const char *name = row_text(person, "team");
    return !*name || (*name != ' ' && name[strlen(name) - 1] != ' ') ||
           error_set(error, "\"team\": must not start or end with a space");
}

static bool check_person(cJSON *person, struct error *error)
{
    int role, line;
    bool correct = false;
    if (!cJSON_IsObject(person))
        return error_set(error, "each of \"people\" must be an object");
    if (!json_check_keys(
            person,
            KEYS("name", "full_name", "email", "role", "team", "line", "same_as", "correct", "new_login"),
            error) ||
        !json_get_int(person, "line", 1, INT32_MAX, &line, error))
        return false;
    const bool valid =
        json_require(person, "name", error) && check_login(person, "name", error) &&
        check_label(person, "full_name", error) && check_label(person, "email", error) &&
        (!json_get(person, "team") || check_team(person, error)) &&
        json_get_choice(person, "role", member_role_names, &role, error) &&
        check_login(person, "same_as", error) && check_login(person, "new_login", error) &&
        json_get_bool(person, "correct", &correct, error) &&
        (!json_get(person, "same_as") || !json_get(person, "new_login") ||
         error_set(error, "give \"same_as\" or \"new_login\", not both")) &&
        (!correct || json_get(person, "same_as") || error_set(error, "\"correct\" needs \"same_as\""));
    return valid || person_prefix_error(person, error);
}

static bool check_people(cJSON *people, struct error *error)
{
    FOREACH_ROW (person, people)
        if (!check_person(person, error))
            return false;
    return merge_repeats(people, error);
}

cJSON *people_from_json(const cJSON *list, struct error *error)
{
    cJSON *people = cJSON_Duplicate(list, true);
    if (people ? check_people(people, error) : error_no_memory(error))
        return people;
    cJSON_Delete(people);
    return NULL;
}

/* ---- CSV ---- */

/* A spreadsheet shortens a long number to such as 1.09551E+11, which many then share. */
static bool is_rounded(const char *login)
{
    const char *rest = login + strspn(login, "0123456789.");
    return rest > login && strncasecmp(rest, "E+", 2) == 0;
}

static bool read_row(const struct roster_columns *roster, const struct csv_row *row, cJSON *people,
                     struct error *error)
{
    const struct student_columns *columns = &roster->who;
    AUTO_STRBUF struct strbuf who = {0};
    AUTO_STRBUF struct strbuf name = {0};
    AUTO_STRBUF struct strbuf email = {0};
    const char *login = roster_login(roster, row);
    /* Canvas puts rows that name nobody at the top, and its own test student at the end. */
    if (!student_row_write(&who, columns, row) || student_row_is_test(columns, row))
        return true;
    if (!*login)
        return error_set(error, "%s has no login, id or email address", strbuf_text(&who));
    if (is_rounded(login))
        return error_set(
            error,
            "a spreadsheet has rounded this id to %.40s. Format that column as text, and export it again",
            login);
    text_add_line(&name, csv_cell(row, columns->first_name));
    if (name.length && *csv_cell(row, columns->last_name))
        strbuf_add_char(&name, ' ');
    text_add_line(&name, csv_cell(row, columns->last_name));
    if (!name.length && strcmp(csv_cell(row, columns->name), login) != 0)
        text_add_line(&name, csv_cell(row, columns->name));
    text_add_line(&email, csv_cell(row, columns->email));
    if (name.length > LABEL_LIMIT || email.length > LABEL_LIMIT)
        return error_set(error, "a name or an email address is over %d bytes", LABEL_LIMIT);
    enum role role;
    if (!roster_role(roster, row, &role, error))
        return false;
    cJSON *person = json_append_object(people);
    cJSON_AddNumberToObject(person, "line", row->line);
    json_add_text(person, "name", login);
    json_add_text(person, "full_name", strbuf_text(&name));
    json_add_text(person, "email", strbuf_text(&email));
    if (role)
        json_add_text(person, "role", role_name(role));
    if (roster->team >= 0)
        json_add_text(person, "team", csv_cell(row, roster->team));
    return person || error_no_memory(error);
}

static bool read_rows(const struct csv *table, const struct roster_mapping *mapping, cJSON *people,
                      struct error *error)
{
    struct roster_columns columns;
    if (!roster_columns_find(table, mapping, &columns, error))
        return false;
    for (const struct csv_row *row = columns.who.header + 1; row < table->row + table->count; row++)
        if (!read_row(&columns, row, people, error))
            return error_prefix(error, "line %d", row->line);
    return true;
}

cJSON *people_from_csv(const struct csv *table, const struct roster_mapping *mapping, struct error *error)
{
    AUTO_JSON cJSON *rows = cJSON_CreateArray();
    return read_rows(table, mapping, rows, error) ? people_from_json(rows, error) : NULL;
}
