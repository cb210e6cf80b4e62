/* Takes a solid's planes, corners and faces, and gives the solid: one block with those, its boxes,
 * and the forms of its planes that are quick to test. Each function returns NULL if memory ran out.
 */
#ifndef KERF_CSG_SHAPES_ASSEMBLE_H
#define KERF_CSG_SHAPES_ASSEMBLE_H

#include "csg/exact/kd_order.h"
#include "csg/shapes/solid.h"

typedef struct kerf_draft {
    const kerf_plane *planes;
    uint32_t plane_bytes, face_count;
    kerf_skeleton skeleton; /* its corners are within the range */
    const uint16_t *sides;  /* of each face, or NULL */
    bool is_box;            /* its faces and edges are those of the tables */
    bool is_mirrored;       /* its faces' edges run clockwise */
    bool is_ordered;        /* its faces are to stay in their order */
} kerf_draft;

static inline const kerf_plane *kerf_draft_plane(const kerf_draft *draft, uint32_t face)
{
    return (const kerf_plane *)((const char *)draft->planes + (size_t)face * draft->plane_bytes);
}

/* Scratch memory. All zero is ready. */
typedef struct kerf_assembler {
    KERF_ARRAY(kerf_kd_item) order;
    KERF_ARRAY(uint32_t) places;
} kerf_assembler;

kerf_solid *kerf_assemble(const kerf_allocator *allocator, kerf_assembler *assembler,
                          const kerf_draft *draft);

/* Writes the draft that a solid of up to one block was made from over it again. */
void kerf_assemble_again(kerf_solid *solid, const kerf_draft *draft);

/* `sides` is as a solid's `wall_sides`. */
kerf_solid *kerf_assemble_box(const kerf_allocator *allocator, const kerf_box *box, uint16_t sides);

/* The solid takes a share of the model. */
kerf_solid *kerf_assemble_placed(const kerf_allocator *allocator, const kerf_box *box,
                                 const kerf_placement *placement);

#endif
