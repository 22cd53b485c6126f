#include "judge/course/views.h"

#include <fcntl.h>
#include <math.h>

#include "judge/course/gradebook.h"
#include "judge/course/groups.h"
#include "judge/pages/viewer.h"
#include "judge/result/result_html.h"
#include "judge/support/checksums.h"
#include "validator/support/file.h"
#include "validator/support/text.h"

enum {
    FEEDBACK_GAMES = 5, /* besides the best, the worst and the faulty ones */
    FEEDBACK_MOVES = 10000,
    OUTPUT_LIMIT = 1 << 20, /* bytes of build.txt or errors.txt to show */
};

struct datetime_text views_lateness(double days)
{
    const uint64_t minutes = (uint64_t)ceil(days * 24 * 60 - 1e-6), hours = minutes / 60, whole = hours / 24;
    struct datetime_text out;
    if (whole && hours % 24)
        snprintf(out.text, sizeof out.text, "%u day%s %u hour%s", (unsigned)whole, text_plural(whole),
                 (unsigned)(hours % 24), text_plural(hours % 24));
    else
        snprintf(out.text, sizeof out.text, "%u %s%s", (unsigned)(whole ?: hours ?: minutes),
                 whole ? "day" : hours ? "hour" : "minute", text_plural(whole ?: hours ?: minutes));
    return out;
}

/* ---- Feedback ---- */

static void write_timing(struct strbuf *out, const struct class *class, const struct student *student)
{
    const struct timing *timing = &student->timing;
    if (!timing->due || (!timing->handed_in && !student->days_late))
        return;
    html_add(out, "<p><b class=\"%s\">", student->days_late > 0 ? "warn" : "good");
    if (student->days_late > 0)
        html_add(out, "%s late", views_lateness(student->days_late).text);
    else
        html_add(out, "On time");
    if (timing->handed_in)
        html_add(out, ".</b> Handed in %s.", datetime_write(timing->handed_in, class->zone).text);
    else
        html_add(out, ".</b> Canvas marks it as late, which counts as one day.");
    html_add(out, " Due %s%s.</p>", datetime_write(timing->due, class->zone).text,
             timing->extended ? ", with your extension" : "");
}

/* A log that cannot be shown is no failure: the verdict has said why. */
static bool read_games(const struct class *class, const struct student *student, struct log_view *view)
{
    const struct view_request request = {
        .validate = {.rules = class->folder.problem->rules,
                     .partial = class->folder.problem->kind->refereed,
                     .no_audit = true,
                     .no_reward_check = !class->folder.problem->check_rewards,
                     .threads = 1},
        .game = result_faulty_game(student->result.findings),
        .games = FEEDBACK_GAMES,
        .moves = FEEDBACK_MOVES};
    struct error error;
    AUTO_CLOSE const int fd = open(class_path(class, student, "games.txt").text, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && log_view_read(fd, &request, view, &error);
}

static void read_output(const char *path, struct strbuf *text)
{
    struct error absent;
    if (!text->length)
        file_read(path, OUTPUT_LIMIT, text, &absent);
}

/* Which pages change is known only after the runs, so an edit to one is kept and does not stop the command.
 */
static bool replace_feedback(const struct class *class, struct student *student, const struct strbuf *page,
                             struct error *error)
{
    static const char name[] = "feedback.html";
    const struct path folder = class_path(class, student, ""), path = class_path(class, student, name);
    enum checksum_state state;
    if (!checksums_state(folder.text, name, &state, error) ||
        (state == CHECKSUM_EDITED && !(student->edited_feedback = file_set_aside(path.text, error))))
        return false;
    file_remove_drafts(path.text);
    return checksums_record(folder.text, name, hash_of(strbuf_text(page), page->length), error) &&
           file_replace_text(path.text, page, error);
}

bool views_save_feedback(const struct class *class, struct student *student, struct error *error)
{
    AUTO_STRBUF struct strbuf out = {0}, who = {0}, title = {0};
    AUTO(log_view_free) struct log_view view = {0};
    const struct person person = student_person(student);
    person_write(&who, &person);
    strbuf_printf(&title, "%s · %s", strbuf_text(&who), class->folder.problem->title);
    read_output(class_path(class, student, "build.txt").text, &student->result.build_output);
    read_output(class_path(class, student, "errors.txt").text, &student->result.error_output);
    const struct page page = {.title = strbuf_text(&title),
                              .viewer = read_games(class, student, &view),
                              .extra = result_html_assets};
    page_begin(&out, &page);
    html_add(&out, "<header><h1>%s</h1><p>Feedback for <b>%s</b></p>", class->folder.problem->title,
             strbuf_text(&who));
    write_timing(&out, class, student);
    html_add(&out, "</header>\n");
    const struct result shown = result_for_student(&student->result);
    result_html(&out, &shown,
                (struct result_html_options){.hide_seed = true,
                                             .fold_summary = page.viewer,
                                             .fold_details = page.viewer && view.validation.fault_count});
    if (page.viewer) {
        viewer_write(&out, &view);
        viewer_write_totals(&out, &view);
    }
    page_end(&out, &page);
    return replace_feedback(class, student, &out, error);
}

/* ---- grades.csv ---- */

static const enum metric listed_metrics[] = {METRIC_MEAN_SCORE,       METRIC_MAX_TILE,
                                             METRIC_WIN_RATE,         METRIC_SOLVED_PERCENT,
                                             METRIC_MOVES_PER_SECOND, METRIC_CPU_SECONDS};

static const char *const first_headings[] = {"student", "name", "verdict", "grade", "full_marks", NULL};
static const char *const last_headings[] = {"penalties", "days_late", "handed_in", "language",
                                            "official",  "message",   "evidence",  NULL};

/* No criterion may pass for one of the fixed columns. */
static void write_criterion_heading(struct csv_writer *writer, const char *name)
{
    bool taken = strcasecmp(name, "group") == 0;
    for (const char *const *heading = first_headings; *heading; heading++)
        taken |= strcasecmp(name, *heading) == 0;
    for (const char *const *heading = last_headings; *heading; heading++)
        taken |= strcasecmp(name, *heading) == 0;
    for (size_t i = 0; i < COUNT_OF(listed_metrics); i++)
        taken |= strcasecmp(name, metric_names[listed_metrics[i]]) == 0;
    char heading[64];
    snprintf(heading, sizeof heading, "%.32s (points)", name);
    csv_add_text(writer, taken ? heading : name);
}

static bool has_groups(const struct class *class)
{
    FOREACH_STUDENT (student, class)
        if (*student_group(student))
            return true;
    return false;
}

/* The metrics that any student has. Their values mean nothing. */
static struct metrics measured_in(const struct class *class)
{
    struct metrics all = {0};
    FOREACH_STUDENT (student, class) {
        const struct metrics *own = &student->result.metrics;
        all.measured |= own->measured;
        for (int i = 0; i < own->named.count; i++)
            named_metrics_set(&all.named, own->named.item[i].name, 0);
    }
    return all;
}

static void write_header(struct csv_writer *writer, const struct class *class, const struct metrics *measured,
                         bool groups)
{
    for (const char *const *heading = first_headings; *heading; heading++)
        csv_add_text(writer, *heading);
    if (groups)
        csv_add_text(writer, "group");
    for (size_t i = 0; i < class->folder.rubric.criterion_count; i++)
        write_criterion_heading(writer, class->folder.rubric.criteria[i].name);
    for (size_t i = 0; i < COUNT_OF(listed_metrics); i++)
        if (metrics_have(measured, listed_metrics[i]))
            csv_add_text(writer, metric_names[listed_metrics[i]]);
    for (int i = 0; i < measured->named.count; i++) {
        char heading[METRIC_NAME_SIZE + 16];
        snprintf(heading, sizeof heading, "%s (metric)", measured->named.item[i].name);
        csv_add_text(writer, heading);
    }
    csv_add_row(writer, last_headings);
}

static void write_row(struct csv_writer *writer, const struct class *class, const struct student *student,
                      struct person person, const struct metrics *measured, bool groups)
{
    const struct result *result = &student->result;
    const double grade = result_grade(result);
    csv_add_text(writer, person.id);
    csv_add_text(writer, person.name);
    csv_add_text(writer, verdict_names[result->verdict]);
    csv_add_number(writer, result_final_grade(result), 2);
    csv_add_number(writer, result->marks.full, 2);
    if (groups)
        csv_add_text(writer, student_group(student));
    for (size_t i = 0; i < class->folder.rubric.criterion_count; i++)
        if (result->marks.criteria[i].unmarked)
            csv_add_text(writer, NOT_MARKED_YET);
        else
            csv_add_number(writer,
                           isnan(grade) && !result->marks.criteria[i].by_hand
                               ? NAN
                               : formula_round(result->marks.criteria[i].points, 2),
                           2);
    for (size_t i = 0; i < COUNT_OF(listed_metrics); i++) {
        const enum metric metric = listed_metrics[i];
        if (metrics_have(measured, metric))
            csv_add_number(writer,
                           metrics_have(&result->metrics, metric) ? result->metrics.value[metric] : NAN,
                           metric == METRIC_MAX_TILE || metric == METRIC_MOVES_PER_SECOND ? 0 : 2);
    }
    for (int i = 0; i < measured->named.count; i++)
        csv_add_number(writer, named_metrics_get(&result->metrics.named, measured->named.item[i].name), 6);
    AUTO_STRBUF struct strbuf penalties = {0};
    for (const struct mark *mark = result->marks.penalties;
         mark < result->marks.penalties + result->marks.penalty_count; mark++)
        if (!*mark->unmeasured)
            strbuf_printf(&penalties, "%s%s (%g%%)", penalties.length ? ", " : "", mark->name, mark->percent);
    csv_add_text(writer, strbuf_text(&penalties));
    csv_add_number(writer, ceil(student->days_late * 100 - 1e-9) / 100,
                   2); /* up, so that late never reads as 0 */
    const struct datetime_text handed_in = datetime_write(student->timing.handed_in, class->zone);
    csv_add_row(writer, CSV_NAMES(student->timing.handed_in ? handed_in.text : "",
                                  strbuf_text(&result->language), result->unofficial.count ? "no" : "yes",
                                  strbuf_text(&result->message), evidence_names[result->evidence]));
}

/* Excel needs the mark to read UTF-8, and scripts are better off without it, so ASCII gets none. */
static void write_grades(struct strbuf *out, const struct class *class)
{
    AUTO_STRBUF struct strbuf table = {0};
    struct csv_writer writer = {.out = &table};
    const struct metrics measured = measured_in(class);
    const bool groups = has_groups(class);
    write_header(&writer, class, &measured, groups);
    FOREACH_STUDENT (student, class) {
        if (!student->builtin && !student->members)
            write_row(&writer, class, student, student_person(student), &measured, groups);
        FOREACH_MEMBER (member, student)
            write_row(&writer, class, student, member_person(member), &measured, groups);
    }
    bool ascii = true;
    for (size_t i = 0; i < table.length; i++)
        ascii &= !(table.data[i] & 0x80);
    strbuf_add_text(out, ascii ? "" : CSV_MARK);
    strbuf_add(out, table.data, table.length);
    out->failed |= table.failed;
}

static void note_edited_feedback(struct class *class)
{
    AUTO_STRING_LIST struct string_list kept = {0};
    FOREACH_STUDENT (student, class)
        if (student->edited_feedback)
            string_list_add(&kept, student->edited_feedback);
    notes_add_names(&class->folder.notes,
                    "Feedback pages with your edits were written again. Your versions are kept as", &kept);
}

void views_note_unproven(const struct class *class, struct string_list *notes)
{
    AUTO_STRING_LIST struct string_list unproven = {0};
    if (class->folder.problem && class->folder.problem->evidence == EVIDENCE_POLICY_OFF)
        return;
    FOREACH_STUDENT (student, class)
        if (result_is_unproven(&student->result))
            student_list(&unproven, student);
    notes_add_names(notes, UNPROVEN_NOTE, &unproven);
}

bool views_save_class(struct class *class, struct error *error)
{
    AUTO_STRBUF struct strbuf grades = {0}, page = {0};
    AUTO(overview_free) struct overview overview = {0};
    note_edited_feedback(class);
    views_note_unproven(class, &class->folder.notes);
    write_grades(&grades, class);
    if (!checksums_write(class->folder.path, GRADES_FILE, &grades, &class->folder.notes, error))
        return false;
    if (class->folder.kind == FOLDER_TOURNAMENT)
        return true;
    if (!overview_make(class, &overview))
        return error_no_memory(error);
    views_write_class_page(&page, class, &overview);
    return file_replace_text(class_path(class, NULL, "index.html").text, &page, error);
}
