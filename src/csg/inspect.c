/* This shares no file with a public call, since the shared libkerf-io takes its own copy of it. */
#include "csg/inspect.h"

#include "base/vector.h"
#include "csg/shapes/mapping.h"
#include "csg/state.h"

kerf_side kerf_world_side(const kerf_world *world, kerf_brush brush, uint32_t side)
{
    const kerf_tree_node *node = kerf_tree_find(&world->brushes.tree, brush);
    kerf_brush_desc desc;
    kerf_unpack_desc(node->desc, &desc);
    const uint32_t face = kerf_has_mapping(&desc, side) ? 0 : kerf_face_of_side(node->solid, side);
    return kerf_shown_side(node, &desc, side, kerf_solid_plane(node->solid, face),
                           kerf_tree_is_negative(node, NULL));
}

kerf_box kerf_world_brush_box(const kerf_world *world, kerf_brush brush)
{
    return kerf_tree_find(&world->brushes.tree, brush)->solid->box;
}

bool kerf_world_find_fragments(kerf_world *world, const kerf_box *box, kerf_record_array *found)
{
    KERF_ASSERT(kerf_are_cells_current(&world->cells));
    kerf_pointer_array *brushes = &world->scratch.found;
    bool ok = kerf_find_latest(&world->brushes, box, brushes);
    found->count = 0;
    for (uint32_t i = 0; ok && i < brushes->count; i++) {
        ok = kerf_cell_find(&world->allocator, kerf_cell_of(brushes->items[i]), box, found);
    }
    return ok;
}

void kerf_world_start_contact_test(const kerf_world *world, kerf_contact_test *test)
{
    kerf_contact_test_start(test, &world->brushes);
}

double kerf_measure_contact(const kerf_contact_test *test, double centre[3])
{
    const kerf_piece_vertex *vertices = test->pieces.vertices.items;
    const kerf_piece_edge *edges = test->pieces.edges.items;
    const kerf_piece_edge *first = &edges[test->pieces.pieces.items[test->shared].edge],
                          *edge = first;
    const double *apex = vertices[first->from].point.at;
    double twice_area = 0, perimeter = 0, sum[3] = {0}, count = 0;
    do {
        double from[3], to[3], along[3], normal[3];
        subtract3(from, vertices[edge->from].point.at, apex);
        edge = &edges[edge->next];
        subtract3(to, vertices[edge->from].point.at, apex);
        subtract3(along, to, from);
        cross3(normal, from, to);
        twice_area += length3(normal);
        perimeter += length3(along);
        for (int k = 0; k < 3; k++) {
            sum[k] += from[k];
        }
        count++;
    } while (edge != first);
    for (int k = 0; k < 3; k++) {
        centre[k] = apex[k] + sum[k] / count;
    }
    return perimeter > 0 ? twice_area / perimeter : 0;
}
