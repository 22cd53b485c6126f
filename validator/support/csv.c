#include "validator/support/csv.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "validator/support/encoding.h"
#include "validator/support/file.h"
#include "validator/support/text.h"

enum {
    SAMPLE_ROWS = 50, /* that decide the separator */
};

static const char digits_only[] = "0123456789";

/* ---- What reader and writer agree on ---- */

/* The bytes of the space that `text` starts with: ASCII's, a no-break, an ideographic or a zero-width one. */
static size_t space_at(const char *text)
{
    static const char *const wide[] = {"\u00A0", "\u3000", "\u200B", "\uFEFF"};
    if ((unsigned char)*text < 0x80)
        return isspace((unsigned char)*text) != 0;
    for (size_t i = 0; i < COUNT_OF(wide); i++)
        if (strncmp(text, wide[i], strlen(wide[i])) == 0)
            return strlen(wide[i]);
    return 0;
}

/* The full-width signs start a formula in East Asian editions of Excel. */
static bool starts_formula(const char *text)
{
    static const char *const signs[] = {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return true;
    return false;
}

/* Where the digits of a number end, or NULL if the text is more or less than one. */
static const char *whole_part_end(const char *text)
{
    text += *text == '-' || *text == '+';
    const char *mark = text + strspn(text, digits_only);
    const char *end = *mark == '.' || *mark == ',' ? mark + 1 + strspn(mark + 1, digits_only) : mark;
    return !*end && (mark > text || end > mark + 1) ? mark : NULL;
}

/* ---- Encodings ---- */

static bool decode(const char *bytes, size_t length, struct csv *csv, struct error *error)
{
    if (length > CSV_BYTE_LIMIT)
        return error_set(error, "it is larger than the limit of %d MB", CSV_BYTE_LIMIT >> 20);
    if (length >= 4 && (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "\xD0\xCF\x11\xE0", 4) == 0))
        return error_set(error, "it is a spreadsheet's own file or an archive: save it as CSV");
    struct strbuf *text = &csv->text;
    strbuf_add(text, length ? bytes : "", length);
    if (!encoding_decode(text, csv->charset, error))
        return false;
    if (!strbuf_reserve(text, 1))
        return error_no_memory(error);
    /* DOS ends a file with Ctrl-Z. */
    size_t end = text->length;
    while (end && text->data[end - 1] == '\x1A')
        end--;
    strbuf_set_length(text, end);
    return true;
}

/* ---- Cells ---- */

struct cursor {
    char *at;
    char separator;
    int line;
};

/* A cell as it stands in the file. One that is quoted is what lies between its quotes. */
struct span {
    char *start, *end;
    bool quoted, last; /* of its row */
};

static bool is_line_end(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static char *skip_blanks(char *at, char separator)
{
    while (*at == ' ' || (*at == '\t' && separator != '\t'))
        at++;
    return at;
}

/* False if a quote is never closed. Text after a closing quote makes the quotes part of the cell. */
static bool next_span(struct cursor *cursor, struct span *span)
{
    const char stops[] = {cursor->separator, '\r', '\n', '\0'};
    char *const start = skip_blanks(cursor->at, cursor->separator), *at = start;
    const int line = cursor->line;
    *span = (struct span){.start = start};
    if (*at == '"') {
        for (at++; *at && (*at != '"' || at[1] == '"'); at += 1 + (*at == '"'))
            cursor->line += is_line_end(at);
        if (!*at)
            return false;
        *span = (struct span){.start = start + 1, .end = at};
        at = skip_blanks(at + 1, cursor->separator);
        span->quoted = strchr(stops, *at) != NULL;
        if (!span->quoted && cursor->line != line)
            return false;
    }
    if (!span->quoted) {
        at += strcspn(at, stops);
        *span = (struct span){.start = start, .end = at};
    }
    span->last = *at != cursor->separator;
    at += at[0] == '\r' && at[1] == '\n';
    cursor->line += span->last;
    cursor->at = at + (*at != '\0');
    return true;
}

static char *trim(char *start, char *end)
{
    *end = '\0';
    for (size_t size; (size = space_at(start));)
        start += size;
    char *kept = start;
    for (char *at = start; at < end;) {
        const size_t size = space_at(at);
        at += size ? size : 1;
        kept = size ? kept : at;
    }
    *kept = '\0';
    return start;
}

/* Makes a string of it where it stands. */
static const char *finish_cell(const struct span *span)
{
    char *end = span->end;
    if (span->quoted) {
        end = span->start;
        for (const char *from = span->start; from < span->end; from += 1 + (*from == '"'))
            *end++ = *from;
    }
    char *cell = trim(span->start, end);
    char *closing = strncmp(cell, "=\"", 2) == 0 ? strchr(cell + 2, '"') : NULL;
    if (closing && !closing[1])
        return trim(cell + 2, closing);
    return cell + (*cell == '\'' && starts_formula(cell + 1));
}

/* A separator scores for each row that it splits, and again for each that is as wide as the one before. */
static int score_separator(struct cursor cursor)
{
    int score = 0;
    for (int rows = 0, width = 0, before = 0; *cursor.at && rows < SAMPLE_ROWS;) {
        struct span span;
        if (!next_span(&cursor, &span))
            break;
        width++;
        /* A quoted cell that runs on shows that something else parts the cells. */
        score -= 2 * (!span.quoted && *span.start == '"');
        if (!span.last && *cursor.at)
            continue;
        if (width > 1 || span.end > span.start) {
            score += width > 1 ? 2 + (width == before) : 0;
            before = width;
            rows++;
        }
        width = 0;
    }
    return score;
}

static void choose_separator(struct cursor *cursor)
{
    char *named = cursor->at + (*cursor->at == '"');
    if (strncasecmp(named, "sep=", 4) == 0 && named[4] && strchr(",;\t|", named[4])) {
        cursor->separator = named[4];
        cursor->at += strcspn(cursor->at, "\r\n");
        return;
    }
    /* Commas are the commonest in text and in numbers, so they lose a tie. */
    int best = 0;
    cursor->separator = ',';
    for (const char *each = "\t;,|"; *each; each++) {
        const int score = score_separator((struct cursor){.at = cursor->at, .separator = *each});
        if (score > best) {
            best = score;
            cursor->separator = *each;
        }
    }
}

static bool read_row(struct cursor *cursor, struct strbuf *cells, struct csv_row *row, struct error *error)
{
    static const char *const empty = "";
    *row = (struct csv_row){.line = cursor->line};
    struct span span = {0};
    for (int column = 0; !span.last; column++) {
        const int line = cursor->line;
        if (!next_span(cursor, &span))
            return error_set(error, "line %d: a cell opens with a quote that is not closed", line);
        const char *cell = finish_cell(&span);
        if (!*cell)
            continue;
        if (column >= CSV_COLUMN_LIMIT)
            return error_set(error, "line %d has more than the limit of %d columns", line, CSV_COLUMN_LIMIT);
        for (; row->count <= column; row->count++)
            strbuf_add(cells, (const void *)(row->count == column ? &cell : &empty), sizeof cell);
    }
    return true;
}

bool csv_parse(const char *bytes, size_t length, struct csv *csv, struct error *error)
{
    if (!decode(bytes, length, csv, error))
        return false;
    struct cursor cursor = {.at = csv->text.data, .line = 1};
    choose_separator(&cursor);
    csv->separator = cursor.separator;
    AUTO_STRBUF struct strbuf rows = {0};
    while (*cursor.at) {
        struct csv_row row;
        if (!read_row(&cursor, &csv->cells, &row, error))
            return false;
        if (row.count)
            strbuf_add(&rows, &row, sizeof row);
        if (rows.length / sizeof row > CSV_ROW_LIMIT)
            return error_set(error, "it has more than the limit of %d rows", CSV_ROW_LIMIT);
    }
    if (rows.failed || csv->cells.failed)
        return error_no_memory(error);
    csv->count = rows.length / sizeof *csv->row;
    csv->row = (void *)TAKE(rows.data);
    const char **cell = (const char **)(void *)csv->cells.data;
    for (size_t i = 0; i < csv->count; cell += csv->row[i++].count)
        csv->row[i].cell = cell;
    return true;
}

bool csv_read_file(const char *path, struct csv *csv, struct error *error)
{
    AUTO_STRBUF struct strbuf bytes = {0};
    return file_read(path, CSV_BYTE_LIMIT, &bytes, error) &&
           (csv_parse(bytes.data, bytes.length, csv, error) || error_prefix(error, "%s", path));
}

void csv_free(struct csv *csv)
{
    free(csv->row);
    strbuf_free(&csv->text);
    strbuf_free(&csv->cells);
    *csv = (struct csv){0};
}

/* ---- Finding things ---- */

const char *csv_cell(const struct csv_row *row, int column)
{
    return column >= 0 && column < row->count ? row->cell[column] : "";
}

static const char *skip_punctuation(const char *text)
{
    for (size_t size; (size = ispunct((unsigned char)*text) ? 1 : space_at(text));)
        text += size;
    return text;
}

static bool same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_punctuation(a);
        b = skip_punctuation(b);
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

int csv_column(const struct csv_row *header, const char *const *names)
{
    for (; *names; names++)
        for (int column = 0; column < header->count; column++)
            if (same_name(header->cell[column], *names))
                return column;
    return -1;
}

const struct csv_row *csv_header(const struct csv *csv, const char *const *names)
{
    for (size_t i = 0; i < csv->count && i <= CSV_TITLE_ROWS; i++)
        if (csv_column(&csv->row[i], names) >= 0)
            return &csv->row[i];
    return NULL;
}

bool csv_number(const char *cell, double *value)
{
    char plain[64];
    const char *mark = whole_part_end(cell);
    if (!mark || snprintf(plain, sizeof plain, "%s", cell) >= (int)sizeof plain)
        return false;
    if (*mark == ',' && strlen(mark + 1) == 3 && strtod(plain, NULL) != 0)
        return false;
    if (*mark)
        plain[mark - cell] = '.';
    *value = strtod(plain, NULL);
    return true;
}

/* ---- Writing ---- */

static void start_cell(struct csv_writer *writer)
{
    if (writer->column++)
        strbuf_add_char(writer->out, writer->semicolons ? ';' : ',');
}

void csv_add_text(struct csv_writer *writer, const char *text)
{
    AUTO_STRBUF struct strbuf clean = {0};
    text_add_clean(&clean, text ? text : "", text ? strlen(text) : 0);
    text = strbuf_text(&clean);
    struct strbuf *out = writer->out;
    out->failed |= clean.failed;
    const bool harmless = whole_part_end(text) || strcmp(text, "-") == 0;
    const char *quote = strpbrk(text, ",;|\t\n\"") ? "\"" : "";
    start_cell(writer);
    strbuf_add_text(out, quote);
    /* A cell could start here, were the line split at another separator and trimmed. */
    bool at_start = true;
    for (const char *at = text; *at;) {
        const size_t space = space_at(at), size = space ? space : 1;
        if (at_start && !harmless && starts_formula(at)) {
            strbuf_add_char(out, '\'');
            writer->defused++;
        }
        strbuf_add(out, at, size);
        if (*at == '"')
            strbuf_add_char(out, '"');
        at_start = strchr(",;|\t\n", *at) || (at_start && (space || *at == '"'));
        at += size;
    }
    strbuf_add_text(out, quote);
}

void csv_add_number(struct csv_writer *writer, double value, int digits)
{
    start_cell(writer);
    if (isfinite(value))
        strbuf_printf(writer->out, "%.*f", digits, fabs(value) * pow(10, digits) < 0.5 ? 0 : value);
}

void csv_end_row(struct csv_writer *writer)
{
    strbuf_add_text(writer->out, "\r\n");
    writer->column = 0;
}

void csv_add_row(struct csv_writer *writer, const char *const *cells)
{
    while (*cells)
        csv_add_text(writer, *cells++);
    csv_end_row(writer);
}
