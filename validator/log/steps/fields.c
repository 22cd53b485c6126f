#include "validator/log/steps/fields.h"

#include <ctype.h>

#include "validator/support/format.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NEEDS_MOVES                                                                                          \
    "A log needs one row for each move, with the board before it; a saved position is not enough"

enum {
    LISTED_FIELDS = 12, /* in a message */
    CELL_NUMBER_LIMIT = 1000,
};

/* The stem of the columns 1-1 to 4-4 is empty. */
const char *const *const steps_usual_names[LOG_FIELDS] = {
    [FIELD_BOARD] = NAMES("board", "state", "observation", "obs", "grid", "cell", ""),
    [FIELD_MOVE] = NAMES("move", "action", "direction"),
    [FIELD_REWARD] = NAMES("reward"),
    [FIELD_NEXT] = NAMES("next", "next_board", "next_state", "next_observation", "next_obs", "next_grid"),
    [FIELD_DONE] = NAMES("done", "terminated", "truncated"),
    [FIELD_GAME] = NAMES("game", "game_id", "episode", "episode_id", "run_id"),
};

static bool is_mark(char c)
{
    return (unsigned char)c < 0x80 && c != '.' && !isalnum((unsigned char)c);
}

static bool same_name(const char *name, size_t length, const char *other)
{
    for (const char *end = name + length;; name++, other++) {
        while (name < end && is_mark(*name))
            name++;
        while (*other && is_mark(*other))
            other++;
        if (name == end || !*other)
            return name == end && !*other;
        if (tolower((unsigned char)*name) != tolower((unsigned char)*other))
            return false;
    }
}

/* The length of a name without the numbers at its end, as in "next 1-2" or "cell_7". */
static size_t stem_length(const char *name, size_t length)
{
    size_t stem = length;
    bool digits = false;
    for (; stem && (isdigit((unsigned char)name[stem - 1]) || is_mark(name[stem - 1])); stem--)
        digits |= !is_mark(name[stem - 1]);
    return digits ? stem : length;
}

static bool has_name(const char *name, size_t length, enum log_field role, const struct log_fields *given)
{
    if (given->path[role])
        return same_name(name, length, given->path[role]);
    for (const char *const *usual = steps_usual_names[role]; *usual; usual++)
        if (same_name(name, length, *usual))
            return true;
    return false;
}

bool steps_name_suits(const char *name, size_t length, enum log_field role, const struct log_fields *given)
{
    const bool tiles = role == FIELD_BOARD || role == FIELD_NEXT;
    if (!given->path[role] && !stem_length(name, length))
        return role == FIELD_BOARD && length == 3 && isdigit((unsigned char)name[0]) &&
               strchr("-_", name[1]) && isdigit((unsigned char)name[2]);
    return length && (has_name(name, length, role, given) ||
                      (tiles && has_name(name, stem_length(name, length), role, given)));
}

/* The fields that share a stem with `first` and are numbered, in the order of their numbers. */
struct cell_group {
    int member[BOARD_CELLS];
    struct board_shape shape;
};

static bool is_cell(const struct field *field)
{
    return !field->shape.cells && stem_length(field->path, strlen(field->path)) < strlen(field->path);
}

/* Row and column as one number; a single number is the column. */
static int cell_number(const struct field *field)
{
    int number = 0, part = 0;
    for (const char *at = field->path + stem_length(field->path, strlen(field->path)); *at; at++) {
        if (is_mark(*at))
            continue;
        part = (10 * part + *at - '0') % CELL_NUMBER_LIMIT;
        if (!isdigit((unsigned char)at[1])) {
            number = number % CELL_NUMBER_LIMIT * CELL_NUMBER_LIMIT + part;
            part = 0;
        }
    }
    return number;
}

/* Has no cells unless `first` is the first of at least four. */
static struct cell_group find_group(const struct steps_layout *layout, int first)
{
    struct cell_group group = {0};
    if (!is_cell(&layout->field[first]))
        return group;
    char stem[FIELD_PATH_SIZE];
    const char *path = layout->field[first].path;
    snprintf(stem, sizeof stem, "%.*s", (int)stem_length(path, strlen(path)), path);
    int count = 0;
    for (int i = 0; i < layout->count; i++) {
        const struct field *field = &layout->field[i];
        if (!is_cell(field) || !same_name(field->path, stem_length(field->path, strlen(field->path)), stem))
            continue;
        if (i < first)
            return group;
        int at = count++;
        if (at >= BOARD_CELLS)
            continue;
        for (; at && cell_number(&layout->field[group.member[at - 1]]) > cell_number(field); at--)
            group.member[at] = group.member[at - 1];
        group.member[at] = i;
    }
    const int top_row = cell_number(&layout->field[group.member[0]]) / CELL_NUMBER_LIMIT;
    int columns = 0;
    for (int i = 0; i < count && i < BOARD_CELLS; i++)
        columns += cell_number(&layout->field[group.member[i]]) / CELL_NUMBER_LIMIT == top_row;
    if (count >= 4)
        group.shape = (struct board_shape){count, columns < count ? columns : 0};
    return group;
}

static bool holds_board(const struct steps_layout *layout, int index)
{
    return layout->field[index].shape.cells || find_group(layout, index).shape.cells;
}

static bool suits(const struct steps_layout *layout, int index, enum log_field role,
                  const struct log_fields *given)
{
    const struct field *field = &layout->field[index];
    const size_t length = strlen(field->path);
    if (field->role != LOG_FIELDS || !steps_name_suits(field->path, length, role, given))
        return false;
    if (role != FIELD_BOARD && role != FIELD_NEXT)
        return given->path[role] || !field->shape.cells;
    return field->shape.cells ? has_name(field->path, length, role, given) : holds_board(layout, index);
}

bool steps_fields_make_a_row(const struct steps_layout *layout, const struct log_fields *given)
{
    bool move = false, board = false;
    /* A first row with a damaged board must be refused, not passed over. */
    for (int i = 0; i < layout->count; i++) {
        const struct field *field = &layout->field[i];
        const bool moves = suits(layout, i, FIELD_MOVE, given);
        move |= moves;
        board = board || (moves && field->is_word) ||
                steps_name_suits(field->path, strlen(field->path), FIELD_BOARD, given);
    }
    for (int i = 0; move && i < layout->count; i++)
        board = board || holds_board(layout, i);
    return move && board;
}

static void add_names(struct strbuf *out, const struct steps_layout *layout, const int *indices, int count)
{
    for (int i = 0; i < count && i < LISTED_FIELDS; i++)
        strbuf_printf(out, "%s\"%s\"", format_separator(i, count, " and "), layout->field[indices[i]].path);
    if (count > LISTED_FIELDS)
        strbuf_printf(out, " and %d more", count - LISTED_FIELDS);
}

static bool refuse_choice(const struct steps_layout *layout, enum log_field role, const int *found, int count,
                          struct error *error)
{
    AUTO_STRBUF struct strbuf names = {0};
    add_names(&names, layout, found, count);
    return error_set(error, "%s could be the %s%s; %s with --field %s=%s", strbuf_text(&names),
                     log_field_names[role], role == FIELD_NEXT ? " board" : "",
                     count > 1 ? "choose one, for example" : "if it is, say so", log_field_names[role],
                     layout->field[found[0]].path);
}

static bool refuse_missing(const struct steps_layout *layout, enum log_field role,
                           const struct log_fields *given, struct error *error)
{
    int all[FIELD_LIMIT] = {0}, boards[FIELD_LIMIT], count = 0, board_count = 0;
    for (int i = 0; i < layout->count; i++) {
        const bool board = holds_board(layout, i);
        if (board || !is_cell(&layout->field[i]) || layout->count <= LISTED_FIELDS)
            all[count++] = i;
        if (board && layout->field[i].role == LOG_FIELDS)
            boards[board_count++] = i;
    }
    for (int i = 0; role == FIELD_BOARD && i < layout->count; i++)
        if (has_name(layout->field[i].path, strlen(layout->field[i].path), role, given) &&
            *layout->field[i].path && (!board_count || strcmp(layout->field[i].path, "board") == 0))
            return error_set(
                error,
                "in the first row, \"%s\" is not a list of whole numbers, so it is not a board. " NEEDS_MOVES,
                layout->field[i].path);
    if (role == FIELD_BOARD && board_count && !given->path[role])
        return refuse_choice(layout, role, boards, board_count, error);
    AUTO_STRBUF struct strbuf names = {0};
    add_names(&names, layout, all, count);
    if (given->path[role])
        return error_set(error, "--field %s=%s: the first row has no such field%s; it has %s",
                         log_field_names[role], given->path[role],
                         role == FIELD_BOARD || role == FIELD_NEXT ? " that holds a board" : "",
                         count ? strbuf_text(&names) : "none");
    return error_set(
        error,
        "no field is known to be the %s; name it with --field %s=NAME. The first row has %s. " NEEDS_MOVES,
        log_field_names[role], log_field_names[role], count ? strbuf_text(&names) : "no fields");
}

static bool take_board(struct steps_layout *layout, int index, enum log_field role, struct error *error)
{
    const struct cell_group group = find_group(layout, index);
    const struct board_shape shape = group.shape.cells ? group.shape : layout->field[index].shape;
    if (shape.cells > BOARD_CELLS)
        return error_set(error,
                         "\"%s\" has %d numbers, but a board may have at most 4 rows and 4 columns, with one "
                         "number for each cell (not one-hot planes)",
                         layout->field[index].path, shape.cells);
    if (layout->shape.cells && layout->shape.cells != shape.cells)
        return error_set(error, "the board and the next board have different sizes");
    layout->shape = layout->shape.columns ? layout->shape : shape;
    for (int cell = 0; cell < group.shape.cells; cell++) {
        layout->field[group.member[cell]].role = role;
        layout->field[group.member[cell]].cell = cell;
    }
    layout->field[index].role = role;
    return true;
}

static bool choose(struct steps_layout *layout, enum log_field role, const struct log_fields *given,
                   struct error *error)
{
    int found[FIELD_LIMIT], count = 0, words = 0, word = 0;
    for (int i = 0; i < layout->count; i++) {
        if (!suits(layout, i, role, given))
            continue;
        found[count++] = i;
        words += layout->field[i].is_word;
        word = layout->field[i].is_word ? i : word;
    }
    /* Beside "direction": "up", a "move" is a counter. */
    if (role == FIELD_MOVE && words == 1) {
        found[0] = word;
        count = 1;
    }
    if (!count)
        return (role != FIELD_BOARD && role != FIELD_MOVE && !given->path[role]) ||
               refuse_missing(layout, role, given, error);
    if (count > 1 && role != FIELD_DONE && role != FIELD_GAME)
        return refuse_choice(layout, role, found, count, error);
    layout->has[role] = true;
    if (role == FIELD_BOARD || role == FIELD_NEXT)
        return take_board(layout, found[0], role, error);
    while (count)
        layout->field[found[--count]].role = role;
    return true;
}

bool steps_fields_choose(struct steps_layout *layout, const struct log_fields *given, struct error *error)
{
    /* Fields that the user named are taken first, so that no usual name claims them. */
    for (int named = 1; named >= 0; named--)
        for (int role = 0; role < LOG_FIELDS; role++)
            if ((given->path[role] != NULL) == named && !choose(layout, role, given, error))
                return false;
    return true;
}
