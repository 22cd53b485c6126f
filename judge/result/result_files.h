/* The files of a result's folder, for those who replace or remove them. result.h saves and loads them. */
#pragma once

#include "judge/result/result.h"

/* Their names. It ends with NULL. */
extern const char *const result_file_names[];

/* Removes them, and nothing else. The folder goes too if that leaves it empty. */
bool result_remove(const char *folder, struct error *error);

/*
 * For a folder that the user names: refuses one in which result_save would replace their file or their edit.
 */
bool result_check_folder(const char *folder, struct error *error);
/* That check, and then result_save, with the checksums that the next check needs. */
bool result_save_checked(const struct result *result, const char *folder, struct error *error);
