/* What a caller that starts many boxes can ask about the machine beforehand. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The bytes that new boxes can use now: the least that the machine or a cgroup around us has left. */
uint64_t host_memory_room(void);

/* How many processes the kernel has killed for want of memory, in any cgroup; -1 if it does not say. */
int64_t host_oom_kills(void);

/* False only if no box with these mounts can see the path, so that a spec's `hidden` may leave it out. */
bool host_path_is_shown(const char *path, const char *const *mounts);
