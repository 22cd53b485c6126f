/* The commands of this helper program, and what they share. */
#pragma once

#include "judge/support/string_list.h"

int command_tournament(int argc, char **argv);
int command_compare(int argc, char **argv);

/*
 * Splits each ENTRY into a name and a submission. "NAME=SUBMISSION" gives the name; otherwise it is the
 * file's, less its extension, or the whole path where that is not enough to tell two apart.
 */
void name_entries(const char *const *operands, size_t count, struct string_list *names,
                  struct string_list *submissions);
