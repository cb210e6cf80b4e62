/* One brush's solid, handed to the caller in units and in floating point. */
#include "base/float_mode.h"
#include "csg/shapes/make_solid.h"

/* Its arrays follow it in the same allocation. */
typedef struct polyhedron_block {
    kerf_polyhedron polyhedron;
    kerf_allocator allocator;
    size_t bytes;
    double numbers[];
} polyhedron_block;

static kerf_polyhedron *allocate(const kerf_allocator *allocator, const kerf_solid *solid)
{
    const kerf_skeleton *skeleton = &solid->details->skeleton;
    size_t bytes = sizeof(polyhedron_block) + skeleton->corner_count * sizeof(double[3]);
    for (uint32_t i = 0; i < solid->face_count; i++) {
        bytes +=
            sizeof(double[4]) + sizeof(kerf_range) + skeleton->faces[i].count * sizeof(uint32_t);
    }
    polyhedron_block *block = kerf_alloc(allocator, bytes);
    if (!block) {
        return NULL;
    }
    block->allocator = *allocator;
    block->bytes = bytes;
    kerf_polyhedron *polyhedron = &block->polyhedron;
    polyhedron->corner_count = skeleton->corner_count;
    polyhedron->side_count = solid->face_count;
    polyhedron->corners = (double(*)[3])block->numbers;
    polyhedron->planes = (double(*)[4])(polyhedron->corners + skeleton->corner_count);
    polyhedron->faces = (kerf_range *)(polyhedron->planes + solid->face_count);
    polyhedron->loops = (uint32_t *)(polyhedron->faces + solid->face_count);
    return polyhedron;
}

static void fill(kerf_polyhedron *polyhedron, const kerf_solid *solid, uint32_t grid)
{
    const kerf_skeleton *skeleton = &solid->details->skeleton;
    for (uint32_t i = 0; i < skeleton->corner_count; i++) {
        for (int k = 0; k < 3; k++) {
            polyhedron->corners[i][k] = skeleton->corners[i].at[k] / grid;
        }
    }
    for (uint32_t i = 0, used = 0; i < solid->face_count; i++) {
        const kerf_plane *plane = kerf_solid_plane(solid, i);
        double length = kerf_plane_length(plane);
        for (int k = 0; k < 3; k++) {
            polyhedron->planes[i][k] = plane->normal[k] / length;
        }
        polyhedron->planes[i][3] = (double)plane->offset / grid / length;
        const kerf_range edges = skeleton->faces[i];
        polyhedron->faces[i] = (kerf_range){used, edges.count};
        for (uint32_t k = 0; k < edges.count; k++) {
            polyhedron->loops[used++] = skeleton->edges[edges.first + k].corner;
        }
    }
}

static kerf_status create(const kerf_world_options *options, const kerf_brush_desc *desc,
                          kerf_polyhedron **polyhedron)
{
    if (!desc || !polyhedron || desc->shape == KERF_GROUP) {
        return KERF_BAD_ARGUMENT;
    }
    const kerf_allocator allocator = options ? options->allocator : (kerf_allocator){0};
    uint32_t grid = options && options->grid ? options->grid : KERF_DEFAULT_GRID;
    kerf_solid_builder builder = {.polytope.allocator = &allocator, .keeps_order = true};
    kerf_solid *solid = NULL;
    kerf_status status = kerf_desc_check(desc);
    if (status == KERF_OK) {
        status = kerf_shape_planes(&allocator, desc, grid, &builder.planes);
    }
    if (status == KERF_OK) {
        status = kerf_make_solid(&builder, NULL, false, &solid);
    }
    if (status == KERF_OK) {
        kerf_polyhedron *made = allocate(&allocator, solid);
        if (made) {
            fill(made, solid, grid);
            *polyhedron = made;
        }
        status = made ? KERF_OK : KERF_NO_MEMORY;
        kerf_solid_unshare(&allocator, solid);
    }
    kerf_solid_builder_release(&builder);
    return status;
}

kerf_status kerf_polyhedron_create(const kerf_world_options *options, const kerf_brush_desc *desc,
                                   kerf_polyhedron **polyhedron)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create(options, desc, polyhedron));
}

void kerf_polyhedron_destroy(kerf_polyhedron *polyhedron)
{
    if (polyhedron) {
        polyhedron_block *block = (polyhedron_block *)polyhedron;
        const kerf_allocator allocator = block->allocator;
        kerf_free(&allocator, block, block->bytes);
    }
}
