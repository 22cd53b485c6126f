/*
 * The training phase of a problem: games that do not count, within a budget of the player's moves.
 *
 * They are played one at a time, so that the budget is exact and a learner sees each step's outcome before
 * its next step. Their tiles come from streams of their own, so the test games do not depend on the training.
 */
#pragma once

#include "judge/referee/referee.h"
#include "judge/result/learning_curve.h"

/*
 * Trains the referee's first player, before its first game. A seat that does not ask to train uses no
 * samples. False as referee_play is, which also leaves the game of a fault in referee->faulty.
 */
bool referee_train(struct referee *referee, uint64_t budget, struct learning_curve *curve);
