/* What the fuzz targets of single log dialects share. */
#pragma once

#include "validator/log/cursor.h"
#include "validator/replay/explain.h"
#include "validator/validate/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition)
{
    if (!condition)
        abort();
}

/* Each game must fit the room that its chunk asks for, and each fault must have words and a place. */
static inline void replay_chunk(const struct log_format *format, const struct log_chunk *chunk)
{
    AUTO_FREE struct turn *turns = calloc(log_chunk_turn_room(chunk), sizeof *turns);
    const struct replay_options options = {.rules = format->rules, .partial = true};
    struct log_cursor cursor = log_cursor_start(format, chunk);
    size_t used = 0;
    for (struct log_game game; log_cursor_next(&cursor, turns + used, &game); used += game.turn_count) {
        struct replay replay;
        struct fault fault;
        replay_game(&options, &game, NULL, &replay);
        if (!replay.fault)
            continue;
        explain_fault(options.rules, format, chunk, &game, &replay, &fault);
        require(fault.message[0] && fault.line && fault.column && fault.move <= log_game_moves(&game) + 1);
    }
}

/*
 * Reads `start` and then the data as one log. The audit and the diagnosis are slow, so few inputs get them.
 */
static inline int fuzz_dialect(const char *start, const uint8_t *data, size_t size, struct log_fields fields)
{
    AUTO_STRBUF struct strbuf log = {0}, out = {0};
    strbuf_add_text(&log, start);
    strbuf_add(&log, data, size);
    const struct log_input input = {.bytes = strbuf_text(&log), .size = log.length};
    AUTO(log_reader_close) struct log_reader reader;
    AUTO(log_chunk_free) struct log_chunk chunk = {0};
    struct error error = {0};
    const bool opened =
        log_reader_open_input(&reader, input, &(struct log_request){.fields = fields}, &error);
    while (opened && reader.format.rules && log_reader_next(&reader, &chunk, &error))
        replay_chunk(&reader.format, &chunk);
    require((opened && !reader.failed) || error.message[0]);
    if (!opened || size % 16)
        return 0;
    AUTO(validation_free) struct validation result;
    if (validate_input(
            input, &(struct validate_options){.threads = 1, .no_audit = size % 128 != 0, .fields = fields},
            &result, &error))
        validation_write(&out, &result, "log", false);
    require(out.length ? !strchr(out.data, '\033') : error.message[0] && result.failure == VALIDATE_BAD_LOG);
    return 0;
}
