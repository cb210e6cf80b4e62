/* From a patch to its outline. */
#include "csg/world.h"

/* Sorting this many once beats sorting those that touch each side. */
enum { FEW_NEIGHBOURS = 256 };

static bool find(kerf_worker *w, const kerf_box *box, kerf_keyed_array *brushes)
{
    if (!kerf_index_find(&w->world->index, box, &w->found) ||
        !KERF_RESERVE(&w->world->allocator, brushes, w->found.count)) {
        return false;
    }
    for (uint32_t i = 0; i < w->found.count; i++) {
        kerf_node *brush = w->found.items[i];
        brushes->items[i] = (kerf_keyed){brush->order, .pointer = brush};
    }
    brushes->count = w->found.count;
    return true;
}

bool kerf_find_touching(kerf_worker *worker, const kerf_box *box)
{
    return find(worker, box, &worker->touching);
}

static uint32_t start_pieces(kerf_worker *w, const kerf_surface *surface, const kerf_patch *patch)
{
    uint32_t piece = kerf_pieces_start(&w->pieces, surface->brush->solid, patch->side);
    if (patch != &surface->sides[patch->side]) {
        const kerf_plane *walls[4];
        kerf_patch_walls(surface, patch, walls);
        for (int i = 0; i < 4; i++) {
            piece = walls[i] ? kerf_pieces_trim(&w->pieces, piece, walls[i]) : piece;
        }
    }
    return piece;
}

static void tally(kerf_worker *w, const kerf_node *brush, uint32_t touching, uint32_t clipped)
{
    kerf_tally *t = &w->tally;
    t->patches_routed++;
    t->pairs_rejected += w->world->tree.brush_count - 1 - touching;
    t->pairs_clipped += clipped;
    if (kerf_brush_is_none(t->first_routed) || brush->order < t->first_order) {
        t->first_routed = brush->id;
        t->first_order = brush->order;
    }
}

/* `w->touching` holds the brushes that overlap the patch. */
static bool route(kerf_worker *w, const kerf_surface *surface, kerf_patch *patch,
                  kerf_outline **outline)
{
    kerf_sieve *sieve = &w->sieve;
    uint32_t others = KERF_MAX(w->touching.count, 1) - 1;
    uint32_t list = start_pieces(w, surface, patch);
    sieve->shapers = sieve->clipped = 0;
    if (list != KERF_NONE) {
        if (!kerf_sieve_load(sieve, &w->world->tree, &w->touching, &patch->box)) {
            return false;
        }
        sieve->divide = kerf_pieces_divide;
        sieve->user = &w->pieces;
        sieve->face = w->pieces.face;
        list = kerf_sieve_shown(sieve, surface->brush, list);
    }
    patch->shapers = sieve->shapers;
    tally(w, surface->brush, others, sieve->clipped);
    if (w->pieces.failed || list == KERF_NONE) {
        *outline = NULL;
        return !w->pieces.failed;
    }
    *outline = kerf_outline_trace(&w->tracer, &w->pieces, list, w->world->grid, &w->pool);
    return *outline != NULL;
}

bool kerf_route_patch(kerf_worker *w, kerf_job job)
{
    kerf_patch *patch = job.patch;
    patch->needs_routing = false;
    if (patch->is_retired || patch->split) {
        return true;
    }
    kerf_outline *old = patch->outline, *outline;
    if (!kerf_find_touching(w, &patch->box) || !route(w, job.surface, patch, &outline)) {
        return false;
    }
    if (old && outline && kerf_outline_looks_like(old, outline)) {
        outline->stitching = old->stitching;
        old->stitching = NULL;
    } else if (old || outline) {
        patch->needs_writing = true;
    }
    if (!old != !outline) {
        atomic_fetch_add_explicit(&job.surface->shown_count, old ? UINT32_MAX : 1,
                                  memory_order_relaxed);
    }
    kerf_outline_free(&w->pool, old);
    patch->outline = outline;
    return true;
}

static bool build_side(kerf_worker *w, kerf_surface *surface, kerf_patch *patch)
{
    kerf_keyed *touching = w->touching.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < w->neighbours.count; i++) {
        touching[count] = w->neighbours.items[i];
        count += kerf_box_overlaps(touching[count].pointer, &patch->box);
    }
    w->touching.count = count;
    const kerf_plane *face = &surface->brush->solid->planes[patch->side];
    uint32_t tiles = kerf_patch_tile(&w->pool, patch, face, &w->touching, 0);
    w->tally.patches_made += tiles;
    surface->has_tiles |= tiles > 1;
    return tiles == 1 ? route(w, surface, patch, &patch->outline) : tiles > 0;
}

bool kerf_build_surface(kerf_worker *w, kerf_new_brush *entry)
{
    const kerf_allocator *allocator = &w->world->allocator;
    kerf_node *brush = entry->brush;
    kerf_surface *surface = kerf_surface_create(&w->pool, brush);
    if (!surface || !find(w, &brush->box, &w->neighbours) ||
        (w->neighbours.count <= FEW_NEIGHBOURS && !kerf_sort(allocator, &w->neighbours)) ||
        !KERF_RESERVE(allocator, &w->touching, w->neighbours.count)) {
        return false;
    }
    uint32_t shown = 0;
    for (kerf_patch *patch = surface->sides; patch < surface->sides + surface->side_count;
         patch++) {
        if (!build_side(w, surface, patch)) {
            return false;
        }
        shown += patch->outline != NULL;
        patch->needs_stitching = patch->needs_writing = patch->in_brush_job =
            patch->outline != NULL;
    }
    atomic_store_explicit(&surface->shown_count, shown, memory_order_relaxed);
    brush->surface = surface;
    brush->queued_at = KERF_NONE;
    *entry = (kerf_new_brush){brush, shown > 0 ? surface : NULL, surface->has_tiles};
    return true;
}
