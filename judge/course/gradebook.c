#include "judge/course/gradebook.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "judge/course/download.h"
#include "judge/problem/rubric.h"
#include "validator/support/text.h"

/* Marks a comment as the judge's, which a later export may replace. An instructor's own is kept. */
#define COMMENT_MARK "[tilejudge] "

struct filling {
    const struct gradebook_request *request;
    struct gradebook_report *report;
    struct student_columns who;
    const struct csv_row *end, *points_row;
    int width, grade, maximum, comment, changeable; /* columns */
    char mark;                                      /* the decimal one */
    struct match_result *matches;                   /* for each row from the header on */
};

/* ---- The column ---- */

/* Canvas heads an assignment "Title (id)"; Moodle's gradebook, "Assignment: Title (Real)". */
static bool takes_grades(const struct filling *filling, int column)
{
    const char *heading = csv_cell(filling->who.header, column), *open = strrchr(heading, '(');
    if (filling->who.site == SITE_MOODLE)
        return column == csv_column(filling->who.header, CSV_NAMES("Grade"));
    if (filling->who.site == SITE_NONE)
        return open && strcmp(open, "(Real)") == 0 && !strcasestr(heading, " total");
    return open && isdigit((unsigned char)open[1]) &&
           strcmp(open + 1 + strspn(open + 1, "0123456789"), ")") == 0 &&
           !(filling->points_row && *csv_cell(filling->points_row, column) == '('); /* "(read only)" */
}

static bool is_reserved(const struct filling *filling, int column)
{
    return student_columns_include(&filling->who, column) || column == filling->maximum ||
           column == filling->comment || column == filling->changeable ||
           (filling->who.site == SITE_CANVAS &&
            column == csv_column(filling->who.header, CSV_NAMES("Section"))) ||
           (filling->points_row && *csv_cell(filling->points_row, column) == '(');
}

/* 2 if the heading is `title` with the site's additions, 1 if it only holds it. */
static int fit(const char *heading, const char *title)
{
    const char *at = strcasestr(heading, title);
    if (!at || !*title)
        return at != NULL;
    const bool starts = at == heading || (at >= heading + 2 && at[-2] == ':');
    return 1 + (starts && strncmp(at + strlen(title), " (", 2) == 0);
}

static bool choose_column(struct filling *filling, struct error *error)
{
    const struct csv_row *header = filling->who.header;
    const char *wanted = filling->request->column;
    for (int column = 0; wanted && column < header->count; column++) {
        if (strcasecmp(header->cell[column], wanted) == 0) {
            filling->grade = column;
            return !is_reserved(filling, column) ||
                   error_set(error, "the column \"%s\" takes no grades", header->cell[column]);
        }
    }
    AUTO_STRING_LIST struct string_list all = {0};
    int best = 0, ties = 0;
    for (int column = 0; column < header->count; column++) {
        if (!takes_grades(filling, column))
            continue;
        string_list_printf(&all, "\"%s\"", header->cell[column]);
        const int score = fit(header->cell[column], wanted ?: "");
        ties = score > best ? 1 : ties + (score && score == best);
        filling->grade = score > best ? column : filling->grade;
        best = score > best ? score : best;
    }
    if (filling->request->add_column && best < 2) {
        filling->grade = filling->width++;
        return (wanted && filling->who.site != SITE_MOODLE) ||
               error_set(error, "%s",
                         wanted ? "a grading worksheet cannot take a new column"
                                : "a new column needs a name");
    }
    if (ties == 1)
        return true;
    AUTO_STRBUF struct strbuf list = {0};
    string_list_write_series(&list, &all, 20);
    return error_set_code(
        error, ERROR_CHOOSE_COLUMN, "%s for the grades%s%s: name one, or add one. It has %s",
        ties ? "more than one column would do" : "there is no column", wanted ? " under " : "", wanted ?: "",
        all.count ? strbuf_text(&list) : "no assignments");
}

/* As csv_number, and also "1,000.00" and "1.000,00". */
static bool read_number(const char *cell, double *value)
{
    const char *comma = strrchr(cell, ','), *point = strrchr(cell, '.');
    char plain[64];
    if (!comma || !point || strlen(cell) >= sizeof plain)
        return csv_number(cell, value);
    size_t length = 0;
    for (const char *at = cell; *at; at++)
        if (*at != (comma < point ? ',' : '.'))
            plain[length++] = *at;
    plain[length] = '\0';
    return csv_number(plain, value);
}

/* The numbers in a column with a decimal comma, less those with a point. */
static long count_commas(const struct filling *filling, int column)
{
    long commas = 0;
    for (const struct csv_row *row = filling->who.header + 1; row < filling->end; row++) {
        const char *cell = csv_cell(row, column), *comma = strrchr(cell, ','), *point = strrchr(cell, '.');
        double number;
        if ((comma || point) && read_number(cell, &number))
            commas += comma && (!point || point < comma) ? 1 : -1;
    }
    return commas;
}

/*
 * The site reads numbers in the instructor's language, so new ones are written as most old grades are, or
 * failing those, as most other numbers.
 */
static char find_decimal_mark(const struct filling *filling)
{
    long in_grades = 0, in_others = 0;
    for (int column = 0; column < filling->who.header->count; column++) {
        if (column == filling->grade || column == filling->maximum || takes_grades(filling, column) ||
            (filling->points_row && *csv_cell(filling->points_row, column) == '('))
            in_grades += count_commas(filling, column);
        else if (!is_reserved(filling, column))
            in_others += count_commas(filling, column);
    }
    return (in_grades ?: in_others) > 0 ? ',' : '.';
}

/* Refuses a column whose grades the site would drop, or misread, when the file is imported. */
static bool check_column(const struct filling *filling, struct error *error)
{
    static const char *const totals[] = {"Current Score",  "Current Points", "Current Grade",
                                         "Final Score",    "Final Points",   "Final Grade",
                                         "Override Score", "Override Grade", NULL};
    const struct csv_row *header = filling->who.header;
    const char *heading =
        filling->grade < header->count ? header->cell[filling->grade] : filling->request->column;
    if (filling->who.site == SITE_CANVAS) {
        for (const char *const *total = totals; *total; total++)
            if (strstr(heading, *total))
                return error_set(error,
                                 "Canvas does not import a column whose heading contains \"%s\", so it would "
                                 "drop \"%.200s\". Give the assignment another name",
                                 *total, heading);
        return true;
    }
    bool scale = filling->who.site == SITE_MOODLE && csv_column(header, CSV_NAMES("Scale")) >= 0;
    for (const struct csv_row *row = header + 1; row < filling->end; row++) {
        const char *cell = csv_cell(row, filling->grade); /* a gradebook shows a scale only by its words */
        scale |= filling->who.site == SITE_NONE && *cell && !strchr("-0123456789", *cell);
    }
    return !scale ||
           error_set(error, "the assignment is graded on a scale, and Moodle skips a grade that is not on "
                            "it. Set the assignment's grade type to \"Point\", and download the file again");
}

static bool read_sheet_layout(const struct csv *sheet, struct filling *filling, struct error *error)
{
    struct student_columns *who = &filling->who;
    if (!student_columns_find(sheet, filling->request->id_column, who, error))
        return false;
    if ((who->site == SITE_CANVAS) != (filling->request->site == SITE_CANVAS))
        return error_set(error,
                         who->site == SITE_CANVAS
                             ? "it is Canvas's export, not Moodle's"
                             : "it is not Canvas's export, which has the columns Student, ID and Section");
    filling->end = sheet->row + sheet->count;
    filling->maximum = csv_column(who->header, CSV_NAMES("Maximum grade"));
    filling->comment = csv_column(who->header, CSV_NAMES("Feedback comments"));
    filling->changeable = csv_column(who->header, CSV_NAMES("Grade can be changed"));
    filling->width = who->header->count;
    for (const struct csv_row *row = who->header + 1; row < filling->end; row++) {
        if (row->count > filling->width)
            return error_set(error, "line %d has %d cells, and the header has only %d", row->line, row->count,
                             filling->width);
        /* Canvas's "Points Possible", in any language: the row that has a name but no id. */
        if (who->site == SITE_CANVAS && !filling->points_row && *row->cell[0] && !*student_row_id(who, row))
            filling->points_row = row;
    }
    if (!choose_column(filling, error) || !check_column(filling, error))
        return false;
    if (filling->request->add_column && filling->grade < who->header->count)
        string_list_add(&filling->report->notes,
                        "That column is there already, so it is filled and none is added.");
    filling->mark = find_decimal_mark(filling);
    return true;
}

/* ---- The students ---- */

struct candidates {
    int sure, unsure; /* rows that seem to be one student's */
};

/* What the column is out of, as the file writes it. Moodle says it in each row, and Canvas in one. */
static const char *maximum_cell(const struct filling *filling, const struct csv_row *row)
{
    return filling->points_row ? csv_cell(filling->points_row, filling->grade)
                               : csv_cell(row, filling->maximum);
}

static double scale_to_column(const struct gradebook_request *request, double grade, double most)
{
    return request->scale == SCALE_TO_COLUMN && request->full_marks > 0 && most > 0
               ? grade * (most / request->full_marks)
               : grade;
}

/* The grade that a row for this student would have got, since the instructor enters it in the same column. */
static double unmatched_grade(const struct filling *filling, const struct gradebook_line *line)
{
    double most = 0;
    for (const struct csv_row *row = filling->who.header + 1; row < filling->end && most <= 0; row++)
        if (!read_number(maximum_cell(filling, row), &most))
            most = 0;
    const double grade = scale_to_column(filling->request, line->grade, most);
    return formula_round(filling->who.site == SITE_MOODLE && most > 0 ? fmin(grade, most) : grade, 2);
}

static void list_unmatched(const struct filling *filling, const struct gradebook_line *line,
                           const char *remark)
{
    struct string_list *list = &filling->report->unmatched;
    AUTO_STRBUF struct strbuf name = {0};
    person_write(&name, &line->person);
    if (isfinite(line->grade))
        string_list_printf(list, "%s: %.2f%s", strbuf_text(&name), unmatched_grade(filling, line), remark);
    else
        string_list_printf(list, "%s: %s%s", strbuf_text(&name), line->unmarked ? NOT_MARKED_YET : "no grade",
                           remark);
}

/* Canvas files a group's work under one member's id, and only the name tells that it is a group's. */
static void list_group(struct string_list *groups, const struct filling *filling, const struct csv_row *row,
                       const struct gradebook_line *line)
{
    struct row_person text;
    const struct person person = student_row_person(&filling->who, row, &text);
    if (filling->who.site == SITE_CANVAS && line->person.site == SITE_CANVAS && !line->is_member &&
        line->person.name && *line->person.name && !student_row_is_test(&filling->who, row) &&
        !student_names_equal(line->person.name, person.name))
        string_list_printf(groups, "\"%s\" (under %s, %s)", line->person.name, person.name, person.id);
}

/* Canvas's own rows and its test student are nobody's. */
static bool is_student_row(const struct filling *filling, const struct csv_row *row)
{
    AUTO_STRBUF struct strbuf name = {0};
    return student_row_write(&name, &filling->who, row) && !student_row_is_test(&filling->who, row);
}

/* The other members of such groups would be among the students who have a row and no result. */
static void ask_for_members(const struct filling *filling, const struct string_list *groups)
{
    struct gradebook_report *report = filling->report;
    bool lacking = false;
    for (const struct csv_row *row = filling->who.header + 1; groups->count && row < filling->end; row++)
        lacking |= filling->matches[row - filling->who.header].person < 0 && is_student_row(filling, row);
    if (!lacking)
        return;
    notes_add_names(&report->notes, "These seem to be groups, and only one member of each has got the grade",
                    groups);
    string_list_add(&report->notes,
                    "Canvas's download does not tell a group's members. To give all of them the grade, "
                    "export again with --groups CSV, with the columns \"student\" and \"group\".");
}

static bool refuse_strangers(const struct filling *filling, struct error *error)
{
    const struct gradebook_request *request = filling->request;
    if (request->count && person_is_anonymous(&request->lines->person))
        return error_set(
            error, "the download was anonymous, and its ids are in no gradebook. Turn off anonymous "
                   "grading in Canvas, download the submissions again, and grade them into a new folder");
    return error_set(error, "none of the %zu graded students is in it. Is it the right course's%s?%s",
                     request->count, filling->who.site == SITE_MOODLE ? ", and this assignment's" : "",
                     request->count && request->lines->person.site == SITE_MOODLE &&
                             !request->lines->is_member
                         ? " If groups handed in, give their members with --groups."
                         : "");
}

static bool match_rows(struct filling *filling, struct error *error)
{
    const struct gradebook_request *request = filling->request;
    const size_t rows = (size_t)(filling->end - filling->who.header);
    AUTO(student_index_free) struct student_index known = {0};
    AUTO_STRING_LIST struct string_list groups = {0};
    for (size_t i = 0; i < request->count; i++)
        student_index_add(&known, &request->lines[i].person);
    AUTO_FREE struct candidates *candidates = calloc(request->count + 1, sizeof *candidates);
    if (!candidates || !student_index_sort(&known))
        return error_no_memory(error);
    for (size_t i = 1; i < rows; i++) {
        struct match_result *found = &filling->matches[i];
        *found = student_index_find_row(&known, &filling->who, filling->who.header + i);
        if (found->renamed)
            return student_row_refuse_renamed(&filling->who, filling->who.header + i,
                                              &request->lines[found->person].person, error);
        if (found->person >= 0)
            ++*(found->sure ? &candidates[found->person].sure : &candidates[found->person].unsure);
        if (found->person >= 0 && found->sure)
            list_group(&groups, filling, filling->who.header + i, &request->lines[found->person]);
    }
    ask_for_members(filling, &groups);
    for (struct match_result *found = filling->matches + 1; found < filling->matches + rows; found++)
        if (found->person >= 0 && !found->sure &&
            candidates[found->person].sure + candidates[found->person].unsure > 1)
            found->person = -1;
    for (size_t i = 0; i < request->count; i++)
        if (!candidates[i].sure && candidates[i].unsure != 1)
            list_unmatched(filling, &request->lines[i],
                           candidates[i].unsure ? " (several rows would fit)" : "");
    return filling->report->unmatched.count < request->count || refuse_strangers(filling, error);
}

/* ---- Writing ---- */

struct number {
    char text[32];
};

static struct number write_number(const struct filling *filling, double value)
{
    struct number number;
    snprintf(number.text, sizeof number.text, "%.2f", formula_round(value, 2));
    char *mark = strchr(number.text, '.');
    if (mark)
        *mark = filling->mark;
    return number;
}

static bool fit_to_column(const struct filling *filling, const struct csv_row *row, const char *name,
                          double *grade, struct error *error)
{
    const struct gradebook_request *request = filling->request;
    const char *cell = maximum_cell(filling, row);
    double most = 0;
    if (*cell && !read_number(cell, &most) && request->scale != SCALE_NEVER)
        return error_set(error, "the column is out of \"%.40s\", which is not clearly a number", cell);
    if (most <= 0)
        return request->scale != SCALE_TO_COLUMN || filling->grade >= filling->who.header->count ||
               error_set(error,
                         "it does not say what the column is out of, so grades cannot be scaled to it");
    if (request->scale == SCALE_REFUSE && fabs(most - request->full_marks) >= 0.005)
        return error_set_code(
            error, ERROR_CHOOSE_SCALE,
            "the column is out of %g and the rubric out of %g: say whether to scale the grades", most,
            request->full_marks);
    *grade = scale_to_column(request, *grade, most);
    if (filling->who.site == SITE_MOODLE && *grade > most) {
        string_list_printf(&filling->report->notes, "%s: %.2f is written as %g, the most that Moodle takes",
                           name, *grade, most);
        *grade = most;
    }
    return true;
}

/* Leaves `grade` empty where the row is to stay as it is. */
static bool decide_row(const struct filling *filling, const struct csv_row *row, struct number *grade,
                       struct strbuf *comment, struct error *error)
{
    struct gradebook_report *report = filling->report;
    const struct match_result found = filling->matches[row - filling->who.header];
    AUTO_STRBUF struct strbuf who = {0}, own = {0};
    if (found.person < 0 && !is_student_row(filling, row))
        return true;
    student_row_write(&who, &filling->who, row);
    const char *name = strbuf_text(&who), *old = csv_cell(row, filling->grade);
    const struct gradebook_line *line = found.person >= 0 ? &filling->request->lines[found.person] : NULL;
    const char *reason = !line            ? found.several ? ": several students would fit" : ": no result"
                         : line->unmarked ? ": " NOT_MARKED_YET
                         : !isfinite(line->grade)                                    ? ": has no grade yet"
                         : strcasecmp(old, "EX") == 0                                ? ": excused"
                         : strcasecmp(old, "N/A") == 0                               ? ": not assigned"
                         : strcasecmp(csv_cell(row, filling->changeable), "No") == 0 ? ": the grade is locked"
                                                                                     : NULL;
    if (reason) {
        report->unmarked += line && line->unmarked;
        string_list_printf(&report->ungraded, "%s%s", name, reason);
        return true;
    }
    double value = line->grade, before;
    if (!fit_to_column(filling, row, name, &value, error))
        return false;
    *grade = write_number(filling, value);
    report->filled++;
    person_write(&own, &line->person);
    if (!found.sure)
        string_list_printf(&report->notes, "%s: taken to be %s, though no id says so", name,
                           strbuf_text(&own));
    if (read_number(old, &before) && fabs(before - formula_round(value, 2)) >= 0.005)
        string_list_printf(&report->notes, "%s: %s replaces %s", name, grade->text, old);
    const char *said = csv_cell(row, filling->comment);
    if (line->comment && (!*said || strncmp(said, COMMENT_MARK, strlen(COMMENT_MARK)) == 0)) {
        strbuf_add_text(comment, COMMENT_MARK);
        text_add_html(comment, line->comment); /* Moodle shows a comment as HTML */
    }
    return true;
}

static bool write_rows(const struct filling *filling, struct csv_writer *writer, struct error *error)
{
    const struct csv_row *header = filling->who.header;
    const bool added = filling->grade >= header->count;
    const char *heading = added ? filling->request->column : header->cell[filling->grade];
    AUTO_STRING_LIST struct string_list defused = {0};
    text_add_line(&filling->report->column, heading);
    for (const struct csv_row *row = header; row < filling->end; row++) {
        struct number grade = {""};
        AUTO_STRBUF struct strbuf comment = {0};
        if (row == filling->points_row && added)
            grade = write_number(filling, filling->request->full_marks);
        else if (row > header && !decide_row(filling, row, &grade, &comment, error))
            return false;
        for (int column = 0; column < filling->width; column++) {
            const char *cell =
                column == filling->comment && comment.length ? comment.data : csv_cell(row, column);
            if (column == filling->grade)
                cell = row == header ? heading : *grade.text ? grade.text : cell;
            const size_t before = writer->defused;
            csv_add_text(writer, cell);
            if (writer->defused > before && cell == csv_cell(row, column))
                string_list_printf(&defused, "line %d, column %d", row->line, column + 1);
        }
        csv_end_row(writer);
    }
    notes_add_names(&filling->report->notes,
                    "Your own text that got an apostrophe, so that no spreadsheet runs it", &defused);
    return true;
}

bool gradebook_fill(const struct csv *sheet, const struct gradebook_request *request, struct strbuf *out,
                    struct gradebook_report *report, struct error *error)
{
    AUTO_FREE struct match_result *matches = calloc(sheet->count + 1, sizeof *matches);
    struct filling filling = {.request = request, .report = report, .matches = matches};
    if (!matches)
        return error_no_memory(error);
    if (!read_sheet_layout(sheet, &filling, error) || !match_rows(&filling, error))
        return false;
    /* Canvas reads decimal commas only between semicolons. Moodle's form expects commas. */
    struct csv_writer writer = {.out = out,
                                .semicolons = request->site == SITE_CANVAS && filling.mark == ','};
    /* Canvas compares "LastName" with the whole first cell, of which a byte order mark would be a part. */
    if (request->site != SITE_CANVAS || csv_column(filling.who.header, CSV_NAMES("LastName")) != 0)
        strbuf_add_text(out, CSV_MARK);
    return write_rows(&filling, &writer, error) &&
           (!(out->failed || report->unmatched.failed || report->ungraded.failed || report->notes.failed) ||
            error_no_memory(error));
}

void gradebook_report_free(struct gradebook_report *report)
{
    strbuf_free(&report->column);
    string_list_free(&report->unmatched);
    string_list_free(&report->ungraded);
    string_list_free(&report->notes);
}

cJSON *gradebook_report_to_json(const struct gradebook_report *report)
{
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "column", strbuf_text(&report->column));
    cJSON_AddNumberToObject(json, "filled", (double)report->filled);
    string_list_add_json(json, "unmatched", &report->unmatched);
    string_list_add_json(json, "ungraded", &report->ungraded);
    string_list_add_json(json, "notes", &report->notes);
    return json;
}
