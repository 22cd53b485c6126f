/* Tests of which tiles are drawn. */
#include "validator/audit/tests.h"

#include <inttypes.h>

static uint64_t kind_face(const struct rules *rules, int kind)
{
    return rules_face(rules, rules->kind_tile[kind]);
}

static struct group empty_group(const struct rules *rules, int state, int label)
{
    struct group group = {.label = label, .outcomes = rules->kinds};
    for (int kind = 0; kind < rules->kinds; kind++)
        group.chance[kind] = (double)rules->supply[state].weight[kind] / rules->supply[state].total;
    return group;
}

/* The draws in one supply state that followed the `depth` kinds in `earlier`. The label holds both. */
static struct group draws_after(const struct tally *tally, int state, int depth, int earlier)
{
    const uint32_t *counts = tally->tiles + ((size_t)state << tally->history_bits);
    struct group group = empty_group(tally->rules, state, state << tally->history_bits | earlier);
    for (int first = earlier << tally->kind_bits; first < 1 << tally->history_bits;
         first += 1 << (depth + 1) * tally->kind_bits)
        for (int kind = 0; kind < group.outcomes; kind++)
            group.count[kind] += counts[first + kind];
    return group;
}

static struct group opening_draws(const struct tally *tally, int state)
{
    struct group group = empty_group(tally->rules, state, state << tally->history_bits);
    for (int kind = 0; kind < group.outcomes; kind++)
        group.count[kind] = tally->opening_tiles[state][kind];
    return group;
}

/* Adds "with 1, 3 and 3 in the bag, " where there is a bag. */
static void add_bag(struct strbuf *out, const struct rules *rules, int state)
{
    if (rules->spec.draw != DRAW_BAG)
        return;
    strbuf_add_text(out, state ? "with only" : "with a full bag");
    for (int kind = 0, shown = 0; state && kind < rules->kinds; kind++) {
        const uint32_t left = rules->supply[state].weight[kind];
        if (left)
            strbuf_printf(out, "%s %" PRIu64, shown++ ? " and" : "", kind_face(rules, kind));
        if (left > 1)
            strbuf_printf(out, " (%u times)", left);
    }
    strbuf_add_text(out, state ? " left in the bag, " : ", ");
}

static void weigh_phase(const struct tally *tally, bool opening, struct weighing *weighing)
{
    const struct rules *rules = tally->rules;
    const char *noun = opening ? "opening draws" : "draws";
    const char *advice = rules->spec.draw == DRAW_BAG
                             ? "Every order of the bag must be equally likely: check the shuffle."
                             : "Check the odds, and the comparison that picks the tile.";
    struct bet bets[KIND_LIMIT] = {0};
    AUTO_SPREAD struct spread spread = {0};
    for (int state = 0; state < rules->states; state++) {
        const struct group group = opening ? opening_draws(tally, state) : draws_after(tally, state, 0, 0);
        uint64_t draws = 0;
        for (int kind = 0; kind < rules->kinds; kind++)
            draws += group.count[kind];
        for (int kind = 0; kind < rules->kinds; kind++)
            bet_add(&bets[kind], group.chance[kind], group.count[kind], draws);
        spread_add(&spread, &group);
    }
    /* Of two kinds, the bet on one is the bet against the other; and with one state the bets say all. */
    for (int kind = 0; kind < rules->kinds; kind++) {
        if ((kind || rules->kinds != 2) && weighing_add_bet(weighing, &bets[kind]))
            weighing_say(weighing, "a %" PRIu64 " came %s. %s", kind_face(rules, kind),
                         SEEN_BET(bets[kind], noun), advice);
        bet_free(&bets[kind]);
    }
    if (rules->states > 1 && weighing_add_spread(weighing, &spread)) {
        AUTO_STRBUF struct strbuf bag = {0};
        add_bag(&bag, rules, spread.worst.label >> tally->history_bits);
        weighing_say(weighing, "%sa %" PRIu64 " came %s. %s", strbuf_text(&bag),
                     kind_face(rules, spread.worst.outcome), SEEN_WORST(spread, noun), advice);
    }
}

void weigh_tiles(const struct tally *tally, struct weighing *weighing)
{
    weigh_phase(tally, false, weighing);
    weigh_phase(tally, true, weighing);
}

void weigh_tile_sequence(const struct tally *tally, struct weighing *weighing)
{
    const struct rules *rules = tally->rules;
    for (int depth = 1; (depth + 1) * tally->kind_bits <= tally->history_bits; depth++) {
        AUTO_SPREAD struct spread spread = {0};
        for (int state = 0; state < rules->states; state++) {
            for (int earlier = 0; earlier < 1 << depth * tally->kind_bits; earlier++) {
                const struct group group = draws_after(tally, state, depth, earlier);
                spread_add(&spread, &group);
            }
        }
        if (!weighing_add_spread(weighing, &spread))
            continue;
        AUTO_STRBUF struct strbuf when = {0};
        add_bag(&when, rules, spread.worst.label >> tally->history_bits);
        strbuf_add_text(&when, "after");
        for (int back = depth - 1; back >= 0; back--)
            strbuf_printf(&when, " %" PRIu64,
                          kind_face(rules, spread.worst.label >> back * tally->kind_bits &
                                               ((1 << tally->kind_bits) - 1)));
        weighing_say(weighing,
                     "the next tile can be guessed from the ones before: %s, a %" PRIu64
                     " came %s. Draw every tile afresh, from a generator that is seeded once.",
                     strbuf_text(&when), kind_face(rules, spread.worst.outcome), SEEN_WORST(spread, "draws"));
    }
}

void weigh_bonus_rate(const struct tally *tally, struct weighing *weighing)
{
    AUTO_BET struct bet bet = {0};
    bet_add(&bet, 1.0 / BONUS_PERIOD, tally->bonus[1], (uint64_t)tally->bonus[0] + tally->bonus[1]);
    if (weighing_add_bet(weighing, &bet))
        weighing_say(weighing, "a bonus tile came %s. Wherever one is allowed, its chance is 1 in %d.",
                     SEEN_BET(bet, "placements that allowed one"), BONUS_PERIOD);
}

void weigh_bonus_tiles(const struct tally *tally, struct weighing *weighing)
{
    AUTO_SPREAD struct spread spread = {0};
    for (int top = BONUS_FIRST_TILE; top < BOARD_CELLS; top++) {
        struct group group = {.label = top, .outcomes = top - BONUS_FIRST_TILE + 1};
        for (int i = 0; i < group.outcomes; i++) {
            group.chance[i] = 1.0 / group.outcomes;
            group.count[i] = tally->bonus_tile[top][BONUS_FIRST_TILE + i];
        }
        spread_add(&spread, &group);
    }
    if (weighing_add_spread(weighing, &spread))
        weighing_say(weighing,
                     "with a %" PRIu64 " as the largest tile, the bonus tile was a %" PRIu64
                     " %s. Every face from 6 to an eighth of the largest tile must be equally likely.",
                     rules_face(tally->rules, spread.worst.label + BONUS_DISTANCE),
                     rules_face(tally->rules, BONUS_FIRST_TILE + spread.worst.outcome),
                     SEEN_WORST(spread, "cases"));
}
