/*
 * What assets/worker.js calls. Each function takes JSON text and returns JSON text, which tilejudge_free
 * releases: an object with "error" if it failed, or NULL if memory ran out.
 */
#pragma once

#include "judge/pages/log_view.h"

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) char *web_##name(const char *request)
#else
#define EXPORT(name) char *web_##name(const char *request)
#endif

/*
 * Checks the log that is the standard input: {"options": as in tilejudge.h, "game": the one to open}. Gives
 * "report", the line that validate --json prints; "text", what it prints without; and "html", for the page.
 */
EXPORT(check);

/*
 * Starts a game: {"rules": as in tilejudge.h, "seed"}. These four each give the game as play.js describes it.
 */
EXPORT(start);
/* Goes on from a move of the last log that was checked: {"game", "move", "seed"}. */
EXPORT(take_over);
/* {"action": 0 to 3}. An illegal slide changes nothing. */
EXPORT(slide);
EXPORT(undo);

/* {"log"}: a game that `start` began, in the text dialect. */
EXPORT(log);

/* A game of the last log that was checked, or NULL if the viewer does not hold it. */
const struct replay_frames *web_find_game(uint64_t number);

char *web_reply_error(const struct error *error);
/* An object with one string. */
char *web_reply_text(const char *key, const char *text);
