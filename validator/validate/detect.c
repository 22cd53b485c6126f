#include "validator/validate/detect.h"

#include <math.h>

#include "validator/diagnose/diagnose.h"
#include "validator/log/cursor.h"
#include "validator/replay/replay.h"

enum {
    DECISIVE_BITS = 30, /* also what one more bug must save to be believed */
    ACCOUNT_GAMES = 24,
    MISFIT_PART = 10, /* rule sets that differ by one game in this many do equally well */
};

static const char *const names[] = {"2048", "2584", "2584-hard", "threes-basic", "threes-hard", "threes"};

struct fit {
    uint64_t moves;   /* legal ones, over all games */
    double cell_bits; /* the surprise of where their tiles landed */
    bool legal;
};

static struct fit measure_fit(const struct rules *rules, const struct log_format *format,
                              const struct log_chunk *chunk, bool check_rewards, struct turn *turns)
{
    struct fit fit = {.legal = true};
    enum reward_evidence rewards = check_rewards ? REWARDS_UNKNOWN : REWARDS_LEFT_OUT;
    struct log_format under_rules = *format;
    under_rules.rules = format->rules ? rules : NULL;
    struct log_cursor games = log_cursor_start(&under_rules, chunk);
    for (struct log_game game; log_cursor_next(&games, turns, &game);) {
        rewards = rewards ? rewards : replay_reward_evidence(rules, &game);
        const struct replay_options options = {.rules = rules, .check_rewards = rewards == REWARDS_WRITTEN};
        struct position position = replay_start(rules, &game);
        for (struct move_cursor cursor = {0}; log_game_next_move(&game, &cursor); fit.moves++) {
            if (position.landing && rules->spec.bonus != BONUS_NONE)
                fit.cell_bits += log2(cells_count(position.landing));
            if (replay_move(&options, &position, &cursor.move)) {
                fit.legal = false;
                break;
            }
        }
    }
    return fit;
}

/*
 * Short games of "threes" seldom break the cap, so they are often legal under "threes-hard" too,
 * whose audit would then call an honest log suspect. Where tiles keep to the lines that moved beyond
 * all chance, it is "threes".
 */
static bool is_better(const struct fit *fit, const struct fit *best)
{
    return fit->moves > best->moves ||
           (fit->moves == best->moves && best->cell_bits - fit->cell_bits > DECISIVE_BITS);
}

static void take_symptoms(struct symptoms *symptoms, const struct log_format *format,
                          const struct log_chunk *chunk, bool check_rewards, struct turn *turns)
{
    const struct rules *rules = symptoms->options.rules;
    enum reward_evidence rewards = check_rewards ? REWARDS_UNKNOWN : REWARDS_LEFT_OUT;
    struct log_format under_rules = *format;
    under_rules.rules = format->rules ? rules : NULL;
    struct log_cursor games = log_cursor_start(&under_rules, chunk);
    struct sample *valid = &symptoms->valid, *faulty = &symptoms->faulty;
    symptoms->options.partial = true;
    for (struct log_game game; valid->count + faulty->count < ACCOUNT_GAMES &&
                               valid->turns + faulty->turns < SAMPLE_TURNS &&
                               log_cursor_next(&games, turns, &game);) {
        rewards = rewards ? rewards : replay_reward_evidence(rules, &game);
        symptoms->options.check_rewards = rewards == REWARDS_WRITTEN;
        struct replay replay;
        replay_game(&symptoms->options, &game, NULL, &replay);
        if (!game.syntax)
            sample_add(replay.fault ? faulty : valid, &game, replay.fault,
                       replay.fault ? replay.move.number : 0);
    }
    symptoms->faulty_share =
        faulty->count ? (double)faulty->count / (double)(faulty->count + valid->count) : 0;
}

static bool is_better_account(const struct account *account, const struct account *best)
{
    const size_t margin = account->games / MISFIT_PART;
    if (!account->bugs || account->games + margin < best->games)
        return false;
    const double saved = (best->surprise - account->surprise) * (double)account->games;
    return account->games > best->games + margin ||
           saved + DECISIVE_BITS * (best->bugs - account->bugs) > DECISIVE_BITS / 2.0;
}

/*
 * A mistake can make a log follow the wrong rules for longer than its own: halved rewards of 2048 start out
 * as those of 2584. So where many games break the `closest` rules, the rules are chosen together with the
 * mistakes.
 */
static const struct rule_spec *choose_with_mistakes(const struct rules *closest,
                                                    const struct log_format *format,
                                                    const struct log_chunk *chunk, bool check_rewards,
                                                    struct turn *turns, struct error *error)
{
    const struct rule_spec *chosen = &closest->spec;
    AUTO(symptoms_free) struct symptoms first = {.options.rules = closest};
    take_symptoms(&first, format, chunk, check_rewards, turns);
    if (first.faulty_share * MISFIT_PART <= 1)
        return first.faulty.failed || first.valid.failed ? NULL : chosen;
    struct account best = diagnose_account(&first);
    const bool game_is_known = format->rules || best.games == first.faulty.count + first.valid.count;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct rule_spec *spec = rules_find_builtin(names[i], error);
        if (strcmp(spec->name, closest->spec.name) == 0 ||
            (game_is_known && spec->game != closest->spec.game))
            continue;
        AUTO_FREE struct rules *rules = rules_new(spec, error);
        if (!rules)
            return NULL;
        AUTO(symptoms_free) struct symptoms symptoms = {.options.rules = rules};
        take_symptoms(&symptoms, format, chunk, check_rewards, turns);
        if (symptoms.faulty.failed || symptoms.valid.failed)
            return NULL;
        const struct account account = diagnose_account(&symptoms);
        if (is_better_account(&account, &best)) {
            best = account;
            chosen = spec;
        }
    }
    return chosen;
}

struct rules *detect_rules(const struct log_format *format, const struct log_chunk *chunk, bool check_rewards,
                           struct error *error)
{
    const struct rule_spec *told = format->rules ? &format->rules->spec : NULL;
    if (told && told->rows * told->columns < BOARD_CELLS)
        return rules_new(told, error);
    AUTO_FREE struct turn *turns = malloc(log_chunk_turn_room(chunk) * sizeof *turns);
    AUTO_FREE struct rules *best = NULL;
    struct fit best_fit = {0};
    for (size_t i = 0; i < COUNT_OF(names) && !(best_fit.legal && best->spec.bonus == BONUS_NONE); i++) {
        AUTO_FREE struct rules *rules = turns ? rules_new(rules_find_builtin(names[i], error), error) : NULL;
        if (!rules) {
            error_format(error, "out of memory");
            return NULL;
        }
        if (told && rules->spec.game != told->game)
            continue;
        const struct fit fit = measure_fit(rules, format, chunk, check_rewards, turns);
        if (!best || is_better(&fit, &best_fit)) {
            free(best);
            best = TAKE(rules);
            best_fit = fit;
        }
    }
    if (best_fit.legal)
        return TAKE(best);
    const struct rule_spec *chosen = choose_with_mistakes(best, format, chunk, check_rewards, turns, error);
    if (!chosen)
        error_format(error, "out of memory");
    return chosen ? rules_new(chosen, error) : NULL;
}
