#include "judge/support/hash.h"

#include <sys/mman.h>

#include "tests/support/unit.h"
#include "validator/support/file.h"

/* Hashes are stored, so they must stay what `b2sum -l 256` and `b2sum -l 128` print. */
TEST(hashes_are_those_of_b2sum)
{
    assert_string_equal(hash_of("abc", 3).text,
                        "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319");
    struct hasher hasher;
    hasher_start_short(&hasher, 32);
    hasher_add(&hasher, "abc", 3);
    assert_string_equal(hasher_end(&hasher).text, "cf4ab791c62b8d2b2109c90275287816");
}

TEST(a_file_is_read_whole_or_to_its_limit)
{
    static const char zeros[1 << 20];
    AUTO_CLOSE const int fd = memfd_create("zeros", 0);
    assert_true(file_write_all(fd, zeros, sizeof zeros));
    struct hash hash;
    assert_true(lseek(fd, 0, SEEK_SET) == 0 && hash_of_file(fd, &hash));
    assert_string_equal(hash.text, hash_of(zeros, sizeof zeros).text);
    struct hasher hasher;
    hasher_start(&hasher);
    lseek(fd, 0, SEEK_SET);
    assert_in_range(hasher_add_file(&hasher, fd, 1000), 1000, sizeof zeros / 2);
    assert_false(hash_of_file(-1, &hash));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hashes_are_those_of_b2sum),
        cmocka_unit_test(a_file_is_read_whole_or_to_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
