#include "judge/author/template.h"

#include <inttypes.h>
#include <stdarg.h>

void terms_free(struct terms *terms)
{
    string_list_free(&terms->pairs);
}

void terms_add_fact(struct terms *terms, const char *name, bool holds)
{
    terms_add_value(terms, name, "%s", holds ? "1" : "");
}

void terms_add_value(struct terms *terms, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    const bool made = vasprintf(&text, format, arguments) >= 0;
    va_end(arguments);
    string_list_add(&terms->pairs, name);
    string_list_add(&terms->pairs, made ? text : "");
    terms->pairs.failed |= !made;
    if (made)
        free(text);
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* "tiles" and "amounts" are lists for source code. Odds are cut to the smallest whole numbers. */
static void add_supply(struct terms *terms, const struct rules *rules)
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
    terms->pairs.failed |= tiles.failed || amounts.failed;
    terms_add_value(terms, "tiles", "%s", strbuf_text(&tiles));
    terms_add_value(terms, "amounts", "%s", strbuf_text(&amounts));
    terms_add_value(terms, "total", "%" PRIu32, total);
    terms_add_value(terms, "kinds", "%d", rules->kinds);
}

static void add_choice(struct terms *terms, const char *const *names, int chosen)
{
    for (int i = 0; names[i]; i++)
        terms_add_fact(terms, names[i], i == chosen);
}

void terms_add_game(struct terms *terms, const struct kind *kind, const struct rules *rules)
{
    const struct rule_spec *spec = &rules->spec;
    for (const struct kind *const *other = kind_table; *other; other++)
        terms_add_fact(terms, (*other)->templates, strcmp((*other)->templates, kind->templates) == 0);
    add_choice(terms, game_names, spec->game);
    add_choice(terms, (const char *const[]){"odds", "bag", "cycle", NULL}, spec->draw);
    add_choice(terms, (const char *const[]){"anywhere", "opposite-edge", "moved-line", NULL}, spec->landing);
    add_choice(terms, (const char *const[]){"merge-score", "threes-score", "tile-sum", NULL}, spec->scoring);
    terms_add_fact(terms, "placer", kind->places_tiles);
    terms_add_fact(terms, "player", kind->slides);
    terms_add_fact(terms, "plays-games", kind_plays_games(kind));
    terms_add_fact(terms, "writes-log", kind_writes_log(kind));
    terms_add_fact(terms, "refereed", kind->refereed);
    terms_add_fact(terms, "chooses-tiles", kind->places_tiles && spec->chooser == CHOOSER_ADVERSARY);
    terms_add_fact(terms, "bonus", spec->bonus != BONUS_NONE);
    terms_add_fact(terms, "capped", spec->bonus == BONUS_CAPPED);
    terms_add_value(terms, "kind", "%s", kind->name);
    terms_add_value(terms, "rules", "%s", spec->name);
    terms_add_value(terms, "rows", "%d", spec->rows);
    terms_add_value(terms, "columns", "%d", spec->columns);
    terms_add_value(terms, "opening", "%d", spec->opening);
    terms_add_value(terms, "top_tile", "%d", game_top_tile(spec->game));
    add_supply(terms, rules);
}

static const char *look_up(const struct terms *terms, const char *name, size_t length, struct error *error)
{
    for (size_t i = 0; i + 1 < terms->pairs.count; i += 2)
        if (strncmp(terms->pairs.item[i], name, length) == 0 && !terms->pairs.item[i][length])
            return terms->pairs.item[i + 1];
    error_format(error, "its template names \"%.*s\", which is unknown", (int)length, name);
    return NULL;
}

/* The condition ends with its line. */
static bool decide(const struct terms *terms, const char *condition, bool *holds, struct error *error)
{
    *holds = false;
    for (size_t length; (length = strcspn(condition, " \n"));
         condition += length + (condition[length] == ' ')) {
        const bool negated = *condition == '!';
        const char *text = look_up(terms, condition + negated, length - negated, error);
        if (!text)
            return false;
        *holds |= !*text == negated;
    }
    return true;
}

static bool fill_line(const struct terms *terms, const char *line, const char *end, struct strbuf *out,
                      struct error *error)
{
    for (const char *mark; (mark = memmem(line, end - line, "@{", 2));) {
        const size_t length = strcspn(mark + 2, "}\n");
        const char *text = look_up(terms, mark + 2, length, error);
        if (!text)
            return false;
        strbuf_add(out, line, mark - line);
        strbuf_add_text(out, text);
        line = mark + 2 + length + (mark[2 + length] == '}');
    }
    strbuf_add(out, line, end - line);
    return true;
}

static bool fill(const struct terms *terms, const char *text, struct strbuf *out, struct error *error)
{
    uint64_t failing = 0; /* a bit for each open "@if", the innermost lowest */
    for (const char *end; *text; text = end) {
        end = strchrnul(text, '\n');
        end += *end == '\n';
        const size_t before = out->length;
        bool holds;
        if (strncmp(text, "@if ", 4) == 0) {
            if (!decide(terms, text + 4, &holds, error))
                return false;
            failing = failing << 1 | !holds;
        } else if (strncmp(text, "@else\n", 6) == 0) {
            failing ^= 1;
        } else if (strncmp(text, "@end\n", 5) == 0) {
            failing >>= 1;
        } else if (!fill_line(terms, text, end, out, error)) {
            return false;
        } else if (failing) {
            strbuf_set_length(out, before);
        }
    }
    return !out->failed || error_no_memory(error);
}

bool template_write(const struct template_file *files, const struct terms *terms, struct bundle *bundle,
                    struct error *error)
{
    if (terms->pairs.failed)
        return error_no_memory(error);
    for (; files->path; files++) {
        bool wanted = true;
        if (files->when && !decide(terms, files->when, &wanted, error))
            return error_prefix(error, "%s", files->path);
        if (!wanted)
            continue;
        struct bundle_file *file = bundle_add(bundle, files->path, error);
        if (!file || !fill(terms, files->text, &file->content, error))
            return error_prefix(error, "%s", files->path);
    }
    return true;
}
