#define _DEFAULT_SOURCE  /* NOLINT(bugprone-reserved-identifier): for flock */
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier): likewise */

#include "base/raw_output.h"

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int kerf_raw_output_open(kerf_raw_output *output, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    *output = (kerf_raw_output){file, file >= 0};
    if (file < 0) {
        return errno;
    }
    int error = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK ? EBUSY : 0;
    /* A pipe or a device has no length to truncate, and answers EINVAL. */
    if (!error && ftruncate(file, 0) != 0 && errno != EINVAL) {
        error = errno;
    }
    if (error) {
        kerf_raw_output_close(output);
    }
    return error;
}

int kerf_raw_output_write(const kerf_raw_output *output, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write((int)output->handle, (const char *)data + done, size - done);
        if (written <= 0 && errno != EINTR) {
            return written < 0 ? errno : EIO;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

int kerf_raw_output_close(kerf_raw_output *output)
{
    int error = output->is_open && close((int)output->handle) != 0 ? errno : 0;
    output->is_open = false;
    return error;
}

#endif
