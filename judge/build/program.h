/* A submission that is unpacked and built once, and then started any number of times, from any threads. */
#pragma once

#include "judge/build/toolchain.h"
#include "judge/grading_options.h"
#include "judge/submission/submission.h"

/* How a refereed program is spoken to. */
enum program_protocol {
    SPEAKS_PLAY,
    SPEAKS_ARENA,
};

struct program {
    char *builtin; /* AGENT, for "builtin:AGENT": there is then only `limits`, and nothing to start */
    const struct limits *limits; /* the problem's, for its class of language */
    struct string_list command;  /* with the submission's arguments, or else the problem's */
    cJSON *settings;             /* its submission.json with the overrides, or NULL */
    enum program_protocol protocol;
    const struct call *call; /* the problem's, if the program is a driver around that function; or NULL */
    char *folder;            /* what every run starts with */
    struct string_list mounts, hidden, environment;
    struct string_list weights, watched; /* its large data files, and all names of them: see weights.h */
    /* For crash_site.h, if the build makes native code: its folder, and its command followed by its "$@". */
    char *source_folder;
    struct string_list build;
    enum box_tier tier;
    struct scratch scratch;
    struct toolchain_needs needs; /* give them to toolchain_take_blame after a run has failed */
};

#define AUTO_PROGRAM AUTO(program_close)

/* The AGENT of "builtin:AGENT", or NULL for any other submission. */
const char *program_builtin_name(const char *submission);

/*
 * Unpacks and builds. Adds the language, command, speed limit, warnings and build output to the result. On
 * failure it is NULL, and the verdict is CE or JE. The grading's problem and languages must outlive it.
 */
struct program *program_build(const struct grading *grading, const char *path, struct result *result);
/*
 * The same for an opened submission, which it uses up: the files on disk then belong to the program. The
 * list of files, with the text of the sources, can still be read.
 */
struct program *program_build_opened(const struct grading *grading, struct submission *submission,
                                     struct result *result);
/* Removes its files and sets *program to NULL. Close its boxes first. */
void program_close(struct program **program);

/* What program_build_opened would do, as lines for a shell. Zeroed when empty. */
struct program_plan {
    struct strbuf build;     /* empty if nothing is built */
    struct strbuf run;       /* empty if it is the one executable that the build makes */
    struct strbuf arguments; /* the submission's, or else the problem's */
    bool asks_make;          /* those of the makefile's stats target would replace them */
};

/* Runs nothing. On failure the verdict is CE or JE. Call program_plan_free either way. */
bool program_plan(const struct grading *grading, struct submission *submission, struct program_plan *plan,
                  struct result *result);
void program_plan_free(struct program_plan *plan);

/* What is particular to one start. NULL stands for a zeroed one. */
struct launch {
    const char *const *arguments;     /* follow the program's own; NULL, or ends with NULL */
    double cpu_seconds, wall_seconds; /* 0 for the problem's */
};

/* As box_run and box_start, under the problem's limits. result_take_report turns a report into a verdict. */
struct box *program_run(const struct program *program, const struct launch *launch,
                        struct box_streams *streams, struct box_report *report);
struct box *program_start(const struct program *program, const struct launch *launch,
                          struct box_report *failure);
