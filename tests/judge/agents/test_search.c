/* The searches, against plain ones that keep no table and prune nothing. */
#include <math.h>

#include "judge/agents/chance.h"
#include "judge/agents/kind.h"
#include "tests/judge/agents/fixtures.h"

static const char *const rule_sets[] = {"2048",   "2584-duel",   "threes-basic", "threes-hard",
                                        "threes", "threes-duel", "2584-2x3"};

struct player {
    struct agent *agent;
    struct agent_context *agent_context;
};

static struct player player_new(const char *spec, const struct rules *rules, enum agent_role role)
{
    struct error error;
    struct player player;
    MUST(player.agent = agent_new(spec, rules, role, &error));
    MUST(player.agent_context = agent_context_new(player.agent, &error));
    return player;
}

static void player_free(struct player *player)
{
    agent_context_free(&player->agent_context);
    agent_free(&player->agent);
}

static enum direction choice_of(const struct player *player, const struct position *position)
{
    struct slides slides;
    struct random random = random_stream(1, RANDOM_PLAYER, 1);
    board_slide_all(player->agent->rules, &position->board, &slides);
    return agent_context_slide(player->agent_context, position, &slides, &random);
}

static struct position slid(const struct rules *rules, struct position position, enum direction direction)
{
    struct slides slides;
    board_slide_all(rules, &position.board, &slides);
    assert_true(slides.legal >> direction & 1);
    position_slide(rules, &position, direction, &slides.after[direction], slides.reward[direction]);
    return position;
}

/* In Threes!, every other one has a 192 and room under the cap, and some have a bonus tile on the way. */
static struct position rich_position(const struct rules *rules, uint64_t number)
{
    struct position position = sample_position(rules, number), rich = position;
    if (rules->spec.bonus == BONUS_NONE || number % 2)
        return position;
    rich.board.cell[number % BOARD_CELLS] = 9;
    rich.supply.placed += 2 * BONUS_PERIOD;
    rich.hint = number % 4 ? rich.hint : HINT_BONUS;
    return board_legal_slides(rules, &rich.board) ? rich : position;
}

static struct position sample_afterstate(const struct rules *rules, uint64_t number)
{
    const struct position position = rich_position(rules, number);
    return slid(rules, position, __builtin_ctz(board_legal_slides(rules, &position.board)));
}

static void check_chances(const struct rules *rules, uint64_t number)
{
    enum {
        DRAWS = 20000
    };
    const struct position after = sample_afterstate(rules, number);
    struct environment environment = environment_start(2, number);
    int seen[TILE_INDICES][HINT_BONUS + 1] = {0}, listed = 0;
    for (int i = 0; i < DRAWS; i++) {
        const struct placement drawn = environment_draw(&environment, rules, &after);
        seen[drawn.tile][drawn.hint]++;
    }
    struct chance chances[CHANCE_LIMIT];
    double sum = 0;
    for (int i = chances_list(rules, &after, true, chances); i--;) {
        const double expected = DRAWS * chances[i].probability;
        assert_true(fabs(seen[chances[i].tile][chances[i].hint] - expected) < 5 * sqrt(expected));
        listed += seen[chances[i].tile][chances[i].hint];
        sum += chances[i].probability;
    }
    assert_int_equal(listed, DRAWS);
    assert_true(fabs(sum - 1) < 1e-9);
}

TEST(the_listed_chances_are_those_of_the_environment)
{
    for (size_t i = 0; i < COUNT_OF(rule_sets); i++) {
        AUTO_FREE struct rules *rules = builtin_rules(rule_sets[i]);
        for (int number = 0; number < 12; number++)
            check_chances(rules, number);
    }
}

static double plain_slide(const struct agent *agent, bool use_minimax, const struct position *position,
                          enum direction direction, int depth);

static double plain_best(const struct agent *agent, bool use_minimax, const struct position *position,
                         int depth)
{
    const unsigned legal = board_legal_slides(agent->rules, &position->board);
    double best = legal ? -INFINITY : agent->lost - (use_minimax ? depth - 1 : 0);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (legal >> direction & 1)
            best = fmax(best, plain_slide(agent, use_minimax, position, direction, depth));
    return best;
}

static double plain_placement(const struct agent *agent, bool use_minimax, struct position position,
                              struct placement placement, int depth)
{
    position_place(agent->rules, &position, placement.cell, placement.tile, placement.hint);
    return plain_best(agent, use_minimax, &position, depth);
}

static double plain_slide(const struct agent *agent, bool use_minimax, const struct position *position,
                          enum direction direction, int depth)
{
    const struct position after = slid(agent->rules, *position, direction);
    const double reward = agent->reward_weight * (double)(after.rewards - position->rewards);
    float value = 0;
    if (depth == 1 && agent->network)
        network_evaluate(agent->network, &(struct afterstate){&after.board, after.hint}, 1, &value);
    if (depth == 1)
        return reward + value;
    struct chance chances[CHANCE_LIMIT];
    double mean = 0, mean_of_worst = 0, worst = INFINITY;
    for (int i = chances_list(agent->rules, &after, true, chances); i--;) {
        double worst_cell = INFINITY;
        for (int cell = 0; cell < BOARD_CELLS; cell++) {
            if (!(after.landing >> cell & 1))
                continue;
            const struct placement placement = {cell, chances[i].tile, chances[i].hint};
            const double next = plain_placement(agent, use_minimax, after, placement, depth - 1);
            mean += chances[i].probability * next / cells_count(after.landing);
            worst_cell = fmin(worst_cell, next);
        }
        mean_of_worst += chances[i].probability * worst_cell;
        worst = fmin(worst, worst_cell);
    }
    return reward + (!use_minimax                                           ? mean
                     : agent->rules->spec.chooser == CHOOSER_ADVERSARY_CELL ? mean_of_worst
                                                                            : worst);
}

static void assert_close(double found, double expected)
{
    if (fabs(found - expected) > 1e-5 * (1 + fabs(expected)))
        fail_msg("%f is not %f", found, expected);
}

static void check_player(const char *spec, bool use_minimax, int positions)
{
    for (size_t i = 0; i < COUNT_OF(rule_sets); i++) {
        AUTO_FREE struct rules *rules = builtin_rules(rule_sets[i]);
        AUTO(player_free) struct player player = player_new(spec, rules, AGENT_PLAYER);
        const struct agent *agent = player.agent;
        for (int number = 0; number < positions; number++) {
            const struct position position = rich_position(rules, number);
            assert_close(
                plain_slide(agent, use_minimax, &position, choice_of(&player, &position), agent->depth),
                plain_best(agent, use_minimax, &position, agent->depth));
        }
    }
}

TEST(expectimax_takes_the_best_slide)
{
    check_player("greedy", false, 50);
    check_player("greedy:depth=2", false, 50);
    check_player("heuristic", false, 50);
    check_player("expectimax:depth=3,cutoff=0", false, 30);
}

TEST(minimax_takes_the_safest_slide)
{
    check_player("minimax:depth=2", true, 50);
    check_player("alphabeta:depth=3", true, 30);
}

static void check_placement(const struct player *adversary, const struct position *after,
                            struct placement drawn, struct placement choice)
{
    const struct agent *agent = adversary->agent;
    const struct rules *rules = agent->rules;
    const bool free_hand = rules->spec.chooser == CHOOSER_ADVERSARY;
    bool legal = false;
    double worst = INFINITY;
    const uint64_t tiles = free_hand ? position_tile_choices(rules, after) : 1ULL << drawn.tile;
    for (uint64_t left = tiles; left; left &= left - 1) {
        const int tile = __builtin_ctzll(left);
        for (unsigned hints = free_hand ? position_hint_choices(rules, after, tile) : 1; hints;
             hints &= hints - 1) {
            for (unsigned cells = after->landing; cells; cells &= cells - 1) {
                const struct placement other = {__builtin_ctz(cells), tile, __builtin_ctz(hints)};
                legal |= placement_equal(other, choice);
                worst = fmin(worst, plain_placement(agent, true, *after, other, agent->depth));
            }
        }
    }
    assert_true(legal);
    assert_close(plain_placement(agent, true, *after, choice, agent->depth), worst);
}

static struct placement placement_of(const struct player *adversary, const struct position *after,
                                     struct placement drawn, int number)
{
    struct random random = random_stream(1, RANDOM_ADVERSARY, number);
    return agent_context_place(adversary->agent_context, after, drawn, &random);
}

TEST(adversaries_take_the_worst_legal_placement_and_pruning_changes_nothing)
{
    const char *const duels[] = {"2048-duel", "2584-duel", "threes-duel"};
    for (size_t i = 0; i < COUNT_OF(duels); i++) {
        AUTO_FREE struct rules *rules = builtin_rules(duels[i]);
        AUTO(player_free) struct player greedy = player_new("greedy", rules, AGENT_ADVERSARY);
        AUTO(player_free) struct player whole = player_new("minimax:depth=3", rules, AGENT_ADVERSARY);
        AUTO(player_free) struct player pruned = player_new("alphabeta:depth=3", rules, AGENT_ADVERSARY);
        for (int number = 0; number < 20; number++) {
            const struct position before = rich_position(rules, number),
                                  after = sample_afterstate(rules, number);
            struct environment environment = environment_start(3, number);
            const struct placement drawn = environment_draw(&environment, rules, &after);
            check_placement(&greedy, &after, drawn, placement_of(&greedy, &after, drawn, number));
            const struct placement slow = placement_of(&whole, &after, drawn, number),
                                   quick = placement_of(&pruned, &after, drawn, number);
            check_placement(&pruned, &after, drawn, quick);
            assert_memory_equal(&slow, &quick, sizeof slow);
            assert_int_equal(choice_of(&whole, &before), choice_of(&pruned, &before));
        }
    }
}

TEST(untrusted_specs_read_no_file_and_search_no_deeper)
{
    struct error error;
    const char *const allowed[] = {"random", "greedy:depth=2", "expectimax", "expectimax:depth=2,cutoff=0",
                                   "alphabeta"};
    for (size_t i = 0; i < COUNT_OF(allowed); i++)
        MUST(agent_check_untrusted(allowed[i], &error));
    const char *const refused[][2] = {
        {"ntuple", "weights files cannot"},
        {"ntuple:weights=w.bin", "weights files cannot"},
        {"minimax:depth=1,weights=w.bin", "weights files cannot"},
        {"expectimax:depth=5", "at most 4"},
        {"greedy:depth=1,depth=3", "at most 2"},
        {"minimax:depth=4294967297", "from 1 to 10"},
        {"expectimax:cutoff=nan", "a probability"},
        {"", "unknown agent"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_false(agent_check_untrusted(refused[i][0], &error));
        assert_contains(error.message, refused[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_listed_chances_are_those_of_the_environment),
        cmocka_unit_test(expectimax_takes_the_best_slide),
        cmocka_unit_test(minimax_takes_the_safest_slide),
        cmocka_unit_test(adversaries_take_the_worst_legal_placement_and_pruning_changes_nothing),
        cmocka_unit_test(untrusted_specs_read_no_file_and_search_no_deeper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
