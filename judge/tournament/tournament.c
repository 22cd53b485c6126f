/* Opening a tournament, and admitting its entries. */
#include "judge/grading.h"
#include "judge/language/language.h"
#include "judge/tournament/state.h"
#include "sandbox/host.h"
#include "validator/support/file.h"
#include "validator/support/format.h"
#include "validator/support/text.h"

enum {
    DEFAULT_MATCHES = 3
};

static bool check_plan(const struct tournament_spec *spec, struct error *error)
{
    const struct tournament_plan *plan = &spec->plan;
    const bool swiss = plan->system == PAIRING_SWISS;
    if (spec->count < 2 || spec->count > ENTRANT_LIMIT)
        return error_set(error, "a tournament takes 2 to %d entries, and this has %zu", ENTRANT_LIMIT,
                         spec->count);
    if (plan->matches < 1 || plan->matches > TOURNAMENT_MATCH_LIMIT)
        return error_set(error, "a pair plays 1 to %d matches", TOURNAMENT_MATCH_LIMIT);
    if (plan->group < 0 || plan->group > (swiss ? 0 : TOURNAMENT_GROUP_LIMIT))
        return error_set(error, "only a round robin has groups, of 1 to %d entrants", TOURNAMENT_GROUP_LIMIT);
    if (plan->rounds < 0 || plan->rounds > (swiss ? TOURNAMENT_ROUND_LIMIT : 0))
        return error_set(error, "only a Swiss has a number of rounds, from 1 to %d", TOURNAMENT_ROUND_LIMIT);
    if ((size_t)plan->rounds > pairing_all_rounds(spec->count))
        return error_set(
            error, "%zu entrants have all met after %zu round%s; for more games, raise the matches a pair",
            spec->count, pairing_all_rounds(spec->count), text_plural(pairing_all_rounds(spec->count)));
    uint32_t rounds;
    const size_t games = 2 * tournament_plan_matches(plan, spec->count, &rounds);
    return games <= TOURNAMENT_GAME_LIMIT ||
           error_set(error, "that is %s games, and the limit is %s; play fewer matches a pair, or %s",
                     format_number((double)games).text, format_number(TOURNAMENT_GAME_LIMIT).text,
                     swiss ? "fewer rounds" : "a Swiss");
}

static bool check_entry(const struct tournament_spec *spec, const struct tournament_entry *entry,
                        struct error *error)
{
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_line(&clean, entry->name);
    if (!clean.length || clean.length > TOURNAMENT_NAME_LIMIT || strcmp(clean.data, entry->name) != 0)
        return error_set(error, "the name \"%.80s\" must be one line of text, of 1 to %d bytes", entry->name,
                         TOURNAMENT_NAME_LIMIT);
    for (const struct tournament_entry *other = spec->entries; other < entry; other++)
        if (strcmp(other->name, entry->name) == 0)
            return error_set(error, "two entries are named \"%s\"", entry->name);
    return !entry->submission || entry->source.parts ||
           grading_check_submission(spec->grading->problem, entry->submission, error);
}

static bool check_spec(const struct tournament_spec *spec, struct error *error)
{
    const struct problem *problem = spec->grading->problem;
    if (!problem->kind->has_tournaments)
        return error_set(error, "%s is of kind \"%s\", and a tournament needs kind %s, as in 2048-tournament",
                         problem->name, problem->kind->name, kind_names_with_tournaments().text);
    if (!check_plan(spec, error))
        return false;
    for (size_t i = 0; i < spec->count; i++)
        if (!check_entry(spec, &spec->entries[i], error))
            return false;
    return true;
}

static void note_admission(struct entrant *entrant)
{
    entrant->admitted = true;
    entrant->plays = entrant->result.verdict == VERDICT_AC;
}

static bool load_admission(struct tournament *tournament, size_t entry, struct error *error)
{
    struct entrant *entrant = &tournament->entrants[entry];
    entrant->entry = &tournament->spec.entries[entry];
    if (access(tournament_path(tournament, "state/entries/%zu/result.json", entry).text, F_OK) != 0)
        return true;
    const struct path output = tournament_path(tournament, "state/entries/%zu/build.txt", entry);
    if (!result_load(tournament_path(tournament, "state/entries/%zu", entry).text, &entrant->result, error) ||
        (access(output.text, F_OK) == 0 &&
         !file_read(output.text, RESULT_FILE_LIMIT, &entrant->result.build_output, error)))
        return false;
    note_admission(entrant);
    return true;
}

/* Each hidden path slows the start of every box, so entries that no box could see are left out. */
static void hide_entries(struct tournament *tournament)
{
    const struct tournament_spec *spec = &tournament->spec;
    const struct languages *languages = spec->grading->languages;
    AUTO(string_list_free) struct string_list paths = {0}, mounts = {0};
    for (const struct tournament_entry *entry = spec->entries; entry < spec->entries + spec->count; entry++) {
        if (entry->source.parts)
            string_list_add_all(&paths, &entry->source.parts->paths);
        else if (entry_has_files(entry))
            string_list_add(&paths, entry->submission);
        if (entry->source.weights)
            string_list_add_all(&paths, &entry->source.weights->paths);
    }
    for (size_t i = 0; languages && i < languages->count; i++)
        string_list_add_all(&mounts, &languages->item[i].mounts);
    for (size_t i = 0; i < paths.count; i++)
        if (!languages || host_path_is_shown(paths.item[i], string_list_items(&mounts)))
            string_list_add(&tournament->hidden, paths.item[i]);
    tournament->hidden.failed |= paths.failed || mounts.failed;
}

static bool hide_files(struct tournament *tournament, struct error *error)
{
    const struct tournament_spec *spec = &tournament->spec;
    for (const char *const *path = spec->grading->hidden; path && *path; path++)
        string_list_add(&tournament->hidden, *path);
    string_list_add(&tournament->hidden, spec->folder);
    hide_entries(tournament);
    tournament->grading.hidden = string_list_items(&tournament->hidden);
    return !tournament->hidden.failed || error_no_memory(error);
}

static bool set_up(struct tournament *tournament, const struct tournament_spec *spec, struct error *error)
{
    *tournament = (struct tournament){.grading = *spec->grading, .spec = *spec};
    tournament->grading.games = 0;
    tournament->grading.progress = NULL;
    tournament->spec.plan.matches = spec->plan.matches ?: DEFAULT_MATCHES;
    if (!check_spec(&tournament->spec, error) || !hide_files(tournament, error) ||
        !tournament_open_folder(tournament, error) || !tournament_check_games_csv(tournament, error))
        return false;
    tournament->entrants = calloc(spec->count, sizeof *tournament->entrants);
    for (size_t i = 0; tournament->entrants && i < spec->count; i++)
        if (!load_admission(tournament, i, error))
            return false;
    return tournament->entrants || error_no_memory(error);
}

struct tournament *tournament_open(const struct tournament_spec *spec, struct error *error)
{
    AUTO_TOURNAMENT struct tournament *tournament = malloc(sizeof *tournament);
    const bool opened = tournament ? set_up(tournament, spec, error) : error_no_memory(error);
    return opened ? TAKE(tournament) : NULL;
}

void tournament_close(struct tournament **tournament)
{
    struct tournament *own = TAKE(*tournament);
    if (!own)
        return;
    for (size_t i = 0; own->entrants && i < own->spec.count; i++) {
        result_free(&own->entrants[i].result);
        entrant_stats_free(&own->entrants[i].stats);
    }
    for (size_t i = 0; i < 2 * own->match_count; i++)
        duel_game_free(&own->games[i]);
    void *arrays[] = {own->entrants,  own->field,   own->records, own->games,
                      own->standings, own->ratings, own->by_pair};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    vec_free(&own->batches);
    string_list_free(&own->hidden);
    string_list_free(&own->notes);

    free(own);
}

static void take_build(struct result *result, const struct result *built)
{
    strbuf_add_text(&result->language, strbuf_text(&built->language));
    strbuf_add_text(&result->language_class, strbuf_text(&built->language_class));
    strbuf_add_text(&result->command, strbuf_text(&built->command));
    strbuf_add_text(&result->build_output, strbuf_text(&built->build_output));
    if (!metrics_have(&built->metrics, METRIC_GAMES))
        string_list_add_all(&result->warnings, &built->warnings);
    if (metrics_have(&built->metrics, METRIC_SPEED_LIMIT))
        metrics_set(&result->metrics, METRIC_SPEED_LIMIT, built->metrics.value[METRIC_SPEED_LIMIT]);
    if (built->verdict != VERDICT_AC) {
        result_set_verdict(result, built->verdict, "%s", strbuf_text(&built->message));
        strbuf_add_text(&result->details, strbuf_text(&built->details));
    }
}

bool tournament_admit(struct tournament *tournament, size_t entry, const struct result *built,
                      struct error *error)
{
    struct entrant *entrant = &tournament->entrants[entry];
    if (entrant->admitted)
        return true;
    if (built->verdict == VERDICT_JE)
        return error_set(error, "with %s: %s", entrant->entry->name, strbuf_text(&built->message));
    result_free(&entrant->result);
    grading_begin(&tournament->grading, entrant->entry->submission ?: entrant->entry->name, &entrant->result);
    take_build(&entrant->result, built);
    if (!result_save(&entrant->result, tournament_path(tournament, "state/entries/%zu", entry).text, error))
        return false;
    note_admission(entrant);
    return true;
}

const struct result *tournament_result(const struct tournament *tournament, size_t entry)
{
    return &tournament->entrants[entry].result;
}

const struct string_list *tournament_notes(const struct tournament *tournament)
{
    return &tournament->notes;
}

uint64_t tournament_seed(const struct tournament *tournament)
{
    return tournament->grading.seed;
}
