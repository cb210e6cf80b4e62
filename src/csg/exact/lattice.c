/* The exact form of a carried plane is worked out in reference.c. Most of what is here finds a
 * shorter way. */
#include "csg/exact/lattice.h"

#include "base/vector.h"
#include "csg/exact/meet.h"
#include "csg/exact/reference.h"

const kerf_lattice *kerf_lattice_create(const kerf_allocator *allocator,
                                        const kerf_lattice_axis axes[3], const kerf_lattice *outer)
{
    kerf_lattice *lattice = kerf_alloc_zeroed(allocator, sizeof *lattice);
    if (lattice) {
        lattice->allocator = *allocator;
        atomic_init(&lattice->shares, 1);
        lattice->outer = outer;
        lattice->depth = outer ? outer->depth + 1 : 1;
        KERF_ASSERT(lattice->depth <= KERF_LATTICE_DEPTH);
        memcpy(lattice->axes, axes, sizeof lattice->axes);
        kerf_reference_map(lattice);
        kerf_lattice_share(outer);
    }
    return lattice;
}

void kerf_lattice_share(const kerf_lattice *lattice)
{
    if (lattice) {
        atomic_fetch_add(&((kerf_lattice *)lattice)->shares, 1);
    }
}

void kerf_lattice_unshare(const kerf_lattice *shared)
{
    kerf_lattice *lattice = (kerf_lattice *)shared;
    if (lattice && atomic_fetch_sub(&lattice->shares, 1) == 1) {
        const kerf_allocator allocator = lattice->allocator;
        kerf_lattice_unshare(lattice->outer);
        kerf_free(&allocator, lattice, sizeof *lattice);
    }
}

/* A term has had 7 + 8 + 1 roundings, and the sum adds three. That is under 32 u. */
double kerf_lattice_position(const kerf_lattice *lattice, const double own[3], double at[3])
{
    double largest = 0;
    for (int k = 0; k < 3; k++) {
        const double x = own[0] * lattice->forward[0][k], y = own[1] * lattice->forward[1][k],
                     z = own[2] * lattice->forward[2][k];
        at[k] = x + y + z + lattice->origin[k];
        largest = KERF_MAX(largest, fabs(x) + fabs(y) + fabs(z) + fabs(lattice->origin[k]));
    }
    return largest * 0x1p-48;
}

/* ---- Planes ---- */

static bool is_scaled_alike(const kerf_lattice_axis *a, const kerf_lattice_axis *b)
{
    return a->length == b->length && a->numerator == b->numerator &&
           a->denominator == b->denominator;
}

/* Adds a b to a sum, unless that could overflow. */
static bool add_product(int64_t *sum, int64_t a, int64_t b)
{
    const bool fits = fabs((double)*sum) + fabs((double)a * (double)b) < 0x1.fp62;
    *sum += fits ? a * b : 0;
    return fits;
}

/* Carries a plane into the grid around a lattice, if it is narrow there. It tries only where the
 * axes that the plane depends on have one scale, since they then have a common denominator. */
static bool carry_narrow(const kerf_lattice *lattice, kerf_plane *plane)
{
    const kerf_lattice_axis *main = &lattice->axes[plane->axis];
    int64_t sums[3] = {0}, steps = 0, base = 0, terms[4] = {0};
    bool fits = add_product(&steps, main->numerator, plane->offset);
    for (int i = 0; i < 3 && fits; i++) {
        const kerf_lattice_axis *axis = &lattice->axes[i];
        const int64_t part = plane->normal[i];
        fits = (part == 0 || is_scaled_alike(axis, main)) &&
               add_product(&steps, part, axis->origin) && add_product(&base, part, axis->base);
        for (int k = 0; k < 3; k++) {
            sums[k] += part * axis->normal[k];
        }
    }
    const int64_t common = fits ? kerf_gcd(steps, main->denominator) : 1,
                  denominator = main->denominator / common;
    fits = fits && add_product(&terms[3], steps / common, main->length) &&
           add_product(&terms[3], base, denominator);
    for (int k = 0; k < 3 && fits; k++) {
        fits = add_product(&terms[k], sums[k], denominator);
    }
    return fits && kerf_plane_in_lowest_terms(terms, plane);
}

/* The normal is a sum of the gradients. If little cancels in that, and the plane's point is well
 * within the range, doubles are enough: see KERF_ERROR_BOUND. */
void kerf_describe_in_lattice(kerf_derived_plane *plane, const double normal[3],
                              const double through[3])
{
    const kerf_lattice *lattice = plane->lattice;
    double carried[3] = {0}, at[3], terms = 0, size = 0;
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < 3; i++) {
            carried[k] += normal[i] * lattice->inverse[i][k];
            terms += fabs(normal[i] * lattice->inverse[i][k]);
        }
        size += fabs(carried[k]);
    }
    const double reach = kerf_lattice_position(lattice, through, at) * 0x1p48;
    if (terms <= 3 * size && reach <= KERF_RANGE / 4.0) {
        kerf_describe_wide(plane, carried, dot3(carried, at), reach);
        return;
    }
    plane->plane.is_wide = true;
    const kerf_coefficients exact = kerf_reference_coefficients(&plane->plane);
    kerf_describe_wide(plane, exact.normal, exact.offset, 0);
}

void kerf_carry_exactly(kerf_derived_plane *plane, const kerf_lattice *lattice,
                        const kerf_plane *own)
{
    KERF_ASSERT(!own->is_derived);
    *plane = (kerf_derived_plane){*own, .lattice = lattice, .own = *own, .number = KERF_LASTING};
    bool is_narrow = true;
    for (const kerf_lattice *inner = lattice; inner && is_narrow; inner = inner->outer) {
        is_narrow = carry_narrow(inner, &plane->plane);
    }
    plane->plane.is_derived = true;
    if (!is_narrow) {
        double through[3] = {0};
        through[own->axis] = (double)own->offset / own->normal[own->axis];
        kerf_describe_in_lattice(plane, kerf_plane_coefficients(own).normal, through);
    }
}

const kerf_lattice *kerf_own_point(const kerf_point *point, const kerf_lattice *lattice,
                                   kerf_point *own)
{
    const kerf_plane *planes[3];
    lattice = lattice ? lattice : kerf_lattice_of(point->planes[0]);
    for (int i = 0; i < 3; i++) {
        planes[i] = kerf_own_plane(point->planes[i], lattice);
        if (!planes[i]) {
            return NULL;
        }
    }
    kerf_meet_narrow(own, planes[0], planes[1], planes[2]);
    return max_norm3(own->at) <= KERF_RANGE ? lattice : NULL; /* the filters hold only there */
}
