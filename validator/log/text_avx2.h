/* The quick way through the usual turns of a line. text_scan.c reads whatever this leaves. */
#pragma once

#include "validator/log/game.h"

/*
 * Reads whole turns from the "#" at *at for as long as they have a usual shape, moves *at past
 * them and returns their number. It writes up to two turns more than that, and reads up to
 * CHUNK_PADDING bytes past the line.
 */
uint32_t text_scan_turns(const char **at, bool hints, struct turn *turns);
