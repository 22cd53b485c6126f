/* What a problem allows a submission. docs/problems.md lists the keys and their defaults. */
#pragma once

#include "validator/support/json.h"

enum language_class {
    CLASS_NATIVE,
    CLASS_PYTHON,
    LANGUAGE_CLASSES,
};

enum {
    SPARE_MB = 64 /* beyond submission_mb, for what does not count: documents and old executables */
};

extern const char *const language_class_names[]; /* ends with NULL */

/* For one class of language. A megabyte is 2^20 bytes. */
struct limits {
    double memory_mb, cpu_seconds, wall_seconds;
    double output_mb;                  /* each stream, and the files that a run writes */
    double processes;                  /* and threads */
    double moves_per_second;           /* 0 for none */
    double startup_seconds;            /* until "ready" */
    double idle_seconds;               /* without using CPU time, while the judge waits for an answer */
    double move_seconds, game_seconds; /* of CPU time; 0 for none */
    bool fault_ends_game;              /* "on_fault" is "end-game" */
    double submission_mb;              /* unpacked */
    double build_seconds, build_memory_mb;
};

static inline bool limits_have_clock(const struct limits *limits)
{
    return limits->move_seconds || limits->game_seconds;
}

/* Fills in every class from "limits", with defaults for what it leaves out. `json` may be NULL. */
bool limits_from_json(const cJSON *json, struct limits limits[LANGUAGE_CLASSES], struct error *error);
/*
 * Raises the defaults of `cpu_seconds` and `wall_seconds`, so that this many games can use up their clocks.
 */
void limits_fit_clocks(const cJSON *json, struct limits limits[LANGUAGE_CLASSES], int games);
/* {"native": {...}, "python": {...}}, each with every key but a clock that is not set. NULL if memory ran
 * out. */
cJSON *limits_to_json(const struct limits limits[LANGUAGE_CLASSES]);
