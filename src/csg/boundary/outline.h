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
    float added[][3]; /* and then the triangles */
} kerf_stitching;

typedef struct kerf_corner_planes {
    const kerf_plane *planes[2]; /* besides the face */
} kerf_corner_planes;

/* One block. It points to the planes of the brushes that shaped it, and is stale once they go.
 * Of spanned planes it has copies. */
typedef struct kerf_outline {
    kerf_box box;
    uint32_t corner_count, edge_count, triangle_count, copy_count;
    bool has_collapsed; /* two corners of a triangle round to the same floats */
    bool is_intact;     /* a whole side, uncut */
    const kerf_plane *face;
    kerf_stitching *stitching; /* or NULL */
    float coordinates[]; /* every x, every y, every z; then triangles, edges, planes, copies */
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

static inline kerf_corner_triple *kerf_outline_triangles(const kerf_outline *outline)
{
    return (kerf_corner_triple *)(outline->coordinates + 3 * outline->corner_count);
}

static inline kerf_directed_edge *kerf_outline_edges(const kerf_outline *outline)
{
    uint32_t words = 3 * (outline->corner_count + outline->triangle_count);
    return (kerf_directed_edge *)(outline->coordinates + words + words % 2);
}

static inline kerf_corner_planes *kerf_outline_planes(const kerf_outline *outline)
{
    return (kerf_corner_planes *)(kerf_outline_edges(outline) + outline->edge_count);
}

static inline kerf_corner_triple *kerf_stitching_triangles(const kerf_stitching *stitching)
{
    return (kerf_corner_triple *)(stitching->added + stitching->added_count);
}

static inline size_t kerf_stitching_bytes(const kerf_stitching *stitching)
{
    return sizeof *stitching + stitching->added_count * sizeof(float[3]) +
           stitching->triangle_count * sizeof(kerf_corner_triple);
}

/* The exact corner. */
static inline void kerf_outline_point(const kerf_outline *outline, uint32_t corner,
                                      kerf_point *point)
{
    const kerf_plane *const *planes = kerf_outline_planes(outline)[corner].planes;
    kerf_point_make(point, outline->face, planes[0], planes[1]);
}

/* True only if every corner is strictly on one side of a plane: 1 for outside, -1 for inside. */
bool kerf_outline_is_clear_of(const kerf_outline *outline, const kerf_plane *plane, int side,
                              uint32_t grid);

typedef struct kerf_tracer {
    kerf_grid grid;
    kerf_triangulator triangulator;
    kerf_keyed_array corners; /* of the pieces' vertices */
    KERF_ARRAY(uint32_t) border;
    KERF_ARRAY(const kerf_spanned_plane *) spanned; /* that the outline needs */
} kerf_tracer;

void kerf_tracer_release(kerf_tracer *tracer);

/* `list` is not empty. NULL: out of memory. */
kerf_outline *kerf_outline_trace(kerf_tracer *tracer, kerf_pieces *pieces, uint32_t list,
                                 kerf_pool *pool);
/* `outline` may be NULL. */
void kerf_outline_free(kerf_pool *pool, kerf_outline *outline);

/* Whether both give the same floats and triangles. */
bool kerf_outline_looks_like(const kerf_outline *a, const kerf_outline *b);

#endif
