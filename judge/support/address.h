/* Network addresses, written HOST:PORT, or [HOST]:PORT for IPv6. */
#pragma once

#include <netdb.h>

#include "validator/support/cleanup.h"
#include "validator/support/error.h"

enum {
    HOST_SIZE = 256
};

/* The places that it names, or NULL. Declare them as AUTO(address_free). */
struct addrinfo *address_resolve(const char *address, char host[HOST_SIZE], struct error *error);
void address_free(struct addrinfo **places);

struct listening {
    int fd;           /* does not block */
    char address[96]; /* in numbers, with the port that it got */
    bool loopback;
};

bool address_listen(struct listening *listening, const char *address, struct error *error);
