/* Cramer's rule, with shorter forms where some planes are axial. */
#include "csg/exact/meet.h"

#include "csg/exact/reference.h"

/* Most corners of a real level are on the grid, where every later decision is cheap. Those of
 * turned brushes, with their long normals, hardly ever are. */
static void notice_grid(kerf_point *point)
{
    const kerf_plane *const *planes = point->planes;
    if (planes[0]->size + planes[1]->size + planes[2]->size > 0x1p20f) {
        return;
    }
    int64_t nearest[3];
    for (int k = 0; k < 3; k++) {
        double at = KERF_MIN(KERF_MAX(point->at[k], -KERF_RANGE), KERF_RANGE);
        nearest[k] = (int64_t)(at + copysign(0.5, at));
    }
    if ((kerf_grid_height(planes[0], nearest) | kerf_grid_height(planes[1], nearest) |
         kerf_grid_height(planes[2], nearest)) == 0) {
        for (int k = 0; k < 3; k++) {
            point->at[k] = (double)nearest[k];
        }
        point->integer_axes = KERF_ON_GRID;
    }
}

static void meet_slanted(kerf_point *point)
{
    kerf_fraction fraction = kerf_fraction_of(point->planes);
    double scale = 1 / kerf_i128_to_double(fraction.w);
    for (int k = 0; k < 3; k++) {
        point->at[k] = kerf_i128_to_double(fraction.xyz[k]) * scale;
    }
    point->integer_axes = 0;
    notice_grid(point);
}

static void meet_one_axial(kerf_point *point, const kerf_plane *axial, const kerf_plane *a,
                           const kerf_plane *b)
{
    int k = axial->axis, i = k == 2 ? 0 : k + 1, j = k == 0 ? 2 : k - 1;
    int64_t position = kerf_plane_position(axial);
    const int32_t ai = a->normal[i], aj = a->normal[j], bi = b->normal[i], bj = b->normal[j];
    int64_t ad = a->offset - a->normal[k] * position, bd = b->offset - b->normal[k] * position;
    double scale = 1 / (double)((int64_t)ai * bj - (int64_t)aj * bi);
    point->at[i] = kerf_i128_to_double(
                       kerf_i128_add(kerf_short_product(ad, bj), kerf_short_product(-bd, aj))) *
                   scale;
    point->at[j] = kerf_i128_to_double(
                       kerf_i128_add(kerf_short_product(bd, ai), kerf_short_product(-ad, bi))) *
                   scale;
    point->at[k] = (double)position;
    point->integer_axes = 1u << k;
    notice_grid(point);
}

static void meet_two_axial(kerf_point *point, const kerf_plane *a, const kerf_plane *b,
                           const kerf_plane *other)
{
    int i = a->axis, j = b->axis, k = 3 - i - j;
    int64_t x = kerf_plane_position(a), y = kerf_plane_position(b), slope = other->normal[k];
    int64_t rest = other->offset - other->normal[i] * x - other->normal[j] * y;
    point->at[i] = (double)x;
    point->at[j] = (double)y;
    if (other->is_axial) {
        point->at[k] = (double)(rest * slope);
        point->integer_axes = KERF_ON_GRID;
        return;
    }
    point->at[k] = (double)rest / (double)slope;
    point->integer_axes = KERF_ON_GRID ^ 1u << k;
    notice_grid(point);
}

void kerf_meet_narrow(kerf_point *point, const kerf_plane *a, const kerf_plane *b,
                      const kerf_plane *c)
{
    point->planes[0] = a;
    point->planes[1] = b;
    point->planes[2] = c;
    point->error = 0;
    bool is_a = a->is_axial, is_b = b->is_axial, is_c = c->is_axial;
    if (is_a + is_b + is_c >= 2) {
        meet_two_axial(point, is_a ? a : c, is_b ? b : c, !is_a ? a : !is_b ? b : c);
    } else if (is_a || is_b || is_c) {
        meet_one_axial(point, is_a ? a : is_b ? b : c, is_a ? b : a, is_c ? b : c);
    } else {
        meet_slanted(point);
    }
}
