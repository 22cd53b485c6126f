/* The right answers to a question, and what is wrong with another answer. */
#pragma once

#include "judge/agents/solver/question.h"
#include "judge/agents/solver/tree.h"

#define ANSWER_TOLERANCE 0.001

/* What values count. */
enum value_basis {
    BASIS_TO_GAIN,
    BASIS_FINAL, /* only where answer_key_has_final */
    VALUE_BASES,
};

/* Where merges are scored, a board does not tell the score so far. */
static inline bool answer_key_has_final(const struct rules *rules)
{
    return rules->spec.scoring != SCORING_MERGE;
}

/*
 * The nodes that a question may mean. They differ in what it leaves out: the last slide, and under some rules
 * the content of the bag. Pass NULL for the first, and then the one before; NULL follows the last.
 */
const struct node *answer_key_next(const struct tree *tree, const struct question *question,
                                   const struct node *previous);

/* The one that `tilejudge solve` answers for: its last slide comes first in UDRL. NULL if there is none. */
const struct node *answer_key_main(const struct tree *tree, const struct question *question);

/* What a basis adds to the node's values. */
uint64_t answer_key_offset(const struct tree *tree, const struct node *node, enum value_basis value_basis);

/* Adds what follows "= " for one of a node's spans, or "-1" for NULL. */
void answer_key_write(struct strbuf *out, const struct tree *tree, const struct node *node, uint32_t span,
                      enum value_basis value_basis);
/* Adds the right answers joined by " or ", with the last slides where those matter. Past `most`, "...". */
void answer_key_write_all(struct strbuf *out, const struct tree *tree, const struct question *question,
                          enum value_basis value_basis, size_t most);
/* Adds the letters of the slides that lead to an afterstate. */
void answer_key_write_last_slides(struct strbuf *out, const struct node *node);

/* Of those that concern the values, the nearest miss comes first. */
enum answer_fault {
    ANSWER_FAULT_NONE,
    ANSWER_FAULT_SPAN,   /* the expected value is right, the worst or best is not */
    ANSWER_FAULT_DIGITS, /* right to six digits, which is what C and C++ print unless told otherwise */
    ANSWER_FAULT_VALUE,
    ANSWER_FAULT_REACHABLE,   /* -1 for a position that can be reached */
    ANSWER_FAULT_UNREACHABLE, /* a value for one that cannot */
    ANSWER_FAULT_FORM,        /* not as many numbers as the game asks for */
};

/* Judges the values alone, not the repeated question. */
enum answer_fault answer_key_check(const struct tree *tree, const struct question *question,
                                   const struct answer *answer, enum value_basis value_basis);
