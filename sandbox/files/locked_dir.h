/*
 * A folder that belongs to one box: a cgroup, or a scratch folder. Its maker holds a lock on it, which the
 * kernel drops however the maker dies. So one that can be locked is stale, and the next maker removes it.
 */
#pragma once

#include "sandbox/process/system.h"

/* Removes the folder and whatever is in it. */
typedef bool claim_remover(int parent, const char *name);

struct claim {
    claim_remover *remove; /* NULL while nothing is claimed */
    int parent, fd;
    char name[40];
};

/* Sweeps `parent`, then makes a fresh folder in it. On failure errno has the cause. */
bool claim_make(struct claim *claim, const char *parent, mode_t mode, claim_remover *remove);

/* Removes the folder. A zeroed claim is left alone. */
void claim_release(struct claim *claim);
