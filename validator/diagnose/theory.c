#include "validator/diagnose/theory.h"

#include <math.h>

enum {
    MISFIT_PART = 10,       /* one game in this many may have some other fault as well */
    HABITS_MISFIT_PART = 4, /* more do in a program with several wrong habits, which often has one more */
    HABIT_PART = 3,         /* a habit shows in at least one game in this many */
    SURE_MOVES = 20,        /* replayed beyond the games' faults, they are more than luck */
    MOVES_PER_BOARD = 7,    /* what a wrong board that comes out exactly counts for */
};

struct theory theory_with(const struct theory *theory, struct bug bug)
{
    struct theory larger = *theory;
    larger.bug[larger.count++] = bug;
    return larger;
}

static bool make_variant(const struct theory *theory, const struct rule_spec *spec, struct variant *variant)
{
    *variant = (struct variant){.spec = *spec};
    for (int i = 0; i < theory->count; i++)
        if (!bug_apply(&theory->bug[i], variant, NULL))
            return false;
    return true;
}

/*
 * A wrong way to slide may leave emptier boards, on which almost any move is legal. Unless boards or rewards
 * pin them down, only a game that ends with no slide left speaks for it.
 */
static bool is_unpinned(const struct variant *variant, const struct replay_options *options)
{
    return variant_changes_boards(variant, options->rules->spec.game) &&
           (!options->check_rewards || variant->spec.game == GAME_THREES);
}

/*
 * Some bugs together allow almost any log, such as lines that never move and slides that need not move any.
 */
static bool excuses_anything(const struct theory *theory, const struct variant *variant, bool unpinned)
{
    if (!unpinned && !(variant->quirks & BAG_KEPT))
        return false;
    int of_boards = 0;
    for (int i = 0; i < theory->count; i++) {
        const struct mistake *mistake = theory->bug[i].mistake;
        if (variant->quirks & mistake->not_with)
            return true;
        of_boards += (mistake->line & LINE_QUIRKS) || mistake->other_game || mistake->quirks & OVERWRITES;
    }
    return unpinned && (variant->quirks & (NULL_SLIDES | SKIPS_NULL_SLIDES) ||
                        of_boards > (variant->quirks & OVERWRITES ? 1 : 2));
}

static struct trial run_trial(const struct theory *theory, struct inquiry *inquiry,
                              const struct sample *sample, size_t count, bool weigh)
{
    struct replay_options options = inquiry->symptoms->options;
    struct trial trial = {0};
    struct variant variant;
    if (!make_variant(theory, &options.rules->spec, &variant))
        return trial;
    const bool unpinned = is_unpinned(&variant, &options) && !(count && sample->item[0].game.has_boards);
    if (excuses_anything(theory, &variant, unpinned))
        return trial;
    struct error refusal; /* some forms make no rule set, such as bonus tiles in 2048 */
    AUTO_FREE struct rules *rules =
        rules_new(variant.quirks & OPENING_ONLY ? &options.rules->spec : &variant.spec, &refusal);
    options.rules = rules;
    for (size_t i = 0; rules && i < count && inquiry->moves_left >= 0; i++) {
        const struct sampled *item = &sample->item[i];
        const struct variant_result result = variant_replay(&variant, &options, &item->game, weigh);
        inquiry->moves_left -= result.moves + 1;
        /* A game that only stops too soon is explained by a mistake under which it is over. */
        const bool must_finish =
            unpinned || (item->fault == FAULT_UNFINISHED && !(variant.quirks & STOPS_EARLY));
        const bool explained = !result.fault || (result.fault == FAULT_UNFINISHED && !must_finish);
        trial.games |= (uint64_t)explained << i;
        trial.progress += result.moves / (log_game_moves(&item->game) + 1.0) + explained;
        trial.faults |= explained ? 0 : 1U << result.fault;
        trial.max_tile = result.max_tile > trial.max_tile ? result.max_tile : trial.max_tile;
        trial.surprise[i] = result.surprise;
        trial.off_edge += result.off_edge;
        trial.expected_off_edge += result.expected_off_edge;
    }
    return trial;
}

struct trial theory_try(const struct theory *theory, struct inquiry *inquiry, const struct sample *sample,
                        size_t count)
{
    return run_trial(theory, inquiry, sample, count, false);
}

struct trial theory_weigh(const struct theory *theory, struct inquiry *inquiry, const struct sample *sample)
{
    return run_trial(theory, inquiry, sample, sample->count, true);
}

static bool is_more_than_luck(const struct theory *theory, uint64_t games, const struct sample *faulty)
{
    const struct bug *first = &theory->bug[0];
    if (theory->count == 1 && first->mistake->quirks & STOPS_EARLY)
        return true;
    uint64_t moves_beyond = 0;
    for (size_t i = 0; i < faulty->count; i++) {
        const struct sampled *item = &faulty->item[i];
        if (games >> i & 1)
            moves_beyond +=
                item->game.has_wrong_step ? MOVES_PER_BOARD : log_game_moves(&item->game) - item->fault_move;
    }
    const bool many = count_games(games) >= SURE_GAMES, far = moves_beyond >= SURE_MOVES;
    const bool loose = first->mistake->loose || !scope_is_everywhere(first->scope);
    return loose || theory->count > 1 ? many && far : many || far;
}

/* Whether enough of the games are beyond the other bugs alone. */
static bool is_needed(const struct theory *theory, int index, uint64_t games, struct inquiry *inquiry)
{
    const struct mistake *mistake = theory->bug[index].mistake;
    const struct sample *faulty = &inquiry->symptoms->faulty;
    if (theory->count == 1)
        return count_games(games) >= (size_t)mistake->least_games;
    struct theory others = {0};
    for (int i = 0; i < theory->count; i++)
        others = i == index ? others : theory_with(&others, theory->bug[i]);
    const size_t needed = count_games(games & ~theory_try(&others, inquiry, faulty, faulty->count).games);
    return needed >= SURE_GAMES && needed >= (size_t)mistake->least_games &&
           (!mistake->habit || needed * HABIT_PART >= faulty->count);
}

/*
 * Any bag, even a broken one, keeps the mix of tiles in each game close to the mix of all games. Independent
 * tiles give a chi-squared statistic near its degrees of freedom.
 */
static bool are_tiles_independent(const struct sample *sample, const struct rules *rules)
{
    double count[SAMPLE_GAMES][KIND_LIMIT] = {0}, in_game[SAMPLE_GAMES] = {0}, of_kind[KIND_LIMIT] = {0};
    double all = 0, chi_squared = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const struct log_game *game = &sample->item[i].game;
        for (const struct turn *turn = game->turns; turn < game->turns + game->turn_count; turn++) {
            const int kind = turn->cell == NO_CELL ? -1 : (int)rules->tile_kind[turn->tile];
            if (kind < 0)
                continue;
            count[i][kind]++;
            in_game[i]++;
            of_kind[kind]++;
            all++;
        }
    }
    for (size_t i = 0; i < sample->count; i++) {
        for (int kind = 0; kind < rules->kinds; kind++) {
            const double expected = in_game[i] * of_kind[kind] / all;
            chi_squared += expected > 0 ? pow(count[i][kind] - expected, 2) / expected : 0;
        }
    }
    return 2 * chi_squared >= (double)((sample->count - 1) * (rules->kinds - 1));
}

static bool is_as_predicted(const struct theory *theory, const struct mistake *mistake,
                            struct inquiry *inquiry)
{
    const struct symptoms *symptoms = inquiry->symptoms;
    if (mistake->predicts == PREDICTS_INDEPENDENT_TILES)
        return are_tiles_independent(&symptoms->faulty, symptoms->options.rules);
    if (mistake->predicts != PREDICTS_EVEN_CELLS)
        return true;
    const struct trial trial = theory_weigh(theory, inquiry, &symptoms->faulty);
    return fabs(trial.off_edge - trial.expected_off_edge) <= trial.expected_off_edge / 3;
}

static size_t misfits_allowed(const struct theory *theory, size_t games)
{
    /* A game with another fault suggests that wrong boards, and not the player, ended the others. */
    if (theory->count == 1 && theory->bug[0].mistake->quirks & STOPS_EARLY)
        return 0;
    bool all_habits = theory->count > 1;
    for (int i = 0; i < theory->count; i++)
        all_habits &= theory->bug[i].mistake->habit;
    return games / (all_habits ? HABITS_MISFIT_PART : MISFIT_PART);
}

uint64_t theory_prove(const struct theory *theory, struct inquiry *inquiry)
{
    const struct symptoms *symptoms = inquiry->symptoms;
    const struct sample *faulty = &symptoms->faulty, *valid = &symptoms->valid;
    for (int i = 0; i < theory->count; i++)
        if (theory->bug[i].mistake->habit && symptoms->faulty_share * HABIT_PART < 1)
            return 0;
    const uint64_t games = theory_try(theory, inquiry, faulty, faulty->count).games;
    if (count_games(games) + misfits_allowed(theory, faulty->count) < faulty->count ||
        !is_more_than_luck(theory, games, faulty))
        return 0;
    for (int i = 0; i < theory->count; i++)
        if (!is_needed(theory, i, games, inquiry) ||
            !is_as_predicted(theory, theory->bug[i].mistake, inquiry))
            return 0;
    const size_t fitting = count_games(theory_try(theory, inquiry, valid, valid->count).games);
    return fitting + valid->count / MISFIT_PART >= valid->count ? games : 0;
}

void theory_write(struct strbuf *out, const struct theory *theory, const struct rule_spec *spec)
{
    static const char *const ordinals[BUG_LIMIT] = {"", "second", "third", "fourth", "fifth", "sixth"};
    struct variant variant = {.spec = *spec};
    for (int i = 0; i < theory->count; i++) {
        if (i)
            strbuf_printf(out, " There is a %s mistake. ", ordinals[i]);
        bug_apply(&theory->bug[i], &variant, out);
    }
}
