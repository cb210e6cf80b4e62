/* A cell is halved along its longest axis on which the brushes that are shorter than it have too
 * many faces between them. So a cut makes Kerf work out again only about as much as it adds, and a
 * long hole is not chopped into lengths. Only brushes that come after the source count, and not
 * those convex ones that intersect, since they leave a piece convex. A model, or a brush with very
 * many sides, counts as the parts of its hierarchy.
 *
 * Redundant cutters count too, since whether one is known to be so depends on the edits. */
#include "csg/volume/halving.h"

#include "csg/model/hierarchy.h"

enum { MOST_FACES = 160 };

typedef struct face_tally {
    kerf_splitter *splitter;
    const kerf_tree_node *source;
    const kerf_box *box;
    int longest;
    uint32_t faces[3]; /* of what is shorter than the cell along each axis */
    bool has_whole;
    uint32_t whole; /* the piece that the cell and the source have in common, or KERF_NONE */
} face_tally;

static bool is_settled(const face_tally *c)
{
    return c->faces[c->longest] > MOST_FACES;
}

static void count_box(face_tally *c, const kerf_box *box, uint32_t faces)
{
    for (int k = 0; k < 3 && kerf_boxes_share_volume(box, c->box); k++) {
        c->faces[k] += kerf_box_extent(box, k) < kerf_box_extent(c->box, k) ? faces : 0;
    }
}

static void count_clusters(face_tally *c, const kerf_placement *placement)
{
    const kerf_model *model = placement->model;
    const kerf_box box = kerf_box_to_model(placement, c->box);
    kerf_model_search search;
    kerf_search_start(&search, model, &box, KERF_CLUSTER_LEVEL);
    for (uint32_t i; !is_settled(c) && (i = kerf_search_next(&search)) != KERF_NONE;) {
        const kerf_box own = kerf_model_box(model, KERF_CLUSTER_LEVEL, i);
        const kerf_box placed = kerf_box_to_world(placement, &own);
        const uint32_t triangles = model->triangles.count - i * KERF_CLUSTER_SIZE;
        count_box(c, &placed, KERF_MIN(triangles, KERF_CLUSTER_SIZE) / 2);
    }
}

/* Where oriented boxes come into it, the index may or may not list a brush that only comes near. So
 * the test must then be exact. */
static bool really_meets(face_tally *c, const kerf_tree_node *brush)
{
    bool is_shorter = false;
    for (int k = 0; k < 3; k++) {
        is_shorter |= kerf_box_extent(&brush->box, k) < kerf_box_extent(c->box, k);
    }
    kerf_splitter *s = c->splitter;
    if (!is_shorter && brush->solid->face_count <= MOST_FACES && !brush->is_model) {
        return false;
    }
    if (!c->has_whole) {
        c->whole = kerf_splitter_start_convex(s, c->box, c->source->solid);
        c->has_whole = true;
    }
    return c->whole != KERF_NONE &&
           !kerf_is_plainly_apart(&s->pieces.items[c->whole], brush->solid) &&
           kerf_splitter_load(s, c->whole) && kerf_splitter_cut_to(s, brush->solid);
}

static bool count_brush(void *user, void *item)
{
    face_tally *c = user;
    const kerf_tree_node *brush = item;
    const kerf_solid *solid = brush->solid;
    if (!(brush->views & KERF_LATEST) || brush->order <= c->source->order ||
        (brush->op == KERF_INTERSECT && !brush->is_model && !kerf_tree_is_negative(brush, NULL)) ||
        ((brush->is_loose || c->source->is_loose) && !really_meets(c, brush))) {
        return !c->splitter->failed;
    }
    if (brush->is_model) {
        count_clusters(c, solid->placement);
    } else if (solid->face_count <= MOST_FACES) {
        count_box(c, &brush->box, solid->face_count);
    } else {
        const kerf_plane_tree *tree = kerf_solid_tree(solid);
        for (uint32_t i = 0; i < tree->block_count && !is_settled(c); i++) {
            count_box(c, &tree->boxes[i], KERF_BLOCK_SIZE / 2);
        }
    }
    return !is_settled(c);
}

bool kerf_choose_halving(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                         const kerf_tree_node *source, const kerf_box *box, int *axis)
{
    face_tally c = {&scratch->splitter, source, box, kerf_box_longest_axis(box),
                    .has_whole = false};
    const kerf_sought sought = {box, source->is_loose, kerf_oriented_of(source)};
    scratch->splitter.failed = false;
    if (source->is_model) {
        count_clusters(&c, source->solid->placement);
    }
    if (kerf_index_visit_all(&brushes->index, &sought, count_brush, &c)) {
        kerf_index_visit_all(&brushes->redundant, &sought, count_brush, &c);
    }
    *axis = is_settled(&c) ? c.longest : -1;
    for (int k = 0; k < 3 && !is_settled(&c); k++) {
        const bool is_longer = *axis < 0 || kerf_box_extent(box, k) > kerf_box_extent(box, *axis);
        *axis = c.faces[k] > MOST_FACES && is_longer ? k : *axis;
    }
    return !scratch->splitter.failed;
}
