/* The two triangles of a model's quad are seldom quite coplanar, and the exact solid has a wedge
 * between their planes that is about a step thick. Snapped apart, the planes would make that a
 * brush that no compiler can use, or a crack. So a triangle's plane becomes an earlier one if that
 * passes close to the triangle's corners, and the wedge closes. Further from the triangle the plane
 * only parts one piece from another, and may move more.
 *
 * The earlier ones are in a hash table with linear probing, by their coarsely rounded normals. */
#include "level/baking/model_planes.h"

#include "base/bits.h"
#include "base/vector.h"
#include "csg/exact/predicates.h"

/* The table has so many cells to a unit of a normal. They are offset by a fraction that no regular
 * shape has. */
#define CELLS 32
#define CELL_OFFSET 0.3183

/* The most that a plane may move at its triangle, in steps, and the most that it may turn. */
#define MOST_SHIFT 3
#define MOST_TURN 1e-3

bool kerf_model_planes_reserve(const kerf_allocator *allocator, kerf_model_planes *planes,
                               size_t count)
{
    if (!KERF_RESERVE(allocator, &planes->slots, 2 * count + 1)) {
        return false;
    }
    planes->slots.count = (uint32_t)(2 * count + 1);
    memset(planes->slots.items, 0, planes->slots.count * sizeof *planes->slots.items);
    return true;
}

/* The first slot of the normal's cell. For each bit of `beside`, it is instead the next cell along
 * that axis, if a turn can reach that. Otherwise it is KERF_NONE. */
static uint32_t first_slot(const kerf_model_planes *planes, const double normal[3], uint32_t beside)
{
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++) {
        const double at = normal[k] * CELLS + CELL_OFFSET, wall = round(at);
        if (beside >> k & 1 && fabs(at - wall) > MOST_TURN * CELLS) {
            return KERF_NONE;
        }
        hash = kerf_mix(hash + (uint64_t)(int64_t)(wall - ((at < wall) != (beside >> k & 1))));
    }
    return (uint32_t)(hash % planes->slots.count);
}

/* `exact` is `plane` in units, facing as the table's do. Floats place the corners well enough,
 * since only the gap between the two planes is measured there. */
static bool can_stand_for(const kerf_plane *earlier, const kerf_plane *plane,
                          const kerf_coefficients *exact, uint32_t grid)
{
    const kerf_coefficients other = kerf_unit_plane(earlier, grid);
    double turn[3];
    subtract3(turn, other.normal, exact->normal);
    bool can = plane->is_spanned && length3(turn) <= MOST_TURN;
    for (int i = 0; can && i < 3; i++) {
        float at[3];
        kerf_fine_round(kerf_lattice_of(plane), &kerf_derived(plane)->points[i],
                        (kerf_grid){grid, 1.0 / grid}, at);
        const double gap =
            dot3(turn, (const double[3]){at[0], at[1], at[2]}) - other.offset + exact->offset;
        can = fabs(gap) * grid <= MOST_SHIFT;
    }
    return can;
}

/* Of a plane that has not been met before. */
static kerf_plane choose(const kerf_model_planes *planes, const kerf_plane *plane,
                         const kerf_coefficients *exact, const kerf_plane *alone)
{
    const kerf_model_plane *slots = planes->slots.items;
    for (uint32_t beside = 0; beside < 8; beside++) {
        for (uint32_t i = first_slot(planes, exact->normal, beside);
             i != KERF_NONE && slots[i].alone.size > 0; i = (i + 1) % planes->slots.count) {
            if (can_stand_for(&slots[i].chosen, plane, exact, planes->grid)) {
                return slots[i].chosen;
            }
        }
    }
    return *alone;
}

kerf_status kerf_snap_model_plane(kerf_model_planes *planes, const kerf_plane *plane,
                                  kerf_plane *snapped)
{
    /* Of a plane and its reverse, the table has the one that faces this odd direction. */
    static const double ahead[3] = {0.5377, 0.3183, 0.7807};
    const kerf_coefficients c = kerf_unit_plane(plane, planes->grid);
    const double sign = dot3(c.normal, ahead) > 0 ? 1 : -1;
    const double units[4] = {sign * c.normal[0], sign * c.normal[1], sign * c.normal[2],
                             sign * c.offset};
    const kerf_coefficients exact = {{units[0], units[1], units[2]}, units[3]};
    kerf_plane alone;
    const kerf_status status = kerf_snap_plane(units, planes->grid, &alone);
    if (status != KERF_OK) {
        return status;
    }
    kerf_model_plane *slots = planes->slots.items;
    uint32_t i = first_slot(planes, exact.normal, 0);
    while (slots[i].alone.size > 0 && kerf_plane_match(&slots[i].alone, &alone) <= 0) {
        i = (i + 1) % planes->slots.count;
    }
    if (slots[i].alone.size == 0) {
        slots[i] = (kerf_model_plane){alone, choose(planes, plane, &exact, &alone)};
    }
    *snapped = sign > 0 ? slots[i].chosen : kerf_plane_reversed(&slots[i].chosen);
    return KERF_OK;
}
