#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for flock */

#include "base/held_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

int kerf_held_open(kerf_held_file *file, const char *path, bool creates)
{
    if (snprintf(file->path, sizeof file->path, "%s", path) >= KERF_PATH_SIZE) {
        return ENAMETOOLONG;
    }
    file->descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | (creates ? O_CREAT : 0), 0666);
    if (file->descriptor < 0) {
        return errno;
    }
    /* Any other failure is a file system with no locks, which must still be of use. */
    if (flock(file->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file->descriptor);
        return EBUSY;
    }
    file->is_held = true;
    return 0;
}

int kerf_held_write(const kerf_held_file *file, uint64_t offset, const void *data, size_t size)
{
    if (ftruncate(file->descriptor, (off_t)offset) != 0) {
        return errno;
    }
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file->descriptor, (const char *)data + done, size - done,
                                 (off_t)(offset + done));
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

void kerf_held_close(kerf_held_file *file, bool removes)
{
    if (file->is_held && removes) {
        unlink(file->path);
    }
    if (file->is_held) {
        close(file->descriptor);
    }
    file->is_held = false;
}
