#include <inttypes.h>

#include "judge/agents/solver/question_generator.h"
#include "judge/cli/command.h"
#include "judge/cli/front/commands.h"
#include "judge/cli/options.h"
#include "judge/cli/print.h"
#include "validator/engine/random.h"
#include "validator/engine/rules_json.h"
#include "validator/support/encoding.h"
#include "validator/support/portable.h"

enum {
    ASK_LIMIT = 10000000
};

struct session {
    const struct tree *tree;
    enum value_basis value_basis;
    bool all, json;
    struct line_cutter cutter;
    uint64_t lines;
};

static cJSON *question_to_json(const struct rules *rules, const struct question *question)
{
    AUTO_STRBUF struct strbuf text = {0};
    question_write(&text, rules, question);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", 1);
    json_add_text(json, "question", strbuf_text(&text));
    return json;
}

static void add_node_answers(cJSON *answers, const struct session *session, const struct node *node)
{
    const struct tree *tree = session->tree;
    const double offset = (double)answer_key_offset(tree, node, session->value_basis);
    AUTO_STRBUF struct strbuf slides = {0};
    answer_key_write_last_slides(&slides, node);
    for (uint32_t span = 0; span < (tree_has_spans(tree) ? node->span_count : 1); span++) {
        cJSON *answer = json_append_object(answers);
        json_add_text(answer, "last_slides", slides.data);
        cJSON_AddNumberToObject(answer, "expected", node->expected + offset);
        if (tree_has_spans(tree)) {
            cJSON_AddNumberToObject(answer, "worst", tree_spans(tree, node)[span].worst + offset);
            cJSON_AddNumberToObject(answer, "best", tree_spans(tree, node)[span].best + offset);
        }
    }
}

static bool print_answer(const struct session *session, const struct question *question)
{
    const struct tree *tree = session->tree;
    if (session->json) {
        cJSON *json = question_to_json(tree->rules, question);
        cJSON *answers = cJSON_AddArrayToObject(json, "answers");
        for (const struct node *node = NULL; (node = answer_key_next(tree, question, node));)
            add_node_answers(answers, session, node);
        return print_json(json);
    }
    AUTO_STRBUF struct strbuf line = {0};
    if (rules_have_hints(tree->rules))
        question_write(&line, tree->rules, question);
    strbuf_add_text(&line, line.length ? " = " : "= ");
    if (session->all)
        answer_key_write_all(&line, tree, question, session->value_basis, SIZE_MAX);
    else
        answer_key_write(&line, tree, answer_key_main(tree, question), 0, session->value_basis);
    strbuf_add_char(&line, '\n');
    return print_text(&line);
}

/* A bad line ends the run, as later answers would be out of step. At a terminal it can be typed again. */
static bool answer_line(struct session *session)
{
    const char *line = session->cutter.line;
    struct question question;
    struct error error;
    session->lines++;
    if (session->cutter.too_long)
        error_format(&error, "longer than %d bytes; write one question per line", QUESTION_LINE_LIMIT);
    else if (!line[strspn(line, " \t")])
        return true;
    else if (question_parse(session->tree->rules, line, &question, &error))
        return print_answer(session, &question);
    fflush(stdout);
    print_failure("standard input, line %" PRIu64 ": %s", session->lines, error.message);
    return isatty(STDIN_FILENO);
}

static bool answer_bytes(struct session *session, const char *bytes, size_t length, bool last)
{
    /* An endless line is refused as soon as it is too long. */
    while (line_cutter_next(&session->cutter, &bytes, &length, last) || session->cutter.too_long) {
        if (!answer_line(session))
            return false;
        session->cutter.complete = true;
    }
    return fflush(stdout) == 0;
}

/* Answers what has arrived before it waits for more, so that another program can ask one at a time. */
static int answer_input(struct session *session)
{
    char bytes[1 << 16];
    AUTO_DECODER struct decoder decoder = {0};
    for (bool last = false; !last;) {
        const ssize_t got = RETRY_ON_EINTR(read(STDIN_FILENO, bytes, sizeof bytes));
        if (got < 0)
            return print_failure("cannot read standard input: %s", strerror(errno));
        last = got == 0;
        AUTO_STRBUF struct strbuf text = {0};
        struct error error;
        const bool decoded =
            decoder_add(&decoder, bytes, got, last, &text, &error) &&
            (strlen(strbuf_text(&text)) == text.length || error_set(&error, ENCODING_NUL_MESSAGE));
        if (!answer_bytes(session, strbuf_text(&text), strlen(strbuf_text(&text)), last && decoded))
            return EXIT_ERROR;
        if (!decoded)
            return print_failure("standard input, line %" PRIu64 ": %s", session->lines + 1, error.message);
    }
    return EXIT_ACCEPTED;
}

static int print_counts(const struct tree *tree, bool json)
{
    const double expected = tree_node(tree, 0)->expected;
    if (!json) {
        printf("%s: %zu states, %zu afterstates; best play scores %.10g on average\n", tree->rules->spec.name,
               tree->states, tree->afterstates, expected);
        return EXIT_ACCEPTED;
    }
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "format", 1);
    json_add_text(object, "rules", tree->rules->spec.name);
    cJSON_AddNumberToObject(object, "states", (double)tree->states);
    cJSON_AddNumberToObject(object, "afterstates", (double)tree->afterstates);
    cJSON_AddNumberToObject(object, "expected", expected);
    return print_json(object) ? EXIT_ACCEPTED : EXIT_ERROR;
}

static int print_questions(const struct tree *tree, size_t count, struct optional_seed seed, bool json)
{
    struct error error;
    if (!seed.given && !random_fresh_seed(&seed.value, &error))
        return print_error(&error);
    AUTO_FREE struct question *questions = questions_generate(tree, seed.value, count);
    if (!questions)
        return print_failure("out of memory");
    for (size_t i = 0; i < count; i++) {
        AUTO_STRBUF struct strbuf line = {0};
        question_write(&line, tree->rules, &questions[i]);
        strbuf_add_char(&line, '\n');
        if (!(json ? print_json(question_to_json(tree->rules, &questions[i])) : print_text(&line)))
            return EXIT_ERROR;
    }
    return EXIT_ACCEPTED;
}

int command_solve(int argc, char **argv)
{
    struct session session = {0};
    struct optional_seed seed = {0};
    uint64_t ask = 0;
    bool final = false, count = false;
    const struct usage usage = {
        .command = "solve",
        .synopsis = "RULES [OPTIONS]",
        .about =
            "Solves a game of up to 6 cells exactly, and answers the questions on standard input, one a\n"
            "line: \"b\" for a state or \"a\" for an afterstate, then the cells. 2048 and 2584 take tile\n"
            "indices and answer with the expected score still to gain. Threes! takes faces and the hint,\n"
            "and answers with the worst, expected and best. A position that cannot be reached gets -1.",
        .example = "echo 'b 2 2 0 0 0 0' | tilejudge solve 2584-2x3\n"
                   "echo 'a 3 2 1 48 6 0 +2' | tilejudge solve threes-2x3 --final\n"
                   "tilejudge solve threes-2x3 --ask 1000 --seed 7 > questions.txt",
        .options =
            (const struct option[]){
                {"final", NULL, "give the final score, not what is still to gain", .flag = &final},
                {"all", NULL, "give every right answer, where there are several", .flag = &session.all},
                {"count", NULL, "print the size of the tree and the value of the game", .flag = &count},
                {"ask", "N", "print N random questions, like those that grade asks", .count = &ask, .min = 1,
                 .max = ASK_LIMIT},
                {"seed", "N", "the seed for --ask (default: a random seed)", .seed = &seed},
                {"json", NULL, "print one JSON object per line", .flag = &session.json},
                {0},
            },
        .min_operands = 1,
        .max_operands = 1,
    };
    const struct argument_list operands = options_parse(&usage, argc, argv);
    if (count && ask)
        return options_misuse(&usage, "give --count or --ask, not both");
    if (seed.given && !ask)
        return options_misuse(&usage, "--seed is for --ask; answers do not depend on chance");
    struct error error;
    AUTO_FREE struct rules *rules = rules_load(operands.words[0], &error);
    if (!rules)
        return print_error(&error);
    if (final && !answer_key_has_final(rules))
        return print_failure(
            "\"%s\" scores merges, so a board does not tell the score so far; leave out --final",
            rules->spec.name);
    AUTO_TREE struct tree *tree = tree_solve(rules, &error);
    if (!tree)
        return print_error(&error);
    session.tree = tree;
    session.value_basis = final ? BASIS_FINAL : BASIS_TO_GAIN;
    if (count)
        return print_counts(tree, session.json);
    return ask ? print_questions(tree, ask, seed, session.json) : answer_input(&session);
}
