#include "judge/course/gradebook.h"

#include <math.h>

#include "tests/support/unit.h"

#define CANVAS                                                                                               \
    "Student,ID,SIS User ID,SIS Login ID,Section,Project 1 (501),Project 10 (502),Current Score\n"           \
    ",,,,,Manual Posting,,\n"                                                                                \
    "    Points Possible,,,,,100.00,10.00,(read only)\n"                                                     \
    "\"One, S\",11,516001,s001@example.edu,A,,,\n"                                                           \
    "\"Two, S\",12,516002,s002@example.edu,A,70.00,,\n"                                                      \
    "\"Two, S\",13,516003,s003@example.edu,A,EX,,\n"

#define WORKSHEET                                                                                            \
    "Identifier,\"Full name\",\"Email address\",Group,Grade,\"Maximum Grade\",\"Feedback comments\"\n"       \
    "\"Participant 7\",\"S One\",s001@example.edu,,,100.00,\n"                                               \
    "\"Participant 8\",\"S Two\",s002@example.edu,,,100.00,See me\n"                                         \
    "\"Participant 9\",\"S Three\",s003@example.edu,Team A,,100.00,\n"

#define LINES(...)                                                                                           \
    .lines = (const struct gradebook_line[]){__VA_ARGS__},                                                   \
    .count = sizeof((const struct gradebook_line[]){__VA_ARGS__}) / sizeof(struct gradebook_line)
#define LINE(id_, name_, site_, grade_)                                                                      \
    {                                                                                                        \
        .person = {.id = (id_), .name = (name_), .site = (site_)}, .grade = (grade_), .comment = "a <b>"     \
    }
#define FILL(sheet, ...) fill(sheet, (struct gradebook_request){.full_marks = 100, __VA_ARGS__})

/* The file and then the report, or the error. */
static const char *fill(const char *text, struct gradebook_request request)
{
    static struct error all;
    AUTO_CSV struct csv sheet = {0};
    AUTO_STRBUF struct strbuf out = {0};
    AUTO(gradebook_report_free) struct gradebook_report report = {0};
    assert_true(csv_parse(text, strlen(text), &sheet, &all));
    if (gradebook_fill(&sheet, &request, &out, &report, &all)) {
        AUTO_JSON cJSON *json = gradebook_report_to_json(&report);
        json_print(&out, json);
        error_format(&all, "%s", out.data);
    }
    return all.message;
}

TEST(canvas_rows_are_found_by_any_id_and_nobody_is_dropped)
{
    const char *out = FILL(CANVAS, .site = SITE_CANVAS, .column = "project 1",
                           LINES(LINE("0516001", NULL, SITE_NONE, 89.5), LINE("12", "twos", SITE_CANVAS, 60),
                                 LINE("S003", NULL, SITE_NONE, 50), LINE("s404", NULL, SITE_NONE, 40)));
    assert_contains(out, "\r\n,,,,,Manual Posting,,\r\nPoints Possible,,,,,100.00,10.00,(read only)\r\n"
                         "\"One, S\",11,516001,s001@example.edu,A,89.50,,\r\n"
                         "\"Two, S\",12,516002,s002@example.edu,A,60.00,,\r\n"
                         "\"Two, S\",13,516003,s003@example.edu,A,EX,,\r\n");
    assert_contains(
        out, "\"filled\":2,\"unmatched\":[\"s404: 40.00\"],\"ungraded\":[\"Two, S (516003): excused\"]");
    assert_contains(out, "60.00 replaces 70.00");
}

TEST(a_name_counts_only_where_it_fits_one_row_and_no_id_says_otherwise)
{
    const char *out = FILL(CANVAS, .site = SITE_CANVAS, .column = "(501)",
                           LINES(LINE("12", "S One", SITE_MOODLE, 10), LINE("S Two", NULL, SITE_NONE, 20)));
    assert_contains(out, "s001@example.edu,A,10.00");
    assert_contains(out, "s002@example.edu,A,70.00");
    assert_contains(out, "S Two: 20.00 (several rows would fit)");
    assert_contains(out, "taken to be S One (12)");
    assert_contains(
        FILL(CANVAS, .site = SITE_CANVAS, .column = "(501)", LINES(LINE("99", "ones", SITE_CANVAS, 1))),
        "none of the 1 graded");
}

TEST(the_column_and_its_scale_are_never_guessed)
{
#define ONE .site = SITE_CANVAS, LINES(LINE("11", NULL, SITE_CANVAS, 85))
    assert_contains(FILL(CANVAS, ONE), "It has \"Project 1 (501)\" and \"Project 10 (502)\"");
    assert_contains(FILL(CANVAS, ONE, .column = "Quiz"), "there is no column");
    assert_contains(FILL(CANVAS, ONE, .column = "Project 10"), "out of 10 and the rubric out of 100");
    assert_contains(FILL(CANVAS, ONE, .column = "Project 10", .scale = SCALE_TO_COLUMN), "A,,8.50,\r\n");
    assert_contains(FILL(CANVAS, ONE, .column = "Project 10", .scale = SCALE_NEVER), "A,,85.00,\r\n");
    const char *out = FILL(CANVAS, ONE, .column = "Quiz", .add_column = true);
    assert_contains(out, "Current Score,Quiz\r\n");
    assert_contains(out, "(read only),100.00\r\n\"One, S\",11,516001,s001@example.edu,A,,,,85.00\r\n");
    assert_contains(FILL("Student,ID,Section,P (1)\nS,11.0,A,\n", ONE), "S,11.0,A,85.00");
    assert_contains(FILL(WORKSHEET, ONE), "not Canvas's export");
    assert_contains(FILL("Student;ID;Section;P (1)\nPoints Possible;;;100,00\nOne, S;11;A;\n", ONE),
                    "\"One, S\";11;A;\"85,00\"\r\n");
}

TEST(moodle_gets_grades_in_range_and_comments_as_text)
{
    const char *out = FILL(WORKSHEET, .site = SITE_MOODLE,
                           LINES(LINE("7", "S One", SITE_MOODLE, 104), LINE("8", "S Two", SITE_MOODLE, NAN),
                                 LINE("55", "Team A", SITE_MOODLE, 30)));
    assert_contains(out, "s001@example.edu,,100.00,100.00,\"[tilejudge] a &#60;b&#62;\"\r\n");
    assert_contains(out, "s002@example.edu,,,100.00,See me\r\n");
    assert_contains(out, "Team A,30.00,");
    assert_contains(out, "104.00 is written as 100");
    assert_contains(out, "has no grade yet");
    assert_contains(
        FILL("First name,Last name,ID number,Email address,Assignment: P1 (Real),Course total (Real)\n"
             "S,One,7,a@example.edu,-,-\n=S,Two,8,b@example.edu,-,-\n",
             .site = SITE_MOODLE, LINES(LINE("8", "S One", SITE_MOODLE, 42))),
        "S,One,7,a@example.edu,42.00,-\r\n'=S,Two,8,b@example.edu,-,-\r\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(canvas_rows_are_found_by_any_id_and_nobody_is_dropped),
        cmocka_unit_test(a_name_counts_only_where_it_fits_one_row_and_no_id_says_otherwise),
        cmocka_unit_test(the_column_and_its_scale_are_never_guessed),
        cmocka_unit_test(moodle_gets_grades_in_range_and_comments_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
