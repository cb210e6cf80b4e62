/* The reader's main.c, where the manual links a program to libkerf-io. */
#include <kerf/level.h>

int main(void)
{
    kerf_level *level = NULL;
    bool failed = kerf_level_create(NULL, &level) ||
                  kerf_level_load_map(level, &(kerf_file){.path = "e1m1.map"}, NULL, NULL);
    kerf_level_destroy(level);
    return failed;
}
