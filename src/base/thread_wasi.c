/* WASI has one thread. No other can start, so no lock is ever contended or waited on. */
#include "base/thread.h"

#ifdef __wasi__

#include <stdlib.h>

void kerf_lock_init(kerf_lock *lock)
{
    (void)lock;
}

void kerf_lock_destroy(kerf_lock *lock)
{
    (void)lock;
}

void kerf_lock_acquire(kerf_lock *lock)
{
    (void)lock;
}

void kerf_lock_release(kerf_lock *lock)
{
    (void)lock;
}

void kerf_lock_broadcast(kerf_lock *lock, kerf_lock_condition condition)
{
    (void)lock;
    (void)condition;
}

void kerf_lock_wait(kerf_lock *lock, kerf_lock_condition condition)
{
    kerf_lock_broadcast(lock, condition);
    abort(); /* nothing could end the wait */
}

void kerf_once(kerf_once_flag *flag, void (*run)(void))
{
    if (!*flag) {
        *flag = (void *)flag;
        run();
    }
}

bool kerf_thread_start(kerf_thread *thread, void (*run)(void *data), void *data)
{
    *thread = (kerf_thread){.run = run, .data = data};
    return false;
}

void kerf_thread_join(kerf_thread *thread)
{
    (void)thread;
}

void kerf_thread_yield(void)
{
}

#endif
