/* What the commands that grade have in common. */
#pragma once

#include "judge/grading.h"

#define LANGUAGES_OPTION(target)                                                                             \
    {                                                                                                        \
        "languages", "FILE", "add to or change the built-in languages", .text = (target)                     \
    }

#define NO_SANDBOX_OPTION(target)                                                                            \
    {                                                                                                        \
        "no-sandbox", NULL, "apply the limits, but do not isolate programs: only for your own code",         \
            .flag = (target)                                                                                 \
    }

static inline enum box_tier sandbox_tier(bool no_sandbox)
{
    return no_sandbox ? BOX_TIER_NONE : BOX_TIER_BEST;
}

/* A PROBLEM operand: a folder, or the name of a shipped problem. */
struct problem *open_problem(const char *operand, struct error *error);
/* The same, but says so if the operand after it, which may be NULL, is the problem. */
struct problem *open_leading_problem(const char *operand, const char *next, struct error *error);
bool is_problem(const char *operand);

/* Adds a warning if one file was handed in, and failed because it needs another that lies beside it. */
void warn_of_files_left_behind(const char *submission, struct result *result);

/* For struct grading. End the line with print_progress_end. */
void show_progress(void *context, const char *step, double fraction);

/* Prints a result as `grade` does, and returns the exit status that its verdict calls for. */
int print_result(const struct result *result, bool json);
