#include "judge/agents/solver/question_generator.h"

#include "validator/engine/random.h"

enum {
    ROUND = 50,
    TRIES = 2000, /* a tiny game may have no question of some topic: then another will do */
};

/* A smaller gain would let "0" pass for a value. */
static enum topic node_topic(const struct node *node)
{
    if (node->expected <= 2 * ANSWER_TOLERANCE)
        return TOPIC_END;
    return node->state.landing ? TOPIC_AFTERSTATE : TOPIC_STATE;
}

enum topic question_topic(const struct tree *tree, const struct question *question)
{
    const struct node *node = answer_key_main(tree, question);
    return node ? node_topic(node) : TOPIC_UNREACHABLE;
}

static const struct node *draw_node(const struct tree *tree, struct random *random)
{
    const struct node *node;
    do
        node = tree_node(tree, random_below(random, tree->nodes));
    while (node->state.landing & SOLVER_OPENING);
    return node;
}

/* How often each expected value has been asked for, by a hash of it. */
struct quota {
    uint32_t used[4093];
    uint32_t most;
};

/* Late in a game many boards share a value: a tenth of those of Threes! have exactly 3 to gain. */
static bool take_quota(struct quota *quota, const struct node *node)
{
    uint32_t *used = &quota->used[(uint64_t)(100 * node->expected + 0.5) % COUNT_OF(quota->used)];
    if (*used >= quota->most)
        return false;
    ++*used;
    return true;
}

/* Of the two ends in a round, one is a finished game and one an afterstate. */
static struct question draw_reachable(const struct tree *tree, struct random *random, struct quota *quota,
                                      enum topic topic, bool after)
{
    const struct node *node = NULL;
    for (int tries = 0; tries < TRIES; tries++) {
        node = draw_node(tree, random);
        if (node_topic(node) != topic)
            continue;
        if (topic == TOPIC_END ? (after ? node->state.landing : node->over) : take_quota(quota, node))
            break;
    }
    return question_about(tree->rules, &node->state);
}

/* A near miss: a reachable board with another tile in one cell, another hint, or as the other type. */
static struct question draw_unreachable(const struct tree *tree, struct random *random, bool after)
{
    const struct rules *rules = tree->rules;
    struct question question = {0};
    for (int tries = 0; tries < TRIES; tries++) {
        struct solver_state state = draw_node(tree, random)->state;
        const uint32_t change = random_below(random, 3);
        const struct position position = solver_state_position(&state);
        if (change == 0) {
            const uint32_t cell = random_below(random, rules->cells);
            state.cell[cell] = 1 + random_below(random, board_max_tile(&position.board));
        } else if (change == 1 && rules_have_hints(rules)) {
            state.hint = 1 + random_below(random, 3);
        }
        question = question_about(rules, &state);
        question.after = after;
        if (!answer_key_next(tree, &question, NULL))
            break;
    }
    return question;
}

static struct question draw_opening(const struct tree *tree, struct random *random)
{
    struct layer *const *layer = tree->layers.item;
    while ((*layer)->nodes[0].state.landing)
        layer++;
    return question_about(tree->rules, &(*layer)->nodes[random_below(random, (*layer)->count)].state);
}

static struct question draw(const struct tree *tree, struct random *random, struct quota *quota,
                            size_t number)
{
    /* An odd distance between a topic's two places gives it one state and one afterstate. */
    const size_t place = number % (ROUND / 2);
    const bool after = number % 2;
    if (!number)
        return draw_opening(tree, random);
    if (place == 8)
        return draw_unreachable(tree, random, after);
    const enum topic live = after ? TOPIC_AFTERSTATE : TOPIC_STATE;
    return draw_reachable(tree, random, quota, place == 9 ? TOPIC_END : live, after);
}

struct question *questions_generate(const struct tree *tree, uint64_t seed, size_t count)
{
    struct question *questions = calloc(count, sizeof *questions);
    struct random random = random_stream(seed, RANDOM_OTHER, 0);
    struct quota quota = {.most = 1 + count / ROUND};
    for (size_t i = 0; questions && i < count; i++) {
        /* Shuffles all but the first, so that a question's place tells nothing of its topic. */
        const size_t place = i ? 1 + random_below(&random, i) : 0;
        questions[i] = questions[place];
        questions[place] = draw(tree, &random, &quota, i);
    }
    return questions;
}
