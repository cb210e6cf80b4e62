/* A vertex is carried into the brush's own frame, where the normal has a closed form: away from the
 * axis of a cylinder, or from the centre of a sphere, and at a fixed slope on a cone. The inverse
 * transpose of the brush's transform carries it back.
 *
 * On a cylinder and a sphere that is linear in the position. So a vertex that a cut makes gets just
 * the normal that interpolation between the corners would give. */
#include "csg/output/round.h"

#include "base/vector.h"
#include "csg/shapes/shapes.h"

enum { FEWEST_ROUND_SIDES = 8 }; /* with fewer, it was meant as a prism, a pyramid or a gem */

/* A vertex that is nearer to a cone's axis than this share of its radius is at the tip. */
#define TIP_RADIUS 1e-3

static uint32_t count_curved_sides(const kerf_tree_node *brush, const kerf_brush_desc *desc)
{
    const kerf_shape shape = desc->shape;
    if ((shape != KERF_CYLINDER && shape != KERF_CONE && shape != KERF_SPHERE) ||
        kerf_sides_around(desc) < FEWEST_ROUND_SIDES || kerf_smooth_of(brush) != 0) {
        return 0;
    }
    return shape == KERF_SPHERE ? UINT32_MAX : kerf_sides_around(desc);
}

void kerf_round_surface_start(kerf_round_surface *s, const kerf_tree_node *brush,
                              const kerf_brush_desc *desc)
{
    s->desc = desc;
    s->curved_sides = count_curved_sides(brush, desc);
    if (s->curved_sides == 0) {
        return;
    }
    /* The rows are the normals of its three coordinate planes, and are carried as those are. */
    double planes[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    memset(s->centre, 0, sizeof s->centre);
    for (const kerf_tree_node *node = brush; node->parent; node = node->parent) {
        const kerf_frame frame =
            node == brush ? kerf_frame_of(&desc->transform) : node->group->frame;
        kerf_frame_point(&frame, s->centre, s->centre);
        for (int k = 0; k < 3; k++) {
            kerf_frame_plane(&frame, planes[k]);
        }
    }
    for (int k = 0; k < 3; k++) {
        memcpy(s->rows[k], planes[k], sizeof s->rows[k]);
    }
    s->sign = kerf_tree_is_negative(brush, NULL) ? -1 : 1;
}

/* Turns a point of a cone into its normal, both in the cone's frame. False at the tip, which has
 * none. There each side keeps its own, since their mean would be the axis, and would look dark. */
static bool find_cone_normal(const kerf_round_surface *s, const float position[3], double own[3])
{
    const kerf_brush_desc *desc = s->desc;
    const double radius = sqrt(own[0] * own[0] + own[1] * own[1]);
    double rounding = 0; /* of the position to floats, twice over */
    for (int k = 0; k < 3; k++) {
        rounding += (fabs(s->rows[0][k]) + fabs(s->rows[1][k])) * fabsf(position[k]) * 0x1p-23;
    }
    own[2] = radius * desc->radius / desc->height;
    return radius > desc->radius * TIP_RADIUS + rounding;
}

void kerf_round_normals(const kerf_round_surface *s, kerf_vertex *vertices, uint32_t count)
{
    KERF_ASSERT(s->curved_sides > 0);
    const kerf_shape shape = s->desc->shape;
    for (kerf_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        const float *at = vertex->position;
        const double offset[3] = {at[0] - s->centre[0], at[1] - s->centre[1], at[2] - s->centre[2]};
        double own[3] = {dot3(s->rows[0], offset), dot3(s->rows[1], offset),
                         shape == KERF_SPHERE ? dot3(s->rows[2], offset) : 0};
        if (shape == KERF_CONE && !find_cone_normal(s, at, own)) {
            continue;
        }
        double normal[3], outward = 0;
        for (int k = 0; k < 3; k++) {
            normal[k] = own[0] * s->rows[0][k] + own[1] * s->rows[1][k] + own[2] * s->rows[2][k];
            outward += normal[k] * vertex->normal[k];
        }
        /* A brush that is too small for its floats or for the grid keeps the flat normal. */
        const double square = dot3(normal, normal);
        if (outward * s->sign > 0 && isnormal(square)) {
            const double scale = s->sign / sqrt(square);
            for (int k = 0; k < 3; k++) {
                vertex->normal[k] = (float)(normal[k] * scale + 0.0);
            }
        }
    }
}
