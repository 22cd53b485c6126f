#include "judge/cli/server/database_option.h"

#include <stdlib.h>
#include <string.h>

#include "judge/online/store/postgres_url.h"

#define OPTION "--database"

bool database_option_hide(int argc, char **argv, struct error *error)
{
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        const size_t name = strncmp(word, OPTION "=", sizeof OPTION) == 0 ? sizeof OPTION : 0;
        if (name || strcmp(argv[i - 1], OPTION) == 0) {
            if (!(argv[i] = strdup(word)))
                return error_no_memory(error);
            memset(word + name, 0, strlen(word + name));
        } else if (strstr(word, "postgresql://") || strstr(word, "postgres://")) {
            return error_set(error, "a database's URL goes after " OPTION ": " OPTION " " POSTGRES_URL_FORM);
        }
    }
    return true;
}

const char *database_option_default(void)
{
    const char *url = getenv(DATABASE_VARIABLE);
    return url && *url ? url : NULL;
}
