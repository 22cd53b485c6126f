/* The "call" of problem.json: the function that a student hands in. judge/kinds/call has its driver. */
#pragma once

#include "judge/agents/role.h"
#include "judge/problem/kind.h"
#include "judge/problem/requirements.h"

enum call_language {
    CALL_C,
    CALL_CPP,
    CALL_JAVA,
    CALL_PYTHON,
    CALL_LANGUAGES
};

enum call_argument {
    CALL_BOARD,
    CALL_SCORE,
    CALL_HINT, /* only for a player */
    CALL_LEGAL,
    CALL_GAME,
    CALL_LAST_SLIDE, /* this and the rest are only for an adversary */
    CALL_TILES,
    CALL_HINTS,
    CALL_ARGUMENTS
};

enum {
    CALL_NAME_SIZE = 64
};

/* As in problem.json. Each ends with NULL. */
extern const char *const call_language_names[], *const call_argument_names[];

struct call_function {
    char name[CALL_LANGUAGES][CALL_NAME_SIZE]; /* an identifier, in each language that has a module */
    enum call_argument argument[CALL_ARGUMENTS];
    int count; /* 0 if the submission does not have this role */
};

struct call {
    char module[CALL_LANGUAGES][CALL_NAME_SIZE]; /* an identifier, or "" if the language is not taken */
    struct call_function role[2];                /* by enum agent_role */
    char moves[DIRECTIONS + 1];                  /* the letters of the moves 0 to 3 */
    bool faces;                                  /* tiles are the numbers on them, and not indices */
    bool numpy, batch;                           /* in Python */
};

/* The caller frees it. The error names the key. */
struct call *call_from_json(const cJSON *json, const struct kind *kind, const struct rules *rules,
                            struct error *error);

/* Drops the languages that the problem does not take. False if none is left. `call` may be NULL. */
bool call_keep_languages(struct call *call, const struct requirements *requirements, struct error *error);

/* An enum call_language; or -1 if `call` is NULL, or takes no function in this language. */
int call_find_language(const struct call *call, const char *language);
bool call_takes(const struct call_function *function, enum call_argument argument);

/* Adds "0 (up), 1 (right), 2 (down) or 3 (left)", in the problem's order. */
void call_write_moves(struct strbuf *out, const struct call *call);
