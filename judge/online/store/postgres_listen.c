/* A thread with a connection of its own, which wakes this process's workers when any server adds a job. */
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>

#include "judge/online/store/postgres.h"

enum {
    RETRY_MS = 1000
};

struct listener {
    struct database *database;
    const char *url;
    pthread_t thread;
    int stop; /* readable once it should */
};

/* Waits for the socket, if it is not -1. False once it is time to stop. */
static bool await(const struct listener *listener, int socket, int milliseconds)
{
    struct pollfd watched[] = {{.fd = listener->stop, .events = POLLIN}, {.fd = socket, .events = POLLIN}};
    poll(watched, COUNT_OF(watched), milliseconds);
    return !watched[0].revents;
}

static bool take_notices(PGconn *handle)
{
    bool any = false;
    for (PGnotify *notice; (notice = PQnotifies(handle)); any = true)
        PQfreemem(notice);
    return any;
}

static void follow(const struct listener *listener, PGconn *handle)
{
    AUTO_ANSWER PGresult *answer = PQexec(handle, "LISTEN " POSTGRES_CHANNEL);
    if (PQresultStatus(answer) != PGRES_COMMAND_OK)
        return;
    /* For whatever was added while nobody listened. */
    database_wake(listener->database);
    while (await(listener, PQsocket(handle), -1) && PQconsumeInput(handle))
        if (take_notices(handle))
            database_wake(listener->database);
}

static void *keep_listening(void *context)
{
    const struct listener *listener = context;
    do {
        PGconn *handle = postgres_connect(listener->url);
        follow(listener, handle);
        PQfinish(handle);
    } while (await(listener, -1, RETRY_MS));
    return NULL;
}

void *postgres_listen(struct database *database, const char *url)
{
    AUTO_FREE struct listener *listener = malloc(sizeof *listener);
    if (!listener)
        return NULL;
    *listener = (struct listener){.database = database, .url = url, .stop = eventfd(0, EFD_CLOEXEC)};
    if (listener->stop >= 0 && pthread_create(&listener->thread, NULL, keep_listening, listener) == 0)
        return TAKE(listener);
    cleanup_close(&listener->stop);
    return NULL;
}

void postgres_stop_listening(void *listening)
{
    struct listener *listener = listening;
    eventfd_write(listener->stop, 1);
    pthread_join(listener->thread, NULL);
    close(listener->stop);
    free(listener);
}
