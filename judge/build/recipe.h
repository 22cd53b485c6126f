/* How to build and start a submission: from its submission.json, and otherwise from what it holds. */
#pragma once

#include "judge/grading_options.h"
#include "judge/language/sources.h"

enum {
    SUBMISSION_FORMAT = 1
};

/* A function that fails has set CE or JE in the result. Zeroed when empty. */
struct recipe {
    cJSON *settings;                 /* submission.json with the overrides, or NULL */
    const struct language *language; /* of the sources that matter most, or NULL */
    const struct language
        *other_language;           /* a compiled one that lost only because no main() was seen, or NULL */
    const struct language *system; /* the build system, or NULL */
    const char *build;             /* a shell command, or NULL for no build */
    struct string_list sources;    /* its "$@" */
    const char *start;             /* the file that starts the program, if the problem supplies it; or NULL */
    bool compiles;                 /* the build is expected to make native code */
    struct string_list command;    /* empty until it is known */
    const struct item *entry;      /* the script that the judge chose to start, or NULL */
    struct string_list arguments;
    bool has_arguments; /* the settings give them; otherwise any are those of stats_target.h */
    int protocol;       /* an enum program_protocol */
};

void recipe_free(struct recipe *recipe);

/* Reads submission.json, if there is one, and lays the grading's overrides over it. */
bool recipe_read_settings(struct recipe *recipe, const struct inventory *files, const struct grading *grading,
                          struct result *result);

/*
 * Starts the recipe again, for a problem that decides how the program is built and started. The settings are
 * the submission.json in `supplied`; or if that is NULL, the student's without its commands. A `driven`
 * program has no arguments or protocol of its own either. The overrides still win.
 */
bool recipe_replace_settings(struct recipe *recipe, const struct inventory *supplied, bool driven,
                             const struct grading *grading, struct result *result);

/* Fills in the rest of what can be known before building. */
bool recipe_build(struct recipe *recipe, const struct inventory *files, const struct languages *languages,
                  struct result *result);

/* Settles the command, from the files that the build left. */
bool recipe_command(struct recipe *recipe, const struct inventory *built, const struct languages *languages,
                    struct result *result);

/* For a dry run: the same before the build. The command stays empty if it is to be what the build makes. */
bool recipe_foresee_command(struct recipe *recipe, const struct inventory *files,
                            const struct languages *languages, struct result *result);

/* Native if it has any native code, whatever starts it; `native` is then a file that shows it, or NULL. */
enum language_class recipe_class(const struct recipe *recipe, const struct inventory *built,
                                 const char **native);
