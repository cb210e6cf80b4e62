/* Threads, and a lock with the conditions that are waited for under it. */
#ifndef KERF_BASE_THREAD_H
#define KERF_BASE_THREAD_H

#include <kerf/base.h>

typedef enum kerf_lock_condition {
    KERF_HAS_WORK,
    KERF_WORK_DONE,
    KERF_CONDITIONS
} kerf_lock_condition;

/* None of these may move while it is in use. A static lock or flag takes the initializer below,
 * and such a lock has no conditions. */
#if defined(_WIN32) || defined(__wasi__)

/* Each of Windows' own is one pointer, so its header can stay out of this one. WASI has none. */
typedef struct kerf_lock {
    void *mutex, *conditions[KERF_CONDITIONS];
} kerf_lock;
typedef void *kerf_thread_handle, *kerf_once_flag;
typedef unsigned long kerf_thread_key;
#define KERF_MUTEX_INITIALIZER NULL
#define KERF_ONCE_INITIALIZER NULL

#else

#include <pthread.h>

typedef struct kerf_lock {
    pthread_mutex_t mutex;
    pthread_cond_t conditions[KERF_CONDITIONS];
} kerf_lock;
typedef pthread_t kerf_thread_handle;
typedef pthread_once_t kerf_once_flag;
typedef pthread_key_t kerf_thread_key;
#define KERF_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define KERF_ONCE_INITIALIZER PTHREAD_ONCE_INIT

#endif

typedef struct kerf_thread {
    kerf_thread_handle handle;
    void (*run)(void *data);
    void *data;
} kerf_thread;

typedef struct kerf_thread_exit_hook {
    kerf_thread_key key;
    void (*ended)(void);
} kerf_thread_exit_hook;

void kerf_lock_init(kerf_lock *lock);
void kerf_lock_destroy(kerf_lock *lock);
void kerf_lock_acquire(kerf_lock *lock);
void kerf_lock_release(kerf_lock *lock);

/* Call these two with the lock held. A wait may wake spuriously, so call it in a loop. */
void kerf_lock_wait(kerf_lock *lock, kerf_lock_condition condition);
void kerf_lock_broadcast(kerf_lock *lock, kerf_lock_condition condition);

/* Calls `run` once for each flag, however many threads ask. It returns only when `run` has. */
void kerf_once(kerf_once_flag *flag, void (*run)(void));

/* False: the system has no resources for another thread. The second form blocks every signal in
 * the new thread: the program's, and those that a failed write raises. */
bool kerf_thread_start(kerf_thread *thread, void (*run)(void *data), void *data);
bool kerf_thread_start_without_signals(kerf_thread *thread, void (*run)(void *data), void *data);
void kerf_thread_join(kerf_thread *thread);
void kerf_thread_yield(void);

/* A thread that has attached the hook calls `ended` as it exits. A hook is never destroyed. */
void kerf_thread_exit_hook_create(kerf_thread_exit_hook *hook, void (*ended)(void));
void kerf_thread_exit_hook_attach(kerf_thread_exit_hook *hook);

#endif
