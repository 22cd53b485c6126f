/* Any bytes as the records of a 2048verse replay, on boards of several sizes. */
#include "tests/fuzz/dialect.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const headers[] = {"4x4-1_", "3x3-1_", "2x4-1_", ""};
    return fuzz_dialect(headers[size % COUNT_OF(headers)], data, size, (struct log_fields){0});
}
