#include "base/thread.h"

#ifndef _WIN32

#include <sched.h>
#include <signal.h>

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

void kerf_once(kerf_once_flag *flag, void (*run)(void))
{
    pthread_once(flag, run);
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

bool kerf_thread_start_deaf(kerf_thread *thread, void (*run)(void *data), void *data)
{
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    bool has_started = kerf_thread_start(thread, run, data);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return has_started;
}

void kerf_thread_join(kerf_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void kerf_thread_yield(void)
{
    sched_yield();
}

static void tell_watch(void *watch)
{
    ((kerf_thread_watch *)watch)->ended();
}

void kerf_thread_watch_begin(kerf_thread_watch *watch, void (*ended)(void))
{
    watch->ended = ended;
    pthread_key_create(&watch->key, tell_watch);
}

void kerf_thread_watch_join(kerf_thread_watch *watch)
{
    pthread_setspecific(watch->key, watch);
}

#endif
