/* Any bytes as the records of a 2048league replay. */
#include "tests/fuzz/dialect.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_dialect("replay_", data, size, (struct log_fields){0});
}
