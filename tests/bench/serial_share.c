/*
 * serial_share RULES LOG validates on two threads, and prints the share of its CPU time that came before the
 * second thread started or after it ended. Unlike elapsed times, that is the same on a busy machine.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

#include "validator/validate/validate.h"

static double started, ended;

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    started = cpu_seconds();
    return REAL(pthread_create)(thread, attributes, run, argument);
}

int pthread_join(pthread_t thread, void **result)
{
    const int status = REAL(pthread_join)(thread, result);
    ended = cpu_seconds();
    return status;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

int main(int argc, char **argv)
{
    struct error error = {.message = "usage: serial_share RULES LOG"};
    const struct rule_spec *spec = argc == 3 ? rules_find_builtin(argv[1], &error) : NULL;
    AUTO_FREE struct rules *rules = spec ? rules_new(spec, &error) : NULL;
    AUTO(validation_free) struct validation result = {0};
    const struct validate_options options = {.rules = rules, .threads = 2};
    if (!rules || !validate_log(open(argv[2], O_RDONLY | O_CLOEXEC), &options, &result, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%f\n", 1 - (ended - started) / cpu_seconds());
    return 0;
}
