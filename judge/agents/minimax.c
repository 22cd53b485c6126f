/*
 * Minimax, for both roles, with or without alpha-beta pruning, which changes no choice.
 *
 * The other side is taken to choose tile, hint and cell. Where the rules have the judge draw the tile and an
 * adversary choose only the cell, the tile is a chance node instead, which makes this expectiminimax.
 */
#include <math.h>

#include "judge/agents/chance.h"
#include "judge/agents/kind.h"

struct search {
    const struct agent *agent;
    uint8_t killer[DEPTH_LIMIT + 1]; /* by depth: the cell that was worst for the player last time */
};

/* A value outside the window is only a bound. */
struct window {
    double low, high;
};

static const struct window everything = {-INFINITY, INFINITY};

static double value_afterstate(struct search *search, const struct position *after, int depth,
                               struct window window);

static double earned(const struct agent *agent, const struct position *position)
{
    return agent->reward_weight * (double)position->rewards;
}

static double value_slide(struct search *search, const struct position *position, const struct slides *slides,
                          enum direction direction, int depth, struct window window)
{
    struct position after = *position;
    position_slide(search->agent->rules, &after, direction, &slides->after[direction],
                   slides->reward[direction]);
    return value_afterstate(search, &after, depth - 1, window);
}

static enum direction most_promising(const float values[DIRECTIONS], unsigned untried)
{
    int best = __builtin_ctz(untried);
    for (int direction = best + 1; direction < DIRECTIONS; direction++)
        if (untried >> direction & 1 && values[direction] > values[best])
            best = direction;
    return best;
}

/* Tries the slides that look best first, so that more is pruned. */
static double best_slide(struct search *search, const struct position *position, const struct slides *slides,
                         int depth, struct window window, enum direction *choice)
{
    float values[DIRECTIONS];
    agent_value_slides(search->agent, slides, position->hint, values);
    *choice = most_promising(values, slides->legal);
    double best = -INFINITY;
    for (unsigned untried = slides->legal; untried && depth > 1 && best < window.high;) {
        const enum direction direction = most_promising(values, untried);
        untried &= ~(1U << direction);
        const double value = value_slide(search, position, slides, direction, depth, window);
        if (value > best) {
            best = value;
            *choice = direction;
        }
        if (search->agent->prunes && best > window.low)
            window.low = best;
    }
    return best;
}

/* In the opening, this takes the player to slide next all the same. */
static double value_placement(struct search *search, const struct position *after, struct placement placement,
                              int depth, struct window window)
{
    const struct agent *agent = search->agent;
    struct position next = *after;
    position_place(agent->rules, &next, placement.cell, placement.tile, placement.hint);
    if (depth == 1)
        return earned(agent, &next) + agent_value_board(agent, &next.board, next.hint);
    struct slides slides;
    enum direction choice;
    board_slide_all(agent->rules, &next.board, &slides);
    if (slides.legal)
        return best_slide(search, &next, &slides, depth, window, &choice);
    /* Of two losses, the later is better. */
    return earned(agent, &next) + agent->lost - (depth - 1);
}

/* The worst for the player of each of the tiles on each cell, starting from the killer cell. */
static double worst_placement(struct search *search, const struct position *after, const struct chance *tiles,
                              int count, int depth, struct window window, struct placement *choice)
{
    const int first = search->killer[depth];
    double worst = INFINITY;
    unsigned cells = (after->landing | (unsigned)after->landing << BOARD_CELLS) >> first & 0xFFFF;
    for (; cells && worst > window.low; cells &= cells - 1) {
        const int cell = (first + __builtin_ctz(cells)) % BOARD_CELLS;
        for (const struct chance *tile = tiles; tile < tiles + count && worst > window.low; tile++) {
            const struct placement placement = {cell, tile->tile, tile->hint};
            const double value = value_placement(search, after, placement, depth, window);
            if (value < worst) {
                worst = value;
                *choice = placement;
                search->killer[depth] = cell;
            }
            if (search->agent->prunes && worst < window.high)
                window.high = worst;
        }
    }
    return worst;
}

static double value_afterstate(struct search *search, const struct position *after, int depth,
                               struct window window)
{
    const struct agent *agent = search->agent;
    struct chance chances[CHANCE_LIMIT];
    struct placement choice;
    const int count = chances_list(agent->rules, after, agent_needs_hints(agent, depth), chances);
    if (agent->rules->spec.chooser != CHOOSER_ADVERSARY_CELL)
        return worst_placement(search, after, chances, count, depth, window, &choice);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += chances[i].probability *
               worst_placement(search, after, &chances[i], 1, depth, everything, &choice);
    return sum;
}

void slide_by_minimax(struct agent_context *agent_context, struct decision *turns, size_t count)
{
    for (struct decision *turn = turns; turn < turns + count; turn++) {
        struct search search = {.agent = agent_context->agent};
        best_slide(&search, turn->position, turn->slides, agent_context->agent->depth, everything,
                   &turn->choice);
    }
}

/* The first of equal placements is taken, so they are tried from a random cell and in a random order. */
struct placement place_by_minimax(struct agent_context *agent_context, const struct position *position,
                                  struct placement drawn, struct random *random)
{
    const struct agent *agent = agent_context->agent;
    struct chance tiles[CHANCE_LIMIT] = {{drawn.tile, drawn.hint, 1}};
    const int count = agent->rules->spec.chooser == CHOOSER_ADVERSARY
                          ? chances_list(agent->rules, position, true, tiles)
                          : 1;
    for (int i = 1; i < count; i++) {
        const struct chance tile = tiles[i];
        const uint32_t other = random_below(random, i + 1);
        tiles[i] = tiles[other];
        tiles[other] = tile;
    }
    const int depth = position->last_slide == NO_SLIDE ? 1 : agent->depth;
    struct search search = {.agent = agent};
    search.killer[depth] =
        cells_select(position->landing, random_below(random, cells_count(position->landing)));
    worst_placement(&search, position, tiles, count, depth, everything, &drawn);
    return drawn;
}
