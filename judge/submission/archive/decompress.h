/*
 * The bytes of a file without its gzip, bzip2, xz or zstd compression, if it has any. zlib reads gzip,
 * because libarchive does not check its CRC. A checksum follows its data, so only the end shows that all was
 * right.
 */
#pragma once

#include "judge/submission/archive/packed_file.h"

struct decompressor;

/* More than `limit` bytes are refused. NULL on failure. */
struct decompressor *decompress_open(struct packed_file *file, uint64_t limit);

/* Points at the next bytes, which last until the next call. Returns their count, 0 at the end, or -1. */
ssize_t decompress_read(struct decompressor *decompressor, const void **bytes);

void decompress_close(struct decompressor *decompressor);
