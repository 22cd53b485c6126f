/* The forms that a log comes in. docs/logs.md gives their grammar. */
#pragma once

#include <stdbool.h>

enum dialect {
    DIALECT_TEXT,
    DIALECT_HINTED,
    DIALECT_BARE,
    DIALECT_BINARY,
};

/* What the start of a log tells about all of it. */
struct log_format {
    enum dialect dialect;
    bool hints;      /* placements name the next tile: the hinted dialect, and some bare logs */
    bool vector;     /* scan with AVX2 */
    char names[48];  /* how the first game's line starts, up to its "@" */
    char banner[48]; /* how the first banner line starts; joined logs repeat it */
};

static inline const char *dialect_name(enum dialect dialect)
{
    return (const char *const[]){"text", "hinted", "bare", "binary"}[dialect];
}
