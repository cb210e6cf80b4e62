/* Files, folders and the terminal. A call that returns an int gives 0 or an errno value. */
#ifndef KERF_BASE_FILE_H
#define KERF_BASE_FILE_H

#include "base/memory.h"

#define KERF_PATH_SIZE 4096

typedef KERF_ARRAY(char) kerf_bytes;

/* Fills an empty array with a whole file, and puts a NUL after its last byte. A NULL `path` is
 * standard input. EFBIG: there are more than `limit` bytes. On failure the array stays empty. */
int kerf_file_read(const kerf_allocator *allocator, const char *path, uint32_t limit,
                   kerf_bytes *bytes);

/* A file written in full beside the one that it is to replace. */
typedef struct kerf_staged_file {
    char target[KERF_PATH_SIZE], temporary[KERF_PATH_SIZE];
} kerf_staged_file;

/* After a success, either commit or discard. */
int kerf_file_stage(kerf_staged_file *file, const char *path, const void *data, size_t size);
int kerf_file_commit(const kerf_staged_file *file);
void kerf_file_discard(const kerf_staged_file *file);

/* Both at once. */
int kerf_file_replace(const char *path, const void *data, size_t size);

/* Changes when the file is written or another takes its name. 0: there is no such file. */
uint64_t kerf_file_stamp(const char *path);

/* The path from the root of a file that exists, with links followed. */
int kerf_file_resolve(const char *path, char resolved[KERF_PATH_SIZE]);

/* The path that a file would have in the running executable's folder. */
int kerf_file_beside_program(const char *name, char path[KERF_PATH_SIZE]);

/* Passes the name of each entry but "." and "..", in no particular order. */
int kerf_folder_visit(const char *path, void (*visit)(void *user, const char *name), void *user);

bool kerf_stderr_is_terminal(void);

#endif
