#include "judge/pages/log_view.h"

#include <inttypes.h>

#include "validator/log/cursor.h"
#include "validator/replay/explain.h"
#include "validator/support/file.h"
#include "validator/support/portable.h"
#include "validator/support/temporary.h"
#include "validator/support/text.h"
#include "validator/support/vec.h"

struct picker {
    const struct view_request *request;
    struct log_view *view;
    struct log_reader reader;
    struct replay_options options;
    enum reward_evidence rewards;
    uint64_t opening;                             /* a game's number */
    uint64_t best, worst;                         /* counted among the valid games; 0 if not wanted */
    uint64_t best_score, worst_score;             /* so far, while validating */
    uint64_t games, valid, lines;                 /* passed */
    uint64_t faults_left, games_left, moves_left; /* still wanted */
    VEC(struct replay_frames) replays;
};

static void count_game(void *context, const struct game_outcome *game)
{
    struct picker *picker = context;
    histogram_add(&picker->view->scores, game->score);
    if (!picker->valid++ || game->score > picker->best_score) {
        picker->best = picker->valid;
        picker->best_score = game->score;
    }
    if (!picker->worst || game->score < picker->worst_score) {
        picker->worst = picker->valid;
        picker->worst_score = game->score;
    }
}

static void copy_names(struct replay_frames *frames, const struct log_format *format,
                       const struct log_game *game)
{
    if (!format->dialect->has_names)
        return;
    const char *bar = memchr(game->bytes, '|', game->length);
    const char *end = bar ? find_last_byte(game->bytes, '@', bar - game->bytes) : NULL;
    const size_t length = end ? (size_t)(end - game->bytes) : 0;
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_clean(&clean, game->bytes, length < sizeof frames->names ? length : sizeof frames->names);
    snprintf(frames->names, sizeof frames->names, "%s", strbuf_text(&clean));
}

/* The moves of this game to keep, or 0 to skip it. */
static uint32_t moves_to_keep(struct picker *picker, struct replay_frames *frames)
{
    const bool faulty = frames->fault.kind, listed = faulty && picker->faults_left;
    picker->faults_left -= listed;
    if (!faulty && (picker->valid == picker->best || picker->valid == picker->worst))
        frames->note = picker->valid == picker->best ? "best" : "worst";
    const bool fits = picker->games_left && frames->length <= picker->moves_left;
    picker->games_left = fits ? picker->games_left - 1 : 0;
    if (fits) {
        picker->moves_left -= frames->length;
        return frames->length + 1;
    }
    return frames->note || frames->number == picker->opening ? VIEW_KEY_MOVES : listed ? VIEW_FAULT_MOVES : 0;
}

static bool pick_game(struct picker *picker, const struct log_chunk *chunk, const struct log_game *game)
{
    const struct rules *rules = picker->options.rules;
    struct replay_frames frames = {.number = ++picker->games};
    if (!picker->rewards)
        picker->rewards = replay_reward_evidence(rules, game);
    picker->options.check_rewards = picker->rewards == REWARDS_WRITTEN;

    /* Only a log with faults needs a replay to tell which games are the valid ones. */
    const bool must_replay = picker->view->validation.fault_count && !picker->request->only_that_game;
    if (!must_replay && !picker->games_left && frames.number != picker->opening &&
        frames.number != picker->best && frames.number != picker->worst) {
        picker->valid++;
        return true;
    }
    struct replay replay;
    replay_game(&picker->options, game, NULL, &replay);
    picker->valid += !replay.fault;
    frames.fault.kind = replay.fault;
    frames.length = replay.move.number;
    const uint32_t moves = moves_to_keep(picker, &frames);
    if (!moves)
        return true;

    if (replay.fault) {
        explain_fault(rules, &picker->reader.format, chunk, game, &replay, &frames.fault);
        frames.fault.game = frames.number;
        frames.fault.line += picker->lines;
    }
    frames.options = picker->options;
    frames.outcome = replay_outcome(rules, &replay.position);
    copy_names(&frames, &picker->reader.format, game);
    const bool aimed = frames.number == picker->opening && picker->request->move_given;
    replay_frames_trim(&frames, aimed ? picker->request->move : frames.length, moves);
    frames.game = *game;
    frames.game.bytes = NULL;
    frames.game.turns = calloc(game->turn_count + 1, sizeof *game->turns);
    if (!frames.game.turns || !vec_push(&picker->replays, frames)) {
        free(frames.game.turns);
        return false;
    }
    memcpy(frames.game.turns, game->turns, game->turn_count * sizeof *game->turns);
    return true;
}

static bool wants_more(const struct picker *picker)
{
    return picker->games < picker->opening || picker->valid < picker->best || picker->valid < picker->worst ||
           picker->faults_left || picker->games_left;
}

static bool pick_games(struct picker *picker, int fd, struct error *error)
{
    const struct log_request request = {picker->request->validate.rules, picker->request->validate.fields};
    if (!log_reader_open_input(&picker->reader, (struct log_input){.fd = fd}, &request, error))
        return false;
    if (picker->reader.format.rules)
        picker->reader.format.rules = picker->options.rules;
    picker->lines = picker->reader.lines_before;
    AUTO(log_chunk_free) struct log_chunk chunk = {0};
    AUTO_VEC VEC(struct turn) turns = {0};
    while (wants_more(picker) && log_reader_next(&picker->reader, &chunk, error)) {
        if (!vec_reserve(&turns, log_chunk_turn_room(&chunk)))
            return error_no_memory(error);
        struct log_cursor cursor = log_cursor_start(&picker->reader.format, &chunk);
        for (struct log_game game; wants_more(picker) && log_cursor_next(&cursor, turns.item, &game);)
            if (!pick_game(picker, &chunk, &game))
                return error_no_memory(error);
        picker->lines += cursor.lines;
    }
    return !picker->reader.failed;
}

static void plan_picks(struct picker *picker)
{
    const struct view_request *request = picker->request;
    const struct validation *validation = &picker->view->validation;
    picker->options = (struct replay_options){
        .rules = validation->rules,
        .partial = request->validate.partial || validation->dialect->partial,
    };
    picker->rewards = request->validate.no_reward_check ? REWARDS_LEFT_OUT : REWARDS_UNKNOWN;
    picker->opening = request->game             ? request->game
                      : validation->fault_count ? validation->faults[0].game
                                                : 1;
    if (request->only_that_game || picker->best == picker->worst)
        picker->best = picker->worst = 0;
    picker->valid = 0;
    if (request->only_that_game)
        return;
    picker->faults_left = validation->fault_count < VIEW_FAULTS ? validation->fault_count : VIEW_FAULTS;
    picker->games_left = request->games ? request->games : VIEW_GAMES;
    picker->moves_left = request->moves ? request->moves : VIEW_MOVES;
}

static bool find_opening(const struct picker *picker, struct log_view *view, struct error *error)
{
    for (size_t i = 0; i < view->replay_count; i++)
        if (view->replays[i].number == picker->opening)
            view->opening = &view->replays[i];
    const struct replay_frames *frames = view->opening;
    if (!frames)
        return error_set(error, "it changed while it was being read");
    const uint64_t move = picker->request->move_given ? picker->request->move : frames->length;
    if (move > frames->length)
        return error_set(error, "there is no move %" PRIu64 " to show: game %" PRIu64 " %s at move %u", move,
                         frames->number, frames->fault.kind ? "stops with a fault" : "ends", frames->length);
    view->move = move;
    return true;
}

static bool read_file(int fd, const struct view_request *request, struct log_view *view, struct error *error)
{
    struct picker picker = {.request = request, .view = view};
    struct validate_options options = request->validate;
    options.on_game = count_game;
    options.context = &picker;
    const off_t start = lseek(fd, 0, SEEK_CUR);
    if (!validate_log(fd, &options, &view->validation, error))
        return false;
    plan_picks(&picker);
    const uint64_t games = view->validation.games;
    if (picker.opening > games)
        return error_set(error, "there is no game %" PRIu64 ": it has %" PRIu64 " game%s", picker.opening,
                         games, text_plural(games));
    if (lseek(fd, start, SEEK_SET) < 0)
        return error_errno(error, "cannot read it again");
    const bool picked = pick_games(&picker, fd, error);
    log_reader_close(&picker.reader);
    view->replays = picker.replays.item;
    view->replay_count = picker.replays.count;
    return picked && find_opening(&picker, view, error);
}

bool log_view_read(int fd, const struct view_request *request, struct log_view *view, struct error *error)
{
    *view = (struct log_view){0};
    if (lseek(fd, 0, SEEK_CUR) >= 0)
        return read_file(fd, request, view, error);
    AUTO_FCLOSE FILE *copy = temporary_file();
    if (copy && file_copy_rest(fd, fileno(copy), SOURCE_LIMIT) && lseek(fileno(copy), 0, SEEK_SET) == 0)
        return read_file(fileno(copy), request, view, error);
    return errno == EFBIG
               ? error_set(error, "it is larger than the limit of %llu GiB", SOURCE_LIMIT >> 30)
               : error_errno(error, "cannot copy it to a temporary file in %s", temporary_folder());
}

void log_view_free(struct log_view *view)
{
    for (; view->replay_count; view->replay_count--)
        free(view->replays[view->replay_count - 1].game.turns);
    free(TAKE(view->replays));
    validation_free(&view->validation);
}
