#include "validator/log/steps/input.h"

#include <inttypes.h>

bool steps_input_refill(struct steps_input *input, struct error *error)
{
    struct log_reader *reader = input->reader;
    struct strbuf *text = &reader->rest;
    const size_t kept = input->at ? (size_t)(input->end - input->at) : text->length;
    if (kept > ROW_SIZE_LIMIT)
        return error_set(error,
                         "line %" PRIu64 ": a row is longer than the limit of %d MiB, or has an open quote",
                         input->line, ROW_SIZE_LIMIT >> 20);
    if (input->at) {
        input->offset = steps_input_offset(input, input->at);
        memmove(text->data, input->at, kept);
        strbuf_set_length(text, kept);
    }
    const size_t wanted = kept + (kept > CHUNK_SIZE ? kept : CHUNK_SIZE);
    log_reader_fill(reader, text, wanted > ROW_SIZE_LIMIT ? ROW_SIZE_LIMIT + 1 : wanted);
    reader->system = !strbuf_reserve(text, CHUNK_PADDING);
    if (reader->system)
        return error_no_memory(error);
    memset(text->data + text->length, 0, CHUNK_PADDING);
    input->at = text->data;
    input->end = text->data + text->length;
    const char *failure = reader->ended ? source_failure(reader->source, &reader->system) : NULL;
    return !failure || error_set(error, "%s", failure);
}

void steps_input_advance(struct steps_input *input, const char *to)
{
    for (const char *at = input->at; at < to && (at = memchr(at, '\n', to - at));) {
        input->line++;
        input->line_start = steps_input_offset(input, ++at);
    }
    input->at = to;
}
