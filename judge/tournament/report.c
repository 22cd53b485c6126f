/* The standings as text and JSON, and the games as CSV. */
#include <inttypes.h>
#include <math.h>

#include "judge/support/checksums.h"
#include "judge/tournament/state.h"
#include "validator/support/csv.h"
#include "validator/support/format.h"
#include "validator/support/text.h"

const struct standing_column standing_columns[STANDING_COLUMNS] = {
    {"rank", 0},
    {"points", 1},
    {"points_percent", 2},
    {"wins", 0},
    {"draws", 0},
    {"losses", 0},
    {"byes", 0},
    {"buchholz", 1},
    {"head_to_head", 0},
    {"sonneborn_berger", 2},
    {"forfeits", 0},
    {"elo", 1},
    {"elo_low", 1},
    {"elo_high", 1},
    {"mean_score", 2},
    {"mean_conceded", 2},
    {"moves_per_second", 1},
};

static double metric(const struct result *result, enum metric which)
{
    return metrics_have(&result->metrics, which) ? result->metrics.value[which] : NAN;
}

static double mean_conceded(const struct entrant *entrant)
{
    return entrant->stats.conceded.games ? summary_mean_score(&entrant->stats.conceded) : NAN;
}

static void add_columns(cJSON *json, const struct tournament *tournament, size_t row)
{
    const struct entrant *entrant = tournament_ranked(tournament, row);
    const struct standing *standing = &tournament->standings[row];
    const struct rating *rating = &tournament->ratings[entrant->place];
    const double values[STANDING_COLUMNS] = {
        standing->rank,
        standing->points,
        standing_points_percent(standing),
        standing->wins,
        standing->draws,
        standing->losses,
        standing->byes,
        standing->buchholz,
        standing->head_to_head,
        standing->sonneborn_berger,
        standing->forfeits,
        rating->elo,
        rating->interval.low,
        rating->interval.high,
        metric(&entrant->result, METRIC_MEAN_SCORE),
        mean_conceded(entrant),
        metric(&entrant->result, METRIC_MOVES_PER_SECOND),
    };
    for (size_t i = 0; i < STANDING_COLUMNS; i++)
        json_add_rounded(json, standing_columns[i].key, values[i], standing_columns[i].digits);
}

void standing_set_result(cJSON *row, const struct result *result)
{
    for (const char *const *key = CSV_NAMES("verdict", "grade", "message"); *key; key++)
        cJSON_DeleteItemFromObjectCaseSensitive(row, *key);
    json_add_text(row, "verdict", verdict_names[result->verdict]);
    json_add_rounded(row, "grade", result_final_grade(result), 2);
    if (result->verdict != VERDICT_AC)
        json_add_text(row, "message", strbuf_text(&result->message));
}

static cJSON *add_entrant(cJSON *list, const struct entrant *entrant)
{
    cJSON *json = json_append_object(list);
    json_add_text(json, "name", entrant->entry->name);
    json_add_text(json, "student", entrant->entry->student ?: entrant->entry->name);
    standing_set_result(json, &entrant->result);
    return json;
}

cJSON *tournament_to_json(const struct tournament *tournament)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", TOURNAMENT_FORMAT);
    json_add_text(json, "problem", tournament->grading.problem->name);
    json_add_text(json, "system", pairing_system_names[tournament->spec.plan.system]);
    json_add_seed(json, "seed", tournament->grading.seed);
    cJSON_AddNumberToObject(json, "rounds", tournament->rounds);
    cJSON_AddNumberToObject(json, "matches", (double)tournament->match_count);
    cJSON_AddNumberToObject(json, "games", 2 * (double)tournament->match_count);
    cJSON_AddNumberToObject(json, "repeated_matches", (double)tournament->repeats);
    cJSON *standings = cJSON_AddArrayToObject(json, "standings");
    for (size_t row = 0; row < tournament->field_count; row++)
        add_columns(add_entrant(standings, tournament_ranked(tournament, row)), tournament, row);
    cJSON *left_out = cJSON_AddArrayToObject(json, "left_out");
    for (size_t i = 0; i < tournament->spec.count; i++)
        if (!tournament->entrants[i].plays)
            add_entrant(left_out, &tournament->entrants[i]);
    return left_out ? TAKE(json) : NULL;
}

static void write_games(struct csv_writer *sheet, const struct tournament *tournament)
{
    csv_add_row(sheet,
                (const char *const[]){"game", "match", "round", "player", "adversary", "score", "max_tile",
                                      "moves", "player_points", "forfeiter", "verdict", "reason", NULL});
    for (size_t i = 0; i < 2 * tournament->match_count; i++) {
        const struct duel_game *game = &tournament->games[i];
        csv_add_number(sheet, (double)game->number, 0);
        csv_add_number(sheet, (double)game->stream, 0);
        csv_add_number(sheet, tournament->records[game->stream - 1].round, 0);
        for (int role = 0; role < DUEL_ROLES; role++)
            csv_add_text(sheet, tournament->spec.entries[game->entrant[role]].name);
        csv_add_number(sheet, (double)game->outcome.score, 0);
        csv_add_number(sheet, (double)rules_face(tournament->grading.problem->rules, game->outcome.max_tile),
                       0);
        csv_add_number(sheet, game->outcome.slides + game->outcome.placements, 0);
        csv_add_number(sheet, duel_points(game, &tournament->games[i ^ 1]), 1);
        csv_add_text(sheet, game->verdict == VERDICT_AC ? NULL : duel_role_names[game->forfeiter]);
        csv_add_text(sheet, verdict_names[game->verdict]);
        csv_add_text(sheet, game->reason);
        csv_end_row(sheet);
    }
}

bool tournament_check_games_csv(const struct tournament *tournament, struct error *error)
{
    return checksums_check(tournament->spec.folder, "games.csv", error);
}

bool tournament_save_games_csv(struct tournament *tournament, struct error *error)
{
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_add_text(&text, CSV_MARK);
    write_games(&(struct csv_writer){.out = &text}, tournament);
    return checksums_write(tournament->spec.folder, "games.csv", &text, &tournament->notes, error);
}

void tournament_describe(struct strbuf *out, const struct tournament *tournament)
{
    const struct tournament_plan *plan = &tournament->spec.plan;
    if (plan->system == PAIRING_SWISS)
        strbuf_printf(out, "Swiss of %zu entrants in %u round%s", tournament->field_count, tournament->rounds,
                      text_plural(tournament->rounds));
    else
        strbuf_printf(out, "Round robin of %zu entrants", tournament->field_count);
    strbuf_printf(out, ", %d match%s a pair: %s games", plan->matches, plan->matches == 1 ? "" : "es",
                  format_number(2 * (double)tournament->match_count).text);
}

void tournament_describe_repeats(struct strbuf *out, const struct tournament *tournament)
{
    if (tournament->repeats)
        strbuf_printf(
            out,
            "%s of %s matches repeated an earlier one of the same pair move for move. Repeats count for "
            "points, but not for Elo, since they are no new evidence.",
            format_number((double)tournament->repeats).text,
            format_number((double)tournament->match_count).text);
}

static struct formatted whole(double value)
{
    return isnan(value) ? (struct formatted){"-"} : format_number(floor(value));
}

static void write_row(struct strbuf *out, const struct tournament *tournament, size_t row)
{
    const struct entrant *entrant = tournament_ranked(tournament, row);
    const struct standing *standing = &tournament->standings[row];
    const struct rating *rating = &tournament->ratings[entrant->place];
    const double final_grade = result_final_grade(&entrant->result);
    char grade[32] = "-";
    if (!isnan(final_grade))
        snprintf(grade, sizeof grade, "%.2f", final_grade);
    strbuf_printf(out, "%4u %7.1f %5u %6u %5u %5.0f %4.0f %9s %9s %7s  %s\n", standing->rank,
                  standing->points, standing->wins, standing->draws, standing->losses, rating->elo,
                  rating->interval.high - rating->elo,
                  whole(metric(&entrant->result, METRIC_MEAN_SCORE)).text, whole(mean_conceded(entrant)).text,
                  grade, entrant->entry->name);
}

static void write_failures(struct strbuf *out, const struct entrant *entrant)
{
    const struct result *result = &entrant->result;
    const struct entrant_stats *stats = &entrant->stats;
    const struct duel_game *game =
        stats->first_forfeit[AGENT_PLAYER] ?: stats->first_forfeit[AGENT_ADVERSARY];
    const uint32_t forfeits = stats->forfeits[AGENT_PLAYER] + stats->forfeits[AGENT_ADVERSARY];
    AUTO_STRBUF struct strbuf line = {0};
    AUTO_STRBUF struct strbuf clean = {0};
    if (result->verdict != VERDICT_AC)
        strbuf_printf(&line, "%s %s %s: %s", entrant->entry->name,
                      entrant->plays ? "got" : "was left out with", verdict_names[result->verdict],
                      strbuf_text(&result->message));
    else if (game)
        strbuf_printf(&line, "%s forfeited %u game%s. Game %" PRIu64 ", %s: %s", entrant->entry->name,
                      forfeits, text_plural(forfeits), game->number, verdict_names[game->verdict],
                      game->reason);
    else
        return;
    text_add_line(&clean, strbuf_text(&line));
    strbuf_add_char(out, '\n');
    text_add_wrapped(out, "", strbuf_text(&clean));
}

void tournament_write_text(struct strbuf *out, const struct tournament *tournament)
{
    strbuf_add_text(out, "Problem  ");
    text_add_line(out, tournament->grading.problem->name);
    strbuf_add_text(out, "\nPlayed   ");
    tournament_describe(out, tournament);
    strbuf_printf(out, "\nSeed     %" PRIu64 "\n\n", tournament->grading.seed);
    strbuf_add_text(out, "Rank  Points   Won  Drawn  Lost   Elo  +/-    Scored  Conceded   Grade  Name\n");
    for (size_t row = 0; row < tournament->field_count; row++)
        write_row(out, tournament, row);
    strbuf_add_text(out, "\n+/- is a 95% interval. Scored and conceded are mean scores, as the player and as "
                         "the adversary.\n");
    if (tournament->field_count % 2 && tournament->spec.plan.system == PAIRING_SWISS)
        strbuf_add_text(out, "Points include byes.\n");
    AUTO_STRBUF struct strbuf note = {0};
    tournament_describe_repeats(&note, tournament);
    if (note.length)
        text_add_wrapped(out, "", note.data);
    for (size_t i = 0; i < tournament->spec.count; i++)
        write_failures(out, &tournament->entrants[i]);
}
