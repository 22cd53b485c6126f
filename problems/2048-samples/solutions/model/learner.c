/*
 * Learns a model, and then learns in the model. It counts the new tiles by the board's largest tile, trains
 * by TD(0) on games of its own with those odds, and stops as soon as it has used its samples.
 */
#include "learner.h"

#include "network.h"

enum {
    SAMPLES = 2000,
    SAMPLES_FOR_A_DRAFT = 500, /* a better player then shows it the odds of larger boards */
    DRAFT_GAMES = 1000,
    GAMES = 12000,
};

static unsigned seen[TOP_TILE + 1], fours[TOP_TILE + 1];
static struct board last_after;
static int samples, in_game;

static unsigned random_below(unsigned bound)
{
    static unsigned long long state;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (unsigned)((state >> 32) * bound >> 32);
}

static int largest_tile(const struct board *board)
{
    int largest = 0;
    for (int cell = 0; cell < CELLS; cell++)
        largest = board->cell[cell] > largest ? board->cell[cell] : largest;
    return largest;
}

static void count_new_tile(const struct board *board)
{
    const int largest = largest_tile(&last_after);
    for (int cell = 0; in_game && cell < CELLS; cell++) {
        if (board->cell[cell] != last_after.cell[cell]) {
            seen[largest]++;
            fours[largest] += board->cell[cell] == 2;
        }
    }
}

/* Where it has seen few tiles, it takes the odds of a smaller largest tile. */
static void place_tile(struct board *board)
{
    int level = largest_tile(board), cell;
    while (level && seen[level] < 50)
        level--;
    do
        cell = (int)random_below(CELLS);
    while (board->cell[cell]);
    board->cell[cell] = random_below(seen[level] + 2) < fours[level] + 1 ? 2 : 1;
}

static void train_in_model(int games)
{
    for (int game = 0; game < games; game++) {
        struct board board = {0}, after, previous;
        float worth;
        place_tile(&board);
        place_tile(&board);
        for (int way = network_choose(&board, &after, &worth); way != ILLEGAL;) {
            board = previous = after;
            place_tile(&board);
            way = network_choose(&board, &after, &worth);
            network_learn(&previous, worth, game < games * 3 / 4 ? 0.2F : 0.05F);
        }
    }
}

int learner_choose(const struct board *board, int hint)
{
    (void)hint;
    float worth;
    return network_choose(board, &last_after, &worth);
}

int learner_train(const struct board *board, int hint, int reward)
{
    (void)reward;
    count_new_tile(board);
    if (samples == SAMPLES_FOR_A_DRAFT)
        train_in_model(DRAFT_GAMES);
    if (samples == SAMPLES) {
        train_in_model(GAMES);
        return STOP;
    }
    samples++;
    in_game = 1;
    return learner_choose(board, hint);
}

void learner_game_over(const struct board *board, int reward)
{
    (void)reward;
    count_new_tile(board);
    in_game = 0;
}
