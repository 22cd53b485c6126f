/* The test for chosen games: what the bets that survival.h counts have won. */
#include "validator/audit/tests.h"

#include <inttypes.h>
#include <math.h>

static const double stakes[] = {0.99, 0.95, 0.85, 0.7, 0.5, 0.3, 0.15, 0.05};

enum {
    STAKES = COUNT_OF(stakes)
};

/* What the gamblers have who bet from the start of each game to some stage. */
struct winnings {
    int stage;
    double evidence, bets, risk_avoided;
};

/*
 * Averages over the last stage in which to bet, from `first` to before `end`, and over the stakes. `best` is
 * the last stage that gave the most.
 */
static double weigh_stages(const struct tally *tally, int first, int end, struct winnings *best)
{
    /* The two games of a duel share their tiles. The root of the product of two e-values is one too. */
    const double power = tally->rules->spec.chooser == CHOOSER_RANDOM ? 1 : 0.5;
    double fortunes[STAKES] = {0}, evidence[STAGES], logs[RISK_SCALE + 1][STAKES];
    bool known[RISK_SCALE + 1] = {0};
    struct winnings so_far = *best = (struct winnings){0};
    for (int stage = first; stage < end; stage++) {
        for (int risk = 1; tally->survival.bets[stage] && risk <= RISK_SCALE; risk++) {
            const double balance = (int32_t)tally->survival.balance[stage][risk];
            if (balance == 0)
                continue;
            for (int k = 0; k < STAKES; k++) {
                if (!known[risk])
                    logs[risk][k] = power * log1p(-stakes[k] * risk / RISK_SCALE);
                fortunes[k] += balance * logs[risk][k];
            }
            known[risk] = true;
            so_far.risk_avoided -= balance * risk / RISK_SCALE;
        }
        so_far.stage = stage;
        so_far.bets += tally->survival.bets[stage];
        so_far.evidence = evidence[stage] = evidence_average(fortunes, STAKES);
        if (so_far.evidence > best->evidence)
            *best = so_far;
    }
    return evidence_average(evidence + first, end - first);
}

static void describe(struct audit_result *result, const struct winnings *best, const char *until,
                     uint64_t limit)
{
    audit_result_describe(result, "games escaped from nearly full boards too often.");
    audit_result_advise(
        result,
        "In %.0f such placements %s %" PRIu64
        ", the risk of losing was %.1f percentage points lower than expected. The log must hold "
        "every game that was played: do not keep only the best games, and do not undo moves.",
        best->bets, until, limit, 100 * best->risk_avoided / best->bets);
}

void audit_survival(const struct tally *tally, struct audit_result *result)
{
    const struct rules *rules = tally->rules;
    struct winnings best;
    if (audit_result_add(result, weigh_stages(tally, 0, PROGRESS_STAGES, &best)))
        describe(result, &best, progress_is_score(rules) ? "with a score below" : "among each game's first",
                 progress_stage_end(best.stage));
    const int tile_stages_end = PROGRESS_STAGES + game_top_tile(rules->spec.game) + 1;
    if (audit_result_add(result, weigh_stages(tally, PROGRESS_STAGES + 1, tile_stages_end, &best)))
        describe(result, &best, "with no tile above", rules_face(rules, best.stage - PROGRESS_STAGES));
}
