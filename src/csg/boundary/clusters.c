/* A triangle that no other brush's surface touches is wholly inside or outside each of them, and so
 * are all such triangles that are connected to it. So one point classifies them all.
 *
 * The test for touching is conservative, and depends on nothing but the triangle and the brush. A
 * triangle that is wrongly taken to be touched comes out whole all the same. */
#include "csg/boundary/clusters.h"

#include "base/bits.h"
#include "csg/boundary/touch.h"
#include "csg/model/winding.h"

/* The triangles that may show as sheets, in whole or in part. */
static uint64_t sheets_of(const kerf_brushes *brushes, const kerf_tree_node *brush,
                          const kerf_model_cluster *own)
{
    const uint64_t sheets = own->sheet | own->stray;
    return sheets && !brushes->is_all_solid && kerf_is_source(brush) ? sheets : 0;
}

/* ---- Whole triangles ---- */

/* `user` is the plane of a triangle that the brush's surface does not touch. */
static uint32_t divide_untouched(void *user, const kerf_solid *solid, uint32_t flush_side,
                                 uint32_t pieces, uint32_t *inside, uint32_t *outside)
{
    (void)flush_side;
    const kerf_spanned_plane *triangle = user;
    bool is_inside = solid != NULL;
    for (uint32_t i = 0; is_inside && i < solid->side_count; i++) {
        is_inside = kerf_fine_side(&triangle->points[0], &solid->planes[i]) < 0;
    }
    is_inside =
        is_inside && (!solid->placement || kerf_winding_beside(solid->placement, triangle, 1) > 0);
    return kerf_put_single(is_inside, pieces, inside, outside);
}

static bool shows_whole(kerf_classifier *classifier, const kerf_tree_node *brush,
                        const kerf_placed_cluster *placed, uint32_t index, bool is_sheet)
{
    kerf_spanned_plane plane;
    kerf_place_plane(placed->placement, placed->first + index, &plane);
    kerf_classifier_use(classifier, divide_untouched, &plane, NULL, NULL);
    kerf_classifier_load(classifier, &placed->boxes[index]);
    return kerf_classifier_has_solid(classifier) &&
           (is_sheet ? kerf_keep_uncut(classifier, brush, 0)
                     : kerf_keep_boundary(classifier, brush, 0)) != KERF_NONE;
}

/* Returns those of some untouched triangles that show. It floods through shared points. */
static uint64_t classify_whole(kerf_classifier *classifier, const kerf_tree_node *brush,
                               const kerf_placed_cluster *placed, uint64_t left, bool is_sheet)
{
    uint64_t shown = 0;
    while (left) {
        const uint32_t seed = kerf_lowest_bit(left);
        uint64_t component = (uint64_t)1 << seed;
        for (uint64_t open = component; open && component != left;) {
            const uint8_t *points = placed->triangles[kerf_lowest_bit(open)].local_points;
            const uint64_t around =
                placed->users[points[0]] | placed->users[points[1]] | placed->users[points[2]];
            open = (open & (open - 1)) | (around & left & ~component);
            component |= open;
        }
        shown |= shows_whole(classifier, brush, placed, seed, is_sheet) ? component : 0;
        left &= ~component;
    }
    return shown;
}

/* ---- Triangles that may be cut ---- */

static bool add_surface(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                        kerf_patch_ref ref, const kerf_placed_cluster *placed, uint32_t index,
                        bool is_sheet)
{
    kerf_cluster *cluster = kerf_cluster_of_patch(ref.patch);
    const uint32_t triangle = placed->first + index;
    kerf_surface *surface = kerf_triangle_surface_create(scratch->pool, ref.surface->brush,
                                                         triangle, &placed->boxes[index]);
    if (!surface) {
        return false;
    }
    /* One that is only pinned must come out as it would whole. */
    surface->is_never_tiled = !(cluster->touched & kerf_triangle_bit(triangle)) &&
                              !kerf_triangle_is_crossed(placed->placement->model, triangle);
    surface->is_sheet = is_sheet;
    surface->is_new = true;
    surface->next = cluster->surfaces;
    cluster->surfaces = surface;
    if (!kerf_build_side(scratch, brushes, surface, surface->sides)) {
        return false;
    }
    surface->sides->needs_writing = surface->sides->outline != NULL;
    atomic_store_explicit(&surface->shown_count, surface->sides->needs_writing,
                          memory_order_relaxed);
    return true;
}

/* ---- The cluster ---- */

/* Those of some triangles that the edits may have changed. `box` gets a box around them. */
static uint64_t select_stale(const kerf_cluster *cluster, const kerf_placed_cluster *placed,
                             uint64_t triangles, kerf_box *box)
{
    uint64_t stale = 0;
    *box = kerf_box_empty();
    for (; triangles; triangles &= triangles - 1) {
        const uint32_t i = kerf_lowest_bit(triangles);
        if (kerf_box_overlaps(&placed->boxes[i], &cluster->stale_box)) {
            kerf_box_add(box, &placed->boxes[i]);
            stale |= (uint64_t)1 << i;
        }
    }
    return stale;
}

static uint64_t find_touched(const kerf_classifier *classifier, const kerf_tree_node *brush,
                             const kerf_placed_cluster *placed, uint64_t triangles)
{
    uint64_t touched = 0;
    for (uint32_t i = 0; i < classifier->found.count && touched != triangles; i++) {
        const kerf_tree_node *other = classifier->found.items[i];
        touched |=
            other == brush ? 0 : kerf_find_touched(placed, triangles & ~touched, other->solid);
    }
    return touched;
}

uint32_t kerf_sort_out_cluster(kerf_patch_scratch *scratch, const kerf_brushes *brushes,
                               kerf_patch_ref ref)
{
    kerf_cluster *cluster = kerf_cluster_of_patch(ref.patch);
    if (!cluster->patch.is_stale) {
        return 0;
    }
    const kerf_tree_node *brush = ref.surface->brush;
    const kerf_placement *placement = brush->solid->placement;
    const kerf_model_cluster *own = kerf_cluster_of(placement->model, cluster->first_triangle);
    const uint64_t solids = own->crossed | (own->solid_behind & ~own->solid_in_front);
    const uint64_t sheets = sheets_of(brushes, brush, own);
    const uint64_t candidates =
        (solids | sheets) & (cluster->may_be_freed ? UINT64_MAX : ~cluster->touched);
    kerf_placed_cluster placed;
    kerf_box box;
    kerf_place_cluster(&placed, placement, cluster->first_triangle, candidates);
    const uint64_t stale = select_stale(cluster, &placed, candidates, &box);
    cluster->patch.is_stale = cluster->may_be_freed = false;
    cluster->stale_box = kerf_box_empty();
    if (!stale || !kerf_classifier_gather(&scratch->classifier, brushes, &box, false)) {
        return stale ? KERF_NONE : 0;
    }
    const uint64_t touched = find_touched(&scratch->classifier, brush, &placed, stale);
    const uint64_t separate = stale & (touched | own->crossed | cluster->pinned);
    /* A surface is made again if it may now be tiled, or no longer. */
    const uint64_t obsolete =
        cluster->separate & stale & (cluster->touched ^ touched) & ~own->crossed;
    const uint64_t added = separate & (~cluster->separate | obsolete), whole = stale & ~separate;
    for (kerf_surface *it = obsolete ? cluster->surfaces : NULL; it; it = it->next) {
        it->is_obsolete |= (obsolete & kerf_triangle_bit(it->triangle)) != 0;
    }
    const uint64_t shown =
        (cluster->shown & ~stale) |
        classify_whole(&scratch->classifier, brush, &placed, whole & solids, false) |
        classify_whole(&scratch->classifier, brush, &placed, whole & sheets, true);
    cluster->patch.needs_writing |= shown != cluster->shown;
    cluster->written = shown & ~cluster->shown ? 0 : cluster->written;
    cluster->shown = shown;
    cluster->touched = (cluster->touched & ~stale) | touched;
    cluster->separate = (cluster->separate & ~stale) | separate;
    kerf_count_patch(&scratch->stats, brush);
    kerf_keep_small(&scratch->classifier.found, brush);
    for (int is_sheet = 0; is_sheet < 2; is_sheet++) { /* a stray triangle can be both */
        for (uint64_t left = added & (is_sheet ? sheets : solids); left; left &= left - 1) {
            if (!add_surface(scratch, brushes, ref, &placed, kerf_lowest_bit(left), is_sheet)) {
                return KERF_NONE;
            }
        }
    }
    return 1 + kerf_count_bits(added);
}
