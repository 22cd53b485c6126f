#include "judge/course/class_table.h"

#include "judge/course/groups.h"
#include "judge/course/mark_columns.h"

/* What the rows that seem to be one student's have for ids. */
struct candidate {
    const char *unknown_id; /* of the first row that fits by name alone */
    bool contested;         /* a row fits by its id, or two have different unknown ids */
};

void class_table_close(struct class_table *table)
{
    csv_free(&table->csv);
    student_index_free(&table->known);
    free(table->candidates);
    string_list_free(&table->unmatched);
    string_list_free(&table->guesses);
}

/* The number of a Moodle group is no participant's, so a group goes without it. */
static bool index_students(struct class_table *table)
{
    FOREACH_STUDENT (student, table->class) {
        struct person person = student_person(student);
        if (student->members && student->site == SITE_MOODLE)
            person.id = "";
        student_index_add(&table->known, &person);
        FOREACH_MEMBER (member, student) {
            person = member_person(member);
            student_index_add_member(&table->known, &person, student_group(student));
        }
    }
    return student_index_sort(&table->known);
}

/* The id of a row that fits by its name alone, or NULL. A column headed "student" may hold just the name. */
static const char *unknown_id(const struct class_table *table, const struct csv_row *row,
                              struct match_result found)
{
    const char *id = student_row_id(&table->who, row);
    return found.by_name && *id && strcmp(id, csv_cell(row, table->who.name)) != 0 ? id : NULL;
}

static void gather_candidates(struct class_table *table)
{
    FOREACH_TABLE_ROW (row, table) {
        const struct match_result found = student_index_find_row(&table->known, &table->who, row);
        if (found.person < 0 || table->class->students.item[found.person].members)
            continue;
        struct candidate *candidate = &table->candidates[found.person];
        const char *id = unknown_id(table, row, found);
        candidate->unknown_id = candidate->unknown_id ?: id;
        candidate->contested |= !found.by_name || (id && !student_ids_equal(id, candidate->unknown_id));
    }
}

bool class_table_open(const struct class *class, enum setting setting, struct class_table *table,
                      struct error *error)
{
    table->class = class;
    table->path = class_setting(class, setting);
    table->csv.charset = class_setting(class, SETTING_ENCODING);
    if (!csv_read_file(table->path, &table->csv, error))
        return false;
    if (!(setting == SETTING_GROUPS ? student_columns_find(&table->csv, NULL, &table->who, error)
                                    : mark_columns_find_who(&table->csv, &table->who, error)))
        return error_prefix(error, "%s", table->path);
    FOREACH_TABLE_ROW (row, table)
        if (row->count > table->who.header->count)
            return error_set(error,
                             "%s: line %d has more cells than the header: put a cell with a \"%c\" in quotes",
                             table->path, row->line, table->csv.separator);
    table->candidates = calloc(class->students.count + 1, sizeof *table->candidates);
    if (!table->candidates || !index_students(table))
        return error_no_memory(error);
    gather_candidates(table);
    return true;
}

void class_table_list(struct string_list *list, const struct class_table *table, const struct csv_row *row)
{
    AUTO_STRBUF struct strbuf name = {0};
    if (!student_row_write(&name, &table->who, row))
        strbuf_printf(&name, "line %d", row->line);
    string_list_add(list, strbuf_text(&name));
}

bool class_table_find(struct class_table *table, const struct csv_row *row, struct student **student,
                      struct error *error)
{
    const struct match_result found = student_index_find_row(&table->known, &table->who, row);
    const bool guessed = unknown_id(table, row, found);
    *student = NULL;
    /* A row that may be a namesake's is nobody's. */
    if (found.person < 0 || (guessed && table->candidates[found.person].contested)) {
        class_table_list(&table->unmatched, table, row);
        return true;
    }
    *student = &table->class->students.item[found.person];
    const struct person person = student_person(*student);
    if (found.renamed)
        return student_row_refuse_renamed(&table->who, row, &person, error) ||
               error_prefix(error, "%s", table->path);
    if (guessed)
        class_table_list(&table->guesses, table, row);
    return true;
}
