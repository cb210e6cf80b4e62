/* Loads a level, and says whether the program's own meter saw the kernel at work. */
#include <kerf/level.h>
#include <kerf/meter.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    kerf_level *level = NULL;
    if (argc != 2 || kerf_meter_start(NULL) || kerf_level_create(NULL, &level)) {
        return 1;
    }
    kerf_status status = kerf_level_load(level, argv[1], NULL, NULL);
    KERF_FRAME();
    kerf_figure kernel = kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_OWNER, KERF_GEOMETRY);
    printf("%u triangles, %s\n", kerf_level_measure(level).triangles,
           kernel.value > 0 ? "metered" : "not metered");
    kerf_level_destroy(level);
    return status || kerf_meter_stop();
}
