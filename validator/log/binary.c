#include "validator/log/binary.h"

#include <endian.h>

#include "validator/engine/game.h"

uint64_t binary_count(const char *bytes)
{
    uint64_t count;
    memcpy(&count, bytes, sizeof count);
    return le64toh(count);
}

/* No text, in any encoding, has four NULs in a row. */
bool binary_looks_like_log(const char *start, size_t length)
{
    return length >= BINARY_COUNT_SIZE && binary_count(start) <= UINT32_MAX &&
           (length < 2 * (size_t)BINARY_COUNT_SIZE || binary_count(start + BINARY_COUNT_SIZE) <= UINT32_MAX);
}

void binary_read_game(struct log_game *game)
{
    const uint64_t moves = game->length >= BINARY_COUNT_SIZE ? binary_count(game->bytes) : 0;
    const unsigned char *bytes = (const unsigned char *)game->bytes;
    struct log_game read = *game; /* a local, which the stores of turns cannot alias */
    for (uint64_t i = 0; i < moves && binary_move_offset(i + 1) <= read.length; i++) {
        const unsigned code = bytes[binary_move_offset(i)] | bytes[binary_move_offset(i) + 1] << 8;
        if (code < DIRECTIONS)
            log_game_add_slide(&read, (int)code, 0);
        else
            log_game_add_placement(&read, (int)code & 15,
                                   code >> 4 < TILE_INDICES ? (int)code >> 4 : TILE_INDICES - 1, NO_HINT);
    }
    *game = read;
    if (game->length < binary_record_size(moves)) {
        game->syntax = "the file is cut off in the middle of this game";
        game->syntax_at = game->length;
        return;
    }
    const char *times = game->bytes + binary_move_offset(moves);
    const uint64_t start = binary_count(times), end = binary_count(times + BINARY_TIMES_SIZE / 2);
    game->claimed_ms = end > start ? end - start : 0;
}
