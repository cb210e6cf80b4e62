/* Threads, and a lock with the conditions that are waited for under it. */
#ifndef KERF_BASE_THREAD_H
#define KERF_BASE_THREAD_H

#include <kerf/base.h>

typedef enum kerf_condition { KERF_HAS_WORK, KERF_WORK_DONE, KERF_CONDITIONS } kerf_condition;

/* None of these may move while it is in use. A static lock or flag takes the initializer below,
 * and such a lock has no conditions. */
#ifdef _WIN32

/* Each of Windows' own is one pointer, so its header can stay out of this one. */
typedef struct kerf_lock {
    void *mutex, *conditions[KERF_CONDITIONS];
} kerf_lock;
typedef void *kerf_thread_handle, *kerf_once_flag;
typedef unsigned long kerf_thread_key;
#define KERF_MUTEX_AT_START NULL
#define KERF_ONCE_AT_START NULL

#else

#include <pthread.h>

typedef struct kerf_lock {
    pthread_mutex_t mutex;
    pthread_cond_t conditions[KERF_CONDITIONS];
} kerf_lock;
typedef pthread_t kerf_thread_handle;
typedef pthread_once_t kerf_once_flag;
typedef pthread_key_t kerf_thread_key;
#define KERF_MUTEX_AT_START PTHREAD_MUTEX_INITIALIZER
#define KERF_ONCE_AT_START PTHREAD_ONCE_INIT

#endif

typedef struct kerf_thread {
    kerf_thread_handle handle;
    void (*run)(void *data);
    void *data;
} kerf_thread;

typedef struct kerf_thread_watch {
    kerf_thread_key key;
    void (*ended)(void);
} kerf_thread_watch;

void kerf_lock_begin(kerf_lock *lock);
void kerf_lock_end(kerf_lock *lock);
void kerf_lock_take(kerf_lock *lock);
void kerf_lock_leave(kerf_lock *lock);

/* With the lock taken. The first may return for no reason. */
void kerf_lock_wait(kerf_lock *lock, kerf_condition condition);
void kerf_lock_wake(kerf_lock *lock, kerf_condition condition);

/* Returns when `run` has, which is called once for each flag. */
void kerf_once(kerf_once_flag *flag, void (*run)(void));

/* False: the system has no thread to give. A deaf thread gets no signal: neither the program's,
 * nor those that a failed write raises. */
bool kerf_thread_start(kerf_thread *thread, void (*run)(void *data), void *data);
bool kerf_thread_start_deaf(kerf_thread *thread, void (*run)(void *data), void *data);
void kerf_thread_join(kerf_thread *thread);
void kerf_thread_yield(void);

/* Each thread that joins the watch calls `ended` as it ends. A watch lasts as the process does. */
void kerf_thread_watch_begin(kerf_thread_watch *watch, void (*ended)(void));
void kerf_thread_watch_join(kerf_thread_watch *watch);

#endif
