#include "judge/course/marks_table.h"

#include "judge/course/class_table.h"
#include "judge/result/hand_marks.h"

struct mark_columns {
    struct hand_entry entries[RUBRIC_HAND_LIMIT];
    int column[RUBRIC_HAND_LIMIT];
    size_t count;
};

/* Not csv_column, which would take "Part 1.1" for "Part 11". A name in the rubric's own case comes first. */
static bool find_column(const struct class_table *table, const char *name, int *found, struct error *error)
{
    const struct csv_row *header = table->who.header;
    *found = -1;
    for (int pass = 0; pass < 2 && *found < 0; pass++) {
        for (int column = 0; column < header->count; column++) {
            if ((pass ? strcasecmp : strcmp)(header->cell[column], name) != 0 ||
                student_columns_include(&table->who, column))
                continue;
            if (*found >= 0)
                return error_set(error, "%s: two columns are headed \"%s\"", table->path, name);
            *found = column;
        }
    }
    return true;
}

static bool find_columns(const struct class_table *table, struct mark_columns *columns,
                         struct string_list *notes, struct error *error)
{
    AUTO_STRING_LIST struct string_list missing = {0};
    for (size_t i = 0; i < columns->count; i++) {
        if (!find_column(table, columns->entries[i].name, &columns->column[i], error))
            return false;
        if (columns->column[i] < 0)
            string_list_printf(&missing, "\"%s\"", columns->entries[i].name);
    }
    notes_add_names(notes, "The table of marks has no column for", &missing);
    return missing.count < columns->count ||
           error_set(error, "%s: no column has the name of something that is marked by hand, such as \"%s\"",
                     table->path, columns->entries->name);
}

/* A copy of grades.csv says NOT_MARKED_YET. */
static bool read_cells(const struct mark_columns *columns, const struct csv_row *row, cJSON *marks,
                       struct error *error)
{
    for (size_t i = 0; i < columns->count; i++) {
        const struct hand_entry *entry = &columns->entries[i];
        const char *cell = csv_cell(row, columns->column[i]);
        if (!*cell || strcmp(cell, "-") == 0 || strcmp(cell, NOT_MARKED_YET) == 0)
            continue;
        const size_t length = strlen(cell);
        AUTO_FREE char *number = strndup(cell, length - (entry->penalty && cell[length - 1] == '%'));
        double value;
        if (number && !csv_number(number, &value))
            return error_set(error, "\"%s\": \"%.100s\" is not a number", entry->name, cell);
        if (!number || !cJSON_AddNumberToObject(marks, entry->name, value))
            return error_no_memory(error);
    }
    return true;
}

/* A student, or the members of a group, may have several rows, as long as those agree. */
static bool add_marks(struct student *student, const cJSON *marks, struct error *error)
{
    student->hand_marks = student->hand_marks ?: cJSON_CreateObject();
    for (const cJSON *mark = marks->child; mark; mark = mark->next) {
        const cJSON *earlier = json_get(student->hand_marks, mark->string);
        if (earlier && earlier->valuedouble != mark->valuedouble)
            return error_set(error, "\"%s\" is %g here, but an earlier row gives the same submission %g",
                             mark->string, mark->valuedouble, earlier->valuedouble);
        if (!earlier && !cJSON_AddNumberToObject(student->hand_marks, mark->string, mark->valuedouble))
            return error_no_memory(error);
    }
    return true;
}

static bool read_marks(struct class *class, struct mark_columns *columns, struct error *error)
{
    struct string_list *notes = &class->folder.notes;
    AUTO_CLASS_TABLE struct class_table table = {0};
    if (!columns->count)
        return error_set(error,
                         "%s gives marks by hand, but nothing in the rubric has \"by_hand\": true. Give "
                         "regrade such a --rubric, or --marks none",
                         class_setting(class, SETTING_MARKS));
    if (!class_table_open(class, SETTING_MARKS, &table, error) ||
        !find_columns(&table, columns, notes, error))
        return false;
    FOREACH_TABLE_ROW (row, &table) {
        AUTO_JSON cJSON *marks = cJSON_CreateObject();
        struct student *student = NULL;
        if (!marks)
            return error_no_memory(error);
        if (!read_cells(columns, row, marks, error) || !hand_marks_check(&class->folder.rubric, marks, error))
            return error_prefix(error, "%s: line %d", table.path, row->line);
        if (marks->child && !class_table_find(&table, row, &student, error))
            return false;
        if (student && !add_marks(student, marks, error))
            return error_prefix(error, "%s: line %d", table.path, row->line);
    }
    notes_add_names(notes, "Marks given though only the name fits", &table.guesses);
    notes_add_names(notes, "Marks that match no submission, or several", &table.unmatched);
    return true;
}

bool marks_table_apply(struct class *class, struct error *error)
{
    struct mark_columns columns;
    columns.count = rubric_hand_entries(&class->folder.rubric, columns.entries);
    if (class_setting(class, SETTING_MARKS) && !read_marks(class, &columns, error))
        return false;
    for (const struct hand_entry *entry = columns.entries; entry < columns.entries + columns.count; entry++) {
        AUTO_STRING_LIST struct string_list waiting = {0};
        char what[RUBRIC_NAME_SIZE + 96];
        FOREACH_STUDENT (student, class)
            if (!entry->penalty && !student->builtin && !json_get(student->hand_marks, entry->name))
                student_list(&waiting, student);
        snprintf(what, sizeof what,
                 "\"%s\" is " NOT_MARKED_YET " (see --marks), so there is no final grade for", entry->name);
        notes_add_names(&class->folder.notes, what, &waiting);
    }
    return true;
}
