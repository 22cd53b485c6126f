/* Values from a network of 4-tuples, in the file that `tilejudge train` writes (docs/agents.md). */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "search.h"

static struct {
    char magic[8];
    uint32_t format, stages, training[8];
    uint32_t game, rows, columns, fold, hints, stage_tiles[8], set_size, features;
} header;

static struct feature {
    uint32_t table, length;
    uint8_t cells[8];
} features[256];

/* What a tile adds to the place of a feature's weight, by its position and its index. */
static uint32_t offsets[4][TOP_TILE + 1];
static float *weights;

static void need(bool holds)
{
    if (holds)
        return;
    fputs("Cannot load weights.bin.\n", stderr);
    exit(1);
}

void values_load(void)
{
    FILE *file = fopen("weights.bin", "rb");
    need(file && fread(&header, sizeof header, 1, file) == 1 && header.format == 1 && header.features <= 256);
    need(fread(features, sizeof *features, header.features, file) == header.features);
    const size_t size = (size_t)header.hints * header.set_size;
    weights = calloc(size, sizeof *weights);
    for (size_t at = 0; at < size;) {
        uint32_t run[2] = {0}; /* zeros to skip, and values to read */
        need(weights && fread(run, sizeof run, 1, file) == 1 && at + run[0] + run[1] <= size);
        need(fread(weights + at + run[0], sizeof *weights, run[1], file) == run[1]);
        at += run[0] + run[1];
    }
    fclose(file);
    for (uint32_t i = 0; i < header.features; i++)
        need(features[i].length == 4);
    for (uint32_t tile = 0; tile <= TOP_TILE; tile++) {
        const uint32_t seen = tile < header.fold ? tile : header.fold;
        for (uint32_t i = 0, block = 256; i < 4; i++, block *= header.fold / 4 + 1)
            offsets[i][tile] = seen / 4 * block + (seen % 4 << 2 * i);
    }
}

float afterstate_value(const struct board *after, int hint)
{
    const float *set = weights + (header.hints > 1 ? (size_t)(hint - 1) * header.set_size : 0);
    float value = 0;
    for (const struct feature *feature = features; feature < features + header.features; feature++) {
        const uint8_t *tile = after->cell, *at = feature->cells;
        value += set[feature->table + offsets[0][tile[at[0]]] + offsets[1][tile[at[1]]] +
                     offsets[2][tile[at[2]]] + offsets[3][tile[at[3]]]];
    }
    return value;
}
