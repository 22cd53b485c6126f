#include "validator/log/steps/row.h"

#include <ctype.h>
#include <strings.h>

#include "validator/support/text.h"

enum {
    PLAIN_CODES = 64, /* smaller values are their own codes; then each game has TILE_INDICES codes */
    DIGIT_LIMIT = 15,
};

uint8_t steps_value_code(uint64_t value)
{
    if (value < PLAIN_CODES)
        return (uint8_t)value;
    for (int game = 0; game_names[game]; game++) {
        const int tile = game_tile_of_face(game, value);
        if (tile)
            return PLAIN_CODES + game * TILE_INDICES + tile;
    }
    return NOT_A_TILE;
}

uint64_t steps_code_value(uint8_t code)
{
    const int game = (code - PLAIN_CODES) / TILE_INDICES;
    if (code < PLAIN_CODES)
        return code;
    return game > GAME_THREES ? UINT64_MAX : game_face(game, (code - PLAIN_CODES) % TILE_INDICES);
}

void steps_set_tiles(struct steps_layout *layout, const uint8_t tile_of_code[256])
{
    memset(layout->tile_of_value, NOT_A_TILE, sizeof layout->tile_of_value);
    for (int code = 0; code < 256; code++) {
        const uint64_t value = steps_code_value(code);
        layout->tile_of_code[code] = tile_of_code ? tile_of_code[code] : code;
        if (value < TABLED_VALUES && steps_value_code(value) == code)
            layout->tile_of_value[value] = layout->tile_of_code[code];
    }
}

static bool starts_with(const char *at, const char *end, const char *word)
{
    return (size_t)(end - at) >= strlen(word) && strncasecmp(at, word, strlen(word)) == 0;
}

static bool is_word(const char *at, const char *end, const char *word)
{
    return (size_t)(end - at) == strlen(word) && starts_with(at, end, word);
}

const char *steps_read_board(const struct steps_layout *layout, const char *at, const char *end, bool list,
                             struct board *board, struct board_shape *shape)
{
    int cells = 0, columns = 0, depth = 0;
    while (at < end) {
        if (text_is_digit(*at)) {
            uint64_t value = *at++ - '0';
            while (text_is_digit(*at) && value <= UINT32_MAX)
                value = 10 * value + (*at++ - '0');
            board->cell[cells++ % BOARD_CELLS] = steps_tile(layout, value);
            if (*at == ',') {
                at += 1 + (at[1] == ' ');
                continue;
            }
            if (*at == '.')
                for (at++; *at == '0';)
                    at++;
            if (text_is_digit(*at))
                return NULL;
        } else if (*at == ']' || *at == ')') {
            at++;
            columns = columns ? columns : cells;
            if (--depth == 0 && list)
                break;
        } else if (*at == '[' || *at == '(') {
            at++;
            depth++;
        } else if (*at == ',' || *at == ' ' || (*at && strchr("\t\r\n;|/\"'", *at))) {
            at++;
        } else if (starts_with(at, end, "\\n")) {
            at += 2;
        } else if (starts_with(at, end, "null") || starts_with(at, end, "none")) {
            board->cell[cells++ % BOARD_CELLS] = 0;
            at += 4;
        } else {
            return NULL;
        }
    }
    *shape = (struct board_shape){cells, columns < cells ? columns : 0};
    return depth ? NULL : at;
}

void steps_take_board(const struct steps_layout *layout, enum log_field role, struct board_shape shape,
                      struct step_row *row)
{
    *(role == FIELD_BOARD ? &row->has_board : &row->has_next) = true;
    if (shape.cells != layout->shape.cells ||
        (shape.columns && layout->shape.columns && shape.columns != layout->shape.columns))
        row->syntax = "this board does not have the size of the first board";
}

enum number {
    WHOLE,
    OTHER_NUMBER, /* negative, a fraction, or huge */
    NO_NUMBER,
};

/* Tiles and rewards are whole, so 1,024 can only be 1024, and 4,000 is 4 only where commas are points. */
static bool is_thousands_mark(const struct steps_layout *layout, const char *at, const char *end)
{
    return end - at >= 4 && (*at == (layout->decimal_commas ? '.' : ',') || *at == ' ' || *at == '\'') &&
           text_is_digit(at[1]) && text_is_digit(at[2]) && text_is_digit(at[3]) &&
           (end - at == 4 || !text_is_digit(at[4]));
}

/* Takes the forms that programs and spreadsheets write: 4, 4.0, 4,0, 1,024 and 4.000e+00. */
static enum number read_number(const struct steps_layout *layout, const char *at, const char *end,
                               uint64_t *value)
{
    if (end - at == 1 && text_is_digit(*at)) {
        *value = *at - '0';
        return WHOLE;
    }
    const bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    uint64_t number = 0;
    int digits = 0, zeros = 0, scale = 0; /* the value is number * 10^(zeros + scale) */
    bool fraction = false, any = false;
    for (; at < end; at++) {
        if (text_is_digit(*at)) {
            any = true;
            scale -= fraction;
            if (*at == '0') {
                zeros += number != 0;
                continue;
            }
            digits += zeros + 1;
            for (; zeros; zeros--)
                number *= 10;
            number = 10 * number + (*at - '0');
        } else if (!fraction && number && is_thousands_mark(layout, at, end)) {
            continue;
        } else if (!fraction && (*at == '.' || *at == ',')) {
            fraction = true;
        } else {
            break;
        }
    }
    if (end - at >= 2 && tolower((unsigned char)*at) == 'e') {
        const int sign = *++at == '-' ? -1 : 1;
        int exponent = 0;
        for (at += *at == '-' || *at == '+'; at < end && text_is_digit(*at) && exponent < 1000; at++)
            exponent = 10 * exponent + (*at - '0');
        scale += sign * exponent;
    }
    if (!any || at != end)
        return NO_NUMBER;
    scale = digits ? scale + zeros : 0;
    if (scale < 0 || digits + scale > DIGIT_LIMIT || (negative && digits))
        return OTHER_NUMBER;
    for (*value = number; scale; scale--)
        *value *= 10;
    return WHOLE;
}

static bool is_missing(const char *at, const char *end)
{
    return at == end ||
           (tolower((unsigned char)*at) == 'n' && (is_word(at, end, "null") || is_word(at, end, "none") ||
                                                   is_word(at, end, "nan") || is_word(at, end, "na")));
}

/* A move_code, or MOVE_CODES. */
static int read_move(const struct steps_layout *layout, const char *at, const char *end)
{
    uint8_t move;
    if (at < end && steps_match_word(at, &move) == (size_t)(end - at))
        return move;
    const int first = at < end ? tolower((unsigned char)*at) : 0;
    const int direction = first == 'u'   ? UP
                          : first == 'r' ? RIGHT
                          : first == 'd' ? DOWN
                          : first == 'l' ? LEFT
                                         : NO_SLIDE;
    if (direction != NO_SLIDE && end - at == 1)
        return direction == DOWN ? MOVE_D : direction;
    if (direction != NO_SLIDE)
        return is_word(at, end, direction_name(direction)) ? direction : MOVE_CODES;
    if (end - at == 1 && (first == 'w' || first == 'a' || first == 's'))
        return MOVE_WAS + (first == 'w' ? UP : first == 'a' ? LEFT : DOWN);
    uint64_t number;
    if (read_number(layout, at, end, &number) == WHOLE && number <= DIRECTIONS)
        return MOVE_NUMBER + (int)number;
    return MOVE_CODES;
}

static void take_tiles(const struct steps_layout *layout, const struct field *field, const char *at,
                       const char *end, struct step_row *row)
{
    struct board *board = field->role == FIELD_BOARD ? &row->board : &row->next;
    struct board_shape shape = layout->shape;
    uint64_t value;
    if (field->cell < 0 && !steps_read_board(layout, at, end, false, board, &shape))
        row->syntax = "the board is not a list of whole numbers";
    else if (field->cell >= 0 && read_number(layout, at, end, &value) != WHOLE)
        row->syntax = "a cell of the board is not a whole number";
    else
        steps_take_board(layout, field->role, shape, row);
    if (field->cell >= 0 && !row->syntax)
        board->cell[field->cell] = steps_tile(layout, value);
}

static void take_done(const struct steps_layout *layout, const char *at, const char *end,
                      struct step_row *row)
{
    uint64_t value;
    if (is_word(at, end, "false") || is_word(at, end, "no"))
        return;
    if (is_word(at, end, "true") || is_word(at, end, "yes"))
        row->done = true;
    else if (read_number(layout, at, end, &value) == WHOLE && value <= 1)
        row->done |= value;
    else
        row->syntax = "the field that ends a game is not true, false, 1 or 0";
}

void steps_take_value(const struct steps_layout *layout, const struct field *field, const char *at,
                      size_t length, struct step_row *row)
{
    const char *end = at + length;
    while (at < end && *at == ' ')
        at++;
    while (at < end && end[-1] == ' ')
        end--;
    if (is_missing(at, end))
        return;
    uint64_t value = 0;
    enum number number;
    switch (field->role) {
    case FIELD_BOARD:
    case FIELD_NEXT:
        take_tiles(layout, field, at, end, row);
        break;
    case FIELD_MOVE:
        row->move = read_move(layout, at, end);
        if (row->move == MOVE_CODES) {
            row->move = MOVE_MISSING;
            row->syntax =
                "the move is not up, right, down or left, the first letter of one, or a number for one";
        }
        break;
    case FIELD_REWARD:
        number = read_number(layout, at, end, &value);
        row->reward = number == WHOLE && value < REWARD_NOT_WHOLE ? (uint32_t)value : REWARD_NOT_WHOLE;
        if (number == NO_NUMBER)
            row->syntax = "the reward is not a number";
        break;
    case FIELD_DONE:
        take_done(layout, at, end, row);
        break;
    case FIELD_GAME:
        steps_take_name(field - layout->field, at, end, row);
        break;
    default:
        break;
    }
}

struct field *steps_add_field(struct steps_layout *layout, const char *path, size_t path_length,
                              const char *value, size_t length)
{
    if (layout->count == FIELD_LIMIT || path_length >= FIELD_PATH_SIZE)
        return NULL;
    struct field *field = &layout->field[layout->count++];
    *field = (struct field){.role = LOG_FIELDS, .cell = -1, .parent = -1, .key_length = (int)path_length};
    memcpy(field->path, path, path_length);
    struct board board;
    if (!steps_read_board(layout, value, value + length, false, &board, &field->shape) ||
        field->shape.cells < 4)
        field->shape = (struct board_shape){0};
    field->is_word = read_move(layout, value, value + length) < MOVE_NUMBER;
    return field;
}
