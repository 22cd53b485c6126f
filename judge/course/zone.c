/* The file format is tzfile(5): a table of changes, and then a rule as in tzset(3) for all later years. */
#include "judge/course/zone.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <time.h>

#include "validator/support/file.h"

enum {
    ZONE_FILE_LIMIT = 1 << 20,
    HEADER_SIZE = 44,
    TYPE_SIZE = 6,
    HOUR = 3600,
};

/* The `week`th `weekday` of a month, where week 5 is the last. */
struct change {
    int month, week, weekday, seconds;
};

struct zone {
    struct strbuf file;
    const char *times, *indices, *types; /* in `file` */
    size_t count;
    bool has_rule, has_summer;
    int standard, summer;
    struct change start, end;
};

int64_t zone_day_start(int year, int month, int day)
{
    return timegm(&(struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day});
}

static int64_t big_endian(const char *bytes, int size)
{
    uint64_t value = bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return (int64_t)value;
}

static bool read_number(const char **at, int most_digits, int *value)
{
    const char *start = *at;
    for (*value = 0; isdigit((unsigned char)**at) && *at - start < most_digits; ++*at)
        *value = *value * 10 + **at - '0';
    return *at > start;
}

static bool skip(const char **at, char character)
{
    const bool there = **at == character;
    *at += there;
    return there;
}

/* [+-]h[:m[:s]] */
static bool read_span(const char **at, int *seconds)
{
    const int sign = **at == '-' ? -1 : 1;
    *at += **at == '-' || **at == '+';
    *seconds = 0;
    for (int unit = HOUR, part; unit && (unit == HOUR || skip(at, ':')); unit /= 60) {
        if (!read_number(at, 3, &part))
            return false;
        *seconds += sign * unit * part;
    }
    return true;
}

static void skip_abbreviation(const char **at)
{
    if (skip(at, '<')) {
        *at += strcspn(*at, ">");
        skip(at, '>');
    }
    while (isalpha((unsigned char)**at))
        ++*at;
}

static bool read_change(const char **at, struct change *change)
{
    change->seconds = 2 * HOUR;
    return skip(at, ',') && skip(at, 'M') && read_number(at, 2, &change->month) && skip(at, '.') &&
           read_number(at, 1, &change->week) && skip(at, '.') && read_number(at, 1, &change->weekday) &&
           (!skip(at, '/') || read_span(at, &change->seconds));
}

/* A rule counts its offsets westward. */
static bool read_rule(const char *at, struct zone *zone)
{
    int west;
    skip_abbreviation(&at);
    if (!read_span(&at, &west))
        return false;
    zone->standard = -west;
    zone->has_summer = *at != '\n';
    skip_abbreviation(&at);
    zone->summer = *at != ',' && read_span(&at, &west) ? -west : zone->standard + HOUR;
    return !zone->has_summer || (read_change(&at, &zone->start) && read_change(&at, &zone->end));
}

/* The size of a header and its data, or 0 if they are not all there. */
static size_t block_size(const char *block, size_t length, size_t time_size)
{
    if (length < HEADER_SIZE || memcmp(block, "TZif", 4) != 0)
        return 0;
    const size_t sizes[] = {1, 1, time_size + 4, time_size + 1, TYPE_SIZE, 1};
    uint64_t size = HEADER_SIZE;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        size += sizes[i] * (uint64_t)(uint32_t)big_endian(block + 20 + 4 * i, 4);
    return size <= length ? size : 0;
}

static bool read_tables(struct zone *zone)
{
    const size_t old = block_size(zone->file.data, zone->file.length, 4);
    const char *block = strbuf_text(&zone->file) + old;
    const size_t size = old ? block_size(block, zone->file.length - old, 8) : 0;
    if (!size || block[size] != '\n')
        return false;
    zone->count = (size_t)big_endian(block + 32, 4);
    zone->times = block + HEADER_SIZE;
    zone->indices = zone->times + 8 * zone->count;
    zone->types = zone->indices + zone->count;
    const int64_t types = big_endian(block + 36, 4);
    for (size_t i = 0; i < zone->count; i++)
        if ((unsigned char)zone->indices[i] >= types)
            return false;
    zone->has_rule = block[size + 1] != '\n';
    return types > 0 && (!zone->has_rule || read_rule(block + size + 1, zone));
}

static bool read_fixed(const char *name, struct zone *zone)
{
    const char *at = name + (strncasecmp(name, "UTC", 3) == 0 || strncasecmp(name, "GMT", 3) == 0 ? 3 : 0);
    const int sign = *at == '-' ? -1 : 1;
    int hours = 0, minutes = 0;
    if (skip(&at, '+') || skip(&at, '-')) {
        if (!read_number(&at, 2, &hours) ||
            (*at && (skip(&at, ':'), strlen(at) != 2 || !read_number(&at, 2, &minutes))))
            return false;
    } else if (at == name && !skip(&at, 'Z') && !skip(&at, 'z')) {
        return false;
    }
    zone->has_rule = true;
    zone->standard = sign * (hours * HOUR + minutes * 60);
    return !*at && hours <= 14 && minutes < 60;
}

struct zone *zone_load(const char *name, struct error *error)
{
    AUTO_ZONE struct zone *zone = calloc(1, sizeof *zone);
    if (!zone) {
        (void)error_no_memory(error);
        return NULL;
    }
    if (read_fixed(name, zone))
        return TAKE(zone);
    const char *folder = getenv("TZDIR") ?: "/usr/share/zoneinfo";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%.100s", folder, name);
    /* With no dots a name cannot leave the folder. "right/" counts leap seconds, which Unix time does not. */
    if (!strchr(name, '.') && !strstr(name, "right/") &&
        file_read(path, ZONE_FILE_LIMIT, &zone->file, error) && read_tables(zone))
        return TAKE(zone);
    error_format(error, "unknown time zone \"%.100s\": give %san offset such as +08:00", name,
                 access(folder, F_OK) == 0 ? "a name such as Asia/Taipei, or "
                                           : "(as the package tzdata is not installed) ");
    return NULL;
}

void zone_cleanup(struct zone **zone)
{
    if (*zone)
        strbuf_free(&(*zone)->file);
    free(TAKE(*zone));
}

/* On the clocks that run before it. */
static int64_t change_time(const struct change *change, int year)
{
    const int64_t first = zone_day_start(year, change->month, 1) / DAY_SECONDS;
    const int first_weekday = (int)((first % 7 + 11) % 7); /* day 0 was a Thursday */
    int64_t day = first + (change->weekday - first_weekday + 7) % 7 + 7 * (change->week - 1);
    if (day * DAY_SECONDS >= zone_day_start(year, change->month + 1, 1))
        day -= 7;
    return day * DAY_SECONDS + change->seconds;
}

static int offset_by_rule(const struct zone *zone, int64_t time)
{
    struct tm date;
    if (!zone->has_summer || !gmtime_r(&(time_t){time + zone->standard}, &date))
        return zone->standard;
    const int64_t start = change_time(&zone->start, date.tm_year + 1900) - zone->standard;
    const int64_t end = change_time(&zone->end, date.tm_year + 1900) - zone->summer;
    const bool summer = start < end ? time >= start && time < end : time >= start || time < end;
    return summer ? zone->summer : zone->standard;
}

int zone_offset(const struct zone *zone, int64_t time)
{
    if (!zone)
        return 0;
    size_t passed = zone->count;
    while (passed && big_endian(zone->times + 8 * (passed - 1), 8) > time)
        passed--;
    if (passed == zone->count && zone->has_rule)
        return offset_by_rule(zone, time);
    const size_t type = passed ? (unsigned char)zone->indices[passed - 1] : 0;
    return (int)big_endian(zone->types + TYPE_SIZE * type, 4);
}
