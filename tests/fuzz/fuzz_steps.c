/* Any bytes as CSV or JSON steps, with and without --field. */
#include "tests/fuzz/dialect.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct log_fields named = {{[FIELD_BOARD] = "seen.board"}};
    return fuzz_dialect("", data, size, size % 7 ? (struct log_fields){0} : named);
}
