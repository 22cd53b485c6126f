/*
 * Each turn has traits, such as its direction. A trait is reported if nearly all the turns at fault have it,
 * and turns drawn at random from the legal ones would hardly ever have it so often (Chernoff's bound).
 */
#include "validator/diagnose/pattern.h"

#include <inttypes.h>
#include <math.h>

#include "validator/diagnose/wrong_slide.h"

#define PATTERN_CHANCE 1e-6 /* for all traits together */
#define LEAST_SHARE 0.8

/* The first trait of each group. Only the strongest of a group is reported. */
enum trait {
    GOES = 0,                       /* + the direction */
    GOES_ALONG = GOES + DIRECTIONS, /* + 1 for a row */
    IN_LINE = GOES_ALONG + 2,       /* + the row, or BOARD_SIDE + the column */
    MERGES = IN_LINE + 2 * BOARD_SIDE,
    MERGES_NOTHING,
    MERGES_SEVERAL,
    MERGES_TWICE_IN_LINE,
    HAS_THREE_IN_LINE,
    MERGES_IN_LINE,                          /* + the row, or BOARD_SIDE + the column */
    MAKES = MERGES_IN_LINE + 2 * BOARD_SIDE, /* + the tile */
    AFTER_MERGE = MAKES + TILE_INDICES,
    REPEATS,
    FROM_FULL_BOARD,
    TRAITS,
};

static const enum trait groups[] = {GOES, IN_LINE, MERGES, AFTER_MERGE, REPEATS, FROM_FULL_BOARD, TRAITS};

struct turn_traits {
    bool has[TRAITS];
};

struct trait_counts {
    size_t turns, with[TRAITS];
};

static void start_sentence(struct strbuf *out)
{
    strbuf_add_text(out, out->length ? " " : "");
}

/* Returns the number of merges. */
static int note_line(struct turn_traits *traits, const struct rules *rules, const struct board *board,
                     enum direction direction, int index)
{
    const enum game game = rules->spec.game;
    const uint8_t *cells = &rules->to_lines[direction][BOARD_SIDE * index];
    uint8_t line[BOARD_SIDE] = {0}, packed[BOARD_SIDE] = {0};
    int tiles = 0;
    for (int i = 0; i < BOARD_SIDE && cells[i] != OUTSIDE; i++)
        if ((line[i] = board->cell[cells[i]]))
            packed[tiles++] = line[i];
    game_slide_line(game, line);
    int merges = tiles;
    for (int i = 0; i < BOARD_SIDE; i++)
        merges -= line[i] != 0;
    for (int i = 0; merges && i + 1 < tiles; i++) {
        const int made = game_merge(game, packed[i], packed[i + 1]);
        traits->has[MAKES + made] |= made && memchr(line, made, BOARD_SIDE);
        traits->has[HAS_THREE_IN_LINE] |=
            made && i + 2 < tiles && game_merge(game, packed[i + 1], packed[i + 2]);
    }
    traits->has[MERGES_TWICE_IN_LINE] |= merges > 1;
    traits->has[MERGES_IN_LINE + (direction % 2 ? 0 : BOARD_SIDE) + index] = merges;
    return merges;
}

static struct turn_traits slide_traits(const struct rules *rules, const struct position *position,
                                       enum direction direction, const struct turn_traits *previous)
{
    struct turn_traits traits = {0};
    int merges = 0;
    for (int index = 0; index < BOARD_SIDE; index++)
        merges += note_line(&traits, rules, &position->board, direction, index);
    traits.has[GOES + direction] = traits.has[GOES_ALONG + direction % 2] = true;
    traits.has[merges ? MERGES : MERGES_NOTHING] = true;
    traits.has[MERGES_SEVERAL] = merges > 1;
    traits.has[AFTER_MERGE] = previous->has[MERGES];
    traits.has[REPEATS] = position->last_slide == direction;
    traits.has[FROM_FULL_BOARD] = !board_empty_cells(rules, &position->board);
    return traits;
}

static void note_cells(struct turn_traits *traits, const struct rules *rules, unsigned cells)
{
    for (int i = 0; cells && i < BOARD_SIDE; i++) {
        traits->has[IN_LINE + i] = !(cells & ~rules->line_cells[LEFT][i]);
        traits->has[IN_LINE + BOARD_SIDE + i] = !(cells & ~rules->line_cells[UP][i]);
    }
}

static void count_turn(struct trait_counts *counts, const struct turn_traits *traits)
{
    if (!traits->has[GOES_ALONG] && !traits->has[GOES_ALONG + 1]) /* the opening */
        return;
    counts->turns++;
    for (int trait = 0; trait < TRAITS; trait++)
        counts->with[trait] += traits->has[trait];
}

/* The cells that should hold a tile after the wrong step, and do not hold it. */
static unsigned spoiled_cells(const struct rules *rules, struct board board, const struct wrong_step *step)
{
    board_slide(rules, &board, step->slide, &(uint32_t){0});
    return rules->all_cells & ~board_same_cells(&board, &step->came) & ~board_empty_cells(rules, &board);
}

/* A slide that comes where a tile is due is a fault of the turn before it. */
static void count_game(const struct replay_options *options, const struct sampled *item,
                       struct trait_counts *legal, struct trait_counts *at_fault)
{
    const struct rules *rules = options->rules;
    struct position position = replay_start(rules, &item->game);
    struct turn_traits traits = {0};
    enum fault_kind fault = FAULT_NONE;
    for (struct move_cursor cursor = {0}; !fault && log_game_next_move(&item->game, &cursor);) {
        if (cursor.move.slide == NO_SLIDE) {
            note_cells(&traits, rules, 1U << cursor.move.cell);
        } else if (!position_tile_is_due(&position)) {
            count_turn(legal, &traits);
            traits = slide_traits(rules, &position, cursor.move.slide, &traits);
        }
        fault = replay_move(options, &position, &cursor.move);
    }
    if (item->fault == FAULT_BOARD) {
        count_turn(legal, &traits);
        traits = slide_traits(rules, &position, item->game.wrong_step.slide, &traits);
        note_cells(&traits, rules, spoiled_cells(rules, position.board, &item->game.wrong_step));
    }
    count_turn(item->fault && item->fault != FAULT_UNFINISHED ? at_fault : legal, &traits);
}

/* Minus the logarithm of a bound on the chance of so many. */
static double strength(const struct trait_counts *legal, const struct trait_counts *at_fault, int trait)
{
    const double turns = (double)at_fault->turns, share = (double)at_fault->with[trait] / turns;
    const double usual =
        (double)(legal->with[trait] + at_fault->with[trait]) / ((double)legal->turns + turns);
    if (share < LEAST_SHARE || share <= usual)
        return 0;
    return turns *
           (share * log(share / usual) + (share < 1 ? (1 - share) * log((1 - share) / (1 - usual)) : 0));
}

static void write_line_name(struct strbuf *out, int line)
{
    strbuf_printf(out, line < BOARD_SIDE ? "row %d from the top" : "column %d from the left",
                  line % BOARD_SIDE + 1);
}

static void write_trait(struct strbuf *out, const struct rules *rules, int trait)
{
    static const char *const words[TRAITS] = {
        [GOES_ALONG] = "slides up or down",
        [GOES_ALONG + 1] = "slides left or right",
        [MERGES] = "should merge tiles",
        [MERGES_NOTHING] = "should merge nothing",
        [MERGES_SEVERAL] = "should make several merges",
        [MERGES_TWICE_IN_LINE] = "should make two merges in one line",
        [HAS_THREE_IN_LINE] = "slides a line in which a tile could merge with either neighbour",
        [AFTER_MERGE] = "comes just after a merge",
        [REPEATS] = "slides the same way as the turn before",
        [FROM_FULL_BOARD] = "starts from a full board",
    };
    if (words[trait]) {
        strbuf_add_text(out, words[trait]);
    } else if (trait < GOES_ALONG) {
        strbuf_printf(out, "slides %s", direction_name(trait - GOES));
    } else if (trait >= MAKES) {
        strbuf_printf(out, "should make the tile %" PRIu64, rules_face(rules, trait - MAKES));
    } else {
        strbuf_add_text(out, trait < MERGES ? "concerns " : "should merge tiles in ");
        write_line_name(out, trait - (trait < MERGES ? IN_LINE : MERGES_IN_LINE));
    }
}

static void add_traits(struct strbuf *out, const struct symptoms *symptoms)
{
    struct trait_counts legal = {0}, at_fault = {0};
    for (size_t i = 0; i < symptoms->faulty.count; i++)
        count_game(&symptoms->options, &symptoms->faulty.item[i], &legal, &at_fault);
    for (size_t i = 0; i < symptoms->valid.count; i++)
        count_game(&symptoms->options, &symptoms->valid.item[i], &legal, &at_fault);
    for (size_t group = 0; at_fault.turns && groups[group] < TRAITS; group++) {
        int best = groups[group];
        for (int trait = best; trait < (int)groups[group + 1]; trait++)
            best = strength(&legal, &at_fault, trait) > strength(&legal, &at_fault, best) ? trait : best;
        if (strength(&legal, &at_fault, best) < log(TRAITS / PATTERN_CHANCE))
            continue;
        start_sentence(out);
        strbuf_printf(out, "In %zu of %zu faulty games, the turn at fault ", at_fault.with[best],
                      at_fault.turns);
        write_trait(out, symptoms->options.rules, best);
        strbuf_printf(out, " (%.0f%% of the legal turns do).",
                      100.0 * (double)legal.with[best] / (double)legal.turns);
    }
}

static void add_rewards_only(struct strbuf *out, const struct symptoms *symptoms)
{
    struct replay_options options = symptoms->options;
    options.check_rewards = false;
    for (size_t i = 0; i < symptoms->faulty.count; i++) {
        const struct log_game *game = &symptoms->faulty.item[i].game;
        struct replay replay;
        replay_game(&options, game, NULL, &replay);
        /* Wrong boards can stay legal for a while, but hardly to a proper end. */
        if (replay.fault || (!game->has_boards && board_legal_slides(options.rules, &replay.position.board)))
            return;
    }
    strbuf_add_text(out,
                    "Apart from their rewards, the faulty games that were tried are legal to their ends.");
}

void pattern_describe(struct strbuf *out, const struct symptoms *symptoms)
{
    add_rewards_only(out, symptoms);
    add_traits(out, symptoms);
    pattern_add_wrong_line(out, symptoms, UINT64_MAX);
}

/* Takes the new tile off the log's board. False unless just one line is right but for one new tile. */
static bool remove_new_tile(const struct rules *rules, struct board before, struct wrong_step *step)
{
    board_slide(rules, &before, step->slide, &(uint32_t){0});
    const unsigned changed = ~board_same_cells(&before, &step->came);
    int found = 0;
    for (int i = 0; i < BOARD_SIDE; i++) {
        const unsigned cells = changed & rules->line_cells[step->slide][i];
        if (cells_count(cells) != 1 || !(cells & board_empty_cells(rules, &before)))
            continue;
        uint8_t *tile = &step->came.cell[cells_select(cells, 0)];
        if (rules->tile_kind[*tile] >= 0 || supply_is_bonus(rules, *tile)) {
            *tile = 0;
            found++;
        }
    }
    return found == 1;
}

void pattern_add_wrong_line(struct strbuf *out, const struct symptoms *symptoms, uint64_t games)
{
    const struct rules *rules = symptoms->options.rules;
    struct wrong_line simplest = {0};
    for (size_t i = 0; i < symptoms->faulty.count; i++) {
        const struct sampled *item = &symptoms->faulty.item[i];
        if (!(games >> i & 1) || item->fault != FAULT_BOARD)
            continue;
        struct replay replay;
        replay_game(&symptoms->options, &item->game, NULL, &replay);
        struct wrong_step step = item->game.wrong_step;
        if (!remove_new_tile(rules, replay.position.board, &step))
            continue;
        struct seen_slide slide = {.before = replay.position.board, .direction = step.slide};
        for (int cell = 0; cell < rules->cells; cell++)
            slide.after[cell] = (int64_t)rules_face(rules, step.came.cell[cell]);
        struct wrong_line line;
        if (wrong_slide_reduce(rules, &slide, &line) && (!simplest.size || line.size < simplest.size))
            simplest = line;
    }
    if (!simplest.size)
        return;
    start_sentence(out);
    strbuf_add_text(out, "The simplest wrong line: ");
    wrong_line_write(out, &simplest);
}
