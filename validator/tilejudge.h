/*
 * libtilejudge: validates logs of 2048, 2584 and Threes!, and plays batches of games. docs/libraries.md has
 * an example. Build with `pkg-config --cflags --libs tilejudge`.
 *
 * A function that fails returns NULL or false and fills `error`, which may be NULL. Nothing prints or exits.
 * Returned text is UTF-8 and ends with a NUL; release it with tilejudge_free. Threads may call at the same
 * time, each with a batch of its own.
 *
 * `rules` is the name of a built-in rule set, the path of a rule set's file, or its JSON text.
 * A board is rows * columns bytes, row by row. Each is a tile's index, and 0 is an empty cell.
 */
#ifndef TILEJUDGE_H
#define TILEJUDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define TILEJUDGE_VERSION "0.1.0"

enum tilejudge_error_code {
    TILEJUDGE_BAD_ARGUMENT = 1,
    TILEJUDGE_BAD_LOG = 2, /* it is empty, is not a log, or is past a limit. An invalid log is no failure. */
    TILEJUDGE_SYSTEM = 3,  /* reading failed, or memory ran out */
};

struct tilejudge_error {
    int code;
    char message[2048];
};

const char *tilejudge_version(void);
void tilejudge_free(char *text);

/* A JSON array of the built-in rule sets' names. */
char *tilejudge_rules_names(struct tilejudge_error *error);
/* The rule set as a JSON object, plus "faces" (the number on the tile of each index) and "hints". */
char *tilejudge_rules_describe(const char *rules, struct tilejudge_error *error);

/*
 * Each returns the JSON that `tilejudge validate --json` prints. The descriptor is read to its end and left
 * open. `options` is NULL or the text of a JSON object, with any of:
 *
 *     "rules"      as above, or a rule set as an object (default: detect it)
 *     "partial", "no_audit", "no_reward_check", "threads"    as the command's options
 *     "fields"     as its --field options, in one object: {"board": "obs.grid"}
 *     "file"       the log's name in the report (default "-")
 *     "text"       if true, the report also has "text": what the command prints without --json
 */
char *tilejudge_validate_memory(const void *log, size_t size, const char *options,
                                struct tilejudge_error *error);
char *tilejudge_validate_fd(int fd, const char *options, struct tilejudge_error *error);

enum tilejudge_action {
    TILEJUDGE_UP,
    TILEJUDGE_RIGHT,
    TILEJUDGE_DOWN,
    TILEJUDGE_LEFT,
};

enum tilejudge_batch_flag {
    TILEJUDGE_AUTORESET = 1, /* a step of a game that is over starts the next game, and earns 0 */
    TILEJUDGE_RECORD = 2,    /* keep the games for tilejudge_batch_take_log */
};

#define TILEJUDGE_BATCH_LIMIT 1048576

/* The arrays belong to the batch and never move. Each has one entry for each game. */
struct tilejudge_state {
    size_t count;
    int rows, columns;
    const uint8_t *boards;   /* a board each */
    const uint8_t *hints;    /* Threes!: the next tile, 1 to 3, or 4 for any bonus tile. Otherwise 0. */
    const uint8_t *legal;    /* four each, by action: 1 if that slide changes the board */
    const uint8_t *over;     /* 1 if no slide is legal */
    const uint32_t *rewards; /* of the last step, as a log has them */
    const uint64_t *scores;
};

struct tilejudge_batch;

/*
 * Starts `count` games. Tiles fall at random, also under rules that have an adversary. Slot i plays the
 * seed's games i + 1, i + 1 + count, and so on, with the tiles that `tilejudge play --seed` deals them.
 */
struct tilejudge_batch *tilejudge_batch_new(const char *rules, size_t count, uint64_t seed, unsigned flags,
                                            struct tilejudge_error *error);
/* The copy's games will be dealt the same tiles as the original's. If it records, its log starts empty. */
struct tilejudge_batch *tilejudge_batch_copy(const struct tilejudge_batch *batch,
                                             struct tilejudge_error *error);
void tilejudge_batch_free(struct tilejudge_batch *batch);
const struct tilejudge_state *tilejudge_batch_state(const struct tilejudge_batch *batch);

/* Starts every slot again, with its first game of this seed. */
void tilejudge_batch_seed(struct tilejudge_batch *batch, uint64_t seed);
/* Starts the next game in each slot whose byte in `which` is not 0, or in all if it is NULL. */
void tilejudge_batch_reset(struct tilejudge_batch *batch, const uint8_t *which);

/*
 * Slides each game and places its new tile. An illegal slide changes nothing and earns 0. If an action is
 * above 3, the call fails and no game moves.
 */
bool tilejudge_batch_step(struct tilejudge_batch *batch, const uint8_t *actions,
                          struct tilejudge_error *error);

/*
 * Slides any `count` boards under the batch's rules, with no new tile; the batch's games do not change. For
 * each board it writes four entries, by action, to each output that is not NULL. An illegal slide gives the
 * same board and 0. It fails, and writes nothing, if a board has an index that the game lacks.
 */
bool tilejudge_batch_afterstates(const struct tilejudge_batch *batch, const uint8_t *boards, size_t count,
                                 uint8_t *afterstates, uint32_t *rewards, uint8_t *legal,
                                 struct tilejudge_error *error);

/*
 * Hands over, as a text log, the games that ended since the last call. A game that was reset after a slide
 * but before its end is there too, so validate such a log with "partial". With `running`, a copy of each game
 * in progress that has a slide follows.
 */
char *tilejudge_batch_take_log(struct tilejudge_batch *batch, bool running, struct tilejudge_error *error);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
