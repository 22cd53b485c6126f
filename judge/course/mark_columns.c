#include "judge/course/mark_columns.h"

#include "judge/result/hand_marks.h"

bool mark_columns_find_who(const struct csv *table, struct student_columns *who, struct error *error)
{
    struct error other;
    return student_columns_find(table, NULL, who, error) ||
           student_columns_find(table, "group", who, &other) ||
           student_columns_find(table, "team", who, &other);
}

/* Not csv_column, which would take "Part 1.1" for "Part 11". A name in the rubric's own case comes first. */
static bool find_column(const struct student_columns *who, const char *name, int *found, struct error *error)
{
    const struct csv_row *header = who->header;
    *found = -1;
    for (int pass = 0; pass < 2 && *found < 0; pass++) {
        for (int column = 0; column < header->count; column++) {
            if ((pass ? strcasecmp : strcmp)(header->cell[column], name) != 0 ||
                student_columns_include(who, column))
                continue;
            if (*found >= 0)
                return error_set(error, "two columns are headed \"%s\"", name);
            *found = column;
        }
    }
    return true;
}

bool mark_columns_find(const struct rubric *rubric, const struct student_columns *who,
                       struct mark_columns *columns, struct string_list *notes, struct error *error)
{
    AUTO_STRING_LIST struct string_list missing = {0};
    columns->rubric = rubric;
    columns->count = rubric_hand_entries(rubric, columns->entries);
    for (size_t i = 0; i < columns->count; i++) {
        if (!find_column(who, columns->entries[i].name, &columns->column[i], error))
            return false;
        if (columns->column[i] < 0)
            string_list_printf(&missing, "\"%s\"", columns->entries[i].name);
    }
    notes_add_names(notes, "The table of marks has no column for", &missing);
    return missing.count < columns->count ||
           error_set(error, "no column has the name of something that is marked by hand, such as \"%s\"",
                     columns->entries->name);
}

/* A copy of grades.csv says NOT_MARKED_YET. */
bool mark_columns_read(const struct mark_columns *columns, const struct csv_row *row, cJSON *marks,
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
    return hand_marks_check(columns->rubric, marks, error);
}

bool mark_rows_merge(cJSON *all, const cJSON *marks, struct error *error)
{
    for (const cJSON *mark = marks->child; mark; mark = mark->next) {
        const cJSON *earlier = json_get(all, mark->string);
        if (earlier && earlier->valuedouble != mark->valuedouble)
            return error_set(error, "\"%s\" is %g here, but an earlier row gives the same submission %g",
                             mark->string, mark->valuedouble, earlier->valuedouble);
        if (!earlier && !cJSON_AddNumberToObject(all, mark->string, mark->valuedouble))
            return error_no_memory(error);
    }
    return true;
}
