/* Writes an outline's vertices, with their normals and texture coordinates, and its triangles. A
 * face that a cutter leaves is seen from the other side, so its normal and its winding are
 * reversed. */
#include "csg/output/writer.h"

#include "csg/boundary/stitch.h"
#include "csg/shapes/mapping.h"

void kerf_writer_use(kerf_writer *writer, const kerf_tree_node *brush)
{
    if (writer->shader.brush != brush) {
        kerf_shader_start(&writer->shader, writer->brushes, brush);
        kerf_round_surface_start(&writer->round, brush, &writer->shader.desc);
    }
}

kerf_size kerf_patch_size(kerf_writer *writer, kerf_patch_ref ref)
{
    if (ref.surface->kind == KERF_OF_TRIANGLE) {
        const uint32_t triangle = kerf_triangle_of(ref.surface)->triangle;
        kerf_writer_use(writer, ref.surface->brush);
        if (!writer->shader.draws_caps &&
            kerf_cluster_of(writer->shader.placement->model, triangle)->caps &
                kerf_triangle_bit(triangle)) {
            return (kerf_size){0, 0};
        }
    }
    return kerf_outline_size(kerf_outline_of(ref.patch));
}

/* Its corners, and then what stitching added. Returns how many there are. */
static uint32_t write_positions(const kerf_outline *outline, kerf_vertex *vertices)
{
    const kerf_stitching *stitching = outline->stitching;
    const kerf_positions at = kerf_outline_positions(outline);
    for (uint32_t i = 0; i < at.count; i++) {
        vertices[i].position[0] = at.x[i];
        vertices[i].position[1] = at.y[i];
        vertices[i].position[2] = at.z[i];
    }
    for (uint32_t i = 0; stitching && i < stitching->added_count; i++) {
        memcpy(vertices[at.count + i].position, stitching->added[i], sizeof vertices->position);
    }
    return at.count + (stitching ? stitching->added_count : 0);
}

static void write_triangles(const kerf_writer *writer, const kerf_outline *outline,
                            kerf_triangle source)
{
    const kerf_stitching *stitching = outline->stitching;
    const uint32_t base = outline->first_vertex, count = kerf_outline_size(outline).triangles;
    const bool is_reversed = writer->shader.is_reversed;
    KERF_ASSERT(outline->first_triangle + count <= writer->buffers->capacity.triangles);
    kerf_triangle *triangles = writer->buffers->triangles + outline->first_triangle;
    uint32_t *index = writer->buffers->indices + 3 * (size_t)outline->first_triangle;
    for (uint32_t i = 0; i < count; i++, index += 3) {
        const kerf_corner_triple triple =
            stitching ? kerf_stitching_triangles(stitching)[i] : kerf_outline_triangle(outline, i);
        triangles[i] = source;
        index[0] = base + triple.corners[0];
        index[1 + is_reversed] = base + triple.corners[1];
        index[2 - is_reversed] = base + triple.corners[2];
    }
}

static kerf_triangle shade_face(const kerf_writer *writer, kerf_patch_ref ref,
                                kerf_vertex *vertices, uint32_t count)
{
    const kerf_shader *shader = &writer->shader;
    const kerf_stitching *stitching = ref.patch->outline->stitching;
    const kerf_plane *face = kerf_solid_plane(shader->brush->solid, ref.face);
    const uint32_t side = kerf_side_of_face(shader->brush->solid, ref.face);
    const double scale =
        (shader->is_reversed ? -1 : 1) / (face->is_axial ? 1 : kerf_plane_length(face));
    const kerf_coefficients c = kerf_plane_coefficients(face);
    const float normal[3] = {(float)(c.normal[0] * scale + 0.0), (float)(c.normal[1] * scale + 0.0),
                             (float)(c.normal[2] * scale + 0.0)};
    if (kerf_has_mapping(&shader->desc, side)) {
        const kerf_side mapping =
            shader->is_moved
                ? kerf_shown_side(shader->brush, &shader->desc, side, face, shader->is_reversed)
                : shader->desc.sides[side];
        for (uint32_t i = 0; i < count; i++) {
            memcpy(vertices[i].normal, normal, sizeof normal);
            kerf_map_vertex(&mapping, &vertices[i]);
        }
    } else {
        const kerf_projection_axes projection = kerf_default_projection(face, shader->is_reversed);
        for (uint32_t i = 0; i < count; i++) {
            memcpy(vertices[i].normal, normal, sizeof normal);
            kerf_project_vertex(projection, &vertices[i]);
        }
    }
    if (side < writer->round.curved_sides) {
        kerf_round_normals(&writer->round, vertices, count);
    }
    for (uint32_t i = 0; stitching && i < stitching->normal_count; i++) {
        memcpy(vertices[i].normal, kerf_stitching_normals(stitching) + 3 * i, sizeof normal);
    }
    return (kerf_triangle){shader->brush->id, side, kerf_side_material(&shader->desc, side)};
}

static kerf_triangle shade_triangle(const kerf_writer *writer, const kerf_cut_triangle *cut,
                                    kerf_vertex *vertices, uint32_t count)
{
    const kerf_shader *shader = &writer->shader;
    kerf_vertex corners[3];
    for (int i = 0; i < 3; i++) {
        kerf_fine_round(cut->plane.lattice, &cut->plane.points[i], writer->brushes->grid,
                        corners[kerf_placed_corner(shader->placement, i)].position);
    }
    kerf_shade_corners(shader, cut->triangle, corners);
    for (uint32_t i = 0; i < count; i++) {
        kerf_shade_within(corners, kerf_plane_axes(&cut->plane.plane), &vertices[i]);
    }
    return kerf_triangle_source(shader, cut->triangle, cut->is_sheet);
}

void kerf_write_patch(kerf_writer *writer, kerf_patch_ref ref)
{
    const kerf_outline *outline = ref.patch->outline;
    KERF_ASSERT(!(ref.patch->flags & KERF_IS_STALE));
    KERF_ASSERT(outline->first_vertex + kerf_outline_size(outline).vertices <=
                writer->buffers->capacity.vertices);
    kerf_writer_use(writer, ref.surface->brush);
    kerf_vertex *vertices = writer->buffers->vertices + outline->first_vertex;
    const uint32_t count = write_positions(outline, vertices);
    write_triangles(writer, outline,
                    ref.surface->kind == KERF_OF_CONVEX
                        ? shade_face(writer, ref, vertices, count)
                        : shade_triangle(writer, kerf_triangle_of(ref.surface), vertices, count));
}
