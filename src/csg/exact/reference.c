/* Each predicate is multiplied through by the denominators of its points, which makes it the sign
 * of an integer. That sign is then corrected for the signs of the denominators. */
#include "csg/exact/reference.h"

#include "csg/exact/lattice_map.h"

/* The inside is normal . x <= offset, with x in fine units. */
typedef struct wide_plane {
    kerf_wide normal[3], offset;
} wide_plane;

/* In steps, it is xyz / w. A spanned plane's normal has parts under 2^125, and each lattice that it
 * is carried out of adds 166 bits, which makes 623. An offset has 70 more. So xyz is under 2^1942,
 * and w, which has a factor of KERF_FINE, under 2^1903. */
typedef struct wide_point {
    kerf_wide xyz[3], w;
} wide_point;

static void set_word(kerf_wide *out, int64_t value)
{
    kerf_wide_set(out, kerf_product(value, 1));
}

static void set_zero(kerf_wide *out)
{
    out->sign = 0;
    out->count = 0;
}

/* ad - bc */
static void determinant(kerf_wide *out, const kerf_wide *a, const kerf_wide *b, const kerf_wide *c,
                        const kerf_wide *d)
{
    kerf_wide_multiply(out, a, d);
    kerf_wide_add_product(out, b, c, -1);
}

static void cross(kerf_wide out[3], const kerf_wide a[3], const kerf_wide b[3])
{
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        determinant(&out[k], &a[i], &a[j], &b[i], &b[j]);
    }
}

static void dot(kerf_wide *out, const kerf_wide a[3], const kerf_wide b[3])
{
    kerf_wide_multiply(out, &a[0], &b[0]);
    kerf_wide_add_product(out, &a[1], &b[1], 1);
    kerf_wide_add_product(out, &a[2], &b[2], 1);
}

/* Multiplies in place. */
static void scale(kerf_wide *value, const kerf_wide *factor)
{
    kerf_wide product;
    kerf_wide_multiply(&product, value, factor);
    value->sign = product.sign;
    value->count = product.count;
    memcpy(value->limbs, product.limbs, product.count * sizeof *product.limbs);
}

/* Carries a plane into the grid around a lattice. It substitutes each axis's formula for that
 * coordinate, and multiplies through by the three axes' spacings, which are positive. */
static void lift(wide_plane *plane, const kerf_lattice *lattice)
{
    kerf_wide weights[3], term;
    for (int i = 0; i < 3; i++) {
        set_word(&term, 1);
        kerf_wide_multiply(&weights[i], &plane->normal[i], &term);
        set_zero(&plane->normal[i]);
    }
    for (int i = 0; i < 3; i++) {
        set_word(&term, lattice->axes[i].numerator * lattice->axes[i].length);
        scale(&weights[(i + 1) % 3], &term);
        scale(&weights[(i + 2) % 3], &term);
        scale(&plane->offset, &term);
    }
    for (int i = 0; i < 3; i++) {
        const kerf_lattice_axis *axis = &lattice->axes[i];
        for (int k = 0; k < 3; k++) {
            set_word(&term, axis->denominator * axis->normal[k]);
            kerf_wide_add_product(&plane->normal[k], &weights[i], &term, 1);
        }
        kerf_wide_set(&term, kerf_i128_add(kerf_product(axis->base, axis->denominator * KERF_FINE),
                                           kerf_product(axis->origin, axis->length * KERF_FINE)));
        kerf_wide_add_product(&plane->offset, &weights[i], &term, 1);
    }
}

static void lift_to_world(wide_plane *plane, const kerf_lattice *lattice)
{
    for (; lattice; lattice = lattice->outer) {
        lift(plane, lattice);
    }
}

static void widen_narrow(wide_plane *out, const kerf_plane *plane)
{
    for (int k = 0; k < 3; k++) {
        set_word(&out->normal[k], plane->normal[k]);
    }
    kerf_wide_set(&out->offset, kerf_product(plane->offset, KERF_FINE));
}

static void widen_spanned_normal(kerf_wide normal[3], const kerf_derived_plane *plane)
{
    for (int k = 0; k < 3; k++) {
        kerf_wide_set(&normal[k], kerf_spanned_normal_part(plane, k));
        normal[k].sign *= plane->lattice && plane->lattice->is_mirrored ? -1 : 1;
    }
}

static void widen_plane(wide_plane *out, const kerf_plane *plane)
{
    if (!plane->is_wide) {
        widen_narrow(out, plane);
        return;
    }
    const kerf_derived_plane *derived = kerf_derived(plane);
    if (plane->is_spanned) {
        kerf_wide at[3];
        for (int k = 0; k < 3; k++) {
            set_word(&at[k], derived->points[0].at[k]);
        }
        widen_spanned_normal(out->normal, derived);
        dot(&out->offset, out->normal, at);
    } else {
        widen_narrow(out, &derived->own);
    }
    lift_to_world(out, derived->lattice);
}

kerf_coefficients kerf_reference_coefficients(const kerf_plane *plane)
{
    wide_plane wide;
    widen_plane(&wide, plane);
    kerf_wide unit;
    kerf_wide_set_power_of_two(
        &unit,
        64 * KERF_MAX(KERF_MAX(wide.normal[0].count, wide.normal[1].count), wide.normal[2].count));
    kerf_coefficients c = {.offset = kerf_wide_ratio(&wide.offset, &unit) / KERF_FINE};
    for (int k = 0; k < 3; k++) {
        c.normal[k] = kerf_wide_ratio(&wide.normal[k], &unit);
    }
    return c;
}

/* Lifting is linear, so the plane where the lattice's coordinate i is c becomes
 * zeros[i].normal . x = zeros[i].offset + c unit.offset. Cramer's rule solves that for x. */
void kerf_reference_map(kerf_lattice *lattice)
{
    wide_plane zeros[3], unit;
    kerf_wide across[3], origin[3], volume, product;
    for (int i = 0; i < 3; i++) {
        const kerf_plane zero = kerf_plane_across(i, 0);
        widen_narrow(&zeros[i], &zero);
        lift_to_world(&zeros[i], lattice);
        set_zero(&unit.normal[i]);
        set_zero(&origin[i]);
    }
    set_word(&unit.offset, 1);
    lift_to_world(&unit, lattice);
    for (int i = 0; i < 3; i++) {
        cross(across, zeros[(i + 1) % 3].normal, zeros[(i + 2) % 3].normal);
        dot(&volume, zeros[i].normal, across);
        for (int k = 0; k < 3; k++) {
            lattice->inverse[i][k] = kerf_wide_ratio(&zeros[i].normal[k], &unit.offset);
            kerf_wide_multiply(&product, &across[k], &unit.offset);
            lattice->forward[i][k] = kerf_wide_ratio(&product, &volume);
            kerf_wide_add_product(&origin[k], &zeros[i].offset, &across[k], 1);
        }
    }
    lattice->is_mirrored = volume.sign < 0;
    set_word(&product, KERF_FINE);
    scale(&volume, &product);
    for (int k = 0; k < 3; k++) {
        lattice->origin[k] = kerf_wide_ratio(&origin[k], &volume);
    }
}

static void widen_point(wide_point *out, const kerf_point *point)
{
    const kerf_plane *const *planes = point->planes;
    if (!planes[0]->is_wide && !planes[1]->is_wide && !planes[2]->is_wide) {
        const kerf_fraction fraction = kerf_fraction_of(planes);
        for (int k = 0; k < 3; k++) {
            kerf_wide_set(&out->xyz[k], fraction.xyz[k]);
        }
        kerf_wide_set(&out->w, fraction.w);
        return;
    }
    wide_plane wide[3];
    kerf_wide across[3], volume, fine;
    for (int i = 0; i < 3; i++) {
        widen_plane(&wide[i], planes[i]);
        set_zero(&out->xyz[i]);
    }
    for (int i = 0; i < 3; i++) {
        cross(across, wide[(i + 1) % 3].normal, wide[(i + 2) % 3].normal);
        for (int k = 0; k < 3; k++) {
            kerf_wide_add_product(&out->xyz[k], &wide[i].offset, &across[k], 1);
        }
    }
    dot(&volume, wide[2].normal, across);
    set_word(&fine, KERF_FINE);
    kerf_wide_multiply(&out->w, &volume, &fine);
}

void kerf_reference_position(const kerf_point *point, double at[3])
{
    wide_point p;
    widen_point(&p, point);
    for (int k = 0; k < 3; k++) {
        at[k] = kerf_wide_ratio(&p.xyz[k], &p.w);
    }
}

int kerf_reference_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c)
{
    wide_plane planes[3];
    kerf_wide across[3], volume;
    widen_plane(&planes[0], a);
    widen_plane(&planes[1], b);
    widen_plane(&planes[2], c);
    cross(across, planes[1].normal, planes[2].normal);
    dot(&volume, planes[0].normal, across);
    return volume.sign;
}

bool kerf_reference_coincide(const kerf_plane *a, const kerf_plane *b)
{
    wide_plane p, q;
    kerf_wide across[3], gap;
    widen_plane(&p, a);
    widen_plane(&q, b);
    cross(across, p.normal, q.normal);
    determinant(&gap, &p.offset, &p.normal[a->axis], &q.offset, &q.normal[a->axis]);
    return across[0].sign == 0 && across[1].sign == 0 && across[2].sign == 0 && gap.sign == 0;
}

int kerf_reference_fine_side(const kerf_fine_point *point, const kerf_derived_plane *plane)
{
    KERF_ASSERT(plane->plane.is_spanned);
    kerf_wide normal[3], away[3], height;
    widen_spanned_normal(normal, plane);
    for (int k = 0; k < 3; k++) {
        set_word(&away[k], point->at[k] - plane->points[0].at[k]);
    }
    dot(&height, normal, away);
    return height.sign;
}

int kerf_reference_side(const kerf_point *point, const kerf_plane *plane)
{
    wide_point p;
    wide_plane wide;
    kerf_wide along, fine, height;
    widen_point(&p, point);
    widen_plane(&wide, plane);
    dot(&along, wide.normal, p.xyz);
    set_word(&fine, KERF_FINE);
    determinant(&height, &along, &wide.offset, &p.w, &fine);
    return height.sign * p.w.sign;
}

int kerf_reference_order(const kerf_point *a, const kerf_point *b, int axis)
{
    wide_point p, q;
    kerf_wide gap;
    widen_point(&p, a);
    widen_point(&q, b);
    determinant(&gap, &p.xyz[axis], &p.w, &q.xyz[axis], &q.w);
    return gap.sign * p.w.sign * q.w.sign;
}

int kerf_reference_turn(const kerf_point *a, const kerf_point *b, const kerf_point *c,
                        kerf_axes axes)
{
    wide_point p[3];
    kerf_wide sum, minor;
    widen_point(&p[0], a);
    widen_point(&p[1], b);
    widen_point(&p[2], c);
    set_zero(&sum);
    for (int i = 0; i < 3; i++) {
        const kerf_wide *q = p[(i + 1) % 3].xyz, *r = p[(i + 2) % 3].xyz;
        determinant(&minor, &q[axes.u], &q[axes.v], &r[axes.u], &r[axes.v]);
        kerf_wide_add_product(&sum, &p[i].w, &minor, 1);
    }
    return sum.sign * p[0].w.sign * p[1].w.sign * p[2].w.sign;
}

float kerf_reference_round(const kerf_point *point, int axis, uint32_t grid, float a, float b)
{
    /* The midpoint is mantissa / 2^(31 - exponent). No coordinate reaches 2^31, so that power is
     * never negative. */
    double midpoint = 0.5 * ((double)a + b);
    int exponent;
    int64_t mantissa = (int64_t)ldexp(frexp(midpoint, &exponent), 31);
    KERF_ASSERT(exponent <= 31);
    kerf_wide scale, numerator, gap;
    kerf_wide_set_power_of_two(&scale, (uint32_t)(31 - exponent));
    set_word(&numerator, mantissa * grid);

    wide_point p;
    widen_point(&p, point);
    determinant(&gap, &p.xyz[axis], &p.w, &numerator, &scale);
    if (gap.sign == 0) {
        return (float)midpoint;
    }
    return gap.sign == p.w.sign ? KERF_MAX(a, b) : KERF_MIN(a, b);
}

#ifdef KERF_VALIDATE

#include <stdatomic.h>

/* Global, so that the predicates have the same form in every build. */
static _Atomic uint64_t checked_total, wrong_total;

void kerf_audit(bool agrees)
{
    atomic_fetch_add_explicit(&checked_total, 1, memory_order_relaxed);
    if (!agrees) {
        wrong_total++;
    }
}

#else

static const uint64_t checked_total = 0, wrong_total = 0;

#endif

void kerf_audit_totals(uint64_t *checked, uint64_t *wrong)
{
    *checked = checked_total;
    *wrong = wrong_total;
}
