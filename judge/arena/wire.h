/* Lines over a socket or a pipe, with TLS if it has a session. Nothing here blocks. */
#pragma once

#include <gnutls/gnutls.h>

#include "judge/referee/line.h"
#include "validator/support/strbuf.h"

enum {
    WIRE_LINE_LIMIT = 4096,
    WIRE_BACKLOG_LIMIT = 1 << 20, /* bytes that the other end has not taken */
    WIRE_RECORD_SIZE = 1 << 14,   /* the most that TLS hands over at once */
};

/* Set `fd` and the two that follow, and zero the rest. It owns the descriptor and the session. */
struct wire {
    int fd;
    bool is_pipe; /* writing to one can raise SIGPIPE */
    gnutls_session_t tls;

    struct strbuf out; /* add to it, then call wire_send */
    bool ended;        /* nothing more will come */
    bool broken;       /* nothing more can be sent */
    char failure[256]; /* why, unless it was closed normally */
    bool untrusted;    /* the other end's certificate was refused */

    bool secured, resending, skipping;
    size_t sent, start, end;
    char in[WIRE_LINE_LIMIT + WIRE_RECORD_SIZE];
};

/* What to poll it for. */
short wire_events(const struct wire *wire);
/* Reads a bounded amount. Take every line before calling it again. */
void wire_receive(struct wire *wire);
/* Sends what the other end takes. It breaks the wire if too much is left. */
void wire_send(struct wire *wire);

/* The next line, trimmed and good until wire_receive. One over the limit comes cut, with *too_long set. */
bool wire_take_line(struct wire *wire, struct line *line, bool *too_long);

/* Tells the other end of a socket that nothing more will be sent. */
void wire_hang_up(struct wire *wire);
/* It may be called again. */
void wire_close(struct wire *wire);
