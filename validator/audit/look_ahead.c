#include "validator/audit/look_ahead.h"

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

static unsigned slides_risk(const struct rules *rules, const struct board *board, const struct slides *slides,
                            int tile)
{
    unsigned best = RISK_SCALE, sum = 0;
    for (unsigned legal = slides->legal; legal; legal &= legal - 1) {
        const int slide = cells_select(legal, 0);
        const struct board *after = &slides->after[slide];
        const unsigned risk =
            placement_risk(rules, after, board_landing_cells(rules, board, after, slide), tile);
        best = risk < best ? risk : best;
        sum += risk;
    }
    /* Halfway between a player who takes the safest slide and one who takes any. */
    return slides->legal ? (best + sum / cells_count(slides->legal)) / 2 : RISK_SCALE;
}

void look_ahead(const struct rules *rules, const struct board boards[LOOK_AHEAD_GROUP], struct risks *risks)
{
#ifdef HAVE_VECTOR_CODE
    if (rules->vector) {
        look_ahead_avx2(rules, boards, risks);
        return;
    }
#endif
    for (int i = 0; i < LOOK_AHEAD_GROUP; i++) {
        struct slides slides;
        board_slide_all(rules, &boards[i], &slides);
        for (int kind = 0; kind < rules->kinds; kind++)
            risks->by_kind[kind][i] = slides_risk(rules, &boards[i], &slides, rules->kind_tile[kind]);
    }
}
