#include "validator/diagnose/mistakes.h"

#include "validator/support/text.h"

enum {
    IN_2048 = 1 << GAME_2048,
    IN_2584 = 1 << GAME_2584,
    IN_THREES = 1 << GAME_THREES,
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

static bool bag_kept(struct variant *variant, NO_FORMS)
{
    variant->bag_kept = true;
    return variant->spec.draw == DRAW_BAG;
}

static bool cycle_kept(struct variant *variant, NO_FORMS)
{
    variant->bag_kept = true;
    return variant->spec.draw == DRAW_CYCLE;
}

static bool bag_refilled(struct variant *variant, NO_FORMS)
{
    variant->bag_refilled = true;
    return variant->spec.draw == DRAW_BAG;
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

#define MERGES_TWICE                                                                                         \
    "A tile merges twice in one slide. A tile that a merge has just made must not merge again until the "    \
    "next slide."
#define REWARD_RULE " A slide's reward is the sum of the faces of the tiles that its merges make."

#define LOOSE_HABIT .lenient = true, .habit = true, .loose = true

const struct mistake mistakes[] = {
    {"The bag is refilled after the opening. It supplies the opening tiles too, and is refilled only when it "
     "is empty.",
     .shape = bag_refilled, .habit = true, .loose = true, .of_supply = true},
    {"The bag is kept from one game into the next. Refill it at the start of every game.", .shape = bag_kept,
     LOOSE_HABIT, .of_supply = true},
    {"The cycle of tiles continues from one game into the next. Start it again with every game.",
     .shape = cycle_kept, LOOSE_HABIT, .of_supply = true},
    {"Check what a full bag holds under these rules.", .shape = bag_size, .forms = 6, LOOSE_HABIT,
     .of_supply = true},
    {"Check the rule set that you asked for, or the program's rules.", .shape = other_rules, .forms = 32,
     LOOSE_HABIT, .alone = true},
    {"Check the code that slides a line.", .shape = other_merges, .forms = 3, .lenient = true},
    {"Place and write every opening tile before the first slide.", .quirks.opening_only = true,
     .shape = opening_count, .forms = BOARD_CELLS + 1, .lenient = true, .habit = true, .alone = true},
    {MERGES_TWICE, IN_2048 | IN_2584, .quirks.line = LINE_MERGES_AGAIN},
    {MERGES_TWICE, IN_2048 | IN_2584, .quirks.line = LINE_MERGES_BACK},
    {"Tiles merge from the far end of a line. Pairs must form from the wall that the tiles slide toward.",
     .quirks.line = LINE_FROM_FAR_END},
    {"A line makes only one merge in a slide. Four tiles in a line can make two merges.", IN_2048 | IN_2584,
     .quirks.line = LINE_ONE_MERGE},
    {"Tiles slide all the way, as in 2048. In Threes! each line moves by at most one cell.", IN_THREES,
     .quirks.line = LINE_OTHER_DISTANCE},
    {"Tiles slide by one cell only, as in Threes!. Here they travel as far as they can.", IN_2048 | IN_2584,
     .quirks.line = LINE_OTHER_DISTANCE},
    {"Two 1s do not merge. In 2584 they make a 2.", IN_2584, .quirks.line = LINE_ONES_DO_NOT_MERGE},
    {"#U, #R, #D and #L must slide up, right, down and left, with cells numbered row by row from the top "
     "left.",
     .shape = swapped_directions, .forms = 256},
    {"Every slide must be followed by exactly one new tile; this program places two new tiles.",
     .quirks.two_tiles = true},
    {"A new tile must land on the edge opposite the slide: after #L, in the right column.",
     .shape = wrong_edge, .forms = 5},
    {"Rewards are written as tile indices." REWARD_RULE, IN_2048 | IN_2584, .quirks.reward = REWARD_INDEX},
    {"Rewards are written as powers of two, as in 2048." REWARD_RULE, IN_2584,
     .quirks.reward = REWARD_POWER_OF_TWO},
    {"Rewards count a tile from before the merge." REWARD_RULE, IN_2048 | IN_2584,
     .quirks.reward = REWARD_ONE_PARENT},
    {"Rewards are written as the score so far." REWARD_RULE, IN_2048 | IN_2584,
     .quirks.reward = REWARD_RUNNING_TOTAL},
    {"Games stop early, while a move is still possible. Keep playing until no slide is legal.",
     .quirks.stops_early = true, .lenient = true},
    {"Slides that changed nothing are written to the log. Write only the slide that is played.",
     .quirks.skips_null_slides = true, .lenient = true},
    {"A new tile is placed after a slide that changed nothing. Such a slide is illegal: choose another, and "
     "write only that one.",
     .quirks.null_slides = true, .lenient = true},
    {"There is no cap on bonus tiles. At most 1 in 21 of the tiles placed so far, the opening included, may "
     "be a bonus tile: do not draw a bonus tile if it would exceed this share.",
     .shape = no_cap, .lenient = true, .of_supply = true},
    {"Tiles are drawn with no bag. Take them from a shuffled bag, and refill it only when it is empty.",
     .shape = no_bag, LOOSE_HABIT, .of_supply = true},
    {"New tiles land anywhere on the far edge. Under these rules they land only in a line that moved.",
     .shape = whole_edge, LOOSE_HABIT},
    {"New tiles land on any cell that is empty. They must land on the edge opposite the slide: after #L, in "
     "the right column.",
     .shape = any_cell, LOOSE_HABIT},
    {0},
};
