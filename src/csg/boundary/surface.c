/* Makes surfaces, and finds their patches. */
#include "csg/boundary/surface.h"

_Static_assert(sizeof(kerf_block) % 8 == 0, "patches follow the blocks");

size_t kerf_surface_bytes(const kerf_surface *surface)
{
    if (surface->kind == KERF_OF_MODEL) {
        return sizeof *surface + surface->count * sizeof(kerf_cluster);
    }
    return sizeof *surface + kerf_block_count(surface) * sizeof(kerf_block) +
           (surface->count * sizeof(kerf_patch) + 7) / 8 * 8 +
           (surface->kind == KERF_OF_TRIANGLE ? sizeof(kerf_cut_triangle) : 0);
}

static kerf_surface *create(kerf_pool *pool, kerf_surface head)
{
    kerf_surface *surface = kerf_pool_take(pool, kerf_surface_bytes(&head));
    if (!surface) {
        return NULL;
    }
    *surface = head;
    for (uint32_t i = 0; i < kerf_block_count(surface); i++) {
        kerf_surface_blocks(surface)[i] = (kerf_block){kerf_float_box_empty(), .is_new = true};
    }
    for (uint32_t i = 0; i < head.count; i++) {
        if (head.kind == KERF_OF_MODEL) {
            kerf_surface_clusters(surface)[i] =
                (kerf_cluster){i * KERF_CLUSTER_SIZE, .stale_box = kerf_box_empty()};
        } else {
            kerf_surface_patches(surface)[i] =
                (kerf_patch){.flags = KERF_IS_STALE | KERF_NEEDS_COUNTING};
        }
    }
    return surface;
}

kerf_surface *kerf_surface_create(kerf_pool *pool, const kerf_tree_node *brush)
{
    const kerf_solid *solid = brush->solid;
    return create(pool,
                  (kerf_surface){.brush = brush,
                                 .count = brush->is_model ? solid->placement->model->clusters.count
                                                          : solid->face_count,
                                 .kind = brush->is_model ? KERF_OF_MODEL : KERF_OF_CONVEX});
}

kerf_surface *kerf_triangle_surface_create(kerf_pool *pool, const kerf_tree_node *brush,
                                           uint32_t triangle, const kerf_box *box)
{
    kerf_surface *surface =
        create(pool, (kerf_surface){.brush = brush, .count = 1, .kind = KERF_OF_TRIANGLE});
    if (surface) {
        kerf_cut_triangle *cut = kerf_triangle_of(surface);
        *cut = (kerf_cut_triangle){.box = *box, .triangle = triangle};
        kerf_place_plane(brush->solid->placement, triangle, &cut->plane);
    }
    return surface;
}

const kerf_box *kerf_block_box(const kerf_surface *surface, uint32_t block)
{
    if (surface->kind == KERF_OF_TRIANGLE) {
        return &kerf_triangle_of(surface)->box;
    }
    return surface->count > KERF_BLOCK_SIZE ? &kerf_solid_tree(surface->brush->solid)->boxes[block]
                                            : &surface->brush->box;
}

static bool patch_shows(const kerf_patch *patch)
{
    return patch->is_split ? patch_shows(&patch->split->halves[0].patch) ||
                                 patch_shows(&patch->split->halves[1].patch)
                           : patch->outline != NULL;
}

bool kerf_surface_may_show(const kerf_surface *surface)
{
    bool may_show = surface && surface->kind == KERF_OF_MODEL;
    for (uint32_t i = 0; surface && i < surface->count && !may_show; i++) {
        may_show = patch_shows(&kerf_surface_patches(surface)[i]);
    }
    return may_show;
}

void kerf_bound_block(kerf_surface *surface, uint32_t index, kerf_grid grid)
{
    const kerf_range faces = kerf_block_faces(surface, index);
    const kerf_patch *patches = kerf_surface_patches(surface) + faces.first;
    kerf_float_box bounds = kerf_float_box_empty();
    uint32_t shown = 0;
    for (uint32_t i = 0; i < faces.count; i++) {
        if (!patches[i].outline) {
            continue;
        }
        kerf_float_box own;
        if (patches[i].is_split) {
            kerf_box box = patches[i].split->halves[0].box;
            kerf_box_add(&box, &patches[i].split->halves[1].box);
            own = kerf_box_rounded(&box, grid);
        } else {
            own = kerf_outline_bounds(patches[i].outline);
        }
        kerf_float_box_widen(&bounds, own.low, own.high);
        shown |= 1u << i;
    }
    kerf_surface_blocks(surface)[index].bounds = bounds;
    kerf_surface_blocks(surface)[index].shown = shown;
}

/* ---- Faces ---- */

void kerf_face_reader_start(kerf_face_reader *reader, const kerf_surface *surface)
{
    reader->surface = surface;
    if (surface->kind == KERF_OF_CONVEX) {
        reader->skeleton = kerf_solid_skeleton(surface->brush->solid, reader->corners);
    }
}

void kerf_read_face(const kerf_face_reader *reader, uint32_t index, kerf_face *face)
{
    const kerf_tree_node *brush = reader->surface->brush;
    if (reader->surface->kind == KERF_OF_CONVEX) {
        *face = (kerf_face){brush, kerf_solid_plane(brush->solid, index), &reader->skeleton, index,
                            .box = kerf_face_box(brush->solid, &reader->skeleton, index)};
        return;
    }
    const kerf_cut_triangle *cut = kerf_triangle_of(reader->surface);
    *face = (kerf_face){brush,         &cut->plane.plane,   NULL,    cut->triangle,
                        cut->is_sheet, cut->is_never_tiled, cut->box};
}

/* ---- Visiting ---- */

static inline bool visit_patch(const kerf_visitor *v, kerf_patch_ref ref)
{
    const kerf_outline *outline = ref.patch->outline;
    return !outline ||
           (kerf_stores_bounds(outline) &&
            !kerf_float_boxes_overlap(kerf_stored_bounds(outline), &v->bounds)) ||
           v->visit(v->user, ref);
}

static bool visit_tiles(const kerf_visitor *v, kerf_patch_ref ref)
{
    bool go_on = true;
    for (kerf_tile *tile = ref.patch->split->halves, *end = tile + 2; tile < end && go_on; tile++) {
        ref.patch = &tile->patch;
        if (tile->patch.outline && kerf_box_overlaps(&tile->box, &v->box)) {
            go_on = tile->patch.is_split ? visit_tiles(v, ref) : visit_patch(v, ref);
        }
    }
    return go_on;
}

bool kerf_face_visit(const kerf_visitor *v, kerf_surface *surface, uint32_t face)
{
    const kerf_patch_ref ref = {surface, &kerf_surface_patches(surface)[face], face};
    return ref.patch->is_split ? visit_tiles(v, ref) : visit_patch(v, ref);
}

bool kerf_block_visit(const kerf_visitor *v, kerf_surface *surface, uint32_t index)
{
    const kerf_block *block = &kerf_surface_blocks(surface)[index];
    kerf_patch *patches = kerf_surface_patches(surface);
    bool go_on = true;
    for (uint32_t left = kerf_float_boxes_overlap(&block->bounds, &v->bounds) ? block->shown : 0;
         left && go_on; left &= left - 1) {
        const uint32_t face = index * KERF_BLOCK_SIZE + kerf_lowest_bit(left);
        const kerf_patch_ref ref = {surface, &patches[face], face};
        go_on = ref.patch->is_split ? visit_tiles(v, ref) : visit_patch(v, ref);
    }
    return go_on;
}

static bool visit_model(const kerf_visitor *v, const kerf_surface *surface)
{
    const kerf_placement *placement = surface->brush->solid->placement;
    const kerf_box box = kerf_box_to_model(placement, &v->box);
    kerf_model_search search;
    kerf_search_start(&search, placement->model, &box, KERF_CLUSTER_LEVEL);
    bool go_on = true;
    for (uint32_t i; go_on && (i = kerf_search_next(&search)) != KERF_NONE;) {
        for (kerf_surface *own = kerf_surface_clusters(surface)[i].surfaces; own && go_on;
             own = kerf_triangle_of(own)->next) {
            go_on = kerf_block_visit(v, own, 0);
        }
    }
    return go_on;
}

bool kerf_surface_visit(const kerf_visitor *visitor, kerf_surface *surface)
{
    bool go_on = !surface || surface->kind != KERF_OF_MODEL || visit_model(visitor, surface);
    for (uint32_t i = 0, count = surface ? kerf_block_count(surface) : 0; i < count && go_on; i++) {
        go_on = kerf_block_visit(visitor, surface, i);
    }
    return go_on;
}
