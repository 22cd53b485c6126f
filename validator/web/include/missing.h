/* What wasi-libc lacks. The page has no folders and no pipes, so these fail. Every file includes it first. */
#pragma once

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define realpath(path, resolved) (errno = ENOSYS, (char *)NULL)
#define mkostemp(template, flags) (errno = ENOSYS, -1)
#define getpid() 1
