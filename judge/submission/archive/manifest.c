#include "judge/submission/archive/manifest.h"

static bool make_room(struct packed_file *file, struct manifest *manifest)
{
    if (manifest->count == PACKED_ENTRY_LIMIT)
        return packed_too_many_entries(file);
    if (manifest->count < manifest->capacity)
        return true;
    const size_t capacity = 2 * manifest->capacity + 16;
    struct manifest_entry *larger = reallocarray(manifest->entry, capacity, sizeof *larger);
    if (!larger)
        return packed_judge_failed(file, "out of memory");
    manifest->entry = larger;
    manifest->capacity = capacity;
    return true;
}

bool manifest_add(struct packed_file *file, struct manifest *manifest, struct manifest_entry entry)
{
    if (!make_room(file, manifest)) {
        free(entry.name);
        return false;
    }
    manifest->entry[manifest->count++] = entry;
    return true;
}

void manifest_free(struct manifest *manifest)
{
    for (size_t i = 0; i < manifest->count; i++)
        free(manifest->entry[i].name);
    free(manifest->entry);
    *manifest = (struct manifest){0};
}
