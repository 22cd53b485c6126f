#include "judge/referee/answers.h"

static void forgive(struct seat *seat)
{
    if (seat->spent)
        return;
    seat->result->verdict = VERDICT_AC;
    strbuf_free(&seat->result->message);
    strbuf_free(&seat->result->details);
}

static void forfeit(struct seat *seat, struct live_game *game)
{
    live_game_forfeit(game, seat, seat->result->verdict, strbuf_text(&seat->result->message));
    forgive(seat);
}

static size_t ask(struct seat *seat, struct live_game *const *games, size_t count)
{
    seat->blamed = false;
    return seat->spent ? 0 : seat->kind->ask(seat, games, count);
}

/*
 * A program that crashes or stalls takes its unsent answers with it, so any of these games may be the cause.
 * It is asked again one game at a time. If it then fails in none, the first pays for the failure.
 */
static bool find_culprits(struct seat *seat, struct live_game *const *games, size_t count)
{
    const enum verdict verdict = seat->result->verdict;
    AUTO_FREE char *reason = strbuf_detach(&seat->result->message);
    forgive(seat);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (ask(seat, games + i, 1))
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

bool answers_get(struct seat *seat, struct live_game *const *games, size_t count, bool forfeits)
{
    for (size_t done = 0; done < count && (done += ask(seat, games + done, count - done)) < count; done++) {
        if (!forfeits || seat->result->verdict == VERDICT_JE)
            return false;
        if (!seat->blamed && !seat->spent && count - done > 1)
            return find_culprits(seat, games + done, count - done);
        forfeit(seat, games[done]);
    }
    return true;
}
