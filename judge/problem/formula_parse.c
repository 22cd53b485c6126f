/* Precedence climbing over the text, straight to steps. */
#include "judge/problem/formula_steps.h"

#include <ctype.h>
#include <math.h>

#include "validator/support/suggest.h"
#include "validator/support/text.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum precedence {
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_POWER,
};

/* A longer spelling comes before its prefix. */
static const struct infix {
    const char *spelling;
    enum precedence precedence;
    enum operation operation;
} infixes[] = {
    {"or", BINDS_OR, OP_OR},
    {"and", BINDS_AND, OP_AND},
    {"<=", BINDS_COMPARISON, OP_AT_MOST},
    {">=", BINDS_COMPARISON, OP_AT_LEAST},
    {"==", BINDS_COMPARISON, OP_EQUAL},
    {"!=", BINDS_COMPARISON, OP_UNEQUAL},
    {"<", BINDS_COMPARISON, OP_LESS},
    {">", BINDS_COMPARISON, OP_GREATER},
    {"+", BINDS_SUM, OP_ADD},
    {"-", BINDS_SUM, OP_SUBTRACT},
    {"*", BINDS_PRODUCT, OP_MULTIPLY},
    {"/", BINDS_PRODUCT, OP_DIVIDE},
    {"^", BINDS_POWER, OP_POWER},
};

static const struct function {
    const char *name, *form;
    enum operation operation;
    int fewest, most;
} functions[] = {
    {"if", "if(condition, then, else)", OP_IF, 3, 3},
    {"min", "min(a, b, ...)", OP_MIN, 2, FORMULA_LENGTH_LIMIT},
    {"max", "max(a, b, ...)", OP_MAX, 2, FORMULA_LENGTH_LIMIT},
    {"clamp", "clamp(x, low, high)", OP_CLAMP, 3, 3},
    {"ceil", "ceil(x)", OP_CEIL, 1, 1},
    {"floor", "floor(x)", OP_FLOOR, 1, 1},
    {"round", "round(x) or round(x, digits)", OP_ROUND, 1, 2},
    {"log2", "log2(x)", OP_LOG2, 1, 1},
    {"exp", "exp(x)", OP_EXP, 1, 1},
};

/* Habits from other languages. */
static const char *const misspellings[][2] = {
    {"&&", "and"}, {"||", "or"}, {"**", "^"}, {"=<", "<="}, {"=>", ">="}, {"<>", "!="},
};

struct parser {
    struct formula *formula;
    const char *at;
    int depth;
    const struct formula_scope *scope;
    struct error *error;
};

static bool parse_expression(struct parser *parser, enum precedence weakest);

/* Puts the column in front of the error that has been set. All before a mistake is ASCII. */
static bool place(const struct parser *parser, const char *at)
{
    return error_prefix(parser->error, "column %d", (int)(at - parser->formula->text) + 1);
}

#define fail_at(parser, at, ...) (error_format((parser)->error, __VA_ARGS__), place(parser, at))

static const char *peek(struct parser *parser)
{
    return parser->at += strspn(parser->at, " \t\r\n");
}

static bool sees(struct parser *parser, const char *token)
{
    const size_t length = strlen(token);
    return strncmp(peek(parser), token, length) == 0 &&
           (!isalpha((unsigned char)*token) || strspn(parser->at, NAME_CHARACTERS) == length);
}

static bool takes(struct parser *parser, const char *token)
{
    const bool seen = sees(parser, token);
    parser->at += seen ? strlen(token) : 0;
    return seen;
}

static bool expected(struct parser *parser, const char *what)
{
    const char *at = peek(parser);
    if (!*at)
        return fail_at(parser, at, "the formula ends where %s was expected", what);
    uint32_t character;
    const size_t word = strspn(at, NAME_CHARACTERS);
    const char *advice = *at == '=' ? "; compare with \"==\"" : *at == '!' ? "; write \"not\"" : "";
    return fail_at(parser, at, "found \"%.*s\" where %s was expected%s",
                   (int)(word ? word : text_decode(at, strlen(at), &character)), at, what, advice);
}

static bool emit(struct parser *parser, enum operation operation, int operands, double constant)
{
    parser->formula->steps[parser->formula->count++] =
        (struct step){operation, operands, .constant = constant};
    return true;
}

/* Decimal only, whatever else strtod would take. */
static bool read_number(struct parser *parser, double *number)
{
    const char *start = peek(parser);
    char *end;
    *number = strtod(start, &end);
    const size_t length = end - start;
    if (!length || !(isdigit((unsigned char)*start) || *start == '.') ||
        strspn(start, "0123456789.eE+-") < length)
        return expected(parser, "a number");
    parser->at = end;
    return isfinite(*number) || fail_at(parser, start, "this number is too large");
}

static bool close_table(struct parser *parser, enum metric table, double argument)
{
    if (!takes(parser, ")"))
        return expected(parser, "\")\"");
    emit(parser, OP_TABLE, 0, argument);
    parser->formula->steps[parser->formula->count - 1].table = table;
    return true;
}

static bool parse_reach_score(struct parser *parser)
{
    double score;
    if (!takes(parser, "("))
        return fail_at(parser, parser->at, "reach_score takes a score, as in reach_score(20000)");
    return read_number(parser, &score) && close_table(parser, METRIC_REACH_SCORE, score);
}

static bool parse_mean_best(struct parser *parser, enum metric metric)
{
    const char *name = metric_names[metric];
    double games;
    if (!takes(parser, "("))
        return fail_at(parser, parser->at, "%s takes a number of games, as in %s(5)", name, name);
    const char *start = peek(parser);
    if (!read_number(parser, &games))
        return false;
    if (games < 1 || games > BEST_GAME_LIMIT || games != floor(games))
        return fail_at(parser, start, "%s takes a whole number of games from 1 to %d", name, BEST_GAME_LIMIT);
    return close_table(parser, metric, games);
}

static bool parse_reach(struct parser *parser)
{
    double face;
    if (!takes(parser, "("))
        return fail_at(parser, parser->at, "reach takes a tile, as in reach(%d)",
                       (int)game_face(parser->scope->game, 10));
    const char *start = peek(parser);
    if (!read_number(parser, &face))
        return false;
    const enum game game = parser->scope->game;
    int nearest = 1;
    for (int tile = 2; tile <= game_top_tile(game); tile++)
        if (fabs((double)game_face(game, tile) - face) < fabs((double)game_face(game, nearest) - face))
            nearest = tile;
    if ((double)game_face(game, nearest) != face)
        return fail_at(parser, start, "%s has no tile %.15g; did you mean %d?", game_names[game], face,
                       (int)game_face(game, nearest));
    return close_table(parser, METRIC_REACH, face);
}

static bool parse_call(struct parser *parser, const struct function *function, const char *start)
{
    int operands = 0;
    if (takes(parser, "(") && !sees(parser, ")")) {
        do {
            if (!parse_expression(parser, BINDS_OR))
                return false;
            operands++;
        } while (takes(parser, ","));
        if (!takes(parser, ")"))
            return expected(parser, "\",\" or \")\"");
    }
    if (operands < function->fewest || operands > function->most)
        return fail_at(parser, start, "%s is written %s", function->name, function->form);
    return emit(parser, function->operation, operands, 0);
}

static bool unknown_name(struct parser *parser, const char *name, const char *start)
{
    const bool call = sees(parser, "(");
    const char *names[METRICS + NAMED_METRIC_LIMIT + COUNT_OF(functions) + 1] = {0};
    size_t count = 0;
    for (int metric = 0; metric < METRICS; metric++)
        if (!parser->scope->missing[metric] && call == (metric >= METRIC_REACH))
            names[count++] = metric_names[metric];
    for (int i = 0; !call && i < parser->scope->named.count; i++)
        names[count++] = parser->scope->named.item[i].name;
    for (size_t i = 0; call && i < COUNT_OF(functions); i++)
        names[count++] = functions[i].name;
    suggest_error(parser->error, call ? "function" : "name", name, names);
    return place(parser, start);
}

static bool emit_named(struct parser *parser, const char *name)
{
    struct formula *formula = parser->formula;
    formula->uses |= METRICS_NAMED;
    emit(parser, OP_NAMED, 0, 0);
    snprintf(formula->steps[formula->count - 1].name, METRIC_NAME_SIZE, "%.*s", METRIC_NAME_SIZE - 1, name);
    return true;
}

static bool parse_name(struct parser *parser)
{
    const char *start = parser->at;
    parser->at += strspn(start, NAME_CHARACTERS);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(parser->at - start), start);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return parse_call(parser, &functions[i], start);
    const int metric = suggest_find(name, metric_names);
    if (metric < 0 && (parser->scope->any_name || metric_declarations_find(&parser->scope->named, name)))
        return emit_named(parser, name);
    if (metric < 0)
        return unknown_name(parser, name, start);
    if (parser->scope->missing[metric])
        return fail_at(parser, start, "\"%s\" cannot be used here: %s", name, parser->scope->missing[metric]);
    parser->formula->uses |= METRIC_BIT(metric);
    if (metric < METRIC_REACH)
        return emit(parser, OP_METRIC, 0, metric);
    if (metric == METRIC_REACH)
        return parse_reach(parser);
    return metric == METRIC_REACH_SCORE ? parse_reach_score(parser) : parse_mean_best(parser, metric);
}

static bool parse_operand(struct parser *parser)
{
    if (takes(parser, "not"))
        return parse_expression(parser, BINDS_NOT) && emit(parser, OP_NOT, 1, 0);
    if (takes(parser, "-"))
        return parse_expression(parser, BINDS_SIGN) && emit(parser, OP_NEGATE, 1, 0);
    if (takes(parser, "+"))
        return parse_expression(parser, BINDS_SIGN);
    if (takes(parser, "("))
        return parse_expression(parser, BINDS_OR) && (takes(parser, ")") || expected(parser, "\")\""));
    const unsigned char first = *peek(parser);
    double number;
    if (isdigit(first) || first == '.')
        return read_number(parser, &number) && emit(parser, OP_NUMBER, 0, number);
    if (strspn(parser->at, NAME_CHARACTERS) && !sees(parser, "and") && !sees(parser, "or"))
        return parse_name(parser);
    return expected(parser, "a number, a name or \"(\"");
}

static const struct infix *next_infix(struct parser *parser)
{
    for (size_t i = 0; i < COUNT_OF(infixes); i++)
        if (sees(parser, infixes[i].spelling))
            return &infixes[i];
    return NULL;
}

static bool check_spelling(struct parser *parser)
{
    for (size_t i = 0; i < COUNT_OF(misspellings); i++)
        if (sees(parser, misspellings[i][0]))
            return fail_at(parser, parser->at, "write \"%s\" for \"%s\"", misspellings[i][1],
                           misspellings[i][0]);
    return true;
}

static bool parse_expression(struct parser *parser, enum precedence weakest)
{
    if (parser->depth++ > FORMULA_DEPTH_LIMIT)
        return fail_at(parser, peek(parser), "nested more than %d deep", FORMULA_DEPTH_LIMIT);
    if (!parse_operand(parser))
        return false;
    for (bool compared = false; check_spelling(parser);) {
        const struct infix *infix = next_infix(parser);
        if (!infix || infix->precedence < weakest) {
            parser->depth--;
            return true;
        }
        if (compared && infix->precedence == BINDS_COMPARISON)
            return fail_at(parser, parser->at, "comparisons do not chain; write a < b and b < c");
        compared = infix->precedence == BINDS_COMPARISON;
        parser->at += strlen(infix->spelling);
        if (!parse_expression(parser, infix->precedence + (infix->precedence != BINDS_POWER)))
            return false;
        emit(parser, infix->operation, 2, 0);
    }
    return false;
}

struct formula *formula_parse(const char *text, const struct formula_scope *scope, struct error *error)
{
    const size_t length = strlen(text);
    if (length > FORMULA_LENGTH_LIMIT) {
        error_format(error, "the formula is longer than %d characters", FORMULA_LENGTH_LIMIT);
        return NULL;
    }
    AUTO_FREE struct formula *formula = calloc(1, sizeof *formula + length * sizeof *formula->steps);
    if (!formula) {
        (void)error_no_memory(error);
        return NULL;
    }
    memcpy(formula->text, text, length + 1);
    formula->game = scope->game;
    struct parser parser = {.formula = formula, .at = formula->text, .scope = scope, .error = error};
    const bool parsed =
        parse_expression(&parser, BINDS_OR) && (!*peek(&parser) || expected(&parser, "an operator"));
    return parsed ? TAKE(formula) : NULL;
}

bool formula_reserves(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return true;
    return suggest_find(name, metric_names) >= 0 ||
           suggest_find(name, (const char *const[]){"and", "or", "not", NULL}) >= 0;
}

const char *formula_text(const struct formula *formula)
{
    return formula->text;
}

unsigned formula_uses(const struct formula *formula)
{
    return formula->uses;
}
