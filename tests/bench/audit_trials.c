/*
 * Plays many logs, honest or with one bias, and counts those that the audit suspects.
 *
 *     audit_trials mixed LOGS THRESHOLD
 *     audit_trials BIAS LOGS THRESHOLD RULES GAMES [PLAYER]
 *
 * BIAS is honest, varied, first-cell, fours, help, best-of-2, best-of-3, best-of-10 or winners. PLAYER is a
 * built-in agent. It prints the logs, the games played, the logs suspected, those in which the bet on
 * survival made 20 times its stake (at most 1 in 20 honest ones may), and the largest p among the suspected.
 */
#include <math.h>

#include "judge/agents/agent.h"
#include "validator/audit/audit.h"
#include "validator/engine/environment.h"
#include "validator/log/text_scan.h"
#include "validator/log/writer.h"
#include "validator/support/suggest.h"
#include "validator/validate/checker.h"

enum bias {
    MIXED,
    HONEST,
    VARIED,     /* honest, with each habit of struct trial in turn */
    FIRST_CELL, /* 3% of placements go to the first free cell */
    FOURS,      /* the second tile comes at 0.11 */
    HELP,       /* a tenth of placements go beside a tile that they can merge with, if there is one */
    BEST_OF_2,  /* plays that many times the games, and keeps those with the highest scores */
    BEST_OF_3,
    BEST_OF_10,
    WINNERS, /* plays until it has won enough games, and keeps those */
};

struct trial {
    const struct rules *rules;
    enum bias bias;
    uint64_t seed;
    bool greedy;
    struct random random;
    struct agent_context *player; /* or NULL */
    /* Habits of honest programs. */
    bool writes_hints;
    bool late_bonus; /* the hint is the next ordinary tile, and a bonus tile may push in when it is due */
    bool unfinished; /* half of the games lose their last placement */
};

struct played_game {
    uint64_t score;
    bool won;
    size_t start, length; /* in the text of all games */
};

struct totals {
    long games, suspected, lucky;
    double weakest;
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
    if (trial->player)
        return agent_context_slide(trial->player, position, slides, &trial->random);
    if (!trial->greedy)
        return any_of(&trial->random, slides->legal);
    enum direction best = cells_select(slides->legal, position->hint % cells_count(slides->legal));
    for (int direction = 0; direction < DIRECTIONS; direction++)
        best = slides->reward[direction] > slides->reward[best] ? (enum direction)direction : best;
    return best;
}

static struct placement draw(struct trial *trial, struct environment *environment,
                             const struct position *position)
{
    const struct rules *rules = trial->rules;
    if (!trial->late_bonus)
        return environment_draw(environment, rules, position);
    /* On an empty board no bonus tile is allowed, so these draws are ordinary. */
    struct position bare = *position;
    bare.board = (struct board){0};
    struct placement placement = environment_draw(environment, rules, &bare);
    const int max_tile = board_max_tile(&position->board);
    if (supply_bonus_allowed(rules, &position->supply, max_tile) &&
        !random_below(&trial->random, BONUS_PERIOD)) {
        placement.hint = position->hint;
        placement.tile = BONUS_FIRST_TILE +
                         random_below(&trial->random, supply_top_bonus(max_tile) - BONUS_FIRST_TILE + 1);
    }
    return placement;
}

static struct played_game play_game(struct trial *trial, uint64_t number, struct strbuf *log)
{
    const struct rules *rules = trial->rules;
    struct environment environment = environment_start(trial->seed, number);
    struct position position = position_start(rules);
    const size_t start = log->length;
    size_t last_placement = start;
    for (struct slides slides;;) {
        while (position_tile_is_due(&position)) {
            struct placement placement = draw(trial, &environment, &position);
            if (trial->bias >= FIRST_CELL && trial->bias <= HELP)
                bend(trial, &position, &placement);
            if (rules->spec.chooser == CHOOSER_ADVERSARY_CELL) /* a choice that depends on the tile */
                placement.cell =
                    cells_select(position.landing, placement.tile % cells_count(position.landing));
            position_place(rules, &position, placement.cell, placement.tile, placement.hint);
            last_placement = log->length;
            log_write_placement(log, placement.cell, placement.tile);
            if (trial->writes_hints)
                strbuf_add_char(log, BASE36_DIGITS[placement.hint]);
        }
        board_slide_all(rules, &position.board, &slides);
        if (!slides.legal)
            break;
        const enum direction direction = choose_slide(trial, &position, &slides);
        position_slide(rules, &position, direction, &slides.after[direction], slides.reward[direction]);
        log_write_slide(log, direction, 0);
    }
    if (trial->unfinished && number % 2)
        strbuf_set_length(log, last_placement);
    strbuf_add_char(log, '\n');
    return (struct played_game){position_score(rules, &position),
                                board_max_tile(&position.board) >= rules->spec.winning_tile, start,
                                log->length - start};
}

static int best_first(const void *a, const void *b)
{
    const struct played_game *first = a, *second = b;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    return (first->start > second->start) - (first->start < second->start);
}

static long write_winners(struct trial *trial, long games, struct strbuf *log)
{
    long played = 0;
    for (long won = 0; won < games;) {
        need(played < 100 * games, "the player wins too seldom");
        const struct played_game game = play_game(trial, ++played, log);
        won += game.won;
        if (!game.won)
            strbuf_set_length(log, game.start);
    }
    return played;
}

/* Returns the number of games that were played for it. */
static long write_log(struct trial *trial, long games, struct strbuf *log)
{
    if (trial->bias == WINNERS)
        return write_winners(trial, games, log);
    const long count = games * (trial->bias == BEST_OF_10  ? 10
                                : trial->bias == BEST_OF_3 ? 3
                                : trial->bias == BEST_OF_2 ? 2
                                                           : 1);
    AUTO_FREE struct played_game *played = calloc(count, sizeof *played);
    AUTO_STRBUF struct strbuf all = {0};
    need(played, "out of memory");
    for (long game = 0; game < count; game++)
        played[game] = play_game(trial, game + 1, &all);
    need(!all.failed, "out of memory");
    qsort(played, count, sizeof *played, best_first);
    for (long game = 0; game < games; game++)
        strbuf_add(log, all.data + played[game].start, played[game].length);
    return count;
}

static void audit_one_log(struct trial *trial, long games, double threshold, struct totals *totals)
{
    const struct log_format format = {.parser = &text_parser,
                                      .state = &(struct text_state){.bare = true},
                                      .hints = trial->writes_hints,
                                      .vector = trial->rules->vector};
    AUTO_FREE struct fingerprinter *fingerprinter = fingerprinter_new(trial->rules);
    struct check_plan plan = {.format = &format,
                              .replay = {.rules = trial->rules, .partial = trial->unfinished},
                              .fingerprinter = fingerprinter};
    AUTO_FREE struct lanes *lanes = lanes_new(&plan.replay);
    plan.lanes = lanes;
    struct checker *checker = checker_new(&plan);
    need(checker && fingerprinter, "out of memory");
    struct strbuf *text = &checker->chunk.bytes;
    totals->games += write_log(trial, games, text);
    need(strbuf_reserve(text, CHUNK_PADDING), "out of memory");
    memset(text->data + text->length, 0, CHUNK_PADDING);
    need(checker_run(checker, false) && checker->report.result.summary.games == (uint64_t)games,
         "a game is not valid");
    struct findings findings;
    struct error error;
    need(audit_run(checker->tally, checker->report.fingerprints.item, games, threshold, &findings, &error),
         "out of memory");
    struct audit_result survival = {0};
    audit_survival(checker->tally, &survival);
    checker_free(checker);
    double p = 1;
    for (size_t i = 0; i < findings.count; i++)
        p = fmin(p, findings.item[i].p);
    totals->suspected += p < 1;
    totals->lucky += evidence_average(survival.parts, survival.count) >= log(20);
    totals->weakest = p < 1 ? fmax(totals->weakest, p) : totals->weakest;
}

static void run_trials(const char *rule_set, const char *player, enum bias bias, long first_seed,
                       long last_seed, long games, double threshold, struct totals *totals)
{
    struct error error;
    const struct rule_spec *spec = rules_find_builtin(rule_set, &error);
    AUTO_FREE struct rules *rules = spec ? rules_new(spec, &error) : NULL;
    need(rules, error.message);
    AUTO(agent_free) struct agent *agent = player ? agent_new(player, rules, AGENT_PLAYER, &error) : NULL;
    AUTO(agent_context_free) struct agent_context *context = agent ? agent_context_new(agent, &error) : NULL;
    need(context || !player, error.message);
    for (long seed = first_seed; seed <= last_seed; seed++) {
        struct trial trial = {.rules = rules,
                              .bias = bias,
                              .seed = seed,
                              .greedy = bias == MIXED && seed % 2,
                              .random = random_stream(seed, RANDOM_PLAYER, 0),
                              .player = context};
        if (bias == VARIED) {
            trial.writes_hints = rules_have_hints(rules) && seed % 3 == 1;
            trial.late_bonus = spec->bonus != BONUS_NONE && seed % 3 == 2;
            trial.unfinished = seed % 4 == 0;
        }
        /* From 1 to 5000 games: about 3 logs in n have more than n. */
        const long count = games ? games : (long)fmin(3 / (1 - random_fraction(&trial.random)) - 2, 5000);
        audit_one_log(&trial, count, threshold, totals);
    }
}

int main(int argc, char **argv)
{
    static const char *const biases[] = {"mixed",      "honest",  "varied",    "first-cell",
                                         "fours",      "help",    "best-of-2", "best-of-3",
                                         "best-of-10", "winners", NULL};
    static const char *const mixture[] = {"2048",   "2584",     "2584-hard", "threes-basic", "threes-hard",
                                          "threes", "2048-2x3", "2584-2x3",  "threes-2x3"};
    const int bias = argc > 1 ? suggest_find(argv[1], biases) : -1;
    need(bias >= 0 && (bias == MIXED ? argc == 4 : argc == 6 || argc == 7),
         "see the usage at the top of audit_trials.c");
    const long logs = strtol(argv[2], NULL, 10);
    const double threshold = strtod(argv[3], NULL);
    struct totals totals = {0};
    for (long seed = 1; bias == MIXED && seed <= logs; seed++)
        run_trials(mixture[seed % COUNT_OF(mixture)], NULL, bias, seed, seed, 0, threshold, &totals);
    if (bias != MIXED)
        run_trials(argv[4], argv[6], bias, 1, logs, strtol(argv[5], NULL, 10), threshold, &totals);
    printf("%ld %ld %ld %ld %g\n", logs, totals.games, totals.suspected, totals.lucky, totals.weakest);
    return 0;
}
