/* The lines of the course's arena protocol, with no input or output. docs/arena.md is its manual. */
#pragma once

#include "judge/referee/protocol.h"

enum {
    ARENA_AGENT_LIMIT = 64 /* bytes in an agent's name */
};

enum arena_kind {
    ARENA_CHATTER, /* not part of the protocol, such as a banner */
    ARENA_NOTE,    /* ? TEXT, or % TEXT */
    ARENA_COMMAND, /* @ WORD REST */
    ARENA_REQUEST, /* # open REST */
    ARENA_OPEN,    /* #ID open REST */
    ARENA_CLOSE,   /* #ID close REST */
    ARENA_ASK,     /* #ID ? */
    ARENA_MOVE,    /* #ID REST */
    ARENA_GARBLED, /* any other line that starts with # */
};

/* Its parts point into the line. */
struct arena_line {
    enum arena_kind kind;
    uint64_t game;
    struct line word; /* the first, of a note or a command */
    struct line rest;
};

struct arena_line arena_line_read(struct line line);

struct arena_login {
    struct line account, password;
    char agent[2][ARENA_AGENT_LIMIT + 1]; /* by role: the first that was named for it, or "" */
};

/* From what follows "@ login". The error is a clause. */
bool arena_read_login(struct line rest, struct arena_login *login, struct error *error);

/* Into game->answer, legal or not. False if it does not have the form of the move that is due. */
bool arena_read_move(struct line move, struct live_game *game);
/* That form, as a clause. */
const char *arena_move_form(const struct live_game *game);

/* Adds the line for game->answer, before that move is made. */
void arena_write_answer(struct strbuf *out, uint64_t id, const struct live_game *game);
/* Adds a line for each move in the game's log from `offset` on, less the first `known`. 0 is its start. */
void arena_write_moves(struct strbuf *out, const struct live_game *game, size_t offset, size_t known);
void arena_write_close(struct strbuf *out, const struct live_game *game);

/* Whether the protocol can carry an adversary's moves under these rules. The error is a clause. */
bool arena_check_rules(const struct rules *rules, struct error *error);
