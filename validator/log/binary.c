/*
 * The binary format, little-endian: a 64-bit count of games, then a record for each game. A record is a
 * 64-bit count of moves, the 16-bit moves, and 64-bit start and end times.
 */
#include <inttypes.h>

#include "validator/engine/game.h"
#include "validator/log/cursor.h"
#include "validator/support/portable.h"

enum {
    COUNT_SIZE = 8,
    TIMES_SIZE = 16,
};

struct binary_state {
    uint64_t games_left; /* that are in no chunk yet */
};

static uint64_t read_u64(const char *bytes)
{
    uint64_t number;
    memcpy(&number, bytes, sizeof number);
    return little_endian_64(number);
}

static size_t move_offset(uint64_t moves_before)
{
    return COUNT_SIZE + 2 * moves_before;
}

static size_t record_size(uint64_t moves)
{
    return move_offset(moves) + TIMES_SIZE;
}

/* No text, in any encoding, has four NULs in a row. */
static bool recognize(const char *start, size_t length)
{
    return length >= COUNT_SIZE && read_u64(start) <= UINT32_MAX &&
           (length < 2 * (size_t)COUNT_SIZE || read_u64(start + COUNT_SIZE) <= UINT32_MAX);
}

static bool open_log(struct log_reader *reader, struct error *error)
{
    static const struct dialect dialect = {.name = "binary"};
    reader->format.dialect = &dialect;
    if (!log_reader_read_chunk(reader, &reader->first, error) && reader->failed)
        return false;
    return read_u64(reader->first.bytes.data) > 0 ||
           error_set(error, "it holds no games: it starts with eight zero bytes");
}

static bool split(struct log_reader *reader, struct log_chunk *chunk, size_t *size, struct error *error)
{
    struct binary_state *state = reader->format.state;
    struct strbuf *bytes = &chunk->bytes;
    if (!chunk->offset) {
        state->games_left = read_u64(bytes->data);
        chunk->start = COUNT_SIZE;
    }
    for (*size = chunk->start; state->games_left;) {
        const uint64_t moves = *size + COUNT_SIZE <= bytes->length ? read_u64(bytes->data + *size) : 0;
        if (moves > MOVE_LIMIT)
            return error_set(error,
                             "the game at byte %" PRIu64 " claims %" PRIu64
                             " moves, past the limit of %d; the file may be damaged",
                             chunk->offset + *size, moves, MOVE_LIMIT);
        if (*size + record_size(moves) <= bytes->length) {
            *size += record_size(moves);
            state->games_left--;
        } else if (reader->ended) {
            if (*size == bytes->length)
                chunk->ending = "the file is cut off: it holds fewer games than its header says";
            *size = bytes->length;
            state->games_left = 0;
        } else if (*size == chunk->start) {
            log_reader_fill(reader, bytes, *size + record_size(moves));
        } else {
            return true;
        }
    }
    log_reader_fill(reader, bytes, *size + 1);
    if (bytes->length > *size)
        chunk->ending = "the file goes on after the number of games that its header says";
    strbuf_set_length(bytes, *size);
    reader->ended = true;
    return true;
}

/* Reads game->bytes, which is one record, or the start of one if the file is cut off. */
static void read_record(struct log_game *game, uint64_t moves)
{
    const unsigned char *bytes = (const unsigned char *)game->bytes;
    struct log_game read = *game; /* a local, which the stores of turns cannot alias */
    for (uint64_t i = 0; i < moves && move_offset(i + 1) <= read.length; i++) {
        const unsigned code = bytes[move_offset(i)] | bytes[move_offset(i) + 1] << 8;
        if (code < DIRECTIONS)
            log_game_add_slide(&read, (int)code, 0);
        else
            log_game_add_placement(&read, (int)code & 15,
                                   code >> 4 < TILE_INDICES ? (int)code >> 4 : TILE_INDICES - 1, NO_HINT);
    }
    *game = read;
    if (game->length < record_size(moves)) {
        game->syntax = "the file is cut off in the middle of this game";
        game->syntax_at = game->length;
        return;
    }
    const char *times = game->bytes + move_offset(moves);
    const uint64_t start = read_u64(times), end = read_u64(times + TIMES_SIZE / 2);
    game->claimed_ms = end > start ? end - start : 0;
}

static bool next_game(struct log_cursor *cursor, struct turn *turns, struct log_game *game)
{
    const size_t left = cursor->end - cursor->at;
    const uint64_t moves = left >= COUNT_SIZE ? read_u64(cursor->at) : 0;
    const size_t size = record_size(moves);
    *game = (struct log_game){.turns = turns, .bytes = cursor->at, .length = size < left ? size : left};
    cursor->at += game->length;
    if (left) {
        read_record(game, moves);
        return true;
    }
    game->syntax = cursor->gave_ending ? NULL : cursor->chunk->ending;
    cursor->gave_ending = true;
    return game->syntax != NULL;
}

static struct log_place locate(const struct log_format *format, const struct log_chunk *chunk,
                               const struct log_game *game, uint32_t move)
{
    (void)format;
    const size_t offset = move ? move_offset(move - 1) : game->syntax_at;
    return (struct log_place){.column = chunk->offset + (game->bytes - chunk->bytes.data) + offset};
}

const struct log_parser binary_parser = {
    .raw_bytes = true,
    .state_size = sizeof(struct binary_state),
    .recognize = recognize,
    .open = open_log,
    .split = split,
    .next_game = next_game,
    .locate = locate,
};
