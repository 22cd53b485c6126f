#include "validator/diagnose/diagnose.h"

#include "validator/diagnose/mistakes.h"
#include "validator/support/text.h"

enum {
    MISFIT_PART = 10, /* one game in this many may have some other fault as well */
    /* A fit is more than luck with this many games, or this many moves replayed beyond their faults. */
    SURE_GAMES = 3,
    SURE_MOVES = 20,
};

struct fit {
    size_t games; /* 0 if it does not fit */
    uint64_t moves_beyond;
};

static struct fit fit_sample(const struct variant *variant, const struct rules *rules,
                             const struct sample *sample, bool check_rewards)
{
    struct fit fit = {0};
    for (size_t i = 0; i < sample->count; i++) {
        const struct sampled *item = &sample->item[i];
        if (variant_allows(variant, rules, &item->game, check_rewards)) {
            fit.games++;
            fit.moves_beyond += log_game_moves(&item->game) - item->fault_move;
        } else if (i + 1 - fit.games > sample->count / MISFIT_PART) {
            return (struct fit){0};
        }
    }
    return fit;
}

/* The number of faulty games that the variant explains; 0 unless it can be trusted. */
static size_t games_explained(const struct symptoms *symptoms, const struct variant *variant)
{
    struct error refusal; /* some forms make no rule set, such as bonus tiles in 2048 */
    AUTO_FREE struct rules *rules =
        rules_new(variant->opening_only ? &symptoms->options.rules->spec : &variant->spec, &refusal);
    if (!rules)
        return 0;
    /* Rewards that Threes! ignores are not checked under another game's rules either. */
    const bool check_rewards = symptoms->options.check_rewards;
    const struct fit fit = fit_sample(variant, rules, &symptoms->faulty, check_rewards);
    if (variant->must_be_unfinished || !fit.games)
        return fit.games;
    if (fit.games < SURE_GAMES && fit.moves_beyond < SURE_MOVES)
        return 0;
    return !symptoms->valid.count || fit_sample(variant, rules, &symptoms->valid, check_rewards).games
               ? fit.games
               : 0;
}

struct choice {
    struct strbuf advice;
    size_t games;
    bool lenient, tied;
};

static void consider(struct choice *choice, const struct mistake *mistake, struct strbuf *advice,
                     size_t games)
{
    const bool first = !choice->games || (choice->lenient && !mistake->lenient);
    if (first || (!mistake->lenient && games > choice->games)) {
        strbuf_free(&choice->advice);
        *choice = (struct choice){*advice, games, mistake->lenient, false};
        *advice = (struct strbuf){0};
    } else if (!mistake->lenient && games == choice->games) {
        choice->tied |= strcmp(strbuf_text(advice), strbuf_text(&choice->advice)) != 0;
    }
}

static void try_mistake(const struct symptoms *symptoms, const struct mistake *mistake, struct choice *choice)
{
    for (int form = 0; form == 0 || form < mistake->forms; form++) {
        AUTO_STRBUF struct strbuf advice = {0};
        struct variant variant = mistake->quirks;
        variant.spec = symptoms->options.rules->spec;
        const size_t games = !mistake->shape || mistake->shape(&variant, form, &advice)
                                 ? games_explained(symptoms, &variant)
                                 : 0;
        strbuf_add_text(&advice, mistake->advice);
        if (games)
            consider(choice, mistake, &advice, games);
    }
}

void diagnose(const struct symptoms *symptoms, struct strbuf *out)
{
    struct choice choice = {0};
    for (const struct mistake *mistake = mistakes; mistake->advice; mistake++) {
        const bool possible = !mistake->games || mistake->games >> symptoms->options.rules->spec.game & 1;
        if (possible && !(mistake->habit && symptoms->faulty_share < 1.0 / 3))
            try_mistake(symptoms, mistake, &choice);
    }
    if (choice.games && !choice.tied)
        strbuf_printf(out, "%s (This explains %zu of the %zu faulty game%s tried.)",
                      strbuf_text(&choice.advice), choice.games, symptoms->faulty.count,
                      text_plural(symptoms->faulty.count));
    out->failed |= choice.advice.failed || symptoms->faulty.failed || symptoms->valid.failed;
    strbuf_free(&choice.advice);
}
