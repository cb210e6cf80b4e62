/* Adds to the list of work, and retires patches. A retired patch stays in memory until the update
 * has finished, since the list may still name it. */
#include "csg/boundary/cache.h"

#include "csg/world/parallel.h"

void kerf_queue_brush(kerf_patch_cache *cache, const kerf_brushes *brushes, kerf_tree_node *brush)
{
    kerf_work_list *work = &cache->work;
    if (brush->queued_at == KERF_NONE && kerf_box_overlaps(&brush->box, &brushes->solid_box)) {
        brush->queued_at = work->new_brushes.count;
        work->starts_over |=
            !KERF_PUSH(cache->allocator, &work->new_brushes, (kerf_new_brush){.brush = brush});
    }
}

void kerf_queue_cluster(kerf_patch_cache *cache, kerf_surface *surface, kerf_cluster *cluster,
                        const kerf_box *box)
{
    kerf_box_add(&cluster->stale_box, box);
    cluster->patch.is_stale = true;
    kerf_queue(cache, &cache->work.clusters, &cluster->patch.needs_classifying,
               (kerf_patch_ref){surface, &cluster->patch});
}

void kerf_queue_clusters(kerf_patch_cache *cache, kerf_surface *surface)
{
    for (uint32_t i = 0; i < surface->cluster_count; i++) {
        kerf_queue_cluster(cache, surface, &kerf_surface_clusters(surface)[i],
                           &surface->brush->box);
    }
}

void kerf_queue_tiles(kerf_patch_cache *cache, kerf_surface *surface, kerf_patch *patch)
{
    if (patch->split) {
        kerf_queue_tiles(cache, surface, &patch->split->halves[0]);
        kerf_queue_tiles(cache, surface, &patch->split->halves[1]);
    } else {
        kerf_queue_classifying(cache, (kerf_patch_ref){surface, patch});
    }
}

/* ---- Retiring ---- */

void kerf_clear_patch(kerf_patch_cache *cache, kerf_surface *surface, kerf_patch *patch)
{
    kerf_work_list *work = &cache->work;
    kerf_split *split = patch->split;
    if (split) {
        for (int i = 0; i < 2; i++) {
            kerf_clear_patch(cache, surface, &split->halves[i]);
            split->halves[i].is_retired = true;
        }
        split->next_retired = work->retired_splits;
        work->retired_splits = split;
    } else {
        KERF_ASSERT(cache->patch_count > 0);
        cache->patch_count--;
    }
    if (patch->slot.vertices.count > 0) {
        work->starts_over |= !KERF_PUSH(cache->allocator, &work->vacated, patch->slot);
    }
    surface->shown_count -= patch->outline != NULL;
    kerf_outline_free(&cache->pools[KERF_CALLING_THREAD], patch->outline);
    patch->split = NULL;
    patch->outline = NULL;
    patch->slot = (kerf_mesh_slot){0};
    patch->needs_writing = patch->is_stale = false;
}

void kerf_retire_surface(kerf_patch_cache *cache, kerf_surface *surface)
{
    for (uint32_t i = 0; i < surface->side_count; i++) {
        kerf_clear_patch(cache, surface, &surface->sides[i]);
        surface->sides[i].is_retired = true;
    }
    for (uint32_t i = 0; surface->kind == KERF_OF_MODEL && i < surface->cluster_count; i++) {
        kerf_cluster *cluster = &kerf_surface_clusters(surface)[i];
        kerf_clear_patch(cache, surface, &cluster->patch);
        while (cluster->surfaces) {
            kerf_surface *own = cluster->surfaces;
            cluster->surfaces = own->next;
            kerf_retire_surface(cache, own);
        }
    }
    surface->brush = NULL;
    surface->next = cache->work.retired_surfaces;
    cache->work.retired_surfaces = surface;
}

void kerf_retire_brush(kerf_patch_cache *cache, kerf_tree_node *brush)
{
    if (brush->queued_at != KERF_NONE) {
        KERF_ASSERT(cache->work.new_brushes.items[brush->queued_at].brush == brush);
        cache->work.new_brushes.items[brush->queued_at].brush = NULL;
        brush->queued_at = KERF_NONE;
    }
    if (brush->surface) {
        kerf_retire_surface(cache, brush->surface);
        brush->surface = NULL;
    }
}

void kerf_free_retired(kerf_patch_cache *cache)
{
    kerf_work_list *work = &cache->work;
    while (work->retired_surfaces) {
        kerf_surface *surface = work->retired_surfaces;
        work->retired_surfaces = surface->next;
        kerf_pool_give(&cache->pools[KERF_CALLING_THREAD], surface, kerf_surface_bytes(surface));
    }
    while (work->retired_splits) {
        kerf_split *split = work->retired_splits;
        work->retired_splits = split->next_retired;
        kerf_pool_give(&cache->pools[KERF_CALLING_THREAD], split, sizeof *split);
    }
}
