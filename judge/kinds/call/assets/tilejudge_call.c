/* Speaks the play protocol for a student's C or C++ function. The judge writes the main() that starts it. */
#include "tilejudge_call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", hint_symbols[] = "-123+";
static FILE *input, *output;

static const char *moves;
static const int *values;
static int value_count;

/*
 * Takes the judge's pipes before any of the student's code runs. That code then reads nothing, and prints to
 * the error output. It may have its own dup or pipe, so these go straight to the kernel.
 */
__attribute__((constructor(101))) static void take_pipes(void)
{
    int ends[2] = {-1, -1};
    input = fdopen((int)syscall(SYS_dup, 0), "r");
    output = fdopen((int)syscall(SYS_dup, 1), "w");
    syscall(SYS_pipe2, ends, 0);
    syscall(SYS_close, ends[1]);
    syscall(SYS_dup3, ends[0], 0, 0);
    syscall(SYS_dup3, 2, 1, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

static int place_in(const char *symbols, char symbol)
{
    const char *found = strchr(symbols, symbol);
    return found && symbol ? (int)(found - symbols) : -1;
}

static int read_digit(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'A' + 10;
}

static const char *take_word(char **line)
{
    return strsep(line, " ");
}

static void answer_slide(tilejudge_function *function, struct tilejudge_question *question, char *rest)
{
    question->hint = place_in(hint_symbols, *take_word(&rest));
    const char *legal = take_word(&rest);
    int count = 0;
    for (int move = 0; move < 4; move++)
        if (strchr(legal, moves[move]))
            question->legal[count++] = move;
    question->legal[count] = -1;
    question->score = strtoll(rest, NULL, 10);
    const long long value = function(question);
    const int letter = value >= 0 && value < 4        ? moves[value]
                       : value >= 'a' && value <= 'z' ? (int)value - 'a' + 'A'
                       : value >= 'A' && value <= 'Z' ? (int)value
                                                      : '?';
    if (strchr(legal, letter)) {
        putc_unlocked(letter, output);
        putc_unlocked('\n', output);
    } else if (value >= 4 && strchr(moves, letter)) {
        fprintf(output, "%c '%c'\n", letter, (int)value);
    } else {
        fprintf(output, "%c %lld\n", strchr(moves, letter) ? letter : '?', value);
    }
}

static void write_placement(long long cell, const struct tilejudge_question *question, int chose)
{
    int tile = 0;
    while (tile < value_count && values[tile] != question->tile)
        tile++;
    if (cell < 0 || cell >= 16 || tile == value_count || question->next < 0 || question->next > 4)
        fputc('?', output);
    else
        fprintf(output, "%c%c%.*s", digits[cell], digits[tile], question->next > 0,
                hint_symbols + question->next);
    if (chose)
        fprintf(output, " %lld with tile %d and hint %d\n", cell, question->tile, question->next);
    else
        fprintf(output, " %lld\n", cell);
}

/* What the function does not choose is the first tile and the last hint. */
static int answer_placement(tilejudge_function *function, struct tilejudge_question *question, char *rest)
{
    question->last_slide = place_in(moves, *take_word(&rest));
    const char *cells = take_word(&rest), *tiles = take_word(&rest), *hints = take_word(&rest);
    int *list = malloc((strlen(hints) + 1) * sizeof *list), count;
    if (!list)
        return 0;
    for (count = 0; cells[count]; count++)
        question->legal[count] = read_digit(cells[count]);
    question->legal[count] = -1;
    for (count = 0; tiles[count]; count++)
        question->tiles[count] = values[read_digit(tiles[count])];
    question->tiles[count] = -1;
    for (count = 0; hints[count]; count++)
        question->next = list[count] = place_in(hint_symbols, hints[count]);
    list[count] = -1;
    question->hints = list;
    question->score = strtoll(rest, NULL, 10);
    const int tile = question->tile = question->tiles[0], next = question->next;
    const long long cell = function(question);
    write_placement(cell, question, question->tile != tile || question->next != next);
    free(list);
    return 1;
}

int tilejudge_serve(const char *move_letters, const int *tile_values, int tile_count,
                    tilejudge_function *player, tilejudge_function *adversary)
{
    char *line = NULL;
    size_t size = 0;
    moves = move_letters, values = tile_values, value_count = tile_count;
    if (!input || !output || getdelim(&line, &size, '\n', input) < 0)
        return 1;
    const int slides = strncmp(line, "tilejudge 1 player ", strlen("tilejudge 1 player ")) == 0;
    fputs("ready scores\n", output);
    while (fflush(output) == 0 && getdelim(&line, &size, '\n', input) > 0)
        for (long left = strtol(line, NULL, 10); left > 0 && getdelim(&line, &size, '\n', input) > 0;
             left--) {
            char *rest = line;
            struct tilejudge_question question = {0};
            question.game = strtoll(take_word(&rest), NULL, 10);
            const char *board = take_word(&rest);
            for (int cell = 0; board[cell]; cell++)
                question.board[cell] = values[read_digit(board[cell])];
            if (slides)
                answer_slide(player, &question, rest);
            else if (!answer_placement(adversary, &question, rest))
                return 1;
        }
    return 0;
}
