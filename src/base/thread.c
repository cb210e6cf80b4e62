#include "base/thread.h"

#include <sched.h>

void kerf_lock_begin(kerf_lock *lock)
{
    pthread_mutex_init(&lock->mutex, NULL);
    for (int i = 0; i < KERF_CONDITIONS; i++) {
        pthread_cond_init(&lock->conditions[i], NULL);
    }
}

void kerf_lock_end(kerf_lock *lock)
{
    for (int i = 0; i < KERF_CONDITIONS; i++) {
        pthread_cond_destroy(&lock->conditions[i]);
    }
    pthread_mutex_destroy(&lock->mutex);
}

void kerf_lock_take(kerf_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void kerf_lock_leave(kerf_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

void kerf_lock_wait(kerf_lock *lock, kerf_condition condition)
{
    /* NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the caller loops */
    pthread_cond_wait(&lock->conditions[condition], &lock->mutex);
}

void kerf_lock_wake(kerf_lock *lock, kerf_condition condition)
{
    pthread_cond_broadcast(&lock->conditions[condition]);
}

static void *enter(void *argument)
{
    kerf_thread *thread = argument;
    thread->run(thread->data);
    return NULL;
}

bool kerf_thread_start(kerf_thread *thread, void (*run)(void *data), void *data)
{
    thread->run = run;
    thread->data = data;
    return pthread_create(&thread->handle, NULL, enter, thread) == 0;
}

void kerf_thread_join(kerf_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void kerf_thread_yield(void)
{
    sched_yield();
}
