/*
 * The seccomp filter: an allow list for the native ABI. Whatever it does not settle goes to the watcher as a
 * notification, and seccomp_notify.h takes it from there.
 *
 * libseccomp takes longer to compile a filter than a short command takes to run, so that is done while the
 * project is built: generator/filters.c has the rules, and writes the definitions of these tables.
 */
#pragma once

#include <fcntl.h>
#include <linux/filter.h>
#include <seccomp.h>
#include <stdint.h>
#include <sys/mman.h>

/* How much the watcher must see of the box's use of files. Each level includes the one before it. */
enum filter_files {
    FILTER_FILES_PLAIN,
    FILTER_FILES_SHARED,  /* whatever may write to a shared file */
    FILTER_FILES_WATCHED, /* every open call */
    FILTER_FILES_COUNT,
};

/* By whether it is a build, whether it has namespaces, whether it is for tracer.h, and its files. */
extern const struct sock_fprog filter_variants[2][2][2][FILTER_FILES_COUNT];

/* The descriptors that are reserved for the loans of copy_on_write.h. The filter finds them with a mask. */
enum {
    FILTER_FIRST_LOAN = 224,
    FILTER_LOAN_COUNT = 16,
};

/* The calls that the watcher must see if they name a loan. */
static const struct filter_loan_use {
    int call;
    unsigned descriptor; /* the argument that names it */
    unsigned other;      /* a second argument, which under `mask` must be `value` */
    uint32_t mask, value;
} filter_loan_uses[] = {
    {.call = SCMP_SYS(write)},
    {.call = SCMP_SYS(writev)},
    {.call = SCMP_SYS(pwrite64)},
    {.call = SCMP_SYS(pwritev)},
    {.call = SCMP_SYS(pwritev2)},
    {.call = SCMP_SYS(ftruncate)},
    {.call = SCMP_SYS(sendfile)},
    {.call = SCMP_SYS(copy_file_range), .descriptor = 2},
    {.call = SCMP_SYS(dup)},
    {.call = SCMP_SYS(dup2)},
    {.call = SCMP_SYS(dup3)},
    {SCMP_SYS(mmap), 4, 3, MAP_SHARED, MAP_SHARED},
    {SCMP_SYS(fcntl), 0, 1, UINT32_MAX, F_DUPFD},
    {SCMP_SYS(fcntl), 0, 1, UINT32_MAX, F_DUPFD_CLOEXEC},
    {SCMP_SYS(fcntl), 0, 1, UINT32_MAX, F_GETFL},
};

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
