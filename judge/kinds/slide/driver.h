/*
 * The main programs around a slide function. Each reads lines such as "R 1110000000000000": a direction, and
 * the board in base-36 indices. It answers each with the faces of the cells, the reward, and 1 if the game is
 * over or else 0. If the function's result has the wrong form, it prints "! " and a sentence, and stops.
 */
#pragma once

#include "judge/build/driver.h"

extern const struct driver slide_driver;
