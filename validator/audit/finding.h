/* What the audit reports. */
#pragma once

#include <stddef.h>

enum {
    FINDING_LIMIT = 16,
    FINDING_MESSAGE_SIZE = 512,
};

struct finding {
    const char *test;
    double p; /* an honest log gives evidence this strong at most this often, in all tests together */
    char message[FINDING_MESSAGE_SIZE];
    size_t fact_length; /* of its first sentence, which says what was seen. The rest guesses at a cause. */
};

struct findings {
    struct finding item[FINDING_LIMIT];
    size_t count;
};
