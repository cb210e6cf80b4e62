#define _DEFAULT_SOURCE  /* NOLINT(bugprone-reserved-identifier): for flock */
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier): likewise */

#include "base/raw_output.h"

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

bool kerf_raw_output_open(kerf_raw_output *output, const char *path, bool *is_busy)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    *output = (kerf_raw_output){file, file >= 0};
    *is_busy = file >= 0 && flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    /* A pipe or a device has no length to cut. */
    if (*is_busy || (file >= 0 && ftruncate(file, 0) != 0 && errno != EINVAL)) {
        kerf_raw_output_close(output);
    }
    return output->is_open;
}

bool kerf_raw_output_write(const kerf_raw_output *output, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write((int)output->handle, (const char *)data + done, size - done);
        if (written <= 0 && errno != EINTR) {
            return false;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool kerf_raw_output_close(kerf_raw_output *output)
{
    bool is_whole = !output->is_open || close((int)output->handle) == 0;
    output->is_open = false;
    return is_whole;
}

#endif
