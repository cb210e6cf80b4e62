/* Boundary evaluation of one patch. The patch starts as a single convex piece: the brush's side,
 * trimmed to the tile. The classifier keeps the parts of it that are on the solid's boundary, and
 * the tracer turns those into an outline. */
#include "csg/boundary/evaluate.h"

static uint32_t start_pieces(kerf_patch_scratch *scratch, const kerf_surface *surface,
                             const kerf_patch *patch)
{
    uint32_t piece = surface->kind == KERF_OF_TRIANGLE
                         ? kerf_slicer_start(&scratch->slicer, kerf_spanned(surface->planes))
                         : kerf_pieces_start(&scratch->pieces, surface->brush->solid, patch->side,
                                             &surface->sides[patch->side].box);
    if (patch != &surface->sides[patch->side]) {
        const kerf_plane *walls[4];
        kerf_patch_walls(surface, patch, walls);
        for (int i = 0; i < 4; i++) {
            piece = walls[i] ? kerf_pieces_trim(&scratch->pieces, piece, walls[i]) : piece;
        }
    }
    return piece;
}

void kerf_count_patch(kerf_patch_stats *stats, const kerf_tree_node *brush)
{
    stats->patches_classified++;
    if (kerf_brush_is_none(stats->first_classified) || brush->order < stats->first_order) {
        stats->first_classified = brush->id;
        stats->first_order = brush->order;
    }
}

static uint32_t classify(kerf_patch_scratch *scratch, const kerf_surface *surface, uint32_t list)
{
    const kerf_tree_node *brush = surface->brush;
    list = surface->is_sheet ? kerf_keep_uncut(&scratch->classifier, brush, list)
                             : kerf_keep_boundary(&scratch->classifier, brush, list);
    if (list != KERF_NONE && surface->kind == KERF_OF_TRIANGLE &&
        kerf_triangle_is_crossed(brush->solid->placement->model, surface->triangle)) {
        return surface->is_sheet
                   ? kerf_keep_off_model(&scratch->slicer, brush->solid->placement, list)
                   : kerf_keep_on_model(&scratch->slicer, brush->solid->placement,
                                        surface->triangle, list);
    }
    return list;
}

/* The classifier has gathered the brushes around the patch. */
static bool evaluate(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                     const kerf_surface *surface, kerf_patch *patch, kerf_outline **outline)
{
    kerf_classifier *classifier = &scratch->classifier;
    uint32_t touching = kerf_classifier_load(classifier, &patch->box);
    scratch->pieces.failed = false;
    uint32_t list =
        kerf_classifier_has_solid(classifier) ? start_pieces(scratch, surface, patch) : KERF_NONE;
    if (list != KERF_NONE) {
        kerf_classifier_use(classifier, kerf_pieces_divider(&scratch->pieces), &scratch->pieces,
                            scratch->pieces.face, brushes->moving);
        list = classify(scratch, surface, list);
    }
    patch->dependencies = classifier->dependencies;
    patch->independent_of =
        brushes->moving && !classifier->depends_on_moving ? brushes->moving->id.serial : 0;
    kerf_count_patch(&scratch->stats, surface->brush);
    scratch->stats.pairs_rejected += brushes->tree.brush_count - KERF_MAX(touching, 1);
    scratch->stats.pairs_clipped += classifier->clipped;
    if (scratch->pieces.failed || list == KERF_NONE) {
        *outline = NULL;
        return !scratch->pieces.failed;
    }
    *outline = kerf_outline_trace(&scratch->tracer, &scratch->pieces, list, scratch->pool);
    return *outline != NULL;
}

bool kerf_evaluate_patch(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                         kerf_patch_ref ref, bool prefetches)
{
    kerf_patch *patch = ref.patch;
    if (!patch->is_stale) {
        return true;
    }
    patch->is_stale = false;
    KERF_ASSERT(!patch->split);
    KERF_ASSERT(!patch->is_retired);
    kerf_outline *old = patch->outline, *outline;
    if (!kerf_classifier_gather(&scratch->classifier, brushes, &patch->box, false)) {
        return false;
    }
    for (uint32_t i = 0; i < scratch->classifier.found.count && prefetches; i++) {
        kerf_prefetch(((const kerf_tree_node *)scratch->classifier.found.items[i])->solid,
                      KERF_BOX_SOLID_BYTES);
    }
    if (!evaluate(scratch, brushes, ref.surface, patch, &outline)) {
        return false;
    }
    if (old && outline && kerf_outline_looks_like(old, outline)) {
        outline->stitching = old->stitching;
        old->stitching = NULL;
    } else if (old || outline) {
        patch->needs_writing = true;
    }
    if (!old != !outline) {
        atomic_fetch_add_explicit(&ref.surface->shown_count, old ? UINT32_MAX : 1,
                                  memory_order_relaxed);
    }
    kerf_outline_free(scratch->pool, old);
    patch->outline = outline;
    return true;
}

bool kerf_build_side(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                     kerf_surface *surface, kerf_patch *patch)
{
    kerf_pointer_array *small_brushes = &scratch->classifier.found;
    const kerf_plane *face = &surface->planes[patch->side];
    uint32_t tiles = small_brushes->count > 0 && !surface->is_never_tiled
                         ? kerf_patch_tile(scratch->pool, patch, face, small_brushes, 0)
                         : 1;
    scratch->stats.patches_made += tiles;
    surface->has_tiles |= tiles > 1;
    return tiles == 1 ? evaluate(scratch, brushes, surface, patch, &patch->outline) : tiles > 0;
}

bool kerf_build_surface(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                        kerf_new_brush *entry)
{
    kerf_tree_node *brush = entry->brush;
    KERF_ASSERT(!brush->surface);
    kerf_surface *surface = kerf_surface_create(scratch->pool, brush);
    if (surface && surface->kind == KERF_OF_MODEL) { /* its clusters are jobs of their own */
        scratch->stats.patches_made += surface->cluster_count;
        brush->surface = surface;
        brush->queued_at = KERF_NONE;
        entry->has_clusters = true;
        return true;
    }
    if (!surface || !kerf_classifier_gather(&scratch->classifier, brushes, &brush->box, false) ||
        !kerf_find_small_redundant(brushes, &brush->box, &scratch->classifier.found)) {
        return false;
    }
    kerf_keep_small(&scratch->classifier.found, brush);
    uint32_t shown = 0;
    for (kerf_patch *patch = surface->sides; patch < surface->sides + surface->side_count;
         patch++) {
        if (!kerf_build_side(scratch, brushes, surface, patch)) {
            return false;
        }
        shown += patch->outline != NULL;
        patch->needs_stitching = patch->needs_writing = patch->in_brush_job =
            patch->outline != NULL;
    }
    atomic_store_explicit(&surface->shown_count, shown, memory_order_relaxed);
    brush->surface = surface;
    brush->queued_at = KERF_NONE;
    surface->has_brush_job = shown > 0;
    entry->to_stitch = shown > 0 ? surface : NULL;
    entry->has_tiles = surface->has_tiles;
    return true;
}
