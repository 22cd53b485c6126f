/*
 * The one way in for a submission. Whatever was handed in becomes one folder of plain files, the project:
 * archives are unpacked, clutter is left out, and files that came beside the project lie at its top.
 * docs/submissions.md, "The project", gives the rule.
 */
#pragma once

#include "judge/grading_options.h"
#include "judge/language/inventory.h"
#include "judge/support/scratch.h"
#include "validator/support/path.h"

enum {
    SUBMISSION_HASH_SIZE = 33 /* hexadecimal digits, and a NUL */
};

/* Files and folders that were handed in together, as three lists of one length. Zeroed when empty. */
struct parts {
    struct string_list paths;
    struct string_list names; /* without what a course site put in front */
    struct string_list meant; /* the student's own names: Canvas renames a second a.py to a-1.py */
};

void parts_add(struct parts *parts, const char *path, const char *name, const char *meant);
void parts_free(struct parts *parts);
/* Whether memory ran out. */
bool parts_failed(const struct parts *parts);

struct submission_source {
    const char *path;            /* a folder, an archive or one file; or NULL, and then `parts` is set */
    const struct parts *parts;   /* a folder among them stands for its contents */
    bool one_project;            /* s001.zip beside s001/ or s001.cpp is JE: only one can be the work */
    const struct parts *weights; /* handed in separately, or NULL; only data is taken from them */
    const char *weights_name;    /* what a single file of weights is to be called, or NULL */
};

/* Zeroed when empty. */
struct submission {
    struct inventory files;   /* the project; empty if opening failed */
    struct path root;         /* the project's folder in what was handed in, such as "hw/"; or "" */
    struct path old_folder;   /* the part of `root` that files from outside were moved into; or "" */
    struct string_list paths; /* where it came from, which no box may read */
    struct scratch scratch;
};

#define AUTO_SUBMISSION AUTO(submission_close)

/*
 * On failure the result has CE or JE; on success it may have warnings. Call submission_close either way.
 * What was handed in is never changed. To go on, call grade_opened or program_build_opened, once.
 */
bool submission_open(struct submission *submission, const struct submission_source *source,
                     const struct grading *grading, struct result *result);
void submission_close(struct submission *submission);

/*
 * A hash of `text` and of every file's path and bytes, so it does not depend on how the files were packed.
 * `files` may be empty. Take it before the build, which removes files. Folders of results store these hashes.
 */
bool submission_hash(const struct inventory *files, const char *text, char hash[SUBMISSION_HASH_SIZE],
                     struct error *error);

/*
 * A data file that the judge renamed keeps its old name too, since the program may open either. This adds
 * those names to the folder that the program runs in. They are not in `files`.
 */
bool submission_add_old_names(const struct submission *submission, const char *folder,
                              const struct languages *languages, struct error *error);

/* Whether the name is that of an archive of files: "w.bin.gz" is not. */
bool submission_is_archive(const char *name);
