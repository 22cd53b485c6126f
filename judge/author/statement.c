#include "judge/author/statement.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "judge/author/call_starter.h"
#include "validator/support/encoding.h"
#include "validator/support/file.h"
#include "validator/support/format.h"
#include "validator/support/path.h"
#include "validator/support/text.h"

/* An author's text in a table's cell: it stays on one line, and is never read as Markdown. */
static void write_cell_text(struct strbuf *out, const char *text, bool code)
{
    AUTO_STRBUF struct strbuf line = {0};
    text_add_line(&line, text);
    strbuf_add_text(out, code ? "`" : "");
    for (const char *at = strbuf_text(&line); *at; at++)
        strbuf_printf(out, "%s%c", strchr(code ? "|" : "|\\`*_[<&$", *at) ? "\\" : "", *at);
    strbuf_add_text(out, code ? "`" : "");
}

/* A formula or a number. A line of the rubric that has neither is marked by hand. */
static void write_formula(struct strbuf *out, const cJSON *formula)
{
    if (cJSON_IsNumber(formula))
        strbuf_printf(out, "%.10g", formula->valuedouble);
    else if (cJSON_IsString(formula))
        write_cell_text(out, formula->valuestring, true);
    else
        strbuf_add_text(out, "marked by hand");
}

/* Writes the name, and then the formula under `key` with the description. */
static void begin_row(struct strbuf *out, const cJSON *line, const char *key)
{
    const char *description = cJSON_GetStringValue(json_get(line, "description"));
    strbuf_add_text(out, "| ");
    write_cell_text(out, cJSON_GetStringValue(json_get(line, "name")) ?: "", false);
    strbuf_add_text(out, " | ");
    if (description) {
        write_cell_text(out, description, false);
        strbuf_add_text(out, json_get(line, key) ? ". Formula: " : ". It is ");
    }
    write_formula(out, json_get(line, key));
    strbuf_add_text(out, " | ");
}

static void write_points(struct strbuf *out, const cJSON *rubric)
{
    const cJSON *line, *penalties = json_get(rubric, "penalties"), *cap = json_get(rubric, "cap");
    strbuf_add_text(out, "| Part | Points | At most |\n| --- | --- | --- |\n");
    cJSON_ArrayForEach (line, json_get(rubric, "criteria")) {
        begin_row(out, line, "points");
        if (json_get(line, "max"))
            write_formula(out, json_get(line, "max"));
        else
            strbuf_add_text(out, "no limit");
        strbuf_add_text(out, cJSON_IsTrue(json_get(line, "bonus")) ? " (bonus) |\n" : " |\n");
    }
    if (cJSON_IsNumber(cap))
        strbuf_printf(out, "\nThe sum is at most %.10g.\n", cap->valuedouble);
    if (!cJSON_GetArraySize(penalties))
        return;
    strbuf_add_text(out, "\n| Penalty | When | You lose |\n| --- | --- | --- |\n");
    cJSON_ArrayForEach (line, penalties) {
        begin_row(out, line, "when");
        const cJSON *percent = json_get(line, "percent"), *most = json_get(line, "max");
        if (percent)
            write_formula(out, percent);
        else
            strbuf_printf(out, "up to %.10g", most ? most->valuedouble : 100);
        strbuf_add_text(out, "% |\n");
    }
    if (cJSON_GetArraySize(penalties) > 1)
        strbuf_add_text(out,
                        "\nThe penalties apply in this order. Each takes its percentage of what is left.\n");
}

/* With no unit, the limit is in megabytes. */
static void write_limit(struct strbuf *out, const struct problem *problem, const char *title, size_t offset,
                        const char *unit)
{
    strbuf_printf(out, "| %s |", title);
    for (int language = 0; language < LANGUAGE_CLASSES; language++) {
        const double value = *(const double *)((const char *)&problem->limits[language] + offset);
        if (!value)
            strbuf_add_text(out, " none |");
        else if (!unit && value >= 1024)
            strbuf_printf(out, " %.4g GB |", value / 1024);
        else if (!unit)
            strbuf_printf(out, " %s |", format_size(value * (1 << 20)).text);
        else if (value == floor(value))
            strbuf_printf(out, " %s%s |", format_number(value).text, unit);
        else
            strbuf_printf(out, " %.10g%s |", value, unit);
    }
    strbuf_add_char(out, '\n');
}

static void write_fault_rule(struct strbuf *out, const struct problem *problem)
{
    const struct limits *limits = &problem->limits[CLASS_NATIVE];
    if (!limits->fault_ends_game)
        return;
    strbuf_printf(out, "\nAn illegal move%s costs you the rest of that game, and the next game goes on.",
                  limits_have_clock(limits) ? ", or passing the time for a move or a game," : "");
    if (problem->kind->slides)
        strbuf_add_text(out, " A game that you play ends with its score so far.");
    if (problem->kind->places_tiles)
        strbuf_add_text(out, " In a game where you place the tiles, the judge places the rest at random.");
    strbuf_add_char(out, '\n');
}

static void write_requirements(struct strbuf *out, const struct requirements *requirements)
{
    if (requirements->languages.count) {
        strbuf_add_text(out, "\nThe judge takes only ");
        requirements_write_languages(out, requirements);
        strbuf_add_text(out, ".\n");
    }
    for (size_t i = 0; i < requirements->packages.count; i++)
        strbuf_printf(out, "%s`%s`%s", i ? ", " : "\nYou can import ", requirements->packages.item[i],
                      i + 1 < requirements->packages.count ? "" : ".\n");
}

static void write_limits(struct strbuf *out, const struct problem *problem)
{
#define LIMIT(title, field, unit) write_limit(out, problem, title, offsetof(struct limits, field), unit)
#define MEGABYTES NULL
    strbuf_printf(out, "| Limit | %s | Python |\n| --- | --- | --- |\n",
                  problem->call ? "C, C++ and Java" : "C and C++");
    if (problem->limits[CLASS_NATIVE].moves_per_second || problem->limits[CLASS_PYTHON].moves_per_second)
        LIMIT("Least speed (`speed_limit`), in moves per CPU second", moves_per_second, "");
    if (problem->limits[CLASS_NATIVE].move_seconds)
        LIMIT("CPU time for one move", move_seconds, " s");
    if (problem->limits[CLASS_NATIVE].game_seconds)
        LIMIT("CPU time for one game", game_seconds, " s");
    LIMIT(problem->kind->has_tournaments ? "CPU time for a game, on average" : "CPU time", cpu_seconds, " s");
    if (problem->kind->refereed)
        LIMIT(problem->call ? "Time to load your file" : "Time until `ready`", startup_seconds, " s");
    LIMIT("Memory", memory_mb, MEGABYTES);
    if (kind_writes_log(problem->kind))
        LIMIT("Size of the log", output_mb, MEGABYTES);
    LIMIT("Size of what you hand in, unpacked", submission_mb, MEGABYTES);
    write_fault_rule(out, problem);
    write_requirements(out, &problem->requirements);
}

static bool line_is(const char *line, const char *marker)
{
    if (strncmp(line, marker, strlen(marker)) != 0)
        return false;
    line += strlen(marker);
    line += strspn(line, " \t\r");
    return !*line || *line == '\n';
}

static void write_text(struct strbuf *out, const char *text, const char *end, const struct problem *problem)
{
    static const char marker[] = "{{count}}";
    for (const char *found; (found = memmem(text, (size_t)(end - text), marker, strlen(marker)));
         text = found + strlen(marker))
        strbuf_printf(out, "%.*s%d", (int)(found - text), text, problem->games);
    strbuf_add(out, text, (size_t)(end - text));
}

bool statement_exists(const struct problem *problem)
{
    return access(path_join(problem->folder, STATEMENT_FILE).text, F_OK) == 0;
}

bool statement_read(const struct problem *problem, struct strbuf *out, struct error *error)
{
    const struct path path = path_join(problem->folder, STATEMENT_FILE);
    AUTO_STRBUF struct strbuf text = {0};
    AUTO_JSON cJSON *rubric =
        json_read_file(path_join(problem->folder, "rubric.json").text, JSON_FILE_LIMIT, error);
    if (!rubric || !file_read(path.text, STATEMENT_LIMIT, &text, error))
        return false;
    if (!encoding_decode_unicode(&text, error))
        return error_prefix(error, "%s", path.text);
    const size_t start = out->length;
    for (const char *line = strbuf_text(&text), *next; *line; line = next) {
        next = strchrnul(line, '\n');
        next += *next == '\n';
        if (line_is(line, "{{points}}"))
            write_points(out, rubric);
        else if (line_is(line, "{{limits}}"))
            write_limits(out, problem);
        else if (problem->call && line_is(line, "{{function}}"))
            call_write_statement(out, problem->call, problem->rules);
        else
            write_text(out, line, next, problem);
        if (out->length - start > 2 * (size_t)STATEMENT_LIMIT)
            return error_set(error, "%s: with its tables, it is over %d MB", path.text,
                             2 * STATEMENT_LIMIT >> 20);
    }
    return !out->failed || error_no_memory(error);
}
