/* One brush's own corners and faces in the world's frame, to outline it and to pick it. */
#ifndef KERF_EDITOR_WIREFRAME_H
#define KERF_EDITOR_WIREFRAME_H

#include "editor/item.h"

#include <kerf/scene.h>

typedef struct wireframe {
    kerf_polyhedron *solid; /* for kerf_polyhedron_destroy */
    kerf_bounds bounds;
} wireframe;

/* As the level would snap it, in its parent's frame. NULL: a failure that the context has. */
kerf_polyhedron *polyhedron_in_level(kerf_context *context, kerf_level *level,
                                     const kerf_brush_desc *desc);

bool wireframe_create(kerf_context *context, kerf_level *level, uint32_t brush, wireframe *made);

void wireframe_side_centre(const wireframe *shape, uint32_t side, double centre[3]);

/* How many lengths of `direction` away the ray enters, and by which side. INFINITY: it does not. */
double wireframe_entry(const wireframe *shape, const double from[3], const double direction[3],
                       uint32_t *side);

/* Passes each edge once. */
typedef void edge_visitor(void *user, const double from[3], const double to[3]);
void wireframe_visit_edges(const wireframe *shape, edge_visitor *visit, void *user);

#endif
