/* Mixing the bits of a number, for hashes. */
#pragma once

#include <stdint.h>

/* The finalizer of SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
}
