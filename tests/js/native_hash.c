/* Prints the hash of each scene's mesh, as the native library builds it. */
#include <inttypes.h>
#include <kerf/level.h>
#include <stdio.h>

int main(int count, char **paths)
{
    for (int i = 1; i < count; i++) {
        kerf_level *level = NULL;
        kerf_message error = {0};
        const bool ok =
            kerf_level_create(&(kerf_level_options){.is_all_solid = true}, &level) == KERF_OK &&
            kerf_level_load(level, paths[i], NULL, &error) == KERF_OK;
        if (ok) {
            printf("%016" PRIx64 "\n",
                   kerf_mesh_measure(kerf_world_mesh(kerf_level_world(level))).hash);
        }
        kerf_level_destroy(level);
        if (!ok) {
            fprintf(stderr, "%s: %s\n", paths[i], error.cause);
            return 1;
        }
    }
    return 0;
}
