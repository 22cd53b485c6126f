#include "judge/course/datetime.h"

#include <time.h>

#include "tests/support/unit.h"

/* "FIRST to LAST" in UTC, or the error. */
static const char *read_in(const char *text, const char *zone_name, enum date_order order)
{
    static struct error out;
    AUTO_ZONE struct zone *zone = zone_name ? zone_load(zone_name, &out) : NULL;
    struct datetime times;
    if (datetime_parse(text, zone, order, &times, &out))
        error_format(&out, "%.19s to %.19s", datetime_write(times.first, NULL).text,
                     datetime_write(times.last, NULL).text);
    return out.message;
}

TEST(zones_agree_with_the_c_library)
{
    static const char *const names[] = {"Asia/Taipei",  "America/New_York", "Europe/Dublin",
                                        "America/Nuuk", "America/Santiago", "Australia/Lord_Howe",
                                        "Asia/Kolkata", "Africa/Casablanca"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct error error;
        AUTO_ZONE struct zone *zone = zone_load(names[i], &error);
        assert_non_null(zone);
        setenv("TZ", names[i], 1);
        tzset();
        /* A year from the table and a year from the rule, on both sides of every half hour. */
        for (int year = 2026; year <= 2041; year += 15)
            for (int64_t step = 0; step < 366 * 96; step++) {
                const time_t time = zone_day_start(year, 1, 1) + step / 2 * 1800 - step % 2;
                assert_int_equal(zone_offset(zone, time), localtime_r(&time, &(struct tm){0})->tm_gmtoff);
            }
    }
}

TEST(one_minute_in_many_spellings)
{
    static const char *const forms[] = {
        "2026-10-23 23:59",
        "2026-10-23T15:59Z",
        "2026-10-23 08:59 -0700",
        "2026-10-23 11:59 America/New_York",
        "2026/10/23 11:59 PM GMT+8",
        "Friday, 23 October 2026, 11:59\u202FPM",
        "Oct 23rd, 2026 at 11:59pm",
        "23.10.2026 23:59",
        "10/23/26 23:59",
        "23-Oct-26 23:59",
        "2026-10-23-23:59",
        "2026. 10. 23. 23:59",
        "2026-10-23 Fri 23:59 PM",
        "11:59 pm, Fri. 23 Oct. 2026",
        "2026-10-23 12:29 UTC-3:30",
        "23/10/2026 11:59 p.m.",
        "2026/10/23 \u4E0B\u5348 11:59",
        "2026\u5E74 10\u6708 23\u65E5(\u4E94) 23:59",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_string_equal(read_in(forms[i], "Asia/Taipei", DATES_UNKNOWN),
                            "2026-10-23 15:59:00 to 2026-10-23 15:59:59");
    assert_string_equal(read_in("2018-07-01T14:22:32.365935-07:00", NULL, DATES_UNKNOWN),
                        "2018-07-01 21:22:32 to 2018-07-01 21:22:32");
    assert_contains(read_in("Sat Oct 3 23:59:07 2026 +0800", NULL, DATES_UNKNOWN), "2026-10-03 15:59:07 to");
    assert_contains(read_in("2026-10-03T24:00:00Z", NULL, DATES_UNKNOWN), "2026-10-04 00:00:00 to");
    assert_contains(read_in("3.10.70", "UTC", DATES_UNKNOWN), "2070-10-03 00:00:00 to");
    assert_contains(read_in("3 Oct 2026 12 am", "UTC", DATES_UNKNOWN), "2026-10-03 00:00:00 to");
    assert_contains(read_in("3/10/2026", "UTC", DATES_DAY_FIRST),
                    "2026-10-03 00:00:00 to 2026-10-03 23:59:59");
    assert_contains(read_in("3/10/2026", "UTC", DATES_MONTH_FIRST), "2026-03-10 00:00:00 to");
    assert_string_equal(datetime_zone_name("2026-10-03 Asia/Taipei"), "Asia/Taipei");
}

TEST(doubt_is_refused_or_goes_to_the_student)
{
    assert_contains(read_in("3/10/2026 10:00", "UTC", DATES_UNKNOWN), "day or the month first");
    assert_contains(read_in("2026-02-29", "UTC", DATES_UNKNOWN), "not a date");
    assert_contains(read_in("2026-10-03 23:59", NULL, DATES_UNKNOWN), "no time zone");
    assert_contains(read_in("2026-10-03 23:59 CST", NULL, DATES_UNKNOWN), "unknown time zone \"CST\"");
    assert_contains(read_in("2026-10-03 23:59 Asia/../UTC", NULL, DATES_UNKNOWN), "unknown time zone");
    assert_contains(read_in("2026-03-08 02:30", "America/New_York", DATES_UNKNOWN), "put forward");
    assert_string_equal(read_in("2026-11-01 01:30", "America/New_York", DATES_UNKNOWN),
                        "2026-11-01 05:30:00 to 2026-11-01 06:30:59");
    static const char *const nonsense[] = {"",
                                           "46298.5",
                                           "Oct 3",
                                           "2026-10-03 25:00",
                                           "2026-10-03 9",
                                           "October 2026",
                                           "2026-10-45",
                                           "2026-10-03 23:5",
                                           "2026-10-03 23:75",
                                           "2026-10-03 13:00 AM",
                                           "1969-12-31",
                                           "3/10/6",
                                           "2026-10-03 23:59 (Asia/Taipei)",
                                           "soon"};
    for (size_t i = 0; i < COUNT_OF(nonsense); i++)
        assert_contains(read_in(nonsense[i], "UTC", DATES_UNKNOWN), "is not a time");
}

TEST(only_an_ambiguous_date_has_its_code)
{
    struct error error;
    struct datetime times;
    assert_false(datetime_parse("3/10/2026 10:00Z", NULL, DATES_UNKNOWN, &times, &error));
    assert_int_equal(error.code, ERROR_AMBIGUOUS_DATE);
    assert_false(datetime_parse("23/10/2026 10:00Z", NULL, DATES_MONTH_FIRST, &times, &error));
    assert_int_equal(error.code, ERROR_OTHER);
    assert_contains(error.message, "not a date with the month first");
    assert_true(datetime_parse("3/3/2026 10:00Z", NULL, DATES_UNKNOWN, &times, &error));
}

TEST(a_name_is_a_zone_of_the_database_or_an_offset)
{
    static const char *const names[] = {"",
                                        "Asia",
                                        "CST8",
                                        "+15",
                                        "+08:00:30",
                                        "UTC+",
                                        "leapseconds",
                                        "right/UTC",
                                        "/usr/share/zoneinfo/UTC",
                                        ":Asia/Taipei",
                                        "../zoneinfo/UTC"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct error error;
        assert_null(zone_load(names[i], &error));
        assert_contains(error.message, "unknown time zone");
    }
}

TEST(an_extension_keeps_the_time_of_day)
{
    struct error error;
    AUTO_ZONE struct zone *zone = zone_load("Europe/Berlin", &error);
    struct datetime due;
    assert_true(datetime_parse("2026-10-24 23:59", zone, DATES_UNKNOWN, &due, &error));
    assert_string_equal(datetime_write(datetime_add_days(due.last, 2, zone), zone).text,
                        "2026-10-26 23:59:59 +01:00");
    assert_true(datetime_days_late(due.last, due.last, zone) == 0);
    assert_true(datetime_days_late(due.last + DAY_SECONDS * 3 / 2, due.last, NULL) == 1.5);
}

static double days_late_in_new_york(const char *due_text, const char *handed_in_text)
{
    struct error error;
    AUTO_ZONE struct zone *zone = zone_load("America/New_York", &error);
    struct datetime due, handed_in;
    assert_true(datetime_parse(due_text, zone, DATES_UNKNOWN, &due, &error));
    assert_true(datetime_parse(handed_in_text, zone, DATES_UNKNOWN, &handed_in, &error));
    return datetime_days_late(handed_in.first, due.last, zone);
}

TEST(a_day_of_lateness_is_a_calendar_day)
{
    assert_true(days_late_in_new_york("2017-11-04 20:00:00", "2017-11-05 19:30") == 24.5 / 25);
    assert_true(days_late_in_new_york("2017-11-04 20:00:00", "2017-11-05 20:00") == 1);
    assert_true(days_late_in_new_york("2017-11-04 20:00:00", "2017-11-05 20:00:01") > 1);
    assert_true(days_late_in_new_york("2017-11-04 20:00:00", "2017-12-05 08:00") == 30.5);
    assert_true(days_late_in_new_york("2017-03-11 20:00:00", "2017-03-12 20:00") == 1);
    assert_true(days_late_in_new_york("2017-03-11 20:00:00", "2017-03-12 20:30") > 1);
    /* The clocks show an earlier time, but it is late. */
    assert_true(days_late_in_new_york("2017-11-05 01:30:00 -04:00", "2017-11-05 01:10 -05:00") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zones_agree_with_the_c_library),
        cmocka_unit_test(one_minute_in_many_spellings),
        cmocka_unit_test(doubt_is_refused_or_goes_to_the_student),
        cmocka_unit_test(only_an_ambiguous_date_has_its_code),
        cmocka_unit_test(a_name_is_a_zone_of_the_database_or_an_offset),
        cmocka_unit_test(an_extension_keeps_the_time_of_day),
        cmocka_unit_test(a_day_of_lateness_is_a_calendar_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
