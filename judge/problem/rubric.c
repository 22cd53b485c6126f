#include "judge/problem/rubric.h"

#include <math.h>

#define POINTS_LIMIT 1e9

/* A formula is a string, or a plain number from 0 to `max`. */
static bool read_formula(const cJSON *json, const char *key, double max, const struct formula_scope *scope,
                         struct formula **formula, struct error *error)
{
    if (!json_require(json, key, error))
        return false;
    const char *text = cJSON_GetStringValue(json_get(json, key));
    char digits[32];
    if (!text) {
        double number = 0;
        if (!json_get_number(json, key, 0, max, &number, error))
            return error_set(error, "\"%s\": must be a formula in double quotes, or a number from 0 to %.0f",
                             key, max);
        snprintf(digits, sizeof digits, "%.15g", number);
        text = digits;
    }
    *formula = formula_parse(text, scope, error);
    return *formula || error_prefix(error, "\"%s\"", key);
}

/* Also checks the description, which only the statement shows. */
static bool read_name(const cJSON *json, char name[RUBRIC_NAME_SIZE], struct error *error)
{
    const char *text = "", *description;
    if (!json_require(json, "name", error) || !json_get_string(json, "name", &text, error) ||
        !json_get_string(json, "description", &description, error))
        return false;
    if (!*text || strlen(text) >= RUBRIC_NAME_SIZE)
        return error_set(error, "\"name\": must have 1 to %d bytes", RUBRIC_NAME_SIZE - 1);
    memcpy(name, text, strlen(text) + 1);
    return true;
}

/* Names become the columns of a class's table. */
static bool check_unique(const struct rubric *rubric, const char *name, struct error *error)
{
    size_t uses = 0;
    for (size_t i = 0; i < rubric->criterion_count; i++)
        uses += strcmp(rubric->criteria[i].name, name) == 0;
    for (size_t i = 0; i < rubric->penalty_count; i++)
        uses += strcmp(rubric->penalties[i].name, name) == 0;
    return uses == 1 ||
           error_set(error, "\"name\": an earlier entry has the same name; give each a different one");
}

static bool check_no_formula(const cJSON *json, const char *key, struct error *error)
{
    return !json_get(json, key) ||
           error_set(error, "\"%s\": remove it, because staff give the mark of a \"by_hand\" entry", key);
}

static bool read_criterion(const cJSON *json, const struct formula_scope *scope, struct rubric *rubric,
                           struct error *error)
{
    struct criterion *criterion = &rubric->criteria[rubric->criterion_count++];
    criterion->max = INFINITY;
    if (!json_check_keys(
            json, (const char *const[]){"name", "description", "points", "max", "bonus", "by_hand", NULL},
            error) ||
        !read_name(json, criterion->name, error) || !check_unique(rubric, criterion->name, error) ||
        !json_get_bool(json, "bonus", &criterion->bonus, error) ||
        !json_get_number(json, "max", 0, POINTS_LIMIT, &criterion->max, error) ||
        !json_get_bool(json, "by_hand", &criterion->by_hand, error))
        return false;
    if (criterion->by_hand)
        return check_no_formula(json, "points", error) && json_require(json, "max", error);
    if (!read_formula(json, "points", POINTS_LIMIT, scope, &criterion->points, error))
        return false;
    return criterion->bonus || isfinite(criterion->max) ||
           error_set(error, "the key \"max\" is missing; only a criterion with \"bonus\": true needs none");
}

static bool read_penalty(const cJSON *json, const struct formula_scope *scope, struct rubric *rubric,
                         struct error *error)
{
    struct penalty *penalty = &rubric->penalties[rubric->penalty_count++];
    penalty->max = 100;
    if (!json_check_keys(
            json, (const char *const[]){"name", "description", "when", "percent", "by_hand", "max", NULL},
            error) ||
        !read_name(json, penalty->name, error) || !check_unique(rubric, penalty->name, error) ||
        !json_get_bool(json, "by_hand", &penalty->by_hand, error))
        return false;
    if (penalty->by_hand)
        return check_no_formula(json, "when", error) && check_no_formula(json, "percent", error) &&
               json_get_number(json, "max", 0, 100, &penalty->max, error);
    if (json_get(json, "max"))
        return error_set(error, "\"max\": only a penalty with \"by_hand\": true can have one");
    return read_formula(json, "when", 1, scope, &penalty->when, error) &&
           read_formula(json, "percent", 100, scope, &penalty->percent, error);
}

typedef bool line_reader(const cJSON *, const struct formula_scope *, struct rubric *, struct error *);

static bool read_lines(const cJSON *json, const char *key, line_reader *read_line,
                       const struct formula_scope *scope, struct rubric *rubric, struct error *error)
{
    const cJSON *list = json_get(json, key);
    if (!list)
        return true;
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) > RUBRIC_LINE_LIMIT)
        return error_set(error, "\"%s\": must be a list, in [ ], of at most %d", key, RUBRIC_LINE_LIMIT);
    int number = 1;
    for (const cJSON *line = list->child; line; line = line->next, number++) {
        if (read_line(line, scope, rubric, error))
            continue;
        const char *name = cJSON_GetStringValue(json_get(line, "name"));
        return name ? error_prefix(error, "\"%s\": item %d (%.80s)", key, number, name)
                    : error_prefix(error, "\"%s\": item %d", key, number);
    }
    return true;
}

bool rubric_from_json(const cJSON *json, const struct formula_scope *scope, struct rubric *rubric,
                      struct error *error)
{
    static const char *const keys[] = {"$schema", "format", "criteria", "penalties", "cap", NULL};
    *rubric = (struct rubric){.cap = INFINITY};
    return json_check_keys(json, keys, error) && json_check_format(json, RUBRIC_FORMAT, error) &&
           json_require(json, "criteria", error) &&
           read_lines(json, "criteria", read_criterion, scope, rubric, error) &&
           (rubric->criterion_count || error_set(error, "\"criteria\": needs at least one")) &&
           read_lines(json, "penalties", read_penalty, scope, rubric, error) &&
           json_get_number(json, "cap", 0, POINTS_LIMIT, &rubric->cap, error);
}

void rubric_free(struct rubric *rubric)
{
    for (size_t i = 0; i < rubric->criterion_count; i++)
        free(rubric->criteria[i].points);
    for (size_t i = 0; i < rubric->penalty_count; i++) {
        free(rubric->penalties[i].when);
        free(rubric->penalties[i].percent);
    }
    rubric->criterion_count = rubric->penalty_count = 0;
}

void rubric_zero(const struct rubric *rubric, struct marks *marks)
{
    *marks = (struct marks){.criterion_count = rubric->criterion_count};
    for (size_t i = 0; i < rubric->criterion_count; i++) {
        const struct criterion *criterion = &rubric->criteria[i];
        marks->criteria[i] = (struct mark){.max = criterion->max,
                                           .bonus = criterion->bonus,
                                           .by_hand = criterion->by_hand,
                                           .unmarked = criterion->by_hand};
        memcpy(marks->criteria[i].name, criterion->name, RUBRIC_NAME_SIZE);
        marks->full += criterion->bonus ? 0 : criterion->max;
    }
    marks->full = fmin(marks->full, rubric->cap);
}

size_t rubric_hand_entries(const struct rubric *rubric, struct hand_entry entries[RUBRIC_HAND_LIMIT])
{
    size_t count = 0;
    for (size_t i = 0; i < rubric->criterion_count; i++)
        if (rubric->criteria[i].by_hand)
            entries[count++] = (struct hand_entry){rubric->criteria[i].name, rubric->criteria[i].max, false};
    for (size_t i = 0; i < rubric->penalty_count; i++)
        if (rubric->penalties[i].by_hand)
            entries[count++] = (struct hand_entry){rubric->penalties[i].name, rubric->penalties[i].max, true};
    return count;
}

bool marks_pending(const struct marks *marks)
{
    for (size_t i = 0; i < marks->criterion_count; i++)
        if (marks->criteria[i].unmarked)
            return true;
    return false;
}

/* Whether the run lacks a metric that the formula uses; the mark then names it. */
static bool lacks(const struct metrics *metrics, const struct formula *formula, struct mark *mark)
{
    const char *lacking = formula_lacks(formula, metrics);
    if (lacking)
        snprintf(mark->unmeasured, sizeof mark->unmeasured, "%s", lacking);
    return lacking;
}

static bool evaluate(const struct formula *formula, const struct metrics *metrics, const char *name,
                     double *value, struct error *error)
{
    *value = formula_evaluate(formula, metrics);
    return !isnan(*value) || error_set(error, "the rubric's \"%s\" gives no number for this run: %s", name,
                                       formula_text(formula));
}

static double hold(double value, double max)
{
    return value > 0 ? fmin(value, max) : 0;
}

static bool apply_criterion(const struct criterion *criterion, const struct metrics *metrics,
                            struct mark *mark, struct error *error)
{
    double points;
    if (lacks(metrics, criterion->points, mark))
        return true;
    if (!evaluate(criterion->points, metrics, criterion->name, &points, error))
        return false;
    mark->points = hold(points, criterion->max);
    return mark->points <= POINTS_LIMIT ||
           error_set(error, "the rubric's \"%s\" gives infinite points for this run; give it a \"max\"",
                     criterion->name);
}

/* False if staff have given none. */
static bool find_hand_mark(const cJSON *hand_marks, const char *name, double max, double *value)
{
    const cJSON *given = json_get(hand_marks, name);
    *value = cJSON_IsNumber(given) ? hold(given->valuedouble, max) : 0;
    return cJSON_IsNumber(given);
}

static unsigned penalty_uses(const struct penalty *penalty)
{
    return penalty->by_hand ? 0 : formula_uses(penalty->when) | formula_uses(penalty->percent);
}

/*
 * Such a penalty leaves the points that were given by hand alone. Otherwise a slow program could get a lower
 * grade than one that crashes.
 */
static bool measures_program(const struct penalty *penalty)
{
    return penalty_uses(penalty) & ~METRIC_BIT(METRIC_DAYS_LATE);
}

/* `by_hand` is the part of the grade that is left of the points given by hand. */
static bool apply_penalty(const struct penalty *penalty, const struct metrics *metrics,
                          const cJSON *hand_marks, struct marks *marks, double *by_hand, struct error *error)
{
    struct mark mark = {.by_hand = penalty->by_hand};
    memcpy(mark.name, penalty->name, RUBRIC_NAME_SIZE);
    if (penalty->by_hand) {
        if (!find_hand_mark(hand_marks, penalty->name, penalty->max, &mark.percent) || !mark.percent)
            return true;
    } else if (!lacks(metrics, penalty->when, &mark) && !lacks(metrics, penalty->percent, &mark)) {
        double applies, percent;
        if (!evaluate(penalty->when, metrics, penalty->name, &applies, error))
            return false;
        if (!formula_is_true(applies))
            return true;
        if (!evaluate(penalty->percent, metrics, penalty->name, &percent, error))
            return false;
        mark.percent = hold(percent, 100);
    }
    const double spared = measures_program(penalty) ? *by_hand : 0;
    mark.points = hold(marks->grade - spared, INFINITY) * mark.percent / 100;
    marks->grade = hold(marks->grade - mark.points, INFINITY);
    *by_hand -= (*by_hand - spared) * mark.percent / 100;
    marks->penalties[marks->penalty_count++] = mark;
    return true;
}

bool rubric_apply_marked(const struct rubric *rubric, const struct metrics *metrics, bool accepted,
                         const cJSON *hand_marks, struct marks *marks, struct error *error)
{
    double by_hand = 0;
    rubric_zero(rubric, marks);
    for (size_t i = 0; i < rubric->criterion_count; i++) {
        struct mark *mark = &marks->criteria[i];
        if (mark->by_hand) {
            mark->unmarked = !find_hand_mark(hand_marks, mark->name, mark->max, &mark->points);
            by_hand += mark->points;
        } else if (accepted && !apply_criterion(&rubric->criteria[i], metrics, mark, error)) {
            return false;
        }
        marks->grade += mark->points;
    }
    marks->capped = hold(marks->grade - rubric->cap, INFINITY);
    marks->grade = fmin(marks->grade, rubric->cap);
    by_hand = fmin(by_hand, rubric->cap);
    for (size_t i = 0; i < rubric->penalty_count; i++) {
        const struct penalty *penalty = &rubric->penalties[i];
        if ((accepted || (by_hand > 0 && !measures_program(penalty))) &&
            !apply_penalty(penalty, metrics, hand_marks, marks, &by_hand, error))
            return false;
    }
    marks->grade = formula_round(marks->grade, 2);
    return true;
}

bool rubric_apply(const struct rubric *rubric, const struct metrics *metrics, struct marks *marks,
                  struct error *error)
{
    return rubric_apply_marked(rubric, metrics, true, NULL, marks, error);
}

size_t rubric_formulas(const struct rubric *rubric, const struct formula *formulas[RUBRIC_FORMULA_LIMIT])
{
    size_t count = 0;
    for (size_t i = 0; i < rubric->criterion_count; i++)
        if (!rubric->criteria[i].by_hand)
            formulas[count++] = rubric->criteria[i].points;
    for (size_t i = 0; i < rubric->penalty_count; i++) {
        if (rubric->penalties[i].by_hand)
            continue;
        formulas[count++] = rubric->penalties[i].when;
        formulas[count++] = rubric->penalties[i].percent;
    }
    return count;
}

unsigned rubric_uses(const struct rubric *rubric)
{
    const struct formula *formulas[RUBRIC_FORMULA_LIMIT];
    unsigned uses = 0;
    for (size_t i = rubric_formulas(rubric, formulas); i--;)
        uses |= formula_uses(formulas[i]);
    return uses;
}
