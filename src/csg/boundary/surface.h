/* A brush's surface is the cache of what shows of it. It is made of patches. A patch is one face of
 * the brush or, where many small brushes touch that face, one tile of it. The faces are in blocks,
 * as in a plane tree, and those of one block are worked on together.
 *
 * A model's surface has clusters instead, each of which stands for those of its triangles that show
 * whole or not at all. A triangle that may be cut has a surface of its own, with one face. See
 * clusters.h. */
#ifndef KERF_CSG_BOUNDARY_SURFACE_H
#define KERF_CSG_BOUNDARY_SURFACE_H

#include "base/bits.h"
#include "base/system.h"
#include "csg/boundary/outline.h"
#include "csg/model/hierarchy.h"

typedef struct kerf_split kerf_split;

/* What a patch waits for, as bits. */
enum {
    KERF_IS_STALE = 1, /* its outline is out of date */
    KERF_NEEDS_COUNTING =
        2, /* it has no split, and may now have so many small brushes as to need one */
    KERF_NEEDS_STITCHING = 4,
    KERF_HAS_NEW_TILES = 8,     /* which are yet to be queued */
    KERF_HAS_CLASSIFY_JOB = 16, /* these two are of a tile */
    KERF_HAS_STITCH_JOB = 32,
    KERF_IS_RETIRED = 64 /* gone, but for the jobs that still name it */
};

typedef struct kerf_patch {
    union {
        kerf_outline *outline; /* NULL: none of it shows */
        kerf_split *split;     /* its halves are the patches, and it is only their parent */
    };
    uint32_t dependencies; /* a Bloom filter of the brushes that made a difference to it */
    /* The brushes that touch it and are small along its u, and its v. If it is split there are at
     * least so many, and otherwise at most. */
    uint8_t small_counts[2];
    bool is_split;
    uint8_t flags;
} kerf_patch;

static inline kerf_outline *kerf_outline_of(const kerf_patch *patch)
{
    return patch->is_split ? NULL : patch->outline;
}

typedef struct kerf_tile {
    kerf_patch patch;
    kerf_box box;
} kerf_tile;

struct kerf_split {
    kerf_tile halves[2];
    kerf_plane walls[2]; /* each half is inside its own */
    int along;           /* 0 for u, 1 for v */
    kerf_split *next;    /* once it is retired */
};

typedef struct kerf_block {
    kerf_float_box bounds; /* holds its patches that are in `shown` */
    uint32_t shown;        /* a bit for each face that has an outline or a split */
    kerf_size size;        /* of those outlines, when they were last stitched */
    bool has_classify_job, has_stitch_job;
    bool is_new; /* it has yet to be classified */
} kerf_block;

/* A patch's ranges in the mesh's buffers. */
typedef struct kerf_mesh_slot {
    kerf_range vertices, triangles;
    uint32_t drawn; /* triangles in use */
} kerf_mesh_slot;

/* Notes that the mesh has an outline at `start`, and that it takes `size`, which may be zero. */
static inline void kerf_place_outline(kerf_outline *outline, kerf_size start, kerf_size size,
                                      bool is_padded)
{
    outline->first_vertex = start.vertices;
    outline->first_triangle = start.triangles;
    outline->is_written = true;
    outline->is_drawn = size.vertices > 0;
    outline->is_padded = is_padded;
}

/* Of an outline that is written, or is NULL. It leaves out the padding. */
static inline kerf_mesh_slot kerf_slot_in_use(const kerf_outline *outline)
{
    if (!outline || !outline->is_drawn) {
        return (kerf_mesh_slot){{0, 0}, {0, 0}, 0};
    }
    const kerf_size size = kerf_outline_size(outline);
    return (kerf_mesh_slot){{outline->first_vertex, size.vertices},
                            {outline->first_triangle, size.triangles},
                            size.triangles};
}

/* Each mask has a bit for each triangle. */
typedef struct kerf_cluster {
    uint32_t first_triangle;
    bool is_stale, needs_writing, has_classify_job, has_stitch_job;
    bool may_be_freed; /* a brush has left `stale_box` */
    kerf_mesh_slot slot;
    kerf_box stale_box; /* the edits since it was last sorted out lie in this */
    uint64_t touched;   /* another brush's surface may touch it */
    uint64_t pinned;    /* a neighbour's tiles have put corners on its edge */
    uint64_t separate;  /* it has a surface of its own, in the list below */
    uint64_t shown;     /* it has none, and shows whole */
    uint64_t written;   /* it has a place in the slot, in this order. 0: the slot is of no use */
    kerf_surface *surfaces;
} kerf_cluster;

typedef enum kerf_surface_kind {
    KERF_OF_CONVEX,  /* its blocks follow it, and then its patches */
    KERF_OF_MODEL,   /* its clusters follow it */
    KERF_OF_TRIANGLE /* a block, a patch and a kerf_cut_triangle follow it */
} kerf_surface_kind;

struct kerf_surface {
    _Alignas(8) union {
        const kerf_tree_node *brush;
        kerf_surface *next_retired;
    };
    uint32_t count; /* of its faces, or of its clusters */
    uint8_t kind;
    bool is_retired; /* gone, but for the jobs that still name it */
};

typedef struct kerf_cut_triangle {
    kerf_derived_plane plane;
    kerf_box box;
    kerf_surface *next; /* of its cluster's */
    uint32_t triangle;
    /* The last two are set while its cluster is sorted out. */
    bool is_sheet, is_never_tiled, is_new, is_obsolete;
} kerf_cut_triangle;

static inline uint32_t kerf_block_count(const kerf_surface *surface)
{
    return surface->kind == KERF_OF_MODEL
               ? 0
               : (surface->count + KERF_BLOCK_SIZE - 1) / KERF_BLOCK_SIZE;
}

static inline kerf_block *kerf_surface_blocks(const kerf_surface *surface)
{
    return (kerf_block *)(surface + 1);
}

static inline kerf_patch *kerf_surface_patches(const kerf_surface *surface)
{
    KERF_ASSERT(surface->kind != KERF_OF_MODEL);
    return (kerf_patch *)(kerf_surface_blocks(surface) + kerf_block_count(surface));
}

static inline kerf_cluster *kerf_surface_clusters(const kerf_surface *surface)
{
    KERF_ASSERT(surface->kind == KERF_OF_MODEL);
    return (kerf_cluster *)(surface + 1);
}

static inline kerf_cut_triangle *kerf_triangle_of(const kerf_surface *surface)
{
    KERF_ASSERT(surface->kind == KERF_OF_TRIANGLE);
    return (kerf_cut_triangle *)((char *)kerf_surface_patches(surface) +
                                 (sizeof(kerf_patch) + 7) / 8 * 8);
}

static inline const kerf_plane *kerf_surface_plane(const kerf_surface *surface, uint32_t face)
{
    return surface->kind == KERF_OF_TRIANGLE ? &kerf_triangle_of(surface)->plane.plane
                                             : kerf_solid_plane(surface->brush->solid, face);
}

static inline bool kerf_is_sheet(const kerf_surface *surface)
{
    return surface->kind == KERF_OF_TRIANGLE && kerf_triangle_of(surface)->is_sheet;
}

/* The faces of a block. */
static inline kerf_range kerf_block_faces(const kerf_surface *surface, uint32_t block)
{
    const uint32_t first = block * KERF_BLOCK_SIZE;
    return (kerf_range){first, KERF_MIN(surface->count - first, KERF_BLOCK_SIZE)};
}

/* Holds all of those faces, whether they show or not. */
const kerf_box *kerf_block_box(const kerf_surface *surface, uint32_t block);

/* Whether it is a model's, or some patch of it has an outline. It may be NULL. */
bool kerf_surface_may_show(const kerf_surface *surface);

size_t kerf_surface_bytes(const kerf_surface *surface);

/* Every patch is stale, and has no outline and no tile. NULL: out of memory. */
kerf_surface *kerf_surface_create(kerf_pool *pool, const kerf_tree_node *brush);
kerf_surface *kerf_triangle_surface_create(kerf_pool *pool, const kerf_tree_node *brush,
                                           uint32_t triangle, const kerf_box *box);

/* Works out a block's `bounds` and `shown` again. */
void kerf_bound_block(kerf_surface *surface, uint32_t index, kerf_grid grid);

/* ---- Faces ---- */

/* All that there is to know of one face, gathered while it is worked on. */
typedef struct kerf_face {
    const kerf_tree_node *brush;
    const kerf_plane *plane;
    const kerf_skeleton *skeleton; /* of its solid, or NULL if it is a model's triangle */
    uint32_t index;                /* among the solid's faces, or the model's triangles */
    bool is_sheet, is_never_tiled;
    kerf_box box;
} kerf_face;

/* Room for the skeleton of a surface's solid. It must stay where it is. */
typedef struct kerf_face_reader {
    const kerf_surface *surface;
    kerf_skeleton skeleton;
    kerf_solid_corner corners[8];
} kerf_face_reader;

void kerf_face_reader_start(kerf_face_reader *reader, const kerf_surface *surface);
void kerf_read_face(const kerf_face_reader *reader, uint32_t index, kerf_face *face);

/* ---- Visiting ---- */

/* One patch. */
typedef struct kerf_patch_ref {
    kerf_surface *surface;
    kerf_patch *patch;
    uint32_t face;
} kerf_patch_ref;

/* NULL if the patch is a whole face. */
static inline kerf_tile *kerf_tile_of(kerf_patch_ref ref)
{
    return ref.patch == &kerf_surface_patches(ref.surface)[ref.face] ? NULL
                                                                     : (kerf_tile *)ref.patch;
}

/* Returns whether to go on. */
typedef bool kerf_patch_visit(void *user, kerf_patch_ref ref);

typedef struct kerf_visitor {
    kerf_box box;
    kerf_float_box bounds; /* holds what any point of interest rounds to */
    kerf_patch_visit *visit;
    void *user;
} kerf_visitor;

/* Visits each patch whose outline may have a point of interest, of a face, a block or of a surface
 * that may be NULL. False if `visit` was. */
bool kerf_face_visit(const kerf_visitor *visitor, kerf_surface *surface, uint32_t face);
bool kerf_block_visit(const kerf_visitor *visitor, kerf_surface *surface, uint32_t block);
bool kerf_surface_visit(const kerf_visitor *visitor, kerf_surface *surface);

#endif
