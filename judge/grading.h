/*
 * Grading always has the same steps: submission, built program, games, metrics, rubric, result. Nothing here
 * prints, and any number of threads may grade at once, with one struct grading or several.
 */
#pragma once

#include "judge/build/language.h"
#include "judge/result/result.h"
#include "validator/log/fields.h"

struct position;
struct stage;
struct submission;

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

/*
 * Grades a folder, a source file, an archive or "builtin:AGENT" into an empty result. False only if there is
 * nothing to judge: no such submission, or one that this kind of problem does not take. Every other failure,
 * the judge's too, is a verdict. Call result_free either way.
 */
bool grade_submission(const struct grading *grading, const char *submission, struct result *result,
                      struct error *error);

/*
 * The same for a submission that submission_open has opened, which it uses up. `result` is the one that was
 * given to submission_open: if that failed, its verdict is kept. `name` is what the result calls it.
 */
void grade_opened(const struct grading *grading, struct submission *submission, const char *name,
                  struct result *result);

/* Grades the log in `fd` alone. False if it is no log or the problem has no games. `name` is for messages. */
bool grade_log(const struct grading *grading, int fd, const char *name, struct result *result,
               struct error *error);

/*
 * False, with the command to run in the error, if the problem needs `tilejudge prepare` first. Until then
 * every submission gets JE, so ask before grading many.
 */
bool grading_check_prepared(const struct problem *problem, struct error *error);

/* ---- For callers that run the steps themselves, as a tournament does ---- */

/* False if there is nothing to judge, as in grade_submission. */
bool grading_check_submission(const struct problem *problem, const char *submission, struct error *error);

/* Starts an empty result: the names, the seed and days_late. End it with result_apply_rubric. */
bool grading_begin(const struct grading *grading, const char *submission, struct result *result);

static inline int grading_games(const struct grading *grading)
{
    return grading->games ? grading->games : grading->problem->games;
}

static inline void grading_progress(const struct grading *grading, const char *step, double fraction)
{
    if (grading->progress)
        grading->progress(grading->context, step, fraction);
}
