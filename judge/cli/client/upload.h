/* Getting a submission's files to the server. */
#pragma once

#include "judge/online/client/remote.h"

/*
 * Sends those files of a folder, or the one file, that the server lacks. Returns the "files" of a submission.
 * More than `limit` bytes are refused before any is read.
 */
cJSON *upload_submission(struct remote *remote, const char *submission, double limit, struct error *error);
