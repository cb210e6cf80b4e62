#include "level/document/curve.h"

#include "base/vector.h"

/* One count for every bent span, so that neighbouring curves meet in the same points. */
enum { BENT_STEPS = 8 };

static size_t point_bytes(const kerf_curve *curve)
{
    return (size_t)curve->size[0] * curve->size[1] * KERF_CURVE_VALUES * sizeof(double);
}

bool kerf_curve_begin(kerf_context *context, kerf_curve *curve)
{
    for (int way = 0; way < 2; way++) {
        uint32_t size = curve->size[way];
        if (size < 3 || size > KERF_MAX_CURVE_POINTS || size % 2 == 0) {
            return KERF_BAD(context, curve->line,
                            "a curve needs an odd number of points each way, from 3 to %d, "
                            "not %u by %u",
                            KERF_MAX_CURVE_POINTS, curve->size[0], curve->size[1]);
        }
    }
    curve->points = kerf_alloc(context->allocator, point_bytes(curve));
    return kerf_allocated(context, curve->points);
}

void kerf_curve_release(const kerf_allocator *allocator, kerf_curve *curve)
{
    kerf_free(allocator, curve->points, point_bytes(curve));
    KERF_RELEASE(allocator, &curve->vertices);
    KERF_RELEASE(allocator, &curve->indices);
}

/* Whether every middle point, texture coordinates included, lies halfway along its span. */
static bool is_straight(const kerf_curve *curve, int way)
{
    ptrdiff_t stride = (ptrdiff_t)(way == 0 ? curve->size[1] : 1) * KERF_CURVE_VALUES;
    for (uint32_t along = 1; along < curve->size[way]; along += 2) {
        for (uint32_t across = 0; across < curve->size[1 - way]; across++) {
            const double *middle = way == 0 ? kerf_curve_point(curve, along, across)
                                            : kerf_curve_point(curve, across, along);
            for (int k = 0; k < KERF_CURVE_VALUES; k++) {
                double before = middle[k - stride], after = middle[k + stride];
                if (fabs(before + after - 2 * middle[k]) > 1e-3 * fabs(after - before) + 1e-4) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* A place along one way: `t` from 0 to 1 through the three points from `first`. */
typedef struct station {
    uint32_t first;
    double t;
} station;

static station station_at(uint32_t index, uint32_t steps, uint32_t size)
{
    uint32_t span = KERF_MIN(index / steps, size / 2 - 1);
    return (station){span * 2, (double)(index - span * steps) / steps};
}

static void bezier_weights(double t, bool slope, double weights[3])
{
    weights[0] = slope ? 2 * (t - 1) : (1 - t) * (1 - t);
    weights[1] = slope ? 2 - 4 * t : 2 * t * (1 - t);
    weights[2] = slope ? 2 * t : t * t;
}

enum { NO_SLOPE = -1 };

/* The surface's values, or their derivative along `slope_way`. */
static void evaluate(const kerf_curve *curve, const station at[2], int slope_way,
                     double values[KERF_CURVE_VALUES])
{
    double weights[2][3];
    for (int way = 0; way < 2; way++) {
        bezier_weights(at[way].t, way == slope_way, weights[way]);
    }
    for (int k = 0; k < KERF_CURVE_VALUES; k++) {
        values[k] = 0;
    }
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t j = 0; j < 3; j++) {
            const double *point = kerf_curve_point(curve, at[0].first + i, at[1].first + j);
            for (int k = 0; k < KERF_CURVE_VALUES; k++) {
                values[k] += weights[0][i] * weights[1][j] * point[k];
            }
        }
    }
}

static bool find_normal(const kerf_curve *curve, const station at[2], float normal[3])
{
    double slopes[2][KERF_CURVE_VALUES], cross[3];
    evaluate(curve, at, 0, slopes[0]);
    evaluate(curve, at, 1, slopes[1]);
    cross3(cross, slopes[0], slopes[1]);
    double length = length3(cross);
    if (length <= 1e-9 * (dot3(slopes[0], slopes[0]) + dot3(slopes[1], slopes[1]))) {
        return false;
    }
    for (int k = 0; k < 3; k++) {
        normal[k] = (float)(cross[k] / length);
    }
    return true;
}

static kerf_vertex vertex_at(const kerf_curve *curve, station at[2])
{
    double values[KERF_CURVE_VALUES];
    evaluate(curve, at, NO_SLOPE, values);
    kerf_vertex vertex = {{(float)values[0], (float)values[1], (float)values[2]},
                          {0, 0, 1},
                          {(float)values[3], (float)values[4]}};
    if (!find_normal(curve, at, vertex.normal)) {
        /* Where control points coincide, as at a cone's tip, look from just inside. */
        const station inside[2] = {{at[0].first, at[0].t * 0.998 + 0.001},
                                   {at[1].first, at[1].t * 0.998 + 0.001}};
        find_normal(curve, inside, vertex.normal);
    }
    return vertex;
}

static void add_triangle(kerf_curve *curve, uint32_t a, uint32_t b, uint32_t c)
{
    const kerf_vertex *vertices = curve->vertices.items;
    if (!triangle_is_collapsed(vertices[a].position, vertices[b].position, vertices[c].position)) {
        curve->indices.items[curve->indices.count++] = a;
        curve->indices.items[curve->indices.count++] = b;
        curve->indices.items[curve->indices.count++] = c;
    }
}

static bool check_range(kerf_context *context, const kerf_curve *curve, double range)
{
    for (size_t i = 0; i < point_bytes(curve) / sizeof(double); i++) {
        if (fabs(curve->points[i]) > (i % KERF_CURVE_VALUES < 3 ? range : 1e30)) {
            return KERF_FAIL(context, KERF_OUT_OF_RANGE, curve->line,
                             "a point of the curve is out of range: the limit is %.0f units",
                             floor(range));
        }
    }
    return true;
}

static uint32_t steps_of(const kerf_curve *curve, int way)
{
    return curve->steps[way] ? curve->steps[way] : is_straight(curve, way) ? 1 : BENT_STEPS;
}

uint32_t kerf_curve_count_triangles(const kerf_curve *curve)
{
    return 2 * (curve->size[0] / 2 * steps_of(curve, 0)) *
           (curve->size[1] / 2 * steps_of(curve, 1));
}

bool kerf_curve_tessellate(kerf_context *context, kerf_curve *curve, double range)
{
    if (!check_range(context, curve, range)) {
        return false;
    }
    uint32_t steps[2], cells[2];
    for (int way = 0; way < 2; way++) {
        steps[way] = steps_of(curve, way);
        cells[way] = curve->size[way] / 2 * steps[way];
    }
    uint32_t width = cells[1] + 1, triangles = kerf_curve_count_triangles(curve);
    if (triangles > KERF_MAX_CURVE_TRIANGLES) {
        return KERF_FAIL(context, KERF_TOO_LARGE, curve->line,
                         "the curve is past the limit of %d triangles", KERF_MAX_CURVE_TRIANGLES);
    }
    if (!KERF_RESERVE(context->allocator, &curve->vertices, (size_t)(cells[0] + 1) * width) ||
        !KERF_RESERVE(context->allocator, &curve->indices, (size_t)triangles * 3)) {
        return kerf_allocated(context, false);
    }
    for (uint32_t i = 0; i <= cells[0]; i++) {
        for (uint32_t j = 0; j <= cells[1]; j++) {
            station at[2] = {station_at(i, steps[0], curve->size[0]),
                             station_at(j, steps[1], curve->size[1])};
            uint32_t corner = curve->vertices.count++;
            curve->vertices.items[corner] = vertex_at(curve, at);
            if (i > 0 && j > 0) {
                add_triangle(curve, corner - width - 1, corner - 1, corner);
                add_triangle(curve, corner - width - 1, corner, corner - width);
            }
        }
    }
    return true;
}
