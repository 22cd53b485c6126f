#include <math.h>

#include "judge/cli/class/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/judging.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "judge/course/overview.h"
#include "validator/support/suggest.h"
#include "validator/support/text.h"

enum {
    FAULTS_SHOWN = 5
};

struct request {
    const char *problem, *folder, *out, *layout, *languages, *settings[SETTINGS];
    struct argument_list again;
    struct optional_seed seed;
    uint64_t games, jobs;
    bool no_sandbox, json;
};

static void show_student(void *context, const struct student *student, size_t done)
{
    const struct class *class = context;
    const struct palette *color = print_palette(stderr);
    const enum verdict verdict = student->result.verdict;
    if (student->ran) {
        AUTO_STRBUF struct strbuf line = {0};
        const struct person person = student_person(student);
        strbuf_printf(&line, "[%*zu/%zu]  %s%-3s%s ", (int)log10((double)class->students.count) + 1, done,
                      class->students.count, verdict == VERDICT_AC ? color->good : color->bad,
                      verdict_names[verdict], color->reset);
        if (verdict == VERDICT_JE)
            strbuf_printf(&line, "%7s  ", "none");
        else
            strbuf_printf(&line, "%7.2f  ", student->result.marks.grade);
        person_write(&line, &person);
        print_progress_end();
        fprintf(stderr, "%s\n", strbuf_text(&line));
    }
    print_progress((double)done / (double)class->students.count, "%zu of %zu", done, class->students.count);
}

/* ---- The summary ---- */

static void write_totals(struct strbuf *out, const struct class *class, const struct overview *overview)
{
    size_t ran = 0, unofficial = 0;
    FOREACH_STUDENT (student, class) {
        ran += student->ran;
        unofficial += student->result.unofficial.count > 0;
    }
    strbuf_printf(out, "%-12s%zu: %zu graded now, %zu kept from before\n%-11s", "Students",
                  class->students.count, ran, class->students.count - ran, "Verdicts");
    for (int verdict = 0, listed = 0; verdict <= VERDICT_JE; verdict++)
        if (overview->verdicts[verdict])
            strbuf_printf(out, "%s %zu %s", listed++ ? "," : "", overview->verdicts[verdict],
                          verdict_names[verdict]);
    strbuf_add_char(out, '\n');
    if (overview->graded)
        strbuf_printf(out, "%-12smedian %.2f, mean %.2f, from %.2f to %.2f, out of %g\n", "Grades",
                      overview->median, overview->mean, overview->low, overview->high, overview->full);
    if (unofficial)
        strbuf_printf(out, "%-12s%zu, from a trial or without the sandbox\n", "Unofficial", unofficial);
    for (size_t i = 0; i < overview->faults.count && i < FAULTS_SHOWN; i++) {
        strbuf_printf(out, "%-12s", i ? "" : "Most common");
        text_add_line(out, overview->faults.item[i].title);
        strbuf_printf(out, " (%zu)\n", overview->faults.item[i].members.count);
    }
}

static void write_concerns(struct strbuf *out, const struct class *class, const struct overview *overview)
{
    AUTO_STRING_LIST struct string_list copies = {0}, failures = {0}, unloaded = {0};
    overview_note_unloaded(class, &unloaded);
    for (const struct cluster *copy = overview->copies.item;
         copy < overview->copies.item + overview->copies.count; copy++) {
        AUTO_STRING_LIST struct string_list names = {0};
        char share[32];
        for (size_t i = 0; i < copy->members.count; i++)
            student_list(&names, cluster_member(class, copy, i));
        snprintf(share, sizeof share, "%d%% alike", copy->percent);
        notes_add_names(&copies, share, &names);
    }
    FOREACH_STUDENT (student, class)
        if (student->result.verdict == VERDICT_JE)
            string_list_printf(&failures, "%s: %s", student->id, strbuf_text(&student->result.message));
    write_notes(out, "Warning:", &unloaded);
    write_notes(out, "Sources in common,", &copies);
    write_notes(out, "Note:", &class->folder.notes);
    write_notes(out, "No grade for", &failures);
    strbuf_add_text(out, unloaded.count || copies.count || class->folder.notes.count || failures.count ? "\n"
                                                                                                       : "");
}

static bool print_summary(const struct class *class)
{
    AUTO_STRBUF struct strbuf out = {0};
    AUTO(overview_free) struct overview overview = {0};
    out.failed = !overview_make(class, &overview);
    if (write_changes(&out, class))
        strbuf_add_char(&out, '\n');
    write_totals(&out, class, &overview);
    strbuf_add_char(&out, '\n');
    write_concerns(&out, class, &overview);
    strbuf_add_text(&out, "Wrote ");
    text_add_line(&out, class_path(class, NULL, "grades.csv").text);
    strbuf_add_text(&out, " and the class page, ");
    text_add_line(&out, class_path(class, NULL, "index.html").text);
    strbuf_add_char(&out, '\n');
    return print_text(&out);
}

/* ---- The command ---- */

static bool check_again(const struct argument_list *again, const struct class *class, struct error *error)
{
    AUTO_STRING_LIST struct string_list known = {0};
    string_list_add(&known, "all");
    for (const char *const *verdict = verdict_names; *verdict; verdict++)
        string_list_add(&known, *verdict);
    FOREACH_STUDENT (student, class)
        if (student->handin)
            string_list_add(&known, student->id);
    for (size_t i = 0; i < again->count; i++)
        if (!string_list_has(&known, again->words[i]))
            return error_set(error,
                             "--again: \"%s\" is no student in the download, no verdict and not \"all\"; did "
                             "you mean \"%s\"?",
                             again->words[i], suggest_nearest(again->words[i], string_list_items(&known)));
    return true;
}

/* A mistyped option must not throw away a night's grading. */
static bool check_terms(const struct request *request, const struct class *class, struct error *error)
{
    const bool reseeded = request->seed.given && request->seed.value != class->folder.seed;
    if ((!reseeded && !request->games && !request->no_sandbox) ||
        (request->again.count && suggest_find("all", request->again.words) >= 0))
        return true;
    FOREACH_STUDENT (student, class)
        if (!student->result.unofficial.count && student->result.verdict != VERDICT_JE)
            return error_set(
                error,
                "%s holds official results, which %s would replace: choose another --out, or add --again all",
                class->folder.path, reseeded ? "another seed" : "an unofficial run");
    return true;
}

static int grade_all(const struct request *request)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = open_leading_problem(request->problem, request->folder, &error);
    AUTO_LANGUAGES struct languages *languages = problem ? languages_load(request->languages, &error) : NULL;
    AUTO(download_close) struct download download = {0}, weights = {0};
    AUTO_CLASS struct class class = {0};
    AUTO_JSON cJSON *overrides = NULL;
    const enum box_tier tier = sandbox_tier(request->no_sandbox);
    if (problem && access(request->folder, R_OK) != 0)
        return print_failure("%s: %s", request->folder, strerror(errno));
    if (!languages || !grading_check_prepared(problem, &error) ||
        !output_check_place(request->out, MANAGED_NONE, &error) ||
        !class_create(request->out, FOLDER_CLASS, &class, &error) ||
        !result_folder_set_problem(&class.folder, problem, &error) || !check_terms(request, &class, &error) ||
        !take_settings(&class, request->settings, &error) ||
        !result_folder_read_rubric(&class.folder, NULL, RUBRIC_IN_FORCE, &error) ||
        !result_folder_check_edits(&class.folder, &error) ||
        !open_class_download(&class, request->folder, request->layout, languages, tier, &download, &error) ||
        !open_class_weights(&class, tier, &download, &weights, &error) ||
        !class_add_download(&class, &download, &error) || !check_again(&request->again, &class, &error) ||
        !open_class_overrides(&class, languages, &overrides, &error))
        return print_error(&error);
    if (!read_class_tables(&class, &error))
        return print_class_error(&error);
    class.folder.seed = request->seed.given ? request->seed.value : class.folder.seed;
    print_download(&download);
    if (!class_regrade(&class, &error))
        return print_error(&error);
    command_allow_many_files();
    print_progress(0, "0 of %zu", class.students.count);
    const struct class_grading grading = {
        .class = &class,
        .languages = languages,
        .tier = tier,
        .hidden = CSV_NAMES(request->folder, request->out, class_setting(&class, SETTING_WEIGHTS)),
        .games = (int)request->games,
        .jobs = (int)request->jobs,
        .again = request->again.words,
        .finished = show_student,
        .context = &class};
    const bool done =
        class_grade(&grading, &error) && result_folder_save(&class.folder, FOLDER_COMPLETE, &error);
    print_progress_end();
    if (!done)
        return print_failure("%s. What was saved is kept: run the same command again to go on.",
                             error.message);
    return (request->json ? print_json(class_to_json(&class)) : print_summary(&class)) ? class_status(&class)
                                                                                       : EXIT_ERROR;
}

int command_grade_all(int argc, char **argv)
{
    struct request request = {0};
    const struct option options[] = {
        {"out", "DIR", "where the grades, pages and results go; the same DIR resumes", .text = &request.out,
         .required = true},
        {"jobs", "N", "submissions at a time; by default one a core, as memory allows",
         .count = &request.jobs, .min = 1, .max = CLASS_JOB_LIMIT},
        {"again", "WHO", "run a student, a verdict or \"all\" even if kept; may be repeated",
         .list = &request.again},
        DOWNLOAD_OPTIONS(&request.layout, request.settings),
        {"starter", "FOLDER", "code that was handed out, which does not count as copied",
         .text = &request.settings[SETTING_STARTER]},
        TABLE_OPTIONS(request.settings),
        {"seed", "N", "the seed that all are graded with; by default a fresh one", .seed = &request.seed},
        {"games", "N", "play N games each, for a quick, unofficial trial", .count = &request.games, .min = 1,
         .max = PROBLEM_GAME_LIMIT},
        LANGUAGES_OPTION(&request.languages),
        {"no-sandbox", NULL, "run with the limits but no sandbox: never for students' code",
         .flag = &request.no_sandbox},
        {"json", NULL, "print the class as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = "grade-all",
        .synopsis = "PROBLEM FOLDER --out DIR [OPTIONS]",
        .about =
            "Grades a class, and writes grades.csv, a class page and a feedback page for each student.\n"
            "FOLDER has a folder, archive or source file for each student, or is a Canvas or Moodle "
            "download,\n"
            "zipped or not. Run it again to resume: only new and changed submissions are run. DIR remembers\n"
            "the options for weights, overrides, starter, lateness, marks and groups; \"none\" clears one.",
        .example = "tilejudge grade-all threes-1-environment submissions.zip --out project1",
        .options = options,
        .min_operands = 2,
        .max_operands = 2,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    request.problem = operands.words[0];
    request.folder = operands.words[1];
    const int status = grade_all(&request);
    argument_list_free(&request.again);
    return status;
}
