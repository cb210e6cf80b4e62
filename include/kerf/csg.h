/* The kernel: an ordered tree of brushes in, the solid's watertight boundary out. A brush is a
 * convex shape, or it places a model: see model.h.
 *
 * Z is up, axes are right-handed, and triangles run anticlockwise seen from outside. A world serves
 * one thread at a time. The caller's floating-point mode changes no result, and is left as it was.
 * base.h has the rules that every header follows. */
#ifndef KERF_CSG_H
#define KERF_CSG_H

#include <kerf/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_DEFAULT_GRID 16000   /* steps per unit, so that 2^30 steps reach 67,108 units */
#define KERF_DEFAULT_SIDES 16     /* around a cylinder, a cone or a sphere */
#define KERF_MAX_SIDES 65000      /* sides, or hull points, of one brush */
#define KERF_MAX_DEPTH 64         /* groups within groups */
#define KERF_MAX_BRUSHES 16000000 /* brushes and groups in one world */

/* ---- Worlds ---- */

typedef struct kerf_world kerf_world;

typedef struct kerf_world_options {
    kerf_allocator allocator;
    kerf_threads threads;
    uint32_t grid;    /* steps per unit, to which all input is snapped */
    bool is_portable; /* use no SIMD; the mesh is the same */
    /* A model's holes are closed by caps, which are solid but are not meant to be seen. If this is
     * 0, the mesh leaves them out. Otherwise it has them, with these bits set in their material. */
    uint32_t cap_bits;
    bool
        is_all_solid; /* draw caps like any face, and leave sheets out: the mesh is always closed */
    double chunk_size; /* in units, and at least one step: the mesh is kept in chunks too. 0: it is
                          not */
} kerf_world_options;

KERF_API kerf_status kerf_world_create(const kerf_world_options *options, kerf_world **world);
KERF_API void kerf_world_destroy(kerf_world *world);

/* Steps per unit. */
KERF_API uint32_t kerf_world_grid(const kerf_world *world);

/* How many edits the world has accepted. */
KERF_API uint64_t kerf_world_generation(const kerf_world *world);

/* ---- Brushes ---- */

/* Names a brush or a group until it is removed, and never another. All zero names none. */
typedef struct kerf_brush {
    uint32_t slot, serial;
} kerf_brush;

/* What a brush does to all that precedes it in its group. */
typedef enum kerf_op { KERF_ADD, KERF_SUBTRACT, KERF_INTERSECT } kerf_op;

/* Each shape reads the fields named here, and numbers its sides in the order given. Those with a
 * size or a radius are centred on the origin; round ones have their axis along z and a corner
 * towards +x. */
typedef enum kerf_shape {
    KERF_BOX,      /* size. -x, +x, -y, +y, -z, +z */
    KERF_WEDGE,    /* size; full height at -x, none at +x. -x, slope, -y, +y, -z */
    KERF_CYLINDER, /* radius, height, count (0: 16). `count` sides anticlockwise, -z, +z */
    KERF_CONE,     /* radius, height, count (0: 16). `count` sides anticlockwise, -z */
    KERF_SPHERE,   /* radius, count (0: 16). (count + 1) / 2 rings of `count` sides, from -z */
    KERF_HULL,     /* values: x, y, z of `count` points. Sides by the points that they hold */
    KERF_PLANES,   /* values: a, b, c, d of `count` sides, solid where ax + by + cz <= d */
    KERF_FACES,    /* values: three points on each of `count` sides, anticlockwise from outside */
    KERF_GROUP,    /* nothing: its children make its solid */
    KERF_MODEL     /* model. Sides as the model numbers them */
} kerf_shape;

#define KERF_SHAPE_COUNT 10

typedef struct kerf_model kerf_model;

#define KERF_FLAT (-1.0) /* for `smooth`: every face has its own normal */

/* Scale, then rotation, then position, into the frame of the parent group. */
typedef struct kerf_transform {
    double position[3];
    double rotation[3];   /* degrees about x, then y, then z */
    double quaternion[4]; /* x, y, z, w; unless all zero, it stands in for `rotation` */
    double scale[3];      /* all zero: 1. A negative scale mirrors */
} kerf_transform;

typedef struct kerf_side {
    uint32_t material; /* 0: the brush's */
    /* Texture coordinates of (x, y, z) in the brush's own frame: u[0] x + u[1] y + u[2] z + u[3].
     * Both all zero: one repeat per unit, projected along the nearest axis of the world. The image
     * is upright on a wall, and is never mirrored, seen from outside the solid. A model that has
     * texture coordinates keeps those instead. */
    double u[4], v[4];
} kerf_side;

/* The world copies all that this points to, but for the model, which it shares. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order has been released */
typedef struct kerf_brush_desc {
    kerf_op op;
    kerf_shape shape;
    double size[3];
    double radius, height;
    const double *values;
    uint32_t count;
    kerf_transform transform;
    uint32_t material;      /* any number that means something to the caller */
    const kerf_side *sides; /* for the first `side_count` sides; more than it has is an error */
    uint32_t side_count;
    uint64_t user_data;
    const kerf_model *model;
    /* Faces of this brush, or of this group's brushes, that meet at less than so many degrees share
     * their normals. 0: as its group says. If no group does, round shapes look round, a model has
     * its own normals, and all else is flat. */
    double smooth;
} kerf_brush_desc;

/* A place in the order. All zero: the end of the top level. */
typedef struct kerf_place {
    kerf_brush parent; /* a group, or none for the top level */
    kerf_brush before; /* a child of `parent`, or none for the end */
} kerf_place;

/* Adds a brush or an empty group. `place` and `brush` may be NULL. */
KERF_API kerf_status kerf_brush_insert(kerf_world *world, const kerf_brush_desc *desc,
                                       const kerf_place *place, kerf_brush *brush);

/* Adds several at one place, in their order, and shares the work among the world's threads. One
 * that is refused does not stop the rest, and its id is none. It returns the first failure, and
 * `statuses` gets each result. That, `place` and `brushes` may be NULL. */
KERF_API kerf_status kerf_brush_insert_many(kerf_world *world, const kerf_brush_desc *descs,
                                            uint32_t count, const kerf_place *place,
                                            kerf_brush *brushes, kerf_status *statuses);

/* Changes all but the id and the place. A group keeps its children, unless it becomes a brush. */
KERF_API kerf_status kerf_brush_replace(kerf_world *world, kerf_brush brush,
                                        const kerf_brush_desc *desc);
KERF_API kerf_status kerf_brush_set_transform(kerf_world *world, kerf_brush brush,
                                              const kerf_transform *transform);
KERF_API kerf_status kerf_brush_set_op(kerf_world *world, kerf_brush brush, kerf_op op);
KERF_API kerf_status kerf_brush_set_material(kerf_world *world, kerf_brush brush,
                                             uint32_t material);

/* Reorders. Its transform stays as it is, and so counts from the new parent's frame. */
KERF_API kerf_status kerf_brush_move(kerf_world *world, kerf_brush brush, const kerf_place *place);

/* Removes a brush, or a group with all in it. Fails only for a stale id. */
KERF_API kerf_status kerf_brush_remove(kerf_world *world, kerf_brush brush);

/* The description as it was given. Its pointers last until that brush or its group next changes. */
KERF_API kerf_status kerf_brush_describe(const kerf_world *world, kerf_brush brush,
                                         kerf_brush_desc *desc);

/* These walk the tree, and return none at its ends. The top level is the group none. */
KERF_API kerf_brush kerf_brush_first(const kerf_world *world, kerf_brush group);
KERF_API kerf_brush kerf_brush_next(const kerf_world *world, kerf_brush brush);
KERF_API kerf_brush kerf_brush_parent(const kerf_world *world, kerf_brush brush);

static inline bool kerf_brush_is_none(kerf_brush brush)
{
    return brush.serial == 0;
}

/* ---- Brushes with thousands of sides ----
 * Working out such a brush's corners takes milliseconds. Any thread may do that ahead of the edit.
 */

typedef struct kerf_prepared kerf_prepared;

/* It uses the options' allocator and grid, and refuses a group, and all that an insert would. */
KERF_API kerf_status kerf_prepared_create(const kerf_world_options *options,
                                          const kerf_brush_desc *desc, kerf_prepared **prepared);
KERF_API void kerf_prepared_destroy(kerf_prepared *prepared);

/* These do what an insert or a replace of its description would. If they succeed they destroy it.
 * The world must have the same allocator and grid. In a group that has a transform, or is within
 * one that has, the corners are worked out again. */
KERF_API kerf_status kerf_brush_insert_prepared(kerf_world *world, kerf_prepared *prepared,
                                                const kerf_place *place, kerf_brush *brush);
KERF_API kerf_status kerf_brush_replace_prepared(kerf_world *world, kerf_brush brush,
                                                 kerf_prepared *prepared);

/* ---- One brush alone, for editors and file formats. These calls need no world ---- */

/* Which fields of a description a shape reads. */
typedef struct kerf_shape_info {
    const char *name; /* as a scene spells it */
    bool has_size;
    bool has_radius; /* then `count` is its number of sides around */
    bool has_height;
    bool has_model;
    uint32_t values_each; /* how many of `values` there are for each of `count` */
} kerf_shape_info;

/* All zero for a number that is no shape. */
KERF_API kerf_shape_info kerf_shape_describe(kerf_shape shape);

/* Whether a few lengths give it. Such a shape is centred on its own origin. */
static inline bool kerf_shape_is_primitive(kerf_shape shape)
{
    const kerf_shape_info info = kerf_shape_describe(shape);
    return info.has_size || info.has_radius;
}

/* How many numbers `values` holds. */
static inline size_t kerf_value_count(const kerf_brush_desc *desc)
{
    return (size_t)kerf_shape_describe(desc->shape).values_each * desc->count;
}

/* Of a shape that has a radius. */
static inline uint32_t kerf_sides_around(const kerf_brush_desc *desc)
{
    return desc->count ? desc->count : KERF_DEFAULT_SIDES;
}

/* The material that a side's triangles get. */
static inline uint32_t kerf_side_material(const kerf_brush_desc *desc, uint32_t side)
{
    bool has_own = side < desc->side_count && desc->sides[side].material != 0;
    return has_own ? desc->sides[side].material : desc->material;
}

typedef struct kerf_range {
    uint32_t first, count;
} kerf_range;

/* A brush as a world would snap it, in its parent's frame: to outline it, or to pick a side. */
typedef struct kerf_polyhedron {
    double (*corners)[3]; /* where more than three sides meet, several may be in one place */
    double (*planes)[4];  /* of each side: solid where ax + by + cz <= d, with a unit normal */
    kerf_range *faces;    /* of each side, within `loops`. Empty if the side only touches it */
    uint32_t *loops;      /* indices of corners, anticlockwise seen from outside */
    uint32_t corner_count, side_count;
} kerf_polyhedron;

/* It uses the options' allocator and grid, and refuses a group, and all that an insert would. Of
 * a model it gives the bounding box, turned with it. The arrays are the caller's to change. */
KERF_API kerf_status kerf_polyhedron_create(const kerf_world_options *options,
                                            const kerf_brush_desc *desc,
                                            kerf_polyhedron **polyhedron);
KERF_API void kerf_polyhedron_destroy(kerf_polyhedron *polyhedron);

/* Takes (x, y, z) to x axes[0] + y axes[1] + z axes[2] + origin. */
typedef struct kerf_matrix {
    double axes[3][3], origin[3];
} kerf_matrix;

KERF_API kerf_matrix kerf_transform_to_matrix(const kerf_transform *transform);

/* Makes `transform` equal to the matrix. It keeps the rotation and the scales' signs if they fit,
 * and rounds off noise, so that 30 degrees come back as 30. KERF_BAD_ARGUMENT: the matrix shears or
 * flattens, which no transform can. */
KERF_API kerf_status kerf_transform_from_matrix(const kerf_matrix *matrix,
                                                kerf_transform *transform);

/* ---- The mesh ---- */

typedef struct kerf_vertex {
    float position[3], normal[3], uv[2];
} kerf_vertex;

typedef struct kerf_triangle {
    kerf_brush brush; /* none: a vacant triangle */
    uint32_t side, material;
} kerf_triangle;

/* Set in the `side` of a triangle of a sheet: a part of a model that encloses no volume. */
#define KERF_SHEET_SIDE 0x80000000u

/* Edits leave vacant triangles, so that the rest need not move. Their indices are 0, 0, 0 and draw
 * nothing. Vertices that no triangle uses hold nothing of meaning. */
typedef struct kerf_mesh {
    const kerf_vertex *vertices;
    const uint32_t *indices; /* three for each triangle */
    const kerf_triangle *triangles;
    uint32_t vertex_count;
    uint32_t triangle_count; /* vacant ones included */
    uint32_t vacant_count;
    uint64_t generation; /* of the world that this mesh shows */
} kerf_mesh;

/* The mesh as the last update left it; it does no work. The struct lives as long as the world, and
 * its arrays until an update next reports a range. */
KERF_API const kerf_mesh *kerf_world_mesh(const kerf_world *world);

typedef struct kerf_mesh_measures {
    double volume,
        area;           /* a sheet has area alone. The volume is right only if no cap is left out */
    uint32_t triangles; /* vacant ones left out */
    uint64_t hash;      /* of corners, sides and materials, whatever the order of the triangles */
} kerf_mesh_measures;

KERF_API kerf_mesh_measures kerf_mesh_measure(const kerf_mesh *mesh);

/* A part of the mesh, for an engine that uploads and culls it piece by piece. It has the patches
 * whose middles lie in one cube of a grid, so it may reach out of that cube. */
typedef struct kerf_chunk {
    kerf_mesh mesh;        /* with no vacant triangle. It may be empty */
    int32_t cell[3];       /* the cube starts at this times the world's `chunk_size` */
    float low[3], high[3]; /* the bounds of its triangles */
} kerf_chunk;

/* Chunks are numbered from 0, and keep their numbers. One that has become empty still counts. */
KERF_API uint32_t kerf_world_chunk_count(const kerf_world *world);

/* Copies one out of the mesh. Its arrays last until the next call. */
KERF_API kerf_status kerf_world_chunk(kerf_world *world, uint32_t index, kerf_chunk *chunk);

/* ---- Updates ---- */

/* What an update did. A patch is one side of a brush, or one tile of a crowded side. */
typedef struct kerf_update_report {
    /* What to upload again, ascending and apart. No range at all: the mesh is as it was. */
    const kerf_range *vertex_ranges, *index_ranges;
    uint32_t vertex_range_count, index_range_count;

    bool is_unfinished;       /* the budget ran out. The mesh is whole, but lacks some edits */
    bool is_full_rebuild;     /* by request, or because bypassing every cache was cheaper */
    uint32_t patches_rebuilt; /* evaluated again */
    uint32_t patches_kept;    /* taken from the cache */
    uint64_t candidate_pairs; /* patch and brush pairs that were clipped */
    uint64_t rejected_pairs;  /* pairs of a rebuilt patch and a brush that bounds alone ruled out */
    kerf_brush first_rebuilt; /* the earliest brush in the order with a rebuilt patch */

    /* In a KERF_VALIDATE build, the process's fast decisions so far that were checked against exact
     * arithmetic, and those that it contradicted. Otherwise zero. */
    uint64_t checked_decisions, wrong_decisions;

    /* The numbers of the chunks that now draw something else, until the next update. */
    const uint32_t *changed_chunks;
    uint32_t changed_chunk_count;
} kerf_update_report;

/* Limits one call's work. Zero: no limit. A call always makes some progress. */
typedef struct kerf_update_budget {
    uint32_t max_patches;
    uint64_t max_ns;
} kerf_update_budget;

/* Brings the mesh up to date with the edits. On failure the last mesh stays, and the edits wait for
 * the next call. `budget` and `report` may be NULL. */
KERF_API kerf_status kerf_world_update(kerf_world *world, const kerf_update_budget *budget,
                                       kerf_update_report *report);

/* Builds the same mesh with every cache bypassed. */
KERF_API kerf_status kerf_world_rebuild(kerf_world *world, kerf_update_report *report);

/* ---- Warnings ---- */

typedef enum kerf_warning_kind {
    KERF_THIN_SHEET /* solid thinner than two grid steps: most often a cut meant to be flush */
} kerf_warning_kind;

typedef struct kerf_warning {
    kerf_warning_kind kind;
    kerf_brush brushes[2]; /* whose sides bound it; they may be one brush */
    double position[3];
} kerf_warning;

/* Searches the whole solid, unless nothing has changed since it last did. One warning for each pair
 * of brushes. The list lasts until the next call. */
KERF_API kerf_status kerf_world_warnings(kerf_world *world, const kerf_warning **warnings,
                                         uint32_t *count);

/* ---- Convex fragments, for a physics engine ----
 * These calls, and the queries, answer for every edit so far, whatever the mesh shows. */

typedef struct kerf_fragment {
    uint64_t id;             /* the same while the fragment lasts, and never another's */
    kerf_brush brush;        /* the adding brush that it is part of */
    const float *points;     /* x, y, z of each corner */
    const uint32_t *indices; /* three for each triangle */
    uint32_t point_count, triangle_count;
    double volume, center[3];
} kerf_fragment;

typedef struct kerf_fragments {
    const kerf_fragment *const *list; /* disjoint, and together exactly the solid */
    uint32_t count;
    /* Since these were last asked for: the last `added_count` of the list are new. */
    uint32_t added_count;
    const uint64_t *removed_ids;
    uint32_t removed_count;
    bool is_unfinished; /* the budget ran out, and the list is still the last whole one */
} kerf_fragments;

/* Works out again only what edits have touched. All that it returns lasts until the next of these
 * three calls. The same brushes in the same order give the same fragments, bit for bit, though
 * their ids and their order in the list may differ. */
KERF_API kerf_status kerf_world_fragments(kerf_world *world, kerf_fragments *fragments);
KERF_API kerf_status kerf_world_fragments_within(kerf_world *world,
                                                 const kerf_update_budget *budget,
                                                 kerf_fragments *fragments);
KERF_API kerf_status kerf_world_rebuild_fragments(kerf_world *world, kerf_fragments *fragments);

/* What would be solid but for a brush or group that subtracts or intersects. All of it is new, and
 * lasts until the next call. */
KERF_API kerf_status kerf_brush_debris(kerf_world *world, kerf_brush cutter,
                                       kerf_fragments *debris);

/* A connected piece of the solid. Fragments that meet only at an edge or a corner are not joined.
 */
typedef struct kerf_part {
    const kerf_fragment *const *fragments;
    /* One for each fragment, three steps larger: insert them last to take the part away. */
    const kerf_brush_desc *cutters;
    uint32_t count;
    double volume, center[3];
} kerf_part;

/* The parts that a cutter has severed. Of the parts that were one but for it, the largest stays,
 * and is not listed; or all that hold some of `anchor`, a brush or a group that may be none. The
 * cutters last until the next call, and the fragments until the next edit or call about fragments.
 * Taking a part as a body (body.h) does not count as such an edit.
 */
KERF_API kerf_status kerf_brush_loose_parts(kerf_world *world, kerf_brush cutter, kerf_brush anchor,
                                            const kerf_part **parts, uint32_t *count);

typedef struct kerf_parts {
    const kerf_part *list;
    uint32_t count;
    bool is_unfinished; /* the budget ran out, and the list is empty */
} kerf_parts;

/* The same, under a budget. Call it again with the same cutter and anchor to go on. You may edit in
 * between: the search starts again if an edit reaches what it has seen. */
KERF_API kerf_status kerf_brush_loose_parts_within(kerf_world *world, kerf_brush cutter,
                                                   kerf_brush anchor,
                                                   const kerf_update_budget *budget,
                                                   kerf_parts *parts);

/* Removes those subtracting brushes among a group's children that the solid is the same without.
 * The group must not be one that subtracts from the solid. `count` may be NULL. */
KERF_API kerf_status kerf_world_retire_cutters(kerf_world *world, kerf_brush group,
                                               uint32_t *count);

/* ---- Queries ----
 *
 * Any number of threads may run those that take a const world, while no call changes that world.
 * query.h has more: capsules, boxes, overlaps, nearest points and characters. */

typedef struct kerf_hit {
    kerf_brush brush; /* none: the way is clear */
    uint32_t side, material;
    double fraction; /* of the way, from 0 to 1 */
    double point[3], normal[3];
} kerf_hit;

/* The first surface that faces the mover: one that starts in the solid passes out freely. A sphere
 * that starts on a surface and moves towards it hits at once. */
KERF_API kerf_status kerf_world_cast_ray(const kerf_world *world, const double from[3],
                                         const double to[3], kerf_hit *hit);
KERF_API kerf_status kerf_world_sweep_sphere(const kerf_world *world, const double from[3],
                                             const double to[3], double radius, kerf_hit *hit);

/* For the nearest grid point. One on the surface counts as what lies just above it in x, y, z. */
KERF_API kerf_status kerf_world_contains(const kerf_world *world, const double point[3],
                                         bool *is_solid);

/* The brushes of any op that share some volume with a box, in their order, until the next call. */
KERF_API kerf_status kerf_world_brushes_in(kerf_world *world, const double low[3],
                                           const double high[3], const kerf_brush **brushes,
                                           uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
