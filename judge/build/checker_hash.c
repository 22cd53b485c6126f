#include "judge/build/checker_hash.h"

#include "judge/submission/bundle.h"
#include "validator/support/path.h"

static bool add_folder(struct hasher *hasher, const struct problem *problem, const char *name,
                       struct error *error)
{
    const struct path folder = path_join(problem->folder, name);
    AUTO_BUNDLE struct bundle bundle = {0};
    if (access(folder.text, F_OK) == 0 && !bundle_read(&bundle, folder.text, error))
        return false;
    bundle_hash(&bundle, name, hasher);
    return true;
}

bool checker_hash(const struct problem *problem, struct hash *hash, struct error *error)
{
    const struct kind *kind = problem->kind;
    *hash = (struct hash){""};
    if (!kind->hidden_folder)
        return true;
    struct hasher hasher;
    hasher_start(&hasher);
    if (!add_folder(&hasher, problem, kind->hidden_folder, error) ||
        !add_folder(&hasher, problem, kind->public_folder, error))
        return false;
    *hash = hasher_end(&hasher);
    return true;
}
