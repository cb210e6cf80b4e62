/* SAMPLES is the folder of stored files. It writes others in the folder where it runs. */
#include "program.h"

#include <stdio.h>
#include <stdlib.h>

static size_t held_bytes, most_bytes;

void fail(const char *claim, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this no longer holds: %s\n", file, line, claim);
    exit(EXIT_FAILURE);
}

void check_order(const int *values, size_t bytes, const char *file, int line)
{
    for (size_t i = 0; i < bytes / sizeof *values; i++) {
        if (values[i] != (int)i) {
            fail("the enum's values", file, line);
        }
    }
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    held_bytes += new_size - old_size;
    most_bytes = held_bytes > most_bytes ? held_bytes : most_bytes;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

const kerf_allocator heap = {.resize = resize};

int main(void)
{
    PINNED(KERF_OK, KERF_NO_MEMORY, KERF_BAD_ARGUMENT, KERF_STALE_ID, KERF_NOT_FINITE,
           KERF_OUT_OF_RANGE, KERF_EMPTY_BRUSH, KERF_OPEN_BRUSH, KERF_TOO_LARGE, KERF_TOO_DEEP,
           KERF_BAD_FILE, KERF_IO_ERROR, KERF_FULL, KERF_LATER_VERSION);
    SAME(kerf_status_text(KERF_NO_MEMORY), "out of memory");
    use_csg();
    use_meter();
    use_pace();
    use_scene();
    use_level();
    CHECK(most_bytes > 0 && held_bytes == 0);
    return puts("Kerf " KERF_VERSION " runs a program of 0.1") < 0;
}
