#include "game/rigid_body.h"

void rigid_body_remove(debris *self, rigid_body *removed)
{
    if (removed->shape != removed->triangles.shape) { /* a chip */
        dGeomDestroy(removed->shape);
    } else {
        self->part_count--;
    }
    collider_release(&removed->triangles);
    kerf_body_destroy(removed->solid);
    dBodyDestroy(removed->id);
    kerf_object_remove(self->scene, removed->drawn.object);
    removed->id = NULL;
    removed->solid = NULL;
    removed->drawn.object = (kerf_object){0};
    self->count--;
}
