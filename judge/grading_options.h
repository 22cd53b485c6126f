/* What every step of grading is given. grading.h runs the steps. */
#pragma once

#include "judge/language/language.h"
#include "judge/result/result.h"
#include "validator/log/fields.h"

struct position;
struct stage;

/* What to grade against, and how. Only the first two must be set. */
struct grading {
    const struct problem *problem;
    const struct languages *languages;
    enum box_tier tier; /* BOX_TIER_NONE is --no-sandbox: never for untrusted code */
    /*
     * What no box may read besides the problem, the submission and their neighbours (hidden_paths.h): a
     * server's data folder, a class's folder, a tournament's entries. NULL, or ends with NULL.
     */
    const char *const *hidden;
    /* In place of unpack.h's, where the submission may be a problem's own solution: see solution_unpack. */
    bool (*unpack)(struct stage *stage, const char *submission, const struct languages *languages);
    /* NULL, or an object whose keys win over those of submission.json. Check it first: build/overrides.h. */
    const cJSON *overrides;
    uint64_t seed;
    bool seeded;                  /* otherwise a kind that needs a seed gets a fresh one */
    bool of_sample;               /* the submission is a language's own sample */
    bool requirements_met;        /* the caller has tried the problem's packages on this machine */
    int games;                    /* for a trial; 0 for the problem's own number */
    struct log_fields log_fields; /* --field, for grade_log */
    double days_late;
    struct calibration
        calibration; /* if it scales, give the problem's limits to calibration_scale_limits first */
    int threads;     /* for the judge's own work; 0 for one a core */
    /* If set, called on the grading thread. `fraction` is of all the steps. */
    void (*progress)(void *context, const char *step, double fraction);
    /* If set, refereed games are played one by one, and this sees the board after each new tile. */
    void (*watch)(void *context, uint64_t game, const struct position *position, int placed);
    void *context;
};

static inline int grading_games(const struct grading *grading)
{
    return grading->games ? grading->games : grading->problem->games;
}

static inline void grading_progress(const struct grading *grading, const char *step, double fraction)
{
    if (grading->progress)
        grading->progress(grading->context, step, fraction);
}
