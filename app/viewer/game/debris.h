/* All that falls and goes to sleep, each drawn as it was cut. A chip is some of what a cut removed,
 * and collides as a box. A part is what a cut severed: it collides by its own triangles, and keeps
 * its kerf_body so that it can be cut again. */
#ifndef KERF_VIEWER_DEBRIS_H
#define KERF_VIEWER_DEBRIS_H

#include "game/piece.h"

enum { MAX_PARTS = 24 }; /* of the MAX_BODIES */

#define SMALLEST_VOLUME 0.012 /* in cubic metres. Anything less vanishes */

typedef struct debris debris;

typedef struct movement {
    kerf_body_pose pose;
    float velocity[3], spin[3]; /* in metres and radians a second */
} movement;

typedef struct fallen_part {
    kerf_body *solid;  /* NULL: there is none */
    uint32_t material; /* ORed into each triangle's */
    movement moves;
} fallen_part;

/* Only one at a time. NULL: out of memory. */
debris *debris_create(kerf_scene *scene, float metre);
void debris_destroy(debris *self);
void debris_clear(debris *self);

/* The oldest chips that sleep go as it fills, so that later cuts have room. */
void debris_limit(debris *self, uint32_t count);

/* The first reads only the mesh, the mass and the bounds. The second takes the part's body over,
 * whatever the result, and drops the oldest part if there are too many. False: out of memory. */
bool debris_add_chip(debris *self, const kerf_body *solid, uint32_t material,
                     const movement *moves);
bool debris_add_part(debris *self, const fallen_part *part);

/* The part in a slot. The second also takes it out, and its body is then the caller's. */
fallen_part debris_part(const debris *self, uint32_t slot);
fallen_part debris_take_part(debris *self, uint32_t slot);
uint32_t debris_part_count(const debris *self);

/* Wakes what lay in or on this box. */
void debris_wake(debris *self, const kerf_bounds *bounds, float upward_speed);

/* False: out of memory. */
bool debris_step(debris *self);
uint32_t debris_awake(const debris *self);

/* Moves the scene's objects to where the bodies were `lag` of a step ago. */
void debris_pose(debris *self, float lag);
const piece *debris_piece(const debris *self, uint32_t slot);

#endif
