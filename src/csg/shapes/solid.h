/* Takes a brush's planes, and gives its solid: the planes, corners and faces in the world's frame,
 * in one block of memory. */
#ifndef KERF_CSG_SHAPES_SOLID_H
#define KERF_CSG_SHAPES_SOLID_H

#include "csg/exact/simd.h"
#include "csg/model/placement.h"
#include "csg/shapes/polytope.h"

#include <kerf/csg.h>

typedef struct kerf_solid_corner {
    double at[3];
    uint16_t planes[3];
    uint16_t integer_axes;
} kerf_solid_corner;

/* One step around a face: from a corner, along another side. */
typedef struct kerf_solid_edge {
    uint32_t corner, side;
} kerf_solid_edge;

typedef struct kerf_solid {
    kerf_box box; /* tight at each axial side */
    uint32_t side_count, corner_count;
    kerf_plane *planes;
    kerf_plane_batch *batches; /* the planes again, for testing several at once */
    kerf_solid_corner *corners;
    const kerf_range *faces; /* each side's edges: none if the side does not shape the brush */
    const kerf_solid_edge *edges;
    /* If the brush places a model. All the rest then describes a box around that. */
    const kerf_placement *placement;
    size_t bytes;
    bool is_box;
} kerf_solid;

enum { KERF_BOX_SOLID_BYTES = 832 }; /* about */

/* Room to work in, kept between brushes. All zero but the polytope's allocator is ready. */
typedef struct kerf_solid_builder {
    kerf_polytope polytope;
    kerf_polytope_faces faces;
} kerf_solid_builder;

void kerf_solid_builder_release(kerf_solid_builder *builder);

/* `is_box`: the planes are three opposite pairs. It may spoil `planes` if it fails. */
kerf_status kerf_solid_create(kerf_solid_builder *builder, kerf_plane *planes, uint32_t count,
                              bool is_box, kerf_solid **solid);
/* The solid takes a share of the model. `matrix` is from the model's units to the world's steps. */
kerf_status kerf_solid_create_placed(kerf_solid_builder *builder, const kerf_model *model,
                                     const kerf_matrix *matrix, kerf_solid **solid);
void kerf_solid_destroy(const kerf_allocator *allocator, kerf_solid *solid);

/* Works out the corners and faces again from the planes. False: out of memory, and no change. */
bool kerf_solid_refresh(kerf_solid_builder *builder, kerf_solid *solid);

/* How a brush meets a plane. A brush with a side in the plane is only before it or behind it. */
typedef enum kerf_contact {
    KERF_APART = 0,
    KERF_IN_FRONT = 1,
    KERF_BEHIND = 2,
    KERF_THROUGH = KERF_IN_FRONT | KERF_BEHIND
} kerf_contact;

/* `side` gets the brush's side that lies in the plane, or KERF_NONE. A brush that comes within the
 * error bound of the plane may count as KERF_THROUGH, which costs time but changes no result. */
kerf_contact kerf_solid_contact(const kerf_solid *solid, const kerf_plane *plane, uint32_t *side);

#endif
