/* Accepting and dialling, and TLS on top. */
#pragma once

#include "judge/arena/wire.h"
#include "judge/support/address.h"

/* One end's settings. Zeroed for plain TCP. */
struct security {
    gnutls_certificate_credentials_t credentials;
    char host[HOST_SIZE]; /* a client's: the name that the certificate must bear */
};

/* From PEM files, which may be the same one. */
bool security_for_server(struct security *security, const char *certificate, const char *key,
                         struct error *error);
/* Trusts the certificates in a PEM file, or with NULL the system's. */
bool security_for_client(struct security *security, const char *trusted, struct error *error);
void security_free(struct security *security);

/* Fills in a wire. False, with errno, if nobody waits or on failure. */
bool network_accept(const struct listening *listener, const struct security *security, struct wire *wire);
/* Fills in a wire, whose handshake is still to come. The security must outlive it. */
bool network_dial(const char *address, struct security *security, struct wire *wire, struct error *error);
