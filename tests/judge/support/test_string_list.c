#include "judge/support/string_list.h"

#include "tests/support/unit.h"

TEST(a_line_splits_as_in_a_shell_but_expands_nothing)
{
    AUTO_STRING_LIST struct string_list list = {0};
    struct error error;
    assert_true(string_list_split(&list, " --play=\"load=a.bin alpha=0\"  '' a\\ b '$HOME' *", &error));
    static const char *const expected[] = {"--play=load=a.bin alpha=0", "", "a b", "$HOME", "*"};
    assert_int_equal(list.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(list.item[i], expected[i]);
    assert_false(string_list_split(&list, "a \"b", &error));
    assert_contains(error.message, "never closed");
}

TEST(a_written_command_reads_back)
{
    static const char alphabet[] = "a '\"\\$\n=";
    unsigned short seed[3] = {1, 2, 3};
    for (int round = 0; round < 2000; round++) {
        AUTO_STRING_LIST struct string_list written = {0}, read = {0};
        for (int i = 0; i < 3; i++) {
            char word[8] = "";
            for (long at = nrand48(seed) % 7; at--;)
                word[at] = alphabet[nrand48(seed) % (sizeof alphabet - 1)];
            string_list_add(&written, word);
        }
        AUTO_STRBUF struct strbuf line = {0};
        struct error error;
        string_list_write_command(&line, &written);
        assert_true(string_list_split(&read, line.data, &error));
        assert_int_equal(read.count, written.count);
        for (size_t i = 0; i < read.count; i++)
            assert_string_equal(read.item[i], written.item[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_splits_as_in_a_shell_but_expands_nothing),
        cmocka_unit_test(a_written_command_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
