/* Models: triangle meshes as operands. A model is prepared once, and any number of brushes in any
 * number of worlds then place it, with the shape KERF_MODEL. docs/models.md is the guide.
 *
 * A model never changes, so any thread may make one, and all may use it at once. base.h has the
 * rules that every header follows. */
#ifndef KERF_MODEL_H
#define KERF_MODEL_H

#include <kerf/csg.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_MAX_MODEL_TRIANGLES 16000000
#define KERF_MAX_MODEL_VERTICES (3 * KERF_MAX_MODEL_TRIANGLES)

/* ---- From arrays ---- */

/* The model keeps none of these pointers. */
typedef struct kerf_model_desc {
    const float *positions;          /* x, y, z of each vertex */
    const double *precise_positions; /* if it is given, it stands in for `positions` */
    const float *normals;            /* x, y, z of each. NULL: the faces are flat */
    const float *uvs;                /* u, v of each. NULL: they are projected, as on any brush */
    uint32_t vertex_count;

    const uint32_t *indices; /* three for each triangle. NULL: 0, 1, 2, 3 and so on */
    /* A number for each triangle, below KERF_MAX_SIDES. The triangles with one number are a side
     * of the brush, and get that side's material. NULL: all are side 0. */
    const uint32_t *sides;
    uint32_t triangle_count;

    bool is_sheet; /* all of it is a surface with no inside, whatever its shape */
    /* Round its corners to the world's grid, as a convex brush's are, so that the two are flush at
     * any coordinate. Otherwise it gets a finer grid, and keeps its detail when it is scaled up. */
    bool is_on_grid;
} kerf_model_desc;

/* It uses the options' allocator and grid. A NaN is KERF_NOT_FINITE, and an index past the last
 * vertex KERF_BAD_INDEX. If no triangle has any area, the result is KERF_EMPTY_BRUSH. */
KERF_API kerf_status kerf_model_create(const kerf_world_options *options,
                                       const kerf_model_desc *desc, kerf_model **model);

/* Gives up the caller's share. The model lasts until the last brush that places it has gone too, so
 * its allocator must last as long. */
KERF_API void kerf_model_destroy(kerf_model *model);

/* What was wrong with the arrays, and has been put right. All zero: they were a clean solid. */
typedef struct kerf_model_repairs {
    uint32_t degenerate_triangles; /* with no area. They are left out */
    uint32_t doubled_triangles;    /* with the corners of another, facing the same way */
    uint32_t crossing_triangles;   /* that cut or touch another. Overlapping parts are united */
    uint32_t holes;                /* each is closed by a cap */
    uint32_t sheets;               /* connected parts that enclose nothing */
    bool was_inside_out;
} kerf_model_repairs;

typedef struct kerf_model_info {
    uint32_t triangle_count; /* as given */
    uint32_t side_count;     /* one more than the highest */
    double low[3], high[3];  /* its bounds, in its own frame */
    bool has_normals, has_uvs;
    kerf_model_repairs repairs;
    size_t bytes;
} kerf_model_info;

KERF_API kerf_model_info kerf_model_describe(const kerf_model *model);

/* ---- Shapes that are not convex ----
 * Each call makes a closed model that is on the world's grid, and has normals. It uses the options'
 * allocator and grid. A size that is not above zero, or a shape that has no volume once it is
 * snapped, is KERF_EMPTY_BRUSH. */

/* A closed polygon of at least 3 points, wound either way. Its last point is joined to its first.
 * Repeated points, and points in line with their neighbours, are left out. The contours of one
 * shape have at most KERF_MAX_SIDES points in all.
 *
 * A contour that crosses or touches itself or another, once snapped, is KERF_BAD_CONTOUR. The wall
 * that a contour makes is smooth wherever it turns by less than 35 degrees. */
typedef struct kerf_contour {
    const double *points; /* two numbers for each */
    uint32_t count;
} kerf_contour;

/* A region of the xy plane, made into a prism that is centred along z. Each hole lies inside the
 * outline and outside the other holes. One with no area is left out.
 * Its sides: the outline's wall, the holes' walls, -z, +z. */
typedef struct kerf_extrusion {
    kerf_contour outline;
    const kerf_contour *holes;
    uint32_t hole_count;
    double height;
} kerf_extrusion;

/* An outline of (radius, z), turned about z, anticlockwise from +x. No radius is negative, and
 * the outline may run along the axis. It is smooth about z, and has texture coordinates.
 * Its sides: the turned surface, and if it is not a whole turn, its start and its end. */
typedef struct kerf_lathe {
    kerf_contour outline;
    uint32_t sides; /* steps in the turn, each under 180 degrees. 0: KERF_DEFAULT_SIDES */
    double degrees; /* up to 360. 0: 360 */
} kerf_lathe;

/* A ring about z, with a corner towards +x. It is smooth, and has one side and texture
 * coordinates. */
typedef struct kerf_torus {
    double radius;              /* to the centre of the tube */
    double tube;                /* the tube's radius, which is smaller */
    uint32_t sides, tube_sides; /* around z and the tube, at least 3. 0: KERF_DEFAULT_SIDES */
} kerf_torus;

/* The solid between a floor and a grid of heights. Column i of row j stands at (i cell, j cell).
 * The top is smooth, and each cell is split from (i, j) to (i + 1, j + 1). Where the top lies on
 * the floor, there is no solid. Its sides: the top, the walls, the floor. */
typedef struct kerf_heightfield {
    const double *heights;  /* row by row. None is below the floor */
    uint32_t columns, rows; /* at least 2 of each */
    double cell, floor;
} kerf_heightfield;

KERF_API kerf_status kerf_model_create_extrusion(const kerf_world_options *options,
                                                 const kerf_extrusion *extrusion,
                                                 kerf_model **model);
KERF_API kerf_status kerf_model_create_lathe(const kerf_world_options *options,
                                             const kerf_lathe *lathe, kerf_model **model);
KERF_API kerf_status kerf_model_create_torus(const kerf_world_options *options,
                                             const kerf_torus *torus, kerf_model **model);
KERF_API kerf_status kerf_model_create_heightfield(const kerf_world_options *options,
                                                   const kerf_heightfield *heightfield,
                                                   kerf_model **model);

#ifdef __cplusplus
}
#endif

#endif
