/*
 * The seccomp filter: an allow list for the native ABI. Whatever it does not settle goes to the watcher as a
 * notification, and seccomp_notify.h takes it from there.
 *
 * libseccomp takes longer to compile a filter than a short command takes to run, so that is done while the
 * project is built: generator/filters.c has the rules, and writes the definitions of these tables.
 */
#pragma once

#include <linux/filter.h>
#include <stdint.h>

/* How much the watcher must see of the box's use of files. Each level includes the one before it. */
enum filter_files {
    FILTER_FILES_PLAIN,
    FILTER_FILES_SHARED,  /* whatever may write to a shared file */
    FILTER_FILES_WATCHED, /* every open call */
    FILTER_FILES_COUNT,
};

/* By whether it is a build, whether it has namespaces, and its files. */
extern const struct sock_fprog filter_variants[2][2][FILTER_FILES_COUNT];

extern const uint32_t filter_native_arch; /* an AUDIT_ARCH_ value */

enum filter_abi {
    FILTER_ABI_NATIVE,
    FILTER_ABI_32_BIT,
    FILTER_ABI_X32,
    FILTER_ABI_COUNT,
};

enum {
    FILTER_X32_BIT = 0x40000000,
    FILTER_NUMBER_LIMIT = 560,
    FILTER_NAME_SIZE = 32,
};

/* By number, less FILTER_X32_BIT; "" where libseccomp knows none. */
extern const char filter_call_names[FILTER_ABI_COUNT][FILTER_NUMBER_LIMIT][FILTER_NAME_SIZE];
