/* The address of a PostgreSQL database. It may hold a password, so no message quotes it. */
#pragma once

#include "validator/support/error.h"

#define POSTGRES_URL_FORM "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"

/*
 * The same URL with no password in it, to show or to store; the caller frees it. NULL for a faulty one, and
 * for one in which libpq would take part of a password for a host, a port or a name, and then quote that.
 */
char *postgres_public_url(const char *url, struct error *error);
