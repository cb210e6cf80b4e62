/* Mass properties, by integrating over tetrahedra.
 *
 * Each fragment is divided into the tetrahedra between its first corner and a fan of triangles on
 * each face. A tetrahedron of volume V, with corners p whose sum is s, has the first moment V s / 4
 * and the second moments V (sum of p p' + s s') / 20. The parallel axis theorem then moves the
 * total to the centre of mass.
 *
 * The corners are worked out again from the exact planes, to within 2^-19 steps, and are measured
 * from a grid point beside the centre of mass. So nothing cancels, however far out that lies. */
#include "csg/body/mass.h"

#include "base/vector.h"
#include "csg/body/corners.h"

/* In steps from `origin`. */
typedef struct moments {
    double origin[3];
    double volume, first[3], second[3][3];
} moments;

/* The fragments' own centres are good enough for this. */
static moments start_near_centre(kerf_grid grid, const kerf_fragment *const *fragments,
                                 uint32_t count)
{
    moments sum = {0};
    double volume = 0;
    for (uint32_t i = 0; i < count; i++) {
        volume += fragments[i]->volume;
    }
    for (int k = 0; k < 3 && count > 0; k++) {
        double centre = fragments[0]->center[k];
        for (uint32_t i = 1; i < count && volume > 0; i++) {
            centre += (fragments[i]->center[k] - fragments[0]->center[k]) *
                      (fragments[i]->volume / volume);
        }
        sum.origin[k] = (double)kerf_nearest(centre * grid.steps);
    }
    return sum;
}

static void add_tetrahedron(moments *sum, const kerf_polytope *polytope, const uint32_t corners[4])
{
    double p[4][3], edges[3][3], across[3], s[3] = {0};
    for (int i = 0; i < 4; i++) {
        subtract3(p[i], polytope->vertices.items[corners[i]].point.at, sum->origin);
    }
    for (int k = 0; k < 3; k++) {
        subtract3(edges[k], p[k + 1], p[0]);
        s[k] = p[0][k] + p[1][k] + p[2][k] + p[3][k];
    }
    cross3(across, edges[1], edges[2]);
    const double volume = fmax(dot3(edges[0], across) / 6, 0);
    sum->volume += volume;
    for (int j = 0; j < 3; j++) {
        sum->first[j] += volume * s[j] / 4;
        for (int k = 0; k < 3; k++) {
            const double products =
                p[0][j] * p[0][k] + p[1][j] * p[1][k] + p[2][j] * p[2][k] + p[3][j] * p[3][k];
            sum->second[j][k] += volume * (products + s[j] * s[k]) / 20;
        }
    }
}

static void add_polytope(moments *sum, const kerf_polytope *polytope,
                         const kerf_polytope_faces *faces)
{
    for (uint32_t face = 0; face < faces->list.count; face++) {
        const kerf_range edges = faces->list.items[face].edges;
        const kerf_polytope_edge *ring = faces->edges.items + edges.first;
        for (uint32_t i = 2; i < edges.count; i++) {
            const uint32_t corners[4] = {0, ring[0].vertex, ring[i - 1].vertex, ring[i].vertex};
            add_tetrahedron(sum, polytope, corners);
        }
    }
}

static kerf_mass mass_of(const moments *sum, double step)
{
    const double cube = step * step * step;
    kerf_mass mass = {.volume = sum->volume * cube};
    double offset[3], spread[3][3];
    for (int k = 0; k < 3; k++) {
        offset[k] = sum->volume > 0 ? sum->first[k] / sum->volume : 0;
        mass.center[k] = (sum->origin[k] + offset[k]) * step;
    }
    for (int j = 0; j < 3; j++) {
        for (int k = 0; k < 3; k++) {
            spread[j][k] =
                (sum->second[j][k] - sum->volume * (offset[j] * offset[k])) * cube * step * step;
        }
    }
    for (int j = 0; j < 3; j++) {
        const int next = (j + 1) % 3, last = (j + 2) % 3;
        mass.inertia[j][j] = spread[next][next] + spread[last][last];
        mass.inertia[j][next] = mass.inertia[next][j] = 0 - spread[j][next];
    }
    return mass;
}

bool kerf_weigh(const kerf_allocator *allocator, kerf_grid grid,
                const kerf_fragment *const *fragments, uint32_t count, kerf_mass *mass)
{
    kerf_polytope polytope = {.allocator = allocator};
    kerf_polytope_faces faces = {0};
    moments sum = start_near_centre(grid, fragments, count);
    bool ok = true;
    for (uint32_t i = 0; i < count && ok; i++) {
        ok = kerf_load_fragment(&polytope, kerf_record_of(fragments[i])) &&
             kerf_polytope_find_faces(&polytope, &faces);
        if (ok) {
            add_polytope(&sum, &polytope, &faces);
        }
    }
    if (ok) {
        *mass = mass_of(&sum, grid.step);
    }
    kerf_polytope_faces_release(&faces, allocator);
    kerf_polytope_release(&polytope);
    return ok;
}
