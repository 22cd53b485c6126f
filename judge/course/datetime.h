/* Times as people and course sites write them, and lateness. All of it is safe on any thread. */
#pragma once

#include "judge/course/zone.h"

/* How to read 3/10/2026. */
enum date_order {
    DATES_UNKNOWN, /* such a date is refused, unless only one reading is a date */
    DATES_DAY_FIRST,
    DATES_MONTH_FIRST,
};

/*
 * The Unix times that a text covers: "23:59" is a whole minute, a date alone is a whole day, and a time that
 * the clocks show twice reaches over both. Take `last` for a due time and `first` for a submission, so
 * that every doubt is settled in the student's favour.
 */
struct datetime {
    int64_t first, last;
};

/*
 * Reads "2026-10-03 23:59 Asia/Taipei", "2026-10-03T23:59:00.0+08:00", "Saturday, 3 October 2026, 11:59 PM",
 * "3.10.2026 23:59" and the like. `zone` is for a text that names none; if it is NULL, that is an error.
 * A date that needs an `order` and has none fails with ERROR_AMBIGUOUS_DATE. A text has at most 200 bytes.
 */
bool datetime_parse(const char *text, const struct zone *zone, enum date_order order, struct datetime *times,
                    struct error *error);

/* The zone that the text ends with, for zone_load; or NULL. It points into the text. */
const char *datetime_zone_name(const char *text);

struct datetime_text {
    char text[48];
};

/* "2026-10-03 23:59:59 +08:00", which datetime_parse reads back. NULL is UTC. */
struct datetime_text datetime_write(int64_t time, const struct zone *zone);

/* `days` later by the zone's clocks, so that 23:59 stays 23:59 when summer time ends. */
int64_t datetime_add_days(int64_t time, double days, const struct zone *zone);

/*
 * What a rubric sees: 0 if on time, and otherwise the days past the due time, with their fraction. A day ends
 * when the zone's clocks show the due time again, so it has 23 or 25 hours when the clocks change. NULL is
 * UTC.
 */
double datetime_days_late(int64_t handed_in, int64_t due, const struct zone *zone);
