#include "sandbox/process/registers.h"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static bool transfer(int request, pid_t pid, long set, void *values, size_t size)
{
    return REGISTERS_KNOWN && syscall(SYS_ptrace, request, pid, set, &(struct iovec){values, size}) == 0;
}

bool registers_read(pid_t pid, struct registers *registers)
{
    return transfer(PTRACE_GETREGSET, pid, NT_PRSTATUS, registers, sizeof *registers);
}

/* The number -1 makes the kernel skip the present call, and never restart it. */
static bool write_outside_call(pid_t pid, struct registers *registers)
{
#if defined __x86_64__
    registers->values.orig_rax = -1;
#elif defined __aarch64__
    if (!transfer(PTRACE_SETREGSET, pid, NT_ARM_SYSTEM_CALL, &(int){-1}, sizeof(int)))
        return false;
#endif
    return transfer(PTRACE_SETREGSET, pid, NT_PRSTATUS, registers, sizeof *registers);
}

bool registers_return(pid_t pid, const struct registers *from, __attribute__((unused)) long result)
{
    struct registers registers = *from;
#if defined __x86_64__
    registers.values.rax = result;
#elif defined __aarch64__
    registers.values.regs[0] = result;
#endif
    return write_outside_call(pid, &registers);
}

bool registers_call(pid_t pid, const struct registers *from, __attribute__((unused)) long number,
                    __attribute__((unused)) const long arguments[3])
{
    struct registers registers = *from;
#if defined __x86_64__
    registers.values.rip -= 2; /* the size of the `syscall` instruction */
    registers.values.rax = number;
    registers.values.rdi = arguments[0];
    registers.values.rsi = arguments[1];
    registers.values.rdx = arguments[2];
#elif defined __aarch64__
    registers.values.pc -= 4; /* and of `svc` */
    registers.values.regs[8] = number;
    for (int i = 0; i < 3; i++)
        registers.values.regs[i] = arguments[i];
#endif
    return write_outside_call(pid, &registers);
}
