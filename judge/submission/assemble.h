/* Puts the parts of a hand-in together as one project, as it stood on the student's machine. */
#pragma once

#include "judge/course/download.h"
#include "judge/grading.h"
#include "judge/submission/inventory.h"

enum {
    STAMP_SIZE = 33 /* a hash in hexadecimal, and its NUL */
};

/* Zeroed when empty. */
struct assembly {
    struct scratch scratch;
    struct inventory files; /* its folder is what to grade */
    bool opens_all;         /* set beforehand, to unpack even the archives that lie beside loose sources */
    bool left_packed;       /* there are such archives, and they were not unpacked */
};

/*
 * `weights_name` is what a lone file of weights is to be called, or NULL. On failure the result has CE or JE;
 * on success it may have warnings. Call assembly_close either way.
 */
bool assemble(const struct handin *handin, const struct grading *grading, const char *weights_name,
              struct assembly *assembly, struct result *result);
void assembly_close(struct assembly *assembly);

/* A hash of `text` and of every file's path and bytes. `files` may be empty. */
bool assembly_stamp(const struct inventory *files, const char *text, char stamp[STAMP_SIZE],
                    struct error *error);
