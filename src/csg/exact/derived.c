/* Makes derived planes and the points where they meet. */
#include "csg/exact/derived.h"

#include "base/vector.h"
#include "csg/exact/reference.h"

/* ---- Planes ---- */

/* The points and the lattice are set. `normal` has the direction of the exact normal in that
 * lattice, but for three roundings. */
static void describe_spanned(kerf_derived_plane *spanned, const double normal[3])
{
    const int slopes = (normal[0] != 0) + (normal[1] != 0) + (normal[2] != 0);
    const int axis = normal[0] != 0 ? 0 : normal[1] != 0 ? 1 : 2;
    KERF_ASSERT(slopes > 0);
    double at[3];
    kerf_fine_to_own_steps(&spanned->points[0], at);
    spanned->number = KERF_NONE;
    spanned->plane.is_derived = spanned->plane.is_spanned = true;
    if (spanned->lattice) {
        kerf_describe_in_lattice(spanned, normal, at);
    } else if (slopes > 1 || spanned->points[0].at[axis] % KERF_FINE != 0) {
        kerf_describe_wide(spanned, normal, 0, max_norm3(at));
        spanned->offset = dot3(spanned->normal, at);
    } else {
        const kerf_plane across = kerf_plane_across(axis, spanned->points[0].at[axis] / KERF_FINE);
        spanned->plane = normal[axis] > 0 ? across : kerf_plane_reversed(&across);
        spanned->plane.is_derived = spanned->plane.is_spanned = true;
    }
}

static double mirror_sign(const kerf_lattice *lattice)
{
    return lattice && lattice->is_mirrored ? -1 : 1;
}

static void find_own_normal(const kerf_derived_plane *spanned, double normal[3])
{
    for (int k = 0; k < 3; k++) {
        normal[k] = kerf_i128_to_double(kerf_spanned_normal_part(spanned, k)) *
                    mirror_sign(spanned->lattice);
    }
}

void kerf_span_plane(kerf_derived_plane *plane, const kerf_lattice *lattice,
                     const kerf_fine_point *a, const kerf_fine_point *b, const kerf_fine_point *c)
{
    plane->lattice = lattice;
    plane->points[0] = *a;
    plane->points[1] = *b;
    plane->points[2] = *c;
    double normal[3];
    find_own_normal(plane, normal);
    describe_spanned(plane, normal);
}

/* It is parallel to the lattice's axis that the face's normal is nearest to. */
void kerf_span_edge(kerf_derived_plane *plane, const kerf_derived_plane *face,
                    const kerf_fine_point *a, const kerf_fine_point *b)
{
    int axis = face->plane.axis;
    bool is_up = face->plane.normal[axis] > 0;
    double normal[3];
    if (face->lattice) {
        find_own_normal(face, normal);
        axis = fabs(normal[0]) == max_norm3(normal) ? 0 : fabs(normal[1]) < fabs(normal[2]) ? 2 : 1;
        is_up = normal[axis] > 0;
    }
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const double sign = (is_up ? 1 : -1) * mirror_sign(face->lattice);
    plane->lattice = face->lattice;
    plane->points[0] = plane->points[2] = *a;
    plane->points[1] = *b;
    plane->points[2].at[axis] += is_up ? 1 : -1;
    normal[axis] = 0;
    normal[u] = sign * (double)(b->at[v] - a->at[v]);
    normal[v] = sign * (double)(a->at[u] - b->at[u]);
    describe_spanned(plane, normal);
}

void kerf_span_across(kerf_derived_plane *plane, const kerf_lattice *lattice, int axis,
                      const kerf_fine_point *at)
{
    kerf_fine_point b = *at, c = *at;
    b.at[(axis + 1) % 3] += (int64_t)mirror_sign(lattice);
    c.at[(axis + 2) % 3]++;
    kerf_span_plane(plane, lattice, at, &b, &c);
}

kerf_plane *kerf_copy_plane(void *memory, const kerf_plane *plane, bool is_reversed)
{
    kerf_plane *copy = memory;
    if (!plane->is_derived) {
        *copy = is_reversed ? kerf_plane_reversed(plane) : *plane;
        return copy;
    }
    const kerf_derived_plane *derived = kerf_derived(plane);
    if (!is_reversed) {
        *(kerf_derived_plane *)memory = *derived;
    } else if (plane->is_spanned) {
        kerf_span_plane(memory, derived->lattice, &derived->points[0], &derived->points[2],
                        &derived->points[1]);
    } else {
        const kerf_plane own = kerf_plane_reversed(&derived->own);
        kerf_carry_exactly(memory, derived->lattice, &own);
    }
    return copy;
}

/* ---- Points ---- */

static void meet_across(kerf_fine_meeting *meeting, const kerf_lattice *lattice,
                        const kerf_fine_point *at)
{
    for (int k = 0; k < 3; k++) {
        kerf_span_across(&meeting->planes[k], lattice, k, at);
        meeting->point.planes[k] = &meeting->planes[k].plane;
    }
}

/* What a point's `error` is for that bound: never zero, and not rounded down. */
static float stated_error(double bound)
{
    return (float)(2 * bound + 0x1p-100);
}

float kerf_fine_in_lattice(const kerf_lattice *lattice, const kerf_fine_point *point, double at[3])
{
    double own[3];
    kerf_fine_to_own_steps(point, own);
    const double error = kerf_lattice_position(lattice, own, at);
    if (error < KERF_POINT_ERROR) {
        return stated_error(error);
    }
    kerf_fine_meeting meeting;
    meet_across(&meeting, lattice, point);
    kerf_reference_position(&meeting.point, at);
    return 0;
}

void kerf_point_at(kerf_point *point, const kerf_fine_point *at, const kerf_plane *a,
                   const kerf_plane *b, const kerf_plane *c)
{
    const kerf_lattice *lattice = kerf_lattice_of(a);
    *point = (kerf_point){.planes = {a, b, c}};
    point->error = kerf_fine_to_steps(lattice, at, point->at);
    point->integer_axes = lattice ? 0 : kerf_notice_steps(at, point->at);
}

void kerf_meet_at(kerf_fine_meeting *meeting, const kerf_lattice *lattice,
                  const kerf_fine_point *at)
{
    const kerf_derived_plane *planes = meeting->planes;
    meet_across(meeting, lattice, at);
    kerf_point_at(&meeting->point, at, &planes[0].plane, &planes[1].plane, &planes[2].plane);
}

/* The plane's coefficients with `origin` as the origin, in fine units. `reach` grows to the
 * distance over which the error of a wide normal counts. */
static kerf_coefficients seen_from(const kerf_plane *plane, const kerf_fine_point *origin,
                                   double *reach)
{
    kerf_coefficients c = kerf_plane_coefficients(plane);
    if (!plane->is_wide) {
        c.offset = -kerf_i128_to_double(kerf_fine_height(plane, origin));
        return c;
    }
    double away[3];
    for (int k = 0; k < 3; k++) {
        away[k] = (double)(kerf_derived(plane)->points[0].at[k] - origin->at[k]);
        *reach = KERF_MAX(*reach, fabs(away[k]));
    }
    c.offset = dot3(c.normal, away);
    return c;
}

/* Cramer's rule in doubles. Returns the product of the planes' sizes over the determinant, by which
 * their errors are magnified. It is infinite if the planes are nearly dependent. */
static double solve(const kerf_point *point, const kerf_coefficients c[3], double at[3])
{
    double ab[3], bc[3], ca[3];
    cross3(ab, c[0].normal, c[1].normal);
    cross3(bc, c[1].normal, c[2].normal);
    cross3(ca, c[2].normal, c[0].normal);
    const double determinant = dot3(c[0].normal, bc),
                 scale = determinant != 0 ? 1 / determinant : 0;
    for (int k = 0; k < 3; k++) {
        at[k] = (c[0].offset * bc[k] + c[1].offset * ca[k] + c[2].offset * ab[k]) * scale;
    }
    const kerf_plane *const *planes = point->planes;
    const double spread = (double)planes[0]->size * planes[1]->size * planes[2]->size * fabs(scale);
    return scale != 0 && spread < 0x1p40 ? spread : INFINITY;
}

/* Each of these sets a point's position, and returns the most that it is off by. */

/* It solves about a point of one of the planes, so that the error follows the size of a triangle
 * and not its distance from the world's origin.
 *
 * Let each plane have size 1, let D be the determinant, and let R be the reach: the furthest that
 * the result, or a wide plane's first point, is from that origin along an axis. Each plane is then
 * off by up to 13 u R at the result, and the inverse matrix magnifies that by up to 3 / D. The
 * numerator's own roundings add 15 u R / D, and the determinant's 5 u R / D. That is under 64 u R /
 * D. */
static double meet_spanned(kerf_point *point)
{
    const kerf_plane *const *planes = point->planes;
    const kerf_plane *first = planes[planes[0]->is_wide ? 0 : planes[1]->is_wide ? 1 : 2];
    const kerf_fine_point *origin = &kerf_derived(first)->points[0];
    double reach = 1, away[3];
    kerf_coefficients c[3];
    for (int i = 0; i < 3; i++) {
        c[i] = seen_from(planes[i], origin, &reach);
    }
    const double spread = solve(point, c, away);
    for (int k = 0; k < 3; k++) {
        point->at[k] = ((double)origin->at[k] + away[k]) * (1.0 / KERF_FINE);
    }
    return KERF_MAX(reach, max_norm3(away)) * spread * (0x1p-47 / KERF_FINE);
}

/* The planes of two triangles that are all but flat with each other meet badly, but the edge that
 * they share is known exactly. So this goes along that edge, to the third plane.
 *
 * That plane's height is off by 13 u R at the edge's start, and its rise by 8 u of the edge's
 * length. */
static double meet_along_edge(kerf_point *point, int third)
{
    const kerf_plane *first = point->planes[(third + 1) % 3],
                     *second = point->planes[(third + 2) % 3];
    const kerf_fine_point *ends[3];
    int count = 0;
    for (int i = 0; i < 3 && first->is_spanned; i++) {
        ends[count] = &kerf_derived(first)->points[i];
        count += kerf_is_spanned_by(second, NULL, ends[count]);
    }
    if (count != 2) {
        return INFINITY;
    }
    double reach = 1, along[3];
    const kerf_coefficients c = seen_from(point->planes[third], ends[0], &reach);
    for (int k = 0; k < 3; k++) {
        along[k] = (double)(ends[1]->at[k] - ends[0]->at[k]);
    }
    const double rise = dot3(c.normal, along), length = max_norm3(along);
    if (!(length * point->planes[third]->size < fabs(rise) * 0x1p40)) {
        return INFINITY;
    }
    const double share = c.offset / rise, spread = length * point->planes[third]->size / fabs(rise);
    for (int k = 0; k < 3; k++) {
        point->at[k] = ((double)ends[0]->at[k] + along[k] * share) * (1.0 / KERF_FINE);
    }
    return KERF_MAX(reach, length * fabs(share)) * spread * (0x1p-47 / KERF_FINE);
}

/* As meet_spanned, about the world's origin. With R as the sum of the two distances from there,
 * each plane is off by up to 75 u R, which makes under 256 u R / D in all. */
static double meet_in_lattices(kerf_point *point)
{
    kerf_point own;
    const kerf_lattice *lattice = kerf_own_point(point, NULL, &own);
    if (lattice) {
        return kerf_lattice_position(lattice, own.at, point->at);
    }
    kerf_coefficients c[3];
    double reach = 1;
    for (int i = 0; i < 3; i++) {
        const kerf_plane *plane = point->planes[i];
        c[i] = kerf_plane_coefficients(plane);
        reach = plane->is_wide ? fmax(reach, kerf_derived(plane)->reach) : reach;
    }
    const double spread = solve(point, c, point->at);
    return (reach + max_norm3(point->at)) * spread * 0x1p-45;
}

void kerf_meet_wide(kerf_point *point, const kerf_plane *a, const kerf_plane *b,
                    const kerf_plane *c)
{
    *point = (kerf_point){.planes = {a, b, c}};
    const kerf_plane *const *planes = point->planes;
    const bool has_lattice =
        kerf_lattice_of(planes[0]) || kerf_lattice_of(planes[1]) || kerf_lattice_of(planes[2]);
    double error = has_lattice ? meet_in_lattices(point) : meet_spanned(point);
    for (int third = 0; third < 3 && !has_lattice && !(error < KERF_POINT_ERROR); third++) {
        error = meet_along_edge(point, third);
    }
    if (error < KERF_POINT_ERROR) {
        point->error = stated_error(error);
    } else {
        kerf_reference_position(point, point->at);
    }
    for (int i = 0; i < 3; i++) {
        if (planes[i]->is_axial) {
            point->at[planes[i]->axis] = (double)kerf_plane_position(planes[i]);
            point->integer_axes |= 1u << planes[i]->axis;
        }
    }
}

/* ---- Fine points ---- */

static int exact_fine_side(const kerf_lattice *lattice, const kerf_fine_point *point,
                           const kerf_plane *plane)
{
    const kerf_plane *narrow = lattice || plane->is_wide ? kerf_own_plane(plane, lattice) : plane;
    if (narrow) {
        return kerf_i128_sign(kerf_fine_height(narrow, point));
    }
    if (plane->is_spanned && kerf_lattice_of(plane) == lattice) {
        return kerf_reference_fine_side(point, kerf_derived(plane));
    }
    kerf_fine_meeting meeting;
    meet_across(&meeting, lattice, point);
    return kerf_reference_side(&meeting.point, plane);
}

int kerf_fine_side(const kerf_lattice *lattice, const kerf_fine_point *point,
                   const kerf_plane *plane)
{
    double at[3];
    kerf_fine_to_steps(lattice, point, at);
    double height = kerf_plane_height(plane, at);
    int side = fabs(height) > plane->size * KERF_ERROR_BOUND ? (height > 0) - (height < 0)
               : kerf_is_spanned_by(plane, lattice, point)   ? 0
                                                           : exact_fine_side(lattice, point, plane);
    KERF_AUDIT(side == exact_fine_side(lattice, point, plane));
    return side;
}

const kerf_fine_point *kerf_fine_point_of(const kerf_point *point)
{
    for (int i = 0; i < 3 && point->planes[0]->is_spanned; i++) {
        const kerf_derived_plane *first = kerf_derived(point->planes[0]);
        if (kerf_is_spanned_by(point->planes[1], first->lattice, &first->points[i]) &&
            kerf_is_spanned_by(point->planes[2], first->lattice, &first->points[i])) {
            return &first->points[i];
        }
    }
    return NULL;
}
