#include "validator/diagnose/diagnose.h"

#include "validator/diagnose/mistakes.h"
#include "validator/support/text.h"

#define EVIDENCE_START " (This explains"

enum {
    MISFIT_PART = 10,     /* one game in this many may have some other fault as well */
    PAIR_MISFIT_PART = 4, /* more do in a program with two mistakes, which often has a third */
    HABIT_PART = 3,       /* a habit shows in at least one game in this many */
    /* A fit is more than luck with this many games, or this many moves replayed beyond their faults. */
    SURE_GAMES = 3,
    SURE_MOVES = 20,
};

/* A set of a sample's games has bit i for game i. */
_Static_assert(SAMPLE_GAMES <= 64, "a set of games is 64 bits");

struct inquiry {
    const struct symptoms *symptoms;
    uint64_t unfinished; /* the faulty games that have no other fault */
};

/* One mistake or two, each in one of its forms. */
struct guess {
    struct variant variant;
    struct strbuf advice;
    bool lenient, loose, pair;
    uint64_t games; /* the faulty ones that it explains */
};

static size_t count_games(uint64_t games)
{
    return __builtin_popcountll(games);
}

static void guess_free(struct guess *guess)
{
    strbuf_free(&guess->advice);
}

/* False if the log cannot have that form of the mistake. */
static bool guess_add(struct guess *guess, const struct symptoms *symptoms, const struct mistake *mistake,
                      int form)
{
    if ((mistake->games && !(mistake->games >> symptoms->options.rules->spec.game & 1)) ||
        (mistake->habit && symptoms->faulty_share * HABIT_PART < 1))
        return false;
    guess->pair = guess->advice.length;
    if (guess->pair) {
        strbuf_add_text(&guess->advice, " There is a second mistake. ");
    } else {
        guess->variant = mistake->quirks;
        guess->variant.spec = symptoms->options.rules->spec;
        guess->lenient = mistake->lenient;
    }
    guess->loose |= mistake->loose;
    if (mistake->shape && !mistake->shape(&guess->variant, form, &guess->advice))
        return false;
    strbuf_add_text(&guess->advice, mistake->advice);
    return true;
}

/*
 * A wrong way to slide may leave emptier boards, on which almost any move is legal. Unless rewards pin those
 * boards down, only a game that ends with no slide left speaks for it.
 */
static bool is_unpinned(const struct variant *variant, const struct replay_options *options)
{
    return (variant->line || variant->slide_as[UP] || variant->spec.game != options->rules->spec.game) &&
           (!options->check_rewards || variant->spec.game == GAME_THREES);
}

/* The games of the sample that the variant could have played; none if more than `misfits` are left. */
static uint64_t games_allowed(const struct inquiry *inquiry, const struct variant *variant,
                              const struct sample *sample, size_t misfits)
{
    const struct replay_options *options = &inquiry->symptoms->options;
    struct error refusal; /* some forms make no rule set, such as bonus tiles in 2048 */
    AUTO_FREE struct rules *rules =
        rules_new(variant->opening_only ? &options->rules->spec : &variant->spec, &refusal);
    const uint64_t unfinished = sample == &inquiry->symptoms->faulty ? inquiry->unfinished : 0;
    const bool unpinned = is_unpinned(variant, options);
    uint64_t games = 0;
    for (size_t i = 0; rules && i < sample->count; i++) {
        const enum variant_end end =
            variant_replay(variant, rules, &sample->item[i].game, options->check_rewards);
        /* A game that only stops too soon is explained by a mistake under which it is over. */
        const bool must_finish = (unpinned && !sample->item[i].game.has_boards) || unfinished >> i & 1;
        if (variant->stops_early ? end == VARIANT_UNFINISHED && !unpinned
                                 : end == VARIANT_FINISHED || (end && !must_finish))
            games |= 1ULL << i;
        else if (!misfits--)
            return 0;
    }
    return games;
}

static bool is_more_than_luck(const struct guess *guess, const struct sample *faulty)
{
    uint64_t moves_beyond = 0;
    for (size_t i = 0; i < faulty->count; i++)
        if (guess->games >> i & 1 && !faulty->item[i].game.has_wrong_step)
            moves_beyond += log_game_moves(&faulty->item[i].game) - faulty->item[i].fault_move;
    const bool many = count_games(guess->games) >= SURE_GAMES, far = moves_beyond >= SURE_MOVES;
    return guess->loose ? many && far : many || far;
}

/* Sets guess->games, and tells whether the guess can be trusted. */
static bool guess_fits(struct guess *guess, const struct inquiry *inquiry)
{
    const struct sample *faulty = &inquiry->symptoms->faulty, *valid = &inquiry->symptoms->valid;
    const size_t misfits = faulty->count / (guess->pair ? PAIR_MISFIT_PART : MISFIT_PART);
    guess->games = games_allowed(inquiry, &guess->variant, faulty, misfits);
    if (!guess->games || (guess->variant.stops_early && !guess->pair))
        return guess->games;
    return is_more_than_luck(guess, faulty) &&
           (!valid->count || games_allowed(inquiry, &guess->variant, valid, valid->count / MISFIT_PART));
}

struct choice {
    struct guess best;
    bool tied;
};

static void consider(struct choice *choice, struct guess *guess)
{
    struct guess *best = &choice->best;
    const size_t games = count_games(guess->games), best_games = count_games(best->games);
    if (!best_games || (!guess->lenient && (best->lenient || games > best_games))) {
        guess_free(best);
        *choice = (struct choice){*guess, false};
        guess->advice = (struct strbuf){0};
    } else if (!guess->lenient && games == best_games) {
        choice->tied |= strcmp(strbuf_text(&guess->advice), strbuf_text(&best->advice)) != 0;
    }
}

/* Whether enough of the games that a pair explains are beyond its other half alone. */
static bool is_needed(const struct inquiry *inquiry, uint64_t games, const struct mistake *mistake,
                      const struct mistake *other, int other_form)
{
    const struct sample *faulty = &inquiry->symptoms->faulty;
    AUTO(guess_free) struct guess alone = {0};
    if (!guess_add(&alone, inquiry->symptoms, other, other_form))
        return false;
    const size_t needed = count_games(games & ~games_allowed(inquiry, &alone.variant, faulty, faulty->count));
    return needed >= SURE_GAMES && (!mistake->habit || needed * HABIT_PART >= faulty->count);
}

/* Considers the mistake together with the first one about the supply that completes it. */
static void try_pairs(const struct inquiry *inquiry, const struct mistake *first, int form,
                      struct choice *choice)
{
    for (const struct mistake *second = mistakes; second->advice && !first->alone; second++) {
        for (int other = 0; second->of_supply && second != first && other < mistake_forms(second); other++) {
            AUTO(guess_free) struct guess pair = {0};
            if (!guess_add(&pair, inquiry->symptoms, first, form))
                return;
            if (guess_add(&pair, inquiry->symptoms, second, other) && guess_fits(&pair, inquiry) &&
                is_needed(inquiry, pair.games, first, second, other) &&
                is_needed(inquiry, pair.games, second, first, form)) {
                consider(choice, &pair);
                return;
            }
        }
    }
}

static void try_alone(const struct inquiry *inquiry, const struct mistake *mistake, int form,
                      struct choice *choice)
{
    AUTO(guess_free) struct guess guess = {0};
    if (guess_add(&guess, inquiry->symptoms, mistake, form) && guess_fits(&guess, inquiry))
        consider(choice, &guess);
}

void diagnose(const struct symptoms *symptoms, struct strbuf *out)
{
    struct inquiry inquiry = {symptoms, 0};
    for (size_t i = 0; i < symptoms->faulty.count; i++) {
        struct replay replay;
        replay_game(&symptoms->options, &symptoms->faulty.item[i].game, NULL, &replay);
        inquiry.unfinished |= (uint64_t)(replay.fault == FAULT_UNFINISHED) << i;
    }
    struct choice choice = {0};
    for (int pairs = 0; pairs < 2 && !choice.best.games; pairs++)
        for (const struct mistake *mistake = mistakes; mistake->advice; mistake++)
            for (int form = 0; form < mistake_forms(mistake); form++)
                (pairs ? try_pairs : try_alone)(&inquiry, mistake, form, &choice);
    if (choice.best.games && !choice.tied)
        strbuf_printf(out, "%s" EVIDENCE_START " %zu of the %zu faulty game%s tried.)",
                      strbuf_text(&choice.best.advice), count_games(choice.best.games),
                      symptoms->faulty.count, text_plural(symptoms->faulty.count));
    out->failed |= choice.best.advice.failed || symptoms->faulty.failed || symptoms->valid.failed;
    guess_free(&choice.best);
}

size_t diagnosis_advice_length(const char *diagnosis)
{
    const char *evidence = strstr(diagnosis, EVIDENCE_START);
    return evidence ? (size_t)(evidence - diagnosis) : strlen(diagnosis);
}
