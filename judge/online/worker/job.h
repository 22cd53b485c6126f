/*
 * One job, in a process of its own. Its folder has the order and the inputs. It writes a struct job_progress
 * to standard output now and then, its files to JOB_OUTPUTS, and last its outcome, or {"failure": CAUSE}.
 * On a machine that lacks a language or a package of the problem, it does nothing but say {"lacks": WHAT}.
 * A job that had to train opponents does nothing else. Its outcome is {"again": true}.
 */
#pragma once

#include "judge/grading.h"
#include "judge/online/files/folder.h"
#include "judge/online/row.h"
#include "judge/tournament/match_batch.h"

#define JOB_ORDER "order.json" /* with this machine's "hidden", "languages" and "speed" added */
#define JOB_OUTCOME "outcome.json"
#define JOB_OUTPUTS "outputs"

struct job_progress {
    double fraction;
    bool training; /* It only trains opponents from here on, and needs no worker's place. */
    char step[119];
};

/* False only if it could write no outcome. The process dies with the thread that started it. */
bool job_run(const char *folder, struct error *error);

bool job_write_json(const char *folder, const char *name, const cJSON *json, struct error *error);

/*
 * ---- For the kinds of job. Each fills in the outcome, or is false where the judge itself has failed. ----
 */

struct job {
    const char *folder;
    const cJSON *order;
    struct path problem, outputs; /* folders; the second exists, and is empty */
    struct grading grading;       /* all but its problem and its calibration */
    struct calibration calibration;
    bool trained;      /* set by job_prepare */
    struct error lack; /* set by job_check_machine */
};

bool job_grade(struct job *job, cJSON *outcome, struct error *error);
bool job_check(struct job *job, cJSON *outcome, struct error *error);
bool job_tournament(struct job *job, cJSON *outcome, struct error *error);
bool job_batches(struct job *job, cJSON *outcome, struct error *error);

/*
 * What to grade, of the files in one of the inputs: a lone file, which may be an archive, or else the folder.
 */
struct path job_submission(const struct job *job, const char *input);
/* True if this machine has the problem's languages and packages. If not, return at once. */
bool job_check_machine(struct job *job, const struct problem *problem);
/*
 * True if this machine has the problem's opponents. Otherwise it trains them at the lowest priority, and is
 * false: return at once, and the job is run again.
 */
bool job_prepare(struct job *job, const struct problem *problem, struct error *error);

/* ---- For a tournament's two kinds ---- */

#define JOB_ENTRANT "entrant-" /* followed by its number, so that the name reveals no student */

struct job_name {
    char text[32];
};

struct job_name job_entrant_name(size_t number);
/*
 * Its file among the outputs of the job that plays it. `pass` is 0 for the games that count, and counts up
 * each time that they are timed again.
 */
struct job_name job_batch_file(const struct match_batch *batch, int pass);
/* As program_build. */
struct program *job_build_entrant(const struct job *job, size_t number, struct result *result);
/* Adds "parts" to the outcome. It reorders the batches. */
void job_share_batches(cJSON *outcome, struct match_batch *batches, size_t count, int pass);
