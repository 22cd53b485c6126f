/*
 * look_ahead for 32 boards at once. Each register holds one cell of all the boards. A flag is -1 where
 * something holds, and else 0.
 *
 * A board with a room of 1 has one empty cell or one pair, so a slide can move only the line that has it.
 * After the slide, all the board's room touches that line. So only it and the lines beside it are looked at.
 * A line's cells are numbered from the wall, and `far` is the last.
 */
#include "validator/audit/look_ahead.h"
#include "validator/engine/slide_avx2.h"

#ifdef HAVE_VECTOR_CODE

/* Risks are counted in units, so that a sum over four slides fits a byte. */
enum {
    UNIT = NARROW_RISK / 2,
    NO_SLIDE_RISK = 2 * RISK_SCALE / UNIT, /* halfway between this and 0 is the end of the game */
};

/* The line that can move, and the two beside it. A cell outside the board is empty. */
struct strip {
    __m256i line[BOARD_SIDE], side[2][BOARD_SIDE];
    __m256i found; /* a flag */
};

/* Over the slides so far. */
struct totals {
    __m256i slides, best[KIND_LIMIT], sum[KIND_LIMIT];
};

/* Boards 0 to 7 and 16 to 23 go to the low halves, so that store_risks finds them in order. */
AVX2_INLINE void load_cells(const struct board *boards, __m256i cells[BOARD_CELLS])
{
#pragma GCC unroll 16
    for (int i = 0; i < BOARD_CELLS; i++) {
        const struct board *low = &boards[i < 8 ? i : i + 8];
        cells[i] = _mm256_loadu2_m128i((const void *)(low + 8), (const void *)low);
    }
    /* Four perfect shuffles transpose 16 by 16 bytes. */
#pragma GCC unroll 16
    for (int round = 0; round < 4; round++) {
        __m256i mixed[BOARD_CELLS];
#pragma GCC unroll 16
        for (int i = 0; i < BOARD_CELLS / 2; i++) {
            mixed[2 * i] = _mm256_unpacklo_epi8(cells[i], cells[i + BOARD_CELLS / 2]);
            mixed[2 * i + 1] = _mm256_unpackhi_epi8(cells[i], cells[i + BOARD_CELLS / 2]);
        }
#pragma GCC unroll 16
        for (int i = 0; i < BOARD_CELLS; i++)
            cells[i] = mixed[i];
    }
}

AVX2_INLINE void add_where(__m256i flag, __m256i value, __m256i *to)
{
    *to = _mm256_or_si256(*to, _mm256_and_si256(flag, value));
}

/* Cell j of line i is cells[i * across + j * along]. */
AVX2_INLINE struct strip find_strip(enum game game, const __m256i *cells, int lines, int length, int across,
                                    int along)
{
    struct strip strip = {0};
#pragma GCC unroll 4
    for (int i = 0; i < lines; i++) {
        const __m256i *line = cells + i * across;
        __m256i moves = avx2_is_zero(line[0]);
#pragma GCC unroll 4
        for (int j = 1; j < length; j++)
            moves = _mm256_or_si256(_mm256_or_si256(moves, avx2_is_zero(line[j * along])),
                                    avx2_can_merge(game, line[(j - 1) * along], line[j * along]));
        strip.found = _mm256_or_si256(strip.found, moves);
#pragma GCC unroll 4
        for (int j = 0; j < length; j++) {
            add_where(moves, line[j * along], &strip.line[j]);
            if (i > 0)
                add_where(moves, line[j * along - across], &strip.side[0][j]);
            if (i + 1 < lines)
                add_where(moves, line[j * along + across], &strip.side[1][j]);
        }
    }
    return strip;
}

AVX2_INLINE struct strip reverse(const struct strip *strip, int far)
{
    struct strip reversed = {.found = strip->found};
#pragma GCC unroll 4
    for (int j = 0; j <= far; j++) {
        reversed.line[j] = strip->line[far - j];
        reversed.side[0][j] = strip->side[0][far - j];
        reversed.side[1][j] = strip->side[1][far - j];
    }
    return reversed;
}

/* Closes a line's first gap or merges its first pair, as asked, and returns a flag for whether it did. */
AVX2_INLINE __m256i step(enum game game, __m256i *line, int far, bool closes, bool merges)
{
    const __m256i zero = _mm256_setzero_si256();
    __m256i moved = zero;
#pragma GCC unroll 4
    for (int j = 0; j < far; j++) {
        const __m256i pair = merges ? avx2_can_merge(game, line[j], line[j + 1]) : zero;
        const __m256i made =
            _mm256_sub_epi8(_mm256_max_epu8(line[j], _mm256_and_si256(line[j + 1], pair)), pair);
        moved = closes ? _mm256_or_si256(moved, avx2_is_zero(line[j])) : moved;
        line[j] = _mm256_blendv_epi8(merges ? made : line[j], line[j + 1], moved);
        moved = _mm256_or_si256(moved, pair);
    }
    line[far] = _mm256_andnot_si256(moved, line[far]);
    return moved;
}

/* Adds the pairs that this tile makes, in cell j, with the cell before it and with those at its sides. */
AVX2_INLINE __m256i add_pairs(enum game game, const struct strip *strip, int j, __m256i tile, __m256i room)
{
    if (j > 0)
        room = _mm256_sub_epi8(room, avx2_can_merge(game, tile, strip->line[j - 1]));
    room = _mm256_sub_epi8(room, avx2_can_merge(game, tile, strip->side[0][j]));
    return _mm256_sub_epi8(room, avx2_can_merge(game, tile, strip->side[1][j]));
}

/* A room is at most 12 here. */
AVX2_INLINE __m256i risk_of_room(__m256i room)
{
    static const uint8_t risks[16] = {RISK_SCALE / UNIT, NARROW_RISK / UNIT};
    return _mm256_shuffle_epi8(avx2_load_twice(risks), room);
}

AVX2_INLINE void add_slide(enum game game, const struct rules *rules, struct strip strip, int far,
                           struct totals *totals)
{
    const bool threes = game == GAME_THREES;
    __m256i legal = step(game, strip.line, far, true, threes);
    if (!threes)
        legal = _mm256_or_si256(legal, step(game, strip.line, far, false, true));
    legal = _mm256_and_si256(legal, strip.found);
    totals->slides = _mm256_sub_epi8(totals->slides, legal);

    /* The far cell is now empty. A merge across the gap has emptied the one before it too. */
    const __m256i two_empty = avx2_is_zero(strip.line[far - 1]);
    __m256i least = _mm256_and_si256(two_empty, _mm256_set1_epi8(1));
#pragma GCC unroll 4
    for (int j = 0; j < far; j++)
        least = add_pairs(game, &strip, j, strip.line[j], least);
    for (int kind = 0; kind < rules->kinds; kind++) {
        const __m256i tile = _mm256_set1_epi8((char)rules->kind_tile[kind]);
        __m256i risk = risk_of_room(add_pairs(game, &strip, far, tile, least));
        if (!threes && rules->spec.landing == LANDS_ANYWHERE) {
            const __m256i other = risk_of_room(add_pairs(game, &strip, far - 1, tile, least));
            risk = _mm256_blendv_epi8(risk, _mm256_avg_epu8(risk, other), two_empty);
        }
        totals->best[kind] = _mm256_min_epu8(totals->best[kind], _mm256_or_si256(risk, avx2_is_zero(legal)));
        totals->sum[kind] = _mm256_add_epi8(totals->sum[kind], _mm256_and_si256(risk, legal));
    }
}

AVX2_INLINE void add_both_slides(enum game game, const struct rules *rules, struct strip strip, int far,
                                 struct totals *totals)
{
    add_slide(game, rules, strip, far, totals);
    add_slide(game, rules, reverse(&strip, far), far, totals);
}

/* (best + sum / slides) / 2, worked out in eighths. */
AVX2_INLINE void store_risks(const struct totals *totals, int kind, uint16_t risks[LOOK_AHEAD_GROUP])
{
    static const uint8_t shares[16] = {0, 4 * UNIT, 4 * UNIT / 2, 4 * UNIT / 3, UNIT};
    const __m256i whole = _mm256_set1_epi8(4 * UNIT), best = totals->best[kind], sum = totals->sum[kind];
    const __m256i share = _mm256_shuffle_epi8(avx2_load_twice(shares), totals->slides);
    const __m256i low =
        _mm256_maddubs_epi16(_mm256_unpacklo_epi8(best, sum), _mm256_unpacklo_epi8(whole, share));
    const __m256i high =
        _mm256_maddubs_epi16(_mm256_unpackhi_epi8(best, sum), _mm256_unpackhi_epi8(whole, share));
    _mm256_storeu_si256((void *)risks, _mm256_srli_epi16(low, 3));
    _mm256_storeu_si256((void *)(risks + LOOK_AHEAD_GROUP / 2), _mm256_srli_epi16(high, 3));
}

AVX2_INLINE void look_ahead_as(enum game game, int rows, int columns, const struct rules *rules,
                               const __m256i *cells, struct risks *risks)
{
    struct totals totals;
    totals.slides = _mm256_setzero_si256();
    for (int kind = 0; kind < rules->kinds; kind++) {
        totals.best[kind] = _mm256_set1_epi8(NO_SLIDE_RISK);
        totals.sum[kind] = _mm256_setzero_si256();
    }
    add_both_slides(game, rules, find_strip(game, cells, rows, columns, columns, 1), columns - 1, &totals);
    add_both_slides(game, rules, find_strip(game, cells, columns, rows, 1, columns), rows - 1, &totals);
    for (int kind = 0; kind < rules->kinds; kind++)
        store_risks(&totals, kind, risks->by_kind[kind]);
}

AVX2 void look_ahead_avx2(const struct rules *rules, const struct board boards[LOOK_AHEAD_GROUP],
                          struct risks *risks)
{
    __m256i cells[BOARD_CELLS];
    load_cells(boards, cells);
    /* With constants, each game gets its own straight code. */
    const struct rule_spec *spec = &rules->spec;
    if (spec->rows < 2 || spec->rows > BOARD_SIDE || spec->columns < 2 || spec->columns > BOARD_SIDE)
        __builtin_unreachable(); /* rules_new refuses those, and GCC 14 warns unless it is told */
    if (rules->cells < BOARD_CELLS)
        look_ahead_as(spec->game, spec->rows, spec->columns, rules, cells, risks);
    else if (spec->game == GAME_2048)
        look_ahead_as(GAME_2048, BOARD_SIDE, BOARD_SIDE, rules, cells, risks);
    else if (spec->game == GAME_2584)
        look_ahead_as(GAME_2584, BOARD_SIDE, BOARD_SIDE, rules, cells, risks);
    else
        look_ahead_as(GAME_THREES, BOARD_SIDE, BOARD_SIDE, rules, cells, risks);
}

#endif
