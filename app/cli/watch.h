/* Waits for files to be saved. It asks for their stamps, which works on every file system and
 * follows an editor that saves by renaming. */
#ifndef KERF_CLI_WATCH_H
#define KERF_CLI_WATCH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct watch {
    const char *paths[2]; /* the second may be NULL */
    uint64_t stamp;
} watch;

/* Call it before the files are first read. From here on, an interrupt ends the watch. */
watch watch_begin(const char *path, const char *other_path);

/* Returns once a file has changed and then been left alone for a moment. False: interrupted. */
bool watch_wait(watch *files);

#endif
