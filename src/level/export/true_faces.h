/* Finds the way that a triangle faced before its corners were rounded.
 *
 * The vertices' normals do not say, since they may be smooth. For a convex brush it is the normal
 * of the side's plane. A model's or a curve's triangle that is no sliver still faces the right way,
 * and for a sliver the vertices' normals are the best that there is. */
#ifndef KERF_LEVEL_EXPORT_TRUE_FACES_H
#define KERF_LEVEL_EXPORT_TRUE_FACES_H

#include "level/export/numbering.h"
#include "level/export/sliver.h"

#include <kerf/csg.h>

typedef struct kerf_true_face {
    float normal[3]; /* of length 1, or all zero if it is not known */
    /* A triangle whose cosine with that is less than this may point against a smooth normal. */
    float least_cosine;
    bool is_convex_side;
} kerf_true_face;

/* The normals of the sides of the brushes that it has been asked about. */
typedef struct kerf_true_faces {
    const kerf_world *world; /* NULL: no triangle has a brush */
    kerf_numbering brushes;
    KERF_ARRAY(kerf_range) sides; /* by a brush's number, within `normals`. Empty for a model */
    KERF_ARRAY(kerf_true_face) normals;
} kerf_true_faces;

kerf_true_faces kerf_true_faces_begin(const kerf_allocator *allocator, const kerf_world *world);
void kerf_true_faces_end(kerf_true_faces *faces);

bool kerf_find_true_face(kerf_true_faces *faces, kerf_triangle triangle,
                         const kerf_vertex corners[3], const kerf_triangle_shape *shape,
                         kerf_true_face *face);

#endif
