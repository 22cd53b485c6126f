/* The game that a student plays on the page: a new one, or one taken over from a log. */
#include "judge/pages/viewer.h"
#include "validator/engine/environment.h"
#include "validator/library/library.h"
#include "validator/log/writer.h"
#include "validator/support/vec.h"
#include "validator/web/exports.h"

struct checkpoint {
    struct position position;
    size_t log_length;
};

static struct {
    struct rules *rules;
    uint64_t seed;
    struct position position;
    struct strbuf log;
    VEC(struct checkpoint) history; /* before each of the student's slides */
} game;

/* It depends only on the seed and the move, so undoing a slide and making it again gives the same tile. */
static struct placement draw(const struct position *position)
{
    struct environment environment = environment_start(game.seed, position->moves);
    return environment_draw(&environment, game.rules, position);
}

static void add_move(struct strbuf *moves, const struct position *before, struct move move)
{
    replay_frames_add_move(
        moves, game.rules, before,
        &(struct frame){.position = game.position, .move = move, .hint = game.position.hint});
}

static void place_tiles(struct strbuf *moves)
{
    while (position_tile_is_due(&game.position)) {
        const struct position before = game.position;
        const struct placement placement = draw(&before);
        position_place(game.rules, &game.position, placement.cell, placement.tile, placement.hint);
        log_write_placement(&game.log, placement.cell, placement.tile);
        add_move(moves, &before,
                 (struct move){.slide = NO_SLIDE, .cell = placement.cell, .tile = placement.tile});
    }
}

/* Places the tiles that are due. The reply shows the way from `before` to there. */
static char *reply(struct position before, struct strbuf *moves)
{
    place_tiles(moves);
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    viewer_add_shape(json, game.rules);
    json_add_text(json, "rules", game.rules->spec.name);
    replay_frames_add_start(json, game.rules, &(struct frame){.position = before, .hint = before.hint});
    json_add_text(json, "moves", strbuf_text(moves));
    cJSON_AddNumberToObject(json, "legal", board_legal_slides(game.rules, &game.position.board));
    cJSON_AddNumberToObject(json, "slides", (double)game.history.count);
    return moves->failed || game.history.failed ? NULL : library_print(json, NULL);
}

static char *reply_from_here(void)
{
    AUTO_STRBUF struct strbuf moves = {0};
    return reply(game.position, &moves);
}

/* Owns the rules from here on. */
static void begin(struct rules *rules, uint64_t seed)
{
    free(game.rules);
    vec_free(&game.history);
    strbuf_free(&game.log);
    game.rules = rules;
    game.seed = seed;
    game.position = position_start(rules);
    log_write_begin(&game.log, "human", "random", 0);
}

char *web_start(const char *request)
{
    struct error error;
    uint64_t seed = 0;
    struct rules *rules;
    AUTO_JSON cJSON *json = json_parse(request, strlen(request), &error);
    if (!json || !json_get_seed(json, "seed", &seed, &error) ||
        !(rules = library_load_rules(json_text(json, "rules"), &error)))
        return web_reply_error(&error);
    begin(rules, seed);
    return reply_from_here();
}

/* The tile that the viewer announced stays the next one, unless the rules cannot give it. */
static void settle_hint(int shown)
{
    struct position *position = &game.position;
    if (!rules_have_hints(game.rules) || !position->moves)
        return;
    position->hint = shown;
    if (shown && position_tile_choices(game.rules, position))
        return;
    struct position unannounced = *position;
    unannounced.hint = 0;
    unannounced.landing = game.rules->all_cells;
    position->hint = supply_hint(draw(&unannounced).tile);
}

char *web_take_over(const char *request)
{
    struct error error;
    uint64_t seed = 0;
    int number = 0, move = 0;
    AUTO_JSON cJSON *json = json_parse(request, strlen(request), &error);
    if (!json || !json_get_seed(json, "seed", &seed, &error) ||
        !json_get_int(json, "game", 1, INT32_MAX, &number, &error) ||
        !json_get_int(json, "move", 0, INT32_MAX, &move, &error))
        return web_reply_error(&error);
    const struct replay_frames *frames = web_find_game(number);
    if (!frames || (uint32_t)move > frames->length)
        return web_reply_text("error", "that move is not loaded; open the log again");
    struct rules *rules = rules_new(&frames->options.rules->spec, &error);
    if (!rules)
        return web_reply_error(&error);
    const struct frame frame = replay_frames_at(frames, move);
    begin(rules, seed);
    game.position = frame.position;
    settle_hint(frame.hint);
    return reply_from_here();
}

static char *reply_no_game(void)
{
    return web_reply_text("error", "start a new game first");
}

char *web_slide(const char *request)
{
    if (!game.rules)
        return reply_no_game();
    struct error error;
    int action = UP;
    AUTO_JSON cJSON *json = json_parse(request, strlen(request), &error);
    if (!json || !json_get_int(json, "action", UP, LEFT, &action, &error))
        return web_reply_error(&error);
    const struct position before = game.position;
    struct board after = before.board;
    uint32_t reward;
    AUTO_STRBUF struct strbuf moves = {0};
    if (board_slide(game.rules, &after, action, &reward) &&
        vec_push(&game.history, (struct checkpoint){before, game.log.length})) {
        position_slide(game.rules, &game.position, action, &after, reward);
        log_write_slide(&game.log, action, reward);
        add_move(&moves, &before, (struct move){.slide = action});
    }
    return reply(before, &moves);
}

char *web_undo(const char *request __attribute__((unused)))
{
    if (!game.rules)
        return reply_no_game();
    if (game.history.count) {
        const struct checkpoint *last = &game.history.item[--game.history.count];
        game.position = last->position;
        strbuf_set_length(&game.log, last->log_length);
    }
    return reply_from_here();
}

char *web_log(const char *request __attribute__((unused)))
{
    if (!game.rules)
        return reply_no_game();
    AUTO_STRBUF struct strbuf log = {.failed = game.log.failed};
    strbuf_add(&log, game.log.data, game.log.length);
    log_write_end(&log, "random", 0);
    return log.failed ? NULL : web_reply_text("log", log.data);
}
