/*
 * Checks a problem before students see it: its files, its rubric, its starters and its solutions.
 * docs/authors.md lists what is looked for. Nothing here prints, and threads may check at once.
 */
#pragma once

#include "judge/grading.h"

enum {
    CHECK_FORMAT = 1,
    CHECK_SOLUTION_LIMIT = 100,
    SWEEP_LIMIT = 32,
    SWEEP_POINTS = 12,
};

enum check_depth {
    CHECK_ALL,         /* trains the solutions' weights that the cache lacks; opponents need `prepare` */
    CHECK_NO_TRAINING, /* skips what would need either, and says so */
    CHECK_FILES,       /* builds and runs nothing, so it takes milliseconds */
};

struct check_request {
    const char *folder;                /* the problem's */
    const struct languages *languages; /* may be NULL for CHECK_FILES */
    enum check_depth depth;
    enum box_tier tier;
    const char *const *hidden; /* as in struct grading */
    uint64_t seed;
    const char *only; /* one solution's name, to grade it and nothing else; or NULL */
    int threads;      /* as in struct grading */
    /* If set, called on the checking thread. False stops the check, which then has an error. */
    bool (*progress)(void *context, const char *step, double fraction);
    void *context;
};

/* The grade as one metric changes, and all others stay as they are in the report's `basis`. */
struct sweep {
    char name[32]; /* "mean_score", or "reach(2048)" */
    int count;
    double value[SWEEP_POINTS], grade[SWEEP_POINTS]; /* a grade is NaN where the rubric gives none */
};

enum attempt_outcome {
    ATTEMPT_PASSED,
    ATTEMPT_FAILED,
    ATTEMPT_SKIPPED,
};

/* A solution or a starter, as it was graded. */
struct attempt {
    char name[256]; /* the solution's, or the starter's language */
    bool starter;
    enum attempt_outcome outcome;
    char expected[64];    /* such as "AC 95 to 105" */
    struct result result; /* empty if it was skipped; its games are not kept */
    double luck;          /* 95% of such runs get a grade within this of the result's; NaN if unknown */
};

static inline bool attempt_was_graded(const struct attempt *attempt)
{
    return attempt->result.problem.length > 0;
}

/* A zeroed one is empty. Its texts may quote the author's, so a view must clean or escape them. */
struct check_report {
    struct strbuf problem, title, kind, rules;
    struct string_list errors;   /* the problem is ready to use if there are none */
    struct string_list warnings; /* sentences, as are the errors */
    struct strbuf basis;         /* the solution that the sweeps start from; empty for typical results */
    struct sweep sweep[SWEEP_LIMIT];
    size_t sweep_count;
    struct attempt *attempt;
    size_t attempt_count;
    bool judge_failed; /* an error is the judge's or this machine's, and says nothing of the problem */
};

#define AUTO_CHECK_REPORT AUTO(check_report_free)
void check_report_free(struct check_report *report);

/* Fills in an empty report, whatever goes wrong. True if it has no errors. */
bool problem_check(const struct check_request *request, struct check_report *report);

/* What `problem check --json` prints. NULL if memory ran out. */
cJSON *check_report_to_json(const struct check_report *report);
/* What `problem check` prints, cleaned for a terminal. */
void check_report_write(struct strbuf *out, const struct check_report *report, bool color);
