/*
 * A growing array of one type. A zeroed one is empty and ready.
 *
 *     AUTO_VEC VEC(struct match) matches = {0};
 *     vec_push(&matches, (struct match){first, second});
 *     if (matches.failed)
 *         return error_no_memory(error);
 *     FOREACH_ELEMENT (match, &matches)
 *         play(match);
 *
 * As in a strbuf, `failed` is set when memory runs out and stays set, and later additions do nothing. An
 * addition may move the elements. The vector owns its array, but nothing that the elements point to. The
 * macros evaluate `vec` more than once. To pass one between functions, name its type with a typedef.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "validator/support/cleanup.h"

#define VEC(type)                                                                                            \
    struct {                                                                                                 \
        __typeof__(type) *item;                                                                              \
        size_t count, capacity;                                                                              \
        bool failed;                                                                                         \
    }

#define AUTO_VEC AUTO(cleanup_free)

#define FOREACH_ELEMENT(element, vec)                                                                        \
    for (__typeof__ (&*(vec)->item)(element) = (vec)->item;                                                  \
         (element) && (element) < (vec)->item + (vec)->count; (element)++)

/* The element may be a pointer, which clang-tidy takes for a mistake. */
#define VEC_ELEMENT_SIZE(vec) sizeof(__typeof__(*(vec)->item))

/* Makes room for `extra` more elements. This and the next two are false once memory has run out. */
#define vec_reserve(vec, extra)                                                                              \
    ({                                                                                                       \
        const size_t wanted_ = (vec)->count + (extra);                                                       \
        if (wanted_ > (vec)->capacity && !(vec)->failed)                                                     \
            (vec)->item =                                                                                    \
                vec_grow((vec)->item, wanted_, VEC_ELEMENT_SIZE(vec), &(vec)->capacity, &(vec)->failed);     \
        !(vec)->failed;                                                                                      \
    })

#define vec_push(vec, ...)                                                                                   \
    ({                                                                                                       \
        if (vec_reserve(vec, 1))                                                                             \
            (vec)->item[(vec)->count++] = (__VA_ARGS__);                                                     \
        !(vec)->failed;                                                                                      \
    })

/* Adds a copy of `length` elements. */
#define vec_append(vec, elements, length)                                                                    \
    ({                                                                                                       \
        const __typeof__(*(vec)->item) *from_ = (elements);                                                  \
        const size_t length_ = (length);                                                                     \
        if (length_ && vec_reserve(vec, length_)) {                                                          \
            memcpy((vec)->item + (vec)->count, from_, length_ * VEC_ELEMENT_SIZE(vec));                      \
            (vec)->count += length_;                                                                         \
        }                                                                                                    \
        !(vec)->failed;                                                                                      \
    })

#define vec_sort(vec, compare)                                                                               \
    ((vec)->count ? qsort((vec)->item, (vec)->count, VEC_ELEMENT_SIZE(vec), compare) : (void)0)

/* Leaves it empty and ready. */
#define vec_free(vec) (free((vec)->item), (void)(*(vec) = (__typeof__(*(vec))){0}))

/* For vec_reserve. Returns the larger array, or sets `failed` and returns the old one. */
void *vec_grow(void *items, size_t wanted, size_t element_size, size_t *capacity, bool *failed);
