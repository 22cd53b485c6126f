/*
 * The dialect "steps": one row for each slide, with the board before it. docs/validate.md describes it.
 *
 *     csv.c, json.c   find the fields of the first row, and then turn text into rows
 *     fields.c        decides which field is the board, the move, and so on
 *     row.c           reads one value
 *     fit.c           finds the form of the boards and the numbering of the moves
 *     steps.c         the log_parser: groups rows into games, and games into chunks
 *     game.c          turns the rows of a game into turns
 *
 * A chunk of this dialect holds rows, not text, so long prose beside the boards takes no memory.
 */
#pragma once

#include "validator/log/reader.h"

enum {
    NOT_A_TILE = 0xFF,
    TABLED_VALUES = 4097,
    FIELD_LIMIT = 1024, /* in a row */
    FIELD_PATH_SIZE = 96,
};

/* How a move is written. Below DIRECTIONS, it is a word or a letter for that direction. */
enum move_code {
    MOVE_MISSING = NO_SLIDE,
    MOVE_D,                            /* down, but right among W, A and S */
    MOVE_WAS,                          /* plus a direction */
    MOVE_NUMBER = MOVE_WAS + LEFT + 1, /* plus 0 to 4 */
    MOVE_CODES = MOVE_NUMBER + DIRECTIONS + 1,
};

enum row_start {
    ROW_CONTINUES,
    ROW_OPENS,    /* a game starts here, so the board should be an opening */
    ROW_MAY_OPEN, /* the row does not continue the one before it, and nothing says why */
    ROW_RESUMES,  /* likewise, in a data set whose rows are in no order */
};

struct step_row {
    struct board board, next; /* tiles; until the fit is known, value codes */
    const char *syntax;       /* why the row cannot be read, or NULL */
    uint64_t line, column;
    uint64_t game; /* a hash of the fields that name its game */
    uint32_t reward;
    uint8_t move;  /* a move_code; in a chunk, a direction or NO_SLIDE */
    uint8_t start; /* a row_start */
    bool has_board, has_next, done;
};

struct board_shape {
    int cells;
    int columns; /* 0 if the board is flat */
};

/* A column, or a member of a JSON row. */
struct field {
    char path[FIELD_PATH_SIZE];
    struct board_shape shape;       /* of its first value; no cells if that is not a list of numbers */
    bool is_word;                   /* its first value is a direction's name */
    enum log_field role;            /* LOG_FIELDS if it is not used */
    int cell;                       /* if it holds one cell of a board; else -1 */
    int parent, key_at, key_length; /* JSON only: its object, or -1, and its own part of `path` */
};

/* What is known of all rows. */
struct steps_layout {
    struct field field[FIELD_LIMIT];
    int count;
    struct board_shape shape;
    bool has[LOG_FIELDS];
    bool decimal_commas;
    uint8_t tile_of_value[TABLED_VALUES];
    uint8_t tile_of_code[256];
};

/* Every value that is a face or an index in some game has a code of one byte. Others get NOT_A_TILE. */
uint8_t steps_value_code(uint64_t value);
uint64_t steps_code_value(uint8_t code);

/* Sets both tables of the layout. NULL makes boards hold codes. */
void steps_set_tiles(struct steps_layout *layout, const uint8_t tile_of_code[256]);

static inline uint8_t steps_tile(const struct steps_layout *layout, uint64_t value)
{
    return value < TABLED_VALUES ? layout->tile_of_value[value]
                                 : layout->tile_of_code[steps_value_code(value)];
}

/*
 * Reads a list of numbers, flat or nested, and returns its end; NULL if it is something else. A `list` ends
 * at its closing bracket, and other text at `end`. The byte at `end` must not be a digit.
 */
const char *steps_read_board(const struct steps_layout *layout, const char *at, const char *end, bool list,
                             struct board *board, struct board_shape *shape);

/* Notes in the row that a board of this shape was read for that role. */
void steps_take_board(const struct steps_layout *layout, enum log_field role, struct board_shape shape,
                      struct step_row *row);

/* The length of "up", "right", "down" or "left" at `at`, whose direction is then in *move; or 0. Reads eight
 * bytes. */
static inline size_t steps_match_word(const char *at, uint8_t *move)
{
    /* By half the first letter, rounded up. A table spares the processor a branch that it cannot predict. */
    static const struct {
        char text[8], mask[8];
        uint8_t length, move;
    } words[8] = {
        [('u' + 1) / 2 % 8] = {"up", "\377\377", 2, UP},
        [('r' + 1) / 2 % 8] = {"right", "\377\377\377\377\377", 5, RIGHT},
        [('d' + 1) / 2 % 8] = {"down", "\377\377\377\377", 4, DOWN},
        [('l' + 1) / 2 % 8] = {"left", "\377\377\377\377", 4, LEFT},
    };
    const size_t index = ((unsigned char)*at + 1U) / 2 % 8;
    uint64_t bytes, text, mask;
    memcpy(&bytes, at, sizeof bytes);
    memcpy(&text, words[index].text, sizeof text);
    memcpy(&mask, words[index].mask, sizeof mask);
    *move = words[index].move;
    return (bytes & mask) == text ? words[index].length : 0;
}

/* Adds a game's name, from that field, to the row. The sum makes the order of several fields not matter. */
static inline void steps_take_name(size_t field, const char *at, const char *end, struct step_row *row)
{
    uint64_t hash = 0xCBF29CE484222325 + field * 256; /* FNV-1a */
    for (; at < end; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001B3;
    row->game += hash;
}

/* Stores a value, without its quotes, in the row. Sets row->syntax if it does not suit the field. */
void steps_take_value(const struct steps_layout *layout, const struct field *field, const char *text,
                      size_t length, struct step_row *row);

/* Adds a field that has this first value. NULL if there are too many, or the path is too long. */
struct field *steps_add_field(struct steps_layout *layout, const char *path, size_t path_length,
                              const char *value, size_t length);
