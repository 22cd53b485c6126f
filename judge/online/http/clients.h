/*
 * The open connections. A time-out on silence does not stop a client that sends a byte now and then, so each
 * also has a deadline. It gets `patience` to send a request's headers, and then more time for each byte that
 * it transfers.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    CLIENT_LEAST_RATE = 4096, /* bytes a second, of a body or a reply */
};

struct client;

/* Set the first two, and zero the rest. */
struct clients {
    pthread_mutex_t mutex;
    double patience; /* seconds */
    struct client *first;
    int count;
};

/* NULL if memory ran out. The rest take NULL. */
struct client *client_add(struct clients *clients, int fd);
void client_remove(struct client *client);

/* Sets its deadline to the patience from now, plus the time for this many bytes. */
void client_set_deadline(struct client *client, uint64_t bytes);
/* Extends its deadline for the bytes received, to at most the patience from now. */
void client_received(struct client *client, uint64_t bytes);
/* Removes its deadline while the server works on the request. */
void client_clear_deadline(struct client *client);

struct in_flight {
    int own_count; /* bodies of this user */
    uint64_t own_bytes, all_bytes;
};

/* Notes that this user is sending a large body, or with 0 that nobody is. Returns what others are sending. */
struct in_flight client_set_sender(struct client *client, int64_t user, uint64_t bytes);

/* Cuts off those past their deadlines. */
void clients_close_expired(struct clients *clients);
/* All, and those that the server is working for. */
int clients_count(struct clients *clients, int *working);
