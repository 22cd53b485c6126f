#include "judge/arena/network.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>

enum {
    DIAL_SECONDS = 10,
    QUIET_SECONDS = 60, /* before a peer that may have vanished is probed */
};

static bool make_credentials(struct security *security, struct error *error)
{
    return gnutls_certificate_allocate_credentials(&security->credentials) == 0 || error_no_memory(error);
}

static bool check_readable(const char *path, struct error *error)
{
    return access(path, R_OK) == 0 || error_errno(error, "cannot read %s", path);
}

bool security_for_server(struct security *security, const char *certificate, const char *key,
                         struct error *error)
{
    if (!check_readable(certificate, error) || !check_readable(key, error) ||
        !make_credentials(security, error))
        return false;
    const int code =
        gnutls_certificate_set_x509_key_file(security->credentials, certificate, key, GNUTLS_X509_FMT_PEM);
    return code >= 0 || error_set(error, "cannot use %s as a PEM certificate and %s as its key: %s",
                                  certificate, key, gnutls_strerror(code));
}

bool security_for_client(struct security *security, const char *trusted, struct error *error)
{
    if ((trusted && !check_readable(trusted, error)) || !make_credentials(security, error))
        return false;
    if (!trusted)
        return gnutls_certificate_set_x509_system_trust(security->credentials) > 0 ||
               error_set(error, "this system trusts no certificates; give the arena's with --trust FILE");
    return gnutls_certificate_set_x509_trust_file(security->credentials, trusted, GNUTLS_X509_FMT_PEM) > 0 ||
           error_set(error, "%s holds no PEM certificate", trusted);
}

void security_free(struct security *security)
{
    if (security->credentials)
        gnutls_certificate_free_credentials(TAKE(security->credentials));
}

static void set_option(int fd, int level, int name, int value)
{
    setsockopt(fd, level, name, &value, sizeof value);
}

/* Takes the descriptor, whether or not it succeeds. */
static bool make_wire(struct wire *wire, int fd, const struct security *security, unsigned end)
{
    *wire = (struct wire){.fd = fd};
    set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, QUIET_SECONDS);
    set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, QUIET_SECONDS / 6);
    if (!security->credentials)
        return true;
    if (gnutls_init(&wire->tls, end | GNUTLS_NONBLOCK | GNUTLS_NO_SIGNAL) < 0)
        wire->tls = NULL;
    if (!wire->tls ||
        gnutls_set_default_priority_append(wire->tls, "-VERS-TLS1.0:-VERS-TLS1.1", NULL, 0) < 0 ||
        gnutls_credentials_set(wire->tls, GNUTLS_CRD_CERTIFICATE, security->credentials) < 0) {
        wire_close(wire);
        errno = ENOMEM;
        return false;
    }
    gnutls_transport_set_int(wire->tls, fd);
    gnutls_handshake_set_timeout(wire->tls, GNUTLS_INDEFINITE_TIMEOUT); /* the caller holds a deadline */
    return true;
}

bool network_accept(const struct listening *listener, const struct security *security, struct wire *wire)
{
    const int fd = accept4(listener->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    return fd >= 0 && make_wire(wire, fd, security, GNUTLS_SERVER);
}

static int dial_one(const struct addrinfo *at)
{
    const int fd = socket(at->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct timeval patience = {.tv_sec = DIAL_SECONDS};
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
        connect(fd, at->ai_addr, at->ai_addrlen) == 0 && fcntl(fd, F_SETFL, O_NONBLOCK) == 0)
        return fd;
    if (errno == EINPROGRESS)
        errno = ETIMEDOUT;
    cleanup_close(&fd);
    return -1;
}

bool network_dial(const char *address, struct security *security, struct wire *wire, struct error *error)
{
    const char *host = security->host;
    AUTO(address_free) struct addrinfo *list = address_resolve(address, security->host, error);
    if (!list)
        return false;
    int fd = -1;
    for (const struct addrinfo *at = list; at && fd < 0; at = at->ai_next)
        fd = dial_one(at);
    if (fd < 0 || !make_wire(wire, fd, security, GNUTLS_CLIENT))
        return error_errno(error, "cannot connect to %s", address);
    if (!wire->tls)
        return true;
    if (!strchr(host, ':') && inet_pton(AF_INET, host, &(struct in_addr){0}) != 1)
        gnutls_server_name_set(wire->tls, GNUTLS_NAME_DNS, host, strlen(host));
    gnutls_session_set_verify_cert(wire->tls, host, 0);
    wire_receive(wire); /* a client speaks first in the handshake */
    return true;
}
