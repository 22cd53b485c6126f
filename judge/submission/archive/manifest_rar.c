/*
 * A rar is a chain of blocks, each a header and then its data. Only an end block shows that the chain is
 * whole. The layouts are in RARLAB's technote. libarchive checks the CRC of each header that it reads.
 */
#include "judge/submission/archive/manifest.h"

enum {
    BLOCK_LIMIT = 4 * PACKED_ENTRY_LIMIT, /* a file can be followed by blocks of its owner, streams and ACL */
    READ_SIZE = 128,                      /* more than the fields that are needed of any header */
};

/* The start of a header, with zeros past the end of the file. */
struct cursor {
    unsigned char bytes[READ_SIZE];
    size_t at;
};

struct block {
    enum {
        BLOCK_OTHER,
        BLOCK_FILE,
        BLOCK_END
    } type;
    uint64_t header_size, data_size;
    bool has_password, split;
    struct manifest_entry file;
};

static uint64_t take_fixed(struct cursor *cursor, size_t length)
{
    cursor->at += length;
    return packed_number(cursor->bytes + cursor->at - length, length);
}

/* Seven bits to a byte, lowest first, in at most ten bytes. The top bit says that another byte follows. */
static uint64_t take_variable(struct cursor *cursor)
{
    uint64_t number = 0, byte = 0x80;
    for (int shift = 0; shift < 64 && byte & 0x80; shift += 7) {
        byte = take_fixed(cursor, 1);
        number |= (byte & 0x7f) << shift;
    }
    return number;
}

static struct block parse_rar4(struct cursor *cursor)
{
    enum {
        MAIN = 0x73,
        FILE_HEADER = 0x74,
        SERVICE = 0x7a,
        END = 0x7b
    };
    enum {
        MAIN_VOLUME = 1,
        MAIN_PASSWORD = 0x80,
        FILE_PASSWORD = 4,
        FILE_LARGE = 0x100,
        HAS_DATA = 0x8000
    };
    take_fixed(cursor, 2); /* the header's CRC */
    const uint64_t type = take_fixed(cursor, 1), flags = take_fixed(cursor, 2);
    struct block block = {.type = type == END           ? BLOCK_END
                                  : type == FILE_HEADER ? BLOCK_FILE
                                                        : BLOCK_OTHER,
                          .header_size = take_fixed(cursor, 2),
                          .has_password = (type == MAIN && flags & MAIN_PASSWORD) ||
                                          (type == FILE_HEADER && flags & FILE_PASSWORD),
                          .split = type == MAIN && flags & MAIN_VOLUME};
    if (type != FILE_HEADER && type != SERVICE) {
        block.data_size = flags & HAS_DATA ? take_fixed(cursor, 4) : 0;
        return block;
    }
    block.data_size = take_fixed(cursor, 4);
    block.file = (struct manifest_entry){.size = take_fixed(cursor, 4), .has_size = true, .has_crc = true};
    cursor->at += 1; /* the system */
    block.file.crc = (uint32_t)take_fixed(cursor, 4);
    cursor->at += 12; /* the time, version, method, length of the name and attributes */
    if (flags & FILE_LARGE) {
        block.data_size |= take_fixed(cursor, 4) << 32;
        block.file.size |= take_fixed(cursor, 4) << 32;
    }
    return block;
}

static struct block parse_rar5(struct cursor *cursor)
{
    enum {
        MAIN = 1,
        FILE_HEADER = 2,
        ENCRYPTION = 4,
        END = 5
    };
    enum {
        HAS_EXTRA = 1,
        HAS_DATA = 2,
        MAIN_VOLUME = 1,
        FILE_TIME = 2,
        FILE_CRC = 4,
        FILE_NO_SIZE = 8
    };
    take_fixed(cursor, 4); /* the header's CRC */
    struct block block = {.header_size = take_variable(cursor)};
    block.header_size += cursor->at;
    const uint64_t type = take_variable(cursor), flags = take_variable(cursor);
    if (flags & HAS_EXTRA)
        take_variable(cursor);
    block.data_size = flags & HAS_DATA ? take_variable(cursor) : 0;
    const uint64_t own_flags = take_variable(cursor);
    block.type = type == END ? BLOCK_END : type == FILE_HEADER ? BLOCK_FILE : BLOCK_OTHER;
    block.has_password = type == ENCRYPTION;
    block.split = type == MAIN && own_flags & MAIN_VOLUME;
    if (type != FILE_HEADER)
        return block;
    block.file = (struct manifest_entry){.size = take_variable(cursor),
                                         .has_size = !(own_flags & FILE_NO_SIZE),
                                         .has_crc = own_flags & FILE_CRC};
    take_variable(cursor); /* the attributes */
    cursor->at += own_flags & FILE_TIME ? 4 : 0;
    block.file.crc = (uint32_t)take_fixed(cursor, 4);
    return block;
}

static bool read_blocks(struct packed_file *file, uint64_t at, struct block (*parse)(struct cursor *),
                        struct manifest *manifest)
{
    for (int blocks = 0; blocks < BLOCK_LIMIT; blocks++) {
        struct cursor cursor = {0};
        const uint64_t left = file->size - at;
        if (!packed_read(file, at, cursor.bytes, left < READ_SIZE ? (size_t)left : READ_SIZE))
            return false;
        struct block block = parse(&cursor);
        if (!block.header_size || block.header_size > left || block.data_size > left - block.header_size)
            return packed_damaged(file, "its end mark is missing");
        if (block.has_password)
            return packed_has_password(file);
        if (block.split)
            return packed_is_split(file);
        if (block.type == BLOCK_END)
            return true;
        block.file.offset = at;
        if (block.type == BLOCK_FILE && !manifest_add(file, manifest, block.file))
            return false;
        at += block.header_size + block.data_size;
    }
    return packed_too_many_entries(file);
}

bool manifest_read_rar4(struct packed_file *file, struct manifest *manifest)
{
    return read_blocks(file, sizeof "Rar!\x1a\7", parse_rar4, manifest);
}

bool manifest_read_rar5(struct packed_file *file, struct manifest *manifest)
{
    return read_blocks(file, sizeof "Rar!\x1a\7\1", parse_rar5, manifest);
}
