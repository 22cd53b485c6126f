#include "judge/referee/duel_session.h"

#include <math.h>

#include "judge/referee/referee.h"

/* One entrant in one role. */
struct participant {
    uint32_t entrant;
    enum agent_role role;
    struct seat *seat; /* the referee's */
    struct result result;
    size_t games;
    uint64_t moves;
    bool tools_checked;
};

struct session_state {
    const struct duel_session *session;
    struct referee referee;
    struct result referee_result;
    VEC(struct participant *) participants;
    size_t finished;
    struct error *error;
};

static void session_state_free(struct session_state *state)
{
    referee_free(&state->referee);
    result_free(&state->referee_result);
    FOREACH_ELEMENT (each, &state->participants) {
        if (state->session->timing)
            timing_merge(state->session->timing, &(*each)->result.timing);
        result_free(&(*each)->result);
        free(*each);
    }
    vec_free(&state->participants);
}

static struct participant *find_participant(struct session_state *state, const struct duel_game *game,
                                            enum agent_role role)
{
    FOREACH_ELEMENT (each, &state->participants)
        if ((*each)->entrant == game->entrant[role] && (*each)->role == role)
            return *each;
    return NULL;
}

/* False if the judge has failed in any seat. */
static bool check_judge(struct session_state *state)
{
    FOREACH_ELEMENT (each, &state->participants)
        if ((*each)->result.verdict == VERDICT_JE)
            return error_set(state->error, "with %s as the %s: %s",
                             state->session->duelists[(*each)->entrant].name, duel_role_names[(*each)->role],
                             strbuf_text(&(*each)->result.message));
    return true;
}

static bool add_participant(struct session_state *state, uint32_t entrant, enum agent_role role)
{
    const struct duelist *duelist = &state->session->duelists[entrant];
    struct participant *added = calloc(1, sizeof *added);
    if (!added || !vec_push(&state->participants, added)) {
        free(added);
        return error_no_memory(state->error);
    }
    *added = (struct participant){entrant, role, .games = 1};
    added->seat = referee_add_submission(&state->referee, duelist->program, role, &added->result);
    if (added->seat)
        added->seat->name = duelist->name;
    return check_judge(state);
}

static bool add_participants(struct session_state *state)
{
    for (size_t i = 0; i < state->session->count; i++)
        for (int role = 0; role < DUEL_ROLES; role++) {
            const struct duel_game *game = state->session->games[i];
            struct participant *participant = find_participant(state, game, role);
            if (participant)
                participant->games++;
            else if (!add_participant(state, game->entrant[role], role))
                return false;
        }
    FOREACH_ELEMENT (each, &state->participants) {
        timing_stretch_limits(&(*each)->seat->limits, fmax(state->session->stretch, 1));
        seat_multiply_time((*each)->seat, (double)(*each)->games);
    }
    return true;
}

static struct game_setup schedule_game(void *context, uint64_t index)
{
    struct session_state *state = context;
    const struct duel_game *game = state->session->games[index];
    return (struct game_setup){find_participant(state, game, AGENT_PLAYER)->seat,
                               find_participant(state, game, AGENT_ADVERSARY)->seat, game->number,
                               state->session->seed, .stream = game->stream};
}

/* A crash for want of a tool is the judge's failure. The tools are tried at a participant's first crash. */
static bool check_tools(struct session_state *state, const struct duel_game *game)
{
    struct participant *participant = find_participant(state, game, game->forfeiter);
    if (participant->tools_checked)
        return true;
    participant->tools_checked = true;
    AUTO_RESULT struct result crash = {0};
    result_set_verdict(&crash, VERDICT_RTE, "%s", game->reason ?: "");
    strbuf_add_text(&crash.details, game->details ?: "");
    toolchain_take_blame(&state->session->duelists[participant->entrant].program->needs, &crash);
    if (crash.verdict == VERDICT_JE)
        result_set_verdict(&participant->result, VERDICT_JE, "%s", strbuf_text(&crash.message));
    return check_judge(state);
}

static bool keep_game(void *context, const struct live_game *live)
{
    struct session_state *state = context;
    struct duel_game *game = state->session->games[state->finished++];
    duel_game_set_result(game, live);
    game->reason = live->forfeiter ? strdup(strbuf_text(&live->reason)) : NULL;
    game->details = live->details.length ? strdup(live->details.data) : NULL;
    for (int role = 0; role < DUEL_ROLES; role++)
        find_participant(state, game, role)->moves += duel_moves(game, role);
    if (game->verdict == VERDICT_RTE && !check_tools(state, game))
        return false;
    return state->session->finished(state->session->context, game, &live->log, state->error);
}

/*
 * If a program is found to have passed a limit only as it ends, it forfeits the last game that it finished.
 */
static void end_program(const struct duel_session *session, struct participant *participant)
{
    const enum verdict before = participant->result.verdict;
    seat_finish(participant->seat);
    const enum verdict verdict = participant->result.verdict;
    for (size_t i = session->count; verdict != before && verdict != VERDICT_JE && i--;) {
        struct duel_game *game = session->games[i];
        if (game->entrant[participant->role] == participant->entrant && game->verdict == VERDICT_AC) {
            game->verdict = verdict;
            game->forfeiter = participant->role;
            game->reason = strdup(strbuf_text(&participant->result.message));
            break;
        }
    }
    if (session->dismissed)
        session->dismissed(session->context, participant->entrant, &participant->result);
}

static void set_usage(struct session_state *state, struct duel_game *game)
{
    for (int role = 0; role < DUEL_ROLES; role++) {
        const struct participant *participant = find_participant(state, game, role);
        const double share = participant->moves ? duel_moves(game, role) / (double)participant->moves
                                                : 1 / (double)participant->games;
        game->cpu_seconds[role] = share * participant->seat->cpu_seconds;
        game->slowdown[role] = timing_slowdown(&participant->result.timing);
        game->peak_memory_mb[role] = participant->seat->peak_memory_mb;
    }
}

bool duel_session_play(const struct duel_session *session, struct error *error)
{
    AUTO(session_state_free) struct session_state state = {session, .error = error};
    state.referee = (struct referee){.rules = session->rules,
                                     .on_fault = FAULT_FORFEIT,
                                     .threads = session->threads,
                                     .width = 2 * (size_t)BATCH_LIMIT,
                                     .stop = session->stop,
                                     .result = &state.referee_result,
                                     .schedule = schedule_game,
                                     .finished = keep_game,
                                     .context = &state};
    if (!add_participants(&state))
        return false;
    if (!referee_play(&state.referee, session->count)) {
        if (state.referee_result.verdict == VERDICT_JE)
            return error_set(error, "%s", strbuf_text(&state.referee_result.message));
        (void)check_judge(&state);
        return false;
    }
    FOREACH_ELEMENT (each, &state.participants)
        end_program(session, *each);
    for (size_t i = 0; i < session->count; i++)
        set_usage(&state, session->games[i]);
    return check_judge(&state);
}
