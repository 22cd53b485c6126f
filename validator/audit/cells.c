/* Tests of where tiles land. */
#include "validator/audit/tests.h"

#define UNIFORM_ADVICE "Every cell where a tile may land must be equally likely."

static void audit_each_cell(const struct rules *rules, const struct cell_tally *cells, const char *what,
                            struct audit_result *result)
{
    for (int cell = 0; cell < rules->cells; cell++) {
        AUTO_BET struct bet bet = {0};
        for (int free = 1; free < rules->cells; free++)
            bet_add(&bet, 1.0 / (free + 1), cells->cell[free][cell], cells->was_free[free][cell]);
        if (audit_result_add_bet(result, &bet)) {
            audit_result_describe(result, "cell %X (row %d, column %d) got %s %s.", cell,
                                  cell / rules->spec.columns + 1, cell % rules->spec.columns + 1, what,
                                  SEEN_BET(bet, "chances"));
            audit_result_advise(result, UNIFORM_ADVICE);
        }
    }
}

void audit_opening_cells(const struct tally *tally, struct audit_result *result)
{
    audit_each_cell(tally->rules, &tally->opening, "the opening tile", result);
}

void audit_cells(const struct tally *tally, struct audit_result *result)
{
    audit_each_cell(tally->rules, &tally->later, "the new tile", result);
}

static int any_situation(int situation __attribute__((unused)))
{
    return 0;
}

/* The ranks among free + 1 cells, in the situations that `aspect` maps to `label`. */
static struct group ranks_where(const struct cell_tally *cells, int free, int (*aspect)(int), int label)
{
    struct group group = {.label = label, .outcomes = free + 1};
    for (int rank = 0; rank <= free; rank++)
        group.chance[rank] = 1.0 / (free + 1);
    for (int situation = 0; situation < SITUATIONS; situation++)
        for (int rank = 0; rank <= free && aspect(situation) == label; rank++)
            group.count[rank] += cells->rank[free][rank][situation];
    return group;
}

static void spread_ranks(struct spread *spread, const struct cell_tally *cells, int (*aspect)(int),
                         int labels)
{
    for (int label = 0; label < labels; label++) {
        for (int free = 1; free < BOARD_CELLS; free++) {
            const struct group group = ranks_where(cells, free, aspect, label);
            spread_add(spread, &group);
        }
    }
}

static void say_worst_rank(struct audit_result *result, const struct spread *spread, const char *when,
                           const char *advice)
{
    audit_result_describe(result, "%s, number %d of %d free cells (in reading order) was taken %s.", when,
                          spread->worst.outcome + 1, spread->worst.outcomes, SEEN_WORST(*spread, "cases"));
    audit_result_advise(result, "%s", advice);
}

static void audit_each_rank(const struct cell_tally *cells, const char *noun, const char *when,
                            struct audit_result *result)
{
    static const char *const names[] = {"the first free cell", "the last free cell",
                                        "a cell in the first half of the free ones"};
    for (size_t part = 0; part < COUNT_OF(names); part++) {
        AUTO_BET struct bet bet = {0};
        for (int free = 1; free < BOARD_CELLS; free++) {
            const struct group group = ranks_where(cells, free, any_situation, 0);
            const int from = part == 1 ? free : 0, to = part == 2 ? (free + 1) / 2 : from + 1;
            uint64_t hits = 0, draws = 0;
            for (int rank = 0; rank <= free; rank++) {
                hits += rank >= from && rank < to ? group.count[rank] : 0;
                draws += group.count[rank];
            }
            bet_add(&bet, (double)(to - from) / (free + 1), hits, draws);
        }
        if (audit_result_add_bet(result, &bet)) {
            audit_result_describe(result, "%s (in reading order) was taken %s.", names[part],
                                  SEEN_BET(bet, noun));
            audit_result_advise(result, UNIFORM_ADVICE);
        }
    }
    AUTO_SPREAD struct spread spread = {0};
    spread_ranks(&spread, cells, any_situation, 1);
    if (audit_result_add_spread(result, &spread))
        say_worst_rank(result, &spread, when, UNIFORM_ADVICE);
}

void audit_opening_ranks(const struct tally *tally, struct audit_result *result)
{
    audit_each_rank(&tally->opening, "opening placements", "in the opening", result);
}

void audit_ranks(const struct tally *tally, struct audit_result *result)
{
    static const char *const after[] = {"after a slide up", "after a slide right", "after a slide down",
                                        "after a slide left"};
    audit_each_rank(&tally->later, "placements with a choice", "after a slide", result);
    AUTO_SPREAD struct spread spread = {0};
    spread_ranks(&spread, &tally->later, situation_slide, DIRECTIONS);
    if (audit_result_add_spread(result, &spread))
        say_worst_rank(result, &spread, after[spread.worst.label], UNIFORM_ADVICE);
}

void audit_cell_sequence(const struct tally *tally, struct audit_result *result)
{
    static const char *const after[] = {
        "when the tile before had landed in the first quarter of its free cells",
        "when the tile before had landed in the second quarter of its free cells",
        "when the tile before had landed in the third quarter of its free cells",
        "when the tile before had landed in the last quarter of its free cells"};
    static const char *const with[] = {"when the new tile was the smallest one",
                                       "when the new tile was not the smallest one"};
    for (int opening = 0; opening < 2; opening++) {
        const struct cell_tally *cells = opening ? &tally->opening : &tally->later;
        AUTO_SPREAD struct spread by_last = {0};
        AUTO_SPREAD struct spread by_tile = {0};
        spread_ranks(&by_last, cells, situation_last_quarter, QUARTERS);
        spread_ranks(&by_tile, cells, situation_has_larger_tile, 2);
        if (audit_result_add_spread(result, &by_last))
            say_worst_rank(result, &by_last, after[by_last.worst.label],
                           "A new tile's cell must not depend on the previous one. Use a new random number "
                           "for each cell, and seed the generator only once.");
        if (audit_result_add_spread(result, &by_tile))
            say_worst_rank(result, &by_tile, with[by_tile.worst.label],
                           "The cell must not depend on the tile. Use one random number for the tile and "
                           "another for the cell.");
    }
}

void audit_help(const struct tally *tally, struct audit_result *result)
{
    enum {
        CROWDED = 3
    };
    for (int crowded = 0; crowded < 2; crowded++) {
        AUTO_BET struct bet bet = {0};
        for (int free = 1; free < (crowded ? CROWDED : BOARD_CELLS); free++) {
            for (int helpful = 1; helpful <= free; helpful++) {
                const uint32_t *count = tally->helped[free][helpful];
                bet_add(&bet, (double)helpful / (free + 1), count[1], (uint64_t)count[0] + count[1]);
            }
        }
        if (audit_result_add_bet(result, &bet)) {
            audit_result_describe(result, "%sthe new tile landed beside one that it can merge with %s.",
                                  crowded ? "with at most three cells to choose from, " : "",
                                  SEEN_BET(bet, "placements with that choice"));
            audit_result_advise(result, "The environment must neither help nor hinder the player.");
        }
    }
}
