/*
 * The files that a problem lays over a submission: those of its include/LANGUAGE/, and those of its kind's
 * driver. They win over the student's. So that no build or command can undo that, the problem then also
 * decides how the program is built and started. docs/problems.md, "Included files", has the rule.
 */
#pragma once

#include "judge/build/recipe.h"
#include "judge/submission/bundle.h"

/* A function that fails has set CE or JE in the result. Zeroed when empty. */
struct overlay {
    const struct language *language; /* NULL if nothing is laid over this submission */
    bool driven;                     /* the main program is a driver */
    struct bundle supplied;
    struct inventory files; /* the submission's folder, once they are in it */
};

void overlay_free(struct overlay *overlay);

/* Sets `language` and `driven`, from the student's files and the recipe's settings. Changes no file. */
bool overlay_choose(struct overlay *overlay, const struct grading *grading, const struct recipe *recipe,
                    const struct inventory *files, struct result *result);

/*
 * Once a language is chosen: writes the files into the submission's folder, and gives the recipe its
 * language, settings and start. `files` then still lists the student's own work, but is out of date.
 */
bool overlay_apply(struct overlay *overlay, const struct grading *grading, struct recipe *recipe,
                   const struct inventory *files, struct result *result);

/* Removes what Python would import in place of a supplied module: a package or a library of its name. */
void overlay_remove_shadows(const struct overlay *overlay, const char *folder);
