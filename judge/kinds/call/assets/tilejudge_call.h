/* Between a student's C or C++ function and tilejudge_call.c. It includes nothing, so no names can clash. */
#pragma once

/* Each list ends with -1. */
struct tilejudge_question {
    int board[16];
    long long game, score;
    int hint, last_slide;
    int legal[17], tiles[37], *hints;
    int tile, next; /* an adversary's choice of the tile, and of the hint after it */
};

typedef long long tilejudge_function(struct tilejudge_question *question);

#ifdef __cplusplus
extern "C"
#endif
    /* `values` has what stands for each tile's index. Returns the exit status. */
    int
    tilejudge_serve(const char *moves, const int *values, int value_count, tilejudge_function *player,
                    tilejudge_function *adversary);

#if defined(TILEJUDGE_COLUMNS) && !defined(__cplusplus)
struct tilejudge_arguments {
    int (*board)[TILEJUDGE_COLUMNS];
    long long game, score;
    int hint, last_slide, *legal, *tiles, *hints;
};

#define TILEJUDGE_ARGUMENTS(q)                                                                               \
    const struct tilejudge_arguments given = {(void *)(q)->board, (q)->game,  (q)->score, (q)->hint,         \
                                              (q)->last_slide,    (q)->legal, (q)->tiles, (q)->hints}
#endif
