/* What the agents' tests share. */
#pragma once

#include <ftw.h>
#include <limits.h>

#include "judge/agents/agent.h"
#include "judge/agents/trainer.h"
#include "tests/support/unit.h"
#include "validator/support/cleanup.h"

/* For a call that leaves its failure in a local `error`. */
#define MUST(call)                                                                                           \
    do {                                                                                                     \
        if (!(call)) {                                                                                       \
            fail_msg("%s", error.message);                                                                   \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

static inline struct rules *builtin_rules(const char *name)
{
    struct error error;
    const struct rule_spec *spec = rules_find_builtin(name, &error);
    MUST(spec);
    struct rules *rules = rules_new(spec, &error);
    MUST(rules);
    return rules;
}

static inline void place_drawn(const struct rules *rules, struct environment *environment,
                               struct position *position)
{
    while (position_tile_is_due(position)) {
        const struct placement drawn = environment_draw(environment, rules, position);
        position_place(rules, position, drawn.cell, drawn.tile, drawn.hint);
    }
}

/* A position from a random game in which the player can slide. */
static inline struct position sample_position(const struct rules *rules, uint64_t number)
{
    struct environment environment = environment_start(1, number);
    struct random random = random_stream(1, RANDOM_OTHER, number);
    struct position position = position_start(rules);
    place_drawn(rules, &environment, &position);
    for (uint32_t left = random_below(&random, 120); left; left--) {
        struct slides slides;
        board_slide_all(rules, &position.board, &slides);
        const int direction = cells_select(slides.legal, random_below(&random, cells_count(slides.legal)));
        struct position next = position;
        position_slide(rules, &next, direction, &slides.after[direction], slides.reward[direction]);
        place_drawn(rules, &environment, &next);
        if (!board_legal_slides(rules, &next.board))
            break;
        position = next;
    }
    return position;
}

struct folder {
    char path[PATH_MAX];
};

static inline struct folder folder_new(void)
{
    struct folder folder;
    snprintf(folder.path, sizeof folder.path, "%s/tilejudge-test-XXXXXX", getenv("TMPDIR") ?: "/tmp");
    assert_non_null(mkdtemp(folder.path));
    return folder;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static inline void folder_remove(const struct folder *folder)
{
    nftw(folder->path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static inline struct folder path_in(const struct folder *folder, const char *name)
{
    struct folder inner;
    assert_in_range(snprintf(inner.path, sizeof inner.path, "%s/%s", folder->path, name), 1, PATH_MAX - 1);
    return inner;
}

static inline struct trainer trainer_of(const struct rules *rules, struct layout_request request,
                                        struct method method)
{
    struct error error;
    struct layout layout;
    struct trainer trainer = {.method = method};
    MUST(layout_make(&layout, rules, &request, &error));
    MUST(trainer.network = network_new(&layout, rules, &error));
    network_set_learner(trainer.network, request.learner);
    return trainer;
}
