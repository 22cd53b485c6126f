/*
 * The traits of a kind of problem. Code outside judge/kinds asks these, and never names a kind.
 *
 * Each kind defines its traits in its own file in judge/kinds, and has one line in judge/kinds/table.c. That
 * file also defines the functions at the end of this one, so judge/problem includes nothing from above it.
 * docs/architecture.md, "Adding a kind", has the steps.
 */
#pragma once

#include "judge/problem/metrics.h"

struct driver;
struct grading;
struct program;
struct result;
struct string_list;

/* A metric as a column of a table. */
struct metric_column {
    enum metric metric;
    const char *heading;
};

struct kind {
    const char *name;  /* as in problem.json */
    const char *title; /* on the site */

    /* ---- What problem.json and rubric.json may say ---- */

    const char *unit; /* what it counts, such as "games". This is also the key that says how many. */
    int unit_limit;   /* the most that a problem may ask for; 0 for PROBLEM_GAME_LIMIT */
    /* The keys that it takes besides those of every kind, at the top and under "limits". NULL for none. */
    const char *const *keys, *const *limit_keys;
    unsigned metrics; /* the METRIC_BITs that it measures besides METRICS_OF_EVERY_RUN */
    /*
     * The named metrics that each of its problems has: NULL, or ends with an empty name. If `keys` has
     * "metrics", a problem can declare more. `run` sets them with named_metrics_set.
     */
    const struct metric_declaration *named_metrics;
    /* Whether it can be played under these rules. NULL if all rules will do. */
    bool (*check_rules)(const struct kind *kind, const struct rules *rules, struct error *error);

    /* ---- Grading ---- */

    /*
     * Runs the program for grading_games() units, with the result's seed. It leaves in the result the
     * metrics, the summary and the games, or else the verdict of the failure. The caller then applies the
     * rubric.
     */
    void (*run)(const struct grading *grading, const struct program *program, struct result *result);
    const struct driver *driver; /* a main program around a function: see build/driver.h. NULL for none. */
    bool slides, places_tiles;   /* the submission's roles. With neither, it plays no games. */
    /*
     * The judge runs the games and asks the submission for its moves. Only such a kind takes "builtin:AGENT"
     * as a submission, or can be compared. In any other kind that plays games, the submission writes the log.
     */
    bool refereed;
    bool seeded;          /* the judge draws something at random */
    bool has_tournaments; /* submissions play matches against each other, also in an arena */
    /* Unless the problem lists "opponents", it needs the standard players, which `prepare` trains. */
    bool faces_standard_players;

    /*
     * For a kind that runs the author's own checker, its folders in the problem; otherwise NULL. Students
     * never get the first. Such a kind has no built-in starters.
     */
    const char *hidden_folder, *public_folder;

    /* ---- Reports and the site ---- */

    struct metric_column score, speed; /* `score` orders equal grades on a leaderboard */
    bool lower_is_better;              /* of `score` */
    const char *compared_as;           /* if refereed: how `compare` sets two programs against each other */

    /* ---- `start`, `problem new` and `problem check` ---- */

    const char *templates; /* the "@if NAME" sections of judge/author/assets that it uses */
    bool writes_rules;     /* students write the rules of a slide: see judge/author/slide_templates.h */
    /* A slower check than check_rules, which only `problem new` makes. NULL for none. */
    bool (*check_new_rules)(const struct rules *rules, struct error *error);
    /*
     * For `problem check`: tries the author's own programs, and adds a sentence for each fault. May be NULL.
     */
    void (*check_programs)(const struct grading *grading, struct string_list *errors);
    /*
     * How luck is estimated. If this is zeroed, the games of the log are resampled. Otherwise `percent` is
     * resampled as the share of trials won, where a trial takes `units_per_trial` games or questions.
     */
    struct {
        enum metric percent;
        int units_per_trial;
    } luck;
};

/* For `keys` and `limit_keys`. */
#define KIND_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline bool kind_plays_games(const struct kind *kind)
{
    return kind->slides || kind->places_tiles;
}

static inline bool kind_writes_log(const struct kind *kind)
{
    return kind_plays_games(kind) && !kind->refereed;
}

static inline bool kind_check_rules(const struct kind *kind, const struct rules *rules, struct error *error)
{
    return !kind->check_rules || kind->check_rules(kind, rules, error);
}

/* ---- The table ---- */

extern const struct kind *const kind_table[]; /* ends with NULL */
/* For a command that is given rules and no problem. */
extern const struct kind *const kind_default;

/* NULL if there is no such kind, or if `name` is NULL. */
const struct kind *kind_find(const char *name);
/* The same, for a name that a user typed. The error suggests another. */
const struct kind *kind_choose(const char *name, struct error *error);
/* Reads the key "kind" of an object, which must have it. */
const struct kind *kind_from_json(const cJSON *json, struct error *error);

/* Names for a message, such as: "play", "adversary" or "duel". Use as kind_names().text within one call. */
struct kind_names {
    char text[256];
};

struct kind_names kind_names(void);
struct kind_names kind_names_refereed(void);
struct kind_names kind_names_with_tournaments(void);
struct kind_names kind_names_measuring(enum metric metric);
