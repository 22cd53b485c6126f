#include "validator/support/encoding.h"

#include "tests/support/unit.h"

static struct error outcome;

/* The decoded text, or the error. */
static const char *decode(const char *bytes, size_t length, const char *declared)
{
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_add(&text, bytes, length);
    if (encoding_decode(&text, declared, &outcome))
        error_format(&outcome, "%s", strbuf_text(&text));
    else
        assert_true(text.length == length && memcmp(text.data, bytes, length) == 0);
    return outcome.message;
}

#define DECODE(literal, declared) decode(literal, sizeof(literal) - 1, declared)

TEST(a_mark_wins_over_what_is_declared)
{
    assert_string_equal(DECODE("\uFEFF\u8A31", "BIG5"), "\u8A31");
    assert_string_equal(DECODE("\xFF\xFE\x31\x8A", "BIG5"), "\u8A31");
    assert_string_equal(DECODE("\xFE\xFF\x8A\x31", "BIG5"), "\u8A31");
    assert_string_equal(DECODE("\xFF\xFE\0\0\x31\x8A\0\0", "BIG5"), "\u8A31");
    assert_string_equal(DECODE("\0\0\xFE\xFF\0\0\x8A\x31", "BIG5"), "\u8A31");
    assert_string_equal(DECODE("\xFF\xFE", NULL), "");
}

TEST(a_declared_encoding_is_read_to_its_last_letter)
{
    assert_string_equal(DECODE("\xB3\x5C", "big5"), "\u8A31");
    assert_string_equal(DECODE("a\0b\0", "UTF-16LE"), "ab");
    assert_string_equal(DECODE("\u8A31", "utf8"), "\u8A31");
    assert_string_equal(DECODE("plain\0\0", "BIG5"), "plain");
    /* Windows-1258 holds a letter back, in case an accent follows it. */
    assert_string_equal(DECODE("L\xEA", "WINDOWS-1258"), "L\u00EA");
}

TEST(invalid_text_is_refused_with_its_line)
{
    assert_string_equal(DECODE("a\r\nb\rc\n\xB3\x5C", NULL), "line 4: the text is not valid UTF-8");
    assert_int_equal(outcome.code, ERROR_ENCODING);
    assert_string_equal(DECODE("\xB3\x5C\n\xB3\n\n", "BIG5"), "line 2: the text is not valid BIG5");
    assert_string_equal(DECODE("a\n\xB3", "BIG5"), "line 2: the text is not valid BIG5");
    assert_string_equal(DECODE("\xF4\x90\x80\x80", "UTF-8"), "line 1: the text is not valid UTF-8");
    assert_contains(DECODE("a\0b\0", NULL), "UTF-16 with no byte order mark");
    assert_int_equal(outcome.code, ERROR_ENCODING);
    assert_contains(DECODE("\uFEFF\n\xB3\x5C", "BIG5"),
                    "line 2: the text is not valid UTF-8, which its byte");
    assert_int_equal(outcome.code, ERROR_DAMAGED_TEXT);
    assert_contains(DECODE("\xFF\xFE\n\0\0\xDC", NULL), "line 2: the text is not valid UTF-16LE");
}

TEST(utf8_is_not_garbled_by_a_wrong_declaration)
{
    assert_contains(DECODE("caf\u00E9", "WINDOWS-1252"),
                    "is UTF-8, but its encoding was given as WINDOWS-1252");
    assert_contains(DECODE("caf\u00E9", "BIG5"), "is UTF-8, but");
    assert_contains(DECODE("caf\u00E9\n\0\0", "BIG5"), "is UTF-8, but");
    assert_int_equal(outcome.code, ERROR_ENCODING);
}

TEST(an_unknown_name_is_refused_whatever_the_text)
{
    static const char *const names[] = {"BIG6", "", "BIG5//IGNORE"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_contains(DECODE("plain", names[i]), "is unknown");
        assert_contains(DECODE("\uFEFFmarked", names[i]), "is unknown");
    }
}

TEST(a_stream_may_be_cut_anywhere)
{
    static const char bytes[] = "\xFF\xFEx\0\x3D\xD8\x00\xDE\n\0";
    for (size_t step = 1; step < sizeof bytes; step++) {
        AUTO_DECODER struct decoder decoder = {0};
        AUTO_STRBUF struct strbuf out = {0};
        for (size_t at = 0, left; at < sizeof bytes - 1; at += step) {
            left = sizeof bytes - 1 - at;
            assert_true(decoder_add(&decoder, bytes + at, left < step ? left : step, false, &out, &outcome));
        }
        assert_string_equal(strbuf_text(&out), "x\U0001F600\n");
        assert_true(decoder_add(&decoder, NULL, 0, true, &out, &outcome));
    }
}

TEST(a_prefix_keeps_the_code_and_a_new_error_resets_it)
{
    error_format_code(&outcome, ERROR_ENCODING, "cause");
    error_format_prefix(&outcome, "place");
    assert_int_equal(outcome.code, ERROR_ENCODING);
    error_format(&outcome, "another");
    assert_int_equal(outcome.code, ERROR_OTHER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mark_wins_over_what_is_declared),
        cmocka_unit_test(a_declared_encoding_is_read_to_its_last_letter),
        cmocka_unit_test(invalid_text_is_refused_with_its_line),
        cmocka_unit_test(utf8_is_not_garbled_by_a_wrong_declaration),
        cmocka_unit_test(an_unknown_name_is_refused_whatever_the_text),
        cmocka_unit_test(a_stream_may_be_cut_anywhere),
        cmocka_unit_test(a_prefix_keeps_the_code_and_a_new_error_resets_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
