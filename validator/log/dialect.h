/* The forms that a log comes in. docs/logs.md gives their grammar. */
#pragma once

enum dialect {
    DIALECT_TEXT,
    DIALECT_HINTED,
    DIALECT_BARE,
    DIALECT_BINARY,
};

static inline const char *dialect_name(enum dialect dialect)
{
    return (const char *const[]){"text", "hinted", "bare", "binary"}[dialect];
}
