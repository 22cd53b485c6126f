/* Any text is refused with a reason, or is a rule set that reads back the same and plays legal games. */
#include "validator/engine/environment.h"
#include "validator/engine/rules_json.h"
#include "validator/replay/replay.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void play(const struct rules *rules, uint64_t seed)
{
    struct environment environment = environment_start(seed, 1);
    struct position position = position_start(rules);
    for (unsigned turn = 0; turn < 200; turn++) {
        struct move move = {.slide = NO_SLIDE};
        const unsigned legal = board_legal_slides(rules, &position.board);
        if (position_tile_is_due(&position)) {
            const struct placement placement = environment_draw(&environment, rules, &position);
            move.cell = placement.cell;
            move.tile = placement.tile;
            move.hint = placement.hint ? placement.hint : NO_HINT;
        } else if (legal) {
            move.slide = cells_select(legal, turn / 2 % cells_count(legal));
        } else {
            return;
        }
        if (replay_move(&(struct replay_options){.rules = rules}, &position, &move))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_add(&text, data, size);
    struct error error = {0};
    AUTO_JSON cJSON *json = json_parse(strbuf_text(&text), size, &error);
    AUTO_FREE struct rules *rules = json ? rules_from_json(json, &error) : NULL;
    if (!rules) {
        if (!error.message[0])
            abort();
        return 0;
    }
    AUTO_JSON cJSON *written = rules_to_json(rules);
    AUTO_FREE struct rules *again = rules_from_json(written, &error);
    AUTO_JSON cJSON *rewritten = again ? rules_to_json(again) : NULL;
    if (!cJSON_Compare(written, rewritten, true))
        abort();
    play(rules, size);
    return 0;
}
