/* A batch of games. Each keeps its four slides from the step before, which also tell what is legal. */
#include "validator/engine/environment.h"
#include "validator/library/library.h"
#include "validator/log/writer.h"

struct slot {
    struct position position;
    struct slides slides;
    struct environment environment;
    uint64_t game;
};

struct tilejudge_batch {
    struct tilejudge_state state;
    struct rules *rules;
    uint64_t seed;
    bool autoreset;
    struct slot *slots;
    uint8_t *boards, *hints, *legal, *over; /* what `state` shows */
    uint32_t *rewards;
    uint64_t *scores;
    struct strbuf *lines; /* each slot's game so far; NULL unless they are recorded */
    struct strbuf log;
};

/* A copy of constant size is one instruction, so the usual board gets its own. */
static inline void copy_board(void *to, const void *from, size_t cells)
{
    if (cells == BOARD_CELLS)
        memcpy(to, from, BOARD_CELLS);
    else
        memcpy(to, from, cells);
}

static inline void write_legal(uint8_t *legal, unsigned slides)
{
    for (int direction = 0; direction < DIRECTIONS; direction++)
        legal[direction] = slides >> direction & 1;
}

static void add_game(struct strbuf *log, const struct tilejudge_batch *batch, size_t i)
{
    strbuf_add(log, batch->lines[i].data, batch->lines[i].length);
    log_write_end(log, "random", 0);
    log->failed |= batch->lines[i].failed;
}

static bool is_running(const struct slot *slot)
{
    return slot->slides.legal && slot->position.last_slide != NO_SLIDE;
}

/* Places the tiles that are due, and shows the game in the state. */
static void place_tiles(struct tilejudge_batch *batch, size_t i)
{
    const struct rules *rules = batch->rules;
    struct slot *slot = &batch->slots[i];
    struct position *position = &slot->position;
    do {
        const struct placement placement = environment_draw(&slot->environment, rules, position);
        position_place(rules, position, placement.cell, placement.tile, placement.hint);
        if (batch->lines)
            log_write_placement(&batch->lines[i], placement.cell, placement.tile);
    } while (position_tile_is_due(position));
    board_slide_all(rules, &position->board, &slot->slides);

    copy_board(batch->boards + i * rules->cells, &position->board, rules->cells);
    write_legal(batch->legal + i * DIRECTIONS, slot->slides.legal);
    batch->hints[i] = position->hint;
    batch->over[i] = !slot->slides.legal;
    batch->scores[i] = position_score(rules, position);
    if (batch->lines && batch->over[i])
        add_game(&batch->log, batch, i);
}

static void start_game(struct tilejudge_batch *batch, size_t i, uint64_t game)
{
    struct slot *slot = &batch->slots[i];
    if (batch->lines) {
        if (is_running(slot))
            add_game(&batch->log, batch, i);
        strbuf_set_length(&batch->lines[i], 0);
        log_write_begin(&batch->lines[i], "player", "random", 0);
    }
    slot->game = game;
    slot->position = position_start(batch->rules);
    slot->environment = environment_start(batch->seed, game);
    batch->rewards[i] = 0;
    place_tiles(batch, i);
}

static void start_next_game(struct tilejudge_batch *batch, size_t i)
{
    start_game(batch, i, batch->slots[i].game + batch->state.count);
}

static bool allocate(struct tilejudge_batch *batch, size_t count, bool record)
{
    const struct rules *rules = batch->rules;
    struct tilejudge_state *state = &batch->state;
    *state =
        (struct tilejudge_state){.count = count, .rows = rules->spec.rows, .columns = rules->spec.columns};
    return (batch->slots = calloc(count, sizeof *batch->slots)) &&
           (state->boards = batch->boards = calloc(count, rules->cells)) &&
           (state->hints = batch->hints = calloc(count, 1)) &&
           (state->legal = batch->legal = calloc(count, DIRECTIONS)) &&
           (state->over = batch->over = calloc(count, 1)) &&
           (state->rewards = batch->rewards = calloc(count, sizeof *batch->rewards)) &&
           (state->scores = batch->scores = calloc(count, sizeof *batch->scores)) &&
           (!record || (batch->lines = calloc(count, sizeof *batch->lines)));
}

struct tilejudge_batch *tilejudge_batch_new(const char *rules, size_t count, uint64_t seed, unsigned flags,
                                            struct tilejudge_error *error)
{
    if (count < 1 || count > TILEJUDGE_BATCH_LIMIT)
        return library_fail(error, TILEJUDGE_BAD_ARGUMENT, "a batch has 1 to %d games, not %zu",
                            TILEJUDGE_BATCH_LIMIT, count);
    if (flags & ~(unsigned)(TILEJUDGE_AUTORESET | TILEJUDGE_RECORD))
        return library_fail(error, TILEJUDGE_BAD_ARGUMENT, "the flags %#x have an unknown bit", flags);
    struct error cause;
    AUTO_FREE struct rules *loaded = library_load_rules(rules, &cause);
    if (!loaded)
        return library_fail(error, TILEJUDGE_BAD_ARGUMENT, "%s", cause.message);
    struct tilejudge_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return library_no_memory(error);
    batch->rules = TAKE(loaded);
    batch->autoreset = flags & TILEJUDGE_AUTORESET;
    if (!allocate(batch, count, flags & TILEJUDGE_RECORD)) {
        tilejudge_batch_free(batch);
        return library_no_memory(error);
    }
    tilejudge_batch_seed(batch, seed);
    return batch;
}

struct tilejudge_batch *tilejudge_batch_copy(const struct tilejudge_batch *batch,
                                             struct tilejudge_error *error)
{
    const size_t count = batch->state.count;
    struct error cause;
    struct tilejudge_batch *copy = calloc(1, sizeof *copy);
    if (!copy || !(copy->rules = rules_new(&batch->rules->spec, &cause)) ||
        !allocate(copy, count, batch->lines)) {
        tilejudge_batch_free(copy);
        return library_no_memory(error);
    }
    copy->seed = batch->seed;
    copy->autoreset = batch->autoreset;
    memcpy(copy->slots, batch->slots, count * sizeof *copy->slots);
    memcpy(copy->boards, batch->boards, count * batch->rules->cells);
    memcpy(copy->hints, batch->hints, count);
    memcpy(copy->legal, batch->legal, count * DIRECTIONS);
    memcpy(copy->over, batch->over, count);
    memcpy(copy->rewards, batch->rewards, count * sizeof *copy->rewards);
    memcpy(copy->scores, batch->scores, count * sizeof *copy->scores);
    for (size_t i = 0; batch->lines && i < count; i++) {
        strbuf_add(&copy->lines[i], batch->lines[i].data, batch->lines[i].length);
        copy->lines[i].failed |= batch->lines[i].failed;
    }
    return copy;
}

void tilejudge_batch_free(struct tilejudge_batch *batch)
{
    if (!batch)
        return;
    for (size_t i = 0; batch->lines && i < batch->state.count; i++)
        strbuf_free(&batch->lines[i]);
    strbuf_free(&batch->log);
    free(batch->lines);
    free(batch->scores);
    free(batch->rewards);
    free(batch->over);
    free(batch->legal);
    free(batch->hints);
    free(batch->boards);
    free(batch->slots);
    free(batch->rules);
    free(batch);
}

const struct tilejudge_state *tilejudge_batch_state(const struct tilejudge_batch *batch)
{
    return &batch->state;
}

void tilejudge_batch_seed(struct tilejudge_batch *batch, uint64_t seed)
{
    batch->seed = seed;
    for (size_t i = 0; i < batch->state.count; i++)
        start_game(batch, i, i + 1);
}

void tilejudge_batch_reset(struct tilejudge_batch *batch, const uint8_t *which)
{
    for (size_t i = 0; i < batch->state.count; i++)
        if (!which || which[i])
            start_next_game(batch, i);
}

static void step_game(struct tilejudge_batch *batch, size_t i, enum direction action)
{
    struct slot *slot = &batch->slots[i];
    const struct slides *slides = &slot->slides;
    if (slides->legal >> action & 1) {
        batch->rewards[i] = slides->reward[action];
        position_slide(batch->rules, &slot->position, action, &slides->after[action], slides->reward[action]);
        if (batch->lines)
            log_write_slide(&batch->lines[i], action, slides->reward[action]);
        place_tiles(batch, i);
    } else if (!slides->legal && batch->autoreset) {
        start_next_game(batch, i);
    } else {
        batch->rewards[i] = 0;
    }
}

/* The place of the first byte above `most`, or `count`. */
static size_t find_above(const uint8_t *bytes, size_t count, int most)
{
    size_t i = 0;
    while (i < count && bytes[i] <= most)
        i++;
    return i;
}

bool tilejudge_batch_step(struct tilejudge_batch *batch, const uint8_t *actions,
                          struct tilejudge_error *error)
{
    const size_t count = batch->state.count, bad = find_above(actions, count, LEFT);
    if (bad < count)
        return library_fail(error, TILEJUDGE_BAD_ARGUMENT,
                            "actions[%zu] is %d, but an action is 0 to 3: up, right, down or left", bad,
                            actions[bad]);
    for (size_t i = 0; i < count; i++)
        step_game(batch, i, actions[i]);
    return true;
}

bool tilejudge_batch_afterstates(const struct tilejudge_batch *batch, const uint8_t *boards, size_t count,
                                 uint8_t *afterstates, uint32_t *rewards, uint8_t *legal,
                                 struct tilejudge_error *error)
{
    const struct rules *rules = batch->rules;
    const int top = game_top_tile(rules->spec.game);
    const size_t cells = rules->cells, bad = find_above(boards, count * cells, top);
    if (bad < count * cells)
        return library_fail(error, TILEJUDGE_BAD_ARGUMENT,
                            "boards[%zu] has %d in cell %zu, but a cell holds a tile's index, from 0 to %d",
                            bad / cells, boards[bad], bad % cells, top);
    for (size_t i = 0; i < count; i++) {
        struct board board = {0};
        struct slides slides;
        copy_board(&board, boards + i * cells, cells);
        board_slide_all(rules, &board, &slides);
        for (int direction = 0; afterstates && direction < DIRECTIONS; direction++)
            copy_board(afterstates + (i * DIRECTIONS + direction) * cells, &slides.after[direction], cells);
        if (rewards)
            memcpy(rewards + i * DIRECTIONS, slides.reward, sizeof slides.reward);
        if (legal)
            write_legal(legal + i * DIRECTIONS, slides.legal);
    }
    return true;
}

char *tilejudge_batch_take_log(struct tilejudge_batch *batch, bool running, struct tilejudge_error *error)
{
    if (!batch->lines)
        return library_fail(error, TILEJUDGE_BAD_ARGUMENT, "the batch was made without TILEJUDGE_RECORD");
    for (size_t i = 0; running && i < batch->state.count; i++)
        if (is_running(&batch->slots[i]))
            add_game(&batch->log, batch, i);
    char *log = strbuf_detach(&batch->log);
    return log ? log : library_no_memory(error);
}
