/*
 * The driver of a problem with a "call". It speaks the play protocol, and calls the student's function.
 *
 * It is a fixed part for each language, in assets/, and a short main file with the problem's settings. It
 * adds two things to the protocol, which referee/function_answer.h reads. After a wrong answer come a space
 * and the value that the function returned. In place of "ready", a line "! TEXT" says why there is no
 * function to call.
 */
#pragma once

#include "judge/build/driver.h"

extern const struct driver call_driver;
