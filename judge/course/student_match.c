#include "judge/course/student_match.h"

#include <ctype.h>
#include <locale.h>
#include <string.h>
#include <wctype.h>

#include "validator/support/text.h"

const char *const course_site_names[] = {"plain", "canvas", "moodle", NULL};

enum {
    KEY_SIZE = 512,
    FIRST_PLAIN_COLUMN = 2, /* of `ids`: "ID" and "Student" may hold a site's own numbers */
};

/* A key starts with its kind. That of an id is '0' plus its site. */
enum {
    KEY_EMAIL = 'e',
    KEY_GROUP = 'g',
    KEY_NAME = 'n',
};

struct key {
    char text[KEY_SIZE]; /* ends with a tab; empty if there is nothing to match */
};

static struct key make_key(int kind, const char *text, const char *more)
{
    struct key key = {{(char)kind}};
    size_t length = 1;
    text = text ? text : "";
    /* Spreadsheets drop a number's leading zeros, and scripts add ".0". */
    char number[32];
    const int digits = (int)strspn(text, "0123456789");
    if (kind != KEY_NAME && digits < (int)sizeof number &&
        (!text[digits] || strcmp(text + digits, ".0") == 0)) {
        snprintf(number, sizeof number, "%.*s", digits, text);
        for (text = number; text[0] == '0' && text[1];)
            text++;
    }
    for (int part = 0; part < 2; part++, text = more)
        for (const unsigned char *at = (const unsigned char *)text; *at && length < KEY_SIZE - 2; at++)
            if (*at >= ' ' && (kind != KEY_NAME || *at >= 0x80 || isalnum(*at)))
                key.text[length++] = (char)tolower(*at);
    key.text[length > 1 ? length : 0] = length > 1 ? '\t' : '\0';
    return key;
}

static struct key id_key(enum course_site site, const char *id)
{
    return make_key('0' + (int)site, id, "");
}

/* Moodle drops these characters from the name of a group's folder, or makes them spaces. */
static struct key group_key(const char *group)
{
    struct key key = {{KEY_GROUP}};
    size_t length = 1;
    for (const char *at = group ?: ""; *at && length < KEY_SIZE - 2; at++)
        if ((unsigned char)*at > ' ' && !strchr("_&<>\"`|':\\/", *at))
            key.text[length++] = *at;
    key.text[length > 1 ? length : 0] = length > 1 ? '\t' : '\0';
    return key;
}

/* A sum, so that the order does not count. */
static uint64_t hash_letters(const char *name, locale_t unicode)
{
    uint64_t sum = 0;
    for (size_t left = strlen(name), size; left; left -= size, name += size) {
        uint32_t character;
        size = text_decode(name, left, &character);
        const uint64_t mixed = towlower_l(character, unicode) * UINT64_C(0x9E3779B97F4A7C15);
        sum += iswalnum_l(character, unicode) ? mixed * (mixed >> 32) : 0;
    }
    return sum;
}

bool student_names_equal(const char *a, const char *b)
{
    const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!unicode)
        return strcmp(make_key(KEY_NAME, a, "").text, make_key(KEY_NAME, b, "").text) == 0;
    const bool equal = hash_letters(a, unicode) == hash_letters(b, unicode);
    freelocale(unicode);
    return equal;
}

bool student_ids_equal(const char *a, const char *b)
{
    return strcmp(id_key(SITE_NONE, a).text, id_key(SITE_NONE, b).text) == 0;
}

void person_write(struct strbuf *out, const struct person *person)
{
    const bool named = person->name && *person->name && strcmp(person->name, person->id) != 0;
    text_add_line(out, named ? person->name : person->id);
    if (named && *person->id) {
        strbuf_add_text(out, " (");
        text_add_line(out, person->id);
        strbuf_add_char(out, ')');
    }
}

void person_list(struct string_list *list, const struct person *person)
{
    AUTO_STRBUF struct strbuf text = {0};
    person_write(&text, person);
    string_list_add(list, strbuf_text(&text));
}

void notes_add_names(struct string_list *notes, const char *what, const struct string_list *names)
{
    AUTO_STRBUF struct strbuf series = {0};
    string_list_write_series(&series, names, names->count);
    if (names->count)
        string_list_printf(notes, "%s: %s.", what, strbuf_text(&series));
}

static void add_keys(struct student_index *known, const struct person *person, const char *group,
                     size_t index)
{
    const bool named = person->name && *person->name;
    const struct key keys[] = {
        id_key(person->site, person->id), make_key(KEY_EMAIL, person->email, ""), group_key(group),
        make_key(KEY_NAME, named || person->site ? person->name : person->id,
                 ""), /* a folder may be a name */
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (*keys[i].text)
            string_list_printf(&known->keys, "%s%zu", keys[i].text, index);
}

/* Moodle names a group's hand-in after the group, in the same form as a student's. */
void student_index_add(struct student_index *known, const struct person *person)
{
    add_keys(known, person, person->site == SITE_MOODLE ? person->name : NULL, known->sites.count);
    vec_push(&known->sites, person->site);
}

void student_index_add_member(struct student_index *known, const struct person *member, const char *group)
{
    add_keys(known, member, group, known->sites.count - 1);
}

bool student_index_sort(struct student_index *known)
{
    string_list_sort(&known->keys);
    return !known->keys.failed && !known->sites.failed;
}

void student_index_free(struct student_index *known)
{
    string_list_free(&known->keys);
    vec_free(&known->sites);
}

/* The place of the first key that is not below this text. */
static size_t search_keys(const struct student_index *known, const char *text)
{
    size_t low = 0;
    for (size_t high = known->keys.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (strcmp(known->keys.item[middle], text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Does nothing once somebody, or more than one, has been found. */
static void look_up(const struct student_index *known, struct key key, bool sure, struct match_result *found)
{
    if (found->person >= 0 || found->several || !*key.text)
        return;
    char *const *keys = known->keys.item;
    const size_t length = strlen(key.text), low = search_keys(known, key.text);
    if (low == known->keys.count || strncmp(keys[low], key.text, length) != 0)
        return;
    size_t next = low + 1;
    while (next < known->keys.count && strcmp(keys[next], keys[low]) == 0)
        next++;
    found->several = next < known->keys.count && strncmp(keys[next], key.text, length) == 0;
    found->person = found->several ? -1 : atoi(keys[low] + length);
    found->sure = sure;
}

/* "Last, First" is also "First Last". */
static struct key swapped_name_key(const char *name)
{
    char before[KEY_SIZE];
    const char *separator = strchr(name, ',') ?: strrchr(name, ' ') ?: name;
    snprintf(before, sizeof before, "%.*s", (int)(separator - name), name);
    return make_key(KEY_NAME, separator, before);
}

static void look_up_name(const struct student_index *known, const char *name, struct match_result *found)
{
    const bool open = found->person < 0;
    look_up(known, make_key(KEY_NAME, name, ""), false, found);
    look_up(known, swapped_name_key(name), false, found);
    found->by_name = open && found->person >= 0;
}

static bool has_key(const struct student_index *known, int person, struct key key)
{
    char wanted[KEY_SIZE + 16];
    snprintf(wanted, sizeof wanted, "%s%d", key.text, person);
    const size_t at = search_keys(known, wanted);
    return at < known->keys.count && strcmp(known->keys.item[at], wanted) == 0;
}

/* Where both sides have the same site's number, a name cannot overrule it. */
static struct match_result unless_numbered(const struct student_index *known, enum course_site site,
                                           struct match_result found)
{
    const bool other = site && found.person >= 0 && !found.sure && known->sites.item[found.person] == site;
    return other ? (struct match_result){.person = -1} : found;
}

struct match_result student_index_find(const struct student_index *known, const struct person *person)
{
    struct match_result found = {.person = -1};
    if (person->site != SITE_MOODLE)
        look_up(known, id_key(person->site, person->id), true, &found);
    for (int site = SITE_CANVAS; site <= SITE_MOODLE && !person->site; site++)
        look_up(known, id_key(site, person->id), false, &found);
    look_up_name(known, person->site ? person->name ?: "" : person->id, &found);
    return unless_numbered(known, person->site == SITE_CANVAS ? SITE_CANVAS : SITE_NONE, found);
}

struct match_result student_index_find_group(const struct student_index *known, const char *group)
{
    struct match_result found = {.person = -1};
    look_up(known, group_key(group), true, &found);
    look_up(known, id_key(SITE_NONE, group), true, &found);
    look_up(known, make_key(KEY_NAME, group, ""), false, &found);
    return unless_numbered(known, SITE_MOODLE, found);
}

static bool find_usual_columns(const struct csv_row *header, struct student_columns *columns)
{
    *columns = (struct student_columns){
        .header = header,
        .site_id = -1,
        .ids = {csv_column(header,
                           CSV_NAMES("SIS User ID", "ID number", "Student ID", "Student number", "SID")),
                csv_column(header, CSV_NAMES("SIS Login ID", "Username", "Login", "User")),
                csv_column(header, CSV_NAMES("ID", "Identifier")), csv_column(header, CSV_NAMES("Student"))},
        .email = csv_column(header, CSV_NAMES("Email address", "Email")),
        .name = csv_column(header, CSV_NAMES("Full name", "Name", "Student name", "Student")),
        .first_name = csv_column(header, CSV_NAMES("First name")),
        .last_name = csv_column(header, CSV_NAMES("Last name", "Surname")),
        .group = csv_column(header, CSV_NAMES("Group", "Group name", "Team")),
    };
    if (csv_column(header, CSV_NAMES("ID")) > 0 && csv_column(header, CSV_NAMES("Section")) > 0 &&
        csv_column(header, CSV_NAMES("Student", "LastName")) == 0)
        columns->site = SITE_CANVAS;
    else if (csv_column(header, CSV_NAMES("Identifier")) >= 0)
        columns->site = SITE_MOODLE;
    if (columns->site) {
        columns->site_id = columns->ids[2];
        columns->ids[2] = columns->ids[3] = -1;
    }
    const int canvas_id = csv_column(header, CSV_NAMES("canvas_user_id")); /* Canvas's export of groups */
    if (canvas_id >= 0) {
        columns->site = SITE_CANVAS;
        columns->site_id = canvas_id;
    }
    bool any = columns->site || columns->email >= 0 || columns->name >= 0 || columns->last_name >= 0;
    for (size_t i = 0; i < COUNT_OF(columns->ids); i++)
        any |= columns->ids[i] >= 0;
    return any && header->count > 1;
}

bool student_columns_find(const struct csv *table, const char *id_column, struct student_columns *columns,
                          struct error *error)
{
    const struct csv_row *header = id_column ? csv_header(table, CSV_NAMES(id_column)) : NULL;
    if (header) {
        find_usual_columns(header, columns);
        columns->ids[0] = columns->ids[FIRST_PLAIN_COLUMN] = csv_column(header, CSV_NAMES(id_column));
        return true;
    }
    for (size_t i = 0; !id_column && i < table->count && i <= CSV_TITLE_ROWS; i++)
        if (find_usual_columns(&table->row[i], columns))
            return true;
    return id_column ? error_set(error, "no column is headed \"%s\"", id_column)
                     : error_set(error, "no column says who each row is about: head one \"student\", \"id\", "
                                        "\"email\" or \"name\"");
}

/* The 123 of "Participant 123", in any language. */
static const char *last_number(const char *text)
{
    if (isdigit((unsigned char)*text))
        return text;
    const char *start = text + strlen(text);
    while (start > text && isdigit((unsigned char)start[-1]))
        start--;
    return start;
}

static void write_name(char name[KEY_SIZE], const struct student_columns *columns, const struct csv_row *row)
{
    const char *last = csv_cell(row, columns->last_name), *first = csv_cell(row, columns->first_name);
    if (columns->name >= 0)
        snprintf(name, KEY_SIZE, "%s", csv_cell(row, columns->name));
    else
        snprintf(name, KEY_SIZE, "%s%s%s", last, *last && *first ? ", " : "", first);
}

struct match_result student_index_find_row(const struct student_index *known,
                                           const struct student_columns *columns, const struct csv_row *row)
{
    struct match_result found = {.person = -1};
    const char *number = csv_cell(row, columns->site_id), *email = csv_cell(row, columns->email);
    const char *group = csv_cell(row, columns->group);
    look_up(known, group_key(group), true, &found);
    const bool grouped = found.person >= 0;
    /*
     * A worksheet has groups only if the work is handed in by groups. The download's numbers are then theirs.
     */
    const bool by_groups = columns->site == SITE_MOODLE && *group;
    if (columns->site && !by_groups)
        look_up(known, id_key(columns->site, last_number(number)), true, &found);
    for (size_t i = 0; i < COUNT_OF(columns->ids); i++) {
        look_up(known, id_key(SITE_NONE, csv_cell(row, columns->ids[i])), true, &found);
        look_up(known, make_key(KEY_EMAIL, csv_cell(row, columns->ids[i]), ""), true, &found);
    }
    look_up(known, make_key(KEY_EMAIL, email, ""), true, &found);
    look_up(known, id_key(SITE_NONE, email), true, &found);
    if (by_groups && found.person < 0 && !found.several) {
        found = student_index_find_group(known, group); /* a plain folder that is named after the group */
        found.sure = true;
    }

    look_up(known, id_key(SITE_NONE, number), false, &found);
    char text[KEY_SIZE];
    for (size_t i = 0; i <= COUNT_OF(columns->ids); i++) {
        const char *id = i < COUNT_OF(columns->ids) ? csv_cell(row, columns->ids[i]) : email;
        snprintf(text, sizeof text, "%.*s", (int)strcspn(id, "@"), id);
        look_up(known, id_key(SITE_NONE, text), false, &found);
        if (i >= FIRST_PLAIN_COLUMN && i < COUNT_OF(columns->ids)) {
            const char *tail = last_number(id);
            look_up(known, id_key(SITE_CANVAS, id), false, &found);
            look_up(known, id_key(SITE_MOODLE, tail == id || !isalpha((unsigned char)tail[-1]) ? tail : ""),
                    false, &found);
        }
    }
    write_name(text, columns, row);
    look_up_name(known, text, &found);
    found.renamed = found.person >= 0 && known->sites.item[found.person] == SITE_MOODLE && !grouped &&
                    *text && strcmp(text, student_row_id(columns, row)) != 0 &&
                    !has_key(known, found.person, make_key(KEY_NAME, text, "")) &&
                    !has_key(known, found.person, swapped_name_key(text));
    if (*group && found.renamed) /* the number is a group's */
        return (struct match_result){.person = -1};
    return by_groups && found.by_name ? found : unless_numbered(known, columns->site, found);
}

const char *student_row_id(const struct student_columns *columns, const struct csv_row *row)
{
    const char *id = "";
    for (size_t i = 0; i < COUNT_OF(columns->ids) && !*id; i++)
        id = csv_cell(row, columns->ids[i]);
    return *id ? id : csv_cell(row, columns->site ? columns->site_id : columns->email);
}

struct person student_row_person(const struct student_columns *columns, const struct csv_row *row,
                                 struct row_person *text)
{
    const char *number = last_number(csv_cell(row, columns->site_id));
    _Static_assert(sizeof text->name >= KEY_SIZE, "write_name fills a key's size");
    write_name(text->name, columns, row);
    return (struct person){.id = *number ? number : student_row_id(columns, row),
                           .name = text->name,
                           .email = csv_cell(row, columns->email),
                           .site = *number ? columns->site : SITE_NONE};
}

/* Its name is translated, but it never has a student number, and its login is a SHA-1 hash. */
bool student_row_is_test(const struct student_columns *columns, const struct csv_row *row)
{
    const char *login = csv_cell(row, columns->ids[1]);
    char name[KEY_SIZE];
    write_name(name, columns, row);
    return columns->site == SITE_CANVAS && !*csv_cell(row, columns->ids[0]) &&
           (strcmp(name, "Student, Test") == 0 ||
            (strlen(login) == 40 && strspn(login, "0123456789abcdef") == 40));
}

bool student_columns_include(const struct student_columns *columns, int column)
{
    bool used = column == columns->site_id || column == columns->email || column == columns->name ||
                column == columns->first_name || column == columns->last_name || column == columns->group;
    for (size_t i = 0; i < COUNT_OF(columns->ids); i++)
        used |= column == columns->ids[i];
    return used;
}

bool student_row_write(struct strbuf *out, const struct student_columns *columns, const struct csv_row *row)
{
    char name[KEY_SIZE];
    write_name(name, columns, row);
    const char *id = student_row_id(columns, row);
    if (!*id && (!*name || columns->site == SITE_CANVAS))
        return false;
    person_write(out, &(struct person){.id = id, .name = name});
    return true;
}

bool student_row_refuse_renamed(const struct student_columns *columns, const struct csv_row *row,
                                const struct person *person, struct error *error)
{
    char name[KEY_SIZE];
    write_name(name, columns, row);
    return error_set(
        error,
        "line %d: number %s is %s here, but %s in the submissions. Moodle numbers the students anew "
        "for each assignment. Use this assignment's file, or correct the name if it is the same person. If "
        "it is a group, give its members with --groups",
        row->line, person->id, name, person->name);
}
