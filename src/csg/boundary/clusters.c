/* A triangle that no other brush's surface touches is wholly inside or outside each of them, and so
 * are all such triangles that are connected to it. So one point classifies them all.
 *
 * The test for touching is conservative, and depends on nothing but the triangle and the brush. A
 * triangle that is wrongly taken to be touched comes out whole all the same. */
#include "csg/boundary/clusters.h"

#include "base/bits.h"
#include "csg/boundary/retire.h"
#include "csg/boundary/touch.h"
#include "csg/model/winding.h"

uint64_t kerf_sheets_in(const kerf_brushes *brushes, const kerf_tree_node *brush,
                        const kerf_model_cluster *own)
{
    const uint64_t sheets = own->sheet | own->stray;
    return sheets && !brushes->is_all_solid && kerf_is_source(brush) ? sheets : 0;
}

/* ---- Whole triangles ---- */

/* `user` is the plane of a triangle that the brush's surface does not touch. */
static uint32_t divide_untouched(void *user, const kerf_solid *solid, uint32_t flush_face,
                                 uint32_t pieces, uint32_t *inside, uint32_t *outside)
{
    (void)flush_face;
    const kerf_derived_plane *triangle = user;
    const kerf_plane_tree *tree = solid ? kerf_solid_tree(solid) : NULL;
    bool is_inside = solid != NULL;
    if (tree) {
        kerf_fine_meeting corner;
        kerf_meet_at(&corner, triangle->lattice, &triangle->points[0]);
        is_inside = kerf_find_separating(tree, kerf_choose_simd(true), &corner.point) == KERF_NONE;
    }
    for (uint32_t i = 0; is_inside && !tree && i < solid->face_count; i++) {
        is_inside =
            kerf_fine_side(triangle->lattice, &triangle->points[0], kerf_solid_plane(solid, i)) < 0;
    }
    is_inside =
        is_inside && (!solid->placement || kerf_winding_beside(solid->placement, triangle, 1) > 0);
    return kerf_put_single(is_inside, pieces, inside, outside);
}

static bool shows_whole(kerf_classifier *classifier, const kerf_placed_cluster *placed,
                        uint32_t index)
{
    kerf_derived_plane plane;
    kerf_place_plane(placed->placement, placed->first + index, &plane);
    kerf_classifier_use(classifier, divide_untouched, &plane);
    return kerf_keep_in(classifier, &placed->boxes[index], 0) != KERF_NONE;
}

/* Returns those of some untouched triangles that show. It floods through shared points. */
static uint64_t classify_whole(kerf_classifier *classifier, const kerf_placed_cluster *placed,
                               uint64_t left)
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
        shown |= shows_whole(classifier, placed, seed) ? component : 0;
        left &= ~component;
    }
    return shown;
}

/* ---- Triangles that may be cut ---- */

static bool add_surface(kerf_patch_scratch *scratch, const kerf_tree_node *brush,
                        kerf_cluster *cluster, const kerf_placed_cluster *placed, uint32_t index,
                        bool is_sheet)
{
    const uint32_t triangle = placed->first + index;
    kerf_surface *surface =
        kerf_triangle_surface_create(&scratch->shard->pool, brush, triangle, &placed->boxes[index]);
    if (!surface) {
        return false;
    }
    kerf_cut_triangle *cut = kerf_triangle_of(surface);
    /* One that is only pinned must come out as it would whole. */
    cut->is_never_tiled = !(cluster->touched & kerf_triangle_bit(triangle)) &&
                          !kerf_triangle_is_crossed(placed->placement->model, triangle);
    cut->is_sheet = is_sheet;
    cut->is_new = true;
    cut->next = cluster->surfaces;
    cluster->surfaces = surface;
    scratch->shard->patch_count++;
    return kerf_evaluate_triangle(scratch, surface);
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

/* The stale triangles of a cluster that are to show whole or not at all, and to get a surface. */
typedef struct sorting {
    uint64_t stale, whole, added;
} sorting;

static sorting sort_stale(const kerf_classifier *classifier, const kerf_tree_node *brush,
                          kerf_cluster *cluster, const kerf_placed_cluster *placed, uint64_t stale)
{
    const uint64_t crossed = kerf_cluster_of(placed->placement->model, placed->first)->crossed;
    const uint64_t touched = find_touched(classifier, brush, placed, stale);
    const uint64_t separate = stale & (touched | crossed | cluster->pinned);
    /* A surface is made again if it may now be tiled, or no longer. */
    const uint64_t obsolete = cluster->separate & stale & (cluster->touched ^ touched) & ~crossed;
    const sorting s = {stale, stale & ~separate, separate & (~cluster->separate | obsolete)};
    for (kerf_surface *it = obsolete ? cluster->surfaces : NULL; it;
         it = kerf_triangle_of(it)->next) {
        kerf_triangle_of(it)->is_obsolete |=
            (obsolete & kerf_triangle_bit(kerf_triangle_of(it)->triangle)) != 0;
    }
    cluster->touched = (cluster->touched & ~stale) | touched;
    cluster->separate = (cluster->separate & ~stale) | separate;
    return s;
}

uint32_t kerf_sort_out_cluster(kerf_patch_scratch *scratch, const kerf_job *job)
{
    kerf_cluster *cluster = &kerf_surface_clusters(job->surface)[job->index];
    const kerf_brushes *brushes = scratch->brushes;
    const kerf_tree_node *brush = job->surface->brush;
    const kerf_placement *placement = brush->solid->placement;
    const kerf_model_cluster *own = kerf_cluster_of(placement->model, cluster->first_triangle);
    /* Solids, and then sheets. A stray triangle can be both. */
    const uint64_t kinds[2] = {kerf_solids_in(own), kerf_sheets_in(brushes, brush, own)};
    const uint64_t candidates =
        (kinds[0] | kinds[1]) & (cluster->may_be_freed ? UINT64_MAX : ~cluster->touched);
    kerf_classifier *classifier = &scratch->classifier;
    kerf_placed_cluster placed;
    kerf_box box;
    kerf_place_cluster(&placed, placement, cluster->first_triangle, candidates);
    const uint64_t stale = select_stale(cluster, &placed, candidates, &box);
    cluster->is_stale = cluster->may_be_freed = false;
    cluster->stale_box = kerf_box_empty();
    if (!stale ||
        !kerf_classifier_gather(classifier, brushes, KERF_SNAPSHOT, &(kerf_sought){.box = &box})) {
        return stale ? KERF_NONE : 1;
    }
    const sorting s = sort_stale(classifier, brush, cluster, &placed, stale);
    bool ok =
        !s.added || kerf_list_small(&scratch->tiler, brushes, brush, &box, &classifier->found);
    uint64_t shown = cluster->shown & ~stale;
    for (int is_sheet = 0; is_sheet < 2; is_sheet++) {
        if ((s.whole | s.added) & kinds[is_sheet]) {
            (is_sheet ? kerf_require_uncut : kerf_require_boundary)(classifier, brush);
            shown |= classify_whole(classifier, &placed, s.whole & kinds[is_sheet]);
        }
        for (uint64_t left = s.added & kinds[is_sheet]; left && ok; left &= left - 1) {
            ok = add_surface(scratch, brush, cluster, &placed, kerf_lowest_bit(left), is_sheet);
        }
    }
    cluster->needs_writing |= shown != cluster->shown;
    cluster->written = shown & ~cluster->shown ? 0 : cluster->written;
    cluster->shown = shown;
    kerf_count_classified(&scratch->stats, brush);
    return ok ? 1 + kerf_count_bits(s.added) : KERF_NONE;
}

/* ---- Afterwards, on one thread ---- */

/* A triangle's tiles put corners on its neighbours' edges, so those need outlines too. */
void kerf_pin_neighbours(kerf_patch_cache *cache, const kerf_surface *tiled)
{
    const kerf_cut_triangle *cut = kerf_triangle_of(tiled);
    kerf_surface *surface = tiled->brush->surface;
    const kerf_model *model = tiled->brush->solid->placement->model;
    const uint32_t *own = model->triangles.items[cut->triangle].points;
    const kerf_box box = kerf_triangle_box(model, cut->triangle);
    kerf_model_search search;
    kerf_search_start(&search, model, &box, KERF_TRIANGLE_LEVEL);
    for (uint32_t other; (other = kerf_search_next(&search)) != KERF_NONE;) {
        const uint32_t *points = model->triangles.items[other].points;
        kerf_cluster *cluster = &kerf_surface_clusters(surface)[other / KERF_CLUSTER_SIZE];
        int shared = 0;
        for (int i = 0; i < 9; i++) {
            shared += own[i / 3] == points[i % 3];
        }
        if (shared >= 2 && other != cut->triangle &&
            !(cluster->pinned & kerf_triangle_bit(other))) {
            cluster->pinned |= kerf_triangle_bit(other);
            kerf_queue_cluster(cache, surface, other / KERF_CLUSTER_SIZE, &cut->box);
        }
    }
}

void kerf_settle_cluster(kerf_patch_cache *cache, const kerf_job *job)
{
    kerf_cluster *cluster = &kerf_surface_clusters(job->surface)[job->index];
    bool has_changed = cluster->needs_writing;
    for (kerf_surface **link = &cluster->surfaces, *own; (own = *link) != NULL;) {
        kerf_cut_triangle *cut = kerf_triangle_of(own);
        kerf_patch *patch = kerf_surface_patches(own);
        if (cut->is_obsolete) {
            *link = cut->next;
            kerf_retire_surface(cache, own);
            continue;
        }
        if (cut->is_new && patch->is_split) {
            kerf_queue_tiles(cache, (kerf_patch_ref){own, patch, 0});
            kerf_pin_neighbours(cache, own);
        }
        has_changed |= cut->is_new;
        cut->is_new = false;
        link = &cut->next;
    }
    if (has_changed) {
        kerf_queue_stitch_job(cache, *job);
    }
}
