/*
 * Any bytes, in any pieces, are cut into the same lines. Each is read within its bounds, and the moves that
 * are taken from them are written back as they came.
 */
#include <fcntl.h>
#include <strings.h>

#include "judge/arena/accounts.h"
#include "judge/arena/wire.h"
#include "judge/referee/arena_line.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct scene {
    struct live_game game;
    struct strbuf moves; /* as each was sent on */
    struct strbuf lines;
};

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void take_move(struct scene *scene, struct line move)
{
    struct live_game *game = &scene->game;
    AUTO_STRBUF struct strbuf why = {0};
    if (game->over || !arena_read_move(move, game))
        return;
    if (!live_game_allows(game)) {
        live_game_explain(&why, game);
        require(why.length);
        return;
    }
    arena_write_answer(&scene->moves, 1, game);
    require(strncasecmp(scene->moves.data + scene->moves.length - 1 - move.length, move.text, move.length) ==
            0);
    live_game_move(game);
}

static void take_line(struct scene *scene, struct line text)
{
    AUTO_FREE char *exact = malloc(text.length + 1); /* so that a read past its end is seen */
    memcpy(exact + 1, text.text, text.length);
    const struct arena_line line = arena_line_read((struct line){exact + 1, text.length});
    struct arena_login login;
    struct error error;
    const struct quote quote = line_quote(line.rest);
    for (const char *at = quote.text; *at; at++)
        require(*at >= ' ' && *at <= '~');
    if (line.kind == ARENA_COMMAND && arena_read_login(line.rest, &login, &error)) {
        require(!strpbrk(login.agent[0], ": \n") && !strpbrk(login.agent[1], ": \n"));
        require(!account_check_name(login.account, &error) ||
                !memchr(login.account.text, 0, login.account.length));
    }
    if (line.kind == ARENA_MOVE)
        take_move(scene, line.rest);
    strbuf_add(&scene->lines, text.text, text.length);
    strbuf_add_char(&scene->lines, '\n');
}

static void feed(struct scene *scene, const uint8_t *data, size_t size, size_t piece)
{
    int ends[2];
    require(pipe2(ends, O_NONBLOCK) == 0);
    AUTO(wire_close) struct wire wire = {.fd = ends[0], .is_pipe = true};
    for (size_t at = 0; !wire.ended; at += piece) {
        if (at < size)
            require(write(ends[1], data + at, size - at < piece ? size - at : piece) > 0);
        else
            close(ends[1]);
        wire_receive(&wire);
        struct line line;
        for (bool too_long; wire_take_line(&wire, &line, &too_long);)
            take_line(scene, line);
    }
}

static void scene_free(struct scene *scene)
{
    live_game_free(&scene->game);
    strbuf_free(&scene->moves);
    strbuf_free(&scene->lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"2048-duel", "threes-duel"};
    static struct rules *rules[COUNT_OF(names)];
    struct seat seat = {.name = "fuzz", .draws_tiles = true};
    struct error error;
    AUTO(scene_free) struct scene whole = {0}, pieces = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct scene *scene = i ? &pieces : &whole;
        if (!rules[i])
            rules[i] = rules_new(rules_find_builtin(names[i], &error), &error);
        live_game_begin(&scene->game, rules[i], &(struct game_setup){&seat, &seat, 1, 1, .stream = 1});
        feed(scene, data, size, i ? 1 + size / 5 % WIRE_RECORD_SIZE : WIRE_RECORD_SIZE);
        AUTO_STRBUF struct strbuf again = {0};
        arena_write_moves(&again, &scene->game, 0, 0);
        require(strcmp(strbuf_text(&again), strbuf_text(&scene->moves)) == 0);
    }
    require(whole.lines.length == pieces.lines.length &&
            memcmp(strbuf_text(&whole.lines), strbuf_text(&pieces.lines), whole.lines.length) == 0);
    return 0;
}
