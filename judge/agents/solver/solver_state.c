#include "judge/agents/solver/solver_state.h"

#include "validator/support/portable.h"

/* States move as whole words: a processor stalls on reading a word that was just written byte by byte. */
static inline uint64_t load_word(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return little_endian_64(word);
}

/* `cells` is the position's board, with cell c in byte c. */
static inline void pack(const struct rules *rules, const struct position *position, uint64_t cells,
                        struct solver_state *state)
{
    const struct supply *supply = &position->supply;
    const bool opening = supply->placed < (uint32_t)rules->spec.opening;
    const bool counted = opening || rules->spec.bonus == BONUS_CAPPED;
    const uint64_t landing = position->landing | (opening ? SOLVER_OPENING : 0);
    const uint64_t word = little_endian_64(cells | (uint64_t)position->hint << 48 | landing << 56);
    memcpy(state, &word, sizeof word);
    state->supply = supply->state | (counted ? supply->placed - BONUS_PERIOD * supply->bonuses : 0) << 16;
}

static inline void unpack(const struct solver_state *state, struct position *position)
{
    typedef uint64_t board_words __attribute__((vector_size(sizeof(struct board))));
    const board_words board = {little_endian_64(load_word(state) << 16 >> 16), 0};
    /* One bonus tile and its period cancel under the cap, and put the count past any opening. */
    const uint32_t bonuses = !(state->landing & SOLVER_OPENING);
    memcpy(&position->board, &board, sizeof board);
    position->supply = (struct supply){.state = state->supply & UINT16_MAX,
                                       .placed = (state->supply >> 16) + BONUS_PERIOD * bonuses,
                                       .bonuses = bonuses};
    position->rewards = position->moves = 0;
    position->landing = state->landing & ~SOLVER_OPENING;
    position->last_slide = NO_SLIDE;
    position->hint = state->hint;
}

struct solver_state solver_state_of(const struct rules *rules, const struct position *position)
{
    struct solver_state state;
    pack(rules, position, load_word(&position->board), &state);
    return state;
}

struct position solver_state_position(const struct solver_state *state)
{
    struct position position;
    unpack(state, &position);
    return position;
}

uint64_t solver_state_rank(const struct rules *rules, const struct solver_state *state)
{
    uint64_t sum = 0;
    for (int cell = 0; cell < SOLVER_CELLS; cell++)
        sum += rules_face(rules, state->cell[cell]);
    return 2 * sum + (state->landing != 0);
}

static int slide_steps(const struct rules *rules, const struct position *position, struct step *steps)
{
    struct slides slides;
    board_slide_all(rules, &position->board, &slides);
    const uint64_t score = position_score(rules, position);
    int count = 0;
    for (unsigned legal = slides.legal; legal; legal &= legal - 1) {
        const enum direction direction = __builtin_ctz(legal);
        struct position next = *position;
        position_slide(rules, &next, direction, &slides.after[direction], slides.reward[direction]);
        steps[count] =
            (struct step){.rise = 1, .gain = position_score(rules, &next) - score, .direction = direction};
        pack(rules, &next, load_word(&slides.after[direction]), &steps[count++].to);
    }
    return count;
}

static double ordinary_chance(const struct rules *rules, const struct supply *supply, int tile)
{
    return (double)supply_weight(rules, supply, tile) / rules->supply[supply->state].total;
}

/* `hints` are all that may follow the tile. */
static double hint_chance(const struct rules *rules, const struct position *position, int tile,
                          unsigned hints, int hint)
{
    if (!hint)
        return 1;
    const double bonus = hints >> HINT_BONUS & 1 ? 1.0 / BONUS_PERIOD : 0;
    struct supply after = position->supply;
    supply_take(rules, &after, tile);
    return hint == HINT_BONUS ? bonus : (1 - bonus) * ordinary_chance(rules, &after, hint);
}

static int tile_steps(const struct rules *rules, const struct position *position, int tile, double chance,
                      struct step *steps)
{
    const unsigned hints = rules_have_hints(rules) ? position_hint_choices(rules, position, tile) : 1;
    const uint32_t rise = 2 * rules_face(rules, tile);
    int count = 0;
    for (unsigned left = hints; left; left &= left - 1) {
        const int hint = __builtin_ctz(left);
        const double each =
            chance * hint_chance(rules, position, tile, hints, hint) / cells_count(position->landing);
        for (unsigned cells = position->landing; cells; cells &= cells - 1) {
            const int cell = __builtin_ctz(cells);
            struct position next = {.supply = position->supply, .landing = position->landing};
            position_place(rules, &next, cell, tile, hint);
            steps[count] = (struct step){.rise = rise - !position_tile_is_due(&next),
                                         .gain = rules->points[tile],
                                         .direction = NO_SLIDE,
                                         .chance = each};
            pack(rules, &next, load_word(&position->board) | (uint64_t)tile << 8 * cell, &steps[count++].to);
        }
    }
    return count;
}

int solver_state_steps(const struct rules *rules, const struct solver_state *state,
                       struct step steps[STEP_LIMIT])
{
    struct position position;
    unpack(state, &position);
    if (!position_tile_is_due(&position))
        return slide_steps(rules, &position, steps);
    const uint64_t tiles = position_tile_choices(rules, &position);
    int count = 0;
    for (uint64_t left = tiles; left; left &= left - 1) {
        const int tile = __builtin_ctzll(left);
        const double chance = position.hint ? 1.0 / __builtin_popcountll(tiles)
                                            : ordinary_chance(rules, &position.supply, tile);
        count += tile_steps(rules, &position, tile, chance, steps + count);
    }
    return count;
}
