/*
 * The page has one thread, and wasi-libc has no pthread.h. No thread starts here, and so no lock is needed.
 */
#pragma once

#include <errno.h>

#define pthread_t int
#define pthread_mutex_t int
#define pthread_cond_t int
#define PTHREAD_MUTEX_INITIALIZER 0
#define PTHREAD_COND_INITIALIZER 0
#define pthread_once_t int
#define PTHREAD_ONCE_INIT 0

#define pthread_once(once, function) (*(once) ? (void)0 : (*(once) = 1, (function)()))
#define pthread_create(id, attributes, function, argument) ((void)(function), EAGAIN)
#define pthread_join(id, result) ((void)(id))
#define pthread_mutex_lock(mutex) ((void)(mutex))
#define pthread_mutex_unlock(mutex) ((void)(mutex))
#define pthread_cond_wait(condition, mutex) ((void)(condition))
#define pthread_cond_timedwait(condition, mutex, until) ((void)(condition))
#define pthread_cond_signal(condition) ((void)(condition))
#define pthread_cond_broadcast(condition) ((void)(condition))
