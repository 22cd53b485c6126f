/* Time zones, from the system's database through GLib. Nothing touches TZ, so any thread may use any zone. */
#pragma once

#include <stdint.h>

#include "validator/support/strbuf.h"

enum {
    DAY_SECONDS = 86400
};

/* Never changed once loaded. */
struct zone;

#define AUTO_ZONE AUTO(zone_cleanup)

/* "Asia/Taipei", "UTC", or an offset: "+08:00", "-0500", "UTC+8". The database is $TZDIR, or the system's. */
struct zone *zone_load(const char *name, struct error *error);
void zone_cleanup(struct zone **zone);

/* The seconds that its clocks are ahead of UTC at a Unix time. NULL is UTC. */
int zone_offset(const struct zone *zone, int64_t time);

/* The Unix time at which a day starts in UTC. A month or day past the end runs on into the next. */
int64_t zone_day_start(int year, int month, int day);
