/* The quickest way through turns that have no times. text_avx2.h reads those that this leaves. */
#pragma once

#include "validator/log/game.h"

/* As text_scan_turns, but it writes only the turns that it returns. Call it only if format->avx512 is set. */
uint32_t text_scan_untimed_turns(const char **at, bool hints, struct turn *turns);
