#include "sandbox/process/fork_barrier.h"

#include <pthread.h>
#include <stdbool.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t one_left;
    uint64_t count;
    struct birth_record *newest;
} births = {.lock = PTHREAD_MUTEX_INITIALIZER, .one_left = PTHREAD_COND_INITIALIZER};

void births_enter(struct birth_record *record)
{
    pthread_mutex_lock(&births.lock);
    *record = (struct birth_record){births.count++, births.newest};
    births.newest = record;
    pthread_mutex_unlock(&births.lock);
}

void births_leave(struct birth_record *record)
{
    pthread_mutex_lock(&births.lock);
    struct birth_record **link = &births.newest;
    while (*link != record)
        link = &(*link)->older;
    *link = record->older;
    pthread_cond_broadcast(&births.one_left);
    pthread_mutex_unlock(&births.lock);
}

static bool any_before(uint64_t number)
{
    for (const struct birth_record *record = births.newest; record; record = record->older)
        if (record->number < number)
            return true;
    return false;
}

void births_await_earlier(void)
{
    pthread_mutex_lock(&births.lock);
    for (const uint64_t count = births.count; any_before(count);)
        pthread_cond_wait(&births.one_left, &births.lock);
    pthread_mutex_unlock(&births.lock);
}
