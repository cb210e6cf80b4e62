/* Takes the pieces of a patch that were kept, and gives its outline: the corners, edges and
 * triangles of what shows. An outline depends on the region's shape alone, and not on how it was
 * divided into pieces. That is why the mesh does not depend on the order of the edits. */
#ifndef KERF_CSG_BOUNDARY_OUTLINE_H
#define KERF_CSG_BOUNDARY_OUTLINE_H

#include "base/pool.h"
#include "csg/boundary/pieces.h"
#include "csg/boundary/triangulate.h"

/* The triangles again, where other corners had to be let into the edges or some triangles rounded
 * to nothing. The added vertices are numbered after the corners. */
typedef struct kerf_stitching {
    uint32_t added_count, triangle_count;
    uint32_t normal_count; /* one for each vertex if it is smoothed by angle, and otherwise 0 */
    float added[][3];      /* and then the triangles, and the normals */
} kerf_stitching;

/* One block. It points to the planes of the brushes that shaped it, and is stale once they go. Of
 * planes that were made for its pieces it has copies.
 *
 * Most outlines are convex. Their corners are in the order of the ring, so that they need store no
 * edges and no triangles. */
typedef struct kerf_outline {
    kerf_stitching *stitching; /* or NULL */
    uint32_t corner_count;
    uint32_t edge_count; /* edge i leaves corner i. There are more where it touches itself */
    uint32_t triangle_count : 29;
    bool is_convex : 1;
    bool is_intact : 1;     /* a whole face, uncut */
    bool has_collapsed : 1; /* two corners of a triangle round to the same floats */
    /* Stitching writes the next word while other threads read the last, so they must be apart. */
    uint32_t : 0;
    uint32_t copy_count : 26;
    bool is_written : 1; /* the mesh has it as it is now, in the slot below */
    bool is_drawn : 1;   /* if not, that slot is empty */
    bool is_padded : 1;  /* the slot's ranges are rounded up to their size classes */
    uint32_t first_vertex, first_triangle;
    /* Every x, every y and every z. A convex one then has each edge's plane. Any other has its
     * edges, for each corner an edge through it that crosses its own, and its triangles. Bounds
     * follow, if it stores them. Copies come last. */
    float coordinates[];
} kerf_outline;

static inline kerf_positions kerf_outline_positions(const kerf_outline *outline)
{
    const float *x = outline->coordinates;
    uint32_t count = outline->corner_count;
    return (kerf_positions){x, x + count, x + 2 * count, count};
}

static inline void kerf_outline_position(const kerf_outline *outline, uint32_t corner, float at[3])
{
    for (uint32_t k = 0; k < 3; k++) {
        at[k] = outline->coordinates[k * outline->corner_count + corner];
    }
}

static inline void *kerf_after_coordinates(const kerf_outline *outline)
{
    return (float *)outline->coordinates + (3 * (size_t)outline->corner_count + 1) / 2 * 2;
}

static inline uint32_t *kerf_outline_crossings(const kerf_outline *outline)
{
    KERF_ASSERT(!outline->is_convex);
    return (uint32_t *)((kerf_directed_edge *)kerf_after_coordinates(outline) +
                        outline->edge_count);
}

static inline kerf_directed_edge kerf_outline_edge(const kerf_outline *outline, uint32_t edge)
{
    if (!outline->is_convex) {
        return ((const kerf_directed_edge *)kerf_after_coordinates(outline))[edge];
    }
    return (kerf_directed_edge){((const kerf_plane *const *)kerf_after_coordinates(outline))[edge],
                                edge, edge + 1 == outline->corner_count ? 0 : edge + 1};
}

/* A convex outline is filled by a strip that zigzags away from its first corner. */
static inline kerf_corner_triple kerf_outline_triangle(const kerf_outline *outline, uint32_t index)
{
    const uint32_t count = outline->corner_count;
    if (!outline->is_convex) {
        return ((const kerf_corner_triple *)(kerf_outline_crossings(outline) + count))[index];
    }
    const uint32_t low = (index + 1) / 2, high = count - 1 - index / 2;
    return (kerf_corner_triple){{low, index % 2 ? high - 1 : low + 1, high}};
}

/* The two planes that meet the face in a corner. */
static inline void kerf_corner_planes(const kerf_outline *outline, uint32_t corner,
                                      const kerf_plane *planes[2])
{
    const uint32_t crossing = !outline->is_convex ? kerf_outline_crossings(outline)[corner]
                              : corner > 0        ? corner - 1
                                                  : outline->corner_count - 1;
    planes[0] = kerf_outline_edge(outline, crossing).plane;
    planes[1] = kerf_outline_edge(outline, corner).plane;
}

/* An outline with very many corners has a box around each stretch of so many. */
enum { KERF_STRETCH = 64 };

static inline uint32_t kerf_stretch_count(const kerf_outline *outline)
{
    return outline->corner_count > 4 * KERF_STRETCH
               ? (outline->corner_count + KERF_STRETCH - 1) / KERF_STRETCH
               : 0;
}

static inline bool kerf_stores_bounds(const kerf_outline *outline)
{
    return !outline->is_convex || kerf_stretch_count(outline) > 0;
}

static inline kerf_float_box *kerf_stored_bounds(const kerf_outline *outline)
{
    KERF_ASSERT(kerf_stores_bounds(outline));
    return outline->is_convex
               ? (kerf_float_box *)((const kerf_plane **)kerf_after_coordinates(outline) +
                                    outline->corner_count)
               : (kerf_float_box *)(kerf_outline_crossings(outline) + outline->corner_count +
                                    3 * (size_t)outline->triangle_count);
}

static inline kerf_float_box *kerf_stretch_bounds(const kerf_outline *outline)
{
    return kerf_stored_bounds(outline) + 1;
}

static inline kerf_float_box kerf_corner_bounds(const kerf_outline *outline, uint32_t first,
                                                uint32_t end)
{
    kerf_float_box box = kerf_float_box_empty();
    for (uint32_t i = first; i < end; i++) {
        float at[3];
        kerf_outline_position(outline, i, at);
        kerf_float_box_widen(&box, at, at);
    }
    return box;
}

static inline kerf_float_box kerf_outline_bounds(const kerf_outline *outline)
{
    return kerf_stores_bounds(outline) ? *kerf_stored_bounds(outline)
                                       : kerf_corner_bounds(outline, 0, outline->corner_count);
}

typedef struct kerf_size {
    uint32_t vertices, triangles;
} kerf_size;

/* With its stitching. `outline` may be NULL. */
static inline kerf_size kerf_outline_size(const kerf_outline *outline)
{
    if (!outline || !outline->stitching) {
        return outline ? (kerf_size){outline->corner_count, outline->triangle_count}
                       : (kerf_size){0};
    }
    return (kerf_size){outline->corner_count + outline->stitching->added_count,
                       outline->stitching->triangle_count};
}

static inline kerf_corner_triple *kerf_stitching_triangles(const kerf_stitching *stitching)
{
    return (kerf_corner_triple *)(stitching->added + stitching->added_count);
}

static inline size_t kerf_stitching_bytes(const kerf_stitching *stitching)
{
    return sizeof *stitching +
           (stitching->added_count + stitching->normal_count) * sizeof(float[3]) +
           stitching->triangle_count * sizeof(kerf_corner_triple);
}

/* The exact corner. */
static inline void kerf_outline_point(const kerf_outline *outline, const kerf_plane *face,
                                      uint32_t corner, kerf_point *point)
{
    const kerf_plane *planes[2];
    kerf_corner_planes(outline, corner, planes);
    kerf_point_make(point, face, planes[0], planes[1]);
}

/* A corner of a convex region, and the edge that leaves it. */
typedef struct kerf_ring_corner {
    float at[3];
    uint32_t source; /* the vertex or the solid's corner that it is */
    const kerf_plane *leaving;
} kerf_ring_corner;

typedef struct kerf_tracer {
    kerf_grid grid;
    kerf_triangulator triangulator;
    kerf_keyed_array corners; /* of the pieces' vertices */
    KERF_ARRAY(uint32_t) border;
    KERF_ARRAY(kerf_ring_corner) ring;
    KERF_ARRAY(const kerf_derived_plane *) spanned; /* that the outline needs */
} kerf_tracer;

void kerf_tracer_release(kerf_tracer *tracer);

/* `list` is not empty. NULL: out of memory. */
kerf_outline *kerf_outline_trace(kerf_tracer *tracer, kerf_pieces *pieces, uint32_t list,
                                 kerf_pool *pool);

/* What that gives for a whole face of a solid. `positions` has each of its corners rounded, or is
 * NULL. */
kerf_outline *kerf_outline_of_face(kerf_tracer *tracer, const kerf_solid *solid,
                                   const kerf_skeleton *skeleton, uint32_t face,
                                   float (*positions)[3], kerf_pool *pool);

/* `outline` may be NULL. */
void kerf_outline_free(kerf_pool *pool, kerf_outline *outline);

/* Whether both give the same floats and triangles. */
bool kerf_outline_looks_like(const kerf_outline *a, const kerf_outline *b);

#endif
