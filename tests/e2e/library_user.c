/* A user's program, which is also C++: plays random games, and validates their log. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tilejudge.h"

int main(void)
{
    struct tilejudge_error error;
    struct tilejudge_batch *batch = tilejudge_batch_new("2048", 100, 7, TILEJUDGE_RECORD, &error);
    if (!batch)
        return puts(error.message), 1;
    const struct tilejudge_state *games = tilejudge_batch_state(batch);
    while (memchr(games->over, 0, games->count)) {
        uint8_t actions[100];
        for (size_t i = 0; i < games->count; i++)
            actions[i] = rand() % 4; // NOLINT
        tilejudge_batch_step(batch, actions, NULL);
    }
    char *log = tilejudge_batch_take_log(batch, false, &error);
    char *report = log ? tilejudge_validate_memory(log, strlen(log), NULL, &error) : NULL;
    puts(report ? report : error.message);
    tilejudge_free(report);
    tilejudge_free(log);
    tilejudge_batch_free(batch);
    return 0;
}
