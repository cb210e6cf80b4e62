/* Each kind of shape has its own method.
 *
 * A sphere is a ray against the edge's Minkowski sum: a cylinder, and a sphere at the corner.
 *
 * A capsule uses conservative advancement. The distance between two segments is a convex function
 * of the time, so Newton's method approaches the first contact from before it, and never passes it.
 *
 * A box uses the separating axis theorem. The axes are its own three, and the cross product of each
 * with the edge. Along each axis the two overlap for an interval of time, and they touch when all
 * those intervals do, as in the slab method for rays. */
#include "csg/query/edges.h"

/* ---- Spheres ---- */

/* When a point at `offset` that moves by `velocity` first comes within the radius of the origin. */
static double time_within(double radius, vector offset, vector velocity, double slack)
{
    const double approach = -dot(offset, velocity), speed = dot(velocity, velocity);
    if (!(approach > 0)) {
        return INFINITY;
    }
    const vector nearest = plus(offset, velocity, approach / speed);
    const double depth = radius * radius - dot(nearest, nearest);
    return depth < 2 * radius * slack ||
                   dot(offset, offset) - dot(nearest, nearest) < 2 * radius * slack
               ? INFINITY
               : KERF_MAX(approach / speed - sqrt(depth / speed), 0);
}

/* The corner at the edge's end is left to the edge that starts there. */
static bool sphere_impact(const kerf_convex *sphere, vector velocity, kerf_segment edge,
                          double slack, double end, kerf_impact *impact)
{
    const vector offset = minus(sphere->centre, edge.from), along = minus(edge.to, edge.from);
    const double square = dot(along, along);
    impact->time = time_within(sphere->radius, offset, velocity, slack);
    impact->point = edge.from;
    if (square > 0) {
        const double start = dot(offset, along) / square, drift = dot(velocity, along) / square;
        const double time = time_within(sphere->radius, plus(offset, along, -start),
                                        plus(velocity, along, -drift), slack);
        const double share = time <= KERF_MIN(impact->time, end) ? start + drift * time : -1;
        if (share >= 0 && share <= 1) {
            impact->time = time;
            impact->point = plus(edge.from, along, share);
        }
    }
    if (impact->time > end) {
        return false;
    }
    impact->normal = minus(plus(sphere->centre, velocity, impact->time), impact->point);
    return dot(impact->normal, impact->normal) > 0;
}

/* ---- Capsules ---- */

/* From the nearest point of an edge, which is given relative to the centre, to the nearest point of
 * the shape's axis. It takes the closest points of the two lines, clamps one to its segment, and
 * then projects each onto the other's segment in turn. A sphere's axis has no length. */
static vector gap_to_axis(const kerf_convex *shape, kerf_segment edge, vector *point)
{
    const vector axis = shape->axes[0], along = minus(edge.to, edge.from);
    const double half = shape->halves[0];
    const vector across = plus(along, axis, -dot(along, axis));
    const double square = dot(across, across);
    const double share = square > 0 ? clamped(-dot(edge.from, across) / square, 0, 1) : 0;
    const vector on_axis =
        scaled(axis, clamped(dot(plus(edge.from, along, share), axis), -half, half));
    *point =
        plus(on_axis, nearest_on_segment(minus(edge.from, on_axis), minus(edge.to, on_axis)), 1);
    return minus(scaled(axis, clamped(dot(*point, axis), -half, half)), *point);
}

static kerf_segment relative_to(kerf_segment edge, vector origin)
{
    return (kerf_segment){minus(edge.from, origin), minus(edge.to, origin)};
}

/* Goes on from the impact's time, until the axis is within `radius` of the edge and closing. */
static bool advance(const kerf_convex *capsule, vector velocity, kerf_segment edge, double radius,
                    double end, kerf_impact *impact)
{
    /* At worst, which is at a tangent, a step halves what is left of the way. */
    enum { MOST_STEPS = 64 };
    const double least_speed = KERF_SLIDING * length_of(velocity);
    for (int step = 0;; step++) {
        const vector centre = plus(capsule->centre, velocity, impact->time);
        impact->normal = gap_to_axis(capsule, relative_to(edge, centre), &impact->point);
        impact->point = plus(centre, impact->point, 1);
        const double distance = length_of(impact->normal);
        const double speed = distance > 0 ? -dot(impact->normal, velocity) / distance : 0;
        if (speed <= least_speed) {
            return false;
        }
        if (distance - radius <= KERF_ERROR_BOUND / 4 || step == MOST_STEPS) {
            return true;
        }
        impact->time += (distance - radius) / speed;
        if (impact->time > end) {
            return false;
        }
    }
}

static bool capsule_impact(const kerf_convex *capsule, vector velocity, kerf_segment edge,
                           double slack, double end, kerf_impact *impact)
{
    impact->time = 0;
    if (!advance(capsule, velocity, edge, capsule->radius, end, impact)) {
        return false;
    }
    kerf_impact deeper = *impact;
    return slack == 0 ||
           advance(capsule, velocity, edge, length_of(impact->normal) - slack, INFINITY, &deeper);
}

/* ---- Boxes ---- */

/* Along `axis`, the box and the edge overlap while the box's centre is within `extent` of the
 * edge's middle. It is now at `offset` from there. */
typedef struct slab {
    vector axis;
    double offset, extent;
} slab;

enum { MOST_SLABS = 6 };

static int list_slabs(const kerf_convex *box, kerf_segment edge, slab slabs[MOST_SLABS])
{
    const vector half = scaled(minus(edge.to, edge.from), 0.5);
    const vector offset = minus(box->centre, plus(edge.from, half, 1));
    int count = 0;
    for (int i = 0; i < MOST_SLABS; i++) {
        const vector across = i < 3 ? box->axes[i] : cross(box->axes[i - 3], half);
        /* An axis of the box that is parallel to the edge gives no direction. */
        if (i < 3 || dot(across, across) > 1e-20 * dot(half, half)) {
            const vector axis = i < 3 ? across : normalised(across);
            slabs[count++] = (slab){axis, dot(offset, axis),
                                    kerf_convex_extent(box, axis) + fabs(dot(half, axis))};
        }
    }
    return count;
}

static double least_depth(const slab *slabs, int count, vector *direction)
{
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        const double depth = slabs[i].extent - fabs(slabs[i].offset);
        if (depth < least) {
            least = depth;
            *direction = scaled(slabs[i].axis, slabs[i].offset < 0 ? -1 : 1);
        }
    }
    return least;
}

/* The first time, from 0 on, at which the centre is `depth` deep in all the slabs, or infinity. If
 * that is after 0, `normal` is that of the last wall that it passes. */
static double time_in_slabs(const slab *slabs, int count, vector velocity, double depth,
                            vector *normal)
{
    double first = 0, last = INFINITY;
    for (int i = 0; i < count; i++) {
        const double speed = dot(velocity, slabs[i].axis), extent = slabs[i].extent - depth;
        const double sign = speed > 0 ? -1 : 1, offset = slabs[i].offset * sign;
        if (speed == 0) {
            last = fabs(offset) > extent ? -1 : last;
            continue;
        }
        const double enters = (offset - extent) / fabs(speed);
        if (enters > first) {
            first = enters;
            *normal = scaled(slabs[i].axis, sign);
        }
        last = KERF_MIN(last, (offset + extent) / fabs(speed));
    }
    return first <= last ? first : INFINITY;
}

/* The middle of the part of an edge that is in the box, give or take rounding. */
static vector point_in_box(const kerf_convex *box, vector centre, kerf_segment edge)
{
    const vector from = minus(edge.from, centre), along = minus(edge.to, edge.from);
    double first = 0, last = 1;
    for (int i = 0; i < 3; i++) {
        const double rate = dot(along, box->axes[i]);
        if (rate != 0) {
            const double middle = -dot(from, box->axes[i]) / rate;
            const double half = (box->halves[i] + KERF_ERROR_BOUND) / fabs(rate);
            first = KERF_MAX(first, middle - half);
            last = KERF_MIN(last, middle + half);
        }
    }
    return plus(edge.from, along, clamped((first + last) / 2, 0, 1));
}

static bool box_impact(const kerf_convex *box, vector velocity, kerf_segment edge, double slack,
                       double end, kerf_impact *impact)
{
    slab slabs[MOST_SLABS];
    vector unused;
    const int count = list_slabs(box, edge, slabs);
    const double depth = KERF_MAX(least_depth(slabs, count, &impact->normal), 0);
    impact->time = time_in_slabs(slabs, count, velocity, 0, &impact->normal);
    if (impact->time > end ||
        -dot(impact->normal, velocity) <= KERF_SLIDING * length_of(velocity) ||
        time_in_slabs(slabs, count, velocity, depth + slack, &unused) == INFINITY) {
        return false;
    }
    impact->point = point_in_box(box, plus(box->centre, velocity, impact->time), edge);
    return true;
}

/* ---- Any shape ---- */

bool kerf_edge_impact(const kerf_convex *shape, vector velocity, kerf_segment edge, double slack,
                      double end, kerf_impact *impact)
{
    return shape->axis_count == 0 ? sphere_impact(shape, velocity, edge, slack, end, impact)
           : kerf_is_box(shape)   ? box_impact(shape, velocity, edge, slack, end, impact)
                                  : capsule_impact(shape, velocity, edge, slack, end, impact);
}

double kerf_edge_depth(const kerf_convex *shape, kerf_segment edge, vector *direction)
{
    if (kerf_is_box(shape)) {
        slab slabs[MOST_SLABS];
        return least_depth(slabs, list_slabs(shape, edge, slabs), direction);
    }
    vector point;
    const vector gap = gap_to_axis(shape, relative_to(edge, shape->centre), &point);
    const double distance = length_of(gap);
    if (distance > KERF_ERROR_BOUND) {
        *direction = scaled(gap, 1 / distance);
    }
    return shape->radius - distance;
}
