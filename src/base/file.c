#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): asks for realpath */

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define CHANGE_NANOSECONDS(info) ((info).st_ctimensec)
#else
#define CHANGE_NANOSECONDS(info) ((info).st_ctim.tv_nsec)
#endif

enum { READ_STEP = 1 << 16, WRITE_STEP = 1 << 30, NAME_ATTEMPTS = 100 };

static int read_to_end(const kerf_allocator *allocator, int descriptor, uint32_t limit,
                       kerf_bytes *bytes)
{
    struct stat info;
    if (fstat(descriptor, &info) != 0) {
        return errno;
    }
    if (info.st_size > (off_t)limit) {
        return EFBIG;
    }
    /* The size is only a hint: a pipe has none, and a file may be growing. */
    for (size_t wanted = (size_t)info.st_size + 2;; wanted = (size_t)bytes->count + 2) {
        if (!KERF_RESERVE(allocator, bytes, KERF_MAX(wanted, READ_STEP))) {
            return ENOMEM;
        }
        size_t room = bytes->capacity - bytes->count - 1;
        ssize_t got = read(descriptor, bytes->items + bytes->count, room);
        if (got == 0) {
            bytes->items[bytes->count] = '\0';
            return 0;
        }
        if (got < 0 && errno != EINTR) {
            return errno;
        }
        bytes->count += got > 0 ? (uint32_t)got : 0;
        if (bytes->count > limit) {
            return EFBIG;
        }
    }
}

int kerf_file_read(const kerf_allocator *allocator, const char *path, uint32_t limit,
                   kerf_bytes *bytes)
{
    int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    if (descriptor < 0) {
        return errno;
    }
    int error = read_to_end(allocator, descriptor, limit, bytes);
    if (path) {
        close(descriptor);
    }
    if (error) {
        KERF_RELEASE(allocator, bytes);
    }
    return error;
}

static int write_to_disk(int descriptor, const char *data, size_t size)
{
    while (size > 0) {
        ssize_t written = write(descriptor, data, KERF_MIN(size, WRITE_STEP));
        if (written > 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    /* Or a power cut just after the rename could leave an empty file. */
    return fsync(descriptor) == 0 ? 0 : errno;
}

/* Returns a descriptor, or -1 with errno set. */
static int create_temporary(kerf_staged_file *file)
{
    const char *slash = strrchr(file->target, '/');
    int folder_length = slash ? (int)(slash - file->target) + 1 : 0;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        if (snprintf(file->temporary, KERF_PATH_SIZE, "%.*s.kerf-%ld-%d.tmp", folder_length,
                     file->target, (long)getpid(), attempt) >= KERF_PATH_SIZE) {
            errno = ENAMETOOLONG;
            break;
        }
        int descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
    }
    return -1;
}

/* Refuses now what the rename would refuse later, or should. */
static int check_target(const char *path, struct stat *old, bool *exists)
{
    *exists = stat(path, old) == 0;
    if (!*exists) {
        return errno == ENOENT ? 0 : errno;
    }
    if (!S_ISREG(old->st_mode)) {
        return S_ISDIR(old->st_mode) ? EISDIR : ENOTSUP;
    }
    return access(path, W_OK) == 0 ? 0 : errno;
}

int kerf_file_stage(kerf_staged_file *file, const char *path, const void *data, size_t size)
{
    if (snprintf(file->target, KERF_PATH_SIZE, "%s", path) >= KERF_PATH_SIZE) {
        return ENAMETOOLONG;
    }
    struct stat old;
    bool exists;
    int error = check_target(path, &old, &exists);
    if (!error && exists) {
        error = kerf_file_resolve(path, file->target); /* so that a link stays a link */
    }
    if (error) {
        return error;
    }
    int descriptor = create_temporary(file);
    if (descriptor < 0) {
        return errno;
    }
    if (exists) {
        (void)fchmod(descriptor, old.st_mode & 0777); /* some file systems have no modes */
    }
    error = write_to_disk(descriptor, data, size);
    if (close(descriptor) != 0 && !error) {
        error = errno;
    }
    if (error) {
        kerf_file_discard(file);
    }
    return error;
}

int kerf_file_commit(const kerf_staged_file *file)
{
    int error = rename(file->temporary, file->target) == 0 ? 0 : errno;
    if (error) {
        kerf_file_discard(file);
    }
    return error;
}

void kerf_file_discard(const kerf_staged_file *file)
{
    unlink(file->temporary);
}

uint64_t kerf_file_stamp(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0) {
        return 0;
    }
    const uint64_t facts[] = {(uint64_t)info.st_dev, (uint64_t)info.st_ino, (uint64_t)info.st_size,
                              (uint64_t)info.st_ctime, (uint64_t)CHANGE_NANOSECONDS(info)};
    uint64_t stamp = 0;
    for (size_t i = 0; i < KERF_COUNT_OF(facts); i++) {
        stamp = (stamp + facts[i]) * 0x9e3779b97f4a7c15u;
    }
    return stamp ? stamp : 1;
}

int kerf_file_resolve(const char *path, char resolved[KERF_PATH_SIZE])
{
    _Static_assert(KERF_PATH_SIZE >= PATH_MAX, "realpath may fill PATH_MAX bytes");
    return realpath(path, resolved) ? 0 : errno;
}

int kerf_folder_visit(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    DIR *folder = opendir(path);
    if (!folder) {
        return errno;
    }
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            visit(user, entry->d_name);
        }
    }
    closedir(folder);
    return 0;
}

bool kerf_stderr_is_terminal(void)
{
    return isatty(STDERR_FILENO);
}

int kerf_file_replace(const char *path, const void *data, size_t size)
{
    kerf_staged_file file;
    int error = kerf_file_stage(&file, path, data, size);
    return error ? error : kerf_file_commit(&file);
}

int kerf_file_beside_program(const char *name, char path[KERF_PATH_SIZE])
{
    int error = kerf_file_resolve("/proc/self/exe", path);
    if (error) {
        return error;
    }
    char *own_name = strrchr(path, '/') + 1;
    size_t room = KERF_PATH_SIZE - (size_t)(own_name - path);
    return (size_t)snprintf(own_name, room, "%s", name) < room ? 0 : ENAMETOOLONG;
}
