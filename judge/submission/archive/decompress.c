#include "judge/submission/archive/decompress.h"

#define ZLIB_CONST
#include <archive.h>
#include <zlib.h>

enum {
    GZIP_LAYER_LIMIT = 2, /* a web server may compress a tar.gz again */
    GZIP_FIRST_BYTE = 0x1f,
    GZIP_SECOND_BYTE = 0x8b,
    GZIP_ONLY = 16, /* added to zlib's window bits */
};

/*
 * A stack of layers: the file at the bottom, then zlib for each gzip, and libarchive on top for the others.
 */
struct decompressor {
    struct packed_file *file;
    struct decompressor *below;
    ssize_t (*fill)(struct decompressor *layer);
    uint64_t total, limit;
    ssize_t unread; /* of the block, after a look at its start */
    z_stream zlib;
    bool between_members;
    struct archive *archive;
    unsigned char block[1 << 16];
};

static ssize_t fill_from_file(struct decompressor *layer)
{
    const uint64_t left = layer->file->size - layer->total;
    const size_t length = left < sizeof layer->block ? (size_t)left : sizeof layer->block;
    return packed_read(layer->file, layer->total, layer->block, length) ? (ssize_t)length : -1;
}

/* Like gzip, it joins members, and stops at bytes that start none. A lost member then shows as a cut tar. */
static ssize_t fill_from_gzip(struct decompressor *layer)
{
    z_stream *zlib = &layer->zlib;
    zlib->next_out = layer->block;
    zlib->avail_out = sizeof layer->block;
    while (zlib->avail_out) {
        if (!zlib->avail_in) {
            const void *bytes = NULL;
            const ssize_t length = decompress_read(layer->below, &bytes);
            if (length < 0)
                return -1;
            if (!length && layer->between_members)
                break;
            zlib->next_in = bytes;
            zlib->avail_in = (uInt)length;
        }
        if (layer->between_members && *zlib->next_in != GZIP_FIRST_BYTE)
            break;
        const int status = inflate(zlib, Z_NO_FLUSH);
        layer->between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END) {
            inflateReset(zlib);
        } else if (status == Z_MEM_ERROR) {
            packed_judge_failed(layer->file, "out of memory");
            return -1;
        } else if (status != Z_OK) {
            packed_damaged(layer->file, zlib->msg ?: "it ends too early");
            return -1;
        }
    }
    return (ssize_t)(sizeof layer->block - zlib->avail_out);
}

static ssize_t fill_from_library(struct decompressor *layer)
{
    const ssize_t length = archive_read_data(layer->archive, layer->block, sizeof layer->block);
    if (length >= 0)
        return length;
    packed_library_failed(layer->file, layer->archive);
    return -1;
}

ssize_t decompress_read(struct decompressor *layer, const void **bytes)
{
    *bytes = layer->block;
    if (layer->file->failed)
        return -1;
    const ssize_t length = layer->unread ?: layer->fill(layer);
    layer->unread = 0;
    layer->total += length > 0 ? (uint64_t)length : 0;
    if (layer->total <= layer->limit)
        return length;
    packed_too_large(layer->file, layer->limit);
    return -1;
}

static bool add_layer(struct decompressor **top, struct packed_file *file, uint64_t limit,
                      ssize_t (*fill)(struct decompressor *))
{
    struct decompressor *layer = calloc(1, sizeof *layer);
    if (!layer) {
        packed_judge_failed(file, "out of memory");
        return false;
    }
    layer->file = file;
    layer->below = *top;
    layer->fill = fill;
    layer->limit = limit;
    *top = layer;
    return true;
}

static bool starts_as_gzip(struct decompressor *layer)
{
    layer->unread = layer->fill(layer);
    return layer->unread >= 2 && layer->block[0] == GZIP_FIRST_BYTE && layer->block[1] == GZIP_SECOND_BYTE;
}

static la_ssize_t read_below(struct archive *archive, void *below, const void **bytes)
{
    (void)archive;
    return decompress_read(below, bytes);
}

static bool open_library(struct decompressor *layer)
{
    struct archive *archive = layer->archive = archive_read_new();
    if (!archive)
        return packed_judge_failed(layer->file, "out of memory");
    archive_read_support_format_raw(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    struct archive_entry *entry;
    return (archive_read_open(archive, layer->below, NULL, read_below, NULL) == ARCHIVE_OK &&
            archive_read_next_header(archive, &entry) == ARCHIVE_OK) ||
           packed_library_failed(layer->file, archive);
}

static bool open_layers(struct decompressor **top, struct packed_file *file, uint64_t limit)
{
    if (!add_layer(top, file, limit, fill_from_file))
        return false;
    for (int layers = 0; layers < GZIP_LAYER_LIMIT && starts_as_gzip(*top); layers++) {
        if (!add_layer(top, file, limit, fill_from_gzip))
            return false;
        if (inflateInit2(&(*top)->zlib, MAX_WBITS + GZIP_ONLY) != Z_OK)
            return packed_judge_failed(file, "out of memory");
    }
    return add_layer(top, file, limit, fill_from_library) && open_library(*top);
}

struct decompressor *decompress_open(struct packed_file *file, uint64_t limit)
{
    struct decompressor *top = NULL;
    if (open_layers(&top, file, limit))
        return top;
    decompress_close(top);
    return NULL;
}

void decompress_close(struct decompressor *layer)
{
    for (struct decompressor *below; layer; layer = below) {
        below = layer->below;
        archive_read_free(layer->archive);
        inflateEnd(&layer->zlib);
        free(layer);
    }
}
