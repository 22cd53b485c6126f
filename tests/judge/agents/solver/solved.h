/* A rule set with its tree, and questions and answers as text. */
#pragma once

#include "judge/agents/solver/question_generator.h"
#include "tests/support/unit.h"
#include "validator/engine/rules_json.h"

struct solved {
    struct rules *rules;
    struct tree *tree;
};

#define AUTO_SOLVED AUTO(solved_free)

static inline struct solved solved_from(const char *rules_json)
{
    struct error error;
    AUTO_JSON cJSON *json = json_parse(rules_json, strlen(rules_json), &error);
    struct solved solved = {.rules = json ? rules_from_json(json, &error) : NULL};
    solved.tree = solved.rules ? tree_solve(solved.rules, &error) : NULL;
    if (!solved.tree) {
        fail_msg("%s", error.message);
        abort();
    }
    return solved;
}

static inline void solved_free(struct solved *solved)
{
    tree_close(&solved->tree);
    free(solved->rules);
}

/* NULL if legal play never leads to the position. */
static inline const struct node *tree_find(const struct tree *tree, const struct position *position)
{
    const struct solver_state state = solver_state_of(tree->rules, position);
    const struct layer *layer = tree_layer(tree, solver_state_rank(tree->rules, &state));
    return layer ? layer_find(layer, &state) : NULL;
}

static inline enum answer_fault solved_check(const struct solved *solved, const char *question_text,
                                             const char *answer_text, enum value_basis value_basis)
{
    struct question question;
    struct answer answer;
    struct error error;
    assert_true(question_parse(solved->rules, question_text, &question, &error));
    assert_true(answer_parse(solved->rules, answer_text, &answer));
    return answer_key_check(solved->tree, &question, &answer, value_basis);
}
