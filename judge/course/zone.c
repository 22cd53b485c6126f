#include "judge/course/zone.h"

/* The first version with g_time_zone_new_identifier. The compiler warns of any call that is newer. */
#define GLIB_VERSION_MIN_REQUIRED GLIB_VERSION_2_68
#define GLIB_VERSION_MAX_ALLOWED GLIB_VERSION_2_68

#include <glib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "validator/support/file.h"

enum {
    ZONE_FILE_LIMIT = 1 << 20,
    OFFSET_LIMIT = 15 * 3600, /* no clock is this far from UTC */
};

int64_t zone_day_start(int year, int month, int day)
{
    return timegm(&(struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day});
}

/* GLib gets only the offset: it would read "UTC+8" as POSIX does, as eight hours behind UTC. */
static GTimeZone *load_fixed(const char *name)
{
    const bool prefixed = strncasecmp(name, "UTC", 3) == 0 || strncasecmp(name, "GMT", 3) == 0;
    const char *offset = prefixed ? name + 3 : name;
    if ((prefixed && !*offset) || strcasecmp(name, "Z") == 0)
        return g_time_zone_new_utc();
    if ((*offset != '+' && *offset != '-') || offset[1 + strspn(offset + 1, "0123456789:")])
        return NULL;
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(offset);
    const int seconds = zone ? g_time_zone_get_offset(zone, 0) : OFFSET_LIMIT;
    return abs(seconds) < OFFSET_LIMIT && seconds % 60 == 0 ? g_steal_pointer(&zone) : NULL;
}

/*
 * GLib opens any path, takes a name such as "CST8" for a POSIX rule, and prints a warning about a file that
 * is not a zone. So it gets only the full path of a file of the database that starts as tzfile(5) says.
 */
static GTimeZone *load_named(const char *folder, const char *name, struct error *error)
{
    /* With no dots a name cannot leave the folder. "right/" counts leap seconds, which Unix time does not. */
    if (strchr(name, '.') || strstr(name, "right/"))
        return NULL;
    /* GLib reads Ireland's rule, whose winter offset is a written 0, two hours wrong. London's clocks are the
     * same. */
    if (strcmp(name, "Europe/Dublin") == 0 || strcmp(name, "Eire") == 0)
        name = "Europe/London";
    g_autofree char *joined = g_build_filename(folder, name, NULL);
    g_autofree char *path = g_canonicalize_filename(joined, NULL);
    AUTO_STRBUF struct strbuf file = {0};
    if (!file_read(joined, ZONE_FILE_LIMIT, &file, error) || !g_str_has_prefix(strbuf_text(&file), "TZif"))
        return NULL;
    return g_time_zone_new_identifier(path);
}

/* A struct zone is a GTimeZone under another name, so that no other file needs GLib's headers. */
struct zone *zone_load(const char *name, struct error *error)
{
    const char *folder = getenv("TZDIR") ?: "/usr/share/zoneinfo";
    GTimeZone *zone = load_fixed(name) ?: load_named(folder, name, error);
    if (!zone)
        error_format(error, "unknown time zone \"%.100s\": %s", name,
                     access(folder, F_OK) == 0
                         ? "give a name such as Asia/Taipei, or an offset such as +08:00"
                         : "install the package tzdata, or give an offset such as +08:00");
    return (struct zone *)zone;
}

void zone_cleanup(struct zone **zone)
{
    if (*zone)
        g_time_zone_unref((GTimeZone *)TAKE(*zone));
}

int zone_offset(const struct zone *zone, int64_t time)
{
    GTimeZone *rules = (GTimeZone *)zone;
    return rules
               ? g_time_zone_get_offset(rules, g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, time))
               : 0;
}
