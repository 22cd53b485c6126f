/*
 * Rows of steps from CSV. support/csv.h holds a whole table in memory, and a log may be far larger than that,
 * so this reader streams.
 */
#include "validator/support/csv.h"
#include "validator/engine/slide_avx512.h"
#include "validator/log/steps/fields.h"
#include "validator/log/steps/input.h"

#define SEPARATORS ",;\t|"

struct cell {
    const char *text; /* inside its quotes */
    size_t length;
    const char *end; /* at the separator, the end of the line, or `end` */
    bool quoted, open;
};

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static struct cell read_cell(const char *at, const char *end, char separator)
{
    while (at < end && *at == ' ')
        at++;
    at += end - at > 1 && at[0] == '=' && at[1] == '"';
    struct cell cell = {.text = at, .quoted = at < end && *at == '"'};
    if (cell.quoted) {
        cell.text = ++at;
        while ((at = memchr(at, '"', end - at)) && end - at > 1 && at[1] == '"')
            at += 2;
        cell.open = !at;
        at = at ? at : end;
        cell.length = at - cell.text;
    }
    while (at < end && *at != separator && !ends_line(*at))
        at++;
    cell.length = cell.quoted ? cell.length : (size_t)(at - cell.text);
    cell.end = at;
    while (cell.length && cell.text[cell.length - 1] == ' ')
        cell.length--;
    while (cell.length && *cell.text == ' ') {
        cell.text++;
        cell.length--;
    }
    return cell;
}

static const char *after_line_end(const char *at, const char *end)
{
    return at == end ? end : at + 1 + (end - at > 1 && at[0] == '\r' && at[1] == '\n');
}

/* The separator under which this line names the move, or else the board; 0 if it is not a header. */
static char header_separator(const char *line, const char *end, const struct log_fields *given)
{
    for (const char *separator = SEPARATORS; *separator; separator++) {
        int cells = 0, boards = 0, moves = 0;
        for (const char *at = line;; at++) {
            const struct cell cell = read_cell(at, end, *separator);
            cells++;
            moves += steps_name_suits(cell.text, cell.length, FIELD_MOVE, given);
            boards += steps_name_suits(cell.text, cell.length, FIELD_BOARD, given);
            at = cell.end;
            if (at == end || *at != *separator)
                break;
        }
        if (cells > 1 && (moves || boards))
            return *separator;
    }
    return 0;
}

/* NULL if none of the first lines is a header. */
static const char *find_header(const char *at, const char *end, const struct log_fields *given,
                               char *separator)
{
    for (int lines = 0; at < end && lines <= CSV_TITLE_ROWS; lines++) {
        const char *stop = at;
        while (stop < end && !ends_line(*stop))
            stop++;
        if (*at != '#' && (*separator = header_separator(at, stop, given)))
            return at;
        at = after_line_end(stop, end);
    }
    return NULL;
}

bool steps_csv_recognize(const char *start, size_t length)
{
    char separator;
    return find_header(start, start + length, &(struct log_fields){0}, &separator);
}

/* Past lines that hold only separators, spaces and empty quotes. */
static const char *skip_empty_rows(const char *at, const char *end, char separator)
{
    for (const char *scan = at; scan < end; scan++) {
        if (ends_line(*scan))
            at = scan + 1;
        else if (*scan != separator && *scan != ' ' && *scan != '"')
            break;
    }
    return at;
}

/* Like steps_input_advance, but a carriage return alone ends a line too. */
static void advance(struct steps_input *input, const char *to)
{
    for (const char *at = input->at; at < to; at++)
        input->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    input->at = to;
}

bool steps_csv_open(struct steps_csv *csv, struct steps_input *input, struct steps_layout *layout,
                    struct error *error)
{
    const struct log_fields *given = &input->reader->request.fields;
    const char *end = input->end, *header = find_header(input->at, end, given, &csv->separator), *at = header;
    if (!header)
        return error_set(error,
                         "none of its first %d lines is a CSV header with the columns that --field names",
                         CSV_TITLE_ROWS + 1);
    csv->avx512 = input->reader->format.avx512;
    layout->decimal_commas = csv->separator == ';';
    while ((at = read_cell(at, end, csv->separator).end) < end && *at == csv->separator)
        at++;
    snprintf(csv->header, sizeof csv->header, "%.*s", (int)(at - header), header);
    const char *rows = skip_empty_rows(after_line_end(at, end), end, csv->separator);
    if (rows == end)
        return error_set(error, "it has a header but no rows, so there are no games to check");
    for (const char *name_at = header, *value_at = rows;; name_at++) {
        const struct cell name = read_cell(name_at, end, csv->separator);
        const struct cell value = read_cell(value_at, end, csv->separator);
        if (!steps_add_field(layout, name.text,
                             name.length < FIELD_PATH_SIZE ? name.length : FIELD_PATH_SIZE - 1, value.text,
                             value.length))
            return error_set(error, "it has more columns than the limit of %d", FIELD_LIMIT);
        value_at = value.end + (*value.end == csv->separator);
        name_at = name.end;
        if (*name_at != csv->separator)
            break;
    }
    advance(input, rows);
    if (!steps_fields_choose(layout, given, error))
        return false;
    for (int i = 0; i < layout->count; i++) {
        const struct field *field = &layout->field[i];
        csv->column[i] = (struct csv_column){
            field->role, 0,
            (int8_t)(field->cell + (field->cell >= 0 && field->role == FIELD_NEXT ? BOARD_CELLS : 0))};
        csv->used_columns = field->role == LOG_FIELDS ? csv->used_columns : i + 1;
    }
    for (int i = layout->count - 1, run = 0; i >= 0; i--) {
        const bool goes_on = run && csv->column[i + 1].place == csv->column[i].place + 1 &&
                             csv->column[i + 1].role == csv->column[i].role;
        csv->column[i].run = run = csv->column[i].place < 0 ? 0 : goes_on ? run + 1 : 1;
    }
    return true;
}

/* Stores a small whole number, unless the column needs its text. */
static bool take_number(const struct csv_column *column, uint32_t value, struct step_row *row)
{
    if (column->role == FIELD_REWARD)
        row->reward = value;
    else if (column->role == FIELD_MOVE && value <= DIRECTIONS)
        row->move = MOVE_NUMBER + value;
    else if (column->role == FIELD_DONE && value <= 1)
        row->done |= value;
    else
        return column->role == LOG_FIELDS;
    return true;
}

#ifdef __SSE2__
/*
 * Reads up to `count` cells of one to four digits, each with its separator, from the next 64 bytes. No branch
 * depends on a cell's length, since a processor cannot predict that. Returns how many it read.
 */
static int read_tiles(const struct steps_layout *layout, const char **at, char separator, int count,
                      uint8_t *tiles)
{
    const char *text = *at;
    uint64_t separators = 0, digits = 0;
    for (int i = 0; i < 4; i++) {
        const __m128i bytes = _mm_loadu_si128((const void *)(text + 16 * (size_t)i));
        const __m128i low =
            _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(0x80 - '0')), _mm_set1_epi8(-128 + 10));
        separators |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator))) << 16 * i;
        digits |= (uint64_t)_mm_movemask_epi8(low) << 16 * i;
    }
    const uint64_t empty = separators & (separators << 1 | 1);
    const uint64_t too_long = digits & digits >> 1 & digits >> 2 & digits >> 3 & digits >> 4;
    const uint64_t other = ~(separators | digits) | empty | too_long;
    separators &= (other & -other) - 1;
    int read = 0;
    unsigned start = 0;
    for (; read < count && separators; read++, separators &= separators - 1) {
        const unsigned stop = __builtin_ctzll(separators);
        uint32_t word;
        memcpy(&word, text + start, sizeof word);
        word = word << (32 - 8 * (stop - start)) & 0x0F0F0F0F;
        word = (word * 0x0A01 >> 8) & 0x00FF00FF;
        tiles[read] = steps_tile(layout, word * 0x640001 >> 16);
        start = stop + 1;
    }
    *at = text + start;
    return read;
}
#endif

#ifdef __x86_64__
/* As read_tiles, for all 16 cells of a board at once or else for none. */
AVX512 static bool read_whole_board(const struct steps_layout *layout, const char **at, char separator,
                                    uint8_t *tiles)
{
    const __m512i text = _mm512_loadu_si512(*at), numbers = avx512_byte_numbers();
    const __m512i values = _mm512_sub_epi8(text, _mm512_set1_epi8('0'));
    const uint64_t separators = _pdep_u64(0xFFFF, _mm512_cmpeq_epi8_mask(text, _mm512_set1_epi8(separator)));
    const uint64_t digits = _mm512_cmplt_epu8_mask(values, _mm512_set1_epi8(10));
    if (__builtin_popcountll(separators) < BOARD_CELLS)
        return false;
    const unsigned length = 64 - __builtin_clzll(separators);
    const uint64_t empty = separators & (separators << 1 | 1);
    const uint64_t too_long = digits & digits >> 1 & digits >> 2 & digits >> 3 & digits >> 4;
    /* Each cell gets the four bytes before its separator, less those before its start. */
    const __m512i cell = _mm512_srli_epi32(numbers, 2) & _mm512_set1_epi8(BOARD_CELLS - 1);
    const __m512i starts =
        _mm512_permutexvar_epi8(cell, _mm512_maskz_compress_epi8(separators << 1 | 1, numbers));
    const __m512i from =
        _mm512_sub_epi8(_mm512_permutexvar_epi8(cell, _mm512_maskz_compress_epi8(separators, numbers)),
                        _mm512_set1_epi32(0x01020304));
    const __m512i padded = _mm512_maskz_permutexvar_epi8(_mm512_cmpge_epi8_mask(from, starts), from, values);
    const __m512i value = _mm512_madd_epi16(_mm512_maddubs_epi16(padded, _mm512_set1_epi16(1 << 8 | 10)),
                                            _mm512_set1_epi32(1 << 16 | 100));
    if (_bzhi_u64(~(separators | digits) | empty | too_long, length) ||
        _mm512_cmpge_epu32_mask(value, _mm512_set1_epi32(TABLED_VALUES)))
        return false;
    /* Each load takes three bytes too many, which lie within the layout. */
    _mm_storeu_si128((void *)tiles,
                     _mm512_cvtepi32_epi8(_mm512_i32gather_epi32(value, layout->tile_of_value, 1)));
    *at += length;
    return true;
}
#endif

/* Returns the end of the row's last cell. *plain tells that no cell was in quotes, so it is one line. */
static const char *read_row(const struct steps_csv *csv, const struct steps_layout *layout, const char *at,
                            const char *end, struct step_row *row, bool *plain)
{
    _Static_assert(offsetof(struct step_row, next) == BOARD_CELLS, "a column's place counts both boards");
    const char separator = csv->separator;
    const struct csv_column *column = csv->column, *const last = column + csv->used_columns;
    uint8_t *const cells = (uint8_t *)row;
    uint32_t places = 0;
    for (;; at++, column++) {
#ifdef __x86_64__
        for (; csv->avx512 && column < last && column->run == BOARD_CELLS &&
               read_whole_board(layout, &at, separator, cells + column->place);
             column += BOARD_CELLS)
            places |= 1U << column->place;
#endif
#ifdef __SSE2__
        for (int read; column < last && column->run &&
                       (read = read_tiles(layout, &at, separator, column->run, cells + column->place));
             column += read)
            places |= 1U << column->place;
#endif
        uint8_t move;
        const size_t word = column < last && column->role == FIELD_MOVE ? steps_match_word(at, &move) : 0;
        if (word && at[word] == separator) {
            row->move = move;
            at += word;
            continue;
        }
        /* Nearly every other cell is a few digits. */
        const char *stop = at;
        uint32_t value = (unsigned char)*stop - '0';
        if (value < 10 && column < last) {
            for (unsigned digit; (digit = (unsigned char)*++stop - '0') < 10 && value < 100000000;)
                value = 10 * value + digit;
            if (*stop == separator && column->place >= 0) {
                cells[column->place] = steps_tile(layout, value);
                places |= 1U << column->place;
                at = stop;
                continue;
            }
            if (*stop == separator && column->role == FIELD_GAME) {
                steps_take_name(column - csv->column, at, stop, row);
                at = stop;
                continue;
            }
            if (*stop == '.' && !layout->decimal_commas)
                while (*++stop == '0')
                    continue;
        }
        if (stop == at || (*stop != separator && !ends_line(*stop)) || !take_number(column, value, row)) {
            const struct cell cell = read_cell(at, end, separator);
            *plain &= !cell.quoted;
            if (cell.open)
                row->syntax = "a quote is not closed; the file may be cut off";
            else if (column < last && column->role != LOG_FIELDS)
                steps_take_value(layout, &layout->field[column - csv->column], cell.text, cell.length, row);
            stop = cell.end;
        }
        at = stop;
        if (*at != separator)
            break;
        column -= column == last;
    }
    row->has_board |= (places & 0xFFFF) != 0;
    row->has_next |= places >> BOARD_CELLS != 0;
    /* The last board of a game may have nothing after it. */
    if (column + 1 < last && (row->move != MOVE_MISSING || column[1].role == FIELD_BOARD))
        row->syntax = "the row has fewer cells than the header; the file may be cut off";
    return at;
}

enum row_result steps_csv_next(struct steps_csv *csv, struct steps_input *input,
                               const struct steps_layout *layout, struct step_row *row, struct error *error)
{
    for (bool restarted = false;;) {
        *row = (struct step_row){.line = input->line,
                                 .column = 1,
                                 .move = MOVE_MISSING,
                                 .start = restarted ? ROW_OPENS : ROW_CONTINUES};
        bool plain = true;
        const char *start = input->at, *stop = read_row(csv, layout, start, input->end, row, &plain);
        if (input->end - stop < 2 && !input->reader->ended) {
            if (!steps_input_refill(input, error))
                return ROW_FAILED;
            continue;
        }
        if (start == input->end)
            return ROW_END;
        if (plain) {
            input->at = after_line_end(stop, input->end);
            input->line++;
        } else {
            advance(input, after_line_end(stop, input->end));
        }
        if (row->has_board && !row->syntax)
            return ROW_READ;
        start += strncmp(start, CSV_MARK, strlen(CSV_MARK)) ? 0 : strlen(CSV_MARK);
        if (strncmp(start, csv->header, strlen(csv->header)) == 0)
            restarted = true;
        else if (*start != '#' && *start != '`' &&
                 start + strspn(start, (char[]){csv->separator, ' ', '"', 0}) < stop)
            return ROW_READ;
    }
}
