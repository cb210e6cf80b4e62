#include "base/staged_file.h"

#include "base/file_system.h"
#include "base/interrupt.h"
#include "base/process.h"

#include <errno.h>

enum { NAME_ATTEMPTS = 100 };

static int create_temporary(kerf_staged_file *file, FILE **out)
{
    int folder_length = (int)(kerf_file_name(file->target) - file->target), error = EEXIST;
    for (int attempt = 0; attempt < NAME_ATTEMPTS && error == EEXIST; attempt++) {
        int length =
            snprintf(file->temporary, KERF_PATH_SIZE, "%.*s.kerf-%lu-%d.tmp", folder_length,
                     file->target, (unsigned long)kerf_process_id(), attempt);
        if (length >= KERF_PATH_SIZE) {
            return ENAMETOOLONG;
        }
        kerf_interrupts_hold();
        error = kerf_file_open(file->temporary, KERF_FILE_CREATE, out);
        if (!error) {
            kerf_temporary_enter(file->temporary);
        }
        kerf_interrupts_release();
    }
    return error;
}

/* Finds the file to be replaced. A target that cannot or should not be replaced is refused here,
 * before anything is written. */
static int find_target(const char *path, char target[KERF_PATH_SIZE])
{
    kerf_file_facts old;
    int error = kerf_file_inspect(path, &old);
    if (error) {
        return error == ENOENT ? kerf_file_destination(path, target) : error;
    }
    if (old.kind != KERF_REGULAR_FILE) {
        return old.kind == KERF_FOLDER ? EISDIR : ENOTSUP;
    }
    error = kerf_system_check_writable(path);
    return error ? error : kerf_file_resolve(path, target); /* so that a link stays a link */
}

int kerf_file_stage_open(kerf_staged_file *file, const char *path, FILE **out)
{
    *out = NULL;
    int error = find_target(path, file->target);
    error = error ? error : create_temporary(file, out);
    if (!error) {
        kerf_system_copy_permissions(*out, file->target);
    }
    return error;
}

int kerf_file_stage(kerf_staged_file *file, const char *path, const void *data, size_t size)
{
    FILE *out;
    int error = kerf_file_stage_open(file, path, &out);
    if (error) {
        return error;
    }
    if (size > 0) {
        fwrite(data, 1, size, out);
    }
    error = kerf_file_finish(out);
    if (error) {
        kerf_file_discard(file);
    }
    return error;
}

int kerf_file_commit(const kerf_staged_file *file)
{
    kerf_interrupts_hold();
    int error = kerf_system_rename(file->temporary, file->target);
    if (error) {
        kerf_file_remove(file->temporary);
    }
    kerf_temporary_forget(file->temporary);
    kerf_interrupts_release();
    return error;
}

void kerf_file_discard(const kerf_staged_file *file)
{
    kerf_interrupts_hold();
    kerf_file_remove(file->temporary);
    kerf_temporary_forget(file->temporary);
    kerf_interrupts_release();
}

int kerf_file_replace(const char *path, const void *data, size_t size)
{
    kerf_staged_file file;
    int error = kerf_file_stage(&file, path, data, size);
    return error ? error : kerf_file_commit(&file);
}
