/* Lets a few threads at a time do something costly. The others wait. */
#pragma once

#include <pthread.h>

struct gate {
    pthread_mutex_t mutex;
    pthread_cond_t opened;
    int room;
};

#define GATE_INIT(threads)                                                                                   \
    {                                                                                                        \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, (threads)                                       \
    }

static inline void gate_enter(struct gate *gate)
{
    pthread_mutex_lock(&gate->mutex);
    while (!gate->room)
        pthread_cond_wait(&gate->opened, &gate->mutex);
    gate->room--;
    pthread_mutex_unlock(&gate->mutex);
}

static inline void gate_leave(struct gate *gate)
{
    pthread_mutex_lock(&gate->mutex);
    gate->room++;
    pthread_cond_signal(&gate->opened);
    pthread_mutex_unlock(&gate->mutex);
}
