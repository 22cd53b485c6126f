/*
 * Plays many logs, honest or with one bias, and counts those that the audit suspects.
 *
 *     audit_trials mixed LOGS THRESHOLD
 *     audit_trials honest|first-cell|fours|help LOGS THRESHOLD RULES GAMES
 *
 * It prints the logs, their games, those suspected, and the largest p among those.
 */
#include <math.h>

#include "validator/audit/audit.h"
#include "validator/engine/environment.h"
#include "validator/log/text_scan.h"
#include "validator/log/writer.h"
#include "validator/support/suggest.h"
#include "validator/validate/checker.h"

enum bias {
    MIXED,
    HONEST,
    FIRST_CELL, /* 3% of placements go to the first free cell */
    FOURS,      /* the second tile comes at 0.11 */
    HELP,       /* a tenth of placements go beside a tile that they can merge with, if there is one */
};

struct trial {
    const struct rules *rules;
    enum bias bias;
    uint64_t seed;
    bool greedy;
    struct random random;
};

static void need(bool condition, const char *failure)
{
    if (condition)
        return;
    fprintf(stderr, "audit_trials: %s\n", failure);
    exit(2);
}

static int any_of(struct random *random, unsigned set)
{
    return cells_select(set, random_below(random, cells_count(set)));
}

static void bend(struct trial *trial, const struct position *position, struct placement *placement)
{
    const struct rules *rules = trial->rules;
    const double luck = random_fraction(&trial->random);
    if (trial->bias == FIRST_CELL && luck < 0.03)
        placement->cell = cells_select(position->landing, 0);
    if (trial->bias == FOURS)
        placement->tile = rules->kind_tile[luck < 0.11];
    unsigned helpful = 0;
    for (int cell = 0; trial->bias == HELP && luck < 0.1 && cell < rules->cells; cell++)
        if (game_merge(rules->spec.game, position->board.cell[cell], placement->tile))
            helpful |= rules->neighbors[cell] & position->landing;
    if (helpful)
        placement->cell = any_of(&trial->random, helpful);
}

/* The greedy player also steers by the hint, which an audit must not take for a bias. */
static enum direction choose_slide(struct trial *trial, const struct position *position,
                                   const struct slides *slides)
{
    if (!trial->greedy)
        return any_of(&trial->random, slides->legal);
    enum direction best = cells_select(slides->legal, position->hint % cells_count(slides->legal));
    for (int direction = 0; direction < DIRECTIONS; direction++)
        best = slides->reward[direction] > slides->reward[best] ? (enum direction)direction : best;
    return best;
}

static void play_game(struct trial *trial, uint64_t number, struct strbuf *log)
{
    const struct rules *rules = trial->rules;
    struct environment environment = environment_start(trial->seed, number);
    struct position position = position_start(rules);
    for (struct slides slides;;) {
        while (position_tile_is_due(&position)) {
            struct placement placement = environment_draw(&environment, rules, &position);
            if (trial->bias > HONEST)
                bend(trial, &position, &placement);
            position_place(rules, &position, placement.cell, placement.tile, placement.hint);
            log_write_placement(log, placement.cell, placement.tile);
        }
        board_slide_all(rules, &position.board, &slides);
        if (!slides.legal)
            break;
        const enum direction direction = choose_slide(trial, &position, &slides);
        position_slide(rules, &position, direction, &slides.after[direction], slides.reward[direction]);
        log_write_slide(log, direction, 0);
    }
    strbuf_add_char(log, '\n');
}

/* The least p of the findings, or 1 if there are none. */
static double audit_one_log(struct trial *trial, long games, double threshold)
{
    const struct log_format format = {
        .parser = &text_parser, .state = &(struct text_state){.bare = true}, .vector = trial->rules->vector};
    AUTO_FREE struct fingerprinter *fingerprinter = fingerprinter_new(trial->rules);
    struct check_plan plan = {
        .format = &format, .replay.rules = trial->rules, .fingerprinter = fingerprinter};
    AUTO_FREE struct lanes *lanes = lanes_new(&plan.replay);
    plan.lanes = lanes;
    struct checker *checker = checker_new(&plan);
    need(checker && fingerprinter, "out of memory");
    struct strbuf *log = &checker->chunk.bytes;
    for (long game = 1; game <= games; game++)
        play_game(trial, game, log);
    need(strbuf_reserve(log, CHUNK_PADDING), "out of memory");
    memset(log->data + log->length, 0, CHUNK_PADDING);
    need(checker_run(checker, false) && checker->result.summary.games == (uint64_t)games,
         "a game is not valid");
    struct findings findings;
    struct error error;
    need(audit_run(checker->tally, checker->fingerprints.item, games, threshold, &findings, &error),
         "out of memory");
    checker_free(checker);
    double p = 1;
    for (size_t i = 0; i < findings.count; i++)
        p = fmin(p, findings.item[i].p);
    return p;
}

int main(int argc, char **argv)
{
    static const char *const biases[] = {"mixed", "honest", "first-cell", "fours", "help", NULL};
    static const char *const mixture[] = {"2048",   "2584",     "2584-hard", "threes-basic", "threes-hard",
                                          "threes", "2048-2x3", "2584-2x3",  "threes-2x3"};
    const int bias = argc > 1 ? suggest_find(argv[1], biases) : -1;
    need(bias >= 0 && argc == (bias == MIXED ? 4 : 6), "see the usage at the top of audit_trials.c");
    const long logs = strtol(argv[2], NULL, 10);
    long all_games = 0, suspected = 0;
    double weakest = 0;
    for (long seed = 1; seed <= logs; seed++) {
        struct error error;
        const struct rule_spec *spec =
            rules_find_builtin(bias == MIXED ? mixture[seed % COUNT_OF(mixture)] : argv[4], &error);
        AUTO_FREE struct rules *rules = spec ? rules_new(spec, &error) : NULL;
        need(rules, error.message);
        struct trial trial = {rules, bias, seed, bias == MIXED && seed % 2,
                              random_stream(seed, RANDOM_PLAYER, 0)};
        /* From 1 to 5000 games: about 3 logs in n have more than n. */
        const long games = bias == MIXED ? (long)fmin(3 / (1 - random_fraction(&trial.random)) - 2, 5000)
                                         : strtol(argv[5], NULL, 10);
        const double p = audit_one_log(&trial, games, strtod(argv[3], NULL));
        all_games += games;
        suspected += p < 1;
        weakest = p < 1 ? fmax(weakest, p) : weakest;
    }
    printf("%ld %ld %ld %g\n", logs, all_games, suspected, weakest);
    return 0;
}
