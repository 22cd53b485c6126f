/* tilejudge export canvas, and export moodle. */
#include "judge/cli/class/commands.h"
#include "judge/cli/command.h"
#include "judge/cli/output.h"
#include "judge/cli/print.h"
#include "judge/course/gradebook.h"
#include "judge/course/groups.h"
#include "judge/course/overview.h"
#include "judge/course/views.h"
#include "judge/support/checksums.h"
#include "validator/support/file.h"
#include "validator/support/text.h"

struct sheet_request {
    const char *folder, *sheet, *out, *new_column, *encoding, *groups;
    struct gradebook_request gradebook;
    bool scale, no_scale, unofficial, json;
};

static bool check_class(const struct sheet_request *request, const struct class *class, struct error *error)
{
    if (!result_folder_check_state(&class->folder, FOLDER_COMPLETE, error))
        return false;
    FOREACH_STUDENT (student, class)
        if (!request->unofficial && !check_official(&student->result, student->id, error))
            return false;
    return true;
}

static bool print_report(const struct sheet_request *request, const struct gradebook_report *report)
{
    if (request->json)
        return print_json(gradebook_report_to_json(report));
    AUTO_STRBUF struct strbuf out = {0};
    write_notes(&out, "Note:", &report->notes);
    write_notes(&out, "Left as it was:", &report->ungraded);
    write_notes(&out, "Not in the file, so enter by hand:", &report->unmatched);
    strbuf_printf(&out, "Filled %zu grade%s into \"%s\", and wrote ", report->filled,
                  text_plural(report->filled), strbuf_text(&report->column));
    text_add_line(&out, request->out);
    strbuf_add_char(&out, '\n');
    return print_text(&out);
}

/* An export has CRLF, and most have a byte order mark, so the site's own file with these headings does not
 * pass for one.
 */
static bool has_same_headings(const struct output *output, const struct strbuf *start)
{
    const char *text = strbuf_text(output->context);
    return strncmp(strbuf_text(start), text, strcspn(text, "\n") + 1) == 0;
}

typedef VEC(struct gradebook_line) line_list;

/* A line for each member of a group, unless Moodle's worksheet itself says who is in its groups. */
static void list_lines(const struct class *class, const struct csv *sheet, line_list *lines)
{
    struct student_columns who;
    struct error later;
    const bool has_groups =
        student_columns_find(sheet, NULL, &who, &later) && who.site == SITE_MOODLE && who.group >= 0;
    FOREACH_STUDENT (student, class) {
        const struct result *result = &student->result;
        struct gradebook_line line = {.person = student_person(student),
                                      .grade = result_final_grade(result),
                                      .comment = strbuf_text(&result->message),
                                      .unmarked =
                                          result->verdict != VERDICT_JE && marks_pending(&result->marks)};
        if (!student->members || (has_groups && student->site == SITE_MOODLE &&
                                  student_names_equal(student->name, student_group(student)))) {
            if (!student->builtin)
                vec_push(lines, line);
            continue;
        }
        line.is_member = true;
        FOREACH_MEMBER (member, student) {
            line.person = member_person(member);
            vec_push(lines, line);
        }
    }
}

static int fill_sheet(struct sheet_request *request)
{
    struct error error;
    AUTO_CLASS struct class class = {0};
    AUTO_CSV struct csv sheet = {.charset = request->encoding};
    if (!class_open(request->folder, &class, &error) || !check_class(request, &class, &error))
        return print_error(&error);
    if (!csv_read_file(request->sheet, &sheet, &error))
        return print_class_error(&error);
    if (request->groups && !(result_folder_set(&class.folder, SETTING_GROUPS, request->groups, &error) &&
                             groups_apply(&class, &error)))
        return print_error(&error);
    AUTO_VEC line_list lines = {0};
    list_lines(&class, &sheet, &lines);
    if (lines.failed)
        return print_failure("out of memory");
    struct gradebook_request gradebook = request->gradebook;
    gradebook.lines = lines.item;
    gradebook.count = lines.count;
    gradebook.full_marks = class.students.item->result.marks.full;
    gradebook.add_column = request->new_column;
    gradebook.column = request->new_column ?: gradebook.column;
    gradebook.scale = request->scale ? SCALE_TO_COLUMN : request->no_scale ? SCALE_NEVER : SCALE_REFUSE;
    AUTO_STRBUF struct strbuf out = {0};
    AUTO(gradebook_report_free) struct gradebook_report report = {0};
    if (!gradebook_fill(&sheet, &gradebook, &out, &report, &error))
        return print_failure("%s: %s%s", request->sheet, error.message,
                             error.code == ERROR_CHOOSE_SCALE    ? ", with --scale or --no-scale"
                             : error.code == ERROR_CHOOSE_COLUMN ? ". See --column and --new-column."
                                                                 : "");
    const struct output output = {request->out,
                                  "--out",
                                  "an export with the same columns",
                                  has_same_headings,
                                  .context = &out,
                                  .inputs = {request->sheet, class_setting(&class, SETTING_TIMES),
                                             class_setting(&class, SETTING_EXTENSIONS),
                                             class_setting(&class, SETTING_MARKS),
                                             class_setting(&class, SETTING_GROUPS)}};
    if (!output_check(&output, &error) || !file_replace(request->out, out.data, out.length, &error))
        return print_error(&error);
    views_note_unproven(&class, &report.notes);
    overview_note_unloaded(&class, &report.notes);
    string_list_add_all(&report.notes, &class.folder.notes);
    enum checksum_state grades;
    if (checksums_state(class.folder.path, GRADES_FILE, &grades, &error) && grades == CHECKSUM_EDITED)
        string_list_add(&report.notes, "Your edits to " GRADES_FILE
                                       " are not exported: the grades come from the kept results.");
    return !print_report(request, &report)             ? EXIT_ERROR
           : report.unmatched.count || report.unmarked ? EXIT_REJECTED
                                                       : EXIT_ACCEPTED;
}

int command_export_sheet(int argc, char **argv)
{
    const bool canvas = strcmp(argv[0], "canvas") == 0;
    struct sheet_request request = {.gradebook.site = canvas ? SITE_CANVAS : SITE_MOODLE};
    const struct option options[] = {
        {"out", "FILE", "the file to import", .text = &request.out, .required = true},
        {"column", "NAME", "the column for the grades, if there are several; a part of its name will do",
         .text = &request.gradebook.column},
        {"new-column", "NAME", "add a column for them", .text = &request.new_column},
        {"id-column", "NAME", "the column that names students, if it is not a usual one",
         .text = &request.gradebook.id_column},
        {"groups", "CSV", "each student's \"group\", if the folder does not know them",
         .text = &request.groups},
        {"scale", NULL, "scale grades to what the column is out of", .flag = &request.scale},
        {"no-scale", NULL, "write grades as they are, whatever it is out of", .flag = &request.no_scale},
        {"encoding", "NAME", "of the CSV file if it is not UTF-8, such as BIG5", .text = &request.encoding},
        {"unofficial", NULL, "export even the grades of a trial", .flag = &request.unofficial},
        {"json", NULL, "print the report as one line of JSON", .flag = &request.json},
        {0},
    };
    const struct usage usage = {
        .command = canvas ? "export canvas" : "export moodle",
        .synopsis = "DIR CSV --out FILE [OPTIONS]",
        .about =
            canvas
                ? "Fills the grades of a class or a tournament into a copy of Canvas's gradebook export.\n"
                  "Students who have no row are listed, and the exit status is then 1."
                : "Fills the grades of a class or a tournament into a copy of Moodle's grading worksheet or\n"
                  "gradebook export. Students who have no row are listed, and the exit status is then 1.",
        .example = canvas
                       ? "tilejudge export canvas project1 Grades.csv --column \"Project 1\" --out upload.csv"
                       : "tilejudge export moodle project1 worksheet.csv --out upload.csv",
        .options = options,
        .min_operands = 2,
        .max_operands = 2,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    if (request.scale && request.no_scale)
        return options_misuse(&usage, "give --scale or --no-scale, not both");
    if (request.new_column && request.gradebook.column)
        return options_misuse(&usage, "give --column or --new-column, not both");
    request.folder = operands.words[0];
    request.sheet = operands.words[1];
    return fill_sheet(&request);
}
