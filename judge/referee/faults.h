/*
 * What happens after a fault: an illegal answer, a crash or a passed limit. Every policy is a case of
 * faults_get_answers. A failure of the judge (JE) is nobody's fault, and ends play under all of them.
 * A policy applies to the faults that the problem's "end-game" does not cover: see ended_games.h.
 */
#pragma once

#include <stdatomic.h>

#include "judge/referee/seat.h"

enum fault_policy {
    FAULT_STOP, /* play ends, and the seat's result has the verdict */
    /*
     * The seat loses that one game, and its program is started again. The verdict moves from the seat's
     * result to the game. An exhausted seat keeps the verdict too, and forfeits all its other games.
     */
    FAULT_FORFEIT,
};

/*
 * Asks a seat for a batch. Each game gets a legal answer, or is ended by the policy. False if
 * play must end; *faulty is then set to the game that the fault came in, if that is known.
 */
bool faults_get_answers(struct seat *seat, struct live_game *const *games, size_t count,
                        enum fault_policy policy, const atomic_bool *stop, struct live_game **faulty);
