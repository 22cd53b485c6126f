#include "sandbox/files/work_folder.h"

#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>

#include "sandbox/files/tree.h"

struct listing {
    struct folder *folder;
    enum box_tier tier;
    uid_t owner;
    uint64_t small_bytes;
    const char *excess; /* the limit that was passed */
};

uint64_t folder_whole_pages(uint64_t size)
{
    const uint64_t page = getpagesize();
    return (size + page - 1) / page * page;
}

static bool add_share(struct listing *listing, const struct tree_entry *entry)
{
    struct folder *folder = listing->folder;
    folder->shared_bytes += folder_whole_pages(entry->status.st_size);
    struct shared_file *shares = array_grown(folder->shares, folder->share_count, 1, sizeof *shares);
    if (!shares)
        return false;
    folder->shares = shares;
    char *source;
    if (asprintf(&source, "%s/%s", folder->root, entry->path) < 0)
        return false;
    shares[folder->share_count++] = (struct shared_file){source, source + strlen(folder->root) + 1, NULL};
    if (folder->share_count > FOLDER_SHARE_LIMIT)
        listing->excess = "4,096 files of 1 MB or more";
    return !listing->excess;
}

static bool add_copy(struct listing *listing, const struct tree_entry *entry)
{
    struct folder *folder = listing->folder;
    struct folder_entry *entries = array_grown(folder->entries, folder->entry_count, 1, sizeof *entries);
    if (!entries)
        return false;
    folder->entries = entries;
    char *path = strdup(entry->path);
    if (!path)
        return false;
    entries[folder->entry_count++] = (struct folder_entry){path, S_ISDIR(entry->status.st_mode)};
    const uint64_t size = entry->status.st_size;
    folder->copied_bytes += folder_whole_pages(size);
    listing->small_bytes += size < FOLDER_SHARE_SIZE ? size : 0;
    if (folder->entry_count > FOLDER_ENTRY_LIMIT)
        listing->excess = "100,000 files and folders";
    if (listing->small_bytes > FOLDER_SMALL_FILES_LIMIT)
        listing->excess = "1 GB in files of under 1 MB";
    return !listing->excess;
}

static bool can_share(const struct listing *listing, const struct stat *status)
{
    const mode_t needed = S_IROTH | (status->st_mode & S_IXUSR ? S_IXOTH : 0);
    return status->st_size >= FOLDER_SHARE_SIZE && listing->tier != BOX_TIER_NONE &&
           (!listing->owner || (status->st_mode & needed) == needed);
}

static bool list_entry(const struct tree_entry *entry, void *context)
{
    struct listing *listing = context;
    const mode_t mode = entry->status.st_mode;
    if (S_ISREG(mode) && can_share(listing, &entry->status))
        return add_share(listing, entry);
    return !(S_ISREG(mode) || S_ISDIR(mode)) || add_copy(listing, entry);
}

bool folder_list(struct folder *folder, const char *root, enum box_tier tier, uid_t owner,
                 struct box_error *error)
{
    folder->root = realpath(root, NULL);
    SCOPED_FD int fd = folder->root ? open(folder->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd < 0)
        return failure_errno(error, "cannot open the folder %s", root);
    struct listing listing = {.folder = folder, .tier = tier, .owner = owner};
    struct tree_walk walk = {.visit = list_entry, .context = &listing};
    if (tree_walk(fd, &walk))
        return true;
    if (listing.excess)
        return failure(error, "the folder %s holds more than %s", root, listing.excess);
    return failure_errno(error, "cannot read %s/%.400s", root, walk.path);
}

static bool copy_in(int root, const char *path, int work, uid_t owner)
{
    SCOPED_FD int source = open_resolved(root, path, O_RDONLY | O_NONBLOCK, RESOLVE_NO_SYMLINKS);
    return source >= 0 && tree_copy_file(source, work, path, owner);
}

static bool make_folder(int work, const char *path, uid_t owner)
{
    return mkdirat(work, path, 0755) == 0 && (!owner || fchownat(work, path, owner, owner, 0) == 0);
}

static bool link_share(const struct shared_file *share, int work, uid_t owner)
{
    return symlinkat(share->link, work, share->path) == 0 &&
           (!owner || fchownat(work, share->path, owner, owner, AT_SYMLINK_NOFOLLOW) == 0);
}

bool folder_lay_out(const struct folder *folder, int work, uid_t owner, struct box_error *error)
{
    if (!folder->root)
        return true;
    SCOPED_FD int root = open(folder->root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < folder->entry_count; i++) {
        const struct folder_entry *entry = &folder->entries[i];
        if (!(entry->is_folder ? make_folder(work, entry->path, owner)
                               : copy_in(root, entry->path, work, owner)))
            return failure_errno(error, "cannot copy %s/%s into the box", folder->root, entry->path);
    }
    for (size_t i = 0; i < folder->share_count; i++) {
        const struct shared_file *share = &folder->shares[i];
        if (!(share->link ? link_share(share, work, owner) : copy_in(root, share->path, work, owner)))
            return failure_errno(error, "cannot put %s into the box", share->source);
    }
    return true;
}

const struct shared_file *folder_find_share(const struct folder *folder, int parent, const char *name)
{
    char link[PATH_MAX];
    const ssize_t length = readlinkat(parent, name, link, sizeof link - 1);
    if (length < 0)
        return NULL;
    link[length] = '\0';
    for (size_t i = 0; i < folder->share_count; i++)
        if (folder->shares[i].link && strcmp(folder->shares[i].link, link) == 0)
            return &folder->shares[i];
    return NULL;
}

void folder_free(struct folder *folder)
{
    for (size_t i = 0; i < folder->entry_count; i++)
        free(folder->entries[i].path);
    for (size_t i = 0; i < folder->share_count; i++) {
        free(folder->shares[i].source);
        free(folder->shares[i].link);
    }
    free(folder->entries);
    free(folder->shares);
    free(folder->root);
    *folder = (struct folder){0};
}
