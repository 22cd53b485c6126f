/* What a box may read of the host: the system's folders and the mounts, less what its spec hides. */
#pragma once

#include "sandbox/process/system.h"

/* Every box may read this too: numpy, torch and ONNX Runtime can abort without it. */
#define VISIBLE_CPU_INFO "/proc/cpuinfo"

struct path_list {
    char **paths;
    size_t count;
};

/* Landlock can only allow, so it gets every part around what is hidden. */
struct visible_paths {
    struct path_list system;  /* what every box may read, besides its spec's mounts */
    struct path_list covered; /* the hidden places, by the names that they have in the box */
    struct path_list allowed; /* only for Landlock */
};

/* Into a zeroed view. Free it even if this fails. */
bool visible_paths_make(struct visible_paths *visible, const struct box_spec *spec, enum box_tier tier,
                        struct box_error *error);
void visible_paths_free(struct visible_paths *visible);
