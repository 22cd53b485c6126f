#include "validator/diagnose/sample.h"

#include <stdlib.h>

void sample_add(struct sample *sample, const struct log_game *game, enum fault_kind fault,
                uint32_t fault_move)
{
    if (sample->count == SAMPLE_GAMES || sample->turns >= SAMPLE_TURNS)
        return;
    struct turn *turns = calloc(game->turn_count + 1, sizeof *turns);
    if (!turns) {
        sample->failed = true;
        return;
    }
    struct sampled *item = &sample->item[sample->count++];
    *item = (struct sampled){*game, fault, fault_move};
    item->game.turns = memcpy(turns, game->turns, game->turn_count * sizeof *turns);
    item->game.bytes = NULL;
    sample->turns += game->turn_count;
}

void sample_take(struct sample *sample, struct sample *later)
{
    for (size_t i = 0; i < later->count; i++)
        sample_add(sample, &later->item[i].game, later->item[i].fault, later->item[i].fault_move);
    sample->failed |= later->failed;
    sample_free(later);
}

void sample_free(struct sample *sample)
{
    while (sample->count)
        free(sample->item[--sample->count].game.turns);
    sample->turns = 0;
    sample->failed = false;
}

void symptoms_free(struct symptoms *symptoms)
{
    sample_free(&symptoms->faulty);
    sample_free(&symptoms->valid);
}
