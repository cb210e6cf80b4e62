/* The shapes that are not convex. Each function checks a description, and adds the shape's closed
 * surface to an empty builder, which keeps any failure. model.h says what the shapes are. */
#ifndef KERF_CSG_GENERATORS_GENERATORS_H
#define KERF_CSG_GENERATORS_GENERATORS_H

#include "csg/generators/builder.h"

void kerf_generate_extrusion(kerf_shape_builder *builder, const kerf_extrusion *extrusion);
void kerf_generate_lathe(kerf_shape_builder *builder, const kerf_lathe *lathe);
void kerf_generate_torus(kerf_shape_builder *builder, const kerf_torus *torus);
void kerf_generate_heightfield(kerf_shape_builder *builder, const kerf_heightfield *field);

#endif
