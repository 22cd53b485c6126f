/* Extensions, grades set by hand, the gradebook and its exports. */
#include <math.h>
#include <string.h>

#include "judge/course/gradebook.h"
#include "judge/online/api/api.h"
#include "judge/online/api/cautions.h"
#include "judge/online/clock.h"
#include "judge/online/regrading.h"
#include "judge/online/store/deadlines.h"
#include "judge/online/store/final_runs.h"
#include "judge/online/store/grades.h"
#include "judge/online/store/problems.h"
#include "validator/support/suggest.h"

enum {
    COMMENT_LIMIT = 4000
};

bool get_extensions(struct request *request)
{
    return reply_list(request, "extensions", extensions_list(request->db, request->problem));
}

static bool set_extension(struct request *request, int64_t due, const char *reason)
{
    struct db *db = request->db;
    const struct event event = request_event(request);
    const int64_t earlier = extension_due(db, request->problem, request->user);
    extension_set(db, request->problem, request->user, due, reason);
    event_add(db, &event, due ? "extension.set" : "extension.remove", "%s → %s%s%s",
              earlier ? clock_text(earlier).text : "none", due ? clock_text(due).text : "none",
              *reason ? ": " : "", reason);
    AUTO_JSON cJSON *before =
        grades_before(db, request->problem, coauthors(db, request->problem, request->user));
    if (due && final_runs_reconsider(db, request->problem, request->user,
                                     earlier ?: deadline_get(db, request->problem, 0).due))
        standings_refresh(db, request->problem);
    if (!regrade_lateness(&request->server->home, db, request->problem, request->user, &request->error))
        return refuse_server_error(request);
    grades_record(db, before, event, "grade.deadline");
    return reply_done(request);
}

bool put_extension(struct request *request)
{
    int64_t due = 0;
    const char *reason = "";
    return request_keys(request, 1, KEYS("due_at", "reason")) &&
           request_time(request, "due_at", true, &due) &&
           (due || refuse_input(request, "\"due_at\": must be a time")) &&
           request_text(request, "reason", COMMENT_LIMIT, &reason) && set_extension(request, due, reason);
}

bool delete_extension(struct request *request)
{
    return set_extension(request, 0, "");
}

static bool set_grade(struct request *request, double grade, double full_marks, const char *comment)
{
    const struct event event = request_event(request);
    const double before = grade_get(request->db, request->problem, request->user);
    grade_set_by_hand(request->db, request->problem, request->user, grade, full_marks, comment);
    event_add_grade(request->db, &event, isnan(grade) ? "grade.clear" : "grade.set", before,
                    grade_get(request->db, request->problem, request->user), comment);
    return reply_done(request);
}

bool put_grade(struct request *request)
{
    double grade = 0, full_marks = version_full_marks(request->db, request->problem);
    bool bonus = false;
    const char *comment = "";
    if (!request_keys(request, 2, KEYS("grade", "comment", "full_marks", "above_full_marks")) ||
        !json_get_number(request->json, "grade", 0, 1e6, &grade, &request->error) ||
        !json_get_number(request->json, "full_marks", 0.01, 1e6, &full_marks, &request->error) ||
        !json_get_bool(request->json, "above_full_marks", &bonus, &request->error) ||
        !request_text(request, "comment", COMMENT_LIMIT, &comment) || !api_live_version(request))
        return false;
    if (full_marks > 0 && grade > full_marks && !bonus)
        return refuse_input(request,
                            "A grade of %.10g is above the full marks, %.10g. If you mean it, send "
                            "\"above_full_marks\": true.",
                            grade, full_marks);
    return set_grade(request, round(grade * 100) / 100, full_marks, comment);
}

bool delete_grade(struct request *request)
{
    return set_grade(request, NAN, NAN, "");
}

bool get_gradebook(struct request *request)
{
    return reply_json(request, gradebook_view(request->db, request->course,
                                              request->role < ROLE_ASSISTANT ? request->caller.id : 0));
}

/*
 * The grade so far must not be exported: it may lack a mark, or after a judge error be an earlier try's zero.
 */
static bool is_owed(const cJSON *cell)
{
    return row_flag(cell, "unmarked") || (row_flag(cell, "pending") && !row_flag(cell, "by_hand"));
}

static double settled_grade(const cJSON *cell)
{
    return is_owed(cell) ? NAN : row_number(cell, "grade");
}

static double settled_total(const cJSON *student)
{
    const cJSON *cells = json_get(student, "grades");
    FOREACH_ROW (cell, cells)
        if (is_owed(cell))
            return NAN;
    return row_number(student, "total");
}

static bool has_unmarked(const cJSON *student)
{
    const cJSON *cells = json_get(student, "grades");
    FOREACH_ROW (cell, cells)
        if (row_flag(cell, "unmarked"))
            return true;
    return false;
}

static double exported_grade(const cJSON *cell, double full_marks)
{
    return is_owed(cell) ? NAN : counted_grade_out_of(cell, full_marks);
}

bool get_grades_csv(struct request *request)
{
    AUTO_JSON cJSON *book = gradebook_view(request->db, request->course, 0);
    const cJSON *problems = json_get(book, "problems"), *students = json_get(book, "students");
    struct csv_writer sheet = {.out = &request->reply.body};
    strbuf_add_text(sheet.out, CSV_MARK);
    for (const char *const *heading = KEYS("login", "name", "email"); *heading; heading++)
        csv_add_text(&sheet, *heading);
    FOREACH_ROW (problem, problems)
        csv_add_text(&sheet, row_text(problem, "name"));
    const bool noted = cautions_exist(book);
    csv_add_row(&sheet, noted ? KEYS("total", "notes") : KEYS("total"));
    FOREACH_ROW (student, students) {
        for (const char *const *key = KEYS("name", "full_name", "email"); *key; key++)
            csv_add_text(&sheet, row_text(student, *key));
        const cJSON *cells = json_get(student, "grades");
        FOREACH_ROW (cell, cells)
            csv_add_number(&sheet, settled_grade(cell), 2);
        csv_add_number(&sheet, settled_total(student), 2);
        AUTO_STRBUF struct strbuf notes = {0};
        cautions_write(&notes, book, student);
        if (noted)
            csv_add_text(&sheet, strbuf_text(&notes));
        csv_end_row(&sheet);
    }
    request->reply.type = "text/csv; charset=utf-8";
    reply_name_file(request, "grades.csv");
    return true;
}

/* Its place among the gradebook's problems, or -1 for the total. */
static bool choose_problem(struct request *request, const cJSON *problems, int *place, double *full_marks)
{
    const char *name = request_query(request, "problem");
    *place = name ? 0 : -1;
    *full_marks = 100;
    FOREACH_ROW (problem, name ? problems : NULL) {
        *full_marks = row_number(problem, "full_marks");
        if (row_is(problem, "name", name))
            return true;
        ++*place;
    }
    return !name || refuse(request, REFUSAL_NOT_FOUND, "The gradebook has no problem \"%.80s\".", name);
}

/* The filled column beside the first two, which say whose row it is. The headings come first. */
static bool add_preview(cJSON *json, const struct strbuf *filled, const char *heading, struct error *error)
{
    AUTO_CSV struct csv sheet = {0};
    if (!csv_parse(strbuf_text(filled), filled->length, &sheet, error))
        return false;
    const struct csv_row *header = csv_header(&sheet, CSV_NAMES(heading));
    const int column = header ? csv_column(header, CSV_NAMES(heading)) : -1;
    cJSON *rows = cJSON_AddArrayToObject(json, "preview");
    for (const struct csv_row *row = header; row && row < sheet.row + sheet.count; row++)
        cJSON_AddItemToArray(rows, cJSON_CreateStringArray(
                                       KEYS(csv_cell(row, 0), csv_cell(row, 1), csv_cell(row, column)), 3));
    return true;
}

static bool reply_filled(struct request *request, const struct gradebook_request *wanted, const cJSON *book,
                         int place)
{
    AUTO_CSV struct csv sheet = {0};
    AUTO_STRBUF struct strbuf filled = {0};
    AUTO(gradebook_report_free) struct gradebook_report report = {0};
    if (!api_read_csv(request, &sheet) || !gradebook_fill(&sheet, wanted, &filled, &report, &request->error))
        return false;
    cautions_add_notes(&report.notes, book, place);
    AUTO_JSON cJSON *json = gradebook_report_to_json(&report);
    json_add_text(json, "csv", strbuf_text(&filled));
    return add_preview(json, &filled, strbuf_text(&report.column), &request->error) &&
           reply_json(request, TAKE(json));
}

bool post_export(struct request *request)
{
    const int site = suggest_find(request_query(request, "format") ?: "", course_site_names);
    if (site != SITE_CANVAS && site != SITE_MOODLE)
        return refuse_input(request, "\"format\" must be canvas or moodle");
    AUTO_JSON cJSON *book = gradebook_view(request->db, request->course, 0);
    const cJSON *students = json_get(book, "students");
    AUTO_FREE struct gradebook_line *lines = calloc(cJSON_GetArraySize(students) + 1, sizeof *lines);
    if (!lines)
        return refuse(request, REFUSAL_INTERNAL, "out of memory");
    struct gradebook_request wanted = {.site = site,
                                       .lines = lines,
                                       .column = request_query(request, "column"),
                                       .add_column =
                                           strcmp(request_query(request, "add_column") ?: "", "true") == 0,
                                       .scale = SCALE_TO_COLUMN};
    if (wanted.add_column && !wanted.column)
        return refuse_input(request, "\"add_column\" needs a \"column\"");
    int place;
    if (!choose_problem(request, json_get(book, "problems"), &place, &wanted.full_marks))
        return false;
    FOREACH_ROW (student, students) {
        const cJSON *cell = cJSON_GetArrayItem(json_get(student, "grades"), place);
        lines[wanted.count++] =
            (struct gradebook_line){{.id = row_text(student, "name"),
                                     .name = row_text(student, "full_name"),
                                     .email = row_text(student, "email")},
                                    cell ? exported_grade(cell, wanted.full_marks) : settled_total(student),
                                    .comment = row_text(cell, "comment"),
                                    .unmarked = cell ? row_flag(cell, "unmarked") : has_unmarked(student)};
    }
    return reply_filled(request, &wanted, book, place);
}
