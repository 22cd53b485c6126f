#include "validator/validate/checker.h"

#include "validator/log/cursor.h"
#include "validator/replay/explain.h"

/*
 * Games are read, replayed and counted in batches small enough to stay in the cache,
 * yet to keep all lanes busy.
 */
enum {
    BATCH_GAMES = 128,
    BATCH_LEAST_GAMES = 64,
    BATCH_TURNS = 4096,
};

struct checker *checker_new(const struct check_plan *plan)
{
    struct checker *checker = calloc(1, sizeof *checker);
    if (!checker)
        return NULL;
    checker->plan = plan;
    checker->tally = plan->fingerprinter ? tally_new(plan->replay.rules) : NULL;
    if (plan->fingerprinter && !checker->tally)
        free(TAKE(checker));
    return checker;
}

void checker_shrink(struct checker *checker)
{
    log_chunk_free(&checker->chunk);
    vec_free(&checker->turns);
    vec_free(&checker->contexts);
}

void chunk_report_free(struct chunk_report *report)
{
    sample_free(&report->faulty);
    sample_free(&report->valid);
    vec_free(&report->fingerprints);
    vec_free(&report->outcomes);
}

void checker_free(struct checker *checker)
{
    if (!checker)
        return;
    checker_shrink(checker);
    chunk_report_free(&checker->report);
    free(checker->tally);
    free(checker);
}

static void record_fault(struct checker *checker, const struct log_game *game, const struct replay *replay)
{
    struct chunk_result *result = &checker->report.result;
    result->fault_counts[replay->fault]++;
    result->moves += replay->position.moves;
    if (replay->fault != FAULT_SYNTAX)
        sample_add(&checker->report.faulty, game, replay->fault, replay->move.number);
    if (result->fault_count == FAULT_LIMIT)
        return;
    struct fault *fault = &checker->report.faults[result->fault_count++];
    explain_fault(checker->plan->replay.rules, checker->plan->format, &checker->chunk, game, replay, fault);
    fault->game = result->games;
}

static void record_valid(struct checker *checker, const struct lane_game *entry)
{
    struct chunk_result *result = &checker->report.result;
    summary_add(&result->summary, &entry->outcome);
    result->moves += log_game_moves(&entry->game);
    result->claimed_ms += entry->game.claimed_ms;
    if (checker->plan->keep_outcomes)
        vec_push(&checker->report.outcomes, entry->outcome);
    result->resumed_games += entry->game.resumed;
}

static void check_batch(struct checker *checker, struct lane_game *games, size_t count, bool sample_valid)
{
    const struct check_plan *plan = checker->plan;
    const struct turn *turns = checker->turns.item;
    struct turn_context *all_contexts = checker->contexts.item;
    struct audited_game audited[BATCH_GAMES];
    size_t audited_count = 0;
    if (plan->lanes)
        lanes_replay(plan->lanes, games, count, turns, all_contexts, checker->tally);
    for (struct lane_game *entry = games; entry < games + count; entry++) {
        struct turn_context *contexts = all_contexts + (entry->game.turns - turns);
        checker->report.result.games++;
        if (!plan->lanes || !entry->passed) {
            struct replay replay;
            replay_game(&plan->replay, &entry->game, checker->tally ? contexts : NULL, &replay);
            if (replay.fault) {
                record_fault(checker, &entry->game, &replay);
                continue;
            }
            entry->outcome = replay_outcome(plan->replay.rules, &replay.position);
        }
        record_valid(checker, entry);
        if (sample_valid)
            sample_add(&checker->report.valid, &entry->game, FAULT_NONE, 0);
        /* Data sets repeat and mirror their rows, so the tiles of resumed games are not independent draws. */
        if (checker->tally && !entry->game.resumed) {
            const struct audited_game game = audited[audited_count++] = audited_game(&entry->game, contexts);
            vec_push(&checker->report.fingerprints,
                     fingerprint_game(plan->fingerprinter, &game) + checker->report.result.games);
        }
    }
    if (audited_count)
        tally_games(checker->tally, audited, audited_count);
}

bool checker_run(struct checker *checker, bool sample_valid)
{
    struct chunk_result *result = &checker->report.result;
    *result = (struct chunk_result){0};
    checker->report.fingerprints.count = 0;
    checker->report.outcomes.count = 0;
    /* Only the pages that are written take memory. */
    const size_t room = log_chunk_turn_room(&checker->chunk);
    if (!vec_reserve(&checker->turns, room) || !vec_reserve(&checker->contexts, room))
        return false;

    struct log_cursor cursor = log_cursor_start(checker->plan->format, &checker->chunk);
    struct turn *turns = checker->turns.item;
    for (bool more = true; more;) {
        struct lane_game games[BATCH_GAMES];
        size_t count = 0, used = 0;
        while (count < BATCH_GAMES && (count < BATCH_LEAST_GAMES || used < BATCH_TURNS) &&
               (more = log_cursor_next(&cursor, turns + used, &games[count].game))) {
            if (log_game_moves(&games[count].game) > MOVE_LIMIT) {
                result->overlong_game = result->games + count + 1;
                return true;
            }
            used += games[count++].game.turn_count;
        }
        check_batch(checker, games, count, sample_valid);
    }
    result->lines = cursor.lines;
    result->idle_slides = cursor.idle_slides;
    result->skipped_lines = cursor.skipped_lines;
    result->first_skipped_line = cursor.first_skipped_line;
    return !checker->report.fingerprints.failed && !checker->report.outcomes.failed;
}
