#include "sandbox/process/fork_barrier.h"

#include <pthread.h>
#include <stdbool.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t one_left;
    uint64_t count;
    struct fork_barrier_entry *newest;
} barrier = {.lock = PTHREAD_MUTEX_INITIALIZER, .one_left = PTHREAD_COND_INITIALIZER};

void fork_barrier_enter(struct fork_barrier_entry *record)
{
    pthread_mutex_lock(&barrier.lock);
    *record = (struct fork_barrier_entry){barrier.count++, barrier.newest};
    barrier.newest = record;
    pthread_mutex_unlock(&barrier.lock);
}

void fork_barrier_leave(struct fork_barrier_entry *record)
{
    pthread_mutex_lock(&barrier.lock);
    struct fork_barrier_entry **link = &barrier.newest;
    while (*link != record)
        link = &(*link)->older;
    *link = record->older;
    pthread_cond_broadcast(&barrier.one_left);
    pthread_mutex_unlock(&barrier.lock);
}

static bool any_before(uint64_t number)
{
    for (const struct fork_barrier_entry *record = barrier.newest; record; record = record->older)
        if (record->number < number)
            return true;
    return false;
}

void fork_barrier_wait(void)
{
    pthread_mutex_lock(&barrier.lock);
    for (const uint64_t count = barrier.count; any_before(count);)
        pthread_cond_wait(&barrier.one_left, &barrier.lock);
    pthread_mutex_unlock(&barrier.lock);
}
