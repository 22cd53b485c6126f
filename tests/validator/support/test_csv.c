#include "validator/support/csv.h"

#include <math.h>

#include "tests/support/unit.h"

/* The table on one line: cells parted by "/", and each row ended by "#". */
static const char *read_flat(const char *bytes, size_t length, const char *charset)
{
    static struct error flat;
    AUTO_CSV struct csv csv = {.charset = charset};
    AUTO_STRBUF struct strbuf out = {0};
    if (!csv_parse(bytes, length, &csv, &flat))
        return flat.message;
    for (const struct csv_row *row = csv.row; row < csv.row + csv.count; row++)
        for (int column = 0; column < row->count; column++)
            strbuf_printf(&out, "%s%c", row->cell[column], column + 1 < row->count ? '/' : '#');
    error_format(&flat, "%s", strbuf_text(&out));
    return flat.message;
}

#define READ(literal) read_flat(literal, sizeof(literal) - 1, NULL)

TEST(a_table_is_the_same_however_it_was_saved)
{
    static const char *const forms[] = {
        "id,name\ns1,\"Doe, J\"\n",
        "\uFEFFid,name\r\ns1,\"Doe, J\"\r\n,\r\n\r\n",
        "id;name\rs1;Doe, J",
        "sep=;\nid;name;;\ns1;Doe, J;;\n\x1A",
        "id\tname\ns1\tDoe, J\n",
        "id|name\ns1|Doe, J\n",
        "\"id\" , \"name\"\n\n =\"s1\",\" Doe, J\u00A0\"\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_string_equal(read_flat(forms[i], strlen(forms[i]), NULL), "id/name#s1/Doe, J#");
    assert_string_equal(READ("\xFF\xFEi\0\t\0n\0\n\0\x0B\x4E\t\0x\0"), "i/n#\u4E0B/x#");
    assert_string_equal(READ("a;b\n1,5;2,5\n"), "a/b#1,5/2,5#");
    assert_string_equal(READ("a,b\n\"x\"\"\ny\",5\" disk\n,\"q\" r"), "a/b#x\"\ny/5\" disk#/\"q\" r#");
    assert_string_equal(READ(""), "");
}

TEST(only_a_declared_encoding_is_converted)
{
    assert_string_equal(READ("a\r\nb\rcaf\xE9,x"), "line 3: the text is not valid UTF-8");
    assert_string_equal(read_flat("caf\xE9,x", 6, "WINDOWS-1252"), "caf\u00E9/x#");
    assert_string_equal(read_flat("\xB3\x5C,x", 4, "BIG5"), "\u8A31/x#");
    assert_contains(read_flat("\xB3", 1, "nonesuch"), "\"nonesuch\" is unknown");
}

TEST(what_is_no_table_is_refused_with_its_place)
{
    assert_contains(READ("a,b\n\"1\n1\",2\n\"3,4\n5,6\n"), "line 4: a cell opens with a quote");
    assert_contains(READ("a,b\n1,\"x\n2,\"y\"\n"), "line 2: a cell opens with a quote");
    assert_contains(READ("PK\3\4 and more"), "save it as CSV");
    assert_contains(READ("some\0binary bytes"), "not text");
    char wide[CSV_COLUMN_LIMIT + 1];
    memset(wide, ',', sizeof wide);
    wide[CSV_COLUMN_LIMIT] = 'x';
    assert_contains(read_flat(wide, sizeof wide, NULL), "limit of 2000 columns");
}

TEST(the_header_is_found_below_titles)
{
    static const char text[] = "Grades, autumn\n\nName;Student_ID\nx;7\n";
    static const char *const names[] = {"student id", "name", NULL};
    AUTO_CSV struct csv csv = {0};
    struct error error;
    assert_true(csv_parse(text, strlen(text), &csv, &error));
    const struct csv_row *header = csv_header(&csv, names);
    assert_int_equal(header->line, 3);
    assert_string_equal(csv_cell(header + 1, csv_column(header, names)), "7");
    assert_string_equal(csv_cell(header + 1, -1), "");
}

TEST(numbers_take_either_mark_unless_it_is_unclear)
{
    double value;
    assert_true(csv_number("-12,50", &value) && value == -12.5);
    assert_true(csv_number("0,125", &value) && value == 0.125);
    assert_true(csv_number(".5", &value) && value == 0.5);
    static const char *const refused[] = {"", "-", ".", "1,000", "1.000,5", "1e3", "nan", "2 days"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(csv_number(refused[i], &value));
}

TEST(no_cell_runs_as_a_formula)
{
    AUTO_STRBUF struct strbuf out = {0};
    struct csv_writer writer = {.out = &out};
    csv_add_row(&writer, (const char *[]){"=1+1", " @x", "\t+A1", "-2+3", "\uFF1D1", "\033[1m=x", NULL});
    csv_add_row(&writer, (const char *[]){"a;=1", "a\n\"=1", "-2.5", "-", "a-b", "", NULL});
    csv_add_number(&writer, -0.001, 2);
    csv_add_number(&writer, NAN, 2);
    csv_end_row(&writer);
    assert_string_equal(out.data, "'=1+1, '@x,\"\t'+A1\",'-2+3,'\uFF1D1,'=x\r\n"
                                  "\"a;'=1\",\"a\n\"\"'=1\",-2.5,-,a-b,\r\n0.00,\r\n");
    assert_contains(read_flat(out.data, out.length, NULL), "=1+1/@x/+A1/-2+3/");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_the_same_however_it_was_saved),
        cmocka_unit_test(only_a_declared_encoding_is_converted),
        cmocka_unit_test(what_is_no_table_is_refused_with_its_place),
        cmocka_unit_test(the_header_is_found_below_titles),
        cmocka_unit_test(numbers_take_either_mark_unless_it_is_unclear),
        cmocka_unit_test(no_cell_runs_as_a_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
