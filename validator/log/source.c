#include "validator/log/source.h"

#include <inttypes.h>
#include <string.h>

#include "validator/support/encoding.h"
#include "validator/support/portable.h"

#ifdef HAVE_ZLIB
#include <zlib.h>
#endif

enum {
    PEEK = 512,
    STEP = 1 << 16,
    PADDING_LIMIT = 16 << 20,
};

/* Bytes that were read ahead. */
struct lookahead {
    char bytes[PEEK];
    size_t length, used;
};

struct source {
    struct log_input origin; /* what is left of it */
    uint64_t total;
    struct lookahead packed, unpacked;
    bool gzip;
    struct decoder decoder;
    bool failed, system;
    struct error error;
#ifdef HAVE_ZLIB
    z_stream stream;
    bool in_member;
    size_t padding; /* zero bytes after the last member */
    unsigned char input[STEP];
#endif
};

static size_t fail(struct source *source, bool system, const char *cause)
{
    if (!source->failed)
        error_format(&source->error, "%s", cause);
    source->system |= system;
    source->failed = true;
    return 0;
}

static size_t take_backlog(struct lookahead *lookahead, char *out, size_t room)
{
    const size_t left = lookahead->length - lookahead->used, size = left < room ? left : room;
    memcpy(out, lookahead->bytes + lookahead->used, size);
    lookahead->used += size;
    return size;
}

static size_t take_memory(struct log_input *input, char *out, size_t room)
{
    const size_t size = input->size < room ? input->size : room;
    memcpy(out, input->bytes, size);
    input->bytes += size;
    input->size -= size;
    return size;
}

static size_t read_packed(struct source *source, char *out, size_t room)
{
    const size_t early = take_backlog(&source->packed, out, room);
    if (early || source->failed)
        return early;
    if (source->origin.bytes)
        return take_memory(&source->origin, out, room);
    const ssize_t got = RETRY_ON_EINTR(read(source->origin.fd, out, room));
    return got >= 0 ? (size_t)got : fail(source, true, strerror(errno));
}

#ifdef HAVE_ZLIB
/* Between members: whether another starts here. Zeros that fill up the file's last block are passed over. */
static bool find_member(struct source *source)
{
    z_stream *stream = &source->stream;
    for (; stream->avail_in && !*stream->next_in; stream->avail_in--, stream->next_in++)
        source->padding++;
    if (source->padding > PADDING_LIMIT)
        return fail(source, false,
                    "the gzip data is followed by more than the limit of 16 MiB of zero bytes");
    if (stream->avail_in && (source->padding || *stream->next_in != 0x1F))
        return fail(source, false, "the gzip data is followed by other data, so the file may be damaged");
    return stream->avail_in;
}

/* A gzip file may be several members, one after another. */
static size_t read_gzip(struct source *source, char *out, size_t room)
{
    z_stream *stream = &source->stream;
    if (!stream->state && inflateInit2(stream, MAX_WBITS + 16) != Z_OK)
        return fail(source, true, "out of memory");
    stream->next_out = (unsigned char *)out;
    stream->avail_out = room;
    while (stream->avail_out == room && !source->failed) {
        if (!stream->avail_in) {
            stream->next_in = source->input;
            stream->avail_in = read_packed(source, (char *)source->input, sizeof source->input);
        }
        if (!stream->avail_in && !source->in_member)
            break;
        if (!source->in_member && !find_member(source))
            continue;
        const int status = inflate(stream, Z_NO_FLUSH);
        source->in_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status != Z_OK)
            fail(source, status == Z_MEM_ERROR,
                 status == Z_BUF_ERROR ? "the gzip data is cut off" : "the gzip data is damaged");
    }
    return room - stream->avail_out;
}
#else
static size_t read_gzip(struct source *source, char *out __attribute__((unused)),
                        size_t room __attribute__((unused)))
{
    return fail(source, true,
                "this tilejudge was built without zlib; use \"gzip -dc FILE | tilejudge validate -\"");
}
#endif

static size_t read_unpacked(struct source *source, char *out, size_t room)
{
    const size_t early = take_backlog(&source->unpacked, out, room);
    if (early)
        return early;
    const size_t got = source->gzip ? read_gzip(source, out, room) : read_packed(source, out, room);
    source->total += got;
    return source->total <= SOURCE_LIMIT ? got
                                         : fail(source, false, "the log is larger than the limit of 16 GiB");
}

static struct lookahead peek(struct source *source, size_t (*read_some)(struct source *, char *, size_t))
{
    struct lookahead lookahead = {.length = 0};
    for (size_t got = 1; got && lookahead.length < PEEK; lookahead.length += got)
        got = read_some(source, lookahead.bytes + lookahead.length, PEEK - lookahead.length);
    return lookahead;
}

struct source *source_open_input(struct log_input input)
{
    struct source *source = calloc(1, sizeof *source);
    if (!source)
        return NULL;
    source->origin = input;
    source->packed = peek(source, read_packed);
    source->gzip = source->packed.length >= 4 && memcmp(source->packed.bytes, "\x1F\x8B\x08", 3) == 0;
    source->unpacked = peek(source, read_unpacked);
    return source;
}

void source_close(struct source *source)
{
    if (!source)
        return;
#ifdef HAVE_ZLIB
    if (source->stream.state)
        inflateEnd(&source->stream);
#endif
    decoder_free(&source->decoder);
    free(source);
}

const char *source_start(const struct source *source, size_t *length)
{
    *length = source->unpacked.length;
    return source->unpacked.bytes;
}

static size_t append(struct source *source, struct strbuf *out, size_t room)
{
    if (!strbuf_reserve(out, room))
        return fail(source, true, "out of memory");
    const size_t got = read_unpacked(source, out->data + out->length, room);
    strbuf_set_length(out, out->length + got);
    return got;
}

static size_t append_decoded(struct source *source, struct strbuf *out)
{
    char bytes[STEP];
    struct error error;
    const size_t got = read_unpacked(source, bytes, sizeof bytes);
    if (decoder_add(&source->decoder, bytes, got, !got, out, &error))
        return got;
    if (error.code == ERROR_DAMAGED_TEXT)
        error_format_prefix(&error, "byte %" PRIu64, source->total - source->decoder.held.length);
    return fail(source, error.code != ERROR_DAMAGED_TEXT, error.message);
}

bool source_fill(struct source *source, struct strbuf *out, size_t wanted, bool decode)
{
    while (out->length < wanted) {
        const bool plain = !decode || decoder_is_transparent(&source->decoder);
        if (!(plain ? append(source, out, wanted - out->length) : append_decoded(source, out)))
            return false;
    }
    return true;
}

const char *source_failure(const struct source *source, bool *system)
{
    *system = source->system;
    return source->failed ? source->error.message : NULL;
}
