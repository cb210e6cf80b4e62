/* Each predicate is multiplied through by the denominators of its points, which makes it the sign
 * of an integer. That sign is then corrected for the signs of the denominators. */
#include "csg/exact/reference.h"

/* The inside is normal . x <= offset, with x in fine units. */
typedef struct wide_plane {
    kerf_wide normal[3], offset;
} wide_plane;

/* In steps, it is xyz / w. A normal's parts are under 2^125 and an offset is under 2^188. So xyz is
 * under 2^446, and w, which has a factor of KERF_FINE, under 2^414. */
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

static void widen_normal(kerf_wide normal[3], const kerf_plane *plane)
{
    for (int k = 0; k < 3; k++) {
        kerf_wide_set(&normal[k], plane->is_wide ? kerf_spanned_normal_part(kerf_spanned(plane), k)
                                                 : kerf_product(plane->normal[k], 1));
    }
}

static void widen_plane(wide_plane *out, const kerf_plane *plane)
{
    widen_normal(out->normal, plane);
    if (!plane->is_wide) {
        kerf_wide_set(&out->offset, kerf_product(plane->offset, KERF_FINE));
        return;
    }
    kerf_wide at[3];
    for (int k = 0; k < 3; k++) {
        set_word(&at[k], kerf_spanned(plane)->points[0].at[k]);
    }
    dot(&out->offset, out->normal, at);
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
        at[k] = kerf_wide_to_double(&p.xyz[k]) / kerf_wide_to_double(&p.w);
    }
}

int kerf_reference_handedness(const kerf_plane *a, const kerf_plane *b, const kerf_plane *c)
{
    kerf_wide normals[3][3], across[3], volume;
    widen_normal(normals[0], a);
    widen_normal(normals[1], b);
    widen_normal(normals[2], c);
    cross(across, normals[1], normals[2]);
    dot(&volume, normals[0], across);
    return volume.sign;
}

int kerf_reference_fine_side(const kerf_fine_point *point, const kerf_plane *plane)
{
    if (!plane->is_wide) {
        return kerf_i128_sign(kerf_fine_height(plane, point));
    }
    kerf_wide normal[3], away[3], height;
    widen_normal(normal, plane);
    for (int k = 0; k < 3; k++) {
        set_word(&away[k], point->at[k] - kerf_spanned(plane)->points[0].at[k]);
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
