/*
 * Any bytes, as a log of any dialect, packed or not, in any encoding. The vector scanner and the
 * lanes must agree with the plain scanner and replay, every fault must have words and a place, and
 * gzip must change nothing.
 */
#include <sys/mman.h>
#include <zlib.h>

#include "validator/log/cursor.h"
#include "validator/replay/explain.h"
#include "validator/replay/lanes.h"
#include "validator/support/file.h"
#include "validator/validate/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    WHOLE_PERIOD = 16 /* the audit and the diagnosis are slow, so only some inputs get that far */
};

static void require(bool condition)
{
    if (!condition)
        abort();
}

static int file_of(const uint8_t *data, size_t size, bool packed)
{
    const int fd = memfd_create("log", 0);
    if (packed) {
        gzFile file = gzdopen(dup(fd), "wb1");
        require(gzwrite(file, data, size) == (int)size && gzclose(file) == Z_OK);
    } else {
        require(file_write_all(fd, data, size));
    }
    require(lseek(fd, 0, SEEK_SET) == 0);
    return fd;
}

static void replay_both_ways(const struct replay_options *options, const struct log_reader *reader,
                             const struct log_chunk *chunk, const struct log_game *game)
{
    struct replay replay;
    replay_game(options, game, NULL, &replay);
    if (replay.fault) {
        struct fault fault;
        explain_fault(options->rules, &reader->format, chunk, game, &replay, &fault);
        require(fault.message[0] && fault.move <= log_game_moves(game) + 1);
    }
    AUTO_FREE struct lanes *lanes = lanes_new(options);
    AUTO_FREE struct turn_context *contexts = calloc(log_chunk_turn_room(chunk), sizeof *contexts);
    struct lane_game entry = {.game = *game};
    if (lanes)
        lanes_replay(lanes, &entry, 1, game->turns, contexts, true);
    require(!entry.passed ||
            (!replay.fault && entry.outcome.score == position_score(options->rules, &replay.position)));
}

static void scan_both_ways(const struct replay_options *options, const struct log_reader *reader,
                           const struct log_chunk *chunk)
{
    struct log_format plain = reader->format;
    plain.vector = false;
    AUTO_FREE struct turn *turns = calloc(log_chunk_turn_room(chunk), sizeof *turns);
    AUTO_FREE struct turn *plain_turns = calloc(log_chunk_turn_room(chunk), sizeof *turns);
    struct log_cursor cursor = log_cursor_start(&reader->format, chunk),
                      other = log_cursor_start(&plain, chunk);
    for (struct log_game game, twin; log_cursor_next(&cursor, turns, &game);) {
        require(log_cursor_next(&other, plain_turns, &twin));
        require(game.turn_count == twin.turn_count && game.lone_turns == twin.lone_turns &&
                game.rewarded_placement == twin.rewarded_placement && game.syntax == twin.syntax &&
                game.syntax_at == twin.syntax_at);
        require(memcmp(turns, plain_turns, game.turn_count * sizeof *turns) == 0);
        if (cursor.lines < 8)
            replay_both_ways(options, reader, chunk, &game);
    }
}

static void read_games(const uint8_t *data, size_t size, const struct rules *rules)
{
    const struct replay_options options = {rules, rules->spec.game != GAME_THREES && size % 3, size % 2};
    AUTO_CLOSE const int fd = file_of(data, size, false);
    AUTO(log_reader_close) struct log_reader reader;
    AUTO(log_chunk_free) struct log_chunk chunk = {0};
    struct error error = {0};
    const bool opened = log_reader_open(&reader, fd, &error);
    while (opened && log_reader_next(&reader, &chunk, &error))
        scan_both_ways(&options, &reader, &chunk);
    require((opened && !reader.failed) || error.message[0]);
}

static void validate(const uint8_t *data, size_t size, bool packed, struct strbuf *out)
{
    AUTO_CLOSE const int fd = file_of(data, size, packed);
    AUTO(validation_free) struct validation result;
    struct error error = {0};
    if (!validate_log(fd, &(struct validate_options){.threads = 1}, &result, &error)) {
        require(error.message[0] && result.failure == VALIDATE_BAD_LOG);
        strbuf_add_text(out, error.message);
        return;
    }
    AUTO_JSON cJSON *json = validation_to_json(&result, "log");
    json_print(out, json);
    validation_write(out, &result, "log", false);
    require(result.games && !memchr(out->data, '\033', out->length));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"2048", "2584", "threes-basic", "threes", "threes-2x3"};
    struct error error;
    AUTO_FREE struct rules *rules =
        rules_new(rules_find_builtin(names[size % COUNT_OF(names)], &error), &error);
    read_games(data, size, rules);
    if (size % WHOLE_PERIOD)
        return 0;
    AUTO_STRBUF struct strbuf plain = {0}, packed = {0};
    validate(data, size, false, &plain);
    if (size && data[0] != 0x1F) {
        validate(data, size, true, &packed);
        require(strcmp(plain.data, packed.data) == 0);
    }
    return 0;
}
