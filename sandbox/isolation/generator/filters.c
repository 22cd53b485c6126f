/*
 * Compiles the rules of the seccomp filter, and prints the C source of the tables in filter.h.
 *
 * A filter finds a call's number by binary search. The kernel tries every number when it loads a filter, so
 * that halves the time to load it. With --linear the search is linear, for the test that compares the two.
 */
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "sandbox/isolation/filter.h"
#include "sandbox/process/system.h"

/* Calls are named in lists. A name that this processor or libseccomp lacks is passed over. */

static const char always[] =
    /* descriptors */
    "read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range dup "
    "dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fadvise64 readahead sendfile copy_file_range poll "
    "ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd eventfd2 "
    "sendto recvfrom getsockname shutdown "
    /* paths */
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat "
    "getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat "
    "renameat2 link linkat symlink symlinkat umask "
    /* memory */
    "brk mmap munmap mremap mprotect madvise msync mincore membarrier "
    /* processes and threads */
    "fork vfork execve exit exit_group wait4 waitid futex set_tid_address set_robust_list rseq arch_prctl "
    "sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max "
    "sched_get_priority_min getpriority getrlimit setrlimit getrusage getcpu getpid getppid gettid "
    "getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid getgroups "
    /* signals and time */
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack "
    "pause restart_syscall alarm getitimer setitimer timer_create timer_settime timer_gettime "
    "timer_delete nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times "
    /* the machine */
    "uname sysinfo getrandom";

/* Job servers, and the event loops of CMake and Cargo. */
static const char for_building[] =
    "mknod mknodat splice tee execveat signalfd4 timerfd_create timerfd_settime timerfd_gettime";
static const char missing_for_running[] = "splice tee signalfd4 timerfd_create";

/* For builds, and with namespaces for the local sockets of Python's fork server too. */
static const char socket_messages[] = "sendmsg recvmsg getsockopt getpeername";

/* Namespaces confine these. Without them, seccomp_notify.c checks where each is aimed. */
static const char aimed[] = "kill tkill tgkill chmod fchmod fchmodat";

/* A local socket gets its name in the box's own root or network. sockets.c checks `connect`. */
static const char with_namespaces[] = "utime utimes utimensat bind listen accept accept4";

/*
 * These do nothing and succeed. Locks on shared files would let boxes talk or block each other,
 * and one process group is what lets a box be killed with one call. make and the shells set their
 * user to what it is already.
 */
static const char pretended[] =
    "flock setsid setpgid chown fchown lchown fchownat setuid setgid setreuid setregid "
    "setresuid setresgid setpriority sched_setaffinity mlock mlockall munlock "
    "munlockall sync syncfs";
static const char pretended_with_landlock[] = "utime utimes utimensat";

/* Libraries try these, and do without. The filter cannot see the arguments of clone3 and openat2. */
static const char missing[] =
    "clone3 openat2 memfd_create pidfd_open epoll_pwait2 futex_waitv get_mempolicy "
    "set_mempolicy mbind sched_getattr sched_setscheduler inotify_init inotify_init1 "
    "pkey_alloc capget io_uring_setup shmget semget msgget io_setup mlock2 move_pages "
    "sched_setattr sched_setparam sched_rr_get_interval ioprio_get ioprio_set personality";

/* fallocate could take a disk's space faster than the watcher can look, and past RLIMIT_FSIZE. */
static const char unsupported[] =
    "fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr "
    "lsetxattr fsetxattr removexattr lremovexattr fremovexattr";

/* The answers to what no rule allows of these calls. libseccomp has only one default for all calls. */
static const struct {
    int call, error;
} otherwise[] = {
    {SCMP_SYS(ioctl), ENOTTY},           {SCMP_SYS(fcntl), EINVAL},   {SCMP_SYS(prctl), EINVAL},
    {SCMP_SYS(prlimit64), EPERM},        {SCMP_SYS(truncate), EPERM}, {SCMP_SYS(getsockopt), ENOPROTOOPT},
    {SCMP_SYS(setsockopt), ENOPROTOOPT},
};

enum {
    LAST_KNOWN_CALL = 450, /* in Linux 6.1; numbers from 424 on are the same on every processor */
    BINARY_TREE = 2,       /* a value of SCMP_FLTATR_CTL_OPTIMIZE */
};

#define UNSETTLED SCMP_ACT_TRAP /* libseccomp's default, which becomes a jump to the epilogue */

struct rules {
    bool building, namespaces, traced, linear;
    enum filter_files files;
    uint32_t ask; /* the action that passes a call to the watcher */
    scmp_filter_ctx context;
    int trouble; /* the first error, as a negative errno */
};

static void add(struct rules *rules, uint32_t action, int call, unsigned count,
                const struct scmp_arg_cmp *tests)
{
    if (call >= 0 && !rules->trouble)
        rules->trouble = seccomp_rule_add_array(rules->context, action, call, count, tests);
}

static void add_list(struct rules *rules, uint32_t action, const char *names)
{
    for (; *names; names += strspn(names, " ")) {
        char name[32] = {0};
        const size_t length = strcspn(names, " ");
        memcpy(name, names, length);
        add(rules, action, seccomp_syscall_resolve_name(name), 0, NULL);
        names += length;
    }
}

static void add_when(struct rules *rules, uint32_t action, int call, unsigned argument, uint32_t mask,
                     uint32_t value)
{
    add(rules, action, call, 1, &SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value));
}

#define ADD_VALUES(rules, action, call, argument, ...)                                                       \
    do {                                                                                                     \
        static const uint32_t values_[] = {__VA_ARGS__};                                                     \
        for (size_t i_ = 0; i_ < LENGTH_OF(values_); i_++)                                                   \
            add_when(rules, action, SCMP_SYS(call), argument, UINT32_MAX, values_[i_]);                      \
    } while (0)

static bool watcher_sees_open(enum filter_files files, uint32_t flags)
{
    if (files == FILTER_FILES_PLAIN)
        return flags == (O_TRUNC | O_RDONLY) || flags == (O_TRUNC | O_ACCMODE);
    return files == FILTER_FILES_WATCHED || flags != O_RDONLY;
}

static void add_opening(struct rules *rules, int call, unsigned argument)
{
    for (uint32_t flags = 0; flags <= (O_TRUNC | O_ACCMODE); flags++)
        if (!(flags & ~(O_TRUNC | O_ACCMODE)))
            add_when(rules, watcher_sees_open(rules->files, flags) ? rules->ask : SCMP_ACT_ALLOW, call,
                     argument, O_TRUNC | O_ACCMODE, flags);
}

static void add_sockets(struct rules *rules)
{
    enum {
        TYPE_MASK = 0xF
    };
    for (int type = 0; type <= TYPE_MASK; type++) {
        /* These talk only to what they are connected to. A datagram socket could send to any address. */
        const bool connected = type == SOCK_STREAM || type == SOCK_SEQPACKET;
        const struct scmp_arg_cmp local[] = {SCMP_A0(SCMP_CMP_MASKED_EQ, UINT32_MAX, AF_UNIX),
                                             SCMP_A1(SCMP_CMP_MASKED_EQ, TYPE_MASK, type)};
        if (connected)
            add(rules, SCMP_ACT_ALLOW, SCMP_SYS(socketpair), 2, local);
        /* The C library asks a daemon for user names, and carries on if it cannot. */
        add(rules, connected && rules->namespaces ? SCMP_ACT_ALLOW : SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket),
            2, local);
    }
    /* Libraries open these to learn what the machine has, and many machines have no IPv6. */
    ADD_VALUES(rules, SCMP_ACT_ERRNO(EAFNOSUPPORT), socket, 0, AF_INET6, AF_NETLINK);
    ADD_VALUES(rules, rules->ask, socket, 0, AF_INET);
    add_list(rules, rules->ask, rules->namespaces ? "connect" : "");
    add_list(rules, SCMP_ACT_ALLOW, rules->building || rules->namespaces ? socket_messages : "");
}

static void add_by_argument(struct rules *rules)
{
    const uint32_t forbidden = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER |
                               CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT | CLONE_PTRACE |
                               (rules->traced ? CLONE_UNTRACED : 0);
    add_when(rules, SCMP_ACT_ALLOW, SCMP_SYS(clone), 0, forbidden, 0);
    ADD_VALUES(rules, SCMP_ACT_ALLOW, prlimit64, 0, 0);
    ADD_VALUES(rules, SCMP_ACT_ALLOW, prctl, 0, PR_SET_NAME, PR_GET_NAME);
    ADD_VALUES(rules, SCMP_ACT_ALLOW, ioctl, 1, TCGETS, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX);
    ADD_VALUES(rules, SCMP_ACT_ALLOW, fcntl, 1, F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL);
    ADD_VALUES(rules, SCMP_ACT_ERRNO(0), fcntl, 1, F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW);
}

static void add_all(struct rules *rules)
{
    const bool namespaces = rules->namespaces;
    const uint32_t unless_shared = rules->files == FILTER_FILES_PLAIN ? SCMP_ACT_ALLOW : rules->ask;
    add_list(rules, SCMP_ACT_ALLOW, always);
    add_list(rules, SCMP_ACT_ALLOW, rules->building ? for_building : "");
    add_list(rules, SCMP_ACT_ALLOW, namespaces ? with_namespaces : "");
    add_list(rules, namespaces ? SCMP_ACT_ALLOW : rules->ask, aimed);
    add_list(rules, unless_shared, namespaces ? "creat truncate" : "creat");
    add_list(rules, SCMP_ACT_ERRNO(0), pretended);
    add_list(rules, SCMP_ACT_ERRNO(0), namespaces ? "" : pretended_with_landlock);
    add_list(rules, SCMP_ACT_ERRNO(ENOSYS), missing);
    add_list(rules, SCMP_ACT_ERRNO(ENOSYS), rules->building ? "" : missing_for_running);
    add_list(rules, SCMP_ACT_ERRNO(ENOTSUP), unsupported);
    add_opening(rules, SCMP_SYS(open), 1);
    add_opening(rules, SCMP_SYS(openat), 2);
    add_sockets(rules);
    add_by_argument(rules);
}

/* ---- A filter is a prologue, libseccomp's code and an epilogue ---- */

struct program {
    struct sock_filter code[BPF_MAXINSNS];
    size_t length;
};

static void emit(struct program *program, uint16_t code, uint32_t value, uint8_t skip_if_true,
                 uint8_t skip_if_false)
{
    program->code[program->length++] = (struct sock_filter){code, skip_if_true, skip_if_false, value};
}

static void emit_load(struct program *program, size_t offset)
{
    emit(program, BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
}

/* Three instructions, which skip `skip` more unless the 32 bits at `offset`, under `mask`, are `value`. */
static void emit_test(struct program *program, size_t offset, uint32_t mask, uint32_t value, uint8_t skip)
{
    emit_load(program, offset);
    emit(program, BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
    emit(program, BPF_JMP | BPF_JEQ | BPF_K, value, 0, skip);
}

static void emit_return(struct program *program, uint32_t action)
{
    emit(program, BPF_RET | BPF_K, action, 0, 0);
}

static size_t low_half(unsigned argument)
{
    return offsetof(struct seccomp_data, args) + 8 * argument + (BYTE_ORDER == BIG_ENDIAN ? 4 : 0);
}

/* Passes on the uses of loans, as exceptions to the rules that allow those calls. */
static void emit_prologue(struct program *program, const struct rules *rules)
{
    for (size_t i = 0; rules->files != FILTER_FILES_PLAIN && i < LENGTH_OF(filter_loan_uses); i++) {
        const struct filter_loan_use *use = &filter_loan_uses[i];
        emit_test(program, offsetof(struct seccomp_data, nr), UINT32_MAX, use->call, 10);
        emit_test(program, offsetof(struct seccomp_data, arch), UINT32_MAX, seccomp_arch_native(), 7);
        emit_test(program, low_half(use->descriptor), -FILTER_LOAN_COUNT, FILTER_FIRST_LOAN, 4);
        emit_test(program, low_half(use->other), use->mask, use->value, 1);
        emit_return(program, rules->ask);
    }
}

/* Another filter's listener can let a traced call through, but not a trapped one. */
static void emit_epilogue(struct program *program, const struct rules *rules)
{
    const uint32_t refuse = rules->traced ? SCMP_ACT_TRAP : SCMP_ACT_NOTIFY;
    emit_load(program, offsetof(struct seccomp_data, arch));
    emit(program, BPF_JMP | BPF_JEQ | BPF_K, seccomp_arch_native(), 1, 0);
    emit_return(program, refuse);
    emit_load(program, offsetof(struct seccomp_data, nr));
    for (size_t i = 0; i < LENGTH_OF(otherwise); i++) {
        emit(program, BPF_JMP | BPF_JEQ | BPF_K, otherwise[i].call, 0, 1);
        emit_return(program, SCMP_ACT_ERRNO(otherwise[i].error));
    }
    /* A C library that tries a call newer than the filter falls back as it would on an older kernel. */
    emit(program, BPF_JMP | BPF_JGE | BPF_K, FILTER_X32_BIT, 2, 0);
    emit(program, BPF_JMP | BPF_JGT | BPF_K, LAST_KNOWN_CALL, 0, 1);
    emit_return(program, SCMP_ACT_ERRNO(ENOSYS));
    emit_return(program, refuse);
}

static int emit_rules(struct program *program, scmp_filter_ctx context)
{
    struct sock_filter *code = program->code + program->length;
    const int file = memfd_create("filter", 0);
    const int trouble = file < 0 ? -errno : seccomp_export_bpf(context, file);
    const size_t room = sizeof program->code / 2;
    const ssize_t size = trouble ? 0 : pread(file, code, room, 0);
    close(file);
    if (size <= 0 || (size_t)size == room)
        return trouble ?: -EIO;
    const size_t count = size / sizeof *code;
    for (size_t i = 0; i < count; i++)
        if (code[i].code == (BPF_RET | BPF_K) && code[i].k == UNSETTLED)
            code[i] = (struct sock_filter){BPF_JMP | BPF_JA, 0, 0, count - i - 1};
    program->length += count;
    return 0;
}

static int print_filter(struct rules rules)
{
    rules.ask = rules.traced ? SCMP_ACT_TRACE(0) : SCMP_ACT_NOTIFY;
    if (!(rules.context = seccomp_init(UNSETTLED)))
        return -ENOSYS;
    rules.trouble = seccomp_attr_set(rules.context, SCMP_FLTATR_ACT_BADARCH, UNSETTLED);
    if (!rules.linear && !rules.trouble)
        rules.trouble = seccomp_attr_set(rules.context, SCMP_FLTATR_CTL_OPTIMIZE, BINARY_TREE);
    add_all(&rules);
    struct program program = {.length = 0};
    emit_prologue(&program, &rules);
    const int trouble = rules.trouble ?: emit_rules(&program, rules.context);
    emit_epilogue(&program, &rules);
    seccomp_release(rules.context);
    printf("    [%d][%d][%d][%d] = {%zu, (struct sock_filter[]){\n", rules.building, rules.namespaces,
           rules.traced, rules.files, program.length);
    for (const struct sock_filter *at = program.code; at < program.code + program.length; at++)
        printf("        {%u, %u, %u, %u},\n", at->code, at->jt, at->jf, at->k);
    printf("    }},\n");
    return trouble;
}

static void print_names(enum filter_abi abi, uint32_t arch, int first_number)
{
    for (int i = 0; i < FILTER_NUMBER_LIMIT; i++) {
        char *name = seccomp_syscall_resolve_num_arch(arch, first_number + i);
        if (name)
            printf("    [%d][%d] = \"%.*s\",\n", abi, i, FILTER_NAME_SIZE - 1, name);
        free(name);
    }
}

int main(int argc, char **argv)
{
    const bool linear = argc > 1 && strcmp(argv[1], "--linear") == 0;
    const uint32_t native = seccomp_arch_native();
    /* The machine that builds need not be able to load the filters. Level 5 has notifications. */
    int trouble = seccomp_api_set(5);
    printf("#include \"sandbox/isolation/filter.h\"\n\nconst uint32_t filter_native_arch = %#x;\n\n", native);
    printf("const struct sock_fprog filter_variants[2][2][2][FILTER_FILES_COUNT] = {\n");
    for (unsigned variant = 0; variant < 8 * FILTER_FILES_COUNT && !trouble; variant++)
        trouble = print_filter((struct rules){.building = variant & 1,
                                              .namespaces = variant & 2,
                                              .traced = variant & 4,
                                              .linear = linear,
                                              .files = variant / 8});
    printf(
        "};\n\nconst char filter_call_names[FILTER_ABI_COUNT][FILTER_NUMBER_LIMIT][FILTER_NAME_SIZE] = {\n");
    print_names(FILTER_ABI_NATIVE, native, 0);
    print_names(FILTER_ABI_32_BIT, native == SCMP_ARCH_AARCH64 ? SCMP_ARCH_ARM : SCMP_ARCH_X86, 0);
    print_names(FILTER_ABI_X32, SCMP_ARCH_X32, FILTER_X32_BIT);
    printf("};\n");
    if (trouble)
        fprintf(stderr, "cannot compile the seccomp filter, which needs libseccomp 2.5: %s\n",
                strerror(-trouble));
    return trouble || fflush(stdout) != 0;
}
