/*
 * A text is: [weekday] DATE [CLOCK] [ZONE], where the clock may also come before the date. The date and the
 * clock are each read by the first strptime format that fits. Names are English: the judge sets no locale.
 */
#include "judge/course/datetime.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <time.h>

enum {
    TEXT_LIMIT = 200
};

/* A space in a format stands for any number of spaces, or none. %Y at the end also takes two digits. */
static const struct date_format {
    const char *format;
    enum date_order order; /* the one that it is limited to, if any */
} date_formats[] = {
    {"%Y-%m-%d", DATES_UNKNOWN},
    {"%Y/%m/%d", DATES_UNKNOWN},
    {"%Y.%m.%d.", DATES_UNKNOWN},
    {"%Y.%m.%d", DATES_UNKNOWN},
    {"%Y \u5E74%m \u6708%d \u65E5", DATES_UNKNOWN}, /* Chinese and Japanese */
    {"%Y-%b-%d", DATES_UNKNOWN},
    {"%Y %b %d", DATES_UNKNOWN},
    {"%d %b %Y", DATES_UNKNOWN},
    {"%d %b. %Y", DATES_UNKNOWN},
    {"%d. %b %Y", DATES_UNKNOWN},
    {"%d-%b-%Y", DATES_UNKNOWN},
    {"%d/%b/%Y", DATES_UNKNOWN},
    {"%b %d %H:%M:%S %Y", DATES_UNKNOWN}, /* git log */
    {"%b %d %Y", DATES_UNKNOWN},
    {"%b. %d %Y", DATES_UNKNOWN},
    {"%b-%d-%Y", DATES_UNKNOWN},
    {"%b/%d/%Y", DATES_UNKNOWN},
    {"%d/%m/%Y", DATES_DAY_FIRST},
    {"%d-%m-%Y", DATES_DAY_FIRST},
    {"%d.%m.%Y", DATES_DAY_FIRST},
    {"%m/%d/%Y", DATES_MONTH_FIRST},
    {"%m-%d-%Y", DATES_MONTH_FIRST},
    {"%m.%d.%Y", DATES_MONTH_FIRST},
};

static const struct clock_format {
    const char *format;
    int span;        /* the seconds that such a time covers */
    int hour;        /* if the format does not read it */
    bool needs_half; /* is a time only with AM or PM */
} clock_formats[] = {
    {"%H:%M:%S", .span = 1},
    {"%H:%M", .span = 60},
    {"24:00:00", .span = 1, .hour = 24},
    {"24:00", .span = 60, .hour = 24},
    {"%H", .span = 60, .needs_half = true},
};

/* The last of each is Chinese, which puts it before the clock. */
static const char *const morning[] = {"am", "a.m.", "\u4E0A\u5348", NULL};
static const char *const afternoon[] = {"pm", "p.m.", "\u4E0B\u5348", NULL};
static const char *const before_clock[] = {"T", "at", "- ", NULL};

/* What a text says, before a time zone is applied. */
struct reading {
    struct tm date;
    bool dotted;      /* as in 3.10.2026 */
    int clock;        /* seconds since midnight */
    int span;         /* the seconds that the clock covers; 0 if there is no clock */
    const char *zone; /* points into the text; or NULL */
};

/* Overwrites what the formats leave out. The text keeps its length. Browsers write the no-break spaces. */
static void simplify(char *text)
{
    static const char *const changes[][2] = {{",", " "},         {"\u00A0", "  "},    {"\u202F", "   "},
                                             {"1st", "1  "},     {"2nd", "2  "},      {"3rd", "3  "},
                                             {"th ", "   "},     {"Sept ", "Sep  "},  {"Sept.", "Sep. "},
                                             {"Tues ", "Tue  "}, {"Thurs ", "Thu   "}};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        for (char *at = text; (at = strstr(at, changes[i][0]));)
            at = mempcpy(at, changes[i][1], strlen(changes[i][1]));
}

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " \t");
}

static const char *skip_weekday(const char *at)
{
    const char *end = strptime(at, " %a", &(struct tm){0});
    return end && !isalpha((unsigned char)*end) ? end + (*end == '.') : at;
}

/* Moves past one of the words, if it comes next and is not the start of a longer word. */
static bool skip_word(const char **at, const char *const *words)
{
    for (const char *start = skip_spaces(*at); *words; words++) {
        const size_t length = strlen(*words);
        if (strncasecmp(start, *words, length) == 0 && !isalpha((unsigned char)start[length])) {
            *at = start + length;
            return true;
        }
    }
    return false;
}

/* strptime, but it neither stops inside a number nor takes "23:5" or a leap second. */
static const char *match(const char *text, const char *format, struct tm *fields)
{
    *fields = (struct tm){0};
    const char *end = strptime(text, format, fields);
    if (!end || *end == ':' || (isdigit((unsigned char)end[-1]) && isdigit((unsigned char)*end)))
        return NULL;
    for (const char *at = text; at < end; at++)
        if (*at == ':' && strspn(at + 1, "0123456789") != 2)
            return NULL;
    return fields->tm_sec < 60 ? end : NULL;
}

/* Makes 26 into 2026. The year must be all of the last number: "Oct 2026" is not the 20th of October 26. */
static bool complete_year(const char *text, const char *end, struct tm *date)
{
    const char *start = end;
    while (start > text && isdigit((unsigned char)start[-1]))
        start--;
    const bool whole = atoi(start) == date->tm_year + 1900;
    date->tm_year += end - start == 2 ? 2000 : 0;
    return whole;
}

static bool read_date(const char **at, enum date_order order, struct reading *reading)
{
    const char *start = skip_spaces(skip_weekday(*at));
    for (const struct date_format *form = date_formats; form < date_formats + COUNT_OF(date_formats);
         form++) {
        struct tm date;
        const char *end = !form->order || form->order == order ? match(start, form->format, &date) : NULL;
        const bool year_last = strncmp(form->format, "%Y", 2) != 0;
        if (!end || (year_last && !complete_year(start, end, &date)) || date.tm_year + 1900 < 1970)
            continue;
        if (strstr(form->format, "%S")) {
            reading->clock = date.tm_hour * 3600 + date.tm_min * 60 + date.tm_sec;
            reading->span = 1;
        }
        reading->date = date;
        reading->dotted = form->order && strchr(form->format, '.');
        *at = end;
        return true;
    }
    return false;
}

/* If no clock comes next, it changes nothing and is false. */
static bool read_clock(const char **at, struct reading *reading)
{
    const char *start = *at;
    const bool am_first = skip_word(&start, morning), pm_first = !am_first && skip_word(&start, afternoon);
    for (const struct clock_format *form = clock_formats; form < clock_formats + COUNT_OF(clock_formats);
         form++) {
        struct tm clock;
        const char *end = match(skip_spaces(start), form->format, &clock);
        if (!end)
            continue;
        if (form->span == 1 && *end == '.') /* a fraction of a second */
            end += 1 + strspn(end + 1, "0123456789");
        const bool am = am_first || (!pm_first && skip_word(&end, morning));
        const bool pm = pm_first || (!am && skip_word(&end, afternoon));
        int hour = form->hour ?: clock.tm_hour;
        if ((form->needs_half && !am && !pm) || (am && hour > 12))
            return false;
        if ((am || pm) && hour <= 12)
            hour = hour % 12 + (pm ? 12 : 0);
        reading->clock = hour * 3600 + clock.tm_min * 60 + clock.tm_sec;
        reading->span = form->span;
        *at = end;
        return true;
    }
    return false;
}

static bool read_text(const char *text, enum date_order order, struct reading *reading)
{
    char simple[TEXT_LIMIT + 1];
    *reading = (struct reading){0};
    if (snprintf(simple, sizeof simple, "%s", text) > TEXT_LIMIT)
        return false;
    simplify(simple);
    const char *at = simple;
    read_clock(&at, reading);
    if (!read_date(&at, order, reading))
        return false;
    if (!reading->span) {
        at = skip_weekday(at);
        if (*skip_spaces(at) == '(' && strchr(at, ')')) /* a weekday, in any language */
            at = strchr(at, ')') + 1;
        const char *clock = at + (*at == '-'); /* "2026-10-03-05:00" has a clock, and no offset */
        skip_word(&clock, before_clock);
        if (read_clock(&clock, reading))
            at = clock;
    }
    at = skip_spaces(at);
    reading->zone = *at ? text + (at - simple) : NULL;
    return !*at || *at == '+' || *at == '-' || isalpha((unsigned char)*at);
}

static bool read_in_order(const char *text, enum date_order order, struct reading *reading,
                          struct error *error)
{
    struct reading by_day, by_month;
    const bool day_first = read_text(text, DATES_DAY_FIRST, &by_day);
    const bool month_first = read_text(text, DATES_MONTH_FIRST, &by_month);
    if (!day_first && !month_first)
        return error_set(error, "\"%.200s\" is not a time: write it as in 2026-10-03 23:59", text);
    if (!order && (by_day.dotted || by_month.dotted))
        order = DATES_DAY_FIRST;
    if (!order && day_first && month_first && by_day.date.tm_mon != by_month.date.tm_mon)
        return error_set_code(error, ERROR_AMBIGUOUS_DATE,
                              "\"%s\" could have the day or the month first: write it as in 2026-10-03 23:59",
                              text);
    if (order && !(order == DATES_DAY_FIRST ? day_first : month_first))
        return error_set(error, "\"%s\" is not a date with the %s first: write it as in 2026-10-03 23:59",
                         text, day_first ? "month" : "day");
    *reading = day_first && order != DATES_MONTH_FIRST ? by_day : by_month;
    return true;
}

/*
 * The first and the last Unix time at which the zone's clocks show `local`. If the clocks skip it, this is
 * false, and the times are those by the offsets before and after the change.
 */
static bool find_times(const struct zone *zone, int64_t local, struct datetime *times)
{
    const int64_t by_old = local - zone_offset(zone, local - DAY_SECONDS);
    const int64_t by_new = local - zone_offset(zone, local + DAY_SECONDS);
    const bool old_fits = by_old + zone_offset(zone, by_old) == local;
    const bool new_fits = by_new + zone_offset(zone, by_new) == local;
    times->first = old_fits || !new_fits ? by_old : by_new;
    times->last = new_fits || !old_fits ? by_new : by_old;
    return old_fits || new_fits;
}

bool datetime_parse(const char *text, const struct zone *zone, enum date_order order, struct datetime *times,
                    struct error *error)
{
    struct reading reading;
    if (!read_in_order(text, order, &reading, error))
        return false;
    const int year = reading.date.tm_year + 1900, month = reading.date.tm_mon + 1;
    const int64_t midnight = zone_day_start(year, month, reading.date.tm_mday);
    if (midnight >= zone_day_start(year, month + 1, 1))
        return error_set(error, "\"%s\" is not a date: that month has fewer days", text);
    AUTO_ZONE struct zone *named = reading.zone ? zone_load(reading.zone, error) : NULL;
    if (reading.zone && !named)
        return false;
    if (!named && !zone)
        return error_set(error, "\"%s\" has no time zone: add one, such as Asia/Taipei or +08:00", text);
    zone = named ?: zone;
    if (!find_times(zone, midnight + reading.clock, times) && reading.span)
        return error_set(error, "there is no \"%s\": the clocks are put forward over it", text);
    if (reading.span) {
        times->last += reading.span - 1;
    } else {
        struct datetime end;
        find_times(zone, midnight + DAY_SECONDS - 1, &end);
        times->last = end.last;
    }
    return true;
}

const char *datetime_zone_name(const char *text)
{
    struct reading reading;
    return read_text(text, DATES_DAY_FIRST, &reading) || read_text(text, DATES_MONTH_FIRST, &reading)
               ? reading.zone
               : NULL;
}

struct datetime_text datetime_write(int64_t time, const struct zone *zone)
{
    const int offset = zone_offset(zone, time);
    struct datetime_text out = {""};
    struct tm date;
    if (gmtime_r(&(time_t){time + offset}, &date)) {
        const size_t length = strftime(out.text, sizeof out.text, "%Y-%m-%d %H:%M:%S", &date);
        snprintf(out.text + length, sizeof out.text - length, " %c%02d:%02d", offset < 0 ? '-' : '+',
                 abs(offset) / 3600, abs(offset) / 60 % 60);
    }
    return out;
}

int64_t datetime_add_days(int64_t time, double days, const struct zone *zone)
{
    struct datetime later;
    const bool exists =
        find_times(zone, time + zone_offset(zone, time) + llround(days * DAY_SECONDS), &later);
    return exists ? later.last : later.first;
}

double datetime_days_late(int64_t handed_in, int64_t due, const struct zone *zone)
{
    if (handed_in <= due)
        return 0;
    /* Whole days, from a guess that no change of the clocks can make too high. */
    double days = fmax(0, floor((double)(handed_in - due) / DAY_SECONDS) - 2);
    while (datetime_add_days(due, days + 1, zone) < handed_in)
        days++;
    const int64_t start = days > 0 ? datetime_add_days(due, days, zone) : due;
    const double length = (double)(datetime_add_days(due, days + 1, zone) - start);
    return (days * length + (double)(handed_in - start)) / length;
}
