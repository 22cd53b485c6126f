#include "judge/online/files/cache.h"

#include <string.h>
#include <sys/stat.h>

#include "judge/support/scratch.h"

enum {
    BLOCK_BYTES = 4096, /* that a file takes beside its content */
    RESERVE_BYTES = 256 << 20,
};

struct kept {
    struct hash hash;
    struct timespec used;
    uint64_t size;
};

static int compare_use(const void *a, const void *b)
{
    const struct timespec left = ((const struct kept *)a)->used, right = ((const struct kept *)b)->used;
    return left.tv_sec != right.tv_sec ? (left.tv_sec > right.tv_sec) - (left.tv_sec < right.tv_sec)
                                       : (int)(left.tv_nsec - right.tv_nsec);
}

struct stock {
    const struct blobs *blobs;
    struct strbuf *list; /* of struct kept */
    uint64_t size;
};

static bool count_file(void *context, const char *hash, struct error *error)
{
    (void)error;
    struct stock *stock = context;
    struct stat status;
    if (stat(blobs_path(stock->blobs, hash).text, &status) == 0) {
        struct kept kept = {.used = status.st_mtim, .size = status.st_size + BLOCK_BYTES};
        memcpy(kept.hash.text, hash, HASH_LENGTH);
        strbuf_add(stock->list, &kept, sizeof kept);
        stock->size += kept.size;
    }
    return true;
}

/* It looks again, as a job may have taken the file up since it was listed. */
static bool is_needed(const struct cache *cache, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    for (size_t i = 0; i < cache->user_count; i++)
        if (status.st_mtime >= cache->users[i].since)
            return true;
    return false;
}

/* To a tenth below the limit, so that the files are not listed again for every job. */
static void trim(struct cache *cache)
{
    AUTO_STRBUF struct strbuf list = {0};
    cache->size = 0;
    struct stock stock = {&cache->blobs, &list, 0};
    struct error ignored; /* what was listed is still worth trimming */
    blobs_each(&cache->blobs, count_file, &stock, &ignored);
    uint64_t size = stock.size;
    struct kept *files = (struct kept *)list.data;
    const size_t count = list.length / sizeof *files;
    if (count)
        qsort(files, count, sizeof *files, compare_use);
    for (size_t i = 0; i < count && (size > cache->limit / 10 * 9 || !blobs_have_room(&cache->blobs, 0));
         i++) {
        const struct path path = blobs_path(&cache->blobs, files[i].hash.text);
        if (!is_needed(cache, path.text) && unlink(path.text) == 0)
            size -= files[i].size;
    }
    cache->size += size;
}

bool cache_open(struct cache *cache, const char *folder, struct error *error)
{
    pthread_mutex_init(&cache->mutex, NULL);
    if (!folder_make_all(folder, error) || (cache->lock = folder_take_name(folder, cache->name, error)) < 0)
        return false;
    const struct path own = path_join(folder, cache->name);
    cache->blobs = (struct blobs){strdup(path_join(own.text, "files").text),
                                  strdup(path_join(own.text, "work").text), RESERVE_BYTES};
    if (!cache->blobs.folder || !cache->blobs.work)
        return error_no_memory(error);
    scratch_remove(cache->blobs.work);
    if (!folder_make_all(cache->blobs.folder, error) || !folder_make(cache->blobs.work, error))
        return false;
    trim(cache);
    return true;
}

void cache_close(struct cache *cache)
{
    if (cache->blobs.work)
        scratch_remove(cache->blobs.work);
    if (cache->lock > 0)
        close(cache->lock);
    free(TAKE(cache->blobs.folder));
    free(TAKE(cache->blobs.work));
}

void cache_count(struct cache *cache, uint64_t bytes)
{
    cache->size += bytes + BLOCK_BYTES;
}

void cache_use(struct cache *cache)
{
    pthread_mutex_lock(&cache->mutex);
    /* A second early, as files are stamped by a coarser clock. */
    if (cache->user_count < CACHE_USER_LIMIT)
        cache->users[cache->user_count++] = (struct cache_user){pthread_self(), time(NULL) - 1};
    pthread_mutex_unlock(&cache->mutex);
}

void cache_rest(struct cache *cache)
{
    pthread_mutex_lock(&cache->mutex);
    for (size_t i = 0; i < cache->user_count; i++)
        if (pthread_equal(cache->users[i].thread, pthread_self()))
            cache->users[i] = cache->users[--cache->user_count];
    if (cache->size > cache->limit || !blobs_have_room(&cache->blobs, 0))
        trim(cache);
    pthread_mutex_unlock(&cache->mutex);
}
