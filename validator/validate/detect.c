#include "validator/validate/detect.h"

#include <math.h>

#include "validator/log/cursor.h"
#include "validator/replay/replay.h"

enum {
    DECISIVE_BITS = 30
};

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

struct rules *detect_rules(const struct log_format *format, const struct log_chunk *chunk, bool check_rewards,
                           struct error *error)
{
    static const char *const names[] = {"2048", "2584", "2584-hard", "threes-basic", "threes-hard", "threes"};
    const struct rule_spec *told = format->rules ? &format->rules->spec : NULL;
    if (told && told->rows * told->columns < BOARD_CELLS)
        return rules_new(told, error);
    AUTO_FREE struct turn *turns = calloc(log_chunk_turn_room(chunk), sizeof *turns);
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
    return TAKE(best);
}
