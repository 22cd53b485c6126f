/*
 * A worker's copies of stored files, of bounded size: those used longest ago go first. A file's time of last
 * change is that of its last use.
 *
 *     FOLDER/HOST-N/files, work     one running worker's; the next to start on this host takes them over
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "judge/online/files/blobs.h"
#include "judge/online/files/folder.h"

enum {
    CACHE_USER_LIMIT = 1024
};

/* Set the first, and zero the rest. Any number of threads may then use it. */
struct cache {
    uint64_t limit; /* bytes */

    struct blobs blobs;
    char name[FOLDER_NAME_SIZE]; /* HOST-N */
    int lock;
    pthread_mutex_t mutex;
    _Atomic uint64_t size; /* no less than the truth */
    struct cache_user {
        pthread_t thread;
        time_t since;
    } users[CACHE_USER_LIMIT];
    size_t user_count;
};

/* Call cache_close either way. */
bool cache_open(struct cache *cache, const char *folder, struct error *error);
void cache_close(struct cache *cache);

/* Counts a file that has been stored in `blobs`. */
void cache_count(struct cache *cache, uint64_t bytes);
/* Until this thread's cache_release, whatever is stored or touched stays, even past the limit. */
void cache_hold(struct cache *cache);
/* Also makes room, if the cache is past its limit or its disk is down to the reserve. */
void cache_release(struct cache *cache);
