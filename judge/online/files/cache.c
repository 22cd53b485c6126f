#include "judge/online/files/cache.h"

#include <string.h>
#include <sys/stat.h>

#include "judge/support/scratch.h"
#include "validator/support/vec.h"

enum {
    BLOCK_BYTES = 4096, /* that a file takes beside its content */
    RESERVE_BYTES = 256 << 20,
};

struct cached_file {
    struct hash hash;
    struct timespec used;
    uint64_t size;
};

static int compare_use(const void *a, const void *b)
{
    const struct timespec left = ((const struct cached_file *)a)->used,
                          right = ((const struct cached_file *)b)->used;
    return left.tv_sec != right.tv_sec ? (left.tv_sec > right.tv_sec) - (left.tv_sec < right.tv_sec)
                                       : (int)(left.tv_nsec - right.tv_nsec);
}

struct listing {
    const struct blobs *blobs;
    VEC(struct cached_file) files;
    uint64_t size;
};

static bool count_file(void *context, const char *hash, struct error *error)
{
    (void)error;
    struct listing *listing = context;
    struct stat status;
    if (stat(blobs_path(listing->blobs, hash).text, &status) == 0) {
        struct cached_file file = {.used = status.st_mtim, .size = status.st_size + BLOCK_BYTES};
        memcpy(file.hash.text, hash, HASH_LENGTH);
        vec_push(&listing->files, file);
        listing->size += file.size;
    }
    return true;
}

/* It checks again, since a job may have started to use the file after it was listed. */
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
    cache->size = 0;
    struct listing listing = {.blobs = &cache->blobs};
    struct error ignored; /* what was listed is still worth trimming */
    blobs_each(&cache->blobs, count_file, &listing, &ignored);
    vec_sort(&listing.files, compare_use);
    uint64_t size = listing.size;
    AUTO_FREE struct cached_file *files = listing.files.item;
    const size_t count = listing.files.count;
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

void cache_hold(struct cache *cache)
{
    pthread_mutex_lock(&cache->mutex);
    /* A second early, since file times come from a coarser clock. */
    if (cache->user_count < CACHE_USER_LIMIT)
        cache->users[cache->user_count++] = (struct cache_user){pthread_self(), time(NULL) - 1};
    pthread_mutex_unlock(&cache->mutex);
}

void cache_release(struct cache *cache)
{
    pthread_mutex_lock(&cache->mutex);
    for (size_t i = 0; i < cache->user_count; i++)
        if (pthread_equal(cache->users[i].thread, pthread_self()))
            cache->users[i] = cache->users[--cache->user_count];
    if (cache->size > cache->limit || !blobs_have_room(&cache->blobs, 0))
        trim(cache);
    pthread_mutex_unlock(&cache->mutex);
}
