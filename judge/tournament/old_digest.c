#include "judge/tournament/old_digest.h"

#include <fcntl.h>
#include <fts.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "judge/support/clutter.h"
#include "judge/support/hash.h"

enum {
    NAME_COST = 4096 /* against the limit, so that it also bounds the number of files */
};

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A file that cannot be read is left for the build to explain. */
static void add_contents(struct hasher *hasher, const FTSENT *file, double *left)
{
    AUTO_CLOSE const int fd = open(file->fts_accpath, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    *left -= fmax((double)hasher_add_file(hasher, fd, (int64_t)ceil(*left)), 0);
}

bool old_digest(struct strbuf *out, const char *path, double limit, bool skip_clutter, struct error *error)
{
    AUTO_FREE char *root = strdup(path);
    FTS *walk =
        root && sodium_init() >= 0
            ? fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names)
            : NULL;
    if (!walk)
        return error_errno(error, "cannot read %s", path);
    struct hasher hasher;
    hasher_start(&hasher);
    for (FTSENT *item; limit > 0 && (item = fts_read(walk)); limit -= NAME_COST) {
        if (item->fts_level && (!strcmp(item->fts_name, ".git") || !strcmp(item->fts_name, "__pycache__") ||
                                (skip_clutter && is_clutter(item->fts_name)))) {
            fts_set(walk, item, FTS_SKIP);
            continue;
        }
        char head[512];
        const int length = snprintf(head, sizeof head, "%d %lld %.255s/", item->fts_level,
                                    item->fts_info == FTS_F ? (long long)item->fts_statp->st_size : -1,
                                    item->fts_level ? item->fts_name : "");
        hasher_add(&hasher, head, length);
        if (item->fts_info == FTS_F)
            add_contents(&hasher, item, &limit);
    }
    fts_close(walk);
    strbuf_add_text(out, hasher_end(&hasher).text);
    return !out->failed || error_no_memory(error);
}
