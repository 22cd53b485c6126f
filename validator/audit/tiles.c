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

static void audit_phase(const struct tally *tally, bool opening, struct audit_result *result)
{
    const struct rules *rules = tally->rules;
    const char *noun = opening ? "opening draws" : "draws";
    const char *advice = rules->spec.draw == DRAW_BAG
                             ? "Every order of the bag must be equally likely: check the shuffle."
                             : "Check the probabilities, and the comparison that picks the tile.";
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
        if ((kind || rules->kinds != 2) && audit_result_add_bet(result, &bets[kind])) {
            audit_result_describe(result, "a %" PRIu64 " came %s.", kind_face(rules, kind),
                                  SEEN_BET(bets[kind], noun));
            audit_result_advise(result, "%s", advice);
        }
        bet_free(&bets[kind]);
    }
    if (rules->states > 1 && audit_result_add_spread(result, &spread)) {
        AUTO_STRBUF struct strbuf bag = {0};
        add_bag(&bag, rules, spread.worst.label >> tally->history_bits);
        audit_result_describe(result, "%sa %" PRIu64 " came %s.", strbuf_text(&bag),
                              kind_face(rules, spread.worst.outcome), SEEN_WORST(spread, noun));
        audit_result_advise(result, "%s", advice);
    }
}

void audit_tiles(const struct tally *tally, struct audit_result *result)
{
    audit_phase(tally, false, result);
    audit_phase(tally, true, result);
}

void audit_tile_sequence(const struct tally *tally, struct audit_result *result)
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
        if (!audit_result_add_spread(result, &spread))
            continue;
        AUTO_STRBUF struct strbuf when = {0};
        add_bag(&when, rules, spread.worst.label >> tally->history_bits);
        strbuf_add_text(&when, "after");
        for (int back = depth - 1; back >= 0; back--)
            strbuf_printf(&when, " %" PRIu64,
                          kind_face(rules, spread.worst.label >> back * tally->kind_bits &
                                               ((1 << tally->kind_bits) - 1)));
        audit_result_describe(
            result, "the next tile can be guessed from the ones before: %s, a %" PRIu64 " came %s.",
            strbuf_text(&when), kind_face(rules, spread.worst.outcome), SEEN_WORST(spread, "draws"));
        audit_result_advise(result,
                            "Use a new random number for each tile, and seed the generator only once.");
    }
}

void audit_bonus_rate(const struct tally *tally, struct audit_result *result)
{
    AUTO_BET struct bet bet = {0};
    bet_add(&bet, 1.0 / BONUS_PERIOD, tally->bonus[1], (uint64_t)tally->bonus[0] + tally->bonus[1]);
    if (audit_result_add_bet(result, &bet)) {
        audit_result_describe(result, "a bonus tile came %s.", SEEN_BET(bet, "placements that allowed one"));
        audit_result_advise(result, "Whenever a bonus tile is allowed, its chance must be 1 in %d.",
                            BONUS_PERIOD);
    }
}

void audit_bonus_tiles(const struct tally *tally, struct audit_result *result)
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
    if (audit_result_add_spread(result, &spread)) {
        audit_result_describe(
            result, "with a %" PRIu64 " as the largest tile, the bonus tile was a %" PRIu64 " %s.",
            rules_face(tally->rules, spread.worst.label + BONUS_DISTANCE),
            rules_face(tally->rules, BONUS_FIRST_TILE + spread.worst.outcome), SEEN_WORST(spread, "cases"));
        audit_result_advise(result,
                            "Every face from 6 to an eighth of the largest tile must be equally likely.");
    }
}
