#include "validator/diagnose/diagnose.h"

#include "validator/diagnose/pattern.h"
#include "validator/diagnose/search.h"
#include "validator/support/text.h"

#define EVIDENCE_START " (This explains"

/* The most moves that are replayed, which bounds the time for any log. */
enum {
    DIAGNOSIS_MOVES = 15000000,
    ACCOUNT_MOVES = 1500000,
};

static void diagnose_chance(struct inquiry *inquiry, struct strbuf *out)
{
    const struct sample *valid = &inquiry->symptoms->valid;
    struct theory theory = {0};
    search_narrowing(inquiry, valid, (1ULL << valid->count) - 1, &theory);
    theory_write(out, &theory, &inquiry->symptoms->options.rules->spec);
    if (theory.count)
        strbuf_printf(out, EVIDENCE_START " %zu of the %zu game%s tried.)", valid->count, valid->count,
                      text_plural(valid->count));
}

static bool diagnose_faults(struct inquiry *inquiry, struct strbuf *out)
{
    const struct symptoms *symptoms = inquiry->symptoms;
    struct explanation found = search_faults(inquiry);
    if (!found.games)
        return false;
    /* Games that are valid may be so because they lack the habit, so those must share it too. */
    struct theory narrowed = found.theory;
    search_narrowing(inquiry, &symptoms->faulty, found.games, &narrowed);
    if (theory_try(&narrowed, inquiry, &symptoms->valid, symptoms->valid.count).games ==
        theory_try(&found.theory, inquiry, &symptoms->valid, symptoms->valid.count).games)
        found.theory = narrowed;
    theory_write(out, &found.theory, &symptoms->options.rules->spec);
    strbuf_printf(out, EVIDENCE_START " %zu of the %zu faulty game%s tried.)", count_games(found.games),
                  symptoms->faulty.count, text_plural(symptoms->faulty.count));
    pattern_add_wrong_line(out, symptoms, found.games);
    return true;
}

void diagnose(const struct symptoms *symptoms, struct strbuf *diagnosis, struct strbuf *pattern)
{
    struct inquiry inquiry = {.symptoms = symptoms, .moves_left = DIAGNOSIS_MOVES};
    if (symptoms->faulty_share == 0)
        diagnose_chance(&inquiry, diagnosis);
    else if (symptoms->faulty.count && !diagnose_faults(&inquiry, diagnosis))
        pattern_describe(pattern, symptoms);
    diagnosis->failed |= symptoms->faulty.failed || symptoms->valid.failed;
}

size_t diagnosis_advice_length(const char *diagnosis)
{
    const char *evidence = strstr(diagnosis, EVIDENCE_START);
    return evidence ? (size_t)(evidence - diagnosis) : strlen(diagnosis);
}

struct account diagnose_account(const struct symptoms *symptoms)
{
    struct inquiry inquiry = {symptoms, ACCOUNT_MOVES, .choosing_rules = true};
    const struct explanation found = search_faults(&inquiry);
    struct account account = {.bugs = found.theory.count};
    inquiry.moves_left = ACCOUNT_MOVES;
    for (int faulty = 0; faulty <= (found.games != 0); faulty++) {
        const struct sample *sample = faulty ? &symptoms->faulty : &symptoms->valid;
        const struct trial trial = theory_weigh(&found.theory, &inquiry, sample);
        for (size_t i = 0; i < sample->count; i++)
            account.surprise += trial.games >> i & 1 ? trial.surprise[i] : 0;
        account.games += count_games(trial.games);
    }
    account.surprise /= account.games ? (double)account.games : 1;
    return account;
}
