/* Converts between a problem's folder and a version in the store. */
#pragma once

#include "judge/online/home.h"
#include "judge/problem/problem.h"

/*
 * What the server needs of it without its files: {"title", "kind", "rules", "game", "full_marks", "games",
 * "limits", "rubric", "starters", "statement" (Markdown), "attachments" (paths), "rule_set" (as in
 * problem.json), "run_terms" (run_terms.h; the first release stored none), "audit", "check_rewards"}.
 */
cJSON *version_describe(const struct problem *problem, struct error *error);

/* A version, laid out in a folder and loaded. Zeroed, it needs no closing. */
struct open_version {
    int64_t id;
    char *folder;
    struct problem *problem;
};

/* `version` is version_get's. One that is open already is kept, if it is the same. */
bool version_open(const struct blobs *blobs, const cJSON *version, struct open_version *open,
                  struct error *error);
void version_close(struct open_version *open);

/* Stores a problem of the server's own folder, without its solutions. Returns its list of files. */
cJSON *version_store_shipped(const struct blobs *blobs, const char *folder, struct hash *tree,
                             struct error *error);

/*
 * Opens it in the default course, or updates it there, unless an instructor has updated or removed it. If its
 * opponents are not trained, it goes live only once a check job has trained them.
 */
bool version_import(const struct home *home, const char *shelf, const char *name, struct error *error);
