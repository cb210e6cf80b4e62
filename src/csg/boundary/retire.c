/* What is retired stays in memory until the update ends, since the lists of jobs may name it. */
#include "csg/boundary/retire.h"

#include "csg/boundary/changed_corners.h"

void kerf_clear_patch(kerf_patch_cache *cache, kerf_patch *patch, const kerf_oriented_box *oriented)
{
    kerf_shard *shard = cache->shards;
    if (patch->is_split) {
        patch->split->next = cache->to_clear;
        cache->to_clear = patch->split;
    } else {
        shard->patch_count--;
        kerf_replace_outline(cache, shard, patch, NULL, oriented);
    }
    patch->outline = NULL;
    patch->is_split = false;
}

void kerf_clear_split(kerf_patch_cache *cache)
{
    kerf_split *split = cache->to_clear;
    cache->to_clear = split->next;
    cache->shards->has_open_run = false;
    for (int i = 0; i < 2; i++) {
        kerf_clear_patch(cache, &split->halves[i].patch, NULL);
        split->halves[i].patch.flags = KERF_IS_RETIRED;
    }
    split->next = cache->retired_splits;
    cache->retired_splits = split;
}

void kerf_retire_surface(kerf_patch_cache *cache, kerf_surface *surface)
{
    for (uint32_t i = 0; i < surface->count; i++) {
        cache->shards->has_open_run &= i % KERF_BLOCK_SIZE > 0;
        if (surface->kind != KERF_OF_MODEL) {
            kerf_clear_patch(cache, &kerf_surface_patches(surface)[i],
                             kerf_oriented_of(surface->brush));
            continue;
        }
        kerf_cluster *cluster = &kerf_surface_clusters(surface)[i];
        cache->shards->patch_count--;
        kerf_vacate_slot(cache->shards, cluster->slot);
        for (kerf_surface *own = cluster->surfaces; own; own = kerf_triangle_of(own)->next) {
            kerf_retire_surface(cache, own);
        }
    }
    surface->is_retired = true;
    surface->next_retired = cache->retired_surfaces;
    cache->retired_surfaces = surface;
}
