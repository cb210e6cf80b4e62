/* The triangles of a cluster share their vertices, where those are the model's own. Otherwise each
 * has three, since its normal and its projection are its own. */
#include "csg/output/writer.h"

#include "base/bits.h"
#include "base/vector.h"

static uint64_t drawn_in(const kerf_shader *shader, const kerf_cluster *cluster)
{
    const kerf_model_cluster *own =
        kerf_cluster_of(shader->placement->model, cluster->first_triangle);
    return cluster->shown & (shader->draws_caps ? UINT64_MAX : ~own->caps);
}

kerf_size kerf_cluster_size(kerf_writer *writer, const kerf_surface *surface,
                            const kerf_cluster *cluster)
{
    kerf_writer_use(writer, surface->brush);
    const kerf_shader *shader = &writer->shader;
    const kerf_model *model = shader->placement->model;
    const uint64_t drawn = drawn_in(shader, cluster);
    const uint32_t count = kerf_count_bits(drawn);
    kerf_size size = {3 * count, count};
    bool is_used[KERF_CLUSTER_CORNERS] = {false};
    for (uint64_t left = shader->uses_normals ? drawn : 0; left; left &= left - 1) {
        const uint32_t triangle = cluster->first_triangle + kerf_lowest_bit(left);
        const uint8_t *vertices = model->triangles.items[triangle].local_vertices;
        for (int i = kerf_has_own_vertices(shader, triangle) ? 0 : 3; i < 3; i++) {
            size.vertices -= is_used[vertices[i]];
            is_used[vertices[i]] = true;
        }
    }
    return size;
}

typedef struct cluster_writer {
    const kerf_shader *shader;
    kerf_grid grid;
    kerf_vertex *vertices; /* of the slot */
    uint32_t vertex_count;
    /* By local numbers. */
    bool is_rounded[KERF_CLUSTER_CORNERS];
    float positions[KERF_CLUSTER_CORNERS][3];
    uint8_t written[KERF_CLUSTER_CORNERS]; /* one more than its place in the slot, or 0 */
} cluster_writer;

static const float *position_of(cluster_writer *w, const kerf_model_triangle *triangle, int corner)
{
    const uint32_t point = triangle->local_points[corner];
    if (!w->is_rounded[point]) {
        const kerf_fine_point fine =
            kerf_place_point(w->shader->placement, triangle->points[corner]);
        kerf_fine_round(w->shader->placement->lattice, &fine, w->grid, w->positions[point]);
        w->is_rounded[point] = true;
    }
    return w->positions[point];
}

/* `places` gets where in the slot each corner's vertex is. */
static void write_corners(cluster_writer *w, uint32_t index, uint32_t places[3])
{
    const kerf_model_triangle *triangle = &w->shader->placement->model->triangles.items[index];
    const bool shares = kerf_has_own_vertices(w->shader, index);
    for (int i = 0; i < 3; i++) {
        uint8_t *written = &w->written[triangle->local_vertices[i]];
        if (shares && *written) {
            places[i] = *written - 1u;
            continue;
        }
        places[i] = w->vertex_count++;
        memcpy(w->vertices[places[i]].position, position_of(w, triangle, i), sizeof(float[3]));
        if (shares) {
            kerf_shade_own_vertex(w->shader, index, i, &w->vertices[places[i]]);
            *written = (uint8_t)w->vertex_count;
        }
    }
    if (!shares) {
        kerf_shade_corners(w->shader, index, &w->vertices[places[0]]);
    }
}

void kerf_write_cluster(kerf_writer *writer, const kerf_surface *surface, kerf_cluster *cluster)
{
    KERF_ASSERT(!cluster->is_stale);
    kerf_writer_use(writer, surface->brush);
    const kerf_shader *shader = &writer->shader;
    const kerf_buffers *buffers = writer->buffers;
    kerf_mesh_slot *slot = &cluster->slot;
    cluster->needs_writing = false;
    const uint32_t base = slot->vertices.first,
                   turned = shader->is_reversed != shader->placement->is_mirrored;
    cluster_writer w = {shader, writer->brushes->grid, .vertices = buffers->vertices + base};
    uint32_t next = slot->triangles.first;
    const uint64_t sheets =
        kerf_whole_sheets(kerf_cluster_of(shader->placement->model, cluster->first_triangle));
    cluster->written = drawn_in(shader, cluster);
    for (uint64_t left = cluster->written; left; left &= left - 1, next++) {
        const uint32_t triangle = cluster->first_triangle + kerf_lowest_bit(left);
        uint32_t places[3], *indices = buffers->indices + 3 * (size_t)next;
        write_corners(&w, triangle, places);
        indices[0] = base + places[0];
        indices[1] = base + places[1 + turned];
        indices[2] = base + places[2 - turned];
        buffers->triangles[next] =
            kerf_triangle_source(shader, triangle, sheets & kerf_triangle_bit(triangle));
        if (triangle_is_collapsed(w.vertices[places[0]].position, w.vertices[places[1]].position,
                                  w.vertices[places[2]].position)) {
            kerf_buffers_vacate(buffers, (kerf_range){next, 1});
            slot->drawn--;
        }
    }
    KERF_ASSERT(w.vertex_count <= slot->vertices.count);
}

kerf_range kerf_thin_cluster(const kerf_buffers *buffers, kerf_cluster *cluster)
{
    KERF_ASSERT(kerf_can_thin(cluster));
    kerf_mesh_slot *slot = &cluster->slot;
    kerf_range changed = {0, 0};
    cluster->needs_writing = false;
    for (uint64_t left = cluster->written & ~cluster->shown; left; left &= left - 1) {
        const uint32_t place =
            slot->triangles.first + kerf_count_bits(cluster->written & (left ^ (left - 1)) >> 1);
        if (!kerf_brush_is_none(buffers->triangles[place].brush)) {
            kerf_buffers_vacate(buffers, (kerf_range){place, 1});
            slot->drawn--;
            changed.first = changed.count > 0 ? changed.first : place;
            changed.count = place + 1 - changed.first;
        }
    }
    return changed;
}
