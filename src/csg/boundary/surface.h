/* A brush's surface is the cache of what shows of it. It is made of patches, which are the unit of
 * work. A patch is one side of the brush or, where many small brushes touch that side, one tile of
 * it.
 *
 * A model's surface has a patch for each cluster instead, which stands for those of its triangles
 * that show whole or not at all. A triangle that may be cut has a surface of its own, with one
 * side. See clusters.h. */
#ifndef KERF_CSG_BOUNDARY_SURFACE_H
#define KERF_CSG_BOUNDARY_SURFACE_H

#include "base/system.h"
#include "csg/boundary/outline.h"
#include "csg/world/index.h"

#include <stdatomic.h>

typedef struct kerf_split kerf_split;

/* A patch's ranges in the mesh's buffers. */
typedef struct kerf_mesh_slot {
    kerf_range vertices, triangles;
    uint32_t drawn; /* triangles in use */
} kerf_mesh_slot;

typedef struct kerf_patch {
    kerf_box box;
    kerf_split *split; /* if it has one, its halves are the patches and it is only their parent */
    kerf_outline *outline;    /* NULL: none of it shows */
    uint64_t dependencies;    /* a Bloom filter of the brushes that made a difference to it */
    uint32_t independent_of;  /* the serial of a brush that made none, whatever the filter says */
    uint32_t small_counts[2]; /* brushes that touch it and are small along its u, and its v */
    kerf_mesh_slot slot;
    uint16_t side;
    /* Whole bytes, since different threads write them. The first three say that it is queued. */
    bool needs_tiling, needs_classifying, needs_stitching, needs_writing;
    bool is_stale;     /* its outline is out of date; a cast may renew it while it is queued */
    bool in_brush_job; /* it is stitched with the rest of its brush, and has no job of its own */
    bool is_cluster;   /* it is the first field of a kerf_cluster, and has no box and no outline */
    bool is_retired;   /* gone, but for the jobs that still name it */
} kerf_patch;

struct kerf_split {
    kerf_patch halves[2];
    kerf_plane walls[2]; /* each half is inside its own */
    int along;           /* 0 for u, 1 for v */
    kerf_split *next_retired;
};

/* Each mask has a bit for each triangle. */
typedef struct kerf_cluster {
    kerf_patch patch;
    uint32_t first_triangle;
    bool may_be_freed;  /* a brush has left `stale_box` */
    kerf_box stale_box; /* the edits since it was last sorted out lie in this */
    uint64_t touched;   /* another brush's surface may touch it */
    uint64_t pinned;    /* a neighbour's tiles have put corners on its edge */
    uint64_t separate;  /* it has a surface of its own, in the list below */
    uint64_t shown;     /* it has none, and shows whole */
    uint64_t written;   /* it has a place in the slot, in this order. 0: the slot is of no use */
    kerf_surface *surfaces;
} kerf_cluster;

typedef enum kerf_surface_kind {
    KERF_OF_CONVEX,
    KERF_OF_MODEL,   /* it has no sides. Its clusters follow it */
    KERF_OF_TRIANGLE /* its spanned plane follows its side */
} kerf_surface_kind;

struct kerf_surface {
    const kerf_tree_node *brush; /* NULL: retired */
    const kerf_plane *planes;    /* of its sides */
    kerf_surface *next;          /* of its cluster's, or of the retired ones */
    atomic_uint shown_count;     /* patches with an outline. Of a model, always 1 */
    uint32_t side_count;
    union {
        uint32_t cluster_count;
        uint32_t triangle;
    };
    uint8_t kind;
    bool has_tiles;     /* or once had */
    bool has_brush_job; /* it is queued once at most, or two threads could stitch one patch */
    /* Of a triangle. The last two are set while its cluster is sorted out. */
    bool is_sheet, is_never_tiled, is_new, is_obsolete;
    kerf_patch sides[];
};

static inline size_t kerf_convex_surface_bytes(uint32_t side_count)
{
    return sizeof(kerf_surface) + side_count * sizeof(kerf_patch);
}

static inline size_t kerf_surface_bytes(const kerf_surface *surface)
{
    return kerf_convex_surface_bytes(surface->side_count) +
           (surface->kind == KERF_OF_MODEL      ? surface->cluster_count * sizeof(kerf_cluster)
            : surface->kind == KERF_OF_TRIANGLE ? sizeof(kerf_spanned_plane)
                                                : 0);
}

static inline kerf_cluster *kerf_surface_clusters(const kerf_surface *surface)
{
    KERF_ASSERT(surface->kind == KERF_OF_MODEL);
    return (kerf_cluster *)surface->sides;
}

static inline kerf_cluster *kerf_cluster_of_patch(const kerf_patch *patch)
{
    KERF_ASSERT(patch->is_cluster);
    return (kerf_cluster *)patch;
}

/* The side of its brush that a patch with an outline is of. */
static inline uint32_t kerf_side_of_patch(const kerf_surface *surface, const kerf_patch *patch)
{
    return surface->kind == KERF_OF_TRIANGLE
               ? surface->brush->solid->placement->model->triangles.items[surface->triangle].side
               : patch->side;
}

static inline bool kerf_surface_shows(const kerf_surface *surface)
{
    return surface && atomic_load_explicit(&surface->shown_count, memory_order_relaxed) > 0;
}

/* A large world does not fit the processor's cache, and the surfaces in a list lie all over it. So
 * each job fetches the surface of the second next job, and what that of the next points to. */
static inline void kerf_prefetch_surfaces(const kerf_surface *next, const kerf_surface *second_next)
{
    enum { WITH_OUTLINES = 2048 }; /* which follow it, if they were made with it */
    kerf_prefetch(second_next, WITH_OUTLINES);
    kerf_prefetch(next->brush, sizeof(kerf_tree_node));
    kerf_prefetch(next->planes, 6 * sizeof(kerf_plane));
}

/* With no outline and no tile. NULL: out of memory. */
kerf_surface *kerf_surface_create(kerf_pool *pool, const kerf_tree_node *brush);
kerf_surface *kerf_triangle_surface_create(kerf_pool *pool, const kerf_tree_node *brush,
                                           uint32_t triangle, const kerf_box *box);

/* Adds to `counts` what a brush adds to the patch's `small_counts`. */
void kerf_count_small(const kerf_patch *patch, const kerf_plane *face, const kerf_tree_node *brush,
                      uint32_t counts[2]);

/* False if a brush adds nothing to those of any patch of `owner`. */
static inline bool kerf_may_count_as_small(const kerf_tree_node *brush, const kerf_tree_node *owner)
{
    return kerf_is_ever_small(&brush->box, &owner->box) || (brush->is_model && brush != owner);
}

/* 0 or 1 to halve the patch along u or v, or -1 to leave it whole. */
int kerf_wanted_split(const kerf_patch *patch, const kerf_plane *face);

/* Drops the brushes that cannot count as small on a patch of `owner`. */
void kerf_keep_small(kerf_pointer_array *brushes, const kerf_tree_node *owner);

/* Counts the small brushes on a patch that has no split, and halves it as often as they call for.
 * `brushes` holds, from `first` on, all that may count, and is as it was afterwards. Returns how
 * many tiles there are, or 0 if memory ran out. */
uint32_t kerf_patch_tile(kerf_pool *pool, kerf_patch *patch, const kerf_plane *face,
                         kerf_pointer_array *brushes, uint32_t first);

/* The walls around a tile, or NULL where it reaches its side's edge. */
void kerf_patch_walls(const kerf_surface *surface, const kerf_patch *tile,
                      const kerf_plane *walls[4]);

/* Visits each patch whose outline may reach into a box, until `visit` returns false. */
typedef bool kerf_patch_visit(void *user, const kerf_surface *surface, kerf_patch *patch);
bool kerf_surface_visit(kerf_surface *surface, const kerf_box *box, kerf_patch_visit *visit,
                        void *user);

#endif
