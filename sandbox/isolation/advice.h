/* What to do about a layer that does not work on this machine. Each gives whole sentences. */
#pragma once

const char *advice_for_namespaces(void);
const char *advice_for_landlock(void);
const char *advice_for_seccomp(void);
const char *advice_for_cgroups(void);
