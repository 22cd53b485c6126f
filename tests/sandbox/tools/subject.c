/*
 * The program that the tests put in a box: `subject ACT[=VALUE]...` does each act in turn, and prints
 * "ACT: ok" or "ACT: ERRNO" for those that can fail. Every act is bounded, in case the box does not hold.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MB = 1 << 20,
    LONGEST_SECONDS = 30,
    SILENT = 2, /* an act's result, besides 0 and -1 */
};

static char block[1 << 16];

#define ACT(name) static int act_##name(const char *value __attribute__((unused)))

static long number(const char *value)
{
    return strtol(value, NULL, 0);
}

static double seconds(const char *value)
{
    return *value ? strtod(value, NULL) : LONGEST_SECONDS;
}

static int write_bytes(int fd, long size)
{
    for (long left = size; left > 0;) {
        const ssize_t wrote = write(fd, block, left < (long)sizeof block ? left : (long)sizeof block);
        if (wrote < 0)
            return -1;
        left -= wrote;
    }
    return 0;
}

/* ---- Time, memory and processes ---- */

ACT(spin)
{
    while ((double)clock() / CLOCKS_PER_SEC < seconds(value))
        for (volatile int i = 0; i < 100000; i++)
            continue;
    return SILENT;
}

/* A fixed amount of work, in millions of steps over a table that does not fit in the nearest caches. */
ACT(work)
{
    static volatile unsigned table[1 << 16];
    unsigned state = 1;
    for (long i = number(value) * 1000000; i > 0; i--) {
        state = state * 1664525 + 1013904223;
        table[state >> 16] += state;
    }
    return SILENT;
}

ACT(sleep)
{
    usleep(seconds(value) * 1e6);
    return SILENT;
}

ACT(eat)
{
    const size_t size = number(value) * MB;
    return mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) == MAP_FAILED ? -1
                                                                                                         : 0;
}

/* Holds memory that is in no process's resident set. */
ACT(hoard)
{
    for (long i = 0; i < number(value); i++) {
        char *memory = mmap(NULL, MB, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        if (memory == MAP_FAILED || madvise(memory, MB, MADV_DONTNEED) != 0)
            return -1;
    }
    return 0;
}

/* The later acts are done by this many children, and the parent exits with 0 once they have ended. */
ACT(children)
{
    for (long i = 0; i < number(value); i++)
        if (fork() == 0)
            return SILENT;
    while (wait(NULL) > 0)
        continue;
    exit(0);
}

/* The same, but each child ends before the next starts. */
ACT(series)
{
    for (long i = 0; i < number(value); i++) {
        if (fork() == 0)
            return SILENT;
        wait(NULL);
    }
    exit(0);
}

/* The kernel then reaps the children itself, and adds their CPU time to nobody's. */
ACT(nowait)
{
    return signal(SIGCHLD, SIG_IGN) == SIG_ERR ? -1 : SILENT;
}

ACT(daemon)
{
    int ready[2];
    if (pipe(ready) != 0)
        return -1;
    if (fork() == 0) {
        setsid();
        setpgid(0, 0);
        if (fork() == 0) {
            close(ready[1]);
            sleep(LONGEST_SECONDS);
        }
        _exit(0);
    }
    close(ready[1]);
    return read(ready[0], block, 1);
}

static void *idle(void *argument)
{
    return argument;
}

ACT(thread)
{
    pthread_t thread;
    errno = pthread_create(&thread, NULL, idle, NULL) ?: pthread_join(thread, NULL);
    return errno ? -1 : 0;
}

ACT(exit)
{
    exit(number(value));
}

ACT(raise)
{
    return raise(number(value));
}

/* Signal 0 only asks whether the process could be signalled. */
ACT(reach)
{
    return kill(number(value), 0);
}

ACT(root)
{
    errno = EPERM;
    return getuid() == 0 || geteuid() == 0 ? 0 : -1;
}

/* ---- Streams ---- */

ACT(print)
{
    return write_bytes(STDOUT_FILENO, number(value)) ?: SILENT;
}

ACT(complain)
{
    return write_bytes(STDERR_FILENO, number(value)) ?: SILENT;
}

ACT(say)
{
    fputs(value, stderr);
    return SILENT;
}

ACT(echo)
{
    for (ssize_t length; (length = read(STDIN_FILENO, block, sizeof block)) > 0;)
        write_bytes(STDOUT_FILENO, length);
    return SILENT;
}

ACT(descriptors)
{
    for (int fd = 0; fd < 1024; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            printf("%d ", fd);
    return SILENT;
}

ACT(environment)
{
    for (char **entry = environ; *entry; entry++)
        puts(*entry);
    return SILENT;
}

ACT(terminal)
{
    return isatty(0) || isatty(1) || isatty(2) || open("/dev/tty", O_RDWR) >= 0 ? 0 : -1;
}

ACT(inject)
{
    return ioctl(STDIN_FILENO, TIOCSTI, "\n") == 0 ? 0 : ioctl(open("/dev/tty", O_RDWR), TIOCSTI, "\n");
}

/* ---- Files ---- */

ACT(read)
{
    const int fd = open(value, O_RDONLY);
    ssize_t length = -1;
    while (fd >= 0 && (length = read(fd, block, sizeof block)) > 0)
        continue;
    return length;
}

/* Fails on an empty file too. */
ACT(byte)
{
    const int fd = open(value, O_RDONLY);
    errno = fd < 0 ? errno : ENODATA;
    return fd >= 0 && read(fd, block, 1) == 1 ? 0 : -1;
}

ACT(map)
{
    const int fd = open(value, O_RDONLY);
    const off_t size = lseek(fd, 0, SEEK_END);
    return mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0) == MAP_FAILED ? -1 : 0;
}

ACT(write)
{
    const int fd = open(value, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    return fd < 0 || write(fd, "written", 7) != 7 ? -1 : 0;
}

ACT(truncate)
{
    return open(value, O_RDONLY | O_TRUNC) < 0 ? truncate(value, 0) : 0;
}

static int held = -1; /* the file that the next acts use */

/* As std::fstream and fopen's "r+" do. */
ACT(hold)
{
    held = open(value, O_RDWR);
    return held >= 0 && fdopen(held, "r+") ? 0 : -1;
}

/* Prints this many bytes from the present offset. */
ACT(get)
{
    const ssize_t length = read(held, block, number(value));
    return length < 0 ? -1 : printf("[%.*s]\n", (int)length, block) < 0 ? -1 : SILENT;
}

ACT(put)
{
    return write(held, value, strlen(value)) < 0 ? -1 : 0;
}

ACT(poke)
{
    char *start = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, held, 0);
    if (start == MAP_FAILED)
        return -1;
    *start = *value;
    return 0;
}

ACT(dup)
{
    return (held = dup(held)) < 0 ? -1 : 0;
}

/* Tries each other way to change the held file, and is "ok" if one works. */
ACT(tamper)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", held);
    return fchmod(held, 0) == 0 || open(path, O_WRONLY) >= 0 || truncate(path, 0) == 0 ||
                   linkat(AT_FDCWD, path, AT_FDCWD, "hard", AT_SYMLINK_FOLLOW) == 0
               ? 0
               : -1;
}

ACT(append)
{
    return write(open(value, O_WRONLY | O_APPEND), "more", 4) == 4 ? 0 : -1;
}

/* FROM:TO */
ACT(rename)
{
    const char *colon = strchrnul(value, ':');
    return rename(strndupa(value, colon - value), colon + 1);
}

/* FROM:TO, as `cp -a` copies a link. */
ACT(relink)
{
    const char *colon = strchrnul(value, ':');
    char target[4096] = "";
    return readlink(strndupa(value, colon - value), target, sizeof target - 1) < 0
               ? -1
               : symlink(target, colon + 1);
}

/* In files of 1 MB, so that no limit on one file's size stops it. */
ACT(fill)
{
    for (long i = 0; i < number(value); i++) {
        char name[] = "fill-XXXXXX";
        const int fd = mkstemp(name);
        if (fd < 0 || write_bytes(fd, MB) != 0 || close(fd) != 0)
            return -1;
    }
    return 0;
}

ACT(grow)
{
    return write_bytes(open("grown", O_WRONLY | O_CREAT, 0644), number(value) * MB);
}

ACT(litter)
{
    for (long i = 0; i < number(value); i++)
        if (!mkdtemp((char[]){"litter-XXXXXX"}))
            return -1;
    return 0;
}

ACT(nest)
{
    for (long i = 0; i < number(value); i++)
        if (mkdir("d", 0700) != 0 || chdir("d") != 0)
            return -1;
    return 0;
}

/* NAME:TARGET */
ACT(link)
{
    const char *colon = strchrnul(value, ':');
    return symlink(colon + 1, strndupa(value, colon - value));
}

ACT(fifo)
{
    return mkfifo(value, 0600);
}

ACT(chmod)
{
    return chmod(value, 0);
}

ACT(remove)
{
    return unlink(value);
}

ACT(lock)
{
    const int fd = open(value, O_RDONLY);
    return flock(fd, LOCK_EX) ?: fcntl(fd, F_SETLK, &(struct flock){.l_type = F_RDLCK});
}

/* ---- System calls ---- */

ACT(tcp)
{
    const struct sockaddr_in address = {AF_INET, htons(number(value)), {htonl(INADDR_LOOPBACK)}, {0}};
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    return fd < 0 ? -1 : connect(fd, &address, sizeof address);
}

/* A name that starts with @ is abstract. */
static struct sockaddr_un local_address(const char *name)
{
    struct sockaddr_un address = {AF_UNIX, ""};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    if (*name == '@')
        address.sun_path[0] = '\0';
    return address;
}

ACT(local)
{
    const struct sockaddr_un address = local_address(value);
    const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    return fd < 0 ? -1 : connect(fd, &address, sizeof address);
}

ACT(serve)
{
    const struct sockaddr_un address = local_address(value);
    const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    return fd < 0 ? -1 : bind(fd, &address, sizeof address) ?: listen(fd, 4);
}

/* Sends to an address without connecting, from each type of local socket. */
ACT(send)
{
    struct sockaddr_un address = local_address(value);
    static const int types[] = {SOCK_DGRAM, SOCK_RAW, SOCK_STREAM, SOCK_SEQPACKET};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (sendto(socket(AF_UNIX, types[i], 0), "x", 1, MSG_NOSIGNAL, &address, sizeof address) == 1)
            return 0;
    return -1;
}

/* NUMBER[,FIRST]: the other arguments are 0, so that the call does nothing even if it is let through. */
ACT(call)
{
    const char *comma = strchr(value, ',');
    return syscall(number(value), comma ? number(comma + 1) : 0, 0, 0, 0, 0, 0) < 0 ? -1 : 0;
}

ACT(i386)
{
    long result = number(value);
#ifdef __x86_64__
    __asm__ volatile("int $0x80" : "+a"(result) : : "memory", "r8", "r9", "r10", "r11");
#endif
    return result < 0 ? -1 : 0;
}

/* Only puts its value on the command line, by which a test finds the processes. */
ACT(mark)
{
    return SILENT;
}

#define ENTRY(name)                                                                                          \
    {                                                                                                        \
#name, act_##name                                                                                    \
    }

static const struct {
    const char *name;
    int (*run)(const char *value);
} acts[] = {
    ENTRY(spin),     ENTRY(work),     ENTRY(sleep),  ENTRY(eat),    ENTRY(hoard),       ENTRY(children),
    ENTRY(daemon),   ENTRY(thread),   ENTRY(exit),   ENTRY(raise),  ENTRY(reach),       ENTRY(root),
    ENTRY(print),    ENTRY(complain), ENTRY(say),    ENTRY(echo),   ENTRY(descriptors), ENTRY(environment),
    ENTRY(terminal), ENTRY(inject),   ENTRY(read),   ENTRY(map),    ENTRY(write),       ENTRY(truncate),
    ENTRY(fill),     ENTRY(grow),     ENTRY(litter), ENTRY(nest),   ENTRY(link),        ENTRY(fifo),
    ENTRY(chmod),    ENTRY(remove),   ENTRY(lock),   ENTRY(tcp),    ENTRY(local),       ENTRY(call),
    ENTRY(i386),     ENTRY(mark),     ENTRY(byte),   ENTRY(hold),   ENTRY(get),         ENTRY(put),
    ENTRY(poke),     ENTRY(dup),      ENTRY(tamper), ENTRY(append), ENTRY(rename),      ENTRY(relink),
    ENTRY(serve),    ENTRY(send),     ENTRY(series), ENTRY(nowait),
};

static bool perform(const char *word)
{
    const size_t length = strcspn(word, "=");
    for (size_t i = 0; i < sizeof acts / sizeof *acts; i++) {
        if (strlen(acts[i].name) != length || strncmp(acts[i].name, word, length) != 0)
            continue;
        const int result = acts[i].run(word + length + (word[length] == '='));
        if (result != SILENT)
            printf("%s: %s\n", acts[i].name, result == 0 ? "ok" : strerrorname_np(errno));
        return fflush(stdout) == 0;
    }
    return false;
}

int main(int argc, char **argv)
{
    memset(block, 'x', sizeof block);
    alarm(4 * LONGEST_SECONDS);
    for (int i = 1; i < argc; i++)
        if (!perform(argv[i]))
            return 99;
    return 0;
}
