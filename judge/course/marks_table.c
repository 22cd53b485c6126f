#include "judge/course/marks_table.h"

#include "judge/course/class_table.h"
#include "judge/course/mark_columns.h"

static bool read_marks(struct class *class, struct mark_columns *columns, struct error *error)
{
    struct string_list *notes = &class->folder.notes;
    AUTO_CLASS_TABLE struct class_table table = {0};
    if (!columns->count)
        return error_set(error,
                         "%s gives marks by hand, but nothing in the rubric has \"by_hand\": true. Give "
                         "regrade such a --rubric, or --marks none",
                         class_setting(class, SETTING_MARKS));
    if (!class_table_open(class, SETTING_MARKS, &table, error))
        return false;
    if (!mark_columns_find(&class->folder.rubric, &table.who, columns, notes, error))
        return error_prefix(error, "%s", table.path);
    FOREACH_TABLE_ROW (row, &table) {
        AUTO_JSON cJSON *marks = cJSON_CreateObject();
        struct student *student = NULL;
        if (!marks)
            return error_no_memory(error);
        if (!mark_columns_read(columns, row, marks, error))
            return error_prefix(error, "%s: line %d", table.path, row->line);
        if (marks->child && !class_table_find(&table, row, &student, error))
            return false;
        if (student &&
            !mark_rows_merge(student->hand_marks = student->hand_marks ?: cJSON_CreateObject(), marks, error))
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
