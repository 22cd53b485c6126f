/* Brings a class's folder up to date: grades what is new or changed, and writes every file that is behind. */
#pragma once

#include "judge/course/class.h"

enum {
    CLASS_JOB_LIMIT = 256
};

struct class_grading {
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

/*
 * A student's failure is their verdict, and stops nobody else. False if files could not be written; what was
 * saved is kept. The folder is left half done either way: write any files of your own, and then save the
 * state FOLDER_COMPLETE.
 */
bool class_grade(const struct class_grading *request, struct error *error);
