#include "judge/pages/chart.h"
#include "judge/pages/page.h"
#include "tests/support/unit.h"

TEST(strings_stay_text)
{
    AUTO_STRBUF struct strbuf out = {0};
    html_add(&out, "<a title=\"%s\">%.*s</a>", "\"'&\033[31m\xff", 3, "<b>more");
    assert_string_equal(out.data, "<a title=\"&#34;&#39;&#38;\xef\xbf\xbd\">&#60;b&#62;</a>");
}

TEST(numbers_are_as_printf_writes_them)
{
    AUTO_STRBUF struct strbuf out = {0};
    html_add(&out, "%+d %02u %lu %zu %ld %.1f%%", -3, 7U, UINT64_MAX, (size_t)5, -9L, 2.26);
    assert_string_equal(out.data, "-3 07 18446744073709551615 5 -9 2.3%");
    assert_string_equal(html_count(999).text, "999");
    assert_string_equal(html_count(1234567890123).text, "1,234,567,890,123");
}

TEST(a_conversion_that_could_let_markup_through_fails)
{
    AUTO_STRBUF struct strbuf character = {0}, padded = {0};
    html_add(&character, "%c", '<');
    html_add(&padded, "%5s", "<");
    assert_true(character.failed && padded.failed);
}

TEST(linked_assets_can_be_served_and_leave_nothing_inline)
{
    AUTO_STRBUF struct strbuf out = {0};
    const struct page page = {"<title>", "/assets/", true,
                              .extra = (struct page_asset[]){{"own.js", "own()"}, {0}}};
    page_begin(&out, &page);
    page_end(&out, &page);
    assert_contains(out.data, "<script src=\"/assets/viewer.js\"></script>\n<script src=\"/assets/own.js\">");
    assert_contains(out.data, "<link rel=\"stylesheet\" href=\"/assets/page.css\">");
    assert_null(strstr(out.data, "<script>"));
    assert_null(strstr(out.data, "<style>"));
    assert_contains(page_find_asset("viewer.js")->text, "class Viewer");
    assert_contains(page_asset_type(page_find_asset("page.css")), "text/css");
    assert_null(page_find_asset("../page.css"));
}

TEST(a_histogram_keeps_its_counts_as_it_widens)
{
    struct histogram histogram = {0};
    for (uint64_t value = 0; value < 3000; value++)
        histogram_add(&histogram, value);
    histogram_add(&histogram, 29999);
    AUTO_STRBUF struct strbuf out = {0};
    chart_histogram(&out, &histogram, "game");
    assert_contains(out.data, ">0 to 999: 1,000 games<");
    assert_contains(out.data, ">2,000 to 2,999: 1,000 games<");
    assert_contains(out.data, ">29,000 to 29,999: 1 game<");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_stay_text),
        cmocka_unit_test(numbers_are_as_printf_writes_them),
        cmocka_unit_test(a_conversion_that_could_let_markup_through_fails),
        cmocka_unit_test(linked_assets_can_be_served_and_leave_nothing_inline),
        cmocka_unit_test(a_histogram_keeps_its_counts_as_it_widens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
