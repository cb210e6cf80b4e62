#define _DEFAULT_SOURCE      /* NOLINT(bugprone-reserved-identifier): asks for flock */
#define _DARWIN_C_SOURCE     /* NOLINT(bugprone-reserved-identifier): the same, of macOS */
#define _FILE_OFFSET_BITS 64 /* NOLINT(bugprone-reserved-identifier): large files on 32 bits */

#include "base/held_file.h"

#include "base/file_system.h"

#include <errno.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { WRITE_STEP = 1 << 30 };

/* The lock is that no other handle may write. */
static int open_locked(kerf_held_file *file, bool creates)
{
    return kerf_windows_open(file->path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                             creates ? OPEN_ALWAYS : OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT,
                             &file->handle);
}

static void close_locked(const kerf_held_file *file)
{
    CloseHandle(file->handle);
}

int kerf_held_write(const kerf_held_file *file, uint64_t offset, const void *data, size_t size)
{
    LARGE_INTEGER place = {.QuadPart = (LONGLONG)offset};
    bool is_done =
        SetFilePointerEx(file->handle, place, NULL, FILE_BEGIN) && SetEndOfFile(file->handle);
    DWORD written = 0;
    for (size_t done = 0; is_done && done < size; done += written) {
        is_done = WriteFile(file->handle, (const char *)data + done,
                            (DWORD)KERF_MIN(size - done, WRITE_STEP), &written, NULL);
    }
    return is_done ? 0 : kerf_windows_error();
}

#else

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static int open_locked(kerf_held_file *file, bool creates)
{
    file->descriptor =
        open(file->path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | (creates ? O_CREAT : 0), 0600);
    if (file->descriptor < 0) {
        return errno;
    }
    /* Any other failure is a file system with no locks, which must still be of use. */
    if (flock(file->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file->descriptor);
        return EBUSY;
    }
    return 0;
}

static void close_locked(const kerf_held_file *file)
{
    close(file->descriptor);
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

#endif

int kerf_held_open(kerf_held_file *file, const char *path, bool creates)
{
    if (snprintf(file->path, sizeof file->path, "%s", path) >= KERF_PATH_SIZE) {
        return ENAMETOOLONG;
    }
    int error = open_locked(file, creates);
    file->is_held = error == 0;
    return error;
}

void kerf_held_close(kerf_held_file *file, bool removes)
{
    if (file->is_held && removes) {
        kerf_file_remove(file->path);
    }
    if (file->is_held) {
        close_locked(file);
    }
    file->is_held = false;
}
