#include "judge/cli/class/commands.h"

#include <math.h>

#include "judge/cli/command.h"
#include "judge/cli/print.h"
#include "judge/course/overview.h"
#include "validator/support/text.h"

static bool has_changed(const struct student *student)
{
    return student->had_result &&
           regrade_grades_differ(student->grade_before, result_grade(&student->result));
}

static void write_grade(struct strbuf *out, double grade)
{
    if (isnan(grade))
        strbuf_printf(out, "%9s", "none");
    else
        strbuf_printf(out, "%9.2f", grade);
}

size_t write_changes(struct strbuf *out, const struct class *class)
{
    const struct palette *color = print_palette(stdout);
    size_t count = 0;
    FOREACH_STUDENT (student, class) {
        if (!has_changed(student))
            continue;
        const double after = result_grade(&student->result), change = after - student->grade_before;
        const struct person person = student_person(student);
        if (!count++)
            strbuf_printf(out, "%s%9s%9s%9s  Student%s\n", color->dim, "Before", "After", "Change",
                          color->reset);
        write_grade(out, student->grade_before);
        write_grade(out, after);
        if (isnan(change))
            strbuf_printf(out, "%11s", "");
        else
            strbuf_printf(out, "%s%+9.2f%s  ", change > 0 ? color->good : color->bad, change, color->reset);
        person_write(out, &person);
        if (isnan(after)) {
            strbuf_add_text(out, ": ");
            text_add_line(out, strbuf_text(&student->result.message));
        } else if (marks_pending(&student->result.marks)) {
            strbuf_add_text(out, ": a part is " NOT_MARKED_YET);
        }
        strbuf_add_char(out, '\n');
    }
    return count;
}

void write_notes(struct strbuf *out, const char *label, const struct string_list *notes)
{
    const struct palette *color = print_palette(stdout);
    for (size_t i = 0; i < notes->count; i++) {
        strbuf_printf(out, "%s%s%s ", color->warn, label, color->reset);
        text_add_line(out, notes->item[i]);
        strbuf_add_char(out, '\n');
    }
}

static void add_student(cJSON *json, const struct student *student)
{
    json_add_text(json, "student", student->id);
    json_add_text(json, "name", *student->name ? student->name : NULL);
    json_add_text(json, "verdict", verdict_names[student->result.verdict]);
    json_add_rounded(json, "grade", result_final_grade(&student->result), 2);
    if (marks_pending(&student->result.marks))
        cJSON_AddTrueToObject(json, "unmarked");
    json_add_rounded(json, "days_late", student->days_late, 6);
    json_add_text(json, "message", strbuf_text(&student->result.message));
    json_add_text(json, "evidence",
                  student->result.evidence ? evidence_names[student->result.evidence] : NULL);
    cJSON_AddBoolToObject(json, "ran", student->ran);
}

cJSON *class_to_json(const struct class *class)
{
    AUTO(overview_free) struct overview overview = {0};
    if (!overview_make(class, &overview))
        return NULL;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", RESULT_FOLDER_FORMAT);
    json_add_text(json, "problem", class->folder.problem->name);
    json_add_seed(json, "seed", class->folder.seed);
    cJSON *students = cJSON_AddArrayToObject(json, "students"),
          *changes = cJSON_AddArrayToObject(json, "changes");
    FOREACH_STUDENT (student, class) {
        add_student(json_append_object(students), student);
        cJSON *change = has_changed(student) ? json_append_object(changes) : NULL;
        if (!change)
            continue;
        json_add_text(change, "student", student->id);
        json_add_rounded(change, "before", student->grade_before, 2);
        json_add_rounded(change, "after", result_grade(&student->result), 2);
    }
    cJSON *shared = cJSON_AddArrayToObject(json, "shared_sources");
    for (const struct cluster *copy = overview.copies.item;
         copy < overview.copies.item + overview.copies.count; copy++) {
        cJSON *group = json_append_object(shared), *members = cJSON_AddArrayToObject(group, "students");
        for (size_t i = 0; i < copy->members.count; i++)
            json_add_text(members, "", cluster_member(class, copy, i)->id);
        cJSON_AddNumberToObject(group, "percent", copy->percent);
    }
    string_list_add_json(json, "notes", &class->folder.notes);
    return json;
}

int class_status(const struct class *class)
{
    FOREACH_STUDENT (student, class)
        if (student->result.verdict == VERDICT_JE)
            return EXIT_ERROR;
    return EXIT_ACCEPTED;
}
