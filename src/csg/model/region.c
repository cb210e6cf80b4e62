/* A triangle misses the region if it is wholly to one side of the face, or if the segment in which
 * it crosses the face is outside one edge. */
#include "csg/model/region.h"

void kerf_region_add_edge(kerf_region *region, const kerf_plane *edge, int inner_side)
{
    KERF_ASSERT(region->plane_count < KERF_REGION_PLANES);
    kerf_rough_plane *added = &region->planes[region->plane_count++];
    *added = kerf_plane_to_model(region->placement, edge);
    for (int k = 0; k < 3; k++) {
        added->normal[k] *= -inner_side;
    }
    added->offset *= -inner_side;
}

uint32_t kerf_region_may_meet_box(const void *user, const kerf_box_batch *boxes, uint32_t wanted)
{
    const kerf_region *region = user;
    /* A box that is alone is most often far larger than the region. */
    return (wanted & (wanted - 1)) == 0 ? wanted
                                        : region->placement->model->simd->across(
                                              boxes, wanted, region->planes, region->plane_count);
}

/* Where a line between two points crosses the face, the edge's height is a mean of theirs, each
 * weighted by the other point's distance from the face. This asks whether that is certainly
 * positive, given the margins of all four numbers. */
static bool crosses_outside(const kerf_region *region, const kerf_rough_plane *edge,
                            const double above[3], const double beyond[3], int a, int b)
{
    const double from = fabs(above[a]), to = fabs(above[b]);
    const double error =
        region->planes->margin * (fabs(beyond[a]) + fabs(beyond[b]) + 2 * edge->margin) +
        edge->margin * (from + to);
    return from * beyond[b] + to * beyond[a] > error;
}

bool kerf_region_may_meet(const kerf_region *region, uint32_t triangle, int sides[3])
{
    const kerf_model *model = region->placement->model;
    const int32_t *corners[3];
    double above[3], beyond[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = kerf_model_corner(model, triangle, i);
        above[i] = kerf_model_height(region->planes, corners[i]);
        sides[i] = (above[i] > region->planes->margin) - (above[i] < -region->planes->margin);
    }
    const bool is_sure = sides[0] * sides[1] * sides[2] != 0;
    if (is_sure && sides[0] == sides[1] && sides[1] == sides[2]) {
        return false;
    }
    const int apex = sides[0] == sides[1] ? 2 : sides[0] == sides[2];
    for (const kerf_rough_plane *edge = region->planes + 1;
         edge < region->planes + region->plane_count; edge++) {
        for (int i = 0; i < 3; i++) {
            beyond[i] = kerf_model_height(edge, corners[i]);
        }
        if (is_sure ? crosses_outside(region, edge, above, beyond, apex, (apex + 1) % 3) &&
                          crosses_outside(region, edge, above, beyond, apex, (apex + 2) % 3)
                    : KERF_MIN(KERF_MIN(beyond[0], beyond[1]), beyond[2]) > edge->margin) {
            return false;
        }
    }
    return kerf_triangle_is_solid(model, triangle);
}
