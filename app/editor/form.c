#include "editor/form.h"

#include "base/vector.h"
#include "csg/shapes/shapes.h"
#include "csg/shapes/solid.h"
#include "editor/affine.h"

#include <string.h>

static form *allocate(kerf_context *context, const kerf_solid *solid)
{
    size_t loop_count = 0;
    for (uint32_t i = 0; i < solid->side_count; i++) {
        loop_count += solid->faces[i].count;
    }
    size_t bytes = sizeof(form) + solid->side_count * sizeof(form_side) +
                   solid->corner_count * sizeof(double[3]) + loop_count * sizeof(uint32_t);
    form *made = kerf_alloc(context->allocator, bytes);
    if (kerf_allocated(context, made)) {
        *made = (form){kerf_bounds_empty(), solid->side_count, solid->corner_count,
                       (form_side *)(made + 1), .bytes = bytes};
        made->corners = (double(*)[3])(made->sides + made->side_count);
        made->loops = (uint32_t *)(made->corners + made->corner_count);
    }
    return made;
}

/* `to_world` is from the grid's steps. */
static void fill(form *made, const kerf_solid *solid, const affine *to_world)
{
    for (uint32_t i = 0; i < made->corner_count; i++) {
        double *at = memcpy(made->corners[i], solid->corners[i].at, sizeof made->corners[i]);
        affine_point(to_world, at);
        kerf_bounds_add(&made->bounds, (const float[3]){(float)at[0], (float)at[1], (float)at[2]});
    }
    for (uint32_t i = 0, used = 0; i < made->side_count; i++) {
        const int32_t *normal = solid->planes[i].normal;
        const kerf_range edges = solid->faces[i];
        made->sides[i] =
            (form_side){{normal[0], normal[1], normal[2], (double)solid->planes[i].offset},
                        {used, edges.count}};
        affine_plane(to_world, made->sides[i].plane);
        for (uint32_t k = 0; k < edges.count; k++) {
            made->loops[used++] = solid->edges[edges.first + k].corner;
        }
    }
}

form *form_create(kerf_context *context, const kerf_item *brush, uint32_t grid)
{
    kerf_plane_array planes = {0};
    kerf_solid_builder builder = {.polytope.allocator = context->allocator};
    kerf_solid *solid = NULL;
    form *made = NULL;
    if (kerf_succeeded(context,
                       kerf_shape_planes(context->allocator, &brush->desc, grid, &planes)) &&
        kerf_succeeded(context,
                       kerf_solid_create(&builder, planes.items, planes.count, false, &solid))) {
        const kerf_transform from_steps = {.scale = {1.0 / grid, 1.0 / grid, 1.0 / grid}};
        const affine to_world = affine_after(affine_of_item(brush->parent), affine_of(&from_steps));
        made = allocate(context, solid);
        if (made) {
            fill(made, solid, &to_world);
        }
        kerf_solid_destroy(context->allocator, solid);
    }
    kerf_solid_builder_release(&builder);
    KERF_RELEASE(context->allocator, &planes);
    return made;
}

void form_destroy(const kerf_allocator *allocator, form *made)
{
    kerf_free(allocator, made, made ? made->bytes : 0);
}

void form_side_centre(const form *of, uint32_t side, double centre[3])
{
    const kerf_range loop = of->sides[side].loop;
    for (int k = 0; k < 3; k++) {
        centre[k] = 0;
        for (uint32_t i = 0; i < loop.count; i++) {
            centre[k] += of->corners[of->loops[loop.first + i]][k] / loop.count;
        }
    }
}

double form_entry(const form *of, const double from[3], const double direction[3], uint32_t *side)
{
    double enters = 0, leaves = INFINITY;
    for (uint32_t i = 0; i < of->side_count; i++) {
        const double *plane = of->sides[i].plane;
        double height = dot3(plane, from) - plane[3], rate = dot3(plane, direction);
        if (rate < 0 && -height / rate > enters) {
            enters = -height / rate;
            *side = i;
        } else if (rate >= 0) {
            leaves = fmin(leaves, rate > 0 ? -height / rate : height > 0 ? 0 : INFINITY);
        }
    }
    return enters > 0 && enters < leaves ? enters : INFINITY;
}

void form_visit_edges(const form *of, edge_visitor *visit, void *user)
{
    for (const form_side *side = of->sides; side < of->sides + of->side_count; side++) {
        const uint32_t *loop = &of->loops[side->loop.first];
        for (uint32_t i = 0; i < side->loop.count; i++) {
            const double *from = of->corners[loop[i]];
            const double *to = of->corners[loop[(i + 1) % side->loop.count]];
            /* Its other side runs along it the other way. No real edge is square to this. */
            static const double askew[3] = {1, 0.7548776662, 0.5698402910};
            if (dot3(from, askew) < dot3(to, askew)) {
                visit(user, from, to);
            }
        }
    }
}
