#include "judge/agents/weights_file.h"

#include <inttypes.h>
#include <math.h>

#include "validator/support/file.h"

#define MAGIC "TJWEIGHT"
#define LAYOUT_HEAD offsetof(struct layout, feature)

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "structs are stored as they are in memory");

enum {
    FORMAT = 1,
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

static bool flush(struct file_draft *draft, struct strbuf *buffer, struct error *error)
{
    if (buffer->failed)
        return error_no_memory(error);
    const bool written = file_draft_write(draft, strbuf_text(buffer), buffer->length, error);
    strbuf_set_length(buffer, 0);
    return written;
}

static bool write_runs(struct file_draft *draft, struct strbuf *buffer, const float *values, size_t size,
                       struct error *error)
{
    for (size_t at = 0; at < size;) {
        size_t start = at;
        while (start < size && start - at < UINT32_MAX && values[start] == 0)
            start++;
        size_t end = start;
        for (size_t i = start; i < size && i <= end + RUN_GAP && i - start < RUN_LIMIT; i++)
            end = values[i] == 0 ? end : i + 1;
        strbuf_add(buffer, &(struct run){start - at, end - start}, sizeof(struct run));
        strbuf_add(buffer, values + start, (end - start) * sizeof *values);
        at = end;
        if (buffer->length >= WRITE_SIZE && !flush(draft, buffer, error))
            return false;
    }
    return flush(draft, buffer, error);
}

bool weights_file_save(const char *path, const struct trainer *trainer, struct error *error)
{
    const struct network *network = trainer->network;
    struct header header = {MAGIC, FORMAT, network->open_stages, trainer->games, trainer->method};
    header.method.coherence &= trainer->errors != NULL;
    AUTO(file_draft_close) struct file_draft draft = FILE_DRAFT_INIT;
    AUTO_STRBUF struct strbuf buffer = {0};
    strbuf_add(&buffer, &header, sizeof header);
    strbuf_add(&buffer, &network->layout, LAYOUT_HEAD + network->layout.features * sizeof(struct feature));
    return file_draft_open(&draft, path, error) &&
           write_runs(&draft, &buffer, network->weights, open_size(network), error) &&
           (!header.method.coherence ||
            write_runs(&draft, &buffer, trainer->errors, 2 * open_size(network), error)) &&
           file_draft_commit(&draft, error);
}

static bool read_exactly(FILE *file, void *bytes, size_t length, struct error *error)
{
    if (fread_unlocked(bytes, 1, length, file) == length)
        return true;
    return ferror(file) ? error_errno(error, "cannot read it") : error_set(error, "the file is cut short");
}

static bool read_runs(FILE *file, float *values, size_t size, struct error *error)
{
    for (size_t at = 0; at < size;) {
        struct run run;
        if (!read_exactly(file, &run, sizeof run, error))
            return false;
        const size_t start = at + run.skip, end = start + run.count;
        if (end == at || end > size)
            return error_set(error, "its weights are damaged");
        if (!read_exactly(file, values + start, run.count * sizeof *values, error))
            return false;
        for (at = start; at < end; at++)
            if (!isfinite(values[at]))
                return error_set(error,
                                 "a weight is not a number: the file is damaged, or its training diverged");
    }
    return true;
}

static bool read_header(FILE *file, struct header *header, struct error *error)
{
    if (!read_exactly(file, header, sizeof *header, error) && ferror(file))
        return false;
    if (memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return error_set(error, "not a weights file; \"tilejudge train\" makes one");
    if (feof(file))
        return false;
    if (header->format != FORMAT)
        return error_set(error, "its format is %" PRIu32 ", and this tilejudge reads format %d",
                         header->format, FORMAT);
    const struct method *method = &header->method;
    return (method->rate >= 0 && method->rate <= 1 && method->lambda >= 0 && method->lambda <= 1 &&
            method->steps >= 1 && method->steps <= STEP_LIMIT && method->coherence <= 1) ||
           error_set(error, "its header is damaged");
}

static bool read_network(FILE *file, const struct rules *rules, struct trainer *trainer, struct error *error)
{
    struct header header = {0};
    struct layout layout = {0};
    if (!read_header(file, &header, error) || !read_exactly(file, &layout, LAYOUT_HEAD, error))
        return false;
    if (layout.features > FEATURE_LIMIT || !header.open_stages || header.open_stages > layout_stages(&layout))
        return error_set(error, "its header is damaged");
    if (!read_exactly(file, layout.feature, layout.features * sizeof *layout.feature, error) ||
        !layout_check(&layout, rules, error))
        return false;
    *trainer = (struct trainer){network_new(&layout, rules, error), header.method, header.games, NULL};
    if (!trainer->network)
        return false;
    trainer->network->open_stages = header.open_stages;
    return read_runs(file, trainer->network->weights, open_size(trainer->network), error);
}

static bool read_errors(FILE *file, struct trainer *trainer, struct error *error)
{
    return !trainer->method.coherence ||
           (trainer_reserve_errors(trainer, error) &&
            read_runs(file, trainer->errors, 2 * open_size(trainer->network), error));
}

static bool read_file(const char *path, const struct rules *rules, struct trainer *trainer, bool whole,
                      struct error *error)
{
    AUTO_FCLOSE FILE *file = fopen(path, "rbe");
    if (!file)
        return error_errno(error, "cannot open %s", path);
    return (read_network(file, rules, trainer, error) && (!whole || read_errors(file, trainer, error))) ||
           error_prefix(error, "%s", path);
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
