#include "judge/submission/archive/reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#include <zlib.h>

#include "judge/submission/archive/decompress.h"
#include "judge/submission/archive/manifest.h"
#include "judge/submission/archive/unzip.h"

struct reader {
    struct packed_file *file;
    struct archive *archive;
    uint64_t limit, total;
    size_t entries;

    /* The current entry. */
    const char *name;
    struct manifest_entry expected;
    uint64_t size; /* read so far */
    uint32_t crc;
    bool has_data, in_last_hole;

    /* A zip, 7z or rar is read from the file, up to `end`. */
    uint64_t offset, end;
    bool has_manifest;
    struct manifest manifest;
    struct unzip unzip;
    unsigned char block[1 << 16];

    /* A tar is read from a decompressor. */
    struct decompressor *tar;
    uint64_t tar_size,
        tar_data_end; /* so far: all its bytes, and those up to the last one that is not zero */
    bool tar_ended;
};

static bool library_failed(struct reader *reader)
{
    if (reader->tar_ended)
        return packed_damaged(reader->file, "its end mark is missing");
    if (archive_read_has_encrypted_entries(reader->archive) > 0)
        return packed_has_password(reader->file);
    return packed_library_failed(reader->file, reader->archive);
}

/* ---- Tar ---- */

/*
 * libarchive takes the end of the input for the end of the tar, so that is given to it as an error. It
 * ignores the error only once it has seen the block of zeros that ends a whole tar.
 */
static la_ssize_t read_tar(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct reader *reader = context;
    const ssize_t length = reader->tar_ended ? 0 : decompress_read(reader->tar, bytes);
    reader->tar_ended = length == 0;
    if (length <= 0)
        return ARCHIVE_FATAL;
    const char *block = *bytes;
    size_t used = !block[0] && memcmp(block, block + 1, (size_t)length - 1) == 0 ? 0 : (size_t)length;
    while (used && !block[used - 1])
        used--;
    if (used)
        reader->tar_data_end = reader->tar_size + used;
    reader->tar_size += (uint64_t)length;
    return length;
}

static bool open_tar(struct reader *reader)
{
    reader->tar = decompress_open(reader->file, reader->limit);
    archive_read_support_format_tar(reader->archive);
    return reader->tar && (archive_read_open(reader->archive, reader, NULL, read_tar, NULL) == ARCHIVE_OK ||
                           packed_damaged(reader->file, "it is no zip, 7z, rar or tar"));
}

/* Reads on to the compression's checksum. Data after the zeros means that a header was wiped out. */
static bool finish_tar(struct reader *reader)
{
    const void *bytes;
    while (read_tar(reader->archive, reader, &bytes) > 0)
        continue;
    return !reader->file->failed &&
           (reader->tar_data_end <= (uint64_t)archive_filter_bytes(reader->archive, 0) ||
            packed_damaged(reader->file, "there is more data after its end mark"));
}

/* ---- Zip, 7z and rar ---- */

static la_ssize_t read_file(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct reader *reader = context;
    const uint64_t left = reader->offset < reader->end ? reader->end - reader->offset : 0;
    const size_t length = left < sizeof reader->block ? (size_t)left : sizeof reader->block;
    if (length && !packed_read(reader->file, reader->offset, reader->block, length))
        return ARCHIVE_FATAL;
    reader->offset += length;
    *bytes = reader->block;
    return (la_ssize_t)length;
}

static la_int64_t seek_file(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct reader *reader = context;
    reader->offset = (whence == SEEK_END ? reader->end : whence == SEEK_CUR ? reader->offset : 0) + offset;
    return reader->offset > INT64_MAX ? ARCHIVE_FATAL : (la_int64_t)reader->offset;
}

/* Some versions of libarchive skip this check, and then take a damaged 7z for an empty one. */
static bool check_7z_start(struct packed_file *file)
{
    enum {
        CRC_AT = 8,
        CHECKED_AT = 12,
        SIZE = 32
    };
    unsigned char start[SIZE];
    return packed_read(file, 0, start, SIZE) &&
           (crc32(0, start + CHECKED_AT, SIZE - CHECKED_AT) == packed_number(start + CRC_AT, 4) ||
            packed_damaged(file, "its first header is wrong"));
}

/* libarchive's other reader of zips would accept one that has lost its central directory. */
static const struct format {
    const char *signature;
    size_t length;
    int (*enable)(struct archive *archive);
    bool (*read_manifest)(struct packed_file *file, struct manifest *manifest);
    bool (*check)(struct packed_file *file);
} formats[] = {
    {"PK\3\4", 4, archive_read_support_format_zip_seekable, manifest_read_zip, NULL},
    {"PK\5\6", 4, archive_read_support_format_zip_seekable, manifest_read_zip, NULL},     /* empty */
    {"PK\7\10", 4, archive_read_support_format_zip_seekable, manifest_read_zip, NULL},    /* may be split */
    {"PK00PK\3\4", 8, archive_read_support_format_zip_seekable, manifest_read_zip, NULL}, /* was not split */
    {"Rar!\x1a\7\0", 7, archive_read_support_format_rar, manifest_read_rar4, NULL},
    {"Rar!\x1a\7\1\0", 8, archive_read_support_format_rar5, manifest_read_rar5, NULL},
    {"7z\xbc\xaf\x27\x1c", 6, archive_read_support_format_7zip, NULL, check_7z_start},
};

static const struct format *find_format(struct packed_file *file)
{
    char start[8];
    if (file->size < sizeof start || !packed_read(file, 0, start, sizeof start))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (memcmp(start, formats[i].signature, formats[i].length) == 0)
            return &formats[i];
    return NULL;
}

static bool open_format(struct reader *reader, const struct format *format, enum box_tier tier)
{
    struct packed_file *file = reader->file;
    reader->has_manifest = format->read_manifest;
    if (reader->has_manifest ? !format->read_manifest(file, &reader->manifest) : !format->check(file))
        return false;
    /* libarchive would not find a zip's end record behind a long comment. */
    reader->end = reader->manifest.end ?: file->size;
    /* Nor does its seeking reader recognize a zip with no entries. */
    if (reader->has_manifest && !reader->manifest.count)
        archive_read_support_format_zip_streamable(reader->archive);
    format->enable(reader->archive);
    archive_read_set_seek_callback(reader->archive, seek_file);
    if (archive_read_open(reader->archive, reader, NULL, read_file, NULL) != ARCHIVE_OK)
        return packed_library_failed(file, reader->archive);
    return !reader->manifest.has_deflate64 || unzip_start(&reader->unzip, file, reader->limit, tier);
}

/* ---- Entries ---- */

struct reader *reader_open(struct packed_file *file, uint64_t limit, enum box_tier tier, bool *is_archive)
{
    const struct format *format = find_format(file);
    *is_archive = format;
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader || !(reader->archive = archive_read_new())) {
        free(reader);
        packed_judge_failed(file, "out of memory");
        return NULL;
    }
    reader->file = file;
    reader->limit = limit;
    if (format ? open_format(reader, format, tier) : open_tar(reader))
        return reader;
    reader_close(reader);
    return NULL;
}

static bool entry_damaged(struct reader *reader, const char *part)
{
    char cause[400];
    snprintf(cause, sizeof cause, "\"%.300s\" has the wrong %s", reader->name, part);
    return packed_damaged(reader->file, cause);
}

static ssize_t read_unchecked(struct reader *reader, void *bytes, size_t length)
{
    const uint64_t left = reader->expected.size > reader->size ? reader->expected.size - reader->size : 0;
    const size_t wanted = left < length ? (size_t)left : length;
    if (reader->unzip.box)
        return wanted ? unzip_read(&reader->unzip, bytes, wanted) : 0;
    const ssize_t got = reader->in_last_hole ? 0 : archive_read_data(reader->archive, bytes, length);
    if (got < 0) {
        library_failed(reader);
        return -1;
    }
    if (got || !reader->tar)
        return got;
    /* libarchive fills in the holes of a sparse file, but not one at its end. Only a tar has holes. */
    reader->in_last_hole = true;
    memset(bytes, 0, wanted);
    return (ssize_t)wanted;
}

static bool check_data(struct reader *reader, bool ended)
{
    const struct manifest_entry *expected = &reader->expected;
    if (expected->has_size && (ended ? reader->size != expected->size : reader->size > expected->size))
        return entry_damaged(reader, "size");
    if (ended && expected->has_crc && reader->crc != expected->crc)
        return entry_damaged(reader, "checksum");
    return reader->total <= reader->limit || packed_too_large(reader->file, reader->limit);
}

ssize_t reader_data(struct reader *reader, void *bytes, size_t length)
{
    const ssize_t got = reader->has_data ? read_unchecked(reader, bytes, length) : 0;
    if (got < 0 || !reader->has_data)
        return got;
    reader->has_data = got > 0;
    reader->size += (uint64_t)got;
    reader->total += (uint64_t)got;
    if (reader->expected.has_crc)
        reader->crc = (uint32_t)crc32_z(reader->crc, bytes, (size_t)got);
    return check_data(reader, !got) ? got : -1;
}

/* In a zip, one changed bit of the attributes can make a file a folder, so the names must agree. */
static bool is_zip_folder(const struct manifest *manifest, size_t index)
{
    const char *name = manifest->entry[index].name;
    const char *next = index + 1 < manifest->count ? manifest->entry[index + 1].name : "";
    const size_t length = strlen(name);
    return !manifest->entry[index].size && length &&
           (strchr("/\\", name[length - 1]) || (strncmp(next, name, length) == 0 && next[length] == '/'));
}

static bool begin_entry(struct reader *reader, struct archive_entry *header, struct reader_entry *entry)
{
    if (reader->entries == PACKED_ENTRY_LIMIT)
        return packed_too_many_entries(reader->file);
    if (reader->has_manifest && reader->entries == reader->manifest.count)
        return packed_damaged(reader->file, "it holds more files than it lists");
    const int64_t size = archive_entry_size(header);
    reader->expected = reader->has_manifest
                           ? reader->manifest.entry[reader->entries]
                           : (struct manifest_entry){.size = size > 0 ? (uint64_t)size : 0, .has_size = true};
    *entry = (struct reader_entry){.name = archive_entry_pathname(header),
                                   .hard_link = archive_entry_hardlink(header),
                                   .mode = archive_entry_mode(header),
                                   .size = reader->expected.has_size ? reader->expected.size : 0};
    /* libarchive gives no name for a zip's entry that is in a code page such as Big5. */
    if (!entry->name && (entry->name = reader->expected.name) && *entry->name &&
        entry->name[strlen(entry->name) - 1] == '/')
        entry->mode = S_IFDIR;
    if (!entry->name)
        return packed_damaged(reader->file, "a file has no name that can be read");
    reader->entries++;
    reader->name = entry->name;
    reader->size = reader->crc = 0;
    reader->in_last_hole = false;
    /* unzip gives a link's target as its data. */
    reader->has_data = reader->unzip.box || (S_ISREG(entry->mode) && !entry->hard_link);
    if (!reader->expected.name)
        return true;
    /* libarchive fails on an empty file that is compressed with LZMA. */
    reader->has_data &= entry->size || reader->expected.crc;
    return !S_ISDIR(entry->mode) || is_zip_folder(&reader->manifest, reader->entries - 1) ||
           entry_damaged(reader, "type");
}

bool reader_next(struct reader *reader, struct reader_entry *entry)
{
    char unused[1 << 16];
    while (reader_data(reader, unused, sizeof unused) > 0)
        continue;
    if (reader->file->failed)
        return false;
    struct archive_entry *header;
    const int status = archive_read_next_header(reader->archive, &header);
    /* This warning is about a name's encoding, or about a zip's sizes and CRC, which are checked here. */
    if (status == ARCHIVE_OK || (status == ARCHIVE_WARN && archive_errno(reader->archive) == EILSEQ))
        return begin_entry(reader, header, entry);
    if (status != ARCHIVE_EOF)
        library_failed(reader);
    else if (reader->tar)
        finish_tar(reader);
    else if (reader->entries < reader->manifest.count)
        packed_damaged(reader->file, "it holds fewer files than it lists");
    return false;
}

void reader_close(struct reader *reader)
{
    archive_read_free(reader->archive);
    decompress_close(reader->tar);
    unzip_close(&reader->unzip);
    manifest_free(&reader->manifest);
    free(reader);
}
