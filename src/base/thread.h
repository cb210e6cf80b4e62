/* Threads, and a lock with the conditions that are waited for under it. */
#ifndef KERF_BASE_THREAD_H
#define KERF_BASE_THREAD_H

#include <kerf/base.h>

#include <pthread.h>

typedef enum kerf_condition { KERF_HAS_WORK, KERF_WORK_DONE, KERF_CONDITIONS } kerf_condition;

/* Neither may move while it is in use. */
typedef struct kerf_lock {
    pthread_mutex_t mutex;
    pthread_cond_t conditions[KERF_CONDITIONS];
} kerf_lock;

typedef struct kerf_thread {
    pthread_t handle;
    void (*run)(void *data);
    void *data;
} kerf_thread;

void kerf_lock_begin(kerf_lock *lock);
void kerf_lock_end(kerf_lock *lock);
void kerf_lock_take(kerf_lock *lock);
void kerf_lock_leave(kerf_lock *lock);

/* With the lock taken. The first may return for no reason. */
void kerf_lock_wait(kerf_lock *lock, kerf_condition condition);
void kerf_lock_wake(kerf_lock *lock, kerf_condition condition);

/* False: the system has no thread to give. */
bool kerf_thread_start(kerf_thread *thread, void (*run)(void *data), void *data);
void kerf_thread_join(kerf_thread *thread);
void kerf_thread_yield(void);

#endif
