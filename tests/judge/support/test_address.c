#include "judge/support/address.h"

#include "tests/support/unit.h"

TEST(a_port_is_taken_once)
{
    struct listening first, second;
    struct error error;
    assert_true(address_listen(&first, "127.0.0.1:0", &error));
    assert_true(first.loopback);
    assert_false(address_listen(&second, first.address, &error));
    assert_contains(error.message, "in use");
    assert_int_equal(second.fd, -1);
    close(first.fd);
}

TEST(brackets_are_no_part_of_the_host)
{
    char host[HOST_SIZE];
    struct error error;
    AUTO(address_free) struct addrinfo *places = address_resolve("[::1]:65535", host, &error);
    assert_true(places && places->ai_family == AF_INET6);
    assert_string_equal(host, "::1");
}

TEST(the_form_is_named_when_it_is_missed)
{
    static const char *const wrong[] = {
        "", "8048", ":8048", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1", "[::1]"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        char host[HOST_SIZE];
        struct error error;
        assert_null(address_resolve(wrong[i], host, &error));
        assert_contains(error.message, "HOST:PORT");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_port_is_taken_once),
        cmocka_unit_test(brackets_are_no_part_of_the_host),
        cmocka_unit_test(the_form_is_named_when_it_is_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
