#include <kerf/csg.h>
#include <stdio.h>

int main(void)
{
    kerf_world *world = NULL;
    kerf_brush door;
    kerf_brush_desc wall = {KERF_ADD, .size = {6, 0.25, 3}, .transform.position = {0, 0, 1.5}};
    kerf_brush_desc hole = {KERF_SUBTRACT, .size = {1, 1, 2}, .transform.position = {0, 0, 1}};
    bool failed = kerf_world_create(NULL, &world) || kerf_brush_insert(world, &wall, NULL, NULL) ||
                  kerf_brush_insert(world, &hole, NULL, &door);
    for (int frame = 0; frame < 3 && !failed; frame++) {
        hole.transform.position[0] = frame; /* slide the door along */
        failed = kerf_brush_replace(world, door, &hole) || kerf_world_update(world, NULL, NULL);
        kerf_mesh_measures mesh = kerf_mesh_measure(kerf_world_mesh(world));
        printf("%u triangles, volume %g\n", mesh.triangles, mesh.volume);
    }
    kerf_world_destroy(world);
    return failed;
}
