/* Files on Linux, macOS and whatever else has POSIX. */
#define _XOPEN_SOURCE 700    /* NOLINT(bugprone-reserved-identifier): asks for realpath */
#define _FILE_OFFSET_BITS 64 /* NOLINT(bugprone-reserved-identifier): large files on 32 bits */

#include "base/file_system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define CHANGE_NANOSECONDS(info) ((info).st_ctimensec)
#else
#define CHANGE_NANOSECONDS(info) ((info).st_ctim.tv_nsec)
#endif

static int error_of(int result)
{
    return result == 0 ? 0 : errno;
}

int kerf_file_open(const char *path, kerf_file_access access, FILE **file)
{
    static const int flags[] = {[KERF_FILE_READ] = O_RDONLY,
                                [KERF_FILE_REWRITE] = O_WRONLY | O_TRUNC,
                                [KERF_FILE_CREATE] = O_WRONLY | O_CREAT | O_EXCL};
    if (!path) {
        *file = stdin;
        return 0;
    }
    int descriptor = open(path, flags[access] | O_CLOEXEC, 0666);
    *file = descriptor < 0 ? NULL : fdopen(descriptor, access == KERF_FILE_READ ? "rb" : "wb");
    int error = *file ? 0 : errno;
    if (!*file && descriptor >= 0) {
        close(descriptor);
    }
    return error;
}

int kerf_file_open_temporary(FILE **file)
{
#ifdef __wasi__
    *file = NULL;
    return ENOSYS;
#else
    *file = tmpfile();
    return *file ? 0 : errno;
#endif
}

int kerf_file_seek(FILE *file, uint64_t offset)
{
    return error_of(fseeko(file, (off_t)offset, SEEK_SET));
}

int kerf_file_size(FILE *file, uint64_t *bytes)
{
    struct stat info;
    int result = fstat(fileno(file), &info);
    *bytes = result == 0 && S_ISREG(info.st_mode) ? (uint64_t)info.st_size : 0;
    return error_of(result);
}

int kerf_system_sync(FILE *file)
{
    return error_of(fsync(fileno(file)));
}

int kerf_file_inspect(const char *path, kerf_file_facts *facts)
{
    struct stat info;
    if (stat(path, &info) != 0) {
        return errno;
    }
    *facts = (kerf_file_facts){.kind = S_ISREG(info.st_mode)   ? KERF_REGULAR_FILE
                                       : S_ISDIR(info.st_mode) ? KERF_FOLDER
                                                               : KERF_PIPE_OR_DEVICE,
                               .bytes = (uint64_t)info.st_size,
                               .device = (uint64_t)info.st_dev,
                               .number = (uint64_t)info.st_ino,
                               .changed = (uint64_t)info.st_ctime * 1000000000 +
                                          (uint64_t)CHANGE_NANOSECONDS(info)};
    return 0;
}

int kerf_file_remove(const char *path)
{
    return error_of(unlink(path));
}

int kerf_system_remove_folder(const char *path)
{
    return error_of(rmdir(path));
}

int kerf_system_rename(const char *from, const char *to)
{
    return error_of(rename(from, to));
}

int kerf_system_read_link(const char *path, char link_target[KERF_PATH_SIZE])
{
    ssize_t length = readlink(path, link_target, KERF_PATH_SIZE - 1);
    if (length < 0) {
        return errno;
    }
    link_target[length] = '\0';
    return 0;
}

bool kerf_system_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool kerf_system_is_same_name(const char *a, const char *b)
{
#ifdef __APPLE__
    return strcasecmp(a, b) == 0;
#else
    return strcmp(a, b) == 0;
#endif
}

int kerf_system_check_writable(const char *path)
{
    return error_of(access(path, W_OK));
}

void kerf_system_copy_permissions(FILE *file, const char *path)
{
    struct stat info;
    if (stat(path, &info) == 0) {
#ifdef __wasi__
        (void)file;
#else
        (void)fchmod(fileno(file), info.st_mode & 0777); /* some file systems have no modes */
#endif
    }
}

int kerf_file_resolve(const char *path, char resolved[KERF_PATH_SIZE])
{
#ifdef __wasi__ /* which has no realpath, and so the path stays as it is spelled */
    const int length = snprintf(resolved, KERF_PATH_SIZE, "%s", path);
    return length < KERF_PATH_SIZE ? error_of(access(path, F_OK)) : ENAMETOOLONG;
#else
    _Static_assert(KERF_PATH_SIZE >= PATH_MAX, "realpath may fill PATH_MAX bytes");
    return realpath(path, resolved) ? 0 : errno;
#endif
}

int kerf_system_program_path(char path[KERF_PATH_SIZE])
{
#if defined(__APPLE__)
    char started[KERF_PATH_SIZE];
    uint32_t size = sizeof started;
    return _NSGetExecutablePath(started, &size) == 0 ? kerf_file_resolve(started, path)
                                                     : ENAMETOOLONG;
#elif defined(__linux__)
    return kerf_file_resolve("/proc/self/exe", path);
#else
    (void)path;
    return ENOSYS;
#endif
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

#endif
