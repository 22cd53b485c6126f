#include "judge/arena/wire.h"

#include <poll.h>
#include <sys/socket.h>

static void fail(struct wire *wire, const char *reason)
{
    if (!*wire->failure)
        snprintf(wire->failure, sizeof wire->failure, "%s", reason);
    wire->broken = true;
    strbuf_free(&wire->out);
}

static void fail_handshake(struct wire *wire, int code)
{
    gnutls_datum_t text = {0};
    wire->untrusted = code == GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR;
    if (wire->untrusted)
        gnutls_certificate_verification_status_print(gnutls_session_get_verify_cert_status(wire->tls),
                                                     GNUTLS_CRT_X509, &text, 0);
    fail(wire, text.data ? (const char *)text.data : gnutls_strerror(code));
    gnutls_free(text.data);
    wire->ended = true;
}

static bool is_open(struct wire *wire)
{
    if (!wire->tls || wire->secured)
        return true;
    const int code = wire->ended ? GNUTLS_E_AGAIN : gnutls_handshake(wire->tls);
    if (gnutls_error_is_fatal(code))
        fail_handshake(wire, code);
    return wire->secured = code == GNUTLS_E_SUCCESS;
}

short wire_events(const struct wire *wire)
{
    if (wire->tls && !wire->secured)
        return gnutls_record_get_direction(wire->tls) ? POLLOUT : POLLIN;
    return POLLIN | (wire->out.length ? POLLOUT : 0);
}

/* What a read or a write returned, as a count of bytes. 0 if it must wait, or has failed. */
static size_t bytes_moved(struct wire *wire, ssize_t count, bool *failed)
{
    *failed =
        count < 0 && (wire->tls ? gnutls_error_is_fatal((int)count) : errno != EAGAIN && errno != EINTR);
    if (*failed)
        fail(wire, wire->tls ? gnutls_strerror((int)count) : strerror(errno));
    return count < 0 ? 0 : count;
}

void wire_receive(struct wire *wire)
{
    memmove(wire->in, wire->in + wire->start, wire->end - wire->start);
    wire->end -= wire->start;
    wire->start = 0;
    /* With room for a whole record, GnuTLS keeps back nothing that poll would not see. */
    for (bool more = is_open(wire); more && !wire->ended && wire->end <= WIRE_LINE_LIMIT;) {
        char *room = wire->in + wire->end;
        const ssize_t got = wire->tls ? gnutls_record_recv(wire->tls, room, WIRE_RECORD_SIZE)
                                      : read(wire->fd, room, WIRE_RECORD_SIZE);
        if (!got || (wire->tls && got == GNUTLS_E_PREMATURE_TERMINATION))
            wire->ended = true;
        else
            wire->end += bytes_moved(wire, got, &wire->ended);
        more = wire->tls && got > 0;
    }
}

static ssize_t send_some(struct wire *wire)
{
    const char *bytes = wire->out.data + wire->sent;
    const size_t length = wire->out.length - wire->sent;
    if (!wire->tls)
        return wire->is_pipe ? write(wire->fd, bytes, length) : send(wire->fd, bytes, length, MSG_NOSIGNAL);
    /* A record that had to wait is already with GnuTLS. */
    const ssize_t sent =
        gnutls_record_send(wire->tls, wire->resending ? NULL : bytes, wire->resending ? 0 : length);
    wire->resending = sent < 0;
    return sent;
}

void wire_send(struct wire *wire)
{
    struct strbuf *out = &wire->out;
    if (wire->broken || out->failed) {
        fail(wire, out->failed ? "out of memory" : "");
        return;
    }
    if (!out->length || (wire->tls && !wire->secured))
        return;
    for (size_t sent = 1; sent && wire->sent < out->length;)
        wire->sent += sent = bytes_moved(wire, send_some(wire), &wire->broken);
    if (wire->broken)
        return;
    if (out->length - wire->sent > WIRE_BACKLOG_LIMIT) {
        fail(wire, "it has left over 1 MB unread");
    } else if (2 * wire->sent >= out->length) {
        memmove(out->data, out->data + wire->sent, out->length - wire->sent);
        strbuf_set_length(out, out->length - wire->sent);
        wire->sent = 0;
    }
}

bool wire_take_line(struct wire *wire, struct line *line, bool *too_long)
{
    while (wire->start < wire->end) {
        const char *start = wire->in + wire->start, *end = memchr(start, '\n', wire->end - wire->start);
        const size_t length = end ? (size_t)(end - start) : wire->end - wire->start;
        const bool skipped = wire->skipping;
        *too_long = length > WIRE_LINE_LIMIT;
        if (!end && !*too_long && !skipped && !wire->ended)
            return false;
        wire->start += length + (end != NULL);
        wire->skipping = !end;
        *line = line_trim((struct line){start, *too_long ? WIRE_LINE_LIMIT : length});
        if (!skipped)
            return true;
    }
    return false;
}

void wire_hang_up(struct wire *wire)
{
    if (wire->secured && !wire->broken)
        gnutls_bye(wire->tls, GNUTLS_SHUT_WR);
    shutdown(wire->fd, SHUT_WR);
    wire->broken = true;
}

void wire_close(struct wire *wire)
{
    if (wire->tls)
        gnutls_deinit(TAKE(wire->tls));
    cleanup_close(&wire->fd);
    wire->fd = -1;
    wire->ended = wire->broken = true;
    strbuf_free(&wire->out);
}
