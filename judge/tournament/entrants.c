#include "judge/tournament/entrants.h"

#include "judge/course/views.h"
#include "judge/tournament/standings_files.h"

void entry_list_free(struct entry_list *list)
{
    vec_free(&list->entries);
    string_list_free(&list->names);
    string_list_free(&list->submissions);
}

/* The id, if it can name a folder. Otherwise "_" replaces what cannot, and "~" and `number` follow. */
static char *subfolder_name(const char *id, size_t number)
{
    AUTO_STRBUF struct strbuf name = {0};
    for (const char *at = id; *at; at++)
        strbuf_add_char(&name, (char)(strchr("/\\:*?\"<>|~", *at) || (at == id && *at == '.') ? '_' : *at));
    if (strcmp(strbuf_text(&name), id) != 0)
        strbuf_printf(&name, "~%zu", number);
    return name.failed ? NULL : strdup(strbuf_text(&name));
}

static bool add_entry(const struct class *class, struct student *student, struct entry_list *list)
{
    const struct person person = student_person(student);
    const size_t index = list->entries.count;
    AUTO_STRBUF struct strbuf name = {0}, submission = {0};
    person_write(&name, &person);
    handin_write_files(&submission, student->handin);
    string_list_add(&list->names,
                    student->site && name.length <= TOURNAMENT_NAME_LIMIT ? strbuf_text(&name) : student->id);
    string_list_add(&list->submissions, student->handin->path ?: strbuf_text(&submission));
    free(student->subfolder);
    student->subfolder = subfolder_name(student->id, index + 1);
    return student->subfolder && !list->names.failed && !list->submissions.failed &&
           vec_push(&list->entries, (struct tournament_entry){
                                        .name = list->names.item[index],
                                        .submission = list->submissions.item[index],
                                        .days_late = student->days_late,
                                        .hand_marks = student->hand_marks,
                                        .student = student->id,
                                        .overrides = student->overrides,
                                        .source = handin_source(student->handin,
                                                                class_setting(class, SETTING_WEIGHTS_NAME))});
}

bool entrants_list(struct class *class, struct entry_list *list, struct error *error)
{
    FOREACH_STUDENT (student, class)
        if (student->handin && !add_entry(class, student, list))
            return error_no_memory(error);
    return true;
}

static bool take_result(struct student *student, const struct result *result, struct error *error)
{
    AUTO_JSON cJSON *json = result_to_json(result);
    result_free(&student->result);
    strbuf_add(&student->result.build_output, result->build_output.data, result->build_output.length);
    strbuf_add(&student->result.error_output, result->error_output.data, result->error_output.length);
    student->ran = true;
    return json ? result_from_json(json, &student->result, error) : error_no_memory(error);
}

bool entrants_save(struct class *class, const struct tournament *tournament, struct error *error)
{
    size_t entry = 0;
    FOREACH_STUDENT (student, class)
        if (student->handin && !(take_result(student, tournament_result(tournament, entry++), error) &&
                                 class_save_student(class, student, error)))
            return false;
    AUTO_JSON cJSON *standings = tournament_to_json(tournament);
    return views_save_class(class, error) && standings_files_save(&class->folder, standings, error) &&
           result_folder_save(&class->folder, FOLDER_COMPLETE, error);
}
