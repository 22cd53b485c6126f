#include "validator/engine/slide.h"

#include "validator/engine/slide_avx2.h"

bool board_slide(const struct rules *rules, struct board *board, enum direction direction, uint32_t *reward)
{
    const struct board before = *board;
    *reward = 0;
    for (int first = 0; first < BOARD_CELLS; first += BOARD_SIDE) {
        const uint8_t *cells = &rules->to_lines[direction][first];
        uint8_t line[BOARD_SIDE];
        for (int i = 0; i < BOARD_SIDE; i++)
            line[i] = cells[i] == OUTSIDE ? 0 : before.cell[cells[i]];
        *reward += game_slide_line(rules->spec.game, line);
        for (int i = 0; i < BOARD_SIDE && cells[i] != OUTSIDE; i++)
            board->cell[cells[i]] = line[i];
    }
    return !board_equal(board, &before);
}

#ifdef HAVE_VECTOR_CODE
AVX2_INLINE void slide_all_as(enum game game, const struct rules *rules, const struct board *board,
                              struct slides *slides)
{
    const __m256i twice = avx2_load_twice(board);
    __m256i merged[2];
    slides->legal = 0;
#pragma GCC unroll 2
    for (int pair = 0; pair < 2; pair++) {
        const __m256i lines =
            _mm256_shuffle_epi8(twice, _mm256_loadu_si256((const void *)&rules->to_lines[2 * pair]));
        const __m256i after =
            _mm256_shuffle_epi8(avx2_slide_lines(game, lines, &merged[pair]),
                                _mm256_loadu_si256((const void *)&rules->from_lines[2 * pair]));
        const uint32_t changed = ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(after, twice));
        _mm256_storeu_si256((void *)&slides->after[2 * pair], after);
        slides->legal |= (((changed & 0xFFFF) != 0) | (changed > 0xFFFF) << 1) << 2 * pair;
    }
    const __m256i rewards = _mm256_permutevar8x32_epi32(avx2_rewards(rules, merged[0], merged[1]),
                                                        _mm256_setr_epi32(0, 4, 2, 6, 0, 0, 0, 0));
    _mm_storeu_si128((void *)slides->reward, _mm256_castsi256_si128(rewards));
}

AVX2 static void slide_all_avx2(const struct rules *rules, const struct board *board, struct slides *slides)
{
    if (rules->spec.game == GAME_2048)
        slide_all_as(GAME_2048, rules, board, slides);
    else if (rules->spec.game == GAME_2584)
        slide_all_as(GAME_2584, rules, board, slides);
    else
        slide_all_as(GAME_THREES, rules, board, slides);
}
#endif

void board_slide_all(const struct rules *rules, const struct board *board, struct slides *slides)
{
#ifdef HAVE_VECTOR_CODE
    if (rules->vector) {
        slide_all_avx2(rules, board, slides);
        return;
    }
#endif
    const struct board before = *board;
    slides->legal = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        slides->after[direction] = before;
        slides->legal |=
            (unsigned)board_slide(rules, &slides->after[direction], direction, &slides->reward[direction])
            << direction;
    }
}

unsigned board_landing_cells(const struct rules *rules, const struct board *before, const struct board *after,
                             enum direction slide)
{
    const unsigned empty = board_empty_cells(rules, after);
    if (slide == NO_SLIDE || rules->spec.landing == LANDS_ANYWHERE)
        return empty;
    if (rules->spec.landing == LANDS_OPPOSITE_EDGE)
        return empty & rules->far_edge[slide];
    const unsigned changed = ~board_same_cells(before, after);
    unsigned moved = 0;
    for (int line = 0; line < BOARD_SIDE; line++)
        moved |= changed & rules->line_cells[slide][line] ? rules->line_cells[slide][line] : 0;
    return moved & rules->far_edge[slide];
}

uint64_t board_score(const struct rules *rules, const struct board *board, uint64_t rewards)
{
    if (rules->spec.scoring == SCORING_MERGE)
        return rewards;
    uint64_t score = 0;
#pragma GCC unroll 16
    for (int cell = 0; cell < BOARD_CELLS; cell++)
        score += rules->points[board->cell[cell]];
    return score;
}
