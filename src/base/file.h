/* Files, folders and the terminal. Paths are UTF-8 on every system, and no byte is translated.
 * A call that returns an int gives 0 or an errno value. */
#ifndef KERF_BASE_FILE_H
#define KERF_BASE_FILE_H

#include "base/memory.h"

#include <stdio.h>

#define KERF_PATH_SIZE 4096

typedef KERF_ARRAY(char) kerf_bytes;

/* ---- Whole files ---- */

/* Fills an empty array with a whole file, and puts a NUL after its last byte. A NULL `path` is
 * standard input. EFBIG: there are more than `limit` bytes. On failure the array stays empty. */
int kerf_file_read(const kerf_allocator *allocator, const char *path, uint32_t limit,
                   kerf_bytes *bytes);

int kerf_file_remove(const char *path);

/* ---- Files too large to hold. Read, write and close them with stdio. ---- */

typedef enum kerf_file_access {
    KERF_FILE_READ,    /* a NULL path is standard input, which is not to be closed */
    KERF_FILE_REWRITE, /* empties one that exists */
    KERF_FILE_CREATE   /* EEXIST: the name is taken */
} kerf_file_access;

/* On failure `file` is NULL, here and below. */
int kerf_file_open(const char *path, kerf_file_access access, FILE **file);

/* To write and read back. It is gone once closed. */
int kerf_file_open_temporary(FILE **file);

int kerf_file_seek(FILE *file, uint64_t offset);

/* 0 bytes for what has no size, such as a pipe. */
int kerf_file_size(FILE *file, uint64_t *bytes);

/* Closes a file that was written, once all of it is on the disk. */
int kerf_file_finish(FILE *file);

/* ---- Names ---- */

typedef enum kerf_file_kind { KERF_REGULAR_FILE, KERF_FOLDER, KERF_PIPE_OR_DEVICE } kerf_file_kind;

typedef struct kerf_file_facts {
    kerf_file_kind kind;
    uint64_t bytes;
    uint64_t device, number, changed; /* which file it is, and when it last changed */
} kerf_file_facts;

/* Follows links, and never waits on a pipe. */
int kerf_file_inspect(const char *path, kerf_file_facts *facts);

/* Changes when the file is written or another takes its name. 0: there is no such file. */
uint64_t kerf_file_stamp(const char *path);

/* The path from the root of a file that exists, with links followed, and '/' between parts. */
int kerf_file_resolve(const char *path, char resolved[KERF_PATH_SIZE]);

/* The same, for a file that need not exist: where a write to `path` would put it. A symbolic link
 * to a missing file is followed too. The folder must exist. */
int kerf_file_destination(const char *path, char resolved[KERF_PATH_SIZE]);

/* True if two paths lead to one file, or would once it exists: by another spelling, a symbolic link
 * or a hard link. A NULL path leads to no file. */
bool kerf_is_same_file(const char *a, const char *b);

/* What follows the folders in a path. */
const char *kerf_file_name(const char *path);

/* The path that a file would have in the running executable's folder. */
int kerf_file_beside_program(const char *name, char path[KERF_PATH_SIZE]);

/* Passes the name of each entry but "." and "..", in no particular order. */
int kerf_folder_visit(const char *path, void (*visit)(void *user, const char *name), void *user);

bool kerf_stderr_is_terminal(void);

#endif
