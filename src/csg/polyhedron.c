/* One brush's solid, handed to the caller in units and in floating point. */
#include "base/float_mode.h"
#include "csg/shapes/shapes.h"
#include "csg/shapes/solid.h"

/* Its arrays follow it in the same allocation. */
typedef struct polyhedron_block {
    kerf_polyhedron polyhedron;
    kerf_allocator allocator;
    size_t bytes;
    double numbers[];
} polyhedron_block;

static kerf_polyhedron *allocate(const kerf_allocator *allocator, const kerf_solid *solid)
{
    size_t bytes = sizeof(polyhedron_block) + solid->corner_count * sizeof(double[3]);
    for (uint32_t i = 0; i < solid->side_count; i++) {
        bytes += sizeof(double[4]) + sizeof(kerf_range) + solid->faces[i].count * sizeof(uint32_t);
    }
    polyhedron_block *block = kerf_alloc(allocator, bytes);
    if (!block) {
        return NULL;
    }
    block->allocator = *allocator;
    block->bytes = bytes;
    kerf_polyhedron *polyhedron = &block->polyhedron;
    polyhedron->corner_count = solid->corner_count;
    polyhedron->side_count = solid->side_count;
    polyhedron->corners = (double(*)[3])block->numbers;
    polyhedron->planes = (double(*)[4])(polyhedron->corners + solid->corner_count);
    polyhedron->faces = (kerf_range *)(polyhedron->planes + solid->side_count);
    polyhedron->loops = (uint32_t *)(polyhedron->faces + solid->side_count);
    return polyhedron;
}

static void fill(kerf_polyhedron *polyhedron, const kerf_solid *solid, uint32_t grid)
{
    for (uint32_t i = 0; i < solid->corner_count; i++) {
        for (int k = 0; k < 3; k++) {
            polyhedron->corners[i][k] = solid->corners[i].at[k] / grid;
        }
    }
    for (uint32_t i = 0, used = 0; i < solid->side_count; i++) {
        const kerf_plane *plane = &solid->planes[i];
        double length = kerf_plane_length(plane);
        for (int k = 0; k < 3; k++) {
            polyhedron->planes[i][k] = plane->normal[k] / length;
        }
        polyhedron->planes[i][3] = (double)plane->offset / grid / length;
        const kerf_range edges = solid->faces[i];
        polyhedron->faces[i] = (kerf_range){used, edges.count};
        for (uint32_t k = 0; k < edges.count; k++) {
            polyhedron->loops[used++] = solid->edges[edges.first + k].corner;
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
    kerf_plane_array planes = {0};
    kerf_solid_builder builder = {.polytope.allocator = &allocator};
    kerf_solid *solid = NULL;
    kerf_status status = kerf_desc_check(desc);
    if (status == KERF_OK) {
        status = kerf_shape_planes(&allocator, desc, grid, &planes);
    }
    if (status == KERF_OK) {
        status = kerf_solid_create(&builder, planes.items, planes.count, false, &solid);
    }
    if (status == KERF_OK) {
        kerf_polyhedron *made = allocate(&allocator, solid);
        if (made) {
            fill(made, solid, grid);
            *polyhedron = made;
        }
        status = made ? KERF_OK : KERF_NO_MEMORY;
        kerf_solid_destroy(&allocator, solid);
    }
    kerf_solid_builder_release(&builder);
    KERF_RELEASE(&allocator, &planes);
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
