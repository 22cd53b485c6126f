/* The table of the kinds of problem. judge/problem/kind.h describes an entry, and these functions. */
#include "judge/problem/kind.h"

#include "validator/support/format.h"
#include "validator/support/suggest.h"

/* One line for each kind. KIND(x) stands for `const struct kind kind_x`, which the kind's file defines. */
#define EACH_KIND(KIND)                                                                                      \
    KIND(record)                                                                                             \
    KIND(play)                                                                                               \
    KIND(adversary)                                                                                          \
    KIND(solve)                                                                                              \
    KIND(duel)                                                                                               \
    KIND(checker)                                                                                            \
    KIND(slide)

#define DECLARE(name) extern const struct kind kind_##name;
EACH_KIND(DECLARE)

#define ENTRY(name) &kind_##name,
const struct kind *const kind_table[] = {EACH_KIND(ENTRY) NULL};

const struct kind *const kind_default = &kind_play;

enum {
    KINDS = sizeof kind_table / sizeof(const struct kind *) - 1
};

const struct kind *kind_find(const char *name)
{
    for (int i = 0; name && i < KINDS; i++)
        if (strcmp(kind_table[i]->name, name) == 0)
            return kind_table[i];
    return NULL;
}

static void list_names(const char *names[KINDS + 1])
{
    for (int i = 0; i < KINDS; i++)
        names[i] = kind_table[i]->name;
    names[KINDS] = NULL;
}

const struct kind *kind_choose(const char *name, struct error *error)
{
    const struct kind *kind = kind_find(name);
    if (!kind) {
        const char *names[KINDS + 1];
        list_names(names);
        suggest_error(error, "kind", name, names);
    }
    return kind;
}

const struct kind *kind_from_json(const cJSON *json, struct error *error)
{
    const char *names[KINDS + 1];
    list_names(names);
    int index = 0;
    if (!json_require(json, "kind", error) || !json_get_choice(json, "kind", names, &index, error))
        return NULL;
    return kind_table[index];
}

/* What a kind must have to be named. */
struct filter {
    bool refereed, has_tournaments;
    unsigned metrics;
};

static struct kind_names names_of(struct filter filter)
{
    const char *chosen[KINDS];
    int count = 0;
    for (int i = 0; i < KINDS; i++) {
        const struct kind *kind = kind_table[i];
        if ((kind->refereed || !filter.refereed) && (kind->has_tournaments || !filter.has_tournaments) &&
            (kind->metrics & filter.metrics) == filter.metrics)
            chosen[count++] = kind->name;
    }
    struct kind_names names = {""};
    for (int i = 0; i < count; i++) {
        const size_t length = strlen(names.text);
        const char *separator = format_separator(i, count, " or ");
        snprintf(names.text + length, sizeof names.text - length, "%s\"%s\"", separator, chosen[i]);
    }
    return names;
}

struct kind_names kind_names(void)
{
    return names_of((struct filter){0});
}

struct kind_names kind_names_refereed(void)
{
    return names_of((struct filter){.refereed = true});
}

struct kind_names kind_names_with_tournaments(void)
{
    return names_of((struct filter){.has_tournaments = true});
}

struct kind_names kind_names_measuring(enum metric metric)
{
    return names_of((struct filter){.metrics = METRIC_BIT(metric)});
}
