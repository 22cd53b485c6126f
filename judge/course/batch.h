/* Brings a class up to date: grades what is new or changed, regrades the rest, and writes every file. */
#pragma once

#include "judge/course/class.h"

enum {
    BATCH_JOB_LIMIT = 256
};

struct batch {
    struct class *class;
    const struct languages *languages;
    enum box_tier tier;
    const char *const *hidden; /* as in struct grading */
    int games;                 /* for a trial; 0 for the problem's own number */
    int jobs;                  /* 0 for one a core, as far as memory allows */
    const char *const *again;  /* ids, verdicts or "all", to run even if kept; NULL, or ends with NULL */
    bool regrading;            /* nobody has a hand-in, so nothing is run */
    /* If set, called as each student is done, never twice at once. */
    void (*finished)(void *context, const struct student *student, size_t done);
    void *context;
};

/* Applies the class's rubric and each student's days_late to the kept results, in memory. */
void batch_regrade(struct class *class);

/* Adds a note if results were made under another problem.json, as batch_run does. */
bool batch_note_older(struct class *class, struct error *error);

/*
 * One student's trouble is their verdict, and stops nobody else. False if files could not be written: what
 * was saved is kept, and the class is left marked as incomplete.
 */
bool batch_run(const struct batch *batch, struct error *error);
