#include "judge/tournament/standings_files.h"

#include <math.h>

#include "judge/support/checksums.h"
#include "judge/tournament/state.h"

#define STANDINGS_CSV "standings.csv"

static const char *const row_lists[] = {"standings", "left_out", NULL};

bool standings_files_check(const struct result_folder *folder, struct error *error)
{
    return checksums_check(folder->path, STANDINGS_CSV, error);
}

static double number_of(const cJSON *row, const char *key)
{
    return cJSON_IsNumber(json_get(row, key)) ? json_get(row, key)->valuedouble : NAN;
}

static void write_csv(struct csv_writer *writer, const cJSON *json)
{
    const char *header[3 + STANDING_COLUMNS + 1] = {"name", "verdict", "grade"};
    for (size_t i = 0; i < STANDING_COLUMNS; i++)
        header[3 + i] = standing_columns[i].key;
    csv_add_row(writer, header);
    for (const char *const *list = row_lists; *list; list++) {
        const cJSON *rows = json_get(json, *list);
        for (const cJSON *row = rows ? rows->child : NULL; row; row = row->next) {
            csv_add_text(writer, json_text(row, "name"));
            csv_add_text(writer, json_text(row, "verdict"));
            csv_add_number(writer, number_of(row, "grade"), 2);
            for (size_t i = 0; i < STANDING_COLUMNS; i++)
                csv_add_number(writer, number_of(row, standing_columns[i].key), standing_columns[i].digits);
            csv_end_row(writer);
        }
    }
}

bool standings_files_save(struct result_folder *folder, const cJSON *json, struct error *error)
{
    AUTO_STRBUF struct strbuf text = {0};
    if (!json)
        return error_no_memory(error);
    strbuf_add_text(&text, CSV_MARK);
    write_csv(&(struct csv_writer){.out = &text}, json);
    return checksums_write(folder->path, STANDINGS_CSV, &text, &folder->notes, error) &&
           json_write_file(result_folder_path(folder, NULL, STANDINGS_FILE).text, json, error);
}

/* A row of the first release has no "student": its name is the id. */
bool standings_files_regrade(struct class *class, struct error *error)
{
    AUTO_JSON cJSON *json =
        json_read_file(class_path(class, NULL, STANDINGS_FILE).text, RESULT_FILE_LIMIT, error);
    if (!json)
        return false;
    for (const char *const *list = row_lists; *list; list++) {
        const cJSON *rows = json_get(json, *list);
        for (cJSON *row = rows ? rows->child : NULL; row; row = row->next) {
            const struct student *student =
                class_find(class, json_text(row, json_get(row, "student") ? "student" : "name"));
            if (student)
                standing_set_result(row, &student->result);
        }
    }
    return standings_files_save(&class->folder, json, error);
}
