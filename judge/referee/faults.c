#include "judge/referee/faults.h"

#include <inttypes.h>
#include <math.h>

#include "judge/referee/ended_games.h"
#include "validator/engine/board_text.h"

enum {
    TIMEOUT_LIMIT = 4 /* a program that runs out of time this often in a row is not started again */
};

/* So that an endless loop in one game does not use up the time of the seat's other games. */
static void limit_batch(struct seat *seat, size_t count)
{
    const struct limits *limits = &seat->limits;
    if (limits->moves_per_second)
        seat->batch_seconds =
            fmin(seat->longest_batch_seconds,
                 limits->idle_seconds + SEAT_MOST_SLOWDOWN * (double)count / limits->moves_per_second);
}

/*
 * A position that a program stalls on counts once, however many games reach it: under rules with no chance,
 * all the games of a pair do. A stall on a whole batch does not count, because its games are asked again one
 * at a time. For a program that has never moved, every stall counts.
 */
static void count_timeout(struct seat *seat, struct live_game *const *unanswered, size_t count)
{
    const struct board *board = &unanswered[0]->position.board;
    if (seat->result->verdict != VERDICT_TLE) {
        seat->timeouts = 0;
    } else if (!seat->moves ||
               (count == 1 && (!seat->timeouts || memcmp(board, &seat->timeout_board, sizeof *board) != 0))) {
        seat->timeouts++;
        seat->timeout_board = *board;
    }
    if (seat->timeouts == TIMEOUT_LIMIT && !seat->exhausted) {
        seat->exhausted = true;
        strbuf_printf(&seat->result->message,
                      " It had run out of time %d times in a row, and was not started again.", TIMEOUT_LIMIT);
    }
}

static bool check_not_stopped(struct seat *seat, const atomic_bool *stop)
{
    return !stop || !*stop || result_fail(seat->result, VERDICT_JE, "Play was stopped.");
}

/* As seat_ask, but a fault that only ends its game counts as an answer. */
static size_t ask_past_ended_games(struct seat *seat, struct live_game *const *games, size_t count)
{
    size_t done = seat_ask(seat, games, count);
    while (done < count && ended_games_cover(seat)) {
        ended_games_add(seat, games[done++]);
        if (done < count)
            done += seat_ask(seat, games + done, count - done);
    }
    return done;
}

/* Returns how many of the games were answered before a fault. */
static size_t ask_until_fault(struct seat *seat, struct live_game *const *games, size_t count,
                              const atomic_bool *stop)
{
    if (seat->exhausted || !check_not_stopped(seat, stop))
        return 0;
    limit_batch(seat, count);
    const size_t done = ask_past_ended_games(seat, games, count);
    if (done)
        seat->timeouts = 0;
    if (done < count)
        count_timeout(seat, games + done, count - done);
    return done;
}

static void clear_fault(struct seat *seat)
{
    if (seat->exhausted)
        return;
    seat->result->verdict = VERDICT_AC;
    strbuf_free(&seat->result->message);
    strbuf_free(&seat->result->details);
}

/* Only a seat's first forfeit gets the details, which are long. */
static void forfeit(struct seat *seat, struct live_game *game)
{
    live_game_forfeit(game, seat, seat->result->verdict, strbuf_text(&seat->result->message));
    if (!seat->has_forfeited)
        strbuf_add_text(&game->details, strbuf_text(&seat->result->details));
    seat->has_forfeited = true;
    clear_fault(seat);
}

/*
 * A program that crashes or stalls loses the answers that it has not sent, so any of these games may be the
 * cause. It is asked again one game at a time. If it then fails in none, it forfeits the first.
 */
static bool find_faulty_games(struct seat *seat, struct live_game *const *games, size_t count,
                              const atomic_bool *stop)
{
    const enum verdict verdict = seat->result->verdict;
    AUTO_FREE char *reason = strbuf_detach(&seat->result->message);
    clear_fault(seat);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (ask_until_fault(seat, games + i, 1, stop))
            continue;
        if (seat->result->verdict == VERDICT_JE)
            return false;
        forfeit(seat, games[i]);
        found = true;
    }
    if (!found)
        live_game_forfeit(games[0], seat, verdict, reason ? reason : "");
    return true;
}

static bool answer_or_forfeit(struct seat *seat, struct live_game *const *games, size_t count,
                              const atomic_bool *stop)
{
    seat->faults_name_no_game = true;
    for (size_t done = 0; done < count; done++) {
        done += ask_until_fault(seat, games + done, count - done, stop);
        if (done == count)
            break;
        if (seat->result->verdict == VERDICT_JE)
            return false;
        if (!seat->fault_located && !seat->exhausted && count - done > 1)
            return find_faulty_games(seat, games + done, count - done, stop);
        forfeit(seat, games[done]);
    }
    return true;
}

/*
 * As above, a crash hides its game. This asks a fresh program, and leaves the seat's result and clock alone.
 */
static struct live_game *find_crashing_game(struct seat *seat, struct live_game *const *games, size_t count)
{
    AUTO_RESULT struct result trial = {0};
    const struct seat before = *seat;
    seat->result = &trial;
    seat->batch_seconds = seat->limits.idle_seconds;
    size_t answered = 0;
    while (answered < count && seat_ask(seat, games + answered, 1))
        answered++;
    if (answered == count)
        seat_finish(seat);
    *seat = before;
    return answered < count && trial.verdict == VERDICT_RTE ? games[answered] : NULL;
}

/* Returns the game in which the program crashed, or else the first that it left unanswered. */
static struct live_game *locate_crash(struct seat *seat, struct live_game *const *games, size_t count)
{
    struct live_game *found = count == 1 ? games[0] : find_crashing_game(seat, games, count);
    struct live_game *game = found ?: games[0];
    struct result *result = seat->result;
    if (found)
        strbuf_add_text(&result->message, " It happened at");
    else
        strbuf_printf(&result->message, " It owed %zu answers, the first for", count);
    strbuf_printf(&result->message, " game %" PRIu64 ", move %" PRIu32 ".", game->setup.number,
                  game->position.moves + 1);
    strbuf_printf(&result->details, "%sGame %" PRIu64 ", move %" PRIu32 "\n",
                  result->details.length ? "\n" : "", game->setup.number, game->position.moves + 1);
    board_draw(&result->details, game->rules, &game->position.board, (struct board_style){.indent = "  "});
    return game;
}

static bool answer_or_stop(struct seat *seat, struct live_game *const *games, size_t count,
                           const atomic_bool *stop, struct live_game **faulty)
{
    if (seat->exhausted || !check_not_stopped(seat, stop))
        return false;
    const size_t done = ask_past_ended_games(seat, games, count);
    if (done == count)
        return true;
    if (seat->fault_located)
        *faulty = games[done];
    else if (seat->result->verdict == VERDICT_RTE && !seat->exhausted)
        *faulty = locate_crash(seat, games + done, count - done);
    if (*faulty && seat->answer_was_illegal)
        live_game_log_answer(*faulty);
    if (*faulty)
        live_game_forfeit(*faulty, seat, seat->result->verdict, "");
    return false;
}

bool faults_get_answers(struct seat *seat, struct live_game *const *games, size_t count,
                        enum fault_policy policy, const atomic_bool *stop, struct live_game **faulty)
{
    if (policy == FAULT_FORFEIT)
        return answer_or_forfeit(seat, games, count, stop);
    return answer_or_stop(seat, games, count, stop, faulty);
}
