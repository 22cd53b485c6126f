/* Compiles the rules of the seccomp filter, and prints the C source of the tables in filter.h. */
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
static const char for_building[] = "mknod mknodat sendmsg recvmsg getsockopt getpeername splice tee execveat "
                                   "signalfd4 timerfd_create timerfd_settime timerfd_gettime";

/* Namespaces confine these. Without them, seccomp_notify.c checks where each is aimed. */
static const char with_namespaces[] =
    "kill tkill tgkill chmod fchmod fchmodat truncate utime utimes utimensat";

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
    "pkey_alloc capget";

/* fallocate could take a disk's space faster than the watcher can look, and past RLIMIT_FSIZE. */
static const char unsupported[] =
    "fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr "
    "lsetxattr fsetxattr removexattr lremovexattr fremovexattr";

struct rules {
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

/*
 * seccomp_notify.c sees an overwrite that may be of a shared file, and O_RDONLY | O_TRUNC: old Landlock
 * allows it.
 */
static void add_opening(struct rules *rules, int call, unsigned flags, enum filter_files files)
{
    if (files != FILTER_FILES_WATCHED)
        add_when(rules, SCMP_ACT_ALLOW, call, flags, O_TRUNC, 0);
    if (files)
        return;
    add_when(rules, SCMP_ACT_ALLOW, call, flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_WRONLY);
    add_when(rules, SCMP_ACT_ALLOW, call, flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_RDWR);
}

static void add_by_argument(struct rules *rules)
{
    const uint32_t forbidden = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER |
                               CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT | CLONE_PTRACE;
    add_when(rules, SCMP_ACT_ALLOW, SCMP_SYS(clone), 0, forbidden, 0);
    ADD_VALUES(rules, SCMP_ACT_ALLOW, prlimit64, 0, 0);
    ADD_VALUES(rules, SCMP_ACT_ALLOW, prctl, 0, PR_SET_NAME, PR_GET_NAME);
    ADD_VALUES(rules, SCMP_ACT_ALLOW, ioctl, 1, TCGETS, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX);
    ADD_VALUES(rules, SCMP_ACT_ALLOW, fcntl, 1, F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL);
    ADD_VALUES(rules, SCMP_ACT_ERRNO(0), fcntl, 1, F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW);
    /* Pairs that stay connected to each other. A datagram socket could send to any address. */
    static const int pair_types[] = {SOCK_STREAM, SOCK_SEQPACKET};
    for (size_t i = 0; i < LENGTH_OF(pair_types); i++)
        add(rules, SCMP_ACT_ALLOW, SCMP_SYS(socketpair), 2,
            (struct scmp_arg_cmp[]){SCMP_A0(SCMP_CMP_EQ, AF_UNIX),
                                    SCMP_A1(SCMP_CMP_MASKED_EQ, 0xF, pair_types[i])});
    /* The C library asks a daemon for user names, and carries on if it cannot. */
    ADD_VALUES(rules, SCMP_ACT_ERRNO(EACCES), socket, 0, AF_UNIX);
}

static void add_all(struct rules *rules, bool building, bool namespaces, enum filter_files files)
{
    add_list(rules, SCMP_ACT_ALLOW, always);
    add_list(rules, SCMP_ACT_ALLOW, building ? for_building : "");
    add_list(rules, SCMP_ACT_ALLOW, namespaces ? with_namespaces : "");
    add_list(rules, SCMP_ACT_ALLOW, files ? "" : "creat");
    add_list(rules, SCMP_ACT_ERRNO(0), pretended);
    add_list(rules, SCMP_ACT_ERRNO(0), namespaces ? "" : pretended_with_landlock);
    add_list(rules, SCMP_ACT_ERRNO(ENOSYS), missing);
    add_list(rules, SCMP_ACT_ERRNO(ENOTSUP), unsupported);
    add_opening(rules, SCMP_SYS(open), 1, files);
    add_opening(rules, SCMP_SYS(openat), 2, files);
    add_by_argument(rules);
}

static int print_code(scmp_filter_ctx context)
{
    struct sock_filter code[BPF_MAXINSNS];
    const int file = memfd_create("filter", 0);
    const int trouble = file < 0 ? -errno : seccomp_export_bpf(context, file);
    const ssize_t size = trouble ? 0 : pread(file, code, sizeof code, 0);
    close(file);
    if (size <= 0)
        return trouble ?: -EIO;
    printf("    {%zu, (struct sock_filter[]){\n", size / sizeof *code);
    for (size_t i = 0; i < size / sizeof *code; i++)
        printf("        {%u, %u, %u, %u},\n", code[i].code, code[i].jt, code[i].jf, code[i].k);
    printf("    }},\n");
    return 0;
}

static int print_filter(bool building, bool namespaces, enum filter_files files)
{
    struct rules rules = {.context = seccomp_init(SCMP_ACT_NOTIFY)};
    if (!rules.context)
        return -ENOSYS;
    rules.trouble = seccomp_attr_set(rules.context, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_NOTIFY);
    add_all(&rules, building, namespaces, files);
    printf("    [%d][%d][%d] =\n", building, namespaces, files);
    const int trouble = rules.trouble ?: print_code(rules.context);
    seccomp_release(rules.context);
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

int main(void)
{
    const uint32_t native = seccomp_arch_native();
    /* The machine that builds need not be able to load the filters. Level 5 has notifications. */
    int trouble = seccomp_api_set(5);
    printf("#include \"sandbox/isolation/filter.h\"\n\nconst uint32_t filter_native_arch = %#x;\n\n", native);
    printf("const struct sock_fprog filter_variants[2][2][FILTER_FILES_COUNT] = {\n");
    for (unsigned variant = 0; variant < 4 * FILTER_FILES_COUNT && !trouble; variant++)
        trouble = print_filter(variant & 1, variant & 2, variant / 4);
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
