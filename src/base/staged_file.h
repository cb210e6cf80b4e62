/* Replaces a file atomically. The new contents go to a temporary file in the same folder, which is
 * synced to the disk and then renamed over the old one. A crash leaves either version whole.
 * A call that returns an int gives 0 or an errno value. */
#ifndef KERF_BASE_STAGED_FILE_H
#define KERF_BASE_STAGED_FILE_H

#include "base/file.h"

/* A file written in full beside the one that it is to replace. */
typedef struct kerf_staged_file {
    char target[KERF_PATH_SIZE], temporary[KERF_PATH_SIZE];
} kerf_staged_file;

/* After a success, either commit or discard. */
int kerf_file_stage(kerf_staged_file *file, const char *path, const void *data, size_t size);
int kerf_file_commit(const kerf_staged_file *file);
void kerf_file_discard(const kerf_staged_file *file);

/* Stages an empty file, and leaves it open. Close it with kerf_file_finish, and then either commit
 * or discard. */
int kerf_file_stage_open(kerf_staged_file *file, const char *path, FILE **out);

/* Stages and commits in one call. */
int kerf_file_replace(const char *path, const void *data, size_t size);

#endif
