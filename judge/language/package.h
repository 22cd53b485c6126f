/* A Python entry that imports from its own package, and so cannot be started as a file. */
#pragma once

#include "judge/language/inventory.h"

/* Where the name of that package starts in the entry's path, or NULL if it needs none. */
const char *package_of_entry(const struct inventory *files, const struct item *entry);

/* Adds the command that starts it as a module. False, with nothing added, if it can start as a file. */
bool package_add_command(const struct inventory *files, const struct item *entry,
                         struct string_list *command);
