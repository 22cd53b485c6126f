#include "validator/log/reader.h"

#include "validator/engine/rules.h"

enum {
    RECOGNIZED_TEXT = 4096 /* bytes that a text format is recognized by */
};

void log_reader_fill(struct log_reader *reader, struct strbuf *bytes, size_t wanted)
{
    const bool decode = !(reader->format.parser && reader->format.parser->raw_bytes);
    reader->ended = reader->ended || !source_fill(reader->source, bytes, wanted, decode);
}

bool log_reader_read_chunk(struct log_reader *reader, struct log_chunk *chunk, struct error *error)
{
    if (reader->format.parser->read_chunk)
        return reader->format.parser->read_chunk(reader, chunk, error);
    struct strbuf *bytes = &chunk->bytes;
    strbuf_set_length(bytes, 0);
    strbuf_reserve(bytes, CHUNK_SIZE + CHUNK_PADDING);
    strbuf_add(bytes, reader->rest.data, reader->rest.length);
    strbuf_set_length(&reader->rest, 0);
    *chunk = (struct log_chunk){.bytes = *bytes, .offset = reader->offset};
    log_reader_fill(reader, bytes, CHUNK_SIZE);

    size_t size = 0;
    reader->failed = !bytes->failed && !reader->format.parser->split(reader, chunk, &size, error);
    if (reader->failed)
        return false;
    if (!reader->ended)
        strbuf_add(&reader->rest, strbuf_text(bytes) + size, bytes->length - size);
    strbuf_set_length(bytes, size);
    reader->offset += size;
    if (!strbuf_reserve(bytes, CHUNK_PADDING) || reader->rest.failed) {
        reader->failed = reader->system = true;
        return error_no_memory(error);
    }
    memset(bytes->data + size, 0, CHUNK_PADDING);
    if (size > chunk->start || chunk->ending)
        return true;
    const char *failure = source_failure(reader->source, &reader->system);
    reader->failed = failure != NULL;
    return failure && error_set(error, "%s", failure);
}

static bool recognizes(struct log_reader *reader, const struct log_parser *parser)
{
    if (parser->raw_bytes) {
        size_t length;
        const char *start = source_start(reader->source, &length);
        return parser->recognize(start, length);
    }
    log_reader_fill(reader, &reader->rest, RECOGNIZED_TEXT);
    for (int field = 0; parser->has_fields && field < LOG_FIELDS; field++)
        if (reader->request.fields.path[field])
            return true;
    return parser->recognize(strbuf_text(&reader->rest), reader->rest.length);
}

bool log_reader_set_board(struct log_reader *reader, enum game game, int rows, int columns,
                          struct error *error)
{
    const struct rules *given = reader->request.rules;
    if (rows < 2 || rows > BOARD_SIDE || columns < 2 || columns > BOARD_SIDE)
        return error_set(error, "its board is %dx%d, but the limit is 2 to %d rows and columns", rows,
                         columns, BOARD_SIDE);
    if (given && (given->spec.rows != rows || given->spec.columns != columns))
        return error_set(error, "its board is %dx%d, but the rules %s are for %dx%d", rows, columns,
                         given->spec.name, given->spec.rows, given->spec.columns);
    reader->own_rules = given ? NULL : rules_of_size(game, rows, columns, error);
    reader->format.rules = given ? given : reader->own_rules;
    reader->system = !reader->format.rules;
    return reader->format.rules;
}

bool log_reader_open_input(struct log_reader *reader, struct log_input input,
                           const struct log_request *request, struct error *error)
{
    *reader = (struct log_reader){.request = *request,
                                  .source = source_open_input(input),
                                  .format.vector = engine_can_use_vectors(),
                                  .format.avx512 = engine_can_use_avx512()};
    reader->system = !reader->source;
    if (!reader->source)
        return error_no_memory(error);
    const struct log_parser *const *parser = log_parsers;
    while (*parser && !recognizes(reader, *parser))
        parser++;
    if (!*parser)
        return error_set(error, "it is not a game log");
    reader->format.parser = *parser;
    reader->format.state = calloc(1, (*parser)->state_size);
    reader->system = (*parser)->state_size && !reader->format.state;
    return reader->system ? error_no_memory(error) : (*parser)->open(reader, error);
}

bool log_reader_next(struct log_reader *reader, struct log_chunk *chunk, struct error *error)
{
    if (!reader->first.bytes.data)
        return !reader->failed && log_reader_read_chunk(reader, chunk, error);
    log_chunk_free(chunk);
    *chunk = reader->first;
    reader->first = (struct log_chunk){0};
    return true;
}

void log_reader_close(struct log_reader *reader)
{
    source_close(TAKE(reader->source));
    free(TAKE(reader->format.state));
    free(TAKE(reader->own_rules));
    log_chunk_free(&reader->first);
    strbuf_free(&reader->rest);
}
