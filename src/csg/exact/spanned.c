/* Makes spanned planes and the points where they meet, and proves the ties that are usual among a
 * model's planes from the points that they share. */
#include "csg/exact/spanned.h"

#include "base/vector.h"
#include "csg/exact/reference.h"

/* The size to which a wide plane's normal is scaled. */
#define WIDE_SIZE 0x1p29

/* The most that a point from doubles alone may be off by: see KERF_ERROR_BOUND. */
#define GOOD_ENOUGH 0x1p-20

/* ---- Planes ---- */

static void describe_wide(kerf_spanned_plane *spanned, const double normal[3], uint32_t slopes)
{
    double x = fabs(normal[0]), y = fabs(normal[1]), z = fabs(normal[2]), at[3];
    double scale = WIDE_SIZE / (x + y + z);
    spanned->plane = (kerf_plane){.size = (float)WIDE_SIZE,
                                  .axis = z >= x && z >= y ? 2 : x < y,
                                  .slopes = (uint8_t)slopes,
                                  .is_spanned = true,
                                  .is_wide = true};
    for (int k = 0; k < 3; k++) {
        spanned->normal[k] = normal[k] * scale;
        spanned->plane.normal[k] = (int32_t)spanned->normal[k];
    }
    kerf_fine_to_steps(&spanned->points[0], at);
    spanned->offset = dot3(spanned->normal, at);
}

/* The points are set. `normal` has the exact normal's direction, but for three roundings. */
static void describe(kerf_spanned_plane *spanned, const double normal[3])
{
    uint32_t slopes = (uint32_t)((normal[0] != 0) | (normal[1] != 0) << 1 | (normal[2] != 0) << 2);
    KERF_ASSERT(slopes != 0);
    const int axis = normal[0] != 0 ? 0 : normal[1] != 0 ? 1 : 2;
    spanned->number = KERF_NONE;
    if ((slopes & (slopes - 1)) != 0 || spanned->points[0].at[axis] % KERF_FINE != 0) {
        describe_wide(spanned, normal, slopes);
        return;
    }
    const kerf_plane across = kerf_plane_across(axis, spanned->points[0].at[axis] / KERF_FINE);
    spanned->plane = normal[axis] > 0 ? across : kerf_plane_reversed(&across);
    spanned->plane.is_spanned = true;
}

void kerf_span_plane(kerf_spanned_plane *plane, const kerf_fine_point *a, const kerf_fine_point *b,
                     const kerf_fine_point *c)
{
    plane->points[0] = *a;
    plane->points[1] = *b;
    plane->points[2] = *c;
    double normal[3];
    for (int k = 0; k < 3; k++) {
        normal[k] = kerf_i128_to_double(kerf_spanned_normal_part(plane, k));
    }
    describe(plane, normal);
}

/* It is parallel to the axis that the face's normal is nearest to. */
void kerf_span_edge(kerf_spanned_plane *plane, const kerf_plane *face, const kerf_fine_point *a,
                    const kerf_fine_point *b)
{
    const kerf_axes axes = kerf_plane_axes(face);
    plane->points[0] = plane->points[2] = *a;
    plane->points[1] = *b;
    plane->points[2].at[face->axis] += face->normal[face->axis] > 0 ? 1 : -1;
    double normal[3] = {0};
    normal[axes.u] = (double)(b->at[axes.v] - a->at[axes.v]);
    normal[axes.v] = (double)(a->at[axes.u] - b->at[axes.u]);
    describe(plane, normal);
}

void kerf_span_across(kerf_spanned_plane *plane, int axis, const kerf_fine_point *at)
{
    kerf_fine_point b = *at, c = *at;
    b.at[(axis + 1) % 3]++;
    c.at[(axis + 2) % 3]++;
    kerf_span_plane(plane, at, &b, &c);
}

kerf_plane *kerf_copy_plane(void *memory, const kerf_plane *plane, bool is_reversed)
{
    kerf_plane *copy = memory;
    if (!plane->is_spanned) {
        *copy = is_reversed ? kerf_plane_reversed(plane) : *plane;
    } else if (is_reversed) {
        const kerf_fine_point *points = kerf_spanned(plane)->points;
        kerf_span_plane(memory, &points[0], &points[2], &points[1]);
    } else {
        *(kerf_spanned_plane *)memory = *kerf_spanned(plane);
    }
    return copy;
}

/* ---- Points ---- */

void kerf_point_at(kerf_point *point, const kerf_fine_point *at, const kerf_plane *a,
                   const kerf_plane *b, const kerf_plane *c)
{
    *point = (kerf_point){.planes = {a, b, c}};
    kerf_fine_to_steps(at, point->at);
    for (int k = 0; k < 3; k++) {
        const int64_t steps = at->at[k] / KERF_FINE;
        if (steps * KERF_FINE == at->at[k]) {
            point->at[k] = (double)steps;
            point->integer_axes |= 1u << k;
        }
    }
}

void kerf_meet_at(kerf_fine_meeting *meeting, const kerf_fine_point *at)
{
    kerf_spanned_plane *planes = meeting->planes;
    for (int k = 0; k < 3; k++) {
        kerf_span_across(&planes[k], k, at);
    }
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
        away[k] = (double)(kerf_spanned(plane)->points[0].at[k] - origin->at[k]);
        *reach = KERF_MAX(*reach, fabs(away[k]));
    }
    c.offset = dot3(c.normal, away);
    return c;
}

/* Cramer's rule in doubles, about a point of one of the planes, so that the error follows the size
 * of a triangle and not its distance from the world's origin.
 *
 * Let each plane have size 1, let D be the determinant, and let R be the reach: the furthest that
 * the result, or a wide plane's first point, is from that origin along an axis. Each plane is then
 * off by up to 13 u R at the result, and the inverse matrix magnifies that by up to 3 / D. The
 * numerator's own roundings add 15 u R / D, and the determinant's 5 u R / D. That is under 64 u R /
 * D. If this is too much, the planes are nearly dependent, and the point is found in integers. */
void kerf_meet_wide(kerf_point *point)
{
    const kerf_plane *const *planes = point->planes;
    const kerf_plane *first = planes[planes[0]->is_wide ? 0 : planes[1]->is_wide ? 1 : 2];
    const kerf_fine_point *origin = &kerf_spanned(first)->points[0];
    double reach = 0, ab[3], bc[3], ca[3];
    const kerf_coefficients a = seen_from(planes[0], origin, &reach),
                            b = seen_from(planes[1], origin, &reach),
                            c = seen_from(planes[2], origin, &reach);
    cross3(ab, a.normal, b.normal);
    cross3(bc, b.normal, c.normal);
    cross3(ca, c.normal, a.normal);
    double determinant = dot3(a.normal, bc), scale = determinant != 0 ? 1 / determinant : 0;
    for (int k = 0; k < 3; k++) {
        double away = (a.offset * bc[k] + b.offset * ca[k] + c.offset * ab[k]) * scale;
        reach = KERF_MAX(reach, fabs(away));
        point->at[k] = ((double)origin->at[k] + away) * (1.0 / KERF_FINE);
    }
    double spread = (double)planes[0]->size * planes[1]->size * planes[2]->size * fabs(scale);
    double error = reach * spread * (0x1p-47 / KERF_FINE);
    if (scale != 0 && spread < 0x1p40 && error < GOOD_ENOUGH) {
        /* Adding the origin rounds too, at a size of up to the reach more than the result's. */
        point->error = (float)(2 * error + 0x1p-100);
    } else {
        kerf_reference_position(point, point->at);
    }
    point->integer_axes = 0;
    for (int i = 0; i < 3; i++) {
        if (planes[i]->is_axial) {
            point->at[planes[i]->axis] = (double)kerf_plane_position(planes[i]);
            point->integer_axes |= 1u << planes[i]->axis;
        }
    }
}

/* ---- Predicates ---- */

static bool is_spanned_by(const kerf_plane *plane, const kerf_fine_point *point)
{
    if (!plane->is_spanned) {
        return false;
    }
    const kerf_fine_point *points = kerf_spanned(plane)->points;
    return kerf_is_same_fine_point(&points[0], point) ||
           kerf_is_same_fine_point(&points[1], point) || kerf_is_same_fine_point(&points[2], point);
}

int kerf_fine_side(const kerf_fine_point *point, const kerf_plane *plane)
{
    double at[3];
    kerf_fine_to_steps(point, at);
    double height = kerf_plane_height(plane, at);
    int side = fabs(height) > plane->size * KERF_ERROR_BOUND ? (height > 0) - (height < 0)
               : is_spanned_by(plane, point)                 ? 0
                                             : kerf_reference_fine_side(point, plane);
    KERF_AUDIT(side == kerf_reference_fine_side(point, plane));
    return side;
}

int kerf_wide_match(const kerf_plane *a, const kerf_plane *b)
{
    const kerf_fine_point *points = kerf_spanned(a->is_wide ? a : b)->points;
    for (int i = 0; i < 3 && a != b; i++) {
        if (kerf_fine_side(&points[i], a->is_wide ? b : a) != 0) {
            return 0;
        }
    }
    return (a->normal[a->axis] > 0) == (b->normal[a->axis] > 0) ? 1 : -1;
}

/* With each plane of size 1, the determinant is off by under 3 * 4u + 5u. */
int kerf_wide_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c)
{
    double bc[3];
    cross3(bc, kerf_plane_coefficients(b).normal, kerf_plane_coefficients(c).normal);
    double determinant = dot3(kerf_plane_coefficients(a).normal, bc);
    return fabs(determinant) > (double)a->size * b->size * c->size * 0x1p-46
               ? (determinant > 0) - (determinant < 0)
               : kerf_reference_handedness(a, b, c);
}

const kerf_fine_point *kerf_fine_point_of(const kerf_point *point)
{
    for (int i = 0; i < 3 && point->planes[0]->is_spanned; i++) {
        const kerf_fine_point *candidate = &kerf_spanned(point->planes[0])->points[i];
        if (is_spanned_by(point->planes[1], candidate) &&
            is_spanned_by(point->planes[2], candidate)) {
            return candidate;
        }
    }
    return NULL;
}

/* Whether one of the point's planes is spanned by the same points as `plane`, or two of them by
 * two of those. The point is then on the line through these two. */
static bool shares_an_edge(const kerf_point *point, const kerf_spanned_plane *plane)
{
    uint32_t shared[3] = {0};
    for (int i = 0; i < 3; i++) {
        for (uint32_t j = 0; j < 3; j++) {
            shared[i] |= (uint32_t)is_spanned_by(point->planes[i], &plane->points[j]) << j;
        }
    }
    bool shares = false;
    for (int i = 0; i < 3; i++) {
        uint32_t both = shared[i] & shared[(i + 1) % 3];
        shares |= shared[i] == 7 || (both & (both - 1)) != 0;
    }
    return shares;
}

int kerf_wide_side(const kerf_point *point, const kerf_plane *plane)
{
    const kerf_plane *const *planes = point->planes;
    if (planes[0] == plane || planes[1] == plane || planes[2] == plane ||
        (plane->is_spanned && shares_an_edge(point, kerf_spanned(plane)))) {
        return 0;
    }
    const kerf_fine_point *fine = kerf_fine_point_of(point);
    if (fine) {
        return kerf_fine_side(fine, plane);
    }
    for (int i = 2; i >= 0; i--) { /* the triangles of one flat face have the same plane */
        if ((plane->is_wide || planes[i]->is_wide) && kerf_wide_match(planes[i], plane) != 0) {
            return 0;
        }
    }
    return kerf_reference_side(point, plane);
}

int kerf_wide_order(const kerf_point *a, const kerf_point *b, int axis)
{
    const kerf_fine_point *first = kerf_fine_point_of(a),
                          *second = first ? kerf_fine_point_of(b) : NULL;
    return second ? (first->at[axis] > second->at[axis]) - (first->at[axis] < second->at[axis])
                  : kerf_reference_order(a, b, axis);
}
