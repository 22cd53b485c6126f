/* Private folders that outlast a crash, and a name for each process that shares one. */
#pragma once

#include "validator/support/error.h"

/* Makes it, private and on disk, unless it is there. The second also makes those above it. */
bool folder_make(const char *path, struct error *error);
bool folder_make_all(const char *folder, struct error *error);
bool folder_sync(const char *path, struct error *error);

enum {
    FOLDER_NAME_SIZE = 96
};

/* Takes the first name HOST-N in the folder that no running process holds. Returns its lock, or -1. */
int folder_take_name(const char *folder, char name[FOLDER_NAME_SIZE], struct error *error);
