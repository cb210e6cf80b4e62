/* Turns a profile about z. The profile is a polygon whose u is the radius and whose v is z.
 *
 * Each edge of the profile sweeps a band of quads. Where one end of the edge is on the axis, the
 * quads collapse to triangles, and an edge that lies along the axis sweeps nothing.
 *
 * Creases and the axis divide the profile into smooth runs, and each run has its own texture
 * mapping. u goes round the axis, with as many repeats as the run's mean circumference has units,
 * and v is the distance along the run. In a direction in which the surface closes on itself, the
 * repeats are rounded to a whole number, so that no seam shows. A run that is level sweeps a disc
 * or a ring, on which that mapping would be pinched, so it is projected along z instead. */
#include "csg/generators/revolve.h"

#include "base/vector.h"
#include "csg/generators/caps.h"
#include "csg/generators/crossings.h"
#include "csg/shapes/frame.h"

enum { TURNED_SIDE, START_SIDE, END_SIDE };

typedef struct revolver {
    kerf_shape_builder *builder;
    const kerf_revolution *revolution;
    kerf_polygon profile;
} revolver;

/* Edges that follow each other with no crease between them. */
typedef struct smooth_run {
    uint32_t edge_count;
    bool is_level;
    double u_per_step, v_per_unit;
} smooth_run;

static bool is_whole_turn(const revolver *r)
{
    return r->revolution->degrees == 360;
}

static uint32_t next_of(const revolver *r, uint32_t corner)
{
    return r->profile.corners.items[corner].next;
}

static bool is_on_axis(const revolver *r, uint32_t corner)
{
    KERF_ASSERT(r->profile.corners.items[corner].u >= 0);
    return r->profile.corners.items[corner].u == 0;
}

static bool ends_a_run(const revolver *r, uint32_t corner)
{
    return is_on_axis(r, corner) ||
           (!r->revolution->is_all_smooth && kerf_polygon_is_crease(&r->profile, corner));
}

/* The last step gets the turn's own angle, so a whole turn closes exactly, and the turned surface
 * of any other has the same corners as its end. */
static void direction_at(const revolver *r, double step, double *sine, double *cosine)
{
    const kerf_revolution *turn = r->revolution;
    kerf_sin_cos(step == turn->steps ? turn->degrees : turn->degrees * step / turn->steps, sine,
                 cosine);
}

static double whole_repeats(double length)
{
    return fmax(1, round(length));
}

static smooth_run measure_run(const revolver *r, uint32_t first)
{
    smooth_run run = {.is_level = true};
    double length = 0, moment = 0, outwardness = 0;
    uint32_t edge = first;
    do {
        double from[2], to[2], normal[2];
        kerf_polygon_position(&r->profile, edge, from);
        kerf_polygon_position(&r->profile, next_of(r, edge), to);
        double edge_length = kerf_polygon_edge_normal(&r->profile, edge, normal);
        double radius = (from[0] + to[0]) / 2;
        length += edge_length;
        moment += edge_length * radius;
        outwardness += normal[0] * radius;
        run.is_level &= normal[0] == 0;
        run.edge_count++;
        edge = next_of(r, edge);
    } while (edge != first && !ends_a_run(r, edge));

    /* The profile climbs a wall that faces away from the axis, and descends one that faces it.
     * Turning the image by half a turn on the second kind keeps it upright on both. */
    double sign = outwardness < 0 ? -1 : 1;
    double arc = moment / length * r->revolution->degrees * KERF_DEGREE;
    run.u_per_step = sign * (is_whole_turn(r) ? whole_repeats(arc) : arc) / r->revolution->steps;
    run.v_per_unit = -sign * (ends_a_run(r, first) ? 1 : whole_repeats(length) / length);
    return run;
}

/* The normal of an edge's band at one of the edge's corners, as (outward, upward). */
static void find_normal(const revolver *r, uint32_t edge, uint32_t corner, double normal[2])
{
    if (!ends_a_run(r, corner)) {
        kerf_polygon_corner_normal(&r->profile, corner, normal);
        return;
    }
    double length = kerf_polygon_edge_normal(&r->profile, edge, normal);
    /* On the axis the edge meets its own mirror image. If that is no crease, the corner is a pole,
     * as on a sphere, and not the tip of a cone. */
    double mirrored_dot = normal[1] * normal[1] - normal[0] * normal[0];
    if (is_on_axis(r, corner) && mirrored_dot > KERF_CREASE_COSINE * length * length) {
        normal[0] = 0;
    }
}

/* Adds steps + 1 vertices round the axis. `distance` is how far along its run the corner is. */
static void add_ring(revolver *r, const smooth_run *run, uint32_t edge, uint32_t corner,
                     double distance)
{
    double at[2], normal[2];
    kerf_polygon_position(&r->profile, corner, at);
    find_normal(r, edge, corner, normal);
    /* A vertex on the axis serves one triangle, so it faces the middle of that triangle's step. */
    double shift = is_on_axis(r, corner) ? 0.5 : 0;
    for (uint32_t i = 0; i <= r->revolution->steps && r->builder->status == KERF_OK; i++) {
        double sine, cosine;
        direction_at(r, i + shift, &sine, &cosine);
        const double position[3] = {at[0] * cosine, at[0] * sine, at[1]};
        const double turned[3] = {normal[0] * cosine, normal[0] * sine, normal[1]};
        const double wrapped[2] = {(i + shift) * run->u_per_step, distance * run->v_per_unit};
        const double projected[2] = {normal[1] > 0 ? position[0] : -position[0], -position[1]};
        kerf_builder_add_vertex(r->builder, position, turned, run->is_level ? projected : wrapped);
    }
}

/* Joins the rings of an edge's two corners, which start at the vertices `from` and `to`. */
static void add_band(revolver *r, uint32_t edge, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < r->revolution->steps; i++) {
        uint32_t a = from + i, b = to + i;
        if (is_on_axis(r, edge)) {
            kerf_builder_add_triangle(r->builder, a, b + 1, b, TURNED_SIDE);
        } else if (is_on_axis(r, next_of(r, edge))) {
            kerf_builder_add_triangle(r->builder, a, a + 1, b, TURNED_SIDE);
        } else {
            kerf_builder_add_quad(r->builder, a, a + 1, b + 1, b, TURNED_SIDE);
        }
    }
}

/* Adds the run that starts at a corner, and returns the corner at which it ends. */
static uint32_t add_run(revolver *r, uint32_t first)
{
    if (is_on_axis(r, first) && is_on_axis(r, next_of(r, first))) {
        return next_of(r, first);
    }
    const smooth_run run = measure_run(r, first);
    uint32_t edge = first, ring = kerf_builder_next_vertex(r->builder);
    double distance = 0;
    add_ring(r, &run, edge, first, distance);
    for (uint32_t i = 0; i < run.edge_count; i++, edge = next_of(r, edge)) {
        uint32_t next_ring = kerf_builder_next_vertex(r->builder);
        double normal[2];
        distance += kerf_polygon_edge_normal(&r->profile, edge, normal);
        add_ring(r, &run, edge, next_of(r, edge), distance);
        add_band(r, edge, ring, next_ring);
        ring = next_ring;
    }
    return edge;
}

static void add_turned_surface(revolver *r)
{
    /* If nothing ends a run, the whole profile is one, and may start anywhere. */
    uint32_t first = 0;
    while (first < r->profile.corners.count && !ends_a_run(r, first)) {
        first++;
    }
    first = first < r->profile.corners.count ? first : 0;
    uint32_t corner = first;
    do {
        corner = add_run(r, corner);
    } while (corner != first);
}

static kerf_end_cap add_cap_vertices(revolver *r, uint32_t side)
{
    const kerf_end_cap cap = {kerf_builder_next_vertex(r->builder), side};
    double sine, cosine, sign = side == START_SIDE ? 1 : -1;
    direction_at(r, side == START_SIDE ? 0 : r->revolution->steps, &sine, &cosine);
    const double normal[3] = {sign * sine, -sign * cosine, 0};
    for (uint32_t corner = 0; corner < r->profile.corners.count; corner++) {
        double at[2];
        kerf_polygon_position(&r->profile, corner, at);
        const double position[3] = {at[0] * cosine, at[0] * sine, at[1]};
        const double uv[2] = {sign * at[0], -at[1]};
        kerf_builder_add_vertex(r->builder, position, normal, uv);
    }
    return cap;
}

/* In each step, a corner that is off the axis gives one triangle to each of its two bands. A cap of
 * n corners has n - 2 triangles. */
static kerf_status check_size(const revolver *r)
{
    uint64_t triangles = is_whole_turn(r) ? 0 : 2 * (r->profile.corners.count - 2);
    for (uint32_t corner = 0; corner < r->profile.corners.count; corner++) {
        triangles += is_on_axis(r, corner) ? 0 : 2 * (uint64_t)r->revolution->steps;
    }
    return triangles > KERF_MAX_MODEL_TRIANGLES ? KERF_TOO_LARGE : KERF_OK;
}

void kerf_revolve(kerf_shape_builder *builder, const kerf_revolution *revolution)
{
    KERF_ASSERT(revolution->degrees < 180.0 * revolution->steps);
    revolver r = {
        builder, revolution, {.allocator = builder->allocator, .grid = builder->options.grid}};
    kerf_status status = kerf_polygon_read(&r.profile, &revolution->outline, NULL, 0);
    if (kerf_builder_accept(builder, status) && kerf_builder_accept(builder, check_size(&r)) &&
        kerf_builder_accept(builder, kerf_polygon_check_simple(&r.profile))) {
        add_turned_surface(&r);
        if (!is_whole_turn(&r)) {
            const kerf_end_cap start = add_cap_vertices(&r, START_SIDE);
            const kerf_end_cap end = add_cap_vertices(&r, END_SIDE);
            kerf_add_end_caps(builder, &r.profile, start, end);
        }
    }
    kerf_polygon_release(&r.profile);
}
