#include "validator/engine/rules_json.h"

#include <inttypes.h>
#include <math.h>

enum {
    RULES_FORMAT = 1
};

static const char *const draw_names[] = {"odds", "bag", "cycle", NULL};
static const char *const bonus_names[] = {"none", "capped", "uncapped", NULL};
static const char *const landing_names[] = {"anywhere", "opposite-edge", "moved-line", NULL};
static const char *const chooser_names[] = {"random", "adversary-cell", "adversary", NULL};
static const char *const scoring_names[] = {"merge", "threes", "tile-sum", NULL};

static bool read_face(enum game game, double face, int *tile, struct error *error)
{
    *tile = face >= 1 && face < 1e9 && face == floor(face) ? game_tile_of_face(game, (uint64_t)face) : 0;
    return *tile || error_set(error,
                              "must be a tile of %s, as it is printed: %" PRIu64 ", %" PRIu64 ", %" PRIu64
                              ", %" PRIu64 " and so on",
                              game_names[game], game_face(game, 1), game_face(game, 2), game_face(game, 3),
                              game_face(game, 4));
}

static bool read_cycle(const cJSON *list, struct rule_spec *spec, struct error *error)
{
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) > CYCLE_LIMIT)
        return error_set(error, "must be a list of up to %d tiles, as in [1, 1, 1, 3]", CYCLE_LIMIT);
    int length = 0, tile;
    for (const cJSON *item = list->child; item; item = item->next) {
        if (!read_face(spec->game, cJSON_GetNumberValue(item), &tile, error))
            return error_prefix(error, "item %d", length + 1);
        spec->cycle[length++] = tile;
    }
    return true;
}

static bool read_amounts(const cJSON *object, struct rule_spec *spec, struct error *error)
{
    if (!cJSON_IsObject(object))
        return error_set(error, "must be an object from tile to %s",
                         spec->draw == DRAW_BAG ? "count, as in {\"1\": 4, \"2\": 4}"
                                                : "chance, as in {\"1\": 0.9, \"2\": 0.1}");
    double sum = 0;
    for (const cJSON *item = object->child; item; item = item->next) {
        const char *face = item->string;
        const bool digits = *face != '0' && !face[strspn(face, "0123456789")];
        int tile, count = 0;
        double chance = 0;
        if (!read_face(spec->game, digits ? strtod(face, NULL) : 0, &tile, error))
            return error_prefix(error, "the key \"%.40s\"", face);
        if (spec->draw == DRAW_BAG ? !json_get_int(object, face, 1, SUPPLY_STATE_LIMIT, &count, error)
                                   : !json_get_number(object, face, 1e-6, 1, &chance, error))
            return false;
        spec->amount[tile] = count ? (uint32_t)count : (uint32_t)lround(chance * ODDS_SCALE);
        sum += chance;
    }
    return spec->draw == DRAW_BAG || fabs(sum - 1) < 1e-5 ||
           error_set(error, "the chances add up to %g, not 1", sum);
}

static bool read_tiles(const cJSON *tiles, struct rule_spec *spec, struct error *error)
{
    if (!json_check_keys(tiles, draw_names, error))
        return false;
    if (cJSON_GetArraySize(tiles) != 1)
        return error_set(error, "must have exactly one of \"odds\", \"bag\" and \"cycle\"");
    memset(spec->amount, 0, sizeof spec->amount);
    memset(spec->cycle, 0, sizeof spec->cycle);
    const cJSON *how = tiles->child;
    spec->draw = json_get(tiles, "odds") ? DRAW_ODDS : json_get(tiles, "bag") ? DRAW_BAG : DRAW_CYCLE;
    return (spec->draw == DRAW_CYCLE ? read_cycle(how, spec, error) : read_amounts(how, spec, error)) ||
           error_prefix(error, "\"%s\"", how->string);
}

/* What is left out is as in the "base" rule set, or else in the plainest one of the "game". */
static bool read_base(const cJSON *json, struct rule_spec *spec, struct error *error)
{
    static const char *const plainest[] = {"2048", "2584", "threes-basic"};
    const char *name = NULL;
    int game = -1;
    if (!json_get_string(json, "base", &name, error) ||
        !json_get_choice(json, "game", game_names, &game, error))
        return false;
    if (!name && game < 0)
        return error_set(
            error, "give \"game\" (\"2048\", \"2584\" or \"threes\"), or a built-in rule set as \"base\"");
    const struct rule_spec *base = rules_find_builtin(name ? name : plainest[game], error);
    if (!base)
        return error_prefix(error, "\"base\"");
    *spec = *base;
    return game < 0 || game == (int)base->game ||
           error_set(error, "\"game\": the base \"%s\" is a rule set of %s", base->name,
                     game_names[base->game]);
}

/* The name goes into the play protocol as one word. */
static bool read_name(const cJSON *json, struct rule_spec *spec, struct error *error)
{
    const char *name = "custom";
    if (!json_get_string(json, "name", &name, error))
        return false;
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz" BASE36_DIGITS "-_.");
    if (!length || name[length] || length >= sizeof spec->name)
        return error_set(error, "\"name\": must be 1 to %zu letters, digits, dots, dashes or underscores",
                         sizeof spec->name - 1);
    memset(spec->name, 0, sizeof spec->name);
    memcpy(spec->name, name, length);
    return true;
}

static bool read_choices(const cJSON *json, struct rule_spec *spec, struct error *error)
{
    int bonus = spec->bonus, landing = spec->landing, chooser = spec->chooser, scoring = spec->scoring;
    if (!json_get_choice(json, "bonus", bonus_names, &bonus, error) ||
        !json_get_choice(json, "lands", landing_names, &landing, error) ||
        !json_get_choice(json, "chooser", chooser_names, &chooser, error) ||
        !json_get_choice(json, "scoring", scoring_names, &scoring, error))
        return false;
    spec->bonus = bonus;
    spec->landing = landing;
    spec->chooser = chooser;
    spec->scoring = scoring;
    return true;
}

static bool read_spec(const cJSON *json, struct rule_spec *spec, struct error *error)
{
    static const char *const keys[] = {"$schema", "format",  "name",    "base",         "game",
                                       "rows",    "columns", "opening", "tiles",        "bonus",
                                       "lands",   "chooser", "scoring", "winning_tile", NULL};
    if (!cJSON_IsObject(json))
        return error_set(error, "must be the name of a rule set, in double quotes, or an object");
    if (!json_check_keys(json, keys, error) ||
        (json_get(json, "format") && !json_check_format(json, RULES_FORMAT, error)))
        return false;
    if (!read_base(json, spec, error) || !read_name(json, spec, error) || !read_choices(json, spec, error) ||
        !json_get_int(json, "rows", 2, BOARD_SIDE, &spec->rows, error) ||
        !json_get_int(json, "columns", 2, BOARD_SIDE, &spec->columns, error) ||
        !json_get_int(json, "opening", 1, BOARD_CELLS, &spec->opening, error))
        return false;
    const cJSON *tiles = json_get(json, "tiles"), *winning = json_get(json, "winning_tile");
    if (tiles && !read_tiles(tiles, spec, error))
        return error_prefix(error, "\"tiles\"");
    if (cJSON_IsNull(winning))
        spec->winning_tile = 0;
    else if (winning && !read_face(spec->game, cJSON_GetNumberValue(winning), &spec->winning_tile, error))
        return error_prefix(error, "\"winning_tile\"");
    return true;
}

static struct rules *new_builtin(const char *name, struct error *error)
{
    const struct rule_spec *spec = rules_find_builtin(name, error);
    return spec ? rules_new(spec, error) : NULL;
}

struct rules *rules_from_json(const cJSON *json, struct error *error)
{
    if (cJSON_IsString(json))
        return new_builtin(json->valuestring, error);
    struct rule_spec spec;
    return read_spec(json, &spec, error) ? rules_new(&spec, error) : NULL;
}

struct rules *rules_load(const char *name_or_path, struct error *error)
{
    /* A built-in name wins over a file, since a student's program is often called "2048" or "threes". */
    struct rules *rules = new_builtin(name_or_path, error);
    if (rules || (!strpbrk(name_or_path, "./") && access(name_or_path, F_OK) != 0))
        return rules;
    AUTO_JSON cJSON *json = json_read_file(name_or_path, JSON_FILE_LIMIT, error);
    rules = json ? rules_from_json(json, error) : NULL;
    if (json && !rules)
        error_format_prefix(error, "%s", name_or_path);
    return rules;
}

static void add_tiles(cJSON *tiles, const struct rules *rules)
{
    const struct rule_spec *spec = &rules->spec;
    if (spec->draw == DRAW_CYCLE) {
        cJSON *cycle = cJSON_AddArrayToObject(tiles, "cycle");
        for (int i = 0; cycle && i < rules->states; i++)
            cJSON_AddItemToArray(cycle, cJSON_CreateNumber((double)rules_face(rules, spec->cycle[i])));
        return;
    }
    cJSON *amounts = cJSON_AddObjectToObject(tiles, draw_names[spec->draw]);
    for (int kind = 0; kind < rules->kinds; kind++) {
        const int tile = rules->kind_tile[kind];
        char face[24];
        snprintf(face, sizeof face, "%" PRIu64, rules_face(rules, tile));
        cJSON_AddNumberToObject(amounts, face,
                                spec->amount[tile] / (spec->draw == DRAW_ODDS ? ODDS_SCALE : 1.0));
    }
}

cJSON *rules_to_json(const struct rules *rules)
{
    const struct rule_spec *spec = &rules->spec;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", RULES_FORMAT);
    cJSON_AddStringToObject(json, "name", spec->name);
    cJSON_AddStringToObject(json, "game", game_names[spec->game]);
    cJSON_AddNumberToObject(json, "rows", spec->rows);
    cJSON_AddNumberToObject(json, "columns", spec->columns);
    cJSON_AddNumberToObject(json, "opening", spec->opening);
    add_tiles(cJSON_AddObjectToObject(json, "tiles"), rules);
    cJSON_AddStringToObject(json, "bonus", bonus_names[spec->bonus]);
    cJSON_AddStringToObject(json, "lands", landing_names[spec->landing]);
    cJSON_AddStringToObject(json, "chooser", chooser_names[spec->chooser]);
    cJSON_AddStringToObject(json, "scoring", scoring_names[spec->scoring]);
    json_add_rounded(json, "winning_tile",
                     spec->winning_tile ? (double)rules_face(rules, spec->winning_tile) : NAN, 0);
    return json;
}
