/* kerf play starts the viewer, which is a program of its own so that `kerf` needs no graphics. */
#include "commands.h"

#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int command_play(int count, const char **arguments)
{
    (void)count;
    char path[KERF_PATH_SIZE] = "kerf-play";
    int error = kerf_file_beside_program("kerf-play", path);
    if (!error) {
        execv(path, (char *const *)arguments);
        error = errno;
    }
    fprintf(stderr, "kerf play: cannot start %s: %s. Was Kerf built without its viewer?\n", path,
            strerror(error));
    return STATUS_FAILED;
}
