#include "validator/diagnose/wrong_slide.h"

#include <inttypes.h>

#include "validator/diagnose/mistakes.h"
#include "validator/engine/slide.h"

static unsigned differing_cells(const struct rules *rules, const struct board *board, const int64_t *faces)
{
    unsigned cells = 0;
    for (int cell = 0; cell < rules->cells; cell++)
        cells |= (unsigned)((int64_t)rules_face(rules, board->cell[cell]) != faces[cell]) << cell;
    return cells;
}

static struct board right_result(const struct rules *rules, const struct seen_slide *slide, uint32_t *reward)
{
    struct board after = slide->before;
    board_slide(rules, &after, slide->direction, reward);
    return after;
}

unsigned wrong_slide_cells(const struct rules *rules, const struct seen_slide *slide)
{
    const struct board after = right_result(rules, slide, &(uint32_t){0});
    return differing_cells(rules, &after, slide->after);
}

bool wrong_slide_reduce(const struct rules *rules, const struct seen_slide *slide, struct wrong_line *line)
{
    const struct board after = right_result(rules, slide, &(uint32_t){0});
    const unsigned wrong = differing_cells(rules, &after, slide->after);
    int least = 0;
    for (int i = 0; i < BOARD_SIDE; i++) {
        const unsigned cells = rules->line_cells[slide->direction][i];
        if (!(cells & wrong))
            continue;
        struct wrong_line found = {slide->direction, cells_count(cells), .cells = cells};
        int size = 0;
        for (int at = 0; at < found.length; at++) {
            const int cell = cells_select(cells, at), tile = slide->before.cell[cell];
            found.before[at] = (int64_t)rules_face(rules, tile);
            found.given[at] = slide->after[cell];
            found.expected[at] = (int64_t)rules_face(rules, after.cell[cell]);
            size += tile ? BOARD_SIDE * TILE_INDICES + tile : 0;
        }
        if (!size)
            return false;
        if (!least || size < least) {
            least = found.size = size;
            *line = found;
        }
    }
    return least;
}

static void write_faces(struct strbuf *out, const char *words, const int64_t *faces, int count)
{
    strbuf_add_text(out, words);
    for (int i = 0; i < count; i++) {
        if (faces[i])
            strbuf_printf(out, " %" PRId64, faces[i]);
        else
            strbuf_add_text(out, " .");
    }
}

void wrong_line_write(struct strbuf *out, const struct wrong_line *line)
{
    const bool column = line->direction == UP || line->direction == DOWN;
    strbuf_printf(out, "sliding %s,", direction_name(line->direction));
    write_faces(out, column ? " the column" : "", line->before, line->length);
    write_faces(out, column ? " (from the top) gave" : " gave", line->given, line->length);
    write_faces(out, ", not", line->expected, line->length);
}

struct evidence {
    const struct rules *rules;
    const struct seen_slide *slides;
    size_t count;
    bool of_rewards; /* of the slides whose boards are right; or else of all the boards */
};

static bool explains(const struct variant *variant, const struct evidence *evidence)
{
    const struct rules *rules = evidence->rules;
    for (const struct seen_slide *slide = evidence->slides; slide < evidence->slides + evidence->count;
         slide++) {
        uint32_t right_reward = 0;
        const struct board right = right_result(rules, slide, &right_reward);
        const bool wrong_board = differing_cells(rules, &right, slide->after);
        if (evidence->of_rewards && wrong_board)
            continue;
        struct board after = slide->before;
        const int swapped = variant->slide_as[slide->direction];
        const int64_t reward = variant_wrap_reward(
            variant,
            variant_slide(variant, rules, &after, swapped ? swapped - 1 : (int)slide->direction, &(bool){0}));
        if (evidence->of_rewards ? reward != slide->reward
                                 : differing_cells(rules, &after, slide->after) != 0)
            return false;
    }
    return true;
}

/* The catalogue's own words for this are about the text of a log. */
static void write_swaps(struct strbuf *out, const struct variant *variant)
{
    strbuf_add_text(out, "Directions are swapped:");
    for (int direction = 0, wrong = 0; direction < DIRECTIONS; direction++)
        if (variant->slide_as[direction] - 1 != direction)
            strbuf_printf(out, "%s %s slides %s", wrong++ ? "," : "", direction_name(direction),
                          direction_name(variant->slide_as[direction] - 1));
    strbuf_add_text(out, ". Rows are counted from the top, and columns from the left.");
}

static bool add_bug(const struct evidence *evidence, struct bug bug, struct strbuf *out)
{
    struct variant variant = {.spec = evidence->rules->spec};
    if (!bug_apply(&bug, &variant, NULL) || !explains(&variant, evidence))
        return false;
    strbuf_add_text(out, out->length ? " " : "");
    if (variant.slide_as[UP])
        write_swaps(out, &variant);
    else
        bug_apply(&bug, &(struct variant){.spec = evidence->rules->spec}, out);
    return true;
}

static bool add_within(const struct evidence *evidence, struct scope scope, struct strbuf *out)
{
    for (const struct mistake *mistake = mistakes; mistake->advice; mistake++) {
        if (mistake->alone || evidence->of_rewards != (mistake->faults == 1 << FAULT_REWARD) ||
            (!mistake->line && !scope_is_everywhere(scope)))
            continue;
        for (int form = 0; form < mistake_forms(mistake); form++)
            if (add_bug(evidence, (struct bug){mistake, form, scope}, out))
                return true;
    }
    return false;
}

static bool has_wrong_slide(const struct evidence *evidence)
{
    for (size_t i = 0; i < evidence->count; i++) {
        const struct seen_slide *slide = &evidence->slides[i];
        uint32_t reward = 0;
        const struct board right = right_result(evidence->rules, slide, &reward);
        const bool wrong_board = differing_cells(evidence->rules, &right, slide->after);
        if (evidence->of_rewards ? !wrong_board && reward != slide->reward : wrong_board)
            return true;
    }
    return false;
}

static void add_advice(const struct evidence *evidence, struct strbuf *out)
{
    if (!has_wrong_slide(evidence))
        return;
    bool found = add_within(evidence, EVERYWHERE, out);
    for (int lines = ALL_FOUR; lines && !found; lines--)
        for (int directions = 1; directions <= ALL_FOUR && !found; directions++)
            found = add_within(evidence, (struct scope){directions, lines}, out);
}

void wrong_slide_diagnose(const struct rules *rules, const struct seen_slide *slides, size_t count,
                          struct strbuf *out)
{
    add_advice(&(struct evidence){rules, slides, count, .of_rewards = false}, out);
    add_advice(&(struct evidence){rules, slides, count, .of_rewards = true}, out);
}
