/*
 * An init process starts with a copy of every descriptor that the judge's threads have open, and a file that
 * is open for writing anywhere cannot be run (ETXTBSY). So before a box starts its command, it waits for the
 * init processes that started while its files were being written to close their copies.
 */
#pragma once

#include <stdint.h>

struct fork_barrier_entry {
    uint64_t number;
    struct fork_barrier_entry *older;
};

/* Call these before the clone, and once the init process has sent READY or died. */
void fork_barrier_enter(struct fork_barrier_entry *record);
void fork_barrier_leave(struct fork_barrier_entry *record);

/* Waits until all that have entered so far have left. Later ones neither delay it nor are delayed. */
void fork_barrier_wait(void);
