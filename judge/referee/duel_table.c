#include "judge/referee/duel_table.h"

#include <inttypes.h>
#include <math.h>

#include "judge/referee/referee.h"

enum {
    WIDTH = 2 * BATCH_LIMIT,
    SLOWEST_SHARE = 10, /* a batch may go at a tenth of the speed limit */
};

/* One entrant in one role. It stands between the referee and the seat's own kind, to watch every batch. */
struct chair {
    struct seat_kind kind; /* first, so that a seat's kind leads to its chair */
    const struct seat_kind *inner;
    const struct duel_table *table;
    uint32_t entrant;
    enum agent_role role;
    struct seat *seat;
    struct result result;
    size_t games;
    uint64_t moves;
    int strikes;
    struct board struck; /* of the last one */
    double peak_memory_mb;
    uint64_t explained; /* the first game that it surely failed in, and the details of that */
    char *details;
};

struct room {
    const struct duel_table *table;
    struct chair **chairs;
    size_t chair_count, finished;
    struct error *error;
};

static double batch_seconds(const struct limits *limits, size_t count)
{
    if (!limits->moves_per_second)
        return limits->cpu_seconds;
    return fmin(limits->cpu_seconds,
                limits->idle_seconds + SLOWEST_SHARE * (double)count / limits->moves_per_second);
}

static void note_memory(struct chair *chair)
{
    chair->peak_memory_mb = fmax(chair->peak_memory_mb, chair->result.metrics.value[METRIC_PEAK_MEMORY_MB]);
}

/*
 * One position that a program stalls on is one strike, however many games reach it: without chance, all those
 * of a pair do. A batch is none, as its games are asked again. A program that has never moved gets no such
 * grace.
 */
static void count_strike(struct chair *chair, struct live_game *const *unanswered, size_t count)
{
    const struct board *board = &unanswered[0]->position.board;
    if (chair->result.verdict != VERDICT_TLE) {
        chair->strikes = 0;
    } else if (!chair->seat->moves ||
               (count == 1 && (!chair->strikes || memcmp(board, &chair->struck, sizeof *board) != 0))) {
        chair->strikes++;
        chair->struck = *board;
    }
}

static void note_failure(struct chair *chair, struct live_game *const *unanswered, size_t count)
{
    struct seat *seat = chair->seat;
    note_memory(chair);
    count_strike(chair, unanswered, count);
    if (chair->strikes == DUEL_STRIKE_LIMIT && !seat->spent) {
        seat->spent = true;
        strbuf_printf(&chair->result.message,
                      " It had run out of time %d times in a row, and was not started again.",
                      DUEL_STRIKE_LIMIT);
    }
    if (!chair->explained && (seat->blamed || seat->spent || count == 1)) {
        chair->explained = unanswered[0]->fixture.number;
        chair->details = chair->result.details.length ? strdup(chair->result.details.data) : NULL;
    }
}

static size_t ask_chair(struct seat *seat, struct live_game *const *games, size_t count)
{
    struct chair *chair = (struct chair *)seat->kind;
    const struct duel_table *table = chair->table;
    if (table->stop && *table->stop) {
        result_set_verdict(seat->result, VERDICT_JE, "Play was stopped.");
        return 0;
    }
    seat->batch_seconds = batch_seconds(table->duelists[chair->entrant].program->limits, count);
    const size_t done = chair->inner->ask(seat, games, count);
    if (done)
        chair->strikes = 0;
    if (done < count)
        note_failure(chair, games + done, count - done);
    return done;
}

static struct chair *find_chair(const struct room *room, const struct duel_game *game, enum agent_role role)
{
    for (size_t i = 0; i < room->chair_count; i++)
        if (room->chairs[i]->entrant == game->entrant[role] && room->chairs[i]->role == role)
            return room->chairs[i];
    return NULL;
}

static bool judge_failed(const struct room *room, const struct chair *chair)
{
    return error_set(room->error, "with %s as the %s: %s", room->table->duelists[chair->entrant].name,
                     duel_role_names[chair->role], strbuf_text(&chair->result.message));
}

static struct chair *add_chair(struct room *room, uint32_t entrant, enum agent_role role)
{
    const struct duel_table *table = room->table;
    struct chair *chair = calloc(1, sizeof *chair);
    if (!chair) {
        (void)error_no_memory(room->error);
        return NULL;
    }
    room->chairs[room->chair_count++] = chair;
    *chair = (struct chair){.table = table, .entrant = entrant, .role = role};
    chair->seat = seat_for_submission(table->duelists[entrant].program, table->rules, role, table->threads,
                                      &chair->result);
    if (!chair->seat) {
        judge_failed(room, chair);
        return NULL;
    }
    chair->inner = chair->seat->kind;
    chair->kind = *chair->inner;
    chair->kind.ask = ask_chair;
    chair->seat->kind = &chair->kind;
    chair->seat->name = table->duelists[entrant].name;
    return chair;
}

static bool set_chairs(struct room *room)
{
    const struct duel_table *table = room->table;
    for (size_t i = 0; i < table->count; i++)
        for (int role = 0; role < DUEL_ROLES; role++) {
            const struct duel_game *game = table->games[i];
            struct chair *chair = find_chair(room, game, role) ?: add_chair(room, game->entrant[role], role);
            if (!chair)
                return false;
            chair->games++;
        }
    for (size_t i = 0; i < room->chair_count; i++) {
        struct chair *chair = room->chairs[i];
        chair->seat->limits.cpu_seconds *= (double)chair->games;
        chair->seat->limits.wall_seconds *= (double)chair->games;
    }
    return true;
}

static struct fixture make_fixture(void *context, uint64_t index)
{
    const struct room *room = context;
    const struct duel_game *game = room->table->games[index];
    return (struct fixture){find_chair(room, game, AGENT_PLAYER)->seat,
                            find_chair(room, game, AGENT_ADVERSARY)->seat, game->number, room->table->seed,
                            game->stream};
}

/* A kept game may get another number, so its reason must not name this one. */
static char *copy_reason(const struct live_game *live)
{
    char prefix[48];
    const int length = snprintf(prefix, sizeof prefix, "Game %" PRIu64 ", move", live->fixture.number);
    const char *reason = strbuf_text(&live->reason);
    AUTO_STRBUF struct strbuf copy = {0};
    if (strncmp(reason, prefix, length) == 0)
        strbuf_printf(&copy, "Move%s", reason + length);
    else
        strbuf_add_text(&copy, reason);
    return strbuf_detach(&copy);
}

static bool take_game(void *context, const struct live_game *live)
{
    struct room *room = context;
    struct duel_game *game = room->table->games[room->finished++];
    game->outcome = live_game_outcome(live);
    game->verdict = live->forfeiter ? live->verdict : VERDICT_AC;
    for (int role = 0; role < DUEL_ROLES; role++) {
        struct chair *chair = find_chair(room, game, role);
        chair->moves += duel_moves(game, role);
        if (chair->seat != live->forfeiter)
            continue;
        game->forfeiter = role;
        game->reason = copy_reason(live);
        game->details = chair->explained == game->number ? TAKE(chair->details) : NULL;
    }
    return room->table->finished(room->table->context, game, &live->log, room->error);
}

static bool check_chairs(const struct room *room)
{
    for (size_t i = 0; i < room->chair_count; i++)
        if (room->chairs[i]->result.verdict == VERDICT_JE)
            return judge_failed(room, room->chairs[i]);
    return true;
}

/* A limit that is seen to be passed only as the program ends costs it the last game that it finished. */
static void finish_chair(const struct room *room, struct chair *chair)
{
    const enum verdict before = chair->result.verdict;
    seat_finish(chair->seat);
    const enum verdict verdict = chair->result.verdict;
    for (size_t i = room->table->count; verdict != before && verdict != VERDICT_JE && i--;) {
        struct duel_game *game = room->table->games[i];
        if (game->entrant[chair->role] == chair->entrant && game->verdict == VERDICT_AC) {
            game->verdict = verdict;
            game->forfeiter = chair->role;
            game->reason = strdup(strbuf_text(&chair->result.message));
            return;
        }
    }
}

static void dismiss(const struct room *room)
{
    const struct duel_table *table = room->table;
    for (size_t i = 0; i < room->chair_count; i++) {
        struct chair *chair = room->chairs[i];
        finish_chair(room, chair);
        note_memory(chair);
        if (table->dismissed)
            table->dismissed(table->context, chair->entrant, &chair->result);
    }
    for (size_t i = 0; i < table->count; i++)
        for (int role = 0; role < DUEL_ROLES; role++) {
            struct duel_game *game = table->games[i];
            const struct chair *chair = find_chair(room, game, role);
            const double share =
                chair->moves ? duel_moves(game, role) / (double)chair->moves : 1 / (double)chair->games;
            game->cpu_seconds[role] = share * chair->seat->cpu_seconds;
            game->peak_memory_mb[role] = chair->peak_memory_mb;
        }
}

static void room_free(struct room *room)
{
    for (size_t i = 0; i < room->chair_count; i++) {
        seat_free(&room->chairs[i]->seat);
        result_free(&room->chairs[i]->result);
        free(room->chairs[i]->details);
        free(room->chairs[i]);
    }
    free(room->chairs);
}

bool duel_table_play(const struct duel_table *table, struct error *error)
{
    AUTO(room_free)
    struct room room = {table, calloc(DUEL_ROLES * table->count + 1, sizeof(struct chair *)), .error = error};
    AUTO_RESULT struct result trouble = {0};
    if (!room.chairs)
        return error_no_memory(error);
    if (!set_chairs(&room))
        return false;
    const bool played = referee_play(&(struct referee){.rules = table->rules,
                                                       .games = table->count,
                                                       .width = WIDTH,
                                                       .forfeits = true,
                                                       .result = &trouble,
                                                       .fixture = make_fixture,
                                                       .finished = take_game,
                                                       .context = &room});
    if (trouble.verdict == VERDICT_JE)
        return error_set(error, "%s", strbuf_text(&trouble.message));
    if (played)
        dismiss(&room);
    return check_chairs(&room) && played;
}
