/*
 * Expectimax over the true chances of tiles, hints and cells.
 *
 * The transposition table holds afterstates by their whole key and depth, and only for one search. So with no
 * cut-off it changes no value, and a choice never depends on earlier searches.
 */
#include <math.h>
#include <stdlib.h>

#include "judge/agents/chance.h"
#include "judge/agents/kind.h"

struct transposition {
    struct key {
        struct board board;
        uint32_t search;
        uint16_t supply, landing;
        uint8_t hint, depth;
        uint16_t bonuses; /* the count of tiles placed follows from the depth */
    } key;
    float value;
};

static int table_bits(int depth)
{
    return depth < 6 ? 3 * depth + 3 : 20;
}

bool expectimax_prepare(struct agent_context *agent_context, struct error *error)
{
    if (agent_context->agent->depth < 3)
        return true;
    agent_context->table =
        calloc((size_t)1 << table_bits(agent_context->agent->depth), sizeof *agent_context->table);
    return agent_context->table || error_no_memory(error);
}

static struct transposition *find_entry(const struct agent_context *agent_context, const struct key *key)
{
    uint64_t halves[2];
    memcpy(halves, &key->board, sizeof halves);
    const uint64_t rest =
        key->supply | (uint64_t)key->landing << 16 | (uint64_t)key->hint << 32 | (uint64_t)key->depth << 40;
    const uint64_t hash =
        halves[0] * 0x9E3779B97F4A7C15 + halves[1] * 0xC2B2AE3D27D4EB4F + rest * 0xD6E8FEB86659FD93;
    return &agent_context->table[(hash ^ hash >> 32) * 0x9E3779B97F4A7C15 >>
                                 (64 - table_bits(agent_context->agent->depth))];
}

static float best_slide(const struct agent_context *agent_context, const struct position *position,
                        const struct slides *slides, int depth, double likelihood, enum direction *choice);

/* `depth` slides follow the placement. */
static float average_placements(const struct agent_context *agent_context, const struct position *after,
                                int depth, double likelihood)
{
    const struct agent *agent = agent_context->agent;
    struct chance chances[CHANCE_LIMIT];
    const int count = chances_list(agent->rules, after, agent_needs_hints(agent, depth), chances);
    const double each_cell = 1.0 / cells_count(after->landing);
    double sum = 0;
    for (const struct chance *chance = chances; chance < chances + count; chance++) {
        const double probability = chance->probability * each_cell;
        const bool last = depth == 1 || likelihood * probability < agent->cutoff;
        for (unsigned cells = after->landing; cells; cells &= cells - 1) {
            struct position next = *after;
            position_place(agent->rules, &next, __builtin_ctz(cells), chance->tile, chance->hint);
            if (last) {
                sum += probability * agent_value_board(agent, &next.board, next.hint);
                continue;
            }
            struct slides slides;
            enum direction choice;
            board_slide_all(agent->rules, &next.board, &slides);
            sum += probability * (slides.legal ? best_slide(agent_context, &next, &slides, depth,
                                                            likelihood * probability, &choice)
                                               : agent->lost);
        }
    }
    return (float)sum;
}

static float value_afterstate(const struct agent_context *agent_context, const struct position *after,
                              int depth, double likelihood)
{
    if (!agent_context->table)
        return average_placements(agent_context, after, depth, likelihood);
    const struct key key = {after->board,         agent_context->search, after->supply.state,
                            after->landing,       after->hint,           depth,
                            after->supply.bonuses};
    struct transposition *entry = find_entry(agent_context, &key);
    if (memcmp(&entry->key, &key, sizeof key) != 0)
        *entry = (struct transposition){key, average_placements(agent_context, after, depth, likelihood)};
    return entry->value;
}

static float best_slide(const struct agent_context *agent_context, const struct position *position,
                        const struct slides *slides, int depth, double likelihood, enum direction *choice)
{
    const struct agent *agent = agent_context->agent;
    float values[DIRECTIONS], best = -INFINITY;
    if (depth == 1)
        agent_value_slides(agent, slides, position->hint, values);
    *choice = __builtin_ctz(slides->legal);
    for (unsigned legal = slides->legal; legal; legal &= legal - 1) {
        const int direction = __builtin_ctz(legal);
        if (depth > 1) {
            struct position after = *position;
            position_slide(agent->rules, &after, direction, &slides->after[direction], 0);
            values[direction] = agent->reward_weight * (float)slides->reward[direction] +
                                value_afterstate(agent_context, &after, depth - 1, likelihood);
        }
        if (values[direction] > best) {
            best = values[direction];
            *choice = direction;
        }
    }
    return best;
}

void slide_by_expectimax(struct agent_context *agent_context, struct decision *turns, size_t count)
{
    const int depth = agent_context->agent->depth;
    for (struct decision *turn = turns; turn < turns + count; turn++) {
        if (++agent_context->search == 0 && agent_context->table)
            memset(agent_context->table, 0, sizeof *agent_context->table << table_bits(depth));
        best_slide(agent_context, turn->position, turn->slides, depth, 1, &turn->choice);
    }
}
