#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for pipe2 and asprintf */

#include "tools/record/program.h"

#include "base/system.h"
#include "meter/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000 };

void kerf_program_hold_signals(kerf_program *program)
{
    /* The last two come of writing the capture, and the write's own error says enough. */
    static const int numbers[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM, SIGHUP,
                                  SIGTSTP, SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ};
    *program = (kerf_program){0};
    sigemptyset(&program->awaited);
    for (size_t i = 0; i < KERF_COUNT_OF(numbers); i++) {
        sigaddset(&program->awaited, numbers[i]);
    }
    pthread_sigmask(SIG_BLOCK, &program->awaited, &program->old_mask);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the exit status would be lost */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void kerf_program_release_signals(const kerf_program *program)
{
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    while (sigtimedwait(&program->awaited, NULL, &(struct timespec){0}) > 0) {
    }
    pthread_sigmask(SIG_SETMASK, &program->old_mask, NULL);
}

/* To a list with colons, which keeps what it had. */
static bool prepend(const char *variable, const char *first)
{
    const char *others = getenv(variable);
    char *list;
    return asprintf(&list, "%s%s%s", first, others ? ":" : "", others ? others : "") >= 0 &&
           setenv(variable, list, true) == 0;
}

/* The library is also a Vulkan layer, whose manifest lies beside it. The loader reads the second
 * variable only if the first is not set. */
static bool add_vulkan_layer(const char *library)
{
    char manifest[KERF_PATH_SIZE + sizeof ".json"];
    snprintf(manifest, sizeof manifest, "%s.json", library);
    return prepend(getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH", manifest) &&
           prepend("VK_INSTANCE_LAYERS", "VK_LAYER_KERF_meter");
}

/* AddressSanitizer would refuse to run behind another library. This one passes every allocation on
 * to it, so that is safe. */
static bool add_preload(const char *library)
{
    return prepend("LD_PRELOAD", library) && prepend("ASAN_OPTIONS", "verify_asan_link_order=0") &&
           add_vulkan_layer(library);
}

/* Returns only on failure, with errno set. */
static void become(const kerf_program *program, const char *const *words, const char *folder,
                   const char *preload)
{
    prctl(PR_SET_PDEATHSIG, SIGCONT); /* a killed recorder may have been throttling it */
    pthread_sigmask(SIG_SETMASK, &program->old_mask, NULL);
    if (program->is_output_diverted) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    if (setenv(KERF_RECORD_VARIABLE, folder, true) == 0 && (!preload || add_preload(preload))) {
        execvp(words[0], (char *const *)words);
    }
}

bool kerf_program_start(kerf_program *program, kerf_context *context, const char *const *words,
                        const char *folder, const char *preload)
{
    int failure[2]; /* a pipe that a successful exec closes unwritten */
    if (pipe2(failure, O_CLOEXEC) != 0) {
        return kerf_file_succeeded(context, errno, words[0], "run it");
    }
    program->id = fork();
    if (program->id == 0) {
        become(program, words, folder, preload);
        int cause = errno;
        _exit(write(failure[1], &cause, sizeof cause) < 0 ? 126 : 127);
    }
    int error = program->id < 0 ? errno : 0;
    close(failure[1]);
    if (!error && read(failure[0], &error, sizeof error) > 0) {
        kerf_program_reap(program);
    }
    close(failure[0]);
    return kerf_file_succeeded(context, error, words[0], "run it");
}

/* The program itself is left a zombie, so that its figures can still be read. */
static void reap_orphans(kerf_program *program)
{
    while (!program->has_ended) {
        siginfo_t child = {0};
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == 0) {
            return;
        }
        program->has_ended = child.si_pid == program->id;
        if (!program->has_ended) {
            waitpid(child.si_pid, NULL, 0);
        }
    }
}

static void take_signal(kerf_program *program, const siginfo_t *signal)
{
    int number = signal->si_signo;
    if (number == SIGCHLD) {
        reap_orphans(program);
        return;
    }
    /* A terminal signals its whole foreground group, so the program has had this signal already.
     * It is not sent again, since many programs take a second Ctrl-C as an order to quit at
     * once. */
    bool has_reached_it =
        signal->si_code == SI_KERNEL && number != SIGHUP && getpgid(program->id) == getpgrp();
    if (number != SIGPIPE && number != SIGXFSZ && !has_reached_it) {
        kill(program->id, number);
    }
    program->is_suspending |= number == SIGTSTP;
}

void kerf_program_wait(kerf_program *program, uint64_t deadline_ns)
{
    uint64_t now = kerf_now_ns();
    do {
        uint64_t left = deadline_ns > now ? deadline_ns - now : 0;
        struct timespec span = {(time_t)(left / NS_PER_SECOND), (long)(left % NS_PER_SECOND)};
        siginfo_t signal;
        if (sigtimedwait(&program->awaited, &signal, &span) > 0) {
            take_signal(program, &signal);
        }
        now = kerf_now_ns();
    } while (now < deadline_ns && !program->has_ended);
}

void kerf_program_suspend(kerf_program *program)
{
    program->is_suspending = false;
    raise(SIGSTOP);
    kill(program->id, SIGCONT);
}

void kerf_program_reap(kerf_program *program)
{
    int outcome = 0;
    while (waitpid(program->id, &outcome, 0) < 0 && errno == EINTR) {
    }
    program->signal = WIFSIGNALED(outcome) ? WTERMSIG(outcome) : 0;
    program->exit_status = WIFSIGNALED(outcome) ? 0 : WEXITSTATUS(outcome);
}
