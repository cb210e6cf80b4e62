/* The recorded program as a child process. While it lives, the calling process keeps the signals
 * that it passes on blocked, and adopts the program's orphans. */
#ifndef KERF_TOOLS_RECORD_PROGRAM_H
#define KERF_TOOLS_RECORD_PROGRAM_H

#include "text/context.h"

#include <signal.h>

typedef struct kerf_program {
    int id;
    bool has_ended;
    int exit_status, signal; /* once it is reaped. `signal` is 0 unless one killed it */
    bool is_suspending;      /* Ctrl-Z has come: see kerf_program_suspend */
    bool is_output_diverted; /* set before it starts: its standard output is our standard error */
    sigset_t awaited, old_mask;
} kerf_program;

/* Before any thread is started, and to be undone once. */
void kerf_program_hold_signals(kerf_program *program);
void kerf_program_release_signals(const kerf_program *program);

/* `preload` may be NULL. No shell sees the words. */
bool kerf_program_start(kerf_program *program, kerf_context *context, const char *const *words,
                        const char *folder, const char *preload);

/* Passes on signals until `deadline_ns` on kerf_now_ns's clock, or until the program ends. */
void kerf_program_wait(kerf_program *program, uint64_t deadline_ns);

/* Stops the calling process along with the program, and returns when both go on. */
void kerf_program_suspend(kerf_program *program);

/* Once it has ended: sets `exit_status` and `signal`. */
void kerf_program_reap(kerf_program *program);

#endif
