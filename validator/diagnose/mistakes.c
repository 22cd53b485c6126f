#include "validator/diagnose/mistakes.h"

#include <inttypes.h>

#include "validator/support/text.h"

enum {
    IN_2048 = 1 << GAME_2048,
    IN_2584 = 1 << GAME_2584,
    IN_THREES = 1 << GAME_THREES,
    IN_MERGERS = IN_2048 | IN_2584,

    OF_REWARDS = 1 << FAULT_REWARD,
    OF_TILES = 1 << FAULT_TILE | 1 << FAULT_BONUS | 1 << FAULT_BAG,
    OF_TURNS = 1 << FAULT_TURN | 1 << FAULT_BOARD,
    OF_CELLS = 1 << FAULT_EDGE | 1 << FAULT_TURN,
    OF_ENDINGS = 1 << FAULT_UNFINISHED,

    LEAST_CAP = 7, /* the 128 of 2048, which is the most that a byte holds */
    CAP_TILES = 10,
};

/* The other parameters of a shape that has just one form. */
#define NO_FORMS int form __attribute__((unused)), struct strbuf *advice __attribute__((unused))

static bool other_rules(struct variant *variant, int form, struct strbuf *advice)
{
    for (int i = 0; i <= form; i++)
        if (!rules_builtin[i].name[0])
            return false;
    const struct rule_spec *other = &rules_builtin[form];
    if (other->chooser != CHOOSER_RANDOM || strcmp(other->name, variant->spec.name) == 0)
        return false;
    strbuf_printf(advice, "The games are legal under the rules of %s, not of %s. ", other->name,
                  variant->spec.name);
    if (other->game != variant->spec.game)
        strbuf_printf(advice, "The program merges tiles as %s does. ", game_names[other->game]);
    variant->spec = *other;
    return true;
}

static bool other_merges(struct variant *variant, int form, struct strbuf *advice)
{
    if (form == (int)variant->spec.game)
        return false;
    strbuf_printf(advice, "Tiles slide and merge as in %s, not as in %s. ", game_names[form],
                  game_names[variant->spec.game]);
    variant->spec.game = form;
    variant->spec.scoring = SCORING_MERGE;
    return true;
}

static bool opening_count(struct variant *variant, int form, struct strbuf *advice)
{
    if (!form)
        strbuf_printf(
            advice,
            "The opening tiles are not in the log: games start with a slide, where %d placements should be. ",
            variant->spec.opening);
    else
        strbuf_printf(advice, "Games have %d opening tile%s instead of %d. ", form, text_plural(form),
                      variant->spec.opening);
    const bool differs = form != variant->spec.opening;
    variant->spec.opening = form;
    return differs;
}

/* The forms are the numbers of four digits in base 4 that have each digit once. */
static bool swapped_directions(struct variant *variant, int form, struct strbuf *advice)
{
    unsigned used = 0;
    int wrong = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const int real = form >> 2 * direction & 3;
        used |= 1U << real;
        variant->slide_as[direction] = 1 + real;
        if (real != direction)
            strbuf_printf(advice, "%s#%c slides %s",
                          wrong++ ? ", " : "Directions are swapped: ", DIRECTION_LETTERS[direction],
                          direction_name(real));
    }
    const bool transposed = form == (LEFT << 2 * UP | DOWN << 2 * RIGHT | RIGHT << 2 * DOWN | UP << 2 * LEFT);
    strbuf_add_text(advice, transposed ? ". It is also possible that cells are transposed (numbered by "
                                         "column, not by row), which looks the same in a log. "
                                       : ". ");
    return used == 15 && wrong;
}

static bool wrong_edge(struct variant *variant, int form, struct strbuf *advice)
{
    static const char *const edges[] = {
        "on the edge that the tiles slid toward",
        "on an edge at the side of the slide",
        "on an edge at the side of the slide",
        "on the edge that the tiles slid toward, after a slide up or down",
        "on the edge that the tiles slid toward, after a slide left or right",
    };
    static const uint8_t turns[][2] = {
        {2, 2}, {1, 1}, {3, 3}, {2, 0}, {0, 2}}; /* for vertical and for horizontal slides */
    for (int direction = 0; direction < DIRECTIONS; direction++)
        variant->edge_of[direction] = 1 + (direction + turns[form][direction % 2]) % DIRECTIONS;
    strbuf_printf(advice, "New tiles land on the wrong edge: %s. ", edges[form]);
    return variant->spec.landing != LANDS_ANYWHERE;
}

static bool whole_edge(struct variant *variant, NO_FORMS)
{
    const bool applies = variant->spec.landing == LANDS_MOVED_LINE;
    variant->spec.landing = LANDS_OPPOSITE_EDGE;
    return applies;
}

static bool any_cell(struct variant *variant, NO_FORMS)
{
    const bool applies = variant->spec.landing != LANDS_ANYWHERE;
    variant->spec.landing = LANDS_ANYWHERE;
    return applies;
}

static bool has_bag(struct variant *variant, NO_FORMS)
{
    return variant->spec.draw == DRAW_BAG;
}

static bool has_cycle(struct variant *variant, NO_FORMS)
{
    return variant->spec.draw == DRAW_CYCLE;
}

static bool bag_size(struct variant *variant, int form, struct strbuf *advice)
{
    bool differs = false;
    for (uint32_t *amount = variant->spec.amount; amount < variant->spec.amount + TILE_INDICES; amount++) {
        differs |= *amount && *amount != form + 1U;
        *amount = *amount ? form + 1 : 0;
    }
    strbuf_printf(advice, "The bag is the wrong size: it holds %d of each tile. ", form + 1);
    return differs && variant->spec.draw == DRAW_BAG;
}

static bool no_bag(struct variant *variant, NO_FORMS)
{
    const bool applies = variant->spec.draw == DRAW_BAG;
    variant->spec.draw = DRAW_ODDS;
    return applies;
}

static bool no_cap(struct variant *variant, NO_FORMS)
{
    const bool applies = variant->spec.bonus == BONUS_CAPPED;
    variant->spec.bonus = BONUS_UNCAPPED;
    return applies;
}

static bool no_bonus(struct variant *variant, NO_FORMS)
{
    const bool applies = variant->spec.bonus != BONUS_NONE;
    variant->spec.bonus = BONUS_NONE;
    return applies;
}

static bool has_random_cells(struct variant *variant, NO_FORMS)
{
    return variant->spec.chooser == CHOOSER_RANDOM;
}

static bool moved_lines(struct variant *variant, int form, struct strbuf *advice)
{
    const bool applies = variant->spec.landing == LANDS_OPPOSITE_EDGE;
    variant->spec.landing = LANDS_MOVED_LINE;
    return applies && has_random_cells(variant, form, advice);
}

static bool one_tile(struct variant *variant, int form, struct strbuf *advice)
{
    const int tile = form + 1;
    const bool applies = variant->spec.draw == DRAW_ODDS && variant->spec.amount[tile];
    memset(variant->spec.amount, 0, sizeof variant->spec.amount);
    variant->spec.amount[tile] = ODDS_SCALE;
    strbuf_printf(advice, "Every new tile is a %" PRIu64 ". ", game_face(variant->spec.game, tile));
    return applies;
}

static bool can_be_won(struct variant *variant, NO_FORMS)
{
    return variant->spec.winning_tile;
}

static bool tile_cap(struct variant *variant, int form, struct strbuf *advice)
{
    variant->cap_tile = LEAST_CAP + form / CAP_KINDS;
    variant->cap = form % CAP_KINDS;
    const uint64_t face = game_face(variant->spec.game, variant->cap_tile);
    strbuf_printf(advice, "Tiles are capped at %" PRIu64 ": a merge that should make a larger tile %s. ",
                  face,
                  variant->cap == CAP_NO_MERGE     ? "does not happen"
                  : variant->cap == CAP_EMPTY_CELL ? "leaves an empty cell"
                                                   : "makes that tile again");
    if (variant->cap_tile == 15)
        strbuf_add_text(advice, "Four bits for each cell cannot hold more. ");
    return variant->cap_tile < game_top_tile(variant->spec.game);
}

static bool small_integer(struct variant *variant, int form, struct strbuf *advice)
{
    variant->reward_bits = form / 2 ? 16 : 8;
    variant->reward_signed = form % 2;
    strbuf_printf(advice, "Rewards overflow an integer of %d bits. ", variant->reward_bits);
    return true;
}

#define MERGES_TWICE                                                                                         \
    "A tile merges twice in one slide. A tile that a merge has just made must not merge again until the "    \
    "next slide."
#define OPENING_RULE "Place and write every opening tile before the first slide."
#define TILE_RULE " Every slide that changes the board is followed by one new tile."
#define CELL_RULE " Choose at random among all the cells where it may land."
#define END_RULE " Keep playing until no slide is legal."

#define LOOSE_HABIT .lenient = true, .habit = true, .loose = true
#define REWARDS(words) words " A slide's reward is the sum of the faces of the tiles that its merges make."
#define ENDING OF_ENDINGS, .least_games = 10
#define ONLY_NARROWS .narrows = true, .only_narrows = true

const struct mistake mistakes[] = {
    /* Which tiles come */
    {"The bag is refilled after the opening. It supplies the opening tiles too, and is refilled only when it "
     "is empty.",
     0, OF_TILES, BAG_REFILLED, .shape = has_bag, .habit = true, .loose = true},
    {"The bag is kept from one game into the next. Refill it at the start of every game.", 0, OF_TILES,
     BAG_KEPT, .shape = has_bag, LOOSE_HABIT},
    {"The cycle of tiles continues from one game into the next. Start it again with every game.", 0, OF_TILES,
     BAG_KEPT, .shape = has_cycle, LOOSE_HABIT},
    {"Check what a full bag holds under these rules.", 0, OF_TILES, .shape = bag_size, .forms = 6,
     LOOSE_HABIT, .narrows = true, .not_with = BAG_KEPT},
    {"Draw each new tile with the odds that the rules give.", .shape = one_tile, .forms = 3, ONLY_NARROWS},
    {"Bonus tiles never come. Once the board has a 48, one new tile in 21 is a bonus tile.",
     .shape = no_bonus, ONLY_NARROWS},

    /* The rule set */
    {"Check the rule set that you asked for, or the program's rules.", .shape = other_rules, .forms = 32,
     LOOSE_HABIT, .alone = true, .other_game = true},
    {"Check the code that slides a line.", .shape = other_merges, .forms = 3, .lenient = true,
     .other_game = true},
    {OPENING_RULE, 0, 1 << FAULT_TURN, .shape = opening_count, .forms = BOARD_CELLS + 1, .habit = true},
    {OPENING_RULE, 0, 1 << FAULT_TURN, OPENING_ONLY, .shape = opening_count, .forms = BOARD_CELLS + 1,
     .lenient = true, .habit = true, .alone = true, .other_game = true},

    /* Slides */
    {MERGES_TWICE, IN_MERGERS, .line = LINE_MERGES_AGAIN},
    {MERGES_TWICE, IN_MERGERS, .line = LINE_MERGES_BACK},
    {"Tiles merge from the far end of a line. Pairs must form from the wall that the tiles slide toward.",
     .line = LINE_FROM_FAR_END},
    {"A line makes only one merge in a slide. Four tiles in a line can make two merges.", IN_MERGERS,
     .line = LINE_ONE_MERGE},
    {"Tiles slide all the way, as in 2048. In Threes! each line moves by at most one cell.", IN_THREES,
     .line = LINE_OTHER_DISTANCE},
    {"Tiles slide by one cell only, as in Threes!. Here they travel as far as they can.", IN_MERGERS,
     .line = LINE_OTHER_DISTANCE},
    {"Two 1s do not merge. In 2584 they make a 2.", IN_2584, .line = LINE_ONES_DO_NOT_MERGE},
    {"Tiles slide but do not merge.", .line = LINE_NO_MERGE},
    {"Tiles with a gap between them do not merge. Close the gaps first, and then merge.", IN_MERGERS,
     .line = LINE_GAP_BLOCKS},
    {"A merge leaves a gap in its line. The tiles behind it must move up.", .line = LINE_GAP_STAYS},
    {"Tiles merge across another tile that lies between them. Only empty cells may lie between a pair.",
     IN_MERGERS, .line = LINE_JUMPS},
    {"A line does not slide at all. Check the bounds of the loop over the lines.", .line = LINE_STAYS},
    {"The tile furthest from the wall never moves or merges. Check the bounds of the loop along a line.",
     .line = LINE_FAR_CELL_STAYS},
    {"#U, #R, #D and #L must slide up, right, down and left, with cells numbered row by row from the top "
     "left.",
     .shape = swapped_directions, .forms = 256},
    {"Tiles slide toward the opposite wall.", .line = LINE_WRONG_WAY},
    {"A line comes out back to front. If you reverse a line to slide it, reverse it again afterwards.",
     .line = LINE_MIRRORED},
    {"The board must hold every tile of the game.", .shape = tile_cap, .forms = CAP_TILES * CAP_KINDS},

    /* Rewards */
    {REWARDS("Rewards are written as tile indices."), IN_MERGERS, OF_REWARDS, .line = REWARD_INDEX},
    {REWARDS("Rewards are written as powers of two, as in 2048."), IN_2584, OF_REWARDS,
     .line = REWARD_POWER_OF_TWO},
    {REWARDS("Rewards count a tile from before the merge."), IN_MERGERS, OF_REWARDS,
     .line = REWARD_ONE_PARENT},
    {REWARDS("Rewards are twice what they should be."), IN_MERGERS, OF_REWARDS, .line = REWARD_DOUBLED},
    {REWARDS("Rewards count the merges."), IN_MERGERS, OF_REWARDS, .line = REWARD_COUNT},
    {REWARDS("Merges earn no reward."), IN_MERGERS, OF_REWARDS, .line = REWARD_NONE},
    {REWARDS("Of two merges in a line, only the second earns its reward."), IN_MERGERS, OF_REWARDS,
     .line = REWARD_LAST_MERGE, .loose = true},
    {REWARDS("Rewards are written as the score so far."), IN_MERGERS, OF_REWARDS, .quirks = TOTAL_RUNNING},
    {REWARDS("Rewards are written one slide late."), IN_MERGERS, OF_REWARDS, .quirks = TOTAL_LATE},
    {"Keep rewards in at least 32 bits.", IN_MERGERS, OF_REWARDS, .shape = small_integer, .forms = 4,
     .least_games = 2},

    /* Turns */
    {"Every slide must be followed by exactly one new tile; this program places two new tiles.", 0, OF_TURNS,
     .quirks = TWO_TILES},
    {"No new tile comes after a slide from a full board. Look for empty cells after the slide, not before "
     "it.",
     0, OF_TURNS, .quirks = NO_TILE_IF_FULL},
    {"No new tile comes after a slide that merges." TILE_RULE, 0, OF_TURNS, .quirks = NO_TILE_IF_MERGED},
    {"A new tile comes only after a slide that merges." TILE_RULE, 0, OF_TURNS,
     .quirks = NO_TILE_UNLESS_MERGED},
    {"Games end as soon as the board is full, though tiles can still merge." END_RULE, 0, ENDING,
     .quirks = ENDS_IF_FULL},
    {"The test for the end of a game misses merges within a row." END_RULE, 0, ENDING,
     .quirks = ENDS_BLIND_TO_ROWS},
    {"The test for the end of a game misses merges within a column." END_RULE, 0, ENDING,
     .quirks = ENDS_BLIND_TO_COLUMNS},
    {"Games end as soon as the winning tile is made." END_RULE, 0, OF_ENDINGS, ENDS_IF_WON,
     .shape = can_be_won},
    {"Games stop early, while a move is still possible." END_RULE, 0, OF_ENDINGS, STOPS_EARLY,
     .lenient = true},
    {"Slides that changed nothing are written to the log. Write only the slide that is played.", 0,
     1 << FAULT_SLIDE, SKIPS_NULL_SLIDES, .lenient = true},
    {"A new tile is placed after a slide that changed nothing. Such a slide is illegal: choose another, and "
     "write only that one.",
     0, 1 << FAULT_SLIDE, NULL_SLIDES, .lenient = true},

    /* What excuses the most comes last. */
    {"There is no cap on bonus tiles. At most 1 in 21 of the tiles placed so far, the opening included, may "
     "be a bonus tile: do not draw a bonus tile if it would exceed this share.",
     0, OF_TILES, .shape = no_cap, .lenient = true},
    {"Tiles are drawn with no bag. Take them from a shuffled bag, and refill it only when it is empty.", 0,
     OF_TILES, .shape = no_bag, LOOSE_HABIT, .least_games = 10, .predicts = PREDICTS_INDEPENDENT_TILES},

    /* Where tiles land */
    {"A new tile must land on the edge opposite the slide: after #L, in the right column.", 0, OF_CELLS,
     .shape = wrong_edge, .forms = 5},
    {"New tiles land anywhere on the far edge. Under these rules they land only in a line that moved.", 0,
     OF_CELLS, .shape = whole_edge, LOOSE_HABIT},
    {"New tiles land on any cell that is empty. They must land on the edge opposite the slide: after #L, in "
     "the right column.",
     0, OF_CELLS, .shape = any_cell, LOOSE_HABIT, .predicts = PREDICTS_EVEN_CELLS},
    {"New tiles overwrite tiles on the board. Choose among the cells that are empty after the slide.", 0,
     1 << FAULT_OCCUPIED | 1 << FAULT_BOARD, OVERWRITES, .lenient = true, .loose = true, .least_games = 5},
    {"New tiles land only in lines that moved, as in the original Threes!. Under these rules they land on "
     "any empty cell of the far edge, even in a line that did not move.",
     .shape = moved_lines, ONLY_NARROWS},
    {"A new tile always lands on the first free cell." CELL_RULE, .quirks = FIRST_CELL,
     .shape = has_random_cells, ONLY_NARROWS},
    {"A new tile always lands on the last free cell." CELL_RULE, .quirks = LAST_CELL,
     .shape = has_random_cells, ONLY_NARROWS},
    {0},
};
