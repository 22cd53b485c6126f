/*
 * Which matches share a batch, and taking batches back in. The batches follow from the plan, the seed and the
 * earlier rounds alone, never from the machine, so every run of a tournament lists the same ones.
 */
#include "judge/agents/fingerprint.h"
#include "judge/tournament/match_score.h"
#include "judge/tournament/state.h"

enum {
    USUAL_GROUP = 4,
    FEWEST_GROUPS = 4, /* so that a small field has batches enough for several cores */
    BATCH_LEGS = 16,   /* the most matches of one pair in a batch */
};

size_t tournament_plan_matches(const struct tournament_plan *plan, size_t entrants, uint32_t *rounds)
{
    const size_t all = pairing_all_rounds(entrants),
                 wanted = (size_t)plan->rounds ?: pairing_swiss_rounds(entrants);
    *rounds = plan->system == PAIRING_SWISS ? (wanted < all ? wanted : all) : 1;
    return plan->matches *
           (plan->system == PAIRING_SWISS ? *rounds * (entrants / 2) : entrants * (entrants - 1) / 2);
}

struct match tournament_match(const struct tournament *tournament, size_t index)
{
    const struct duel_game *games = tournament_games(tournament, index);
    struct match match = match_from_games(tournament->entrants[games[0].entrant[AGENT_PLAYER]].place,
                                          tournament->entrants[games[1].entrant[AGENT_PLAYER]].place, games);
    match.repeat = tournament->records[index].repeat;
    return match;
}

struct match *tournament_matches(const struct tournament *tournament, size_t *count)
{
    const size_t legs = tournament->spec.plan.matches;
    struct match *matches = calloc(tournament->match_count + tournament->round * legs + 1, sizeof *matches);
    for (*count = 0; matches && *count < tournament->match_count; ++*count)
        matches[*count] = tournament_match(tournament, *count);
    for (size_t round = 0; matches && round < tournament->round; round++)
        for (size_t leg = 0; leg < legs && tournament->byes[round] != BYE; leg++)
            matches[(*count)++] = match_from_bye(tournament->byes[round]);
    return matches;
}

/* Puts these pairs together, in as many batches as their matches need. */
static void add_batches(struct tournament *tournament, const struct pair *pairs, size_t count)
{
    const size_t room =
        count && MATCH_BATCH_LIMIT / count < BATCH_LEGS ? MATCH_BATCH_LIMIT / count : BATCH_LEGS;
    for (size_t left = count ? tournament->spec.plan.matches : 0, legs; left; left -= legs) {
        legs = left < room ? left : room;
        struct match_batch batch = {tournament->batches.count + 1, tournament->round,
                                    tournament->grading.seed, .first_match = tournament->match_count + 1};
        for (; batch.count < count * legs; batch.count++)
            for (int side = 0; side < 2; side++)
                batch.entrant[batch.count][side] = tournament->field[pairs[batch.count / legs].entrant[side]];
        tournament->match_count += batch.count;
        vec_push(&tournament->batches, (struct listed_batch){.batch = batch});
    }
}

static void add_groups(struct tournament *tournament, uint32_t first, uint32_t second, uint32_t group)
{
    struct pair pairs[TOURNAMENT_GROUP_LIMIT * TOURNAMENT_GROUP_LIMIT];
    size_t count = 0;
    for (uint32_t a = first; a < first + group; a++)
        for (uint32_t b = second; b < second + group && b < tournament->field_count; b++)
            if (a < b)
                pairs[count++] = (struct pair){{a, b}};
    add_batches(tournament, pairs, count);
}

/* The small batches, within one group, come last, so that the cores finish together. */
static bool plan_round_robin(struct tournament *tournament)
{
    const uint32_t field = tournament->field_count, share = (field + FEWEST_GROUPS - 1) / FEWEST_GROUPS;
    const uint32_t group = (uint32_t)tournament->spec.plan.group ?: share < USUAL_GROUP ? share : USUAL_GROUP;
    tournament->byes[tournament->round++] = BYE;
    for (uint32_t first = 0; first < field; first += group)
        for (uint32_t second = first + group; second < field; second += group)
            add_groups(tournament, first, second, group);
    for (uint32_t first = 0; first < field; first += group)
        add_groups(tournament, first, first, group);
    return !tournament->batches.failed;
}

static bool plan_swiss_round(struct tournament *tournament)
{
    size_t count;
    AUTO_FREE struct match *matches = tournament_matches(tournament, &count);
    struct pair pairs[(ENTRANT_LIMIT + 1) / 2];
    if (!matches || !pairing_swiss(tournament->field_count, matches, count, tournament->grading.seed, pairs))
        return false;
    uint32_t *bye = &tournament->byes[tournament->round++];
    *bye = BYE;
    for (size_t i = 0; i < pairing_pairs(tournament->field_count); i++)
        if (pairs[i].entrant[1] == BYE)
            *bye = pairs[i].entrant[0];
        else
            add_batches(tournament, &pairs[i], 1);
    return !tournament->batches.failed;
}

static bool refuse_small_field(const struct tournament *tournament, struct error *error)
{
    const struct entrant *failed = tournament->entrants;
    while (failed->plays)
        failed++;
    return error_set(error, "fewer than two entries can play. %s got %s: %s%s%s", failed->entry->name,
                     verdict_names[failed->result.verdict], strbuf_text(&failed->result.message),
                     failed->result.details.length ? "\n" : "", strbuf_text(&failed->result.details));
}

static bool gather_field(struct tournament *tournament, struct error *error)
{
    AUTO_FREE uint32_t *field = calloc(tournament->spec.count, sizeof *field);
    size_t count = 0;
    for (size_t i = 0; field && i < tournament->spec.count; i++) {
        struct entrant *entrant = &tournament->entrants[i];
        if (!entrant->admitted)
            return error_set(error, "%s has not been admitted", entrant->entry->name);
        if (entrant->plays)
            field[entrant->place = count++] = i;
    }
    if (count < 2)
        return field ? refuse_small_field(tournament, error) : error_no_memory(error);
    const size_t total = tournament_plan_matches(&tournament->spec.plan, count, &tournament->rounds);
    AUTO_FREE struct match_record *records = calloc(total + 1, sizeof *records);
    AUTO_FREE struct duel_game *games = calloc(2 * total + 1, sizeof *games);
    if (!records || !games)
        return error_no_memory(error);
    tournament->field = TAKE(field);
    tournament->field_count = count;
    tournament->match_total = total;
    tournament->records = TAKE(records);
    tournament->games = TAKE(games);
    return true;
}

static uint64_t hash_moves(uint64_t hash, const char *log)
{
    for (const char *at = strchr(log, '|'), *end = strrchr(log, '|'); at < end; at++)
        hash = fingerprint_add(hash, &(uint32_t){(unsigned char)*at}, sizeof(uint32_t));
    return hash;
}

static void take_batch(struct tournament *tournament, struct listed_batch *listed,
                       struct played_batch *played)
{
    const struct match_batch *batch = &listed->batch;
    for (size_t i = 0; i < match_batch_games(batch); i++) {
        struct match_record *record = &tournament->records[batch->first_match - 1 + i / 2];
        record->round = batch->round;
        record->moves_hash = hash_moves(record->moves_hash, played->logs[i]);
        tournament->games[played->games[i].number - 1] = played->games[i];
        played->games[i] = (struct duel_game){0};
    }
    listed->merged = true;
    tournament->merged_matches += batch->count;
}

static bool check_same(const struct match_batch *played, const struct match_batch *listed,
                       struct error *error)
{
    return (listed && played->number == listed->number && played->seed == listed->seed &&
            played->first_match == listed->first_match && played->count == listed->count &&
            memcmp(played->entrant, listed->entrant, sizeof listed->entrant) == 0) ||
           error_set(error, "match batch %u is not one that this tournament listed", played->number);
}

static struct path batch_path(const struct tournament *tournament, const struct match_batch *batch)
{
    return tournament_path(tournament, "state/tables/%u.json", batch->number);
}

cJSON *tournament_load_batch(const struct tournament *tournament, const struct match_batch *batch,
                             struct played_batch *played, struct error *error)
{
    const struct path path = batch_path(tournament, batch);
    struct error cause;
    AUTO_JSON cJSON *json = json_read_file(path.text, MATCH_BATCH_JSON_LIMIT, &cause);
    if (json && match_batch_read_played(json, played, &cause) && check_same(&played->batch, batch, &cause))
        return TAKE(json);
    error_format(error, "%s%s%s. Remove that file, and its games are played again", json ? path.text : "",
                 json ? ": " : "", cause.message);
    return NULL;
}

bool tournament_save_batch(const struct tournament *tournament, const struct match_batch *batch,
                           const cJSON *json, struct error *error)
{
    return json_write_file(batch_path(tournament, batch).text, json, error);
}

static bool load_if_played(struct tournament *tournament, struct listed_batch *listed, struct error *error)
{
    if (access(batch_path(tournament, &listed->batch).text, F_OK) != 0)
        return true;
    AUTO(played_batch_free) struct played_batch played = {0};
    AUTO_JSON cJSON *json = tournament_load_batch(tournament, &listed->batch, &played, error);
    if (json)
        take_batch(tournament, listed, &played);
    listed->in_doubt = json && retiming_is_asked(tournament, &listed->batch);
    return json;
}

static bool plan_round(struct tournament *tournament, struct error *error)
{
    const size_t first = tournament->batches.count;
    if (!(tournament->spec.plan.system == PAIRING_SWISS ? plan_swiss_round : plan_round_robin)(tournament))
        return error_no_memory(error);
    for (size_t i = first; i < tournament->batches.count; i++)
        if (!load_if_played(tournament, &tournament->batches.item[i], error))
            return false;
    return true;
}

bool tournament_list(struct tournament *tournament, struct match_batch **batches, size_t *count,
                     struct error *error)
{
    *batches = NULL;
    *count = 0;
    if (!tournament->field && !gather_field(tournament, error))
        return false;
    while (tournament->merged_matches == tournament->match_count && tournament->round < tournament->rounds)
        if (!plan_round(tournament, error))
            return false;
    AUTO_VEC VEC(struct match_batch) unplayed = {0};
    FOREACH_ELEMENT (listed, &tournament->batches)
        if ((!listed->merged || listed->in_doubt) && !vec_push(&unplayed, listed->batch))
            return error_no_memory(error);
    *count = unplayed.count;
    *batches = TAKE(unplayed.item);
    return true;
}

bool tournament_merge(struct tournament *tournament, const cJSON *json, struct error *error)
{
    AUTO(played_batch_free) struct played_batch played = {0};
    if (!match_batch_read_played(json, &played, error))
        return error_prefix(error, "a played match batch");
    if (played.batch.number > tournament->batches.count)
        return check_same(&played.batch, NULL, error);
    struct listed_batch *listed = &tournament->batches.item[played.batch.number - 1];
    if (!check_same(&played.batch, &listed->batch, error))
        return false;
    if (listed->merged)
        return !listed->in_doubt || retiming_merge(tournament, listed, &played, error);
    if (!tournament_save_batch(tournament, &listed->batch, json, error))
        return false;
    take_batch(tournament, listed, &played);
    return true;
}

void tournament_count_games(const struct tournament *tournament, size_t *played, size_t *total)
{
    *played = 2 * tournament->merged_matches;
    *total = 2 * tournament->match_total;
}
