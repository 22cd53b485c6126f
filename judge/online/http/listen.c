#include <netdb.h>
#include <string.h>

#include "judge/online/http/http.h"
#include "validator/support/cleanup.h"

static int open_socket(const struct addrinfo *place)
{
    const int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    cleanup_close(&fd);
    return -1;
}

static void name_url(struct http *http, int fd)
{
    struct sockaddr_storage own = {0};
    socklen_t length = sizeof own;
    char host[64] = "", port[8] = "";
    getsockname(fd, (struct sockaddr *)&own, &length);
    getnameinfo((struct sockaddr *)&own, length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(http->url, sizeof http->url, own.ss_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s", host,
             port);
}

int http_listen(struct http *http, const char *address, struct error *error)
{
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : "";
    if (colon == address || !*port || port[strspn(port, "0123456789")] || strtod(port, NULL) > 65535) {
        error_format(error, "cannot listen on \"%s\": write HOST:PORT, as in 127.0.0.1:8048 or [::]:8048",
                     address);
        return -1;
    }
    const bool bracketed = *address == '[' && colon[-1] == ']';
    char host[256];
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracketed, address + bracketed);
    struct addrinfo *places;
    const int code = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    if (code) {
        error_format(error, "cannot listen on %s: %s", address, gai_strerror(code));
        return -1;
    }
    int fd = -1;
    for (const struct addrinfo *place = places; place && fd < 0; place = place->ai_next)
        fd = open_socket(place);
    if (fd < 0)
        error_format(error, "cannot listen on %s: %s; choose another address with --listen", address,
                     strerror(errno));
    else
        name_url(http, fd);
    freeaddrinfo(places);
    return fd;
}
