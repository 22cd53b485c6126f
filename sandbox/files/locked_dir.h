/*
 * A folder that belongs to one box: a cgroup, or a scratch folder. Its maker holds a lock on it, which the
 * kernel drops however the maker dies. So one that can be locked is stale, and the next maker removes it.
 */
#pragma once

#include "sandbox/process/system.h"

/* Removes the folder and whatever is in it. */
typedef bool locked_dir_remover(int parent, const char *name);

struct locked_dir {
    locked_dir_remover *remove; /* NULL while there is no folder */
    int parent, fd;
    char name[40];
};

/* Sweeps `parent`, then makes a fresh folder in it. On failure errno has the cause. */
bool locked_dir_make(struct locked_dir *dir, const char *parent, mode_t mode, locked_dir_remover *remove);

/* Removes the folder. A zeroed locked_dir is left alone. */
void locked_dir_release(struct locked_dir *dir);
