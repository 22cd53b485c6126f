/* Builds a file into the program. */
#pragma once

/*
 * Defines `const char name[]`, the file's bytes and a NUL, and `name_end`, which points at that NUL. The path
 * starts at the project's root. Write it alone on one line: the Makefile finds the dependency by that.
 */
#define EMBED_FILE(name, path)                                                                               \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n" #name "_end: .byte 0\n.popsection");   \
    extern const char(name)[] __attribute__((visibility("hidden"))), /* NOLINT */                            \
        name##_end[] __attribute__((visibility("hidden")))           /* NOLINT */
