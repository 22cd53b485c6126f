/* A student's page. */
#include "judge/course/views.h"

#include <fcntl.h>

#include "judge/pages/viewer.h"
#include "judge/result/result_html.h"
#include "judge/support/checksums.h"
#include "validator/support/file.h"

enum {
    FEEDBACK_GAMES = 5, /* besides the best, the worst and the faulty ones */
    FEEDBACK_MOVES = 10000,
    OUTPUT_LIMIT = 1 << 20, /* bytes of build.txt or errors.txt to show */
};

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

/*
 * Which pages change is known only after the runs, so an edit to one is kept and does not stop the command.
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
