/* Files on their way into a box and out of it. */
#include <sys/stat.h>

#include "tests/sandbox/harness.h"

/* The file's size, or the negative errno. */
static off_t take(const struct outcome *outcome, const char *path, uint64_t limit)
{
    struct box_error error;
    SCOPED_FD int fd = box_take_file(outcome->box, path, limit, &error);
    if (fd >= 0)
        return lseek(fd, 0, SEEK_END);
    const int cause = errno;
    assert_contains(error.message, path);
    return -cause;
}

static void take_tree(const struct outcome *outcome, const char *name)
{
    struct box_error error;
    if (!box_take_tree(outcome->box, host_path(name), &error))
        fail_msg("%s", error.message);
}

TEST(the_folder_is_copied_and_never_changed)
{
    const char *folder = host_folder("project");
    host_folder("project/資料 夾");
    host_file("project/資料 夾/inner", 3);
    const char *changed = host_file("project/changed", 10), *removed = host_file("project/removed", 10);
    const struct outcome *outcome = RUN("write=changed remove=removed write=new", .folder = folder);
    assert_string_equal(outcome->output, "write: ok\nremove: ok\nwrite: ok\n");
    assert_int_equal(take(outcome, "changed", 100), 7);
    assert_int_equal(take(outcome, "資料 夾/inner", 100), 3);
    assert_int_equal(take(outcome, "removed", 100), -ENOENT);
    assert_int_equal(take(outcome, "new", 6), -EFBIG);
    assert_true(size_of(changed) == 10 && size_of(removed) == 10 && size_of(host_path("project/new")) == -1);
}

TEST(the_report_says_which_watched_files_were_opened)
{
    const char *folder = host_folder("project");
    const char *const watched[] = {"small", "data/large", "absent", NULL};
    host_folder("project/data"), host_file("project/small", 1), host_file("project/data/large", BOX_MB);
    static const struct {
        const char *acts;
        uint64_t opened;
    } cases[] = {{"exit=0", 0},
                 {"byte=small byte=absent", 1},
                 {"byte=./data/../data/large", 2},
                 {"link=alias:data/large byte=alias byte=small", 3},
                 {"write=small write=data/large", 0}};
    for (size_t i = 0; i < 2 * LENGTH_OF(cases); i++) {
        const struct outcome *outcome = RUN(cases[i / 2].acts, .folder = folder, .watched = watched,
                                            .tier = i % 2 ? BOX_TIER_NONE : BOX_TIER_BEST);
        assert_verdict(outcome, BOX_OK);
        assert_int_equal(outcome->report.opened, cases[i / 2].opened);
    }
}

TEST(the_report_has_the_end_of_the_output)
{
    const struct outcome *outcome = RUN("write=one write=two exit=3");
    assert_string_equal(outcome->report.output_tail, "write: ok\nwrite: ok\n");
    assert_int_equal(outcome->report.output_tail_length, outcome->output_length);
}

TEST(a_link_in_the_folder_is_not_followed)
{
    const char *folder = host_folder("project");
    assert_int_equal(symlink(host_file("secret", 10), host_path("project/link")), 0);
    assert_denied(RUN("read=link", .folder = folder));
}

TEST(a_link_left_in_the_box_is_not_followed)
{
    const char *outside = host_folder("outside"), *secret = host_file("outside/secret", 10);
    const struct outcome *outcome =
        RUN(format("link=file:%s link=folder:%s write=real link=alias:real", secret, outside));
    assert_string_equal(outcome->output, "link: ok\nlink: ok\nwrite: ok\nlink: ok\n");
    assert_int_equal(take(outcome, "file", 100), -EINVAL);
    assert_int_equal(take(outcome, "folder/secret", 100), -EINVAL);
    assert_int_equal(take(outcome, "alias", 100), -EINVAL);
    assert_int_equal(take(outcome, secret, 100), -EINVAL);
    take_tree(outcome, "out");
    assert_int_equal(size_of(host_path("out/file")), -1);
    assert_int_equal(size_of(host_path("out/folder")), -1);
    assert_int_equal(size_of(host_path("out/alias")), 7);
}

TEST(closing_a_box_spares_what_its_links_point_to)
{
    const char *outside = host_folder("outside"), *secret = host_file("outside/secret", 10);
    struct box_report report;
    struct box *box = box_run(SPEC(format("link=file:%s link=folder:%s", secret, outside)), NULL, &report);
    box_close(&box);
    assert_int_equal(report.verdict, BOX_OK);
    struct stat status;
    assert_int_equal(stat(secret, &status), 0);
    assert_true(status.st_size == 10 && status.st_uid == geteuid() && (status.st_mode & 0777) == 0666);
}

TEST(a_fifo_or_a_locked_file_does_not_stop_the_judge)
{
    const struct outcome *outcome =
        RUN("fifo=pipe write=locked chmod=locked chmod=.", .purpose = BOX_FOR_BUILDING);
    assert_string_equal(outcome->output, "fifo: ok\nwrite: ok\nchmod: ok\nchmod: ok\n");
    assert_int_equal(take(outcome, "pipe", 100), -EINVAL);
    assert_int_equal(take(outcome, "locked", 100), 7);
    take_tree(outcome, "out");
    assert_int_equal(size_of(host_path("out/pipe")), -1);
}

TEST(a_deep_tree_is_the_commands_fault_and_is_removed)
{
    const char *temporary = host_folder("temporary");
    setenv("TMPDIR", temporary, 1);
    struct box_report report;
    struct box_error error;
    struct box *box = box_run(SPEC("nest=2100"), NULL, &report);
    unsetenv("TMPDIR");
    assert_non_null(box);
    const int cause = box_take_tree(box, host_path("out"), &error) ? 0 : errno;
    box_close(&box);
    assert_int_not_equal(report.verdict, BOX_JE);
    assert_int_equal(cause, EFBIG);
    assert_int_equal(rmdir(temporary), 0);
}

TEST(a_bad_folder_or_mount_is_the_judges_failure)
{
    const struct outcome *outcome = RUN("exit=0", .folder = host_path("absent"));
    assert_verdict(outcome, BOX_JE);
    assert_contains(outcome->report.message, "absent: No such file");
    outcome = RUN("exit=0", .mounts = (const char *[]){"relative", NULL});
    assert_verdict(outcome, BOX_JE);
    assert_contains(outcome->report.message, "absolute path");
}

TEST(a_private_mount_is_either_readable_or_the_judges_failure)
{
    const char *folder = host_folder("private"), *file = host_file("private/tool", 1);
    assert_int_equal(chmod(folder, 0700), 0);
    const char *const mounts[][2] = {{folder, NULL}, {file, NULL}};
    for (size_t i = 0; i < LENGTH_OF(mounts); i++) {
        const struct outcome *outcome = RUN(format("byte=%s", file), .mounts = mounts[i]);
        if (outcome->report.verdict == BOX_JE)
            assert_contains(outcome->report.message, "the box's user cannot");
        else
            assert_string_equal(outcome->output, "byte: ok\n");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOX_TEST(the_folder_is_copied_and_never_changed),
        BOX_TEST(the_report_says_which_watched_files_were_opened),
        BOX_TEST(the_report_has_the_end_of_the_output),
        BOX_TEST(a_link_in_the_folder_is_not_followed),
        BOX_TEST(a_link_left_in_the_box_is_not_followed),
        BOX_TEST(closing_a_box_spares_what_its_links_point_to),
        BOX_TEST(a_fifo_or_a_locked_file_does_not_stop_the_judge),
        BOX_TEST(a_deep_tree_is_the_commands_fault_and_is_removed),
        BOX_TEST(a_bad_folder_or_mount_is_the_judges_failure),
        BOX_TEST(a_private_mount_is_either_readable_or_the_judges_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
