#include "validator/support/vec.h"

void *vec_grow(void *items, size_t wanted, size_t element_size, size_t *capacity, bool *failed)
{
    const size_t doubled = 2 * *capacity, count = doubled > wanted ? doubled : wanted;
    size_t bytes;
    void *grown = __builtin_mul_overflow(count, element_size, &bytes) ? NULL : realloc(items, bytes);
    if (!grown) {
        *failed = true;
        return items;
    }
    *capacity = count;
    return grown;
}
