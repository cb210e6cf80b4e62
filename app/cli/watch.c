#include "watch.h"

#include "base/file.h"
#include "base/system.h"

#include <signal.h>

enum { POLL_NS = 50000000 };

static volatile sig_atomic_t interrupted;

/* A build that is under way finishes first, unless a second signal comes. */
static void on_interrupt(int number)
{
    interrupted = 1;
    signal(number, SIG_DFL);
}

static uint64_t stamp_of(const watch *files)
{
    return kerf_file_stamp(files->paths[0]) +
           (files->paths[1] ? 3 * kerf_file_stamp(files->paths[1]) : 0);
}

watch watch_begin(const char *path, const char *other_path)
{
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_interrupt);
    watch files = {{path, other_path}, 0};
    files.stamp = stamp_of(&files);
    return files;
}

bool watch_wait(watch *files)
{
    for (uint64_t previous = files->stamp; !interrupted;) {
        kerf_sleep_ns(POLL_NS);
        uint64_t stamp = stamp_of(files);
        if (stamp != files->stamp && stamp == previous) {
            files->stamp = stamp;
            return !interrupted;
        }
        previous = stamp;
    }
    return false;
}
