/* The region that a source owns is the source less all that later brushes remove or take over. Its
 * faces are found just as those of the whole solid are: each face of each brush is classified, with
 * conditions for that region.
 *
 * Where the source is the only one in the box, the region is the solid. If the mesh is up to date
 * there, the outlines of its patches are then the answer, and a pile of hidden cutters costs
 * little. Either way gives each face the same shape. */
#include "csg/volume/owned_faces.h"

#include "csg/boundary/clusters.h"
#include "csg/volume/divide.h"

/* What holds for one brush, during one slice. */
typedef struct brush_search {
    kerf_face_search *search;
    kerf_work_budget *budget;
    bool has_cache, has_conditions;
    const kerf_plane *plane; /* the splitter's copy of the present face's, once that is needed */
} brush_search;

/* ---- Polygons ---- */

/* The planes are copied, since those of pieces and of outlines do not last. */
static kerf_polygon *start_polygon(brush_search *b, const kerf_face *face, uint32_t count)
{
    kerf_splitter *s = b->search->splitter;
    b->plane = b->plane ? b->plane : kerf_splitter_copy(s, face->plane);
    return kerf_polygon_create(s, b->plane, b->search->set, count);
}

static void add_corner(kerf_splitter *s, kerf_polygon *polygon, const kerf_point *point,
                       const kerf_plane *leaving)
{
    KERF_ASSERT(polygon->count < polygon->capacity);
    polygon->corners[polygon->count++] =
        (kerf_polygon_corner){*point, kerf_splitter_copy(s, leaving), 0};
}

static void end_polygon(const kerf_face_search *search, kerf_polygon *polygon)
{
    if (search->splitter->failed) {
        return;
    }
    KERF_ASSERT(polygon);
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0, last = polygon->count - 1; i < polygon->count; last = i++) {
        kerf_point *point = &polygon->corners[i].point;
        point->planes[0] = polygon->plane;
        point->planes[1] = polygon->corners[last].leaving;
        point->planes[2] = polygon->corners[i].leaving;
        kerf_box_add_point(&box, point->at, point->integer_axes);
    }
    for (int i = 0; i < 6; i++) {
        if (kerf_box_may_reach_wall(&box, &search->box, i)) {
            polygon = kerf_polygon_clip(search->splitter, polygon, &search->walls[i]);
        }
    }
    kerf_bsp_add(search->splitter, polygon);
}

/* A vertex between two edges of one plane is only a trace of a neighbour's corner. */
static void add_piece(brush_search *b, const kerf_face *face, uint32_t piece)
{
    const kerf_pieces *p = &b->search->scratch->pieces;
    const kerf_piece_edge *edges = p->edges.items;
    const uint32_t first = p->pieces.items[piece].edge;
    uint32_t count = 0, edge = first;
    do {
        count++;
    } while ((edge = edges[edge].next) != first);
    kerf_polygon *polygon = start_polygon(b, face, count);
    for (uint32_t i = 0; polygon && i < count; i++, edge = edges[edge].next) {
        const kerf_piece_edge *next = &edges[edges[edge].next];
        if (next->plane != edges[edge].plane) {
            add_corner(b->search->splitter, polygon, &p->vertices.items[next->from].point,
                       next->plane);
        }
    }
    end_polygon(b->search, polygon);
}

static void add_outline(brush_search *b, const kerf_face *face, const kerf_outline *outline)
{
    kerf_polygon *polygon = start_polygon(b, face, outline->corner_count);
    for (uint32_t i = 0; polygon && i < outline->corner_count; i++) {
        kerf_point point;
        kerf_outline_point(outline, face->plane, i, &point);
        add_corner(b->search->splitter, polygon, &point, kerf_outline_edge(outline, i).plane);
    }
    end_polygon(b->search, polygon);
}

/* ---- One face ---- */

static void classify_face(brush_search *b, const kerf_face *face)
{
    const kerf_face_search *search = b->search;
    kerf_patch_scratch *scratch = search->scratch;
    if (!b->has_conditions) {
        kerf_require_owned_boundary(&scratch->classifier, search->source, face->brush);
        b->has_conditions = true;
    }
    for (uint32_t piece = kerf_classify_in_box(scratch, face, &search->box, search->walls);
         piece != KERF_NONE && !scratch->pieces.failed;
         piece = scratch->pieces.pieces.items[piece].next) {
        add_piece(b, face, piece);
    }
    search->splitter->failed |= scratch->pieces.failed;
}

/* Whether every outline of a patch in the box is up to date and convex. If `face` is not NULL, they
 * are added too. */
static bool read_patch(brush_search *b, const kerf_patch *patch, const kerf_face *face)
{
    if (!patch->is_split) {
        if (face && patch->outline) {
            add_outline(b, face, patch->outline);
        }
        return !(patch->flags & KERF_IS_STALE) && (!patch->outline || patch->outline->is_convex);
    }
    bool is_usable = true;
    for (int i = 0; i < 2 && is_usable; i++) {
        const kerf_tile *half = &patch->split->halves[i];
        is_usable =
            !kerf_box_overlaps(&half->box, &b->search->box) || read_patch(b, &half->patch, face);
    }
    return is_usable;
}

static void add_face(brush_search *b, const kerf_face *face, const kerf_patch *cached)
{
    b->plane = NULL;
    if (!kerf_box_overlaps(&face->box, &b->search->box)) {
        return;
    }
    if (cached && read_patch(b, cached, NULL)) {
        read_patch(b, cached, face);
    } else {
        classify_face(b, face);
    }
    kerf_spend(b->budget, 1);
}

/* ---- One brush. Each returns whether it is done ---- */

static bool should_stop(const brush_search *b)
{
    return b->search->splitter->failed || kerf_is_spent(b->budget);
}

static bool add_sides(brush_search *b, const kerf_tree_node *brush)
{
    const kerf_solid *solid = brush->solid;
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    kerf_solid_corner corners[8];
    const kerf_skeleton skeleton = kerf_solid_skeleton(solid, corners);
    const kerf_patch *patches = b->has_cache ? kerf_surface_patches(brush->surface) : NULL;
    uint32_t *next = &b->search->face;
    while (*next < solid->face_count && !should_stop(b)) {
        const uint32_t i = (*next)++;
        const bool is_hidden =
            patches && !patches[i].outline && !(patches[i].flags & KERF_IS_STALE);
        if (tree && !kerf_box_overlaps(&tree->boxes[i / KERF_BLOCK_SIZE], &b->search->box)) {
            *next = (i / KERF_BLOCK_SIZE + 1) * KERF_BLOCK_SIZE;
        } else if (!is_hidden && skeleton.faces[i].count > 0) {
            const kerf_face face = {brush, kerf_solid_plane(solid, i), &skeleton, i,
                                    .box = kerf_face_box(solid, &skeleton, i)};
            add_face(b, &face, patches ? &patches[i] : NULL);
        }
    }
    return *next >= solid->face_count;
}

static bool add_triangles(brush_search *b, const kerf_tree_node *brush)
{
    const kerf_placement *placement = brush->solid->placement;
    const kerf_box box = kerf_box_to_model(placement, &b->search->box);
    kerf_model_search search;
    kerf_search_start(&search, placement->model, &box, KERF_TRIANGLE_LEVEL);
    uint32_t i;
    while ((i = kerf_search_next(&search)) != KERF_NONE && !should_stop(b)) {
        if (i >= b->search->face &&
            kerf_solids_in(kerf_cluster_of(placement->model, i)) & kerf_triangle_bit(i)) {
            kerf_derived_plane plane;
            kerf_place_plane(placement, i, &plane);
            const kerf_box own = kerf_triangle_box(placement->model, i);
            add_face(b,
                     &(kerf_face){brush, &plane.plane, .index = i,
                                  .box = kerf_box_to_world(placement, &own)},
                     NULL);
            b->search->face = i + 1;
        }
    }
    return i == KERF_NONE;
}

static bool add_brush(kerf_face_search *search, bool has_cache, kerf_work_budget *budget)
{
    const kerf_tree_node *brush = search->brush;
    brush_search b = {search, budget, has_cache && brush->surface, .plane = NULL};
    if (!search->set) {
        const bool is_behind = kerf_owns_behind(search->source, brush);
        search->set = kerf_splitter_take(search->splitter, sizeof *search->set);
        if (!search->set) {
            return false;
        }
        *search->set = (kerf_face_set){
            brush->box, {is_behind ? KERF_SOLID : KERF_EMPTY, is_behind ? KERF_EMPTY : KERF_SOLID}};
    }
    /* A convex source's own sides already bound the piece that is to be split. */
    return brush->is_model ? add_triangles(&b, brush)
                           : brush == search->source || add_sides(&b, brush);
}

/* ---- The whole ---- */

/* Brushes that only touch the box have no say in it. */
static kerf_box inner_box(const kerf_box *box)
{
    const bool is_thick =
        kerf_box_extent(box, 0) > 1 && kerf_box_extent(box, 1) > 1 && kerf_box_extent(box, 2) > 1;
    return kerf_box_grown(*box, is_thick ? -1 : 0);
}

/* Gathers the source, and those later brushes that may share volume with the piece. Returns how
 * many sources the box has, or 0 if the source is not among them or memory ran out. */
static uint32_t gather(const kerf_face_search *search, uint32_t piece)
{
    const kerf_brushes *brushes = search->boundary->brushes;
    kerf_classifier *classifier = &search->scratch->classifier;
    kerf_pointer_array *found = &classifier->found;
    const kerf_box inner = inner_box(&search->box);
    const kerf_sought sought = {&inner, true, kerf_oriented_of(search->source)};
    bool ok = kerf_find_active(brushes, KERF_LATEST, &sought, found), has_source = false;
    uint32_t sources = 0, kept = 0;
    for (uint32_t i = 0; ok && i < found->count; i++) {
        const kerf_tree_node *brush = found->items[kept] = found->items[i];
        sources += kerf_is_source(brush);
        has_source |= brush == search->source;
        kept += brush == search->source ||
                (brush->order > search->source->order &&
                 (kerf_solid_tree(brush->solid) ||
                  !kerf_is_plainly_apart(&search->splitter->pieces.items[piece], brush->solid)));
    }
    found->count = kept;
    classifier->moving = NULL;
    ok = ok && kerf_classifier_sort(classifier, &brushes->tree, KERF_LATEST);
    search->splitter->failed |= !ok;
    return ok && has_source ? sources : 0;
}

/* The classifier has gathered the brushes. */
static bool is_owned(const kerf_face_search *search, uint32_t piece)
{
    kerf_classifier *classifier = &search->scratch->classifier;
    const kerf_placement *placement = search->source->solid->placement;
    kerf_probe probe = kerf_probe_of(&search->splitter->pieces.items[piece]);
    if (placement && kerf_winding_at(placement, &probe) <= 0) {
        return false;
    }
    const kerf_box box = kerf_box_around(probe.points->at, 0);
    kerf_require_owned(classifier, search->source);
    kerf_classifier_use(classifier, kerf_divide_probe, &probe);
    return kerf_keep_in(classifier, &box, 0) != KERF_NONE;
}

void kerf_find_owned_faces(kerf_face_search *search, kerf_work_budget *budget)
{
    const kerf_classifier *classifier = &search->scratch->classifier;
    const uint32_t sources = gather(search, search->whole);
    const bool has_cache = sources == 1 && !search->source->is_loose &&
                           kerf_is_cache_valid_in(search->boundary, &search->box);
    for (uint32_t i = 0; sources > 0 && i < classifier->neighbours.count; i++) {
        const kerf_tree_node *brush = kerf_neighbour(classifier, i);
        if (brush->order < search->brush->order || !brush->solid ||
            !kerf_boxes_share_volume(&brush->box, &search->box)) {
            continue;
        }
        if (brush != search->brush) {
            search->brush = brush;
            search->face = 0;
            search->set = NULL;
        }
        if (!add_brush(search, has_cache, budget)) {
            return;
        }
    }
    search->brush = NULL;
    search->is_owned =
        sources > 0 && search->splitter->polygons.count == 0 && is_owned(search, search->whole);
}

bool kerf_is_piece_owned(const kerf_face_search *search, uint32_t piece)
{
    return gather(search, piece) > 0 && is_owned(search, piece);
}
