#include "judge/support/address.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct addrinfo *address_resolve(const char *address, char host[HOST_SIZE], struct error *error)
{
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : "";
    if (!*port || colon == address || colon - address >= HOST_SIZE || port[strspn(port, "0123456789")] ||
        strtod(port, NULL) > UINT16_MAX) {
        error_format(error, "\"%s\" is no address; write HOST:PORT, as in 127.0.0.1:8048 or [::1]:8048",
                     address);
        return NULL;
    }
    const int brackets = *address == '[' && colon[-1] == ']';
    snprintf(host, HOST_SIZE, "%.*s", (int)(colon - address) - 2 * brackets, address + brackets);
    struct addrinfo *places = NULL;
    const int code = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    if (code)
        error_format(error, "cannot find the host %s: %s", host, gai_strerror(code));
    return code ? NULL : places;
}

void address_free(struct addrinfo **places)
{
    if (*places)
        freeaddrinfo(*places);
}

static int open_socket(const struct addrinfo *place)
{
    const int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    cleanup_close(&fd);
    return -1;
}

static void describe(struct listening *listening)
{
    struct sockaddr_storage own = {0};
    socklen_t size = sizeof own;
    char host[INET6_ADDRSTRLEN + 32] = "?", port[8] = "?";
    if (getsockname(listening->fd, (struct sockaddr *)&own, &size) == 0)
        getnameinfo((struct sockaddr *)&own, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(listening->address, sizeof listening->address, own.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s",
             host, port);
    listening->loopback = strncmp(host, "127.", 4) == 0 || strcmp(host, "::1") == 0;
}

bool address_listen(struct listening *listening, const char *address, struct error *error)
{
    char host[HOST_SIZE];
    listening->fd = -1;
    AUTO(address_free) struct addrinfo *places = address_resolve(address, host, error);
    if (!places)
        return false;
    for (const struct addrinfo *place = places; place && listening->fd < 0; place = place->ai_next)
        listening->fd = open_socket(place);
    if (listening->fd < 0)
        return error_set(error, "cannot listen on %s: %s; choose another address with --listen", address,
                         strerror(errno));
    describe(listening);
    return true;
}
