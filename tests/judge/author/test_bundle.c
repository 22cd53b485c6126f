#include <archive.h>
#include <archive_entry.h>

#include "judge/author/check.h"
#include "judge/author/starter.h"
#include "tests/support/unit.h"

TEST(a_zip_holds_the_starter)
{
    struct error error;
    AUTO_PROBLEM struct problem *problem = problem_load("problems/2048-play", &error);
    AUTO_BUNDLE struct bundle bundle = {0};
    AUTO_STRBUF struct strbuf zip = {0};
    assert_non_null(problem);
    assert_true(starter_make(problem, "c++", &bundle, &error));
    assert_true(bundle_zip(&bundle, "top", &zip, &error));

    struct archive *reader = archive_read_new();
    archive_read_support_format_zip(reader);
    assert_int_equal(archive_read_open_memory(reader, zip.data, zip.length), ARCHIVE_OK);
    struct archive_entry *entry;
    FOREACH_ELEMENT (file, &bundle) {
        char path[64], content[1 << 14];
        snprintf(path, sizeof path, "top/%s", file->path);
        assert_int_equal(archive_read_next_header(reader, &entry), ARCHIVE_OK);
        assert_string_equal(archive_entry_pathname(entry), path);
        assert_int_equal(archive_read_data(reader, content, sizeof content), file->content.length);
        assert_memory_equal(content, file->content.data, file->content.length);
    }
    assert_int_equal(bundle.count, 5);
    assert_int_equal(archive_read_next_header(reader, &entry), ARCHIVE_EOF);
    archive_read_free(reader);
}

TEST(the_files_are_checked_with_no_languages)
{
    AUTO_CHECK_REPORT struct check_report report = {0};
    assert_true(
        problem_check(&(struct check_request){"problems/threes-4-improve", .depth = CHECK_FILES}, &report));
    AUTO_JSON cJSON *json = check_report_to_json(&report);
    assert_true(cJSON_IsTrue(json_get(json, "passed")));
    assert_int_equal(cJSON_GetArraySize(json_get(json, "starters")), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zip_holds_the_starter),
        cmocka_unit_test(the_files_are_checked_with_no_languages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
