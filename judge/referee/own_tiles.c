#include "judge/referee/own_tiles.h"

#include <inttypes.h>
#include <math.h>

#include "validator/audit/audit.h"
#include "validator/audit/tests.h"

enum {
    CROWDED_CELLS = 3, /* or fewer are free */
    CHECK_GROWTH = 64, /* the bets are settled whenever the draws have grown by one part in this many */
};

enum occasion {
    ANY,
    CROWDED,
    FATAL,
    OCCASIONS,
};

static const char *const occasion_names[OCCASIONS] = {
    [ANY] = "draws",
    [CROWDED] = "draws onto a crowded board",
    [FATAL] = "draws where it would end the game and another tile would not",
};

/* For one supply state and one kind of tile. */
struct own_tile_count {
    uint64_t draws[OCCASIONS], hits[OCCASIONS];
};

/* Bit k for each kind that would end the game, unless all would. */
static unsigned fatal_kinds(const struct rules *rules, const struct position *position)
{
    if (cells_count(position->landing) != 1)
        return 0;
    unsigned fatal = 0;
    for (int kind = 0; kind < rules->kinds; kind++) {
        struct board board = position->board;
        struct slides slides;
        board.cell[__builtin_ctz(position->landing)] = rules->kind_tile[kind];
        board_slide_all(rules, &board, &slides);
        fatal |= (unsigned)!slides.legal << kind;
    }
    return fatal == (1U << rules->kinds) - 1 ? 0 : fatal;
}

static void count_draw(struct own_tiles *own, const struct rules *rules, const struct position *position,
                       int tile)
{
    const unsigned fatal = fatal_kinds(rules, position);
    for (int kind = 0; kind < rules->kinds; kind++) {
        struct own_tile_count *count = &own->counts[position->supply.state * rules->kinds + kind];
        const bool arises[OCCASIONS] = {true, cells_count(position->landing) <= CROWDED_CELLS,
                                        fatal >> kind & 1};
        for (int occasion = 0; occasion < OCCASIONS; occasion++) {
            count->draws[occasion] += arises[occasion];
            count->hits[occasion] += arises[occasion] && rules->kind_tile[kind] == tile;
        }
    }
}

static void weigh(const struct own_tiles *own, const struct rules *rules, enum occasion occasion, int kind,
                  struct audit_result *audited)
{
    AUTO_BET struct bet bet = {0};
    for (int state = 0; state < rules->states; state++) {
        const struct own_tile_count *count = &own->counts[state * rules->kinds + kind];
        bet_add(&bet, (double)rules->supply[state].weight[kind] / rules->supply[state].total,
                count->hits[occasion], count->draws[occasion]);
    }
    if (audit_result_add_bet(audited, &bet))
        audit_result_describe(audited, "a %" PRIu64 " came %s", rules_face(rules, rules->kind_tile[kind]),
                              SEEN_BET(bet, occasion_names[occasion]));
}

bool own_tiles_add(struct own_tiles *own, const struct rules *rules, const struct position *position,
                   int tile, struct strbuf *finding)
{
    _Static_assert(OCCASIONS * KIND_LIMIT <= PART_LIMIT, "an audit_result holds every bet");
    if (!own->counts && !(own->counts = calloc((size_t)rules->states * rules->kinds, sizeof *own->counts))) {
        finding->failed = true;
        return false;
    }
    count_draw(own, rules, position, tile);
    if (++own->draws < own->next_check)
        return true;
    struct audit_result audited = {0};
    for (int occasion = 0; occasion < OCCASIONS; occasion++)
        for (int kind = 0; kind < rules->kinds; kind++)
            weigh(own, rules, occasion, kind, &audited);
    finding->failed |= audited.failed;
    if (!audited.failed && evidence_average(audited.parts, audited.count) < -log(AUDIT_THRESHOLD)) {
        own->next_check = own->draws + own->draws / CHECK_GROWTH;
        return true;
    }
    strbuf_printf(finding, "tiles do not follow the odds: %s", audited.message);
    return false;
}

void own_tiles_free(struct own_tiles *own)
{
    free(own->counts);
    *own = (struct own_tiles){0};
}
