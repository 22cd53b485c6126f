#include "judge/agents/weights_file.h"

#include <inttypes.h>
#include <math.h>

#include "judge/agents/fingerprint.h"
#include "validator/support/file.h"

#define MAGIC "TJWEIGHT"
#define LAYOUT_HEAD offsetof(struct layout, feature)

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "structs are stored as they are in memory");

enum {
    AFTERSTATE_FORMAT = 1,
    FORMAT = 2,          /* the header is followed by the learner */
    RUN_LIMIT = 1 << 18, /* weights */
    RUN_GAP = 2,         /* zeros that cost no more to store than a new run does */
    WRITE_SIZE = 1 << 20,
};

struct header {
    char magic[8];
    uint32_t format;
    uint32_t open_stages;
    uint64_t games;
    struct method method;
};

/* Most weights are never touched, so an array is stored as runs: zeros to skip, then values. */
struct run {
    uint32_t skip, count;
};

static size_t open_size(const struct network *network)
{
    return network->open_stages * layout_stage_size(&network->layout);
}

struct writer {
    struct file_draft draft;
    struct strbuf buffer;
    uint64_t fingerprint; /* of all that was added */
};

static void writer_close(struct writer *writer)
{
    file_draft_close(&writer->draft);
    strbuf_free(&writer->buffer);
}

static void add(struct writer *writer, const void *bytes, size_t length)
{
    strbuf_add(&writer->buffer, bytes, length);
    writer->fingerprint = fingerprint_add(writer->fingerprint, bytes, length);
}

static bool flush(struct writer *writer, struct error *error)
{
    if (writer->buffer.failed)
        return error_no_memory(error);
    const bool written = file_draft_write(&writer->draft, writer->buffer.data, writer->buffer.length, error);
    strbuf_set_length(&writer->buffer, 0);
    return written;
}

static bool write_runs(struct writer *writer, const float *values, size_t size, struct error *error)
{
    for (size_t at = 0; at < size;) {
        size_t start = at;
        while (start < size && start - at < UINT32_MAX && values[start] == 0)
            start++;
        size_t end = start;
        for (size_t i = start; i < size && i <= end + RUN_GAP && i - start < RUN_LIMIT; i++) {
            if (!isfinite(values[i]))
                return error_set(error, "the training has diverged, so it was not saved; use a lower --rate");
            end = values[i] == 0 ? end : i + 1;
        }
        add(writer, &(struct run){start - at, end - start}, sizeof(struct run));
        add(writer, values + start, (end - start) * sizeof *values);
        at = end;
        if (writer->buffer.length >= WRITE_SIZE && !flush(writer, error))
            return false;
    }
    add(writer, &(uint64_t){writer->fingerprint}, sizeof(uint64_t));
    return flush(writer, error);
}

bool weights_file_save(const char *path, const struct trainer *trainer, struct error *error)
{
    const struct network *network = trainer->network;
    const uint32_t learner = network->learner;
    struct header header = {MAGIC, learner == LEARNER_AFTERSTATE ? AFTERSTATE_FORMAT : FORMAT,
                            network->open_stages, trainer->games, trainer->method};
    header.method.coherence &= trainer->errors != NULL;
    AUTO(writer_close) struct writer writer = {FILE_DRAFT_INIT, .fingerprint = FINGERPRINT_START};
    add(&writer, &header, sizeof header);
    if (header.format == FORMAT)
        add(&writer, &learner, sizeof learner);
    add(&writer, &network->layout, LAYOUT_HEAD + network->layout.features * sizeof(struct feature));
    return file_draft_open(&writer.draft, path, error) &&
           write_runs(&writer, network->weights, open_size(network), error) &&
           (!header.method.coherence ||
            write_runs(&writer, trainer->errors, 2 * open_size(network), error)) &&
           file_draft_commit(&writer.draft, error);
}

struct reader {
    FILE *file;
    uint64_t fingerprint; /* of all that was read */
    int cause;            /* an errno, where the file is not at fault */
};

/* A file has millions of short runs, so it pays to skip the stream's lock where that can be done. */
#ifndef __GLIBC__
#define fread_unlocked fread
#endif

static bool read_exactly(struct reader *reader, void *bytes, size_t length, struct error *error)
{
    if (fread_unlocked(bytes, 1, length, reader->file) == length) {
        reader->fingerprint = fingerprint_add(reader->fingerprint, bytes, length);
        return true;
    }
    if (!ferror(reader->file))
        return error_set(error, "the file is cut short");
    reader->cause = errno;
    return error_errno(error, "cannot read it");
}

static bool read_runs(struct reader *reader, float *values, size_t size, struct error *error)
{
    for (size_t at = 0; at < size;) {
        struct run run;
        if (!read_exactly(reader, &run, sizeof run, error))
            return false;
        const size_t start = at + run.skip, end = start + run.count;
        if (end == at || end > size)
            return error_set(error, "its weights are damaged");
        if (!read_exactly(reader, values + start, run.count * sizeof *values, error))
            return false;
        for (at = start; at < end; at++)
            if (!isfinite(values[at]))
                return error_set(error, "its weights are damaged");
    }
    const uint64_t found = reader->fingerprint;
    uint64_t written;
    return read_exactly(reader, &written, sizeof written, error) &&
           (found == written || error_set(error, "its weights are damaged"));
}

static bool read_header(struct reader *reader, struct header *header, struct error *error)
{
    if (!read_exactly(reader, header, sizeof *header, error) && reader->cause)
        return false;
    if (memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return error_set(error, "not a weights file; \"tilejudge train\" makes one");
    if (feof(reader->file))
        return false;
    if (header->format != AFTERSTATE_FORMAT && header->format != FORMAT)
        return error_set(error, "its format is %" PRIu32 ", and this tilejudge reads formats 1 to %d",
                         header->format, FORMAT);
    const struct method *method = &header->method;
    return (method->rate >= 0 && method->rate <= 1 && method->lambda >= 0 && method->lambda <= 1 &&
            method->steps >= 1 && method->steps <= STEP_LIMIT && method->coherence <= 1) ||
           error_set(error, "its header is damaged");
}

static bool check_layout(struct layout layout, uint32_t learner, const struct rules *rules,
                         struct error *error)
{
    if (!layout_check(&layout, rules, error))
        return false;
    layout.set_size /= DIRECTIONS;
    return learner != LEARNER_Q || layout_check(&layout, rules, error);
}

static bool read_network(struct reader *reader, const struct rules *rules, struct trainer *trainer,
                         struct error *error)
{
    struct header header = {0};
    struct layout layout = {0};
    uint32_t learner = LEARNER_AFTERSTATE;
    if (!read_header(reader, &header, error) ||
        (header.format == FORMAT && !read_exactly(reader, &learner, sizeof learner, error)) ||
        !read_exactly(reader, &layout, LAYOUT_HEAD, error))
        return false;
    if (learner >= LEARNERS || layout.features > FEATURE_LIMIT || !header.open_stages ||
        header.open_stages > layout_stages(&layout))
        return error_set(error, "its header is damaged");
    if (!read_exactly(reader, layout.feature, layout.features * sizeof *layout.feature, error) ||
        !check_layout(layout, learner, rules, error))
        return false;
    *trainer = (struct trainer){network_new(&layout, rules, error), header.method, header.games, NULL};
    if (!trainer->network) {
        reader->cause = ENOMEM;
        return false;
    }
    network_set_learner(trainer->network, learner);
    trainer->network->open_stages = header.open_stages;
    const bool sound = read_runs(reader, trainer->network->weights, open_size(trainer->network), error);
    trainer->network->fingerprint = reader->fingerprint;
    return sound;
}

static bool read_errors(struct reader *reader, struct trainer *trainer, struct error *error)
{
    if (!trainer->method.coherence)
        return true;
    if (trainer_reserve_errors(trainer, error))
        return read_runs(reader, trainer->errors, 2 * open_size(trainer->network), error);
    reader->cause = ENOMEM;
    return false;
}

static bool read_file(const char *path, const struct rules *rules, struct trainer *trainer, bool whole,
                      struct error *error)
{
    FILE *file = fopen(path, "rbe");
    struct reader reader = {file, FINGERPRINT_START, file ? 0 : errno};
    bool done = file || error_errno(error, "cannot open %s", path);
    if (file) {
        done = (read_network(&reader, rules, trainer, error) &&
                (!whole || read_errors(&reader, trainer, error))) ||
               error_prefix(error, "%s", path);
        fclose(file);
    }
    errno = reader.cause;
    return done;
}

bool weights_file_resume(const char *path, const struct rules *rules, struct trainer *trainer,
                         struct error *error)
{
    return read_file(path, rules, trainer, true, error);
}

struct network *weights_file_load(const char *path, const struct rules *rules, struct error *error)
{
    AUTO(trainer_free) struct trainer trainer = {0};
    return read_file(path, rules, &trainer, false, error) ? TAKE(trainer.network) : NULL;
}

bool weights_file_recognize(const char *start, size_t length)
{
    return length >= strlen(MAGIC) && memcmp(start, MAGIC, strlen(MAGIC)) == 0;
}
