#include "base/thread.h"

#if !defined(_WIN32) && !defined(__wasi__)

#include <sched.h>
#include <signal.h>

void kerf_lock_init(kerf_lock *lock)
{
    pthread_mutex_init(&lock->mutex, NULL);
    for (int i = 0; i < KERF_CONDITIONS; i++) {
        pthread_cond_init(&lock->conditions[i], NULL);
    }
}

void kerf_lock_destroy(kerf_lock *lock)
{
    for (int i = 0; i < KERF_CONDITIONS; i++) {
        pthread_cond_destroy(&lock->conditions[i]);
    }
    pthread_mutex_destroy(&lock->mutex);
}

void kerf_lock_acquire(kerf_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void kerf_lock_release(kerf_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

void kerf_lock_wait(kerf_lock *lock, kerf_lock_condition condition)
{
    /* NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the caller loops */
    pthread_cond_wait(&lock->conditions[condition], &lock->mutex);
}

void kerf_lock_broadcast(kerf_lock *lock, kerf_lock_condition condition)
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

bool kerf_thread_start_without_signals(kerf_thread *thread, void (*run)(void *data), void *data)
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

static void call_hook(void *hook)
{
    ((kerf_thread_exit_hook *)hook)->ended();
}

void kerf_thread_exit_hook_create(kerf_thread_exit_hook *hook, void (*ended)(void))
{
    hook->ended = ended;
    pthread_key_create(&hook->key, call_hook);
}

void kerf_thread_exit_hook_attach(kerf_thread_exit_hook *hook)
{
    pthread_setspecific(hook->key, hook);
}

#endif
