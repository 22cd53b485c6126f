/* What a command can reach: files, the network, other processes, the terminal and the kernel. */
#include <arpa/inet.h>
#include <poll.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "tests/sandbox/harness.h"

static void assert_refused(const char *acts, const char *call)
{
    for (int purpose = BOX_FOR_RUNNING; purpose <= BOX_FOR_BUILDING; purpose++) {
        const struct outcome *outcome = RUN(acts, .purpose = purpose);
        assert_verdict(outcome, BOX_SV);
        assert_string_equal(outcome->report.syscall, call);
        assert_contains(outcome->report.message, call);
        assert_string_equal(outcome->output, "");
    }
}

static bool is_readable(int fd)
{
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, 0) != 0;
}

TEST(files_outside_cannot_be_read_or_changed)
{
    const char *secret = host_file("secret", 10), *folder = host_folder("outside");
    assert_string_equal(RUN(format("read=%s", secret), .tier = BOX_TIER_NONE)->output, "read: ok\n");
    for (int purpose = BOX_FOR_RUNNING; purpose <= BOX_FOR_BUILDING; purpose++)
        assert_denied(RUN(format("read=%s truncate=%s chmod=%s remove=%s write=%s/new", secret, secret,
                                 secret, secret, folder),
                          .purpose = purpose));
    assert_int_equal(size_of(secret), 10);
    assert_int_equal(size_of(host_path("outside/new")), -1);
}

TEST(a_mount_is_read_only)
{
    const char *const mounts[] = {host_folder("tools"), NULL}, *file = host_file("tools/file", 10);
    assert_string_equal(RUN(format("read=%s", file), .mounts = mounts)->output, "read: ok\n");
    assert_denied(
        RUN(format("write=%s truncate=%s chmod=%s remove=%s write=%s.new", file, file, file, file, file),
            .mounts = mounts));
    assert_int_equal(size_of(file), 10);
}

TEST(what_is_hidden_in_a_mount_cannot_be_read_under_any_name)
{
    const char *const mounts[] = {host_path("alias"), NULL}, *opt = mounts[0];
    host_folder("opt"), host_folder("opt/share"), host_folder("opt/share/judge");
    host_file("opt/tool", 1), host_file("opt/share/tool", 1), host_file("opt/share/judge/answer", 1);
    assert_true(symlink(host_path("opt"), opt) == 0 && symlink("share/judge", host_path("opt/link")) == 0);
    const char *const hidden[] = {host_path("opt/link"), host_path("opt/share/judge/answer"),
                                  host_file("opt/share/key", 1), host_path("absent"), NULL};
    const char *secrets =
        format("byte=%s/share/judge/answer byte=%s/link/answer byte=%s/share/key", opt, opt, opt);
    assert_string_equal(RUN(secrets, .mounts = mounts)->output, "byte: ok\nbyte: ok\nbyte: ok\n");
    assert_denied(RUN(format("%s write=%s/link/new", secrets, opt), .mounts = mounts, .hidden = hidden));
    const char *tools = format("byte=%s/tool byte=%s/share/tool", opt, opt);
    assert_string_equal(RUN(tools, .mounts = mounts, .hidden = hidden)->output, "byte: ok\nbyte: ok\n");
    const struct outcome *outcome = RUN("exit=0", .mounts = mounts, .hidden = mounts);
    assert_verdict(outcome, BOX_JE);
    assert_contains(outcome->report.message, "no submission may read");
}

TEST(the_systems_folders_can_have_hidden_parts)
{
    const char *const hidden[] = {"/bin/sh", NULL};
    assert_string_equal(RUN("byte=/bin/sh")->output, "byte: ok\n");
    assert_denied(RUN("byte=/bin/sh byte=/usr/bin/sh", .hidden = hidden));
}

TEST(a_tcp_listener_cannot_be_reached)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    SCOPED_FD int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_true(bind(listener, &address, sizeof address) == 0 && listen(listener, 4) == 0 &&
                getsockname(listener, &address, &(socklen_t){sizeof address}) == 0);
    const char *acts = format("tcp=%d", ntohs(address.sin_port));
    assert_refused(acts, "socket");
    assert_false(is_readable(listener));
    assert_string_equal(RUN(acts, .tier = BOX_TIER_NONE)->output, "tcp: ok\n");
    assert_true(is_readable(listener));
}

TEST(a_local_socket_cannot_be_reached_even_in_a_mount)
{
    const char *const mounts[] = {host_folder("run"), NULL}, *path = host_path("run/database");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, path, strlen(path));
    SCOPED_FD int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_true(bind(listener, &address, sizeof address) == 0 && listen(listener, 4) == 0);
    assert_int_equal(chmod(path, 0777), 0);
    assert_denied(RUN(format("local=%s", path), .mounts = mounts));
    assert_contains(RUN(format("link=alias:%s local=alias", path), .mounts = mounts)->output,
                    "local: EACCES");
    assert_false(is_readable(listener));
    assert_string_equal(RUN(format("local=%s", path), .tier = BOX_TIER_NONE)->output, "local: ok\n");
}

static int listen_locally(int type, const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, name, strlen(name));
    if (*name == '@')
        address.sun_path[0] = '\0';
    const int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
    assert_true(bind(fd, &address, sizeof address) == 0 && (type == SOCK_DGRAM || listen(fd, 4) == 0));
    assert_true(*name == '@' || chmod(name, 0777) == 0);
    return fd;
}

TEST(abstract_and_datagram_sockets_cannot_be_reached)
{
    const char *const mounts[] = {host_folder("run"), NULL};
    const char *abstract = format("@%s", host_path("name")), *log = host_path("run/log");
    SCOPED_FD int stream = listen_locally(SOCK_STREAM, abstract), datagram = listen_locally(SOCK_DGRAM, log);
    const char *acts = format("local=%s send=%s", abstract, log);
    assert_denied(RUN(acts, .mounts = mounts));
    assert_false(is_readable(stream) || is_readable(datagram));
    assert_string_equal(RUN(acts, .tier = BOX_TIER_NONE)->output, "local: ok\nsend: ok\n");
}

TEST(with_namespaces_local_sockets_work_inside_the_box_alone)
{
    const char *const mounts[] = {host_folder("run"), NULL}, *abstract = format("@%s", host_path("name"));
    /* The box could not take a name that is ours, if it shared our network. */
    SCOPED_FD int ours = listen_locally(SOCK_STREAM, abstract);
    const struct outcome *outcome =
        RUN(format("serve=/tmp/own local=/tmp/own serve=%s local=%s", abstract, abstract));
    if (outcome->report.tier == BOX_TIER_NAMESPACES)
        assert_string_equal(outcome->output, "serve: ok\nlocal: ok\nserve: ok\nlocal: ok\n");
    else
        assert_denied(outcome);
    assert_false(is_readable(ours));
    assert_denied(RUN(format("serve=%s/new", mounts[0]), .mounts = mounts));
    assert_int_equal(size_of(host_path("run/new")), -1);
}

TEST(only_the_standard_descriptors_survive)
{
    SCOPED_FD int low = open(host_file("result", 0), O_WRONLY), high = fcntl(low, F_DUPFD, 200);
    assert_true(high >= 200);
    assert_string_equal(RUN("descriptors")->output, "0 1 2 ");
    assert_string_equal(RUN("descriptors", .tier = BOX_TIER_NONE)->output, "0 1 2 ");
}

TEST(the_environment_is_fixed)
{
    setenv("TILEJUDGE_TOKEN", "secret", 1);
    const char *seen = RUN("environment", .environment = (const char *[]){"LANG=C", "A=b", NULL})->output;
    assert_null(strstr(seen, "secret"));
    assert_null(strstr(seen, "LANG=C.UTF-8"));
    assert_contains(seen, "\nLANG=C\n");
    assert_contains(seen, "\nA=b\n");
    assert_contains(seen, "\nHOME=/");
    assert_contains(seen, "\nOPENBLAS_NUM_THREADS=1\n");
}

TEST(the_command_is_not_root_and_cannot_reach_the_judge)
{
    assert_denied(RUN(format("root reach=%d read=/proc/%d/cmdline", getpid(), getpid())));
}

TEST(other_interfaces_to_the_kernel_are_refused)
{
#ifdef __x86_64__
    /* 39 is getpid here, and 20 is getpid on i386 but writev, which is allowed, here. */
    assert_refused("call=0x40000027", "getpid (x32)");
    if (RUN("i386=20", .tier = BOX_TIER_NONE)->report.verdict == BOX_OK)
        assert_refused("i386=20", "getpid (32-bit)");
    else
        print_message("This kernel has no i386 interface, so that was not tried.\n");
#else
    print_message("Skipped: only x86-64 has the x32 and i386 interfaces.\n");
    skip();
#endif
}

TEST(calls_off_the_list_are_refused_by_name)
{
    assert_refused(format("call=%d", SYS_io_uring_enter), "io_uring_enter");
    assert_refused(format("call=%d", SYS_add_key), "add_key");
    assert_refused(format("call=%d", SYS_keyctl), "keyctl");
    assert_refused(format("call=%d,%d", SYS_socket, AF_VSOCK), "socket");
    assert_refused(format("call=%d,-1", SYS_ptrace), "ptrace");
    assert_refused(format("call=%d,-1", SYS_setns), "setns");
    assert_refused(format("call=%d", SYS_chroot), "chroot");
    assert_refused(format("children=1 call=%d,-1", SYS_bpf), "bpf");
}

TEST(no_namespace_can_be_made)
{
    /* The kernel refuses this pair of flags with EINVAL, so it is harmless where it is let through. */
    const struct outcome *outcome = RUN(format("call=%d,%d", SYS_clone, CLONE_NEWUSER | CLONE_FS));
    assert_true(outcome->report.verdict == BOX_SV || strcmp(outcome->output, "call: EPERM\n") == 0);
}

TEST(a_newer_library_falls_back)
{
    const struct outcome *outcome = RUN(format("call=%d call=1000 thread", SYS_clone3));
    assert_verdict(outcome, BOX_OK);
    assert_string_equal(outcome->output, "call: ENOSYS\ncall: ENOSYS\nthread: ok\n");
}

TEST(a_probe_gets_an_error_and_nothing_else)
{
    /* The kernel has all of these, so ENOSYS shows that the call never got there. */
    static const int calls[] = {SYS_io_uring_setup,
                                SYS_shmget,
                                SYS_semget,
                                SYS_msgget,
                                SYS_io_setup,
                                SYS_mlock2,
                                SYS_move_pages,
                                SYS_sched_setattr,
                                SYS_sched_setparam,
                                SYS_sched_rr_get_interval,
                                SYS_ioprio_get,
                                SYS_ioprio_set,
                                SYS_personality,
                                SYS_splice,
                                SYS_tee,
                                SYS_signalfd4,
                                SYS_timerfd_create};
    for (size_t i = 0; i < LENGTH_OF(calls); i++)
        assert_string_equal(RUN(format("call=%d", calls[i]))->output, "call: ENOSYS\n");
    assert_string_equal(RUN(format("call=%d", SYS_io_uring_setup), .purpose = BOX_FOR_BUILDING)->output,
                        "call: ENOSYS\n");
    const char *sockets =
        format("call=%d,%d call=%d,%d call=%d", SYS_socket, AF_INET6, SYS_socket, AF_NETLINK, SYS_setsockopt);
    assert_string_equal(RUN(sockets)->output, "call: EAFNOSUPPORT\ncall: EAFNOSUPPORT\ncall: ENOPROTOOPT\n");
}

TEST(the_processor_is_described_and_nothing_else_of_the_machine)
{
    assert_string_equal(RUN("byte=/proc/cpuinfo")->output, "byte: ok\n");
    assert_denied(RUN("byte=/proc/meminfo byte=/proc/1/cmdline byte=/.proc/1/cmdline byte=/.proc/meminfo "
                      "byte=/sys/devices/system/cpu/online append=/etc/passwd"));
}

TEST(a_lock_is_not_felt_outside)
{
    const char *const mounts[] = {host_file("weights", 10), NULL};
    struct box_report report;
    struct box *box = box_start(SPEC(format("lock=%s sleep", mounts[0]), .mounts = mounts), &report);
    assert_true(box && await_output(box, "lock: ok"));
    SCOPED_FD int fd = open(mounts[0], O_RDWR | O_CLOEXEC);
    const bool whole = flock(fd, LOCK_EX | LOCK_NB) == 0;
    const bool record = fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
    box_close(&box);
    assert_true(whole);
    assert_true(record);
}

/* Becomes a judge on the terminal, and exits with 0 if the command could not tell. */
static _Noreturn void judge_on_terminal(int terminal, const struct box_spec *spec)
{
    struct box_streams streams = {0};
    struct box_report report;
    if (setsid() < 0 || ioctl(terminal, TIOCSCTTY, 0) != 0)
        _exit(2);
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        dup2(terminal, fd);
    struct box *box = box_run(spec, &streams, &report);
    box_close(&box);
    _exit(report.verdict != BOX_OK || !strstr(streams.output, "inject: E") || strstr(streams.output, ": ok"));
}

TEST(nothing_can_be_typed_into_the_terminal)
{
    /* With no sandbox there is no filter, so the new session and the pipes must hold alone. */
    static const enum box_tier tiers[] = {BOX_TIER_BEST, BOX_TIER_NONE};
    for (size_t i = 0; i < LENGTH_OF(tiers); i++) {
        SCOPED_FD int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        assert_int_equal(unlockpt(master), 0);
        SCOPED_FD int terminal = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
        const pid_t judge = fork();
        if (judge == 0)
            judge_on_terminal(terminal, SPEC("terminal inject", .tier = tiers[i]));
        int status;
        assert_int_equal(waitpid(judge, &status, 0), judge);
        assert_false(is_readable(terminal));
        assert_int_equal(status, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOX_TEST(files_outside_cannot_be_read_or_changed),
        BOX_TEST(a_mount_is_read_only),
        BOX_TEST(what_is_hidden_in_a_mount_cannot_be_read_under_any_name),
        BOX_TEST(the_systems_folders_can_have_hidden_parts),
        BOX_TEST(a_tcp_listener_cannot_be_reached),
        BOX_TEST(a_local_socket_cannot_be_reached_even_in_a_mount),
        BOX_TEST(abstract_and_datagram_sockets_cannot_be_reached),
        BOX_TEST(with_namespaces_local_sockets_work_inside_the_box_alone),
        BOX_TEST(only_the_standard_descriptors_survive),
        BOX_TEST(the_environment_is_fixed),
        BOX_TEST(the_command_is_not_root_and_cannot_reach_the_judge),
        BOX_TEST(other_interfaces_to_the_kernel_are_refused),
        BOX_TEST(calls_off_the_list_are_refused_by_name),
        BOX_TEST(no_namespace_can_be_made),
        BOX_TEST(a_newer_library_falls_back),
        BOX_TEST(a_probe_gets_an_error_and_nothing_else),
        BOX_TEST(the_processor_is_described_and_nothing_else_of_the_machine),
        BOX_TEST(a_lock_is_not_felt_outside),
        BOX_TEST(nothing_can_be_typed_into_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
