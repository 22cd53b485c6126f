/*
 * A zip is its entries, each behind a local header; then the central directory, which lists them again; then
 * an end record. No header has a checksum, so the two lists are compared. The layout is in PKWARE's
 * APPNOTE.TXT.
 */
#include "judge/submission/archive/manifest.h"

enum {
    FIELD_LIMIT = 0xffff, /* a name, the extra fields and a comment each have a length of 16 bits */
    FLAG_PASSWORD = 1,
    METHOD_DEFLATE64 = 9,
    EXTRA_ZIP64 = 1,
    EXTRA_UNICODE_PATH = 0x7075,
};

/* Where the fields are, and the size of each record's fixed part. */
enum {
    END_DISK = 4,
    END_COUNT = 10,
    END_LENGTH = 12,
    END_OFFSET = 16,
    END_SIZE = 22
};
enum {
    LOCATOR_OFFSET = 8,
    LOCATOR_SIZE = 20
};
enum {
    END64_COUNT = 32,
    END64_LENGTH = 40,
    END64_OFFSET = 48,
    END64_SIZE = 56
};
enum {
    LOCAL_FLAGS = 6,
    LOCAL_METHOD = 8,
    LOCAL_LENGTHS = 26,
    LOCAL_SIZE = 30
};
enum {
    CENTRAL_FLAGS = 8,
    CENTRAL_METHOD = 10,
    CENTRAL_CRC = 16,
    CENTRAL_PACKED = 20,
    CENTRAL_UNPACKED = 24,
    CENTRAL_LENGTHS = 28,
    CENTRAL_COMMENT_LENGTH = 32,
    CENTRAL_OFFSET = 42,
    CENTRAL_SIZE = 46,
};

struct directory {
    uint64_t offset, end, count;
};

struct span {
    const unsigned char *bytes;
    size_t length;
};

struct header {
    unsigned char bytes[CENTRAL_SIZE + 2 * FIELD_LIMIT];
    struct span name, extras;
};

static bool no_directory(struct packed_file *file)
{
    return packed_damaged(file, "the list of files at its end is missing or wrong");
}

static bool find_end(struct packed_file *file, uint64_t *offset)
{
    unsigned char tail[END_SIZE + FIELD_LIMIT];
    const size_t length = file->size < sizeof tail ? (size_t)file->size : sizeof tail;
    if (!packed_read(file, file->size - length, tail, length))
        return false;
    for (size_t back = END_SIZE; back <= length; back++) {
        *offset = file->size - back;
        if (memcmp(tail + length - back, "PK\5\6", 4) == 0)
            return true;
    }
    return no_directory(file);
}

/*
 * The directory must end just where the end record starts. Otherwise a zip that is cut just after a zip
 * inside it would be read as that inner zip.
 */
static bool find_directory(struct packed_file *file, struct manifest *manifest, struct directory *directory)
{
    unsigned char end[END_SIZE], locator[LOCATOR_SIZE] = {0}, end64[END64_SIZE];
    uint64_t at = 0;
    if (!find_end(file, &at) || !packed_read(file, at, end, sizeof end) ||
        (at >= sizeof locator && !packed_read(file, at - sizeof locator, locator, sizeof locator)))
        return false;
    manifest->end = at + END_SIZE;
    *directory =
        (struct directory){packed_number(end + END_OFFSET, 4), at, packed_number(end + END_COUNT, 2)};
    uint64_t length = packed_number(end + END_LENGTH, 4);
    if (memcmp(locator, "PK\6\7", 4) == 0) {
        at = packed_number(locator + LOCATOR_OFFSET, 8);
        if (!packed_read(file, at, end64, sizeof end64))
            return false;
        if (memcmp(end64, "PK\6\6", 4) != 0)
            return no_directory(file);
        *directory = (struct directory){packed_number(end64 + END64_OFFSET, 8), at,
                                        packed_number(end64 + END64_COUNT, 8)};
        length = packed_number(end64 + END64_LENGTH, 8);
    } else if (packed_number(end + END_DISK, 2)) {
        return packed_is_split(file);
    }
    return (directory->offset <= at && at - directory->offset == length) || no_directory(file);
}

/* `lengths` is where the fixed part gives the length of the name, and then that of the extra fields. */
static bool read_header(struct packed_file *file, uint64_t offset, const char *signature, size_t size,
                        size_t lengths, struct header *header)
{
    if (!packed_read(file, offset, header->bytes, size))
        return false;
    header->name = (struct span){header->bytes + size, packed_number(header->bytes + lengths, 2)};
    header->extras = (struct span){header->name.bytes + header->name.length,
                                   packed_number(header->bytes + lengths + 2, 2)};
    if (memcmp(header->bytes, signature, 4) != 0)
        return packed_damaged(file, "the header of a file is wrong");
    return packed_read(file, offset + size, header->bytes + size,
                       header->name.length + header->extras.length);
}

/* Empty if there is none. */
static struct span find_extra(const struct header *header, uint64_t id)
{
    const struct span all = header->extras;
    for (size_t at = 0, length; at + 4 <= all.length; at += 4 + length) {
        length = packed_number(all.bytes + at + 2, 2);
        if (packed_number(all.bytes + at, 2) == id && at + 4 + length <= all.length)
            return (struct span){all.bytes + at + 4, length};
    }
    return (struct span){all.bytes, 0};
}

/* A field with all its bits set stands for the next number in the Zip64 extra field. */
static uint64_t wide_number(const unsigned char *field, struct span *zip64)
{
    if (packed_number(field, 4) != UINT32_MAX || zip64->length < 8)
        return packed_number(field, 4);
    zip64->bytes += 8;
    zip64->length -= 8;
    return packed_number(zip64->bytes - 8, 8);
}

static bool same(struct span a, struct span b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static bool agree(const struct header *central, const struct header *local)
{
    const struct span listed = find_extra(central, EXTRA_UNICODE_PATH),
                      own = find_extra(local, EXTRA_UNICODE_PATH);
    return same(central->name, local->name) && (!listed.length || !own.length || same(listed, own)) &&
           !((central->bytes[CENTRAL_FLAGS] ^ local->bytes[LOCAL_FLAGS]) & FLAG_PASSWORD) &&
           memcmp(central->bytes + CENTRAL_METHOD, local->bytes + LOCAL_METHOD, 2) == 0;
}

static bool add_entry(struct packed_file *file, const struct header *central, struct header *local,
                      struct manifest *manifest)
{
    struct manifest_entry entry = {
        .crc = (uint32_t)packed_number(central->bytes + CENTRAL_CRC, 4), .has_size = true, .has_crc = true};
    struct span zip64 = find_extra(central, EXTRA_ZIP64);
    entry.size = wide_number(central->bytes + CENTRAL_UNPACKED, &zip64);
    wide_number(central->bytes + CENTRAL_PACKED, &zip64);
    entry.offset = wide_number(central->bytes + CENTRAL_OFFSET, &zip64);
    if (!read_header(file, entry.offset, "PK\3\4", LOCAL_SIZE, LOCAL_LENGTHS, local))
        return false;
    if (!agree(central, local))
        return packed_damaged(file, "the header of a file differs from the list of files");
    if (central->bytes[CENTRAL_FLAGS] & FLAG_PASSWORD)
        return packed_has_password(file);
    manifest->has_deflate64 |= packed_number(central->bytes + CENTRAL_METHOD, 2) == METHOD_DEFLATE64;
    entry.name = strndup((const char *)central->name.bytes, central->name.length);
    return entry.name ? manifest_add(file, manifest, entry) : packed_judge_failed(file, "out of memory");
}

static int compare_offsets(const void *a, const void *b)
{
    const struct manifest_entry *first = a, *second = b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static bool sort_entries(struct packed_file *file, struct manifest *manifest)
{
    bool sorted = true;
    for (size_t i = 1; i < manifest->count; i++)
        sorted &= manifest->entry[i - 1].offset < manifest->entry[i].offset;
    /* unzip follows the order of the directory, and libarchive that of the offsets. */
    if (!sorted && manifest->has_deflate64)
        return packed_unsupported(file, "Deflate64, with the files listed out of order");
    if (!sorted)
        qsort(manifest->entry, manifest->count, sizeof *manifest->entry, compare_offsets);
    return true;
}

bool manifest_read_zip(struct packed_file *file, struct manifest *manifest)
{
    struct directory directory = {0};
    if (!find_directory(file, manifest, &directory))
        return false;
    AUTO_FREE struct header *central = calloc(1, sizeof *central);
    AUTO_FREE struct header *local = calloc(1, sizeof *local);
    if (!central || !local)
        return packed_judge_failed(file, "out of memory");
    uint64_t at = directory.offset;
    while (at < directory.end) {
        if (!read_header(file, at, "PK\1\2", CENTRAL_SIZE, CENTRAL_LENGTHS, central) ||
            !add_entry(file, central, local, manifest))
            return false;
        at += CENTRAL_SIZE + central->name.length + central->extras.length +
              packed_number(central->bytes + CENTRAL_COMMENT_LENGTH, 2);
    }
    /* Without Zip64, the count has only 16 bits. */
    if (at != directory.end || (uint16_t)manifest->count != (uint16_t)directory.count)
        return no_directory(file);
    return sort_entries(file, manifest);
}
