#include "validator/validate/report.h"

#include <inttypes.h>

#include "validator/engine/board_text.h"
#include "validator/support/text.h"

enum {
    FAULTS_SHOWN = 3
}; /* in a terminal */

const char *const log_verdict_names[] = {"valid", "invalid", "suspect", NULL};

static void add_board_json(cJSON *object, const char *key, const struct rules *rules,
                           const struct board *board)
{
    cJSON *faces = cJSON_AddArrayToObject(object, key);
    for (int cell = 0; faces && cell < rules->cells; cell++)
        cJSON_AddItemToArray(faces, cJSON_CreateNumber((double)rules_face(rules, board->cell[cell])));
}

static void add_reading_json(cJSON *json, const struct validation *validation)
{
    const struct log_reading *reading = &validation->reading;
    cJSON_AddStringToObject(json, "board_form", reading->boards);
    cJSON *numbers =
        (reading->numbered ? cJSON_AddObjectToObject : cJSON_AddNullToObject)(json, "move_numbers");
    for (int i = 0; reading->numbered && i < DIRECTIONS; i++)
        cJSON_AddStringToObject(numbers, (char[]){(char)('0' + reading->first_number + i), 0},
                                direction_name(reading->slides[i]));
    cJSON_AddNumberToObject(json, "idle_slides", (double)validation->idle_slides);
    cJSON_AddNumberToObject(json, "resumed_games", (double)validation->resumed_games);
}

static void add_fault_json(cJSON *object, const struct rules *rules, const struct fault *fault)
{
    cJSON_AddNumberToObject(object, "game", (double)fault->game);
    cJSON_AddNumberToObject(object, "move", fault->move);
    cJSON_AddStringToObject(object, "kind", fault_kind_name(fault->kind));
    json_add_text(object, "message", fault->message);
    if (fault->line)
        cJSON_AddNumberToObject(object, "line", (double)fault->line);
    cJSON_AddNumberToObject(object, fault->line ? "column" : "offset", (double)fault->column);
    add_board_json(object, "board", rules, &fault->board);
    if (fault->kind != FAULT_BOARD)
        return;
    cJSON_AddStringToObject(object, "slide", direction_name(fault->slide));
    add_board_json(object, "expected", rules, &fault->expected);
    add_board_json(object, "next", rules, &fault->came);
}

cJSON *validation_to_json(const struct validation *validation, const char *file)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", VALIDATION_FORMAT);
    json_add_text(json, "file", file);
    cJSON_AddStringToObject(json, "verdict", log_verdict_names[validation->verdict]);
    cJSON_AddStringToObject(json, "rules", validation->rules->spec.name);
    cJSON_AddBoolToObject(json, "rules_detected", validation->detected_rules != NULL);
    cJSON_AddStringToObject(json, "dialect", validation->dialect->name);
    if (validation->reading.boards)
        add_reading_json(json, validation);
    cJSON_AddNumberToObject(json, "games", (double)validation->games);
    cJSON_AddNumberToObject(json, "valid_games", (double)validation->summary.games);
    cJSON_AddNumberToObject(json, "moves", (double)validation->moves);
    cJSON_AddNumberToObject(json, "slides", (double)validation->summary.slides);
    summary_add_json(json, validation->rules, &validation->summary);

    cJSON *faults = cJSON_AddArrayToObject(json, "faults");
    for (size_t i = 0; i < validation->fault_count; i++)
        add_fault_json(json_append_object(faults), validation->rules, &validation->faults[i]);
    cJSON *counts = cJSON_AddObjectToObject(json, "fault_counts");
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        if (validation->fault_counts[kind])
            cJSON_AddNumberToObject(counts, fault_kind_name(kind), (double)validation->fault_counts[kind]);

    cJSON_AddBoolToObject(json, "audited", validation->audited);
    cJSON *audit = cJSON_AddArrayToObject(json, "audit");
    for (size_t i = 0; i < validation->audit.count; i++) {
        cJSON *finding = json_append_object(audit);
        cJSON_AddStringToObject(finding, "test", validation->audit.item[i].test);
        cJSON_AddNumberToObject(finding, "p", validation->audit.item[i].p);
        json_add_text(finding, "message", validation->audit.item[i].message);
    }
    json_add_text(json, "diagnosis", validation->diagnosis);
    json_add_text(json, "pattern", validation->pattern);
    return json;
}

static void add_styled(struct strbuf *out, bool color, const char *style, const char *text)
{
    strbuf_printf(out, "%s%s%s", color ? style : "", text, color ? "\033[0m" : "");
}

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"

void validation_draw_wrong_step(struct strbuf *out, const struct rules *rules, const struct fault *fault,
                                bool color)
{
    char caption[32];
    snprintf(caption, sizeof caption, "expected after %s", direction_name(fault->slide));
    const struct board_panel panels[] = {
        {"before", fault->board, 0},
        {caption, fault->expected, 0},
        {"in the log", fault->came, ~board_same_cells(&fault->expected, &fault->came)},
    };
    board_draw_beside(out, rules, panels, COUNT_OF(panels),
                      (struct board_style){.indent = "    ", .color = color});
}

static void write_fault(struct strbuf *out, const struct rules *rules, const struct fault *fault,
                        const char *file, bool color)
{
    text_add_line(out, file);
    if (fault->line)
        strbuf_printf(out, ": line %" PRIu64 ", column %" PRIu64, fault->line, fault->column);
    else
        strbuf_printf(out, ": byte %" PRIu64, fault->column);
    strbuf_printf(out, ": game %" PRIu64 ", move %u: ", fault->game, fault->move);
    add_styled(out, color, RED, fault_kind_name(fault->kind));
    strbuf_add_char(out, '\n');
    text_add_wrapped(out, "    ", fault->message);
    if (*fault->excerpt) {
        strbuf_printf(out, "    %s\n    %*s", fault->excerpt, fault->excerpt_at, "");
        add_styled(out, color, RED, "^");
        strbuf_add_char(out, '\n');
    }
    if (fault->kind == FAULT_BOARD)
        validation_draw_wrong_step(out, rules, fault, color);
    else if (board_max_tile(&fault->board))
        board_draw(out, rules, &fault->board,
                   (struct board_style){.indent = "    ", .marked = fault->marked, .color = color});
    strbuf_add_char(out, '\n');
}

void validation_write_faults(struct strbuf *out, const struct validation *validation, const char *file,
                             bool color)
{
    for (size_t i = 0; i < validation->fault_count && i < FAULTS_SHOWN; i++)
        write_fault(out, validation->rules, &validation->faults[i], file, color);
    if (validation->fault_count > FAULTS_SHOWN) {
        strbuf_printf(out, "%" PRIu64 " more not shown. Games by their first fault:",
                      validation->games - validation->summary.games - FAULTS_SHOWN);
        for (int kind = 0, listed = 0; kind < FAULT_KINDS; kind++)
            if (validation->fault_counts[kind])
                strbuf_printf(out, "%s %s %" PRIu64, listed++ ? "," : "", fault_kind_name(kind),
                              validation->fault_counts[kind]);
        strbuf_add_text(out, ".\n\n");
    }
    const struct explanation_text cause = validation_cause(validation);
    if (cause.text) {
        add_styled(out, color, BOLD, cause.heading);
        strbuf_add_char(out, '\n');
        text_add_wrapped(out, "    ", cause.text);
        strbuf_add_char(out, '\n');
    }
    for (size_t i = 0; i < validation->audit.count; i++) {
        const struct finding *finding = &validation->audit.item[i];
        strbuf_add_text(out, "Audit: ");
        add_styled(out, color, YELLOW, finding->test);
        strbuf_printf(out, " (the chance of this in an honest log is at most %.0e)\n", finding->p);
        text_add_wrapped(out, "    ", finding->message);
        strbuf_add_char(out, '\n');
    }
}

static void write_verdict(struct strbuf *out, const struct validation *validation, const char *file,
                          bool color)
{
    const uint64_t games = validation->games, faulty = games - validation->summary.games;
    text_add_line(out, file);
    strbuf_add_text(out, ": ");
    add_styled(out, color, (const char *const[]){GREEN, RED, YELLOW}[validation->verdict],
               log_verdict_names[validation->verdict]);
    if (validation->detected_rules)
        strbuf_printf(out, " as %s", validation->rules->spec.name);
    if (validation->verdict == LOG_INVALID)
        strbuf_printf(out, ": %" PRIu64 " of %" PRIu64 " game%s %s a rule\n", faulty, games,
                      text_plural(games), faulty == 1 ? "breaks" : "break");
    else if (validation->verdict == LOG_SUSPECT)
        strbuf_add_text(out, ": every move is legal, but the new tiles are not drawn as the rules say\n");
    else
        strbuf_printf(out, ": %" PRIu64 " game%s, %" PRIu64 " move%s; %s\n", games, text_plural(games),
                      validation->moves, text_plural(validation->moves),
                      validation->audited ? "the audit finds nothing wrong"
                                          : "the randomness was not audited");
}

static void write_reading(struct strbuf *out, const struct validation *validation)
{
    const struct log_reading *reading = &validation->reading;
    strbuf_printf(out, "Boards hold %s. Moves are %s", reading->boards,
                  reading->numbered ? "numbers:" : "names");
    for (int i = 0; reading->numbered && i < DIRECTIONS; i++)
        strbuf_printf(out, "%s %d %s", i ? "," : "", reading->first_number + i,
                      direction_name(reading->slides[i]));
    strbuf_add_text(out, ".\n");
    if (validation->idle_slides)
        strbuf_printf(out, "Skipped %" PRIu64 " slide%s that changed nothing.\n", validation->idle_slides,
                      text_plural(validation->idle_slides));
    if (validation->resumed_games)
        strbuf_printf(out,
                      "Games that start in the middle: %" PRIu64
                      ". They score only their own rows, and are not audited.\n",
                      validation->resumed_games);
}

void validation_write(struct strbuf *out, const struct validation *validation, const char *file, bool color)
{
    strbuf_printf(out, "Rules: %s%s. Dialect: %s.\n", validation->rules->spec.name,
                  validation->detected_rules ? " (detected; --rules sets them)" : "",
                  validation->dialect->name);
    if (validation->reading.boards)
        write_reading(out, validation);
    if (validation->skipped_lines)
        strbuf_printf(out, "Skipped %" PRIu64 " line%s with no game, starting at line %" PRIu64 ".\n",
                      validation->skipped_lines, text_plural(validation->skipped_lines),
                      validation->first_skipped_line);
    strbuf_add_char(out, '\n');
    validation_write_faults(out, validation, file, color);

    const struct summary *summary = &validation->summary;
    char speed[64] = "";
    if (validation->claimed_ms)
        snprintf(speed, sizeof speed, "%.0f (by the log's own times)",
                 1000.0 * (double)(summary->slides + summary->placements) / (double)validation->claimed_ms);
    summary_write_with_headings(out, validation->rules, summary, *speed ? speed : NULL);
    if (summary->games)
        strbuf_add_char(out, '\n');
    if (validation->verdict == LOG_SUSPECT && validation->detected_rules && !validation->diagnosis)
        strbuf_printf(out,
                      "If an adversary placed these tiles, give the duel's rules, as in --rules %s-duel.\n",
                      game_names[validation->rules->spec.game]);
    write_verdict(out, validation, file, color);
}
