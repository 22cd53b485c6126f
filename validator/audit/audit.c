#include "validator/audit/audit.h"

#include <math.h>

enum test {
    NO_TEST,
    REPEATED_GAME,
    REPEATED_STREAM,
    TILE,
    TILE_SEQUENCE,
    BONUS_RATE,
    BONUS_TILE,
    OPENING_CELL,
    OPENING_RANK,
    CELL,
    RANK,
    CELL_SEQUENCE,
    HELP,
    SURVIVAL,
    TEST_END,
};

static const struct {
    const char *name;
    void (*weigh)(const struct tally *tally, struct audit_result *result);
    bool of_tiles;        /* so it applies where an adversary picks the cells */
    enum test simpler[5]; /* faults that set this test off too */
} tests[TEST_END] = {
    [REPEATED_GAME] = {.name = "repeated-game"},
    [REPEATED_STREAM] = {.name = "repeated-stream", .simpler = {REPEATED_GAME, TILE}},
    [TILE] = {.name = "tile", .weigh = audit_tiles, .of_tiles = true},
    [TILE_SEQUENCE] = {.name = "tile-sequence",
                       .weigh = audit_tile_sequence,
                       .of_tiles = true,
                       .simpler = {TILE, REPEATED_STREAM}},
    [BONUS_RATE] = {.name = "bonus-rate", .weigh = audit_bonus_rate, .of_tiles = true},
    [BONUS_TILE] = {.name = "bonus-tile", .weigh = audit_bonus_tiles, .of_tiles = true},
    [OPENING_CELL] = {.name = "opening-cell", .weigh = audit_opening_cells},
    [OPENING_RANK] = {.name = "opening-rank", .weigh = audit_opening_ranks},
    [CELL] = {.name = "cell", .weigh = audit_cells},
    [RANK] = {.name = "rank", .weigh = audit_ranks},
    [CELL_SEQUENCE] = {.name = "cell-sequence",
                       .weigh = audit_cell_sequence,
                       .simpler = {RANK, OPENING_RANK}},
    [HELP] = {.name = "help", .weigh = audit_help},
    [SURVIVAL] = {.name = "survival",
                  .weigh = audit_survival,
                  .of_tiles = true,
                  .simpler = {TILE, HELP, CELL, RANK, REPEATED_GAME}},
};

/* A finding that mostly echoes a simpler one would send the student the wrong way. */
static bool is_echo(enum test test, const double *evidence, double needed)
{
    for (size_t i = 0; i < COUNT_OF(tests[test].simpler); i++) {
        const double simpler = evidence[tests[test].simpler[i]];
        if (simpler >= needed && evidence[test] < 2 * simpler)
            return true;
    }
    return false;
}

bool audit_run(struct tally *tally, fingerprint *fingerprints, size_t count, double threshold,
               struct findings *findings, struct error *error)
{
    const struct rule_spec *spec = &tally->rules->spec;
    tally_finish(tally);
    const bool random_cells = spec->chooser == CHOOSER_RANDOM;
    struct audit_result results[TEST_END] = {0};
    /* The two games of a duel are dealt the same tiles on purpose. */
    if (random_cells)
        audit_repeats(fingerprints, count, &results[REPEATED_GAME], &results[REPEATED_STREAM]);
    double evidence[TEST_END] = {-INFINITY};
    for (int test = NO_TEST + 1; test < TEST_END; test++) {
        if (tests[test].weigh && (random_cells || tests[test].of_tiles))
            tests[test].weigh(tally, &results[test]);
        if (results[test].failed)
            return error_no_memory(error);
        evidence[test] = evidence_average(results[test].parts, results[test].count);
    }

    /* Each test gets an equal share of the threshold, so together they stay within it. */
    const double shares = log(TEST_END - 1), needed = shares - log(threshold);
    findings->count = 0;
    for (int test = NO_TEST + 1; test < TEST_END; test++) {
        if (evidence[test] < needed || is_echo(test, evidence, needed))
            continue;
        struct finding *finding = &findings->item[findings->count++];
        finding->test = test == TILE && spec->draw == DRAW_BAG ? "bag" : tests[test].name;
        finding->p = fmax(exp(shares - evidence[test]), 1e-300);
        memcpy(finding->message, results[test].message, sizeof finding->message);
        finding->fact_length = results[test].fact_length;
    }
    return true;
}
