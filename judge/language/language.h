/* Languages and build systems, as data. docs/submissions.md describes the file. */
#pragma once

#include <regex.h>

#include "judge/problem/limits.h"
#include "judge/support/string_list.h"

enum {
    LANGUAGES_FORMAT = 1,
    LANGUAGE_LIMIT = 40,
};

/* The strings belong to the list that it is in. */
struct language {
    const char *name;
    enum language_class class;
    bool optional; /* a machine need not have it, and beside other languages' sources its files are data */
    struct string_list extensions, headers; /* of its sources, and of files that they include */
    struct string_list markers;             /* a build system's own files, such as "Makefile" */
    struct string_list with;                /* languages whose sources it builds along with its own */
    const char *entry; /* set if a program starts from one file: that file's usual name */
    struct string_list
        helpers;              /* patterns for the names of tests and the like, which seldom start a program */
    regex_t *main, *imports;  /* match a line that starts a program, or names other sources; or NULL */
    const char *build;        /* a shell command, given the sources as "$@"; or NULL */
    struct string_list run;   /* the entry is added to it; empty if the build makes an executable */
    struct string_list start; /* if set, it is added to `run` in place of the entry */
    struct string_list mounts, path, environment;
    struct string_list tools; /* the programs that it needs: each is a name, then other names after spaces */
    struct string_list modules; /* what the machine promises that a program can import */
    const char *module_sample;  /* the text of an entry that imports "{module}" and prints "ok"; or NULL */
    const cJSON *sample;        /* file names and their text: a program that prints "ok" */
    const char *fix;            /* how to install it */
};

/* Never changed once loaded, so threads can share it. */
struct languages {
    struct language item[LANGUAGE_LIMIT];
    size_t count;
    cJSON *documents;
    char *file; /* the machine's own file, or NULL */
};

#define AUTO_LANGUAGES AUTO(languages_cleanup)

/*
 * The built-in languages, changed and added to by `file`. If that is NULL, it is $TILEJUDGE_LANGUAGES, or
 * else tilejudge/languages.json in the user's configuration folder or in /etc, if there is one.
 */
struct languages *languages_load(const char *file, struct error *error);
void languages_cleanup(struct languages **languages);

/* NULL, with the nearest name in the error, if there is none. */
const struct language *languages_find(const struct languages *languages, const char *name,
                                      struct error *error);
/* The language whose source, or the build system whose marker, a file is; or NULL. */
const struct language *languages_of_file(const struct languages *languages, const char *path);

/* What to do when the language, or one of its modules, does not work. */
const char *language_fix(const struct language *language);
const char *language_module_fix(const struct language *language, const char *module);

/* Adds `text`, with `value` in place of each `placeholder`. */
void language_fill_in(struct strbuf *out, const char *text, const char *placeholder, const char *value);

static inline bool language_is_build_system(const struct language *language)
{
    return language->markers.count > 0;
}

/* Whether the file's name is that of a source in any language. */
static inline bool languages_is_source(const struct languages *languages, const char *path)
{
    const struct language *language = languages_of_file(languages, path);
    return language && !language_is_build_system(language);
}

static inline bool language_is_compiled(const struct language *language)
{
    return !language_is_build_system(language) && !language->run.count;
}
