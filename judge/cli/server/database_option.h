/* --database, whose URL may hold a password. */
#pragma once

#include <stdbool.h>

#include "validator/support/error.h"

#define DATABASE_VARIABLE "TILEJUDGE_DATABASE"

#define DATABASE_OPTION(target)                                                                              \
    {                                                                                                        \
        "database", "URL",                                                                                   \
            "postgresql://USER@HOST/NAME; $" DATABASE_VARIABLE ", or else the data folder's own",            \
            .text = (target)                                                                                 \
    }

/*
 * Call it before anything reads the command line. It hides the option's value from `ps`, and
 * refuses a URL in any other place, where a message or a file's name would repeat it.
 */
bool database_option_hide(int argc, char **argv, struct error *error);

/* The option's value before it is parsed: the variable's, or NULL. */
const char *database_option_default(void);
