/*
 * What in a problem can change how a run goes. Class folders, tournaments and the online judge all ask here
 * whether their results still hold. A new key of problem.json counts without being listed anywhere.
 */
#pragma once

#include "judge/problem/problem.h"

/* problem.json without its title, and with the hashes of any included files and checker. */
cJSON *run_terms_read(const struct problem *problem, struct error *error);

/*
 * Whether the first release knew this key. What it stored holds only some of those, and says by its silence
 * that the problem had no other key.
 */
bool run_term_is_original(const char *key);
