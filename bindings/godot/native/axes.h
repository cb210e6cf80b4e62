/* Godot has Y up and counts in metres. Kerf has Z up, and a level has units of its own. So Kerf's
 * (x, y, z) is Godot's (x, z, -y) times `unit`, the metres in one unit. */
#ifndef KERF_GODOT_AXES_H
#define KERF_GODOT_AXES_H

#include <kerf/csg.h>

static inline void to_kerf(const float godot[3], double unit, double kerf[3])
{
    kerf[0] = godot[0] / unit;
    kerf[1] = -godot[2] / unit;
    kerf[2] = godot[1] / unit;
}

static inline void to_godot(const double kerf[3], double unit, float godot[3])
{
    godot[0] = (float)(kerf[0] * unit);
    godot[1] = (float)(kerf[2] * unit);
    godot[2] = (float)(-kerf[1] * unit);
}

static inline void floats_to_godot(const float kerf[3], double unit, float godot[3])
{
    to_godot((const double[3]){kerf[0], kerf[1], kerf[2]}, unit, godot);
}

/* A Transform3D. */
typedef struct godot_transform {
    float rows[3][3], origin[3];
} godot_transform;

/* Its scale is multiplied by `scale`. Returns why no kerf_transform can stand for it, or NULL. */
const char *transform_to_kerf(const godot_transform *godot, double unit, double scale,
                              kerf_transform *kerf);

/* Puts a Vector3 in a slot. */
void set_vector(void *slot, const double kerf[3], double unit);

#endif
