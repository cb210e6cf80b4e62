/* Takes a brush's planes or its model, and gives its solid, of which the caller has one share. */
#ifndef KERF_CSG_SHAPES_MAKE_SOLID_H
#define KERF_CSG_SHAPES_MAKE_SOLID_H

#include "csg/shapes/assemble.h"
#include "csg/shapes/polytope.h"
#include "csg/shapes/shapes.h"

/* Room to work in, kept between brushes. All zero but the polytope's allocator is ready. */
typedef struct kerf_solid_builder {
    kerf_polytope polytope;
    kerf_polytope_faces found;
    kerf_plane_array planes; /* in */
    KERF_ARRAY(kerf_derived_plane) derived;
    KERF_ARRAY(kerf_solid_corner) corners;
    KERF_ARRAY(kerf_range) faces;
    KERF_ARRAY(kerf_ring_edge) edges;
    kerf_assembler assembler;
    /* In: a point that moves with the brush, or all zero. If the planes, seen from it, are those of
     * the last brush, they are not intersected again. */
    kerf_grid_point anchor;
    kerf_plane_array intersected; /* those, while the polytope is theirs */
    bool keeps_order; /* each face gets the number of its side, and the solid has details */
} kerf_solid_builder;

void kerf_solid_builder_release(kerf_solid_builder *builder);

/* From the builder's planes, which it may spoil. They are in a lattice, or in the world if that is
 * NULL. `is_box`: they are three opposite pairs. */
kerf_status kerf_make_solid(kerf_solid_builder *builder, const kerf_lattice *lattice, bool is_box,
                            kerf_solid **solid);

/* `matrix` is from the model's units to the steps of the lattice, or of the world. */
kerf_status kerf_make_placed_solid(kerf_solid_builder *builder, const kerf_model *model,
                                   const kerf_matrix *matrix, const kerf_lattice *lattice,
                                   kerf_solid **solid);

/* Works out a solid's corners and faces again from its planes, as if it were new. False if it
 * cannot, because it no longer has the planes that it came from, or because memory ran out. */
bool kerf_solid_refresh(kerf_solid_builder *builder, kerf_solid *solid);

#endif
