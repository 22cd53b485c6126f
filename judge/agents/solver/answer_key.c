#include "judge/agents/solver/answer_key.h"

#include <inttypes.h>
#include <math.h>

const struct node *answer_key_next(const struct tree *tree, const struct question *question,
                                   const struct node *previous)
{
    struct solver_state state;
    if (!question_to_state(tree->rules, question, &state))
        return NULL;
    const struct layer *layer = tree_layer(tree, solver_state_rank(tree->rules, &state) + question->after);
    if (!layer)
        return NULL;
    for (const struct node *node = previous ? previous + 1 : layer->nodes; node < layer->nodes + layer->count;
         node++)
        if (memcmp(node->state.cell, state.cell, SOLVER_CELLS) == 0 && node->state.hint == state.hint &&
            !(node->state.landing & SOLVER_OPENING))
            return node;
    return NULL;
}

/* Vertical slides come first, as in the course's sample answers. */
static int precedence(const struct node *node)
{
    const unsigned slides = node->last_slides;
    return slides & 1U << UP ? 0 : slides & 1U << DOWN ? 1 : slides & 1U << RIGHT ? 2 : 3;
}

const struct node *answer_key_main(const struct tree *tree, const struct question *question)
{
    const struct node *chosen = NULL;
    for (const struct node *node = NULL; (node = answer_key_next(tree, question, node));)
        if (!chosen || precedence(node) < precedence(chosen))
            chosen = node;
    return chosen;
}

uint64_t answer_key_offset(const struct tree *tree, const struct node *node, enum value_basis value_basis)
{
    const struct position position = solver_state_position(&node->state);
    return value_basis == BASIS_FINAL ? position_score(tree->rules, &position) : 0;
}

void answer_key_write(struct strbuf *out, const struct tree *tree, const struct node *node, uint32_t span,
                      enum value_basis value_basis)
{
    if (!node) {
        strbuf_add_text(out, "-1");
        return;
    }
    const uint64_t offset = answer_key_offset(tree, node, value_basis);
    const double expected = node->expected + (double)offset;
    if (tree_has_spans(tree))
        strbuf_printf(out, "%" PRIu64 " ", tree_spans(tree, node)[span].worst + offset);
    /* The course prints ten digits. From a million up, it takes more to stay well within the tolerance. */
    strbuf_printf(out, "%.*g", expected < 1e6 ? 10 : 14, expected);
    if (tree_has_spans(tree))
        strbuf_printf(out, " %" PRIu64, tree_spans(tree, node)[span].best + offset);
}

void answer_key_write_last_slides(struct strbuf *out, const struct node *node)
{
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (node->last_slides >> direction & 1)
            strbuf_add_char(out, DIRECTION_LETTERS[direction]);
}

void answer_key_write_all(struct strbuf *out, const struct tree *tree, const struct question *question,
                          enum value_basis value_basis, size_t most)
{
    const struct node *node = answer_key_next(tree, question, NULL);
    const bool labelled = node && question->after && answer_key_next(tree, question, node);
    if (!node)
        answer_key_write(out, tree, NULL, 0, value_basis);
    for (size_t written = 0; node; node = answer_key_next(tree, question, node)) {
        for (uint32_t span = 0; span < (tree_has_spans(tree) ? node->span_count : 1); span++) {
            strbuf_add_text(out, written ? " or " : "");
            if (written++ == most) {
                strbuf_add_text(out, "...");
                return;
            }
            answer_key_write(out, tree, node, span, value_basis);
            if (labelled) {
                strbuf_add_text(out, " (after ");
                answer_key_write_last_slides(out, node);
                strbuf_add_char(out, ')');
            }
        }
    }
}

/* The margin lets a difference of exactly the tolerance pass, however it rounds. */
static bool close_to(double given, double right)
{
    return fabs(given - right) <= ANSWER_TOLERANCE * (1 + 1e-6);
}

static enum answer_fault check_node(const struct tree *tree, const struct node *node, const double *values,
                                    enum value_basis value_basis)
{
    const double offset = (double)answer_key_offset(tree, node, value_basis);
    const double given = values[tree_has_spans(tree)], right = node->expected + offset;
    if (!close_to(given, right))
        return fabs(given - right) <= 5e-6 * right ? ANSWER_FAULT_DIGITS : ANSWER_FAULT_VALUE;
    if (!tree_has_spans(tree))
        return ANSWER_FAULT_NONE;
    const struct span *spans = tree_spans(tree, node);
    for (uint32_t i = 0; i < node->span_count; i++)
        if (close_to(values[0], spans[i].worst + offset) && close_to(values[2], spans[i].best + offset))
            return ANSWER_FAULT_NONE;
    return ANSWER_FAULT_SPAN;
}

enum answer_fault answer_key_check(const struct tree *tree, const struct question *question,
                                   const struct answer *answer, enum value_basis value_basis)
{
    const struct node *node = answer_key_next(tree, question, NULL);
    if (answer->count == 1 && close_to(answer->value[0], -1))
        return node ? ANSWER_FAULT_REACHABLE : ANSWER_FAULT_NONE;
    if (answer->count != (tree_has_spans(tree) ? ANSWER_VALUES : 1))
        return ANSWER_FAULT_FORM;
    enum answer_fault nearest = ANSWER_FAULT_UNREACHABLE;
    for (; node && nearest != ANSWER_FAULT_NONE; node = answer_key_next(tree, question, node)) {
        const enum answer_fault answer_fault = check_node(tree, node, answer->value, value_basis);
        nearest = answer_fault < nearest ? answer_fault : nearest;
    }
    return nearest;
}
