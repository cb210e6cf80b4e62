/* A file that one process keeps open and locked while it adds to it. The lock ends with the
 * process, however that ends. A call that returns an int gives 0 or an errno value. */
#ifndef KERF_BASE_HELD_FILE_H
#define KERF_BASE_HELD_FILE_H

#include "base/file.h"

/* All zero means that no file is held. */
typedef struct kerf_held_file {
    char path[KERF_PATH_SIZE];
#ifdef _WIN32
    void *handle;
#else
    int descriptor;
#endif
    bool is_held;
} kerf_held_file;

/* Where files have modes, only its owner can read a new one. EBUSY: the file is held already. */
int kerf_held_open(kerf_held_file *file, const char *path, bool creates);

/* Replaces everything from `offset` on with `data`. It is not synced, so it survives a crash of
 * the process but not a power cut. */
int kerf_held_write(const kerf_held_file *file, uint64_t offset, const void *data, size_t size);

/* Does nothing if no file is held. */
void kerf_held_close(kerf_held_file *file, bool removes);

#endif
