/* A problem: a folder with problem.json and rubric.json. docs/problems.md describes them. */
#pragma once

#include "judge/problem/call.h"
#include "judge/problem/kind.h"
#include "judge/problem/limits.h"
#include "judge/problem/odds.h"
#include "judge/problem/requirements.h"
#include "judge/problem/rubric.h"
#include "judge/support/string_list.h"

enum {
    PROBLEM_FORMAT = 1,
    PROBLEM_GAME_LIMIT = 10000000,
    PROBLEM_OPPONENT_LIMIT = 64,
    PROBLEM_TRAINING_LIMIT = 100000000,
    PROBLEM_SAMPLE_LIMIT = 10000000,
};

/* The named metric of a problem with a training phase: the moves that it used there. */
#define METRIC_NAME_SAMPLES "samples"

/* What happens to a log whose moves are legal and whose randomness is wrong. */
enum audit_policy {
    AUDIT_REJECT,
    AUDIT_WARN,
    AUDIT_OFF,
};

/* What the judge does to learn whether a program that writes its own log really played the games. */
enum evidence_policy {
    EVIDENCE_POLICY_CHECK,
    EVIDENCE_POLICY_REQUIRE, /* also, games that ignore the judge's seed are WA */
    EVIDENCE_POLICY_OFF,     /* the program is run once, with all its files and no seed */
};

/* Never changed once loaded, so threads can share it. */
struct problem {
    char *folder; /* absolute */
    const char *name;
    char *title;
    const struct kind *kind;
    struct rules *rules;
    int games; /* how many of the kind's unit: games, or questions */
    struct limits limits[LANGUAGE_CLASSES];
    struct requirements requirements;
    struct string_list arguments; /* for a submission that gives none of its own */
    struct call *call;            /* NULL if submissions are whole programs */
    struct string_list opponents; /* built-in agents; empty for the standard ones */
    int training_games;           /* of the standard ones; 0 for the course's million */
    int training_moves;           /* the budget of the submission's training phase; 0 if it has none */
    struct odds odds;
    enum audit_policy audit;
    enum evidence_policy evidence;
    bool check_rewards;         /* a wrong reward in a log is WA */
    bool warn_of_rewards;       /* it is only a warning */
    bool starter_environment;   /* false where writing the game is the assignment */
    struct formula_scope scope; /* what its formulas may name */
    struct string_list reasons; /* owns texts that `scope` points to */
    struct rubric rubric;
};

#define AUTO_PROBLEM AUTO(problem_cleanup)

/* An error names the file and the key. */
struct problem *problem_load(const char *folder, struct error *error);
/* From a folder, or else the name of a problem in `directory`, which may be NULL. */
struct problem *problem_open(const char *name_or_folder, const char *directory, struct error *error);
/* Adds the names of the problems in a folder, sorted. */
bool problem_list(const char *directory, struct string_list *names, struct error *error);

/* Reads any rubric file for this problem. Call rubric_free whether or not it succeeds. */
bool problem_read_rubric(const struct problem *problem, const char *path, struct rubric *rubric,
                         struct error *error);

void problem_free(struct problem *problem);
void problem_cleanup(struct problem **problem);
