/*
 * A spec worked out for one tier. The processes that set up a box are clones of a threaded program and so may
 * not allocate or format: all that they need is made here first.
 */
#pragma once

#include "sandbox/files/locked_dir.h"
#include "sandbox/files/work_folder.h"
#include "sandbox/isolation/visible_paths.h"

/* The devices that a box may read and write. */
extern const char *const plan_devices[];

#define PLAN_WORK_INSIDE "/box"
/* The tmpfs is a little over the limits, so that a full one always means that one of them was passed. */
#define PLAN_DISK_SLACK BOX_MB

struct plan {
    enum box_tier tier;
    enum box_purpose purpose;
    bool patient;
    struct box_limits limits; /* with the defaults filled in */
    const char *const *argv;  /* the spec's, as are the mounts: good only while the box starts */
    const char *const *mounts;
    const char *const *watched; /* the spec's too; NULL if there are none */
    char command[256];          /* the start of argv[0], for messages */
    char **environment;
    const char *search_path; /* within `environment` */
    struct folder folder;
    struct visible_paths visible;

    uid_t owner;         /* the user and group that the command becomes, or 0 to stay as we are */
    bool counted_alone;  /* RLIMIT_NPROC counts only this box's processes */
    bool user_namespace; /* which needs the next two */
    char uid_map[32], gid_map[32];

    char tmpfs_options[96];     /* with namespaces */
    char passwd[64], group[32]; /* the same: the text of those files in /etc */
    struct locked_dir scratch;  /* without: a folder on the host that holds the next two */
    char *work, *temporary;     /* as the command sees them */
};

/* Call it on the thread that will watch the box. Free the plan even if this fails. */
bool plan_make(struct plan *plan, const struct box_spec *spec, enum box_tier tier, struct box_error *error);

/* The most that the box's files can come to within the disk limit, if every shared file is replaced. */
uint64_t plan_disk_ceiling(const struct plan *plan);

/* The real time after which the init process stops the command. */
static inline double plan_longest_seconds(const struct plan *plan)
{
    return plan->limits.wall_seconds * (plan->patient ? BOX_PATIENCE : 1);
}

/* Also removes the scratch folder. */
void plan_free(struct plan *plan);
