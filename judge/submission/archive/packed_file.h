/* The file that an archive is read from, and the first reason that was found to refuse it. */
#pragma once

#include "judge/result/result.h"

enum {
    PACKED_ENTRY_LIMIT = 200000,
};

/* Set the first three. Every function that takes one and fails has set the last three. */
struct packed_file {
    int fd;
    uint64_t size;
    const char *name; /* for messages */
    bool failed;
    enum verdict verdict; /* CE, or JE if the failure is the judge's */
    char message[2048];
};

/* Reads exactly these bytes. A file that ends before them is damaged. */
bool packed_read(struct packed_file *file, uint64_t offset, void *bytes, size_t length);

/* The number in these bytes, lowest byte first, as zip, 7z and rar store it. */
uint64_t packed_number(const unsigned char *bytes, size_t length);

/* These all return false. They change nothing if the file has already failed. */
bool packed_fail(struct packed_file *file, enum verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool packed_damaged(struct packed_file *file, const char *cause);
bool packed_unsupported(struct packed_file *file, const char *cause);
bool packed_judge_failed(struct packed_file *file, const char *cause);
bool packed_has_password(struct packed_file *file);
bool packed_is_split(struct packed_file *file);
bool packed_too_large(struct packed_file *file, uint64_t limit);
bool packed_too_many_entries(struct packed_file *file);

/* Fails with the last error of libarchive. */
struct archive;
bool packed_library_failed(struct packed_file *file, struct archive *archive);
