#include "tests/support/unit.h"
#include "validator/support/vec.h"

struct pair {
    int first, second;
};

static int by_second(const void *a, const void *b)
{
    return ((const struct pair *)a)->second - ((const struct pair *)b)->second;
}

TEST(elements_keep_their_order_as_it_grows)
{
    AUTO_VEC VEC(struct pair) pairs = {0};
    for (int i = 0; i < 1000; i++)
        assert_true(vec_push(&pairs, (struct pair){i, -i}));
    const struct pair more[] = {{1000, -1000}, {1001, -1001}};
    assert_true(vec_append(&pairs, more, COUNT_OF(more)));
    int seen = 0;
    FOREACH_ELEMENT (pair, &pairs)
        assert_int_equal(pair->first, seen++);
    assert_int_equal(seen, 1002);
    vec_sort(&pairs, by_second);
    assert_int_equal(pairs.item[0].first, 1001);
}

TEST(a_failure_keeps_the_elements_and_stays)
{
    AUTO_VEC VEC(uint64_t) numbers = {0};
    vec_push(&numbers, 7);
    assert_false(vec_reserve(&numbers, SIZE_MAX / 4));
    assert_false(vec_push(&numbers, 8));
    assert_int_equal(numbers.count, 1);
    assert_int_equal(numbers.item[0], 7);
    vec_free(&numbers);
    assert_true(vec_push(&numbers, 9));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_keep_their_order_as_it_grows),
        cmocka_unit_test(a_failure_keeps_the_elements_and_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
