#include "judge/tournament/memory_gate.h"

#include <math.h>

#include "sandbox/host.h"

static const double HEADROOM = 1.25; /* for a program that grows, its box, and the files that it maps */

void memory_gate_learn(struct memory_gate *gate, const struct duel_game *games, size_t count)
{
    pthread_mutex_lock(&gate->lock);
    for (const struct duel_game *game = games; game < games + count; game++)
        for (int role = 0; role < DUEL_ROLES; role++) {
            double *peak = &gate->peak_mb[game->entrant[role]];
            *peak = fmax(*peak, game->peak_memory_mb[role]);
            gate->largest_mb = fmax(gate->largest_mb, *peak);
        }
    pthread_mutex_unlock(&gate->lock);
}

/* A program that has not played counts as the largest that has. If none has, it counts as its whole limit. */
static double program_mb(const struct memory_gate *gate, const struct duelist *duelists, size_t entry)
{
    const struct program *program = duelists[entry].program;
    const double known = gate->peak_mb[entry] ?: gate->largest_mb;
    return program->builtin ? 0 : known ? HEADROOM * known : program->limits->memory_mb;
}

/* Each half of a batch has one program for each entrant on each side of its matches. */
static double batch_mb(const struct memory_gate *gate, const struct match_batch *batch,
                       const struct duelist *duelists)
{
    bool counted[2][ENTRANT_LIMIT] = {0};
    double sum = 0;
    for (size_t i = 0; i < batch->count; i++)
        for (int side = 0; side < 2; side++) {
            const size_t entry = batch->entrant[i][side];
            sum += counted[side][entry] ? 0 : program_mb(gate, duelists, entry);
            counted[side][entry] = true;
        }
    return sum;
}

double memory_gate_enter(struct memory_gate *gate, const struct match_batch *batch,
                         const struct duelist *duelists, bool alone)
{
    pthread_mutex_lock(&gate->queue);
    pthread_mutex_lock(&gate->lock);
    while (gate->playing && (alone || gate->taken_mb + batch_mb(gate, batch, duelists) > gate->room_mb))
        pthread_cond_wait(&gate->freed, &gate->lock);
    if (!gate->playing++) {
        gate->room_mb = (double)host_memory_room() / BOX_MB;
        gate->taken_mb = 0;
    }
    const double taken_mb = batch_mb(gate, batch, duelists) + (alone ? gate->room_mb : 0);
    gate->taken_mb += taken_mb;
    pthread_mutex_unlock(&gate->lock);
    pthread_mutex_unlock(&gate->queue);
    return taken_mb;
}

void memory_gate_leave(struct memory_gate *gate, double taken_mb)
{
    pthread_mutex_lock(&gate->lock);
    gate->playing--;
    gate->taken_mb -= taken_mb;
    pthread_cond_signal(&gate->freed);
    pthread_mutex_unlock(&gate->lock);
}
