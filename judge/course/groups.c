#include "judge/course/groups.h"

#include "judge/course/class_table.h"
#include "validator/support/suggest.h"

/* The rows of one group, after sorting. */
struct listed {
    const char *group;
    const struct csv_row *row;
};

struct person member_person(const cJSON *member)
{
    const int site = suggest_find(json_text(member, "layout"), course_site_names);
    return (struct person){json_text(member, "id"), json_text(member, "name"), json_text(member, "email"),
                           site < 0 ? SITE_NONE : (enum course_site)site};
}

const char *student_group(const struct student *student)
{
    return student->members ? json_text(student->members->child, "group") : "";
}

static void add_member(struct student *student, const struct class_table *table, const struct listed *listed)
{
    struct row_person text;
    const struct person person = student_row_person(&table->who, listed->row, &text);
    student->members = student->members ?: cJSON_CreateArray();
    cJSON *member = json_append_object(student->members);
    json_add_text(member, "id", person.id);
    json_add_text(member, "name", person.name);
    json_add_text(member, "email", person.email);
    json_add_text(member, "layout", course_site_names[person.site]);
    json_add_text(member, "group", listed->group);
}

/* The submission that is filed under this member, or -1. Moodle's number alone may be a group's. */
static int find_own(const struct class_table *table, const struct csv_row *row)
{
    struct student_columns who = table->who;
    struct row_person text;
    who.group = -1;
    const struct match_result found = student_index_find_row(&table->known, &who, row);
    const struct person person = student_row_person(&who, row, &text);
    if (found.person < 0 || table->class->students.item[found.person].site != SITE_MOODLE)
        return found.person;
    return student_names_equal(person.name, table->class->students.item[found.person].name) ? found.person
                                                                                            : -1;
}

/*
 * The group's submission, or -1. A member's id tells more than the name, from which Canvas drops punctuation.
 */
static bool find_submission(const struct class_table *table, const struct listed *first,
                            const struct listed *end, int *owner, struct error *error)
{
    const struct student *students = table->class->students.item;
    *owner = -1;
    for (const struct listed *listed = first; listed < end; listed++) {
        const int own = find_own(table, listed->row);
        if (own >= 0 && *owner >= 0 && own != *owner)
            return error_set(
                error,
                "line %d: the group \"%.100s\" has two submissions, %s and %s. Remove the one that "
                "does not count from the download and from %s/%s",
                listed->row->line, first->group, students[*owner].id, students[own].id,
                table->class->folder.path, result_folder_subfolders(table->class->folder.kind));
        *owner = own >= 0 ? own : *owner;
    }
    if (*owner < 0)
        *owner = student_index_find_group(&table->known, first->group).person;
    return true;
}

static int compare_listed(const void *a, const void *b)
{
    const struct listed *first = a, *second = b;
    return strcmp(first->group, second->group) ?: first->row->line - second->row->line;
}

/* A worksheet that was given for its times tells only about the groups of Moodle's own download. */
static bool read_groups(struct class *class, const struct class_table *table, bool for_times,
                        struct error *error)
{
    AUTO_VEC VEC(struct listed) rows = {0};
    AUTO_STRING_LIST struct string_list idle = {0};
    FOREACH_TABLE_ROW (row, table) {
        AUTO_STRBUF struct strbuf name = {0};
        if (student_row_write(&name, &table->who, row))
            vec_push(&rows, (struct listed){csv_cell(row, table->who.group), row});
    }
    if (rows.failed)
        return error_no_memory(error);
    vec_sort(&rows, compare_listed);
    for (size_t first = 0, end; first < rows.count; first = end) {
        const char *group = rows.item[first].group;
        for (end = first + 1; end < rows.count && strcmp(rows.item[end].group, group) == 0;)
            end++;
        if (!*group)
            continue;
        int owner = student_index_find_group(&table->known, group).person;
        if (!for_times && !find_submission(table, rows.item + first, rows.item + end, &owner, error))
            return false;
        struct student *student = owner < 0 ? NULL : &class->students.item[owner];
        if (!student)
            string_list_add(&idle, group);
        if (!student || (for_times && student->site != SITE_MOODLE))
            continue;
        if (student->members)
            return error_set(error,
                             "line %d: the submission of %s fits both the group \"%.100s\" and \"%.100s\"",
                             rows.item[first].row->line, student->id, group, student_group(student));
        for (size_t i = first; i < end; i++)
            add_member(student, table, &rows.item[i]);
    }
    if (!for_times)
        notes_add_names(&class->folder.notes, "Groups that match no submission, or several", &idle);
    return true;
}

static bool read_members(struct class *class, struct error *error)
{
    const bool for_times = !class_setting(class, SETTING_GROUPS);
    AUTO_CLASS_TABLE struct class_table table = {0};
    if (for_times && !(class_setting(class, SETTING_TIMES) && class_setting(class, SETTING_DUE)))
        return true;
    if (!class_table_open(class, for_times ? SETTING_TIMES : SETTING_GROUPS, &table, error))
        return false;
    if (table.who.group < 0)
        return for_times || error_set(error, "%s: no column is headed \"group\" or \"team\"", table.path);
    return (for_times && table.who.site != SITE_MOODLE) || read_groups(class, &table, for_times, error) ||
           error_prefix(error, "%s", table.path);
}

bool groups_apply(struct class *class, struct error *error)
{
    AUTO_FREE cJSON **before = calloc(class->students.count + 1, sizeof(cJSON *));
    if (!before)
        return error_no_memory(error);
    for (size_t i = 0; i < class->students.count; i++)
        before[i] = TAKE(class->students.item[i].members);
    const bool read = read_members(class, error);
    for (size_t i = 0; i < class->students.count; i++) {
        struct student *student = &class->students.item[i];
        student->unsaved |=
            (before[i] || student->members) && !cJSON_Compare(before[i], student->members, true);
        cJSON_Delete(before[i]);
    }
    return read;
}
