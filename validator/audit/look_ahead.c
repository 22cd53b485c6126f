#include "validator/audit/look_ahead.h"

#include "validator/engine/slide_avx512.h"

int board_count_pairs(const struct rules *rules, const struct board *board)
{
    int pairs = 0;
    for (int direction = UP; direction <= RIGHT; direction++) {
        const uint8_t *cells = rules->to_lines[direction];
        for (int i = 1; i < BOARD_CELLS; i++)
            pairs += i % BOARD_SIDE && cells[i] != OUTSIDE &&
                     game_merge(rules->spec.game, board->cell[cells[i - 1]], board->cell[cells[i]]);
    }
    return pairs;
}

unsigned board_find_partners(const struct rules *rules, const struct board *board, int tile)
{
    unsigned cells = 0;
    for (int cell = 0; cell < rules->cells; cell++)
        cells |= (unsigned)(game_merge(rules->spec.game, board->cell[cell], tile) != 0) << cell;
    return cells;
}

/* The mean risk of placing this tile on one of the landing cells. */
static unsigned placement_risk(const struct rules *rules, const struct board *board, unsigned landing,
                               int tile)
{
    const int least = cells_count(board_empty_cells(rules, board)) - 1 + board_count_pairs(rules, board);
    const unsigned partners = board_find_partners(rules, board, tile);
    unsigned sum = 0;
    for (unsigned cells = landing; cells; cells &= cells - 1) {
        const int room = least + cells_count(partners & rules->neighbors[cells_select(cells, 0)]);
        sum += room == 0 ? RISK_SCALE : room < ROOMY ? NARROW_RISK : 0;
    }
    return sum ? sum / cells_count(landing) : 0;
}

static void look_ahead_plainly(const struct rules *rules, const struct board *board, struct risks *risks)
{
    struct slides slides;
    board_slide_all(rules, board, &slides);
    *risks = (struct risks){0};
    for (int kind = 0; kind < rules->kinds; kind++) {
        unsigned best = RISK_SCALE, sum = 0;
        for (unsigned legal = slides.legal; legal; legal &= legal - 1) {
            const int slide = cells_select(legal, 0);
            const struct board *after = &slides.after[slide];
            const unsigned risk = placement_risk(
                rules, after, board_landing_cells(rules, board, after, slide), rules->kind_tile[kind]);
            best = risk < best ? risk : best;
            sum += risk;
        }
        /* Halfway between a player who takes the safest slide and one who takes any. */
        risks->by_kind[kind] = slides.legal ? (best + sum / cells_count(slides.legal)) / 2 : RISK_SCALE;
    }
}

#ifdef HAVE_VECTOR_CODE

/*
 * The vector code has a board in each 128 bits, and leaves it turned as the slide turned it. A slide has a
 * risk only if it leaves one or two landing cells, so that risk is a whole number of UNITs and fits a byte.
 */
enum {
    UNIT = NARROW_RISK / 2,
    NO_SLIDE_RISK = 2 * RISK_SCALE / UNIT, /* halfway between this and 0 is the end of the game */
};

static const uint8_t risk_of_room[16] = {RISK_SCALE / NARROW_RISK, 1};
static const uint8_t quarter_units_per_slide[16] = {0, 4 * UNIT, 4 * UNIT / 2, 4 * UNIT / 3, UNIT};

/* The one tile that this one merges with, or -1. Not for 2584, where there are two. */
static inline int8_t only_partner(enum game game, int tile)
{
    return (int8_t)(tile >= game_top_tile(game) ? -1 : game == GAME_THREES && tile < 3 ? 3 - tile : tile);
}

/* For each slide, 0xFF in the places of rules->to_lines where a tile may land. */
AVX2_INLINE void find_landing_places(const struct rules *rules, __m128i places[DIRECTIONS])
{
    for (int slide = 0; slide < DIRECTIONS; slide++) {
        const __m128i inside =
            _mm_cmpgt_epi8(_mm_loadu_si128((const void *)rules->to_lines[slide]), _mm_set1_epi8(-1));
        places[slide] = rules->spec.landing == LANDS_ANYWHERE
                            ? inside
                            : _mm_andnot_si128(_mm_srli_epi32(inside, 8), inside);
    }
}

#ifdef __x86_64__
#define WIDTH 256
#include "validator/audit/look_ahead_vector.h"
#define WIDTH 512
#include "validator/audit/look_ahead_vector.h"
#else
#define WIDTH 128
#include "validator/audit/look_ahead_vector.h"
#endif

#endif

void look_ahead(const struct rules *rules, const struct board *boards, size_t count, struct risks *risks)
{
#ifdef __x86_64__
    if (rules->vector) {
        (rules->avx512 ? look_ahead_512 : look_ahead_256)(rules, boards, count, risks);
        return;
    }
#elif defined HAVE_VECTOR_CODE
    if (rules->vector) {
        look_ahead_128(rules, boards, count, risks);
        return;
    }
#endif
    for (size_t i = 0; i < count; i++)
        look_ahead_plainly(rules, &boards[i], &risks[i]);
}
