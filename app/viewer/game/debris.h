/* Removed pieces that fall and go to sleep. Each is drawn as it was cut, and collides as a box. */
#ifndef KERF_VIEWER_DEBRIS_H
#define KERF_VIEWER_DEBRIS_H

#include <kerf/scene.h>

enum { MAX_BODIES = 190, MAX_PIECE_VERTICES = 3 * 64 };

typedef struct debris debris;

typedef struct piece {
    kerf_object object; /* none: the slot is free */
    uint32_t material, vertex_count;
    kerf_vertex vertices[MAX_PIECE_VERTICES]; /* three for each triangle */
} piece;

/* Only one at a time. NULL: out of memory. */
debris *debris_create(kerf_scene *scene, float metre);
void debris_destroy(debris *self);
void debris_clear(debris *self);

/* The oldest sleepers go as it fills, so that later cuts have room. */
void debris_limit(debris *self, uint32_t count);

/* A sliver is left out. `velocity` is in metres a second, and `spin` in radians. */
void debris_add(debris *self, const kerf_fragment *fragment, uint32_t material,
                const float velocity[3], const float spin[3]);

/* Wakes what lay in or on this box. */
void debris_wake(debris *self, const kerf_bounds *bounds, float upward_speed);

/* False: out of memory. */
bool debris_step(debris *self);
uint32_t debris_awake(const debris *self);

/* Moves the scene's objects to where the bodies were `lag` of a step ago. */
void debris_pose(debris *self, float lag);
const piece *debris_piece(const debris *self, uint32_t slot);

#endif
