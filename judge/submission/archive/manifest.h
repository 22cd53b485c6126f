/*
 * What a zip or a rar says that it holds. libarchive takes a cut rar for a whole one, skips the CRC of a
 * stored file in RAR 4, and never compares the two copies of a name in a zip. So the headers are read here
 * too, and what libarchive unpacks is checked against them.
 */
#pragma once

#include "judge/submission/archive/packed_file.h"

struct manifest_entry {
    uint64_t offset; /* of its header */
    uint64_t size;   /* unpacked */
    uint32_t crc;
    bool has_size, has_crc;
    char *name; /* only in a zip: the bytes as they are stored */
};

/*
 * Start with a zeroed one, and free it even after a failure. The entries are in the order of their offsets.
 */
struct manifest {
    struct manifest_entry *entry;
    size_t count, capacity;
    uint64_t end;       /* only in a zip: where its end record ends, without the comment */
    bool has_deflate64; /* only in a zip */
};

bool manifest_read_zip(struct packed_file *file, struct manifest *manifest);
bool manifest_read_rar4(struct packed_file *file, struct manifest *manifest);
bool manifest_read_rar5(struct packed_file *file, struct manifest *manifest);

/* Takes over the entry's name, even if it fails. */
bool manifest_add(struct packed_file *file, struct manifest *manifest, struct manifest_entry entry);
void manifest_free(struct manifest *manifest);
