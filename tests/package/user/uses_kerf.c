/* Cuts a door in a wall during one metered frame. */
#include <kerf/csg.h>
#include <kerf/meter.h>

#include <stdio.h>

int main(void)
{
    kerf_world *world = NULL;
    kerf_brush_desc wall = {KERF_ADD, .size = {6, 0.25, 3}, .transform.position = {0, 0, 1.5}};
    kerf_brush_desc door = {KERF_SUBTRACT, .size = {1, 1, 2}, .transform.position = {0, 0, 1}};
    if (kerf_meter_start(NULL) || kerf_world_create(NULL, &world)) {
        return 1;
    }
    KERF_ZONE_BEGIN("cut");
    bool failed = kerf_brush_insert(world, &wall, NULL, NULL) ||
                  kerf_brush_insert(world, &door, NULL, NULL) ||
                  kerf_world_update(world, NULL, NULL);
    KERF_ZONE_END();
    KERF_FRAME();
    printf("volume %g, zones %d\n", kerf_mesh_measure(kerf_world_mesh(world)).volume,
           (int)kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_ZONE, "cut").count);
    kerf_world_destroy(world);
    return failed || kerf_meter_stop();
}
