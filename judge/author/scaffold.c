#include "judge/author/scaffold.h"

#include <inttypes.h>
#include <math.h>

#include "judge/agents/series.h"
#include "judge/author/scaffold_checker.h"
#include "judge/author/slide_templates.h"
#include "validator/engine/rules_json.h"
#include "validator/support/embed.h"
#include "validator/support/format.h"
#include "validator/support/path.h"
#include "validator/support/text.h"

EMBED_FILE(new_problem, "judge/author/assets/new/problem.json.in");
EMBED_FILE(new_rubric, "judge/author/assets/new/rubric.json.in");
EMBED_FILE(new_statement, "judge/author/assets/new/statement.md.in");
EMBED_FILE(new_strong, "judge/author/assets/new/agent.json.in");
EMBED_FILE(new_weak, "judge/author/assets/new/starter.json.in");
EMBED_FILE(new_wrong, "judge/author/assets/new/wrong.json.in");
EMBED_FILE(new_wrong_code, "judge/author/assets/new/wrong.py.in");
EMBED_FILE(problem_schema, "problems/schemas/problem.schema.json");
EMBED_FILE(rules_schema, "problems/schemas/rules.schema.json");
EMBED_FILE(rubric_schema, "problems/schemas/rubric.schema.json");
EMBED_FILE(solution_schema, "problems/schemas/solution.schema.json");

static const struct template_file files[] = {
    {"problem.json", new_problem, "!writes-rules"},
    {"rubric.json", new_rubric, "!writes-rules"},
    {".schemas/problem.schema.json", problem_schema, NULL},
    {".schemas/rules.schema.json", rules_schema, NULL},
    {".schemas/rubric.schema.json", rubric_schema, NULL},
    {".schemas/solution.schema.json", solution_schema, NULL},
    {0},
};

/* For a kind that the judge checks itself. */
static const struct template_file task_files[] = {
    {"statement.md", new_statement, NULL},
    {"solutions/agent/solution.json", new_strong, "refereed"},
    {"solutions/starter/solution.json", new_weak, "!placer"},
    {"solutions/wrong/solution.json", new_wrong, NULL},
    {"solutions/wrong/main.py", new_wrong_code, "!call"},
    {0},
};

/* Quick ones, so that a check takes seconds. */
#define PLAYER "heuristic"
#define ADVERSARY "alphabeta:depth=1"

enum {
    SAMPLE_MOVES = 100000, /* a sample ends once it has this many moves, and SAMPLE_GAMES games */
    SAMPLE_GAMES = 20,
    SAMPLE_GAME_LIMIT = 2000,
};

static bool sample_is_full(const struct summary *sample)
{
    return sample->games >= SAMPLE_GAMES && sample->slides + sample->placements >= SAMPLE_MOVES;
}

static bool add_to_sample(void *context, const struct game_outcome *outcome, const struct strbuf *line,
                          struct error *error)
{
    (void)line, (void)error;
    summary_add(context, outcome);
    return true;
}

/* `adversary` may be NULL. */
static bool measure_mean(const struct rules *rules, const char *player, const char *adversary, double *mean,
                         struct error *error)
{
    AUTO(agent_free) struct agent *slider = agent_new(player, rules, AGENT_PLAYER, error);
    AUTO(agent_free)
    struct agent *placer = adversary ? agent_new(adversary, rules, AGENT_ADVERSARY, error) : NULL;
    if (!slider || (adversary && !placer))
        return false;
    struct summary sample = {0};
    while (!sample_is_full(&sample) && sample.games < SAMPLE_GAME_LIMIT) {
        const struct series series = {rules,
                                      slider,
                                      placer,
                                      .seed = sample.games,
                                      .games = SAMPLE_GAMES,
                                      .finished = add_to_sample,
                                      .context = &sample};
        if (!series_play(&series, error))
            return false;
    }
    *mean = summary_mean_score(&sample);
    return true;
}

static double two_digits(double value)
{
    const double unit = value < 100 ? 1 : pow(10, floor(log10(value)) - 1);
    return fmax(1, round(value / unit) * unit);
}

/* Wide enough for the luck of both the sample and the check. */
static void add_range(struct template_vars *vars, const char *name, double base, double scale, double share)
{
    const double a = base + scale * fmin(1, 0.6 * share), b = base + scale * fmin(1, 1.5 * share + 0.02);
    template_set_value(vars, name, "%.0f, %.0f", floor(fmin(a, b)), ceil(fmax(a, b)));
}

/* A player is measured against the heuristic one, and an adversary against tiles that fall at random. */
static bool fit_rubric(const struct scaffold *scaffold, struct template_vars *vars, struct error *error)
{
    const struct rules *rules = scaffold->rules;
    const struct kind *kind = scaffold->kind;
    const bool graded_by_score = kind_plays_games(kind) && !kind->has_tournaments;
    double high = 0, low = 0;
    if (graded_by_score && !(measure_mean(rules, PLAYER, NULL, &high, error) &&
                             (kind->slides ? measure_mean(rules, "greedy", NULL, &low, error)
                                           : measure_mean(rules, PLAYER, ADVERSARY, &low, error))))
        return false;
    const double target = two_digits(fmax(high, low));
    template_set_value(vars, "target", "%.0f", target);
    template_set_value(vars, "opponent", PLAYER);
    template_set_value(vars, "agent", kind->places_tiles ? ADVERSARY : PLAYER);
    add_range(vars, "starter_range", 50, 50, low / target);
    if (kind->lower_is_better)
        add_range(vars, "agent_range", 100, -100, low / target);
    else
        add_range(vars, "agent_range", 50, 50, high / target);
    return true;
}

static void add_json(struct template_vars *vars, const char *name, cJSON *json)
{
    AUTO_JSON cJSON *own = json;
    AUTO_FREE char *text = own ? cJSON_PrintUnformatted(own) : NULL;
    template_set_value(vars, name, "%s", text ? text : "");
    vars->pairs.failed |= !text;
}

/* A key a line, to be easy to change. */
static void add_rules(struct template_vars *vars, const struct scaffold *scaffold)
{
    AUTO_JSON cJSON *json = rules_to_json(scaffold->rules);
    AUTO_STRBUF struct strbuf text = {0};
    cJSON_DeleteItemFromObject(json, "format");
    for (const cJSON *item = json ? json->child : NULL; item; item = item->next) {
        strbuf_printf(&text, "    \"%s\": ", item->string);
        json_print(&text, item);
        strbuf_add_text(&text, item->next ? ",\n" : "");
    }
    vars->pairs.failed |= !json || text.failed;
    template_set_flag(vars, "builtin", scaffold->builtin);
    template_set_value(vars, "rules_keys", "%s", strbuf_text(&text));
}

/* As in "a 2 (90%) or a 4 (10%)", "4 of 1, 4 of 2 and 4 of 3" and "1, 1, 1, 3". */
static void add_supply_words(struct template_vars *vars, const struct rules *rules)
{
    const struct rule_spec *spec = &rules->spec;
    const int count = spec->draw == DRAW_CYCLE ? rules->states : rules->kinds;
    AUTO_STRBUF struct strbuf text = {0};
    for (int i = 0; i < count; i++) {
        const int tile = spec->draw == DRAW_CYCLE ? spec->cycle[i] : rules->kind_tile[i];
        const uint64_t face = rules_face(rules, tile);
        const char *last = spec->draw == DRAW_ODDS ? " or " : spec->draw == DRAW_BAG ? " and " : ", ";
        strbuf_add_text(&text, format_separator(i, count, last));
        if (spec->draw == DRAW_ODDS)
            strbuf_printf(&text, "%" PRIu64 " (%g%%)", face, 100.0 * spec->amount[tile] / ODDS_SCALE);
        else if (spec->draw == DRAW_BAG)
            strbuf_printf(&text, "%" PRIu32 " tile%s of %" PRIu64, spec->amount[tile],
                          text_plural(spec->amount[tile]), face);
        else
            strbuf_printf(&text, "%" PRIu64, face);
    }
    vars->pairs.failed |= text.failed;
    template_set_value(vars, "supply", "%s", strbuf_text(&text));
}

/* The examples show a board with the first new tile in its top left corner, after a slide to the left. */
static void add_statement_words(struct template_vars *vars, const struct rules *rules)
{
    const int tile = rules->spec.draw == DRAW_CYCLE ? rules->spec.cycle[0] : rules->kind_tile[0];
    struct board before = {0}, after = {0};
    before.cell[1] = after.cell[0] = tile;
    const unsigned landing = board_landing_cells(rules, &before, &after, LEFT);
    char cells[BOARD_CELLS + 1] = "";
    for (int i = 0; i < cells_count(landing); i++)
        cells[i] = BASE36_DIGITS[cells_select(landing, i)];
    template_set_value(vars, "cells", "%s", cells);
    template_set_value(vars, "cell", "%.1s", cells);
    add_supply_words(vars, rules);
    template_set_flag(vars, "winning", rules->spec.winning_tile);
    template_set_value(vars, "winning_tile", "%" PRIu64, rules_face(rules, rules->spec.winning_tile));
    template_set_value(vars, "opening_s", "%s", text_plural(rules->spec.opening));
    template_set_value(vars, "last_cell", "%X", rules->cells - 1);
    template_set_value(vars, "tile", "%c", BASE36_DIGITS[tile]);
    template_set_value(vars, "board", "%c%0*d", BASE36_DIGITS[tile], rules->cells - 1, 0);
    template_set_value(vars, "question", "%d%.*s", tile, 2 * (rules->cells - 1), " 0 0 0 0 0");
}

/* The "call" of problem.json, with every key that an author is likely to change. */
static void write_call(struct strbuf *out, const struct scaffold *scaffold)
{
    const bool hints = rules_have_hints(scaffold->rules);
    const char *function = scaffold->function;
    const char *player = hints ? "\"board\", \"hint\", \"legal\"" : "\"board\", \"legal\"";
    const struct path adversary =
        path_printf("\"board\", \"legal\", \"tiles\"%s", hints ? ", \"hints\"" : "");
    AUTO_JSON cJSON *name = cJSON_CreateString(function);
    strbuf_add_text(out, "{\n    \"function\": ");
    json_print(out, name);
    strbuf_printf(out, ",\n    \"arguments\": [%s],\n    \"board\": \"faces\",\n    \"moves\": \"URDL\"",
                  scaffold->kind->slides ? player : adversary.text);
    if (scaffold->kind->slides && scaffold->kind->places_tiles)
        strbuf_printf(out, ",\n    \"adversary\": {\"function\": \"%.*s.place_tile\", \"arguments\": [%s]}",
                      (int)strcspn(function, ".\"\\"), function, adversary.text);
    strbuf_add_text(out, "\n  }");
}

static bool add_wrong_function(const struct call *call, struct bundle *bundle, struct error *error)
{
    struct bundle_file *file =
        bundle_add(bundle, path_printf("solutions/wrong/%s.py", call->module[CALL_PYTHON]).text, error);
    if (!file)
        return false;
    strbuf_add_text(&file->content, "\"\"\"Wrong: returns nothing.\"\"\"\n");
    for (size_t role = 0; role < COUNT_OF(call->role); role++)
        if (call->role[role].count)
            strbuf_printf(&file->content, "\n\ndef %s(*arguments):\n    pass\n",
                          call->role[role].name[CALL_PYTHON]);
    return !file->content.failed || error_no_memory(error);
}

static bool set_call(const struct scaffold *scaffold, struct template_vars *vars, struct call **call,
                     struct error *error)
{
    AUTO_STRBUF struct strbuf text = {0};
    if (scaffold->function && !scaffold->kind->refereed)
        return error_set(error, "only a problem of kind %s can call a function", kind_names_refereed().text);
    if (scaffold->function) {
        write_call(&text, scaffold);
        AUTO_JSON cJSON *json = json_parse(strbuf_text(&text), text.length, error);
        *call = json ? call_from_json(json, scaffold->kind, scaffold->rules, error) : NULL;
        if (!*call)
            return false;
    }
    template_set_value(vars, "call", "%s", strbuf_text(&text));
    return true;
}

static const struct template_file *files_of_kind(const struct kind *kind)
{
    return kind->hidden_folder  ? scaffold_checker_files
           : kind->writes_rules ? slide_problem_files
                                : task_files;
}

bool scaffold_make(const struct scaffold *scaffold, struct bundle *bundle, struct error *error)
{
    AUTO_TEMPLATE_VARS struct template_vars vars = {0};
    AUTO_STRBUF struct strbuf title = {0};
    AUTO_STRBUF struct strbuf command = {0};
    AUTO_STRING_LIST struct string_list folder = {0};
    text_add_line(&title, scaffold->title);
    if (strspn(strbuf_text(&title), " ") == title.length)
        return error_set(error, "the title is empty");
    if (!kind_check_rules(scaffold->kind, scaffold->rules, error) ||
        (scaffold->kind->check_new_rules && !scaffold->kind->check_new_rules(scaffold->rules, error)))
        return false;
    string_list_add(&folder, scaffold->name);
    string_list_write_command(&command, &folder);
    template_set_game(&vars, scaffold->kind, scaffold->rules);
    template_set_value(&vars, "name", "%s", strbuf_text(&command));
    template_set_value(&vars, "title", "%s", title.data);
    add_json(&vars, "quoted_title", cJSON_CreateString(title.data));
    add_rules(&vars, scaffold);
    add_statement_words(&vars, scaffold->rules);
    AUTO_FREE struct call *call = NULL;
    return set_call(scaffold, &vars, &call, error) && fit_rubric(scaffold, &vars, error) &&
           template_write(files, &vars, bundle, error) &&
           template_write(files_of_kind(scaffold->kind), &vars, bundle, error) &&
           (!call || add_wrong_function(call, bundle, error));
}
