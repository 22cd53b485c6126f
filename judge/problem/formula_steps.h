/* What the parser hands to the evaluator: steps for a stack machine. */
#pragma once

#include "judge/problem/formula.h"

enum operation {
    OP_NUMBER,
    OP_METRIC,
    OP_NAMED,
    OP_TABLE, /* a metric that takes an argument */
    OP_NEGATE,
    OP_NOT,
    OP_CEIL,
    OP_FLOOR,
    OP_LOG2,
    OP_EXP,
    OP_ROUND,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_MIN,
    OP_MAX,
    OP_CLAMP,
    OP_IF,
};

/* Takes `operands` values off the stack and puts one back. */
struct step {
    enum operation operation;
    int operands;
    double constant;             /* the number, the metric, or the argument of `table` */
    char name[METRIC_NAME_SIZE]; /* of a named metric */
    enum metric table;
};

struct formula {
    char text[FORMULA_LENGTH_LIMIT + 1];
    enum game game;
    unsigned uses;
    int count;
    struct step steps[]; /* at most one for each byte of the text */
};
