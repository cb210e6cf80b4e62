/* The part of file.h that is the same on every system. */
#include "base/file_system.h"

#include <errno.h>
#include <string.h>

enum { READ_STEP = 1 << 16, MAX_LINKS = 40 };

/* C does not promise that stdio sets errno. */
static int stdio_error(void)
{
    int error = errno;
    return error ? error : EIO;
}

static int read_to_end(const kerf_allocator *allocator, FILE *file, uint32_t limit,
                       kerf_bytes *bytes)
{
    uint64_t size;
    int error = kerf_file_size(file, &size);
    if (error || size > limit) {
        return error ? error : EFBIG;
    }
    /* The size is only a hint: a pipe has none, and a file may be growing. */
    for (size_t wanted = (size_t)size + 2;; wanted = (size_t)bytes->count + 2) {
        if (!KERF_RESERVE(allocator, bytes, KERF_MAX(wanted, READ_STEP))) {
            return ENOMEM;
        }
        size_t room = KERF_MIN(bytes->capacity - 1, (size_t)limit + 1) - bytes->count;
        clearerr(file);
        bytes->count += (uint32_t)fread(bytes->items + bytes->count, 1, room, file);
        if (ferror(file) && errno != EINTR) {
            return stdio_error();
        }
        if (bytes->count > limit) {
            return EFBIG;
        }
        if (feof(file)) {
            bytes->items[bytes->count] = '\0';
            return 0;
        }
    }
}

int kerf_file_read(const kerf_allocator *allocator, const char *path, uint32_t limit,
                   kerf_bytes *bytes)
{
    FILE *file;
    int error = kerf_file_open(path, KERF_FILE_READ, &file);
    if (error) {
        return error;
    }
    error = read_to_end(allocator, file, limit, bytes);
    if (path) {
        fclose(file);
    }
    if (error) {
        KERF_RELEASE(allocator, bytes);
    }
    return error;
}

int kerf_file_finish(FILE *file)
{
    /* Without the sync, a power cut just after a rename could leave an empty file. */
    int error = fflush(file) != 0 || ferror(file) ? stdio_error() : kerf_system_sync(file);
    return fclose(file) != 0 && !error ? stdio_error() : error;
}

uint64_t kerf_file_stamp(const char *path)
{
    kerf_file_facts facts;
    if (kerf_file_inspect(path, &facts) != 0) {
        return 0;
    }
    const uint64_t parts[] = {facts.device, facts.number, facts.bytes, facts.changed};
    uint64_t stamp = 0;
    for (size_t i = 0; i < KERF_COUNT_OF(parts); i++) {
        stamp = (stamp + parts[i]) * 0x9e3779b97f4a7c15u;
    }
    return stamp ? stamp : 1;
}

/* Puts `name` after the first `kept` bytes of `path`. */
static int replace_end(char path[KERF_PATH_SIZE], size_t kept, const char *name)
{
    size_t room = KERF_PATH_SIZE - kept;
    return (size_t)snprintf(path + kept, room, "%s", name) < room ? 0 : ENAMETOOLONG;
}

/* Follows symbolic links until `path` names something else, or nothing. */
static int follow_links(char path[KERF_PATH_SIZE])
{
    char link_target[KERF_PATH_SIZE];
    for (int count = 0; kerf_system_read_link(path, link_target) == 0; count++) {
        size_t kept =
            kerf_system_is_absolute(link_target) ? 0 : (size_t)(kerf_file_name(path) - path);
        int error = count < MAX_LINKS ? replace_end(path, kept, link_target) : ELOOP;
        if (error) {
            return error;
        }
    }
    return 0;
}

int kerf_file_destination(const char *path, char resolved[KERF_PATH_SIZE])
{
    int error = kerf_file_resolve(path, resolved);
    if (error != ENOENT) {
        return error;
    }
    char last[KERF_PATH_SIZE], folder[KERF_PATH_SIZE];
    error = replace_end(last, 0, path);
    error = error ? error : follow_links(last);
    if (error) {
        return error;
    }
    const char *name = kerf_file_name(last);
    if (!*name) {
        return ENOENT;
    }
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - last), last);
    error = kerf_file_resolve(folder, resolved);
    if (error) {
        return error;
    }
    size_t length = strlen(resolved);
    if (resolved[length - 1] != '/') {
        error = replace_end(resolved, length++, "/");
    }
    return error ? error : replace_end(resolved, length, name);
}

bool kerf_is_same_file(const char *a, const char *b)
{
    if (!a || !b) {
        return false;
    }
    kerf_file_facts facts_a, facts_b;
    if (kerf_file_inspect(a, &facts_a) == 0 && kerf_file_inspect(b, &facts_b) == 0 &&
        facts_a.number != 0) { /* on Windows, a pipe or a device has no number */
        return facts_a.device == facts_b.device && facts_a.number == facts_b.number;
    }
    char path_a[KERF_PATH_SIZE], path_b[KERF_PATH_SIZE];
    return kerf_file_destination(a, path_a) == 0 && kerf_file_destination(b, path_b) == 0 &&
           kerf_system_is_same_name(path_a, path_b);
}

const char *kerf_file_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr(KERF_FOLDER_ENDS, name[-1])) {
        name--;
    }
    return name;
}

int kerf_file_beside_program(const char *name, char path[KERF_PATH_SIZE])
{
    int error = kerf_system_program_path(path);
    return error ? error : replace_end(path, (size_t)(kerf_file_name(path) - path), name);
}
