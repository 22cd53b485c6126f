/* Compares a slide function's answers with the engine, by group of cases, and writes the report. */
#pragma once

#include "judge/kinds/slide/cases.h"
#include "judge/result/result.h"
#include "validator/diagnose/wrong_slide.h"

enum slide_group {
    GROUP_MOVES,
    GROUP_MERGES,
    GROUP_CHAINS,
    GROUP_BOARDS,
    GROUP_REWARDS,
    GROUP_GAME_OVER,
    GROUPS,
};

/* One for each group, and then an empty one. */
extern const struct metric_declaration slide_metrics[];

struct slide_answer {
    struct seen_slide slide;
    bool over;
};

/* Set the first two, and zero the rest. */
struct marking {
    const struct rules *rules;
    const struct slide_cases *cases;
    size_t answered, right;
    bool any_move_right;
    struct group_marks {
        size_t cases, right;
        struct slide_answer smallest; /* of the wrong ones */
        int size;                     /* of that one */
    } group[GROUPS];
    VEC(struct seen_slide) singles; /* the answers for the boards with one line, for the diagnosis */
};

/* Marks the answer to the next case. */
void marking_add(struct marking *marking, const struct slide_answer *answer);
/* Once all are answered: sets the metrics, the summary, the details and the findings, and perhaps WA. */
void marking_report(const struct marking *marking, struct result *result);
void marking_free(struct marking *marking);
