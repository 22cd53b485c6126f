#include "judge/author/template.h"

#include <inttypes.h>
#include <stdarg.h>

void template_vars_free(struct template_vars *vars)
{
    string_list_free(&vars->pairs);
}

void template_set_flag(struct template_vars *vars, const char *name, bool holds)
{
    template_set_value(vars, name, "%s", holds ? "1" : "");
}

void template_set_value(struct template_vars *vars, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    const bool made = vasprintf(&text, format, arguments) >= 0;
    va_end(arguments);
    string_list_add(&vars->pairs, name);
    string_list_add(&vars->pairs, made ? text : "");
    vars->pairs.failed |= !made;
    if (made)
        free(text);
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* "tiles" and "amounts" are lists for source code. Odds are cut to the smallest whole numbers. */
static void add_supply(struct template_vars *vars, const struct rules *rules)
{
    const struct rule_spec *spec = &rules->spec;
    const bool cycle = spec->draw == DRAW_CYCLE;
    AUTO_STRBUF struct strbuf tiles = {0};
    AUTO_STRBUF struct strbuf amounts = {0};
    uint32_t divisor = spec->draw != DRAW_ODDS, total = 0;
    for (int kind = 0; kind < rules->kinds; kind++)
        divisor = common_divisor(divisor, spec->amount[rules->kind_tile[kind]]);
    for (int i = 0; i < (cycle ? rules->states : rules->kinds); i++) {
        const int tile = cycle ? spec->cycle[i] : rules->kind_tile[i];
        const uint32_t amount = cycle || !divisor ? 1 : spec->amount[tile] / divisor;
        strbuf_printf(&tiles, "%s%d", i ? ", " : "", tile);
        strbuf_printf(&amounts, "%s%" PRIu32, i ? ", " : "", amount);
        total += amount;
    }
    vars->pairs.failed |= tiles.failed || amounts.failed;
    template_set_value(vars, "tiles", "%s", strbuf_text(&tiles));
    template_set_value(vars, "amounts", "%s", strbuf_text(&amounts));
    template_set_value(vars, "total", "%" PRIu32, total);
    template_set_value(vars, "kinds", "%d", rules->kinds);
}

static void add_choice(struct template_vars *vars, const char *const *names, int chosen)
{
    for (int i = 0; names[i]; i++)
        template_set_flag(vars, names[i], i == chosen);
}

void template_set_game(struct template_vars *vars, const struct kind *kind, const struct rules *rules)
{
    const struct rule_spec *spec = &rules->spec;
    for (const struct kind *const *other = kind_table; *other; other++)
        template_set_flag(vars, (*other)->templates, strcmp((*other)->templates, kind->templates) == 0);
    add_choice(vars, game_names, spec->game);
    add_choice(vars, (const char *const[]){"odds", "bag", "cycle", NULL}, spec->draw);
    add_choice(vars, (const char *const[]){"anywhere", "opposite-edge", "moved-line", NULL}, spec->landing);
    add_choice(vars, (const char *const[]){"merge-score", "threes-score", "tile-sum", NULL}, spec->scoring);
    template_set_flag(vars, "own-checker", kind->hidden_folder);
    template_set_flag(vars, "writes-rules", kind->writes_rules);
    template_set_flag(vars, "placer", kind->places_tiles);
    template_set_flag(vars, "player", kind->slides);
    template_set_flag(vars, "plays-games", kind_plays_games(kind));
    template_set_flag(vars, "writes-log", kind_writes_log(kind));
    template_set_flag(vars, "refereed", kind->refereed);
    template_set_flag(vars, "chooses-tiles", kind->places_tiles && spec->chooser == CHOOSER_ADVERSARY);
    template_set_flag(vars, "bonus", spec->bonus != BONUS_NONE);
    template_set_flag(vars, "capped", spec->bonus == BONUS_CAPPED);
    template_set_value(vars, "kind", "%s", kind->name);
    template_set_value(vars, "unit", "%s", kind->unit);
    template_set_value(vars, "rules", "%s", spec->name);
    template_set_value(vars, "rows", "%d", spec->rows);
    template_set_value(vars, "columns", "%d", spec->columns);
    template_set_value(vars, "opening", "%d", spec->opening);
    template_set_value(vars, "top_tile", "%d", game_top_tile(spec->game));
    add_supply(vars, rules);
}

static const char *look_up(const struct template_vars *vars, const char *name, size_t length,
                           struct error *error)
{
    for (size_t i = 0; i + 1 < vars->pairs.count; i += 2)
        if (strncmp(vars->pairs.item[i], name, length) == 0 && !vars->pairs.item[i][length])
            return vars->pairs.item[i + 1];
    error_format(error, "its template names \"%.*s\", which is unknown", (int)length, name);
    return NULL;
}

/* The condition ends with its line. */
static bool evaluate_condition(const struct template_vars *vars, const char *condition, bool *holds,
                               struct error *error)
{
    *holds = false;
    for (size_t length; (length = strcspn(condition, " \n"));
         condition += length + (condition[length] == ' ')) {
        const bool negated = *condition == '!';
        const char *text = look_up(vars, condition + negated, length - negated, error);
        if (!text)
            return false;
        *holds |= !*text == negated;
    }
    return true;
}

static bool fill_line(const struct template_vars *vars, const char *line, const char *end, struct strbuf *out,
                      struct error *error)
{
    for (const char *mark; (mark = memmem(line, end - line, "@{", 2));) {
        const size_t length = strcspn(mark + 2, "}\n");
        const char *text = look_up(vars, mark + 2, length, error);
        if (!text)
            return false;
        strbuf_add(out, line, mark - line);
        strbuf_add_text(out, text);
        line = mark + 2 + length + (mark[2 + length] == '}');
    }
    strbuf_add(out, line, end - line);
    return true;
}

static bool fill(const struct template_vars *vars, const char *text, struct strbuf *out, struct error *error)
{
    uint64_t failing = 0; /* a bit for each open "@if", the innermost lowest */
    for (const char *end; *text; text = end) {
        end = strchrnul(text, '\n');
        end += *end == '\n';
        const size_t before = out->length;
        bool holds;
        if (strncmp(text, "@if ", 4) == 0) {
            if (!evaluate_condition(vars, text + 4, &holds, error))
                return false;
            failing = failing << 1 | !holds;
        } else if (strncmp(text, "@else\n", 6) == 0) {
            failing ^= 1;
        } else if (strncmp(text, "@end\n", 5) == 0) {
            failing >>= 1;
        } else if (!fill_line(vars, text, end, out, error)) {
            return false;
        } else if (failing) {
            strbuf_set_length(out, before);
        }
    }
    return !out->failed || error_no_memory(error);
}

bool template_write(const struct template_file *files, const struct template_vars *vars,
                    struct bundle *bundle, struct error *error)
{
    if (vars->pairs.failed)
        return error_no_memory(error);
    for (; files->path; files++) {
        bool wanted = true;
        if (files->when && !evaluate_condition(vars, files->when, &wanted, error))
            return error_prefix(error, "%s", files->path);
        if (!wanted)
            continue;
        struct bundle_file *file = bundle_add(bundle, files->path, error);
        if (!file || !fill(vars, files->text, &file->content, error))
            return error_prefix(error, "%s", files->path);
    }
    return true;
}
