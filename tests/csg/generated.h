/* For the tests of extrusions, lathes, tori and heightfields: generates one, and measures it. */
#ifndef KERF_TESTS_CSG_GENERATED_H
#define KERF_TESTS_CSG_GENERATED_H

#include "checks.h"

#include "base/vector.h"
#include "csg/generators/generators.h"

#define PI (180 * KERF_DEGREE)
#define CONTOUR(...)                                                                               \
    ((kerf_contour){(const double[]){__VA_ARGS__},                                                 \
                    sizeof((const double[]){__VA_ARGS__}) / (2 * sizeof(double))})
#define RECTANGLE(x0, y0, x1, y1) CONTOUR(x0, y0, x1, y0, x1, y1, x0, y1)

/* Exactly one is set. */
typedef struct shape {
    const kerf_extrusion *extrusion;
    const kerf_lathe *lathe;
    const kerf_torus *torus;
    const kerf_heightfield *heightfield;
} shape;

#define EXTRUSION(...) ((shape){.extrusion = &(kerf_extrusion){__VA_ARGS__}})
#define LATHE(...) ((shape){.lathe = &(kerf_lathe){__VA_ARGS__}})
#define TORUS(...) ((shape){.torus = &(kerf_torus){__VA_ARGS__}})
#define HEIGHTFIELD(...) ((shape){.heightfield = &(kerf_heightfield){__VA_ARGS__}})

typedef struct measures {
    uint32_t triangles;
    bool is_manifold;
    double volume, areas[4];
    double bend[4];   /* of each side: the most degrees between a vertex's normal and its face's */
    double uv_area;   /* in repeats */
    bool is_mirrored; /* some triangle's image is */
} measures;

/* Release the builder whatever the result. */
kerf_status generate(shape s, kerf_shape_builder *builder, kerf_model_desc *arrays);

kerf_status create(const kerf_world_options *options, shape s, kerf_model **model);

/* Of creating it, which must leak nothing. */
kerf_status status_of(shape s);

const double *corner_of(const kerf_model_desc *arrays, uint32_t triangle, uint32_t k);

/* The edges are the same list as their reverses, so there is no hole and no T-junction. Returns
 * whether each occurs only once, as on a manifold. */
bool check_closed(const kerf_model_desc *arrays);

measures measure(shape s);
void assert_needs_no_repair(shape s);

/* It must also be a manifold, with no mirrored image, and need no repair. */
measures measure_clean(shape s);

/* A regular polygon round (x, 0), with a corner towards +x. */
kerf_contour circle(double *points, uint32_t count, double x, double radius);

#endif
