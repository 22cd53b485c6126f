#include "judge/kinds/slide/marking.h"

#include <inttypes.h>
#include <math.h>

#include "validator/engine/slide.h"

const struct metric_declaration slide_metrics[] = {
    {"moves_percent", 0, 100},
    {"merges_percent", 0, 100},
    {"chains_percent", 0, 100},
    {"boards_percent", 0, 100},
    {"rewards_percent", 0, 100},
    {"game_over_percent", 0, 100},
    {.name = ""},
};

static const struct {
    const char *key, *label, *unit;
} groups[GROUPS] = {
    {"moves", "Moves", "lines with no merge"},
    {"merges", "Merges", "lines with one pair that can merge"},
    {"chains", "Chains", "lines with several ways to merge"},
    {"boards", "Boards", "random boards"},
    {"rewards", "Rewards", "slides"},
    {"game_over", "Game over", "random boards"},
};

/* ---- Marking ---- */

/* Fewer tiles come first, and then smaller ones. */
static int size_of(const struct board *board, unsigned cells)
{
    int size = 0;
    for (int cell = 0; cell < BOARD_CELLS; cell++)
        size += cells >> cell & 1 && board->cell[cell] ? BOARD_CELLS * TILE_INDICES + board->cell[cell] : 0;
    return size;
}

/* `cells` are those that the case is about. Of two equal lines, that on the emptier board is shown. */
static bool count_case(struct marking *marking, enum slide_group group, bool right, unsigned cells,
                       const struct slide_answer *answer)
{
    struct group_marks *marks = &marking->group[group];
    const struct board *board = &answer->slide.before;
    marks->cases++;
    marks->right += right;
    const int size = right ? 0 : size_of(board, cells) * 2 + (size_of(board, ~cells) > 0);
    if (!right && (!marks->size || size < marks->size)) {
        marks->size = size;
        marks->smallest = *answer;
    }
    return right;
}

/* Also by a function that knows of no top tile. */
static bool could_merge(enum game game, int a, int b)
{
    const int near_top = game_top_tile(game) - 1;
    return game_merge(game, a, b) || (game != GAME_THREES && a >= near_top && b >= near_top);
}

/* A chain has two pairs that could merge, or a pair whose result could merge with the tile beside it. */
static enum slide_group group_of_line(const struct rules *rules, const struct board *board, unsigned cells)
{
    const enum game game = rules->spec.game;
    int tiles[BOARD_SIDE + 2] = {0}, count = 0, ways = 0;
    for (int at = 0; at < cells_count(cells); at++)
        if (board->cell[cells_select(cells, at)] || game == GAME_THREES) /* whose tiles never jump a gap */
            tiles[++count] = board->cell[cells_select(cells, at)];
    for (int at = 1; at < count; at++) {
        const int made = game_merge(game, tiles[at], tiles[at + 1]);
        ways +=
            (made != 0) + (could_merge(game, made, tiles[at - 1]) || could_merge(game, made, tiles[at + 2]));
    }
    return ways > 1 ? GROUP_CHAINS : ways ? GROUP_MERGES : GROUP_MOVES;
}

static void mark_lines(struct marking *marking, const struct slide_answer *answer, unsigned wrong)
{
    const struct rules *rules = marking->rules;
    const struct board *board = &answer->slide.before;
    const unsigned *lines = rules->line_cells[answer->slide.direction];
    unsigned unused = 0;
    for (int i = 0; i < BOARD_SIDE; i++)
        unused |= size_of(board, lines[i]) ? 0 : lines[i];
    for (int i = 0; i < BOARD_SIDE; i++)
        if (lines[i] & ~unused)
            count_case(marking, group_of_line(rules, board, lines[i]), !(wrong & (lines[i] | unused)),
                       lines[i], answer);
}

void marking_add(struct marking *marking, const struct slide_answer *answer)
{
    const struct rules *rules = marking->rules;
    const struct seen_slide *slide = &answer->slide;
    struct slides slides;
    board_slide_all(rules, &slide->before, &slides);
    const unsigned wrong = wrong_slide_cells(rules, slide), all = rules->all_cells;
    bool right =
        count_case(marking, GROUP_REWARDS, slide->reward == slides.reward[slide->direction], all, answer);
    if (marking->answered < marking->cases->packed_end) {
        mark_lines(marking, answer, wrong);
    } else {
        count_case(marking, GROUP_BOARDS, !wrong, all, answer);
        right &= count_case(marking, GROUP_GAME_OVER, answer->over == !slides.legal, all, answer);
    }
    if (marking->answered++ < marking->cases->single_end)
        vec_push(&marking->singles, *slide);
    marking->right += right && !wrong;
    marking->any_move_right |= !wrong && slides.legal >> slide->direction & 1;
}

void marking_free(struct marking *marking)
{
    vec_free(&marking->singles);
}

/* ---- The report ---- */

/* Names the one line that has tiles, or else the board, which the details then show. */
static void write_subject(struct strbuf *out, const struct rules *rules, const struct seen_slide *slide)
{
    const unsigned filled = rules->all_cells & ~board_empty_cells(rules, &slide->before);
    unsigned cells = 0;
    for (int i = 0; i < BOARD_SIDE; i++)
        if (!(filled & ~rules->line_cells[slide->direction][i]))
            cells = rules->line_cells[slide->direction][i];
    strbuf_printf(out, "sliding %s,%s", direction_name(slide->direction), cells ? "" : " a board");
    for (int at = 0; at < cells_count(cells); at++) {
        const uint64_t face = rules_face(rules, slide->before.cell[cells_select(cells, at)]);
        strbuf_printf(out, face ? " %" PRIu64 : " .", face);
    }
}

static void write_failure(struct strbuf *out, const struct rules *rules, enum slide_group group,
                          const struct slide_answer *answer)
{
    const struct seen_slide *slide = &answer->slide;
    struct slides slides;
    struct wrong_line line;
    board_slide_all(rules, &slide->before, &slides);
    if (group == GROUP_GAME_OVER && slides.legal) {
        strbuf_printf(out, "the function said that a game is over, but sliding %s changes its board",
                      direction_name(__builtin_ctz(slides.legal)));
    } else if (group == GROUP_GAME_OVER) {
        strbuf_add_text(out, "the function said that a game is not over, but no slide changes its board");
    } else if (group == GROUP_REWARDS) {
        write_subject(out, rules, slide);
        strbuf_printf(out, " gave the reward %" PRId64 ", not %" PRIu32, slide->reward,
                      slides.reward[slide->direction]);
    } else if (wrong_slide_reduce(rules, slide, &line)) {
        wrong_line_write(out, &line);
    } else {
        write_subject(out, rules, slide);
        strbuf_printf(out, " put a tile into another %s", slide->direction % 2 ? "row" : "column");
    }
}

/* Side by side: the board, and unless the fault is elsewhere, what it became and what it should have. */
static void draw_boards(struct strbuf *out, const struct rules *rules, const struct seen_slide *slide,
                        bool results)
{
    static const char *const titles[] = {"Before", "Your result", "Expected"};
    struct board after = slide->before;
    board_slide(rules, &after, slide->direction, &(uint32_t){0});
    const int boards = results ? 3 : 1, columns = rules->spec.columns;
    int64_t faces[3][BOARD_CELLS];
    int width = 4;
    for (int cell = 0; cell < rules->cells; cell++) {
        faces[0][cell] = (int64_t)rules_face(rules, slide->before.cell[cell]);
        faces[1][cell] = slide->after[cell];
        faces[2][cell] = (int64_t)rules_face(rules, after.cell[cell]);
        for (int i = 0; i < boards; i++)
            width = (int)fmax(width, 1 + snprintf(NULL, 0, "%" PRId64, faces[i][cell]));
    }
    for (int i = 0; results && i < boards; i++)
        strbuf_printf(out, "%*s%s", columns * width + 3, titles[i], i + 1 < boards ? "" : "\n");
    for (int first = 0; first < rules->cells; first += columns) {
        for (int i = 0; i < boards * columns; i++) {
            const int64_t face = faces[i / columns][first + i % columns];
            const int room = width + (i % columns ? 0 : 3);
            if (face)
                strbuf_printf(out, "%*" PRId64, room, face);
            else
                strbuf_printf(out, "%*s", room, ".");
        }
        strbuf_add_char(out, '\n');
    }
}

static void report_group(const struct marking *marking, enum slide_group group, cJSON *findings,
                         struct result *result)
{
    const struct group_marks *marks = &marking->group[group];
    /* Rounded down, so that only a group with no mistake has 100. One with no cases, as on a very small
     * board, has nothing wrong. */
    named_metrics_set(&result->metrics.named, slide_metrics[group].name,
                      marks->cases ? floor(1e4 * (double)marks->right / (double)marks->cases) / 100 : 100);
    strbuf_printf(&result->summary, "%-12s%s of %s %s right\n", groups[group].label,
                  format_number((double)marks->right).text, format_number((double)marks->cases).text,
                  groups[group].unit);
    cJSON *entry = cJSON_AddObjectToObject(findings, groups[group].key);
    cJSON_AddNumberToObject(entry, "cases", (double)marks->cases);
    cJSON_AddNumberToObject(entry, "right", (double)marks->right);
    AUTO_STRBUF struct strbuf text = {0};
    if (marks->size)
        write_failure(&text, marking->rules, group, &marks->smallest);
    json_add_text(entry, "smallest", text.data);
    if (!text.length)
        return;
    strbuf_printf(&result->details, "%s%s: %s\n", result->details.length ? "\n" : "", groups[group].label,
                  text.data);
    draw_boards(&result->details, marking->rules, &marks->smallest.slide, group < GROUP_REWARDS);
}

void marking_report(const struct marking *marking, struct result *result)
{
    AUTO_STRBUF struct strbuf failure = {0}, advice = {0}, message = {0};
    cJSON *findings = result_findings(result), *by_group = cJSON_AddObjectToObject(findings, "groups");
    int whole = 0, smallest = -1;
    for (int group = 0; group < GROUPS; group++) {
        const struct group_marks *marks = &marking->group[group];
        report_group(marking, group, by_group, result);
        whole += marks->cases && !marks->size;
        if (marks->size && (smallest < 0 || marks->size < marking->group[smallest].size))
            smallest = group;
    }
    if (smallest >= 0)
        write_failure(&failure, marking->rules, smallest, &marking->group[smallest].smallest);
    metrics_set(&result->metrics, METRIC_SOLVED_PERCENT,
                100.0 * (double)marking->right / (double)marking->answered);
    wrong_slide_diagnose(marking->rules, marking->singles.item, marking->singles.count, &advice);
    json_add_text(findings, "diagnosis", advice.data);
    if (failure.length)
        strbuf_printf(&message, "%d of the %d groups of cases %s right. The smallest wrong case: \"%s\".%s%s",
                      whole, GROUPS, whole == 1 ? "is" : "are", failure.data, advice.length ? " " : "",
                      strbuf_text(&advice));
    else
        strbuf_printf(&message, "all %s slides are right.", format_number((double)marking->answered).text);
    if (marking->singles.failed || message.failed)
        (void)result_no_memory(result);
    else if (whole || marking->any_move_right)
        json_add_text(findings, "message", message.data);
    else
        result_set_verdict(result, VERDICT_WA, "%s", message.data);
}
