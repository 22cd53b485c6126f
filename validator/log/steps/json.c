/*
 * Rows of steps from JSON or JSON Lines. A document may be far larger than memory, so it is not given to
 * cJSON. A walker follows the brackets around the rows, and each row is parsed once all of it is in the
 * buffer.
 *
 * The first object that has a move and a board is the first row. The others are the objects as deep as it, in
 * lists under the same key. Each such list is a game.
 */
#include <inttypes.h>

#include "validator/log/steps/fields.h"
#include "validator/log/steps/input.h"

#define NOT_JSON "the text is not JSON here; the file may be damaged or cut off"

enum {
    PATH_DEPTH_LIMIT = 8
};

static const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

/* A comment or a Markdown fence. They may stand between documents. */
static bool is_remark(const char *at)
{
    return *at == '#' || strncmp(at, "//", 2) == 0 || strncmp(at, "```", 3) == 0;
}

bool steps_json_recognize(const char *start, size_t length)
{
    (void)length;
    const char *at = skip_space(start);
    while (is_remark(at))
        at = skip_space(at + strcspn(at, "\n"));
    while (*at == '[')
        at = skip_space(at + 1);
    if (*at == '{')
        return *skip_space(at + 1) == '"';
    return false;
}

/*
 * The scanners move *at past what they read. If that is not valid they return false, with *at where it fails.
 */

static bool scan_string(const char **at)
{
    const char *scan = *at + 1;
    while (*scan != '"' && (unsigned char)*scan >= ' ')
        scan += 1 + (*scan == '\\' && (unsigned char)scan[1] >= ' ');
    *at = scan + (*scan == '"');
    return *scan == '"';
}

/* A number or a word; Python also writes NaN and Infinity. */
static bool scan_word(const char **at)
{
    const char *start = *at, *scan = start;
    while ((unsigned char)(*scan - '0') < 10 || (unsigned char)((*scan | 0x20) - 'a') < 26 || *scan == '.' ||
           *scan == '-' || *scan == '+')
        scan++;
    *at = scan;
    return scan > start;
}

static bool scan_value(const char **at)
{
    if (**at != '[' && **at != '{')
        return **at == '"' ? scan_string(at) : scan_word(at);
    size_t depth = 0;
    do {
        const char c = **at;
        if (!c || (c == '"' && !scan_string(at)))
            return false;
        *at += c != '"';
        depth += (c | 0x20) == '{';
        depth -= (c | 0x20) == '}';
    } while (depth);
    return true;
}

struct text {
    const char *at;
    size_t length;
};

static struct text unquoted(const char *start, const char *end)
{
    const size_t quote = *start == '"';
    return (struct text){start + quote, end - start - 2 * quote};
}

enum member {
    MEMBER,
    NO_MORE,
    BROKEN,
};

/* From the "{" or the end of a value, to the start of the next member's value. */
static inline enum member next_member(const char **at, bool first, struct text *key)
{
    *at = skip_space(*at + first);
    if (**at == '}') {
        ++*at;
        return NO_MORE;
    }
    if (!first && **at != ',')
        return BROKEN;
    const char *start = *at = skip_space(*at + !first);
    if (*start != '"' || !scan_string(at))
        return BROKEN;
    *key = unquoted(start, *at);
    *at = skip_space(*at);
    if (**at != ':')
        return BROKEN;
    *at = skip_space(*at + 1);
    return MEMBER;
}

/* Adds the members of an object, and of the objects in it, as fields. */
static bool survey_object(struct steps_layout *layout, const char **at, int parent, int depth)
{
    struct text key;
    enum member member;
    for (bool first = true; (member = next_member(at, first, &key)) == MEMBER; first = false) {
        char path[2 * FIELD_PATH_SIZE + 1];
        const int length = snprintf(path, sizeof path, "%s%s%.*s",
                                    parent < 0 ? "" : layout->field[parent].path, parent < 0 ? "" : ".",
                                    key.length < FIELD_PATH_SIZE ? (int)key.length : FIELD_PATH_SIZE, key.at);
        const char *start = *at;
        if (!scan_value(at))
            return false;
        const struct text value = unquoted(start, *at);
        struct field *field = steps_add_field(layout, path, length, value.at, value.length);
        if (!field)
            continue;
        field->parent = parent;
        field->key_length = (int)key.length;
        field->key_at = length - field->key_length;
        if (*start == '{' && depth < PATH_DEPTH_LIMIT)
            survey_object(layout, &start, layout->count - 1, depth + 1);
    }
    return member == NO_MORE;
}

struct row_reader {
    const struct steps_json *json;
    const struct steps_layout *layout;
    const char *end;
    struct step_row *row;
};

static int find_field(const struct row_reader *reader, int parent, struct text key)
{
    for (int i = 0; i < reader->json->wanted_count; i++) {
        const struct field *field = &reader->layout->field[reader->json->wanted[i]];
        if ((size_t)field->key_length == key.length && field->path[field->key_at] == *key.at &&
            field->parent == parent && memcmp(field->path + field->key_at, key.at, key.length) == 0)
            return reader->json->wanted[i];
    }
    return -1;
}

static bool read_board_list(const struct row_reader *reader, const struct field *field, const char **at)
{
    struct step_row *row = reader->row;
    struct board_shape shape;
    const char *end = steps_read_board(reader->layout, *at, reader->end, true,
                                       field->role == FIELD_BOARD ? &row->board : &row->next, &shape);
    if (!end)
        return false;
    steps_take_board(reader->layout, field->role, shape, row);
    *at = end;
    return true;
}

static bool read_object(const struct row_reader *reader, const char **at, int parent)
{
    struct text key;
    enum member member;
    for (bool first = true; (member = next_member(at, first, &key)) == MEMBER; first = false) {
        const int index = find_field(reader, parent, key);
        const struct field *field = index < 0 ? NULL : &reader->layout->field[index];
        const char *start = *at;
        if (field && *start == '[' && (field->role == FIELD_BOARD || field->role == FIELD_NEXT) &&
            read_board_list(reader, field, at))
            continue;
        const bool inner = field && *start == '{' && field->role == LOG_FIELDS;
        if (!(inner ? read_object(reader, at, index) : scan_value(at)))
            return false;
        if (field && !inner) {
            const struct text value = unquoted(start, *at);
            steps_take_value(reader->layout, field, value.at, value.length, reader->row);
        }
    }
    return member == NO_MORE;
}

static bool in_list(const struct steps_json *json)
{
    return json->depth && json->lists >> (json->depth - 1) & 1;
}

/* Passes one token outside the rows. */
static bool walk(struct steps_json *json, const char **at)
{
    const char *start = *at, c = *start;
    if (!json->depth && is_remark(start)) {
        *at += strcspn(start, "\n");
        return true;
    }
    if (c == '[' || c == '{') {
        if (json->depth == JSON_DEPTH_LIMIT)
            return false;
        json->lists = (json->lists & ~(1ULL << json->depth)) | (uint64_t)(c == '[') << json->depth;
        if (++json->depth == json->row_depth)
            json->new_list = json->in_rows = c == '[' && strcmp(json->key, json->list_key) == 0;
    } else if (c == ']' || c == '}') {
        if (!json->depth || in_list(json) != (c == ']'))
            return false;
        json->depth--;
    } else if (c == '"') {
        if (!scan_string(at))
            return false;
        if (!in_list(json))
            snprintf(json->key, sizeof json->key, "%.*s", (int)(*at - start), start);
        return true;
    } else if (c != ',' && c != ':') {
        return json->depth && scan_word(at);
    }
    ++*at;
    return true;
}

/* A member that the first row lacks may still come later, as "done" often does. */
static void add_late_fields(struct steps_layout *layout, const struct log_fields *given)
{
    static const enum log_field roles[] = {FIELD_REWARD, FIELD_DONE};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        for (const char *const *name = steps_usual_names[roles[i]];
             *name && !layout->has[roles[i]] && !given->path[roles[i]]; name++) {
            struct field *field = steps_add_field(layout, *name, strlen(*name), "", 0);
            if (field)
                field->role = roles[i];
        }
    }
}

static void list_wanted(struct steps_json *json, const struct steps_layout *layout)
{
    bool wanted[FIELD_LIMIT] = {0};
    for (int i = 0; i < layout->count; i++)
        for (int up = i; layout->field[i].role != LOG_FIELDS && up >= 0; up = layout->field[up].parent)
            wanted[up] = true;
    for (int i = 0; i < layout->count; i++)
        if (wanted[i])
            json->wanted[json->wanted_count++] = i;
}

/* Where no object is a row, this leaves in the layout the one that says most about why. */
static bool find_first_row(struct steps_json *json, struct steps_input *input, struct steps_layout *layout,
                           const char **broken_at)
{
    const char *at = skip_space(input->at), *best = NULL;
    int best_rank = -1;
    for (; at - input->at < HEAD_LIMIT && at < input->end; at = skip_space(at)) {
        if (*at == '{' && (!json->depth || in_list(json))) {
            const char *scan = at;
            layout->count = 0;
            survey_object(layout, &scan, -1, 0);
            if (steps_fields_make_a_row(layout, &input->reader->request.fields)) {
                steps_input_advance(input, at);
                return true;
            }
            int rank = 0;
            for (int i = 0; i < layout->count; i++)
                rank |= (layout->field[i].shape.cells ? 1 : 0) | (layout->field[i].is_word ? 2 : 0);
            best = rank > best_rank ? at : best;
            best_rank = rank > best_rank ? rank : best_rank;
        }
        if (!walk(json, &at)) {
            *broken_at = at < input->end ? at : NULL;
            break;
        }
    }
    layout->count = 0;
    if (best && !survey_object(layout, &best, -1, 0) && (best < input->end || input->reader->ended))
        *broken_at = best;
    return false;
}

bool steps_json_open(struct steps_json *json, struct steps_input *input, struct steps_layout *layout,
                     struct error *error)
{
    const struct log_fields *given = &input->reader->request.fields;
    while (!input->reader->ended && input->end - input->at < HEAD_LIMIT)
        if (!steps_input_refill(input, error))
            return false;
    json->row_depth = -1;
    const char *broken_at = NULL;
    const bool found = find_first_row(json, input, layout, &broken_at);
    if (!found && broken_at) {
        steps_input_advance(input, broken_at);
        return error_set(error, "line %" PRIu64 ", column %" PRIu64 ": " NOT_JSON, input->line,
                         steps_input_row(input).column);
    }
    if (!steps_fields_choose(layout, given, error))
        return false;
    if (!found)
        return error_set(error, "no object in its first %d MiB has a board and a move", HEAD_LIMIT >> 20);
    json->row_depth = json->depth;
    json->in_rows = true;
    memcpy(json->list_key, json->key, sizeof json->key);
    add_late_fields(layout, given);
    list_wanted(json, layout);
    return true;
}

/* After damage, JSON Lines goes on at the next line that starts an object. A list cannot go on. */
static const char *skip_damage(struct steps_json *json, const char *at, const char *end)
{
    const bool lines = !json->row_depth || !(json->lists & 1);
    while (lines && (at = memchr(at, '\n', end - at)) && at + 1 < end) {
        if (*++at == '{') {
            json->damaged = false;
            return at;
        }
    }
    return lines && at ? at : end;
}

enum row_result steps_json_next(struct steps_json *json, struct steps_input *input,
                                const struct steps_layout *layout, struct step_row *row, struct error *error)
{
    for (;;) {
        steps_input_advance(input,
                            json->damaged ? skip_damage(json, input->at, input->end) : skip_space(input->at));
        *row = steps_input_row(input);
        const char *at = input->at;
        const bool is_row = *at == '{' && json->depth == json->row_depth && json->in_rows;
        bool valid = true;
        if (is_row)
            valid = read_object(&(struct row_reader){json, layout, input->end, row}, &at, -1);
        else if (json->damaged)
            at = input->end;
        else if (!json->depth && strchr("#/`", *at))
            at += strcspn(at, "\n");
        else if (!strchr("[]{},:", *at))
            scan_value(&at);
        /* Whatever touches the end of the buffer may go on after it. */
        if (at >= input->end && !input->reader->ended) {
            if (!steps_input_refill(input, error))
                return ROW_FAILED;
            continue;
        }
        if (json->damaged || (input->at == input->end && !json->depth))
            return ROW_END;
        if (!is_row) {
            at = input->at;
            valid = walk(json, &at);
        }
        if (!valid) {
            /* In JSON Lines, the rest of a cut row would be looked for in the rows after it. */
            const char *newline = json->depth ? NULL : memchr(input->at, '\n', at - input->at);
            steps_input_advance(input, newline ? newline : at);
            *row = steps_input_row(input);
            row->syntax = NOT_JSON;
            json->damaged = true;
            json->depth = 0;
            return ROW_READ;
        }
        steps_input_advance(input, at);
        /* An object with neither a board nor a move is a note, such as a game's result. */
        if (is_row && (row->has_board || row->move != MOVE_MISSING || row->syntax)) {
            row->start = json->new_list ? ROW_OPENS : ROW_CONTINUES;
            json->new_list = false;
            return ROW_READ;
        }
    }
}
