/* Marks by hand, for one student or from the table that grade-all takes. */
#include "judge/online/store/marks.h"

#include "judge/course/mark_columns.h"
#include "judge/online/api/api.h"
#include "judge/online/roster/people.h"
#include "judge/result/hand_marks.h"

static bool load_rubric(struct request *request, struct rubric *rubric)
{
    struct hand_entry entries[RUBRIC_HAND_LIMIT];
    const int64_t version = api_live_version(request);
    if (!version || !version_rubric(request->db, version, rubric))
        return false;
    return rubric_hand_entries(rubric, entries) ||
           refuse(request, REFUSAL_CONFLICT, "Nothing in this problem's rubric has \"by_hand\": true.");
}

bool get_marks(struct request *request)
{
    return reply_list(request, "students", marks_list(request->db, request->problem));
}

bool patch_marks(struct request *request)
{
    AUTO(rubric_free) struct rubric rubric = {0};
    if (!request_keys(request, 1, KEYS("marks")) || !load_rubric(request, &rubric))
        return false;
    const cJSON *changes = json_get(request->json, "marks");
    AUTO_JSON cJSON *checked = cJSON_IsObject(changes) ? cJSON_CreateObject() : NULL;
    FOREACH_ROW (change, checked ? changes : NULL) /* a removal needs only a known name */
        cJSON_AddItemToObject(checked, change->string,
                              cJSON_IsNull(change) ? cJSON_CreateNumber(0) : cJSON_Duplicate(change, false));
    if (!hand_marks_check(&rubric, checked ?: changes, &request->error))
        return false;
    const struct event event = request_event(request);
    AUTO_JSON cJSON *owner = marks_owner(request->db, request->problem, request->user);
    marks_change(request->db, &event, owner, changes);
    return reply_done(request);
}

/* ---- A table ---- */

/* A student's place in the upload. */
struct marked {
    const cJSON *row; /* of marks_list */
    const char *team; /* that row's, or "" */
    size_t first;     /* the first student who shares these marks; only that one has `given` */
    cJSON *given;
};

struct upload {
    struct csv table;
    struct student_columns who;
    struct mark_columns columns;
    struct student_index known;
    cJSON *rows;
    VEC(struct marked) students;
    struct string_list notes, unmatched;
};

static void upload_free(struct upload *upload)
{
    for (size_t i = 0; i < upload->students.count; i++)
        cJSON_Delete(upload->students.item[i].given);
    vec_free(&upload->students);
    cJSON_Delete(upload->rows);
    csv_free(&upload->table);
    student_index_free(&upload->known);
    string_list_free(&upload->notes);
    string_list_free(&upload->unmatched);
}

/* The first student whose marks are this team's, or the number of students. */
static size_t find_team(const struct upload *upload, const char *team)
{
    for (size_t i = 0; team && *team && i < upload->students.count; i++)
        if (strcasecmp(upload->students.item[i].team, team) == 0)
            return i;
    return upload->students.count;
}

static bool index_students(struct upload *upload, struct error *error)
{
    FOREACH_ROW (row, upload->rows) {
        const char *team = row_text(row, "team") ?: "";
        const struct marked student = {.row = row, .team = team, .first = find_team(upload, team)};
        vec_push(&upload->students, student);
        student_index_add(&upload->known, &(struct person){.id = row_text(row, "user"),
                                                           .name = row_text(row, "full_name"),
                                                           .email = row_text(row, "email")});
    }
    return (student_index_sort(&upload->known) && !upload->students.failed) || error_no_memory(error);
}

/* NULL for nobody. A name is enough only in a row with no id, which might be that of a namesake. */
static struct marked *find_student(const struct upload *upload, const struct csv_row *row)
{
    const struct student_columns *who = &upload->who;
    const char *id = student_row_id(who, row), *name = csv_cell(row, who->name),
               *team = csv_cell(row, who->group);
    const bool has_id = *id && strcmp(id, name) != 0;
    size_t index;
    if (*team && strcmp(has_id ? id : *name ? name : team, team) == 0) { /* it names only a team */
        index = find_team(upload, team);
    } else {
        const struct match_result found = student_index_find_row(&upload->known, who, row);
        if (found.person < 0 && !found.several && !has_id)
            index = find_team(upload, name);
        else
            index =
                found.person < 0 || (found.by_name && has_id) ? upload->students.count : (size_t)found.person;
    }
    return index < upload->students.count ? &upload->students.item[upload->students.item[index].first] : NULL;
}

static bool read_row(struct upload *upload, const struct csv_row *row, struct error *error)
{
    AUTO_JSON cJSON *marks = cJSON_CreateObject();
    if (row->count > upload->who.header->count)
        return error_set(error, "it has more cells than the header: put a cell with a \"%c\" in quotes",
                         upload->table.separator);
    if (!marks || !mark_columns_read(&upload->columns, row, marks, error))
        return marks ? false : error_no_memory(error);
    if (!marks->child)
        return true;
    struct marked *student = find_student(upload, row);
    if (student)
        return mark_rows_merge(student->given = student->given ?: cJSON_CreateObject(), marks, error);
    AUTO_STRBUF struct strbuf name = {0};
    student_row_write(&name, &upload->who, row);
    string_list_printf(&upload->unmatched, "line %d: %s", row->line, strbuf_text(&name));
    return true;
}

static bool read_upload(struct request *request, const struct rubric *rubric, struct upload *upload)
{
    struct error *error = &request->error;
    if (!api_read_csv(request, &upload->table))
        return false;
    if (upload->table.count > ROSTER_LIMIT)
        return refuse(request, REFUSAL_TOO_LARGE, "A table of marks has at most %d rows.", ROSTER_LIMIT);
    upload->rows = marks_list(request->db, request->problem);
    if (!mark_columns_find_who(&upload->table, &upload->who, error) ||
        !mark_columns_find(rubric, &upload->who, &upload->columns, &upload->notes, error) ||
        !index_students(upload, error))
        return false;
    for (const struct csv_row *row = upload->who.header + 1; row < upload->table.row + upload->table.count;
         row++)
        if (!read_row(upload, row, error))
            return error_prefix(error, "line %d", row->line);
    return true;
}

/* Lists the student's marks that the table changes, and says whether there are any. */
static bool list_changes(cJSON *changes, const struct marked *student)
{
    bool any = false;
    FOREACH_ROW (mark, student->given) {
        const double old = row_number(json_get(student->row, "marks"), mark->string);
        if (old == mark->valuedouble)
            continue;
        cJSON *change = json_append_object(changes);
        row_copy(change, student->row, KEYS("user", "team"));
        json_add_text(change, "name", mark->string);
        json_add_rounded(change, "old", old, 6);
        json_add_rounded(change, "new", mark->valuedouble, 6);
        any = true;
    }
    return any;
}

bool post_marks(struct request *request)
{
    AUTO(rubric_free) struct rubric rubric = {0};
    AUTO(upload_free) struct upload upload = {0};
    bool preview = false;
    if (!request_query_bool(request, "preview", &preview) || !load_rubric(request, &rubric) ||
        !read_upload(request, &rubric, &upload))
        return false;
    cJSON *report = cJSON_CreateObject(), *changes = cJSON_AddArrayToObject(report, "changes");
    /* Every owner is found first, because a mark can change which submission counts. */
    AUTO_JSON cJSON *work = cJSON_CreateArray();
    for (struct marked *student = upload.students.item;
         student < upload.students.item + upload.students.count; student++) {
        if (!list_changes(changes, student) || preview)
            continue;
        const int64_t user = user_find(request->db, row_text(student->row, "user"));
        cJSON *item = json_append_object(work);
        cJSON_AddNumberToObject(item, "user", (double)user);
        cJSON_AddItemToObject(item, "owner", marks_owner(request->db, request->problem, user));
        cJSON_AddItemToObject(item, "marks", TAKE(student->given));
    }
    struct event event = request_event(request);
    FOREACH_ROW (item, work) {
        db_begin(request->db);
        event.user = row_int(item, "user");
        marks_change(request->db, &event, json_get(item, "owner"), json_get(item, "marks"));
        if (db_should_yield(request->db))
            db_yield(request->db);
    }
    string_list_add_json(report, "unmatched", &upload.unmatched);
    string_list_add_json(report, "notes", &upload.notes);
    return reply_json(request, report);
}
