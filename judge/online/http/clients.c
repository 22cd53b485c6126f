#include "judge/online/http/clients.h"

#include <math.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "validator/support/seconds.h"

struct client {
    struct clients *all;
    struct client *next, **before;
    int fd;
    _Atomic double deadline;
    _Atomic uint64_t left; /* of a large body */
    int64_t sender;
    uint64_t bytes;
};

struct client *client_add(struct clients *clients, int fd)
{
    struct client *client = calloc(1, sizeof *client);
    if (!client)
        return NULL;
    client->all = clients;
    client->fd = fd;
    client_set_deadline(client, 0);
    pthread_mutex_lock(&clients->mutex);
    client->before = &clients->first;
    if ((client->next = clients->first))
        client->next->before = &client->next;
    clients->first = client;
    clients->count++;
    pthread_mutex_unlock(&clients->mutex);
    return client;
}

void client_remove(struct client *client)
{
    if (!client)
        return;
    pthread_mutex_lock(&client->all->mutex);
    if ((*client->before = client->next))
        client->next->before = client->before;
    client->all->count--;
    pthread_mutex_unlock(&client->all->mutex);
    free(client);
}

void client_set_deadline(struct client *client, uint64_t bytes)
{
    if (client)
        client->deadline = seconds_now() + client->all->patience + (double)bytes / CLIENT_LEAST_RATE;
}

void client_received(struct client *client, uint64_t bytes)
{
    if (!client)
        return;
    client->deadline =
        fmin(client->deadline + (double)bytes / CLIENT_LEAST_RATE, seconds_now() + client->all->patience);
    client->left = client->left > bytes ? client->left - bytes : 0;
}

void client_clear_deadline(struct client *client)
{
    if (client)
        client->deadline = INFINITY;
}

struct in_flight client_set_sender(struct client *client, int64_t user, uint64_t bytes)
{
    struct in_flight others = {0};
    if (!client || (!user && !client->sender))
        return others;
    pthread_mutex_lock(&client->all->mutex);
    client->sender = 0;
    for (const struct client *other = user ? client->all->first : NULL; other; other = other->next) {
        others.all_bytes += other->sender ? other->left : 0;
        others.own_bytes += other->sender == user ? other->bytes : 0;
        others.own_count += other->sender == user;
    }
    client->sender = user;
    client->left = client->bytes = bytes;
    pthread_mutex_unlock(&client->all->mutex);
    return others;
}

/* libmicrohttpd closes a socket only after client_remove, so each descriptor here is still that client's. */
void clients_close_expired(struct clients *clients)
{
    const double now = seconds_now();
    pthread_mutex_lock(&clients->mutex);
    for (const struct client *client = clients->first; client; client = client->next)
        if (client->deadline < now)
            shutdown(client->fd, SHUT_RDWR);
    pthread_mutex_unlock(&clients->mutex);
}

int clients_count(struct clients *clients, int *working)
{
    pthread_mutex_lock(&clients->mutex);
    const int count = clients->count;
    *working = 0;
    for (const struct client *client = clients->first; client; client = client->next)
        *working += client->deadline == INFINITY;
    pthread_mutex_unlock(&clients->mutex);
    return count;
}
