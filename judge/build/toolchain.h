/*
 * Tells a tool that the judge's machine lacks from a submission's own failure. A submission can print
 * anything, so the evidence is the judge's own: the submission's names and declarations say what it needs,
 * and the judge then tries that tool itself.
 */
#pragma once

#include "judge/language/inventory.h"
#include "judge/result/result.h"

struct recipe;

/* What one step of a submission needs: its build, or its run. With no `languages`, it needs nothing. */
struct toolchain_needs {
    const struct languages *languages;
    enum box_tier tier;
    const struct language *language; /* the submission's, or NULL */
    const struct language *system;   /* its build system, or NULL */
    bool compiles;                   /* the step uses the `tools` of `language` */
    struct string_list called;       /* items of any `tools` that a command, makefile or script calls */
    struct string_list modules;      /* those of the language's `modules` that it imports */
};

/* Each replaces what the one before found. False if memory ran out. */
bool toolchain_note_build(struct toolchain_needs *needs, const struct recipe *recipe,
                          const struct inventory *files);
bool toolchain_note_run(struct toolchain_needs *needs, const struct recipe *recipe,
                        const struct inventory *built);
void toolchain_needs_free(struct toolchain_needs *needs);

/*
 * Turns CE or RTE into JE, with the fix, if the machine lacks something that the failed step needs. If that
 * is room on the disk, it does so with WA too, since a log may have been cut short.
 */
void toolchain_take_blame(const struct toolchain_needs *needs, struct result *result);

/* False also if there is no sample, or if this is the build of one. */
bool toolchain_sample_passes(const struct toolchain_needs *needs, const struct language *language);

/* The first of the language's `tools` that a box cannot find, or NULL. */
const char *toolchain_missing_tool(const struct language *language, enum box_tier tier);

/* Adds PATH, with the `path` of these languages in front, if any has one. `used` ends with NULL. */
void toolchain_add_path(struct string_list *environment, const struct language *const *used);
