#include "base/thread.h"

#ifdef _WIN32

#include <process.h>
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(void *) && sizeof(CONDITION_VARIABLE) == sizeof(void *) &&
                   sizeof(INIT_ONCE) == sizeof(void *),
               "thread.h holds each as a pointer");

void kerf_lock_init(kerf_lock *lock)
{
    InitializeSRWLock((SRWLOCK *)&lock->mutex);
    for (int i = 0; i < KERF_CONDITIONS; i++) {
        InitializeConditionVariable((CONDITION_VARIABLE *)&lock->conditions[i]);
    }
}

/* Windows holds nothing for either kind. */
void kerf_lock_destroy(kerf_lock *lock)
{
    (void)lock;
}

void kerf_lock_acquire(kerf_lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)&lock->mutex);
}

void kerf_lock_release(kerf_lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&lock->mutex);
}

void kerf_lock_wait(kerf_lock *lock, kerf_lock_condition condition)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&lock->conditions[condition],
                              (SRWLOCK *)&lock->mutex, INFINITE, 0);
}

void kerf_lock_broadcast(kerf_lock *lock, kerf_lock_condition condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)&lock->conditions[condition]);
}

void kerf_once(kerf_once_flag *flag, void (*run)(void))
{
    BOOL is_first = FALSE;
    if (InitOnceBeginInitialize((INIT_ONCE *)flag, 0, &is_first, NULL) && is_first) {
        run();
        InitOnceComplete((INIT_ONCE *)flag, 0, NULL);
    }
}

static unsigned __stdcall enter(void *argument)
{
    kerf_thread *thread = argument;
    thread->run(thread->data);
    return 0;
}

bool kerf_thread_start(kerf_thread *thread, void (*run)(void *data), void *data)
{
    thread->run = run;
    thread->data = data;
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

/* Windows gives a signal a thread of its own. */
bool kerf_thread_start_without_signals(kerf_thread *thread, void (*run)(void *data), void *data)
{
    return kerf_thread_start(thread, run, data);
}

void kerf_thread_join(kerf_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void kerf_thread_yield(void)
{
    SwitchToThread();
}

static void WINAPI call_hook(void *hook)
{
    if (hook) {
        ((kerf_thread_exit_hook *)hook)->ended();
    }
}

void kerf_thread_exit_hook_create(kerf_thread_exit_hook *hook, void (*ended)(void))
{
    hook->ended = ended;
    hook->key = FlsAlloc(call_hook);
}

void kerf_thread_exit_hook_attach(kerf_thread_exit_hook *hook)
{
    FlsSetValue(hook->key, hook);
}

#endif
