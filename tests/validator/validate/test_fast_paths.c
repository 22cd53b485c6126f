/*
 * The vector scanner, the lanes, the quick tally and the threads change nothing, whatever the log and rules.
 */
#include <sys/mman.h>

#include "tests/validator/fixtures.h"
#include "validator/audit/audit.h"
#include "validator/engine/environment.h"
#include "validator/log/text_scan.h"
#include "validator/support/file.h"
#include "validator/validate/checker.h"
#include "validator/validate/report.h"

struct author {
    struct random random;
    struct rules *rules;
    bool hints;
    uint32_t times, damage; /* one move in this many has a time; one game in this many is damaged */
};

static uint32_t roll(struct author *author, uint32_t bound)
{
    return random_below(&author->random, bound);
}

static void draw_tiles(struct author *author, struct rule_spec *spec)
{
    const uint32_t range = spec->game == GAME_THREES ? 3 : 2 + roll(author, 3) * 3;
    /* Some start near the top, to reach the largest tiles and rewards. */
    const int least =
        spec->game != GAME_THREES && !roll(author, 3) ? game_top_tile(spec->game) - (int)range : 1;
    for (uint32_t i = 0, count = 1 + roll(author, 6); i < count; i++) {
        const int tile = least + roll(author, range);
        if (spec->draw == DRAW_CYCLE)
            spec->cycle[i] = tile;
        else
            spec->amount[tile] += 1 + roll(author, 3);
    }
}

static struct author author_new(uint64_t seed)
{
    struct author author = {.random = random_stream(seed, RANDOM_OTHER, 0)};
    struct rule_spec spec = {.name = "odd"};
    spec.game = roll(&author, 3);
    spec.rows = roll(&author, 2) ? 4 : 2 + (int)roll(&author, 3);
    spec.columns = roll(&author, 2) ? 4 : 2 + (int)roll(&author, 3);
    spec.opening = 1 + roll(&author, spec.rows * spec.columns);
    spec.draw = roll(&author, 3);
    spec.landing = roll(&author, 3);
    spec.bonus = spec.game == GAME_THREES ? roll(&author, 3) : BONUS_NONE;
    spec.scoring = roll(&author, 2)           ? SCORING_TILE_SUM
                   : spec.game == GAME_THREES ? SCORING_THREES
                                              : SCORING_MERGE;
    draw_tiles(&author, &spec);
    struct error error;
    author.rules = rules_new(seed % 4 ? &spec : &rules_builtin[seed / 4 % 12], &error);
    assert_non_null(author.rules);
    author.hints = rules_have_hints(author.rules) && roll(&author, 2);
    author.times = 1 + roll(&author, 30);
    author.damage = roll(&author, 3) ? 2 : UINT32_MAX;
    return author;
}

static void author_free(struct author *author)
{
    free(author->rules);
}

static void write_move(struct author *author, struct environment *environment, struct position *position,
                       const struct slides *slides, struct strbuf *log)
{
    const struct rules *rules = author->rules;
    if (position_tile_is_due(position)) {
        const struct placement new = environment_draw(environment, rules, position);
        position_place(rules, position, new.cell, new.tile, new.hint);
        strbuf_add(log, (char[]){BASE36_DIGITS[new.cell], BASE36_DIGITS[new.tile], BASE36_DIGITS[new.hint]},
                   2 + author->hints);
        if (author->hints && !roll(author, 3))
            strbuf_add_text(log, "[3]");
    } else {
        int way = cells_select(slides->legal, roll(author, cells_count(slides->legal)));
        for (int other = 0; other < DIRECTIONS; other++)
            way = slides->reward[other] > slides->reward[way] ? other : way;
        position_slide(rules, position, way, &slides->after[way], slides->reward[way]);
        strbuf_printf(log, slides->reward[way] ? "#%c[%u]" : "#%c", DIRECTION_LETTERS[way],
                      slides->reward[way]);
    }
    if (!roll(author, author->times))
        strbuf_printf(log, "(%u)", roll(author, 2000) >> roll(author, 12));
}

static void damage(struct author *author, struct strbuf *log, size_t from)
{
    static const char usual[] = "0123456789ABCDEF1234URDL#[]()|@:G\\ d\n";
    const size_t at = from + roll(author, log->length - from), gap = 1 + roll(author, 8);
    const uint32_t how = roll(author, 8);
    if (how < 5) {
        log->data[at] = (char)(how ? usual[roll(author, sizeof usual - 1)] : (char)roll(author, 256));
    } else if (how == 5) {
        log->data[at] = (char)(log->data[at] + 1);
    } else {
        const size_t end = how == 6 && at + gap < log->length ? at + gap : log->length;
        memmove(log->data + at, log->data + end, log->length - end);
        strbuf_set_length(log, log->length - (end - at));
    }
}

static void write_game(struct author *author, struct strbuf *log)
{
    struct environment environment = environment_start(random_word(&author->random), 1);
    struct position position = position_start(author->rules);
    strbuf_add_text(log, "p:e@1|");
    const size_t start = log->length;
    for (struct slides slides; position.moves < 3000;
         write_move(author, &environment, &position, &slides, log)) {
        board_slide_all(author->rules, &position.board, &slides);
        if (!slides.legal && !position_tile_is_due(&position))
            break;
    }
    if (!roll(author, author->damage))
        damage(author, log, start);
    strbuf_add_text(log, "|e@2\n");
}

/* Checks the log as one chunk. The plan lasts only as long as this call. */
static struct checker *check(const struct author *author, const struct strbuf *log, bool partial)
{
    const struct rules *rules = author->rules;
    const struct log_format format = {.parser = &text_parser,
                                      .state = &(struct text_state){0},
                                      .hints = author->hints,
                                      .vector = rules->vector,
                                      .avx512 = rules->avx512};
    AUTO_FREE struct fingerprinter *fingerprinter = fingerprinter_new(rules);
    struct check_plan plan = {
        &format, {rules, rules->spec.game != GAME_THREES, partial}, NULL, fingerprinter, false};
    AUTO_FREE struct lanes *lanes = rules->vector ? lanes_new(&plan.replay) : NULL;
    plan.lanes = lanes;
    struct checker *checker = checker_new(&plan);
    strbuf_add(&checker->chunk.bytes, log->data, log->length);
    strbuf_add(&checker->chunk.bytes, (char[CHUNK_PADDING]){0}, CHUNK_PADDING);
    strbuf_set_length(&checker->chunk.bytes, log->length);
    assert_true(checker_run(checker, false));
    tally_finish(checker->tally);
    checker->plan = NULL;
    return checker;
}

#define assert_same(a, b, field) assert_memory_equal(&(a)->field, &(b)->field, sizeof(a)->field)

static void assert_same_checks(const struct checker *quick, const struct checker *plain)
{
    assert_same(quick, plain, report.result);
    for (size_t i = 0; i < plain->report.result.fault_count; i++) {
        assert_same(quick, plain, report.faults[i].move);
        assert_same(quick, plain, report.faults[i].column);
        assert_string_equal(quick->report.faults[i].message, plain->report.faults[i].message);
    }
    assert_int_equal(quick->report.fingerprints.count, plain->report.fingerprints.count);
    assert_memory_equal(quick->report.fingerprints.item, plain->report.fingerprints.item,
                        plain->report.fingerprints.count * sizeof(fingerprint));
    assert_same(quick, plain, tally->opening);
    assert_same(quick, plain, tally->later);
    assert_same(quick, plain, tally->helped);
    assert_same(quick, plain, tally->bonus);
    assert_same(quick, plain, tally->bonus_tile);
    assert_same(quick, plain, tally->survival);
    assert_same(quick, plain, tally->opening_tiles);
    assert_memory_equal(quick->tally->tiles, plain->tally->tiles,
                        sizeof(uint32_t) * plain->tally->rules->states << plain->tally->history_bits);
}

TEST(vectors_give_the_plain_faults_scores_and_counts)
{
    if (!engine_can_use_vectors()) {
        print_message("there is no AVX2 here\n");
        skip();
    }
    uint64_t kinds[FAULT_KINDS] = {0};
    for (uint64_t seed = 0; seed < 800; seed++) {
        AUTO(author_free) struct author author = author_new(seed);
        AUTO_STRBUF struct strbuf log = {0};
        for (uint32_t games = 1 + roll(&author, 60); games--;)
            write_game(&author, &log);
        const bool partial = author.damage == UINT32_MAX || roll(&author, 2);
        struct checker *wide = author.rules->avx512 ? check(&author, &log, partial) : NULL;
        author.rules->avx512 = false;
        struct checker *quick = check(&author, &log, partial);
        author.rules->vector = false;
        struct checker *plain = check(&author, &log, partial);
        assert_same_checks(quick, plain);
        if (wide)
            assert_same_checks(wide, plain);
        assert_true(author.damage != UINT32_MAX || !plain->report.result.fault_count);
        for (int kind = 0; kind < FAULT_KINDS; kind++)
            kinds[kind] += plain->report.result.fault_counts[kind];
        checker_free(wide);
        checker_free(quick);
        checker_free(plain);
    }
    for (int kind = FAULT_SYNTAX; kind < FAULT_KINDS; kind++)
        if (!kinds[kind] && kind != FAULT_BOARD) /* which a text log cannot have */
            fail_msg("no game had a fault of kind %s", fault_kind_name(kind));
}

static void report_on(int fd, const struct rules *rules, int threads, struct strbuf *out)
{
    AUTO(validation_free) struct validation result;
    struct error error;
    assert_int_equal(lseek(fd, 0, SEEK_SET), 0);
    assert_true(
        validate_log(fd, &(struct validate_options){.rules = rules, .threads = threads}, &result, &error));
    AUTO_JSON cJSON *json = validation_to_json(&result, "log");
    json_print(out, json);
    validation_write(out, &result, "log", false);
}

TEST(threads_give_the_same_report)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        AUTO(author_free) struct author author = author_new(seed);
        author.damage = seed % 2 ? 300 : UINT32_MAX;
        AUTO_STRBUF struct strbuf log = {0}, one = {0}, many = {0};
        while (log.length < 3 * (size_t)CHUNK_SIZE / 2)
            write_game(&author, &log);
        /* Three times over, so that the audit has findings to agree on. */
        AUTO_FCLOSE FILE *file = tmpfile();
        const int fd = fileno(file);
        for (int copy = 0; copy < 3; copy++)
            assert_true(file_write_all(fd, log.data, log.length));
        report_on(fd, author.rules, 1, &one);
        report_on(fd, author.rules, 2 + (int)seed, &many);
        assert_string_equal(one.data, many.data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_give_the_plain_faults_scores_and_counts),
        cmocka_unit_test(threads_give_the_same_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
