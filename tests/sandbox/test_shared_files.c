/* A file of 1 MB or more behaves as a small one does, and is copied only for a run that writes to it. */
#include <sys/stat.h>

#include "tests/sandbox/harness.h"

enum {
    LARGE = 4 << 20
};

/* Makes a folder with a file "weights" that starts with digits. */
static const char *project(const char *name, size_t size)
{
    const char *folder = host_folder(name);
    SCOPED_FD int fd = open(host_file(format("%s/weights", name), size), O_WRONLY | O_CLOEXEC);
    assert_true(fd_write_all(fd, "0123456789", 10));
    return folder;
}

static void assert_untouched(const char *folder)
{
    const char *path = format("%s/weights", folder);
    char start[11];
    struct stat status = {0};
    assert_true(kernel_read(AT_FDCWD, path, start, sizeof start) && stat(path, &status) == 0);
    assert_string_equal(start, "0123456789");
    assert_true(status.st_size == LARGE && (status.st_mode & 0777) == 0666);
}

/* A file that is still shared comes out of the box as the original itself. */
static bool was_copied(const struct outcome *outcome, const char *folder)
{
    static int count;
    const char *out = host_path(format("out-%d", count++));
    struct box_error error;
    struct stat original = {0}, kept = {0};
    assert_true(box_take_tree(outcome->box, out, &error));
    assert_true(stat(format("%s/weights", folder), &original) == 0 &&
                stat(format("%s/weights", out), &kept) == 0);
    return original.st_ino != kept.st_ino;
}

TEST(a_large_file_behaves_as_a_small_one)
{
    const char *small = project("small", 10), *large = project("large", LARGE);
    static const char *const cases[][2] = {
        {"hold=weights get=2 put=ab get=2 hold=weights get=6", "[01ab45]"},
        {"hold=weights poke=p get=3", "[p12]"},
        {"hold=weights get=1 dup put=d hold=weights get=3", "[0d2]"},
        {"hold=weights write=weights get=9", "[written]"},
        {"write=weights hold=weights get=9", "[written]"},
        {"append=weights hold=weights get=3", "[012]"},
        {"link=alias:weights hold=alias put=l hold=weights get=3", "[l12]"},
        {"hold=weights rename=weights:moved put=m hold=moved get=3", "[m12]"},
        {"hold=weights remove=weights put=r get=2 read=weights", "[12]\nread: ENOENT"},
        {"hold=weights children=1 put=c hold=weights get=3", "[c12]"},
    };
    for (size_t i = 0; i < 2 * LENGTH_OF(cases); i++) {
        const char *acts = cases[i / 2][0];
        const struct outcome *outcome =
            RUN(acts, .folder = large, .purpose = i % 2, .limits.disk_bytes = BOX_MB);
        assert_verdict(outcome, BOX_OK);
        assert_contains(outcome->output, cases[i / 2][1]);
        assert_string_equal(outcome->output, RUN(acts, .folder = small, .purpose = i % 2)->output);
        assert_untouched(large);
    }
}

TEST(only_a_write_makes_a_copy)
{
    const char *folder = project("project", LARGE);
    const struct outcome *outcome = RUN("hold=weights get=4 hold=weights get=2 map=weights", .folder = folder,
                                        .watched = (const char *[]){"weights", NULL});
    assert_string_equal(outcome->output, "hold: ok\n[0123]\nhold: ok\n[01]\nmap: ok\n");
    assert_int_equal(outcome->report.opened, 1);
    assert_false(was_copied(outcome, folder));
    assert_true(was_copied(RUN("hold=weights put=x", .folder = folder), folder));
}

TEST(a_file_can_be_held_more_often_than_there_are_loans)
{
    const char *folder = project("project", LARGE), *acts = "put=x hold=weights get=2";
    for (int i = 0; i < 20; i++)
        acts = format("hold=weights %s", acts);
    assert_contains(RUN(acts, .folder = folder)->output, "put: ok\nhold: ok\n[x1]\n");
    assert_untouched(folder);
}

TEST(the_original_cannot_be_changed_through_a_loan_or_its_own_path)
{
    const char *folder = project("project", LARGE);
    const char *output = RUN("hold=weights tamper", .folder = folder)->output;
    assert_contains(output, "hold: ok\ntamper: E");
    assert_denied(RUN(format("chmod=weights hold=%s/weights hold=/.shared/0", folder), .folder = folder));
    assert_verdict(RUN("truncate=weights", .folder = folder), BOX_OK);
    assert_untouched(folder);
}

TEST(a_link_to_another_file_gets_no_loan)
{
    const char *folder = project("project", LARGE), *const mounts[] = {host_file("tool", LARGE), NULL};
    const char *acts = format("link=one:%s link=two:%s hold=one hold=two", mounts[0], host_file("secret", 1));
    const struct outcome *outcome = RUN(acts, .folder = folder, .mounts = mounts);
    assert_contains(outcome->output, "link: ok\nlink: ok\nhold: E");
    assert_null(strstr(outcome->output, "hold: ok"));
}

TEST(only_the_first_copy_is_free_of_the_disk_limit)
{
    const char *folder = project("project", LARGE);
    assert_verdict(RUN("append=weights", .folder = folder, .limits.disk_bytes = BOX_MB), BOX_OK);
    assert_limit(RUN("fill=3", .folder = folder, .limits.disk_bytes = BOX_MB), BOX_OLE, "disk");
    assert_limit(RUN("append=weights fill=2", .folder = folder, .limits.disk_bytes = BOX_MB), BOX_OLE,
                 "disk");
    const struct outcome *outcome = RUN("relink=weights:again append=weights append=again", .folder = folder,
                                        .limits.disk_bytes = BOX_MB);
    if (outcome->report.tier == BOX_TIER_NAMESPACES)
        assert_contains(outcome->output, "append: ok\nappend: E"); /* the tmpfs has no room */
    else
        assert_limit(outcome, BOX_OLE, "disk");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOX_TEST(a_large_file_behaves_as_a_small_one),
        BOX_TEST(only_a_write_makes_a_copy),
        BOX_TEST(a_file_can_be_held_more_often_than_there_are_loans),
        BOX_TEST(the_original_cannot_be_changed_through_a_loan_or_its_own_path),
        BOX_TEST(a_link_to_another_file_gets_no_loan),
        BOX_TEST(only_the_first_copy_is_free_of_the_disk_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
