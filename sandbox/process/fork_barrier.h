/*
 * A keeper is born with a copy of every descriptor that the judge's threads have open, and a file that is
 * open for writing anywhere cannot be run (ETXTBSY). So before a box starts its command, it waits for the
 * keepers that were born while its files were being written to close their copies.
 */
#pragma once

#include <stdint.h>

struct birth_record {
    uint64_t number;
    struct birth_record *older;
};

/* Call these before the clone, and once the keeper has spoken or died. */
void births_enter(struct birth_record *record);
void births_leave(struct birth_record *record);

/* Waits until all that have entered so far have left. Later ones neither delay it nor are delayed. */
void births_await_earlier(void);
