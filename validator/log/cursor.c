#include "validator/log/cursor.h"

#include "validator/log/binary.h"
#include "validator/log/lines.h"
#include "validator/log/text.h"

struct log_cursor log_cursor_start(const struct log_format *format, const struct log_chunk *chunk)
{
    const char *bytes = chunk->bytes.data;
    return (struct log_cursor){
        .format = format, .chunk = chunk, .at = bytes + chunk->start, .end = bytes + chunk->bytes.length};
}

static bool next_record(struct log_cursor *cursor, struct turn *turns, struct log_game *game)
{
    const size_t left = cursor->end - cursor->at;
    const size_t size = binary_record_size(left >= BINARY_COUNT_SIZE ? binary_count(cursor->at) : 0);
    *game = (struct log_game){.turns = turns, .bytes = cursor->at, .length = size < left ? size : left};
    cursor->at += game->length;
    if (left) {
        binary_read_game(game);
        return true;
    }
    game->syntax = cursor->gave_ending ? NULL : cursor->chunk->ending;
    cursor->gave_ending = true;
    return game->syntax != NULL;
}

bool log_cursor_next(struct log_cursor *cursor, struct turn *turns, struct log_game *game)
{
    if (cursor->format->dialect == DIALECT_BINARY)
        return next_record(cursor, turns, game);
    while (cursor->at < cursor->end) {
        const struct line line = lines_next(&cursor->at, cursor->end);
        cursor->lines++;
        if (!line.length)
            continue;
        *game = (struct log_game){
            .turns = turns, .bytes = line.text, .length = line.length, .line = cursor->lines};
        text_read_game(cursor->format, game);
        if (!game->syntax || !lines_are_chatter(cursor->format, line))
            return true;
        if (!cursor->skipped_lines++)
            cursor->first_skipped_line = cursor->lines;
    }
    return false;
}

size_t log_move_offset(const struct log_format *format, const struct log_game *game, uint32_t move)
{
    return format->dialect == DIALECT_BINARY ? binary_move_offset(move - 1)
                                             : text_move_offset(format, game, move);
}
