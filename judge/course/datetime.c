#include "judge/course/datetime.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <time.h>

enum {
    TEXT_LIMIT = 200
};

/* What a text holds, before it is known which number is which. */
struct fields {
    int number[3], digits[3], count; /* of the date */
    int month;                       /* if it is given by name */
    bool dotted;
    int clock[3], clock_count;
    char half; /* 'a' or 'p' */
    const char *zone;
};

static const char *const months[] = {"january", "february", "march",     "april",   "may",      "june",
                                     "july",    "august",   "september", "october", "november", "december"};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};

/* From 1; 0 if the word starts none of them. */
static int find_name(const char *word, size_t length, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count && length >= 3; i++)
        if (strncasecmp(word, names[i], length) == 0)
            return (int)i + 1;
    return 0;
}

static size_t letters_at(const char *at)
{
    size_t length = 0;
    while (isalpha((unsigned char)at[length]))
        length++;
    return length;
}

/* The size of a word that is part of a date or a time, or 0. */
static size_t read_word(const char *at, struct fields *fields)
{
    /* The last are Chinese: morning, afternoon, year, month, day. Browsers put the spaces before "PM". */
    static const struct {
        const char *text;
        char half;
    } words[] = {{"am", 'a'},
                 {"pm", 'p'},
                 {"a.m.", 'a'},
                 {"p.m.", 'p'},
                 {"t", 0},
                 {"at", 0},
                 {"st", 0},
                 {"nd", 0},
                 {"rd", 0},
                 {"th", 0},
                 {"\u00A0", 0},
                 {"\u202F", 0},
                 {"\u4E0A\u5348", 'a'},
                 {"\u4E0B\u5348", 'p'},
                 {"\u5E74", 0},
                 {"\u6708", 0},
                 {"\u65E5", 0}};
    const size_t letters = letters_at(at);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const size_t length = strlen(words[i].text);
        if (length >= letters && strncasecmp(at, words[i].text, length) == 0) {
            fields->half = words[i].half ?: fields->half;
            return length;
        }
    }
    if (*at == '(' && fields->count == 3 && !fields->clock_count && strchr(at, ')'))
        return strcspn(at, ")") + 1; /* a weekday, in any language */
    const int month = fields->month ? 0 : find_name(at, letters, months, COUNT_OF(months));
    fields->month += month;
    return month || find_name(at, letters, weekdays, COUNT_OF(weekdays)) ? letters : 0;
}

static const char *read_numbers(const char *at, struct fields *fields)
{
    static const char digits[] = "0123456789";
    size_t length = strspn(at, digits);
    if (at[length] != ':') {
        if (fields->count + !!fields->month >= 3 && (fields->count == 3 || fields->clock_count || length > 2))
            return NULL;
        if (length > 4)
            return NULL;
        if (fields->count + !!fields->month == 3) { /* "5 pm" */
            fields->clock[fields->clock_count++] = atoi(at);
            return at + length;
        }
        fields->dotted |= !fields->count && at[length] == '.';
        fields->digits[fields->count] = (int)length;
        fields->number[fields->count++] = atoi(at);
        return at + length;
    }
    if (fields->clock_count)
        return NULL;
    for (; fields->clock_count < 3; length = strspn(++at, digits)) {
        if (length > 2 || length < (fields->clock_count ? 2U : 1U))
            return NULL;
        fields->clock[fields->clock_count++] = atoi(at);
        at += length;
        if (*at != ':')
            return fields->clock_count == 3 && *at == '.' ? at + 1 + strspn(at + 1, digits) : at;
    }
    return NULL;
}

static bool read_fields(const char *at, struct fields *fields)
{
    for (const char *const start = at; at && *at;) {
        const bool dated = fields->count + !!fields->month == 3;
        size_t length;
        if (isdigit((unsigned char)*at)) {
            at = read_numbers(at, fields);
        } else if ((length = read_word(at, fields))) {
            at += length;
        } else if (dated &&
                   (*at == '+' || isalpha((unsigned char)*at) ||
                    (*at == '-' && at > start && (fields->clock_count || (at[-1] == ' ' && at[1] != ' '))))) {
            fields->zone = at;
            break;
        } else {
            at = strchr(" \t,./-", *at) ? at + 1 : NULL;
        }
    }
    return at && fields->count + !!fields->month == 3;
}

static bool find_day(const struct fields *fields, enum date_order order, int64_t *start, const char **flaw)
{
    const int *number = fields->number;
    const bool year_first = fields->digits[0] == 4;
    const int last = fields->count - 1, year_digits = year_first ? 4 : fields->digits[last];
    const int year = number[year_first ? 0 : last] + (year_digits == 2 ? 2000 : 0);
    int month = fields->month ?: number[year_first], day = number[year_first ? last : !fields->month];
    if (!fields->month && !year_first) {
        if (!order && !fields->dotted && month != day && month <= 12 && day <= 12) {
            *flaw = "could have the day or the month first";
            return false;
        }
        if (order ? order == DATES_DAY_FIRST : fields->dotted || month > 12) {
            month = number[1];
            day = number[0];
        }
    }
    *start = zone_day_start(year, month, day);
    *flaw = "is not a date that the calendar has";
    return year >= 1970 && month >= 1 && month <= 12 && day >= 1 &&
           *start < zone_day_start(year, month + 1, 1);
}

static bool find_clock(const struct fields *fields, int *seconds)
{
    const int *clock = fields->clock;
    const bool by_halves = fields->half && clock[0] <= 12;
    const int hour = by_halves ? clock[0] % 12 + 12 * (fields->half == 'p') : clock[0];
    *seconds = hour * 3600 + clock[1] * 60 + clock[2];
    return *seconds <= DAY_SECONDS && clock[1] < 60 && clock[2] < 60 && (by_halves || fields->half != 'a') &&
           (fields->half ? fields->clock_count > 0 : fields->clock_count != 1);
}

/* When the clocks show this. If they skip it, false, with the times that it would be on either side. */
static bool find_times(const struct zone *zone, int64_t shown, struct datetime *times)
{
    const int64_t by_old = shown - zone_offset(zone, shown - DAY_SECONDS);
    const int64_t by_new = shown - zone_offset(zone, shown + DAY_SECONDS);
    const bool old = by_old + zone_offset(zone, by_old) == shown,
               new = by_new + zone_offset(zone, by_new) == shown;
    *times = (struct datetime){old || !new ? by_old : by_new, new || !old ? by_new : by_old};
    return old || new;
}

bool datetime_parse(const char *text, const struct zone *zone, enum date_order order, struct datetime *moment,
                    struct error *error)
{
    struct fields fields = {0};
    const char *flaw = "is not a time";
    int64_t shown;
    int seconds;
    if (strlen(text) > TEXT_LIMIT || !read_fields(text, &fields) || !find_clock(&fields, &seconds) ||
        !find_day(&fields, order, &shown, &flaw))
        return error_set(error, "\"%.200s\" %s: write it as in 2026-10-03 23:59", text, flaw);
    AUTO_ZONE struct zone *named = fields.zone ? zone_load(fields.zone, error) : NULL;
    if (fields.zone && !named)
        return false;
    if (!named && !zone)
        return error_set(error, "\"%s\" has no time zone: add one, such as Asia/Taipei or +08:00", text);
    zone = named ?: zone;
    struct datetime end;
    if (!find_times(zone, shown + seconds, moment) && fields.clock_count)
        return error_set(error, "there is no \"%s\": the clocks are put forward over it", text);
    if (fields.clock_count) {
        moment->last += fields.clock_count < 3 ? 59 : 0;
    } else {
        find_times(zone, shown + DAY_SECONDS - 1, &end);
        moment->last = end.last;
    }
    return true;
}

const char *datetime_zone_name(const char *text)
{
    struct fields fields = {0};
    return read_fields(text, &fields) ? fields.zone : NULL;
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
    const bool shown = find_times(zone, time + zone_offset(zone, time) + llround(days * DAY_SECONDS), &later);
    return shown ? later.last : later.first;
}
