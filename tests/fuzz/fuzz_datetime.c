/* Any text is refused or is a short span of time, whose start is written and read back as the same second. */
#include <stdint.h>
#include <string.h>

#include "judge/course/datetime.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(int64_t time, const struct zone *zone)
{
    struct datetime again;
    struct error error;
    const int64_t local = time + zone_offset(zone, time);
    if (local < 0 || local >= zone_day_start(10000, 1, 1)) /* only the years 1970 to 9999 are read */
        return;
    if (!datetime_parse(datetime_write(time, zone).text, NULL, DATES_UNKNOWN, &again, &error) ||
        again.first != time || again.last != time)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct zone *zone;
    struct error error;
    zone = zone ?: zone_load("America/New_York", &error);
    char *text = strndup((const char *)data, size);
    if (!zone || !text)
        abort();
    const char *name = datetime_zone_name(text);
    if (name && (name < text || name >= text + strlen(text)))
        abort();
    for (enum date_order order = DATES_UNKNOWN; order <= DATES_MONTH_FIRST; order++) {
        struct datetime times;
        if (datetime_parse(text, zone, order, &times, &error)) {
            if (llabs(times.last - times.first) > 2 * DAY_SECONDS)
                abort();
            check_round_trip(times.first, zone);
        } else if (order != DATES_UNKNOWN && error.code == ERROR_AMBIGUOUS_DATE) {
            abort();
        }
    }
    free(text);
    return 0;
}
