/* A cutter's debris is the volume that is solid without the cutter and empty with it. So each
 * earlier source near the cutter is classified twice, first with the cutter excluded from the tree
 * and then with it included. A cutter with no debris is redundant. */
#include "csg/volume/debris.h"

#include "csg/boundary/surface.h"
#include "csg/shapes/snap.h"

/* The test for a redundant cutter gives up at these. */
enum { MOST_FACES = 256, MOST_PIECES = 256 };

enum { PIECES_IN_STEP = 128, MOST_HALVINGS = 24 };

/* Leaves out of the neighbours each node that is excluded, or is within one that is. `but` does not
 * count as excluded. */
static void leave_out_excluded(kerf_keyed_array *neighbours, const kerf_tree_node *but)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < neighbours->count; i++) {
        const kerf_tree_node *node = neighbours->items[i].pointer;
        while (node && (!node->is_excluded || node == but)) {
            node = node->parent;
        }
        neighbours->items[kept] = neighbours->items[i];
        kept += node == NULL;
    }
    neighbours->count = kept;
}

/* Finds the debris that comes from one source, as a list in the splitter. False: out of memory. */
static bool split_debris(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                         const kerf_tree_node *cutter, const kerf_tree_node *source,
                         const kerf_box *box, bool with_redundant, uint32_t *pieces)
{
    bool is_plain = cutter->solid && cutter->op == KERF_SUBTRACT;
    *pieces = kerf_splitter_start(&scratch->splitter, box, source->solid);
    if (is_plain) {
        uint32_t within = KERF_NONE;
        kerf_splitter_divide(&scratch->splitter, cutter->solid, KERF_NONE, *pieces, &within, NULL);
        *pieces = within;
    }
    /* What is the source's without the cutter, and then of that what is not solid with it. */
    for (int with = 0; with < 2 && *pieces != KERF_NONE; with++) {
        kerf_classifier *classifier = &scratch->classifier;
        if (!(with_redundant ? kerf_find_brushes : kerf_find_active)(
                brushes, KERF_LATEST, &(kerf_sought){.box = box}, &classifier->found) ||
            !kerf_classifier_sort(classifier, &brushes->tree, KERF_LATEST)) {
            return false;
        }
        leave_out_excluded(&classifier->neighbours, with ? cutter : NULL);
        if (with) {
            kerf_require_fill(classifier, &brushes->tree.root, false);
        } else {
            kerf_require_owned(classifier, source);
        }
        *pieces = kerf_keep_volume(scratch, box, *pieces);
    }
    return !scratch->splitter.failed;
}

kerf_box kerf_box_of_debris(const kerf_tree_node *cutter)
{
    kerf_box box = kerf_box_of_influence(cutter);
    for (const kerf_tree_node *node = cutter; node; node = kerf_tree_after(node, cutter)) {
        kerf_box_add(&box, &node->box);
    }
    return box;
}

/* The cutter is excluded. If `records` is NULL, this only says whether there would be any debris
 * once the redundant cutters had gone too. */
static bool find_debris(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                        const kerf_tree_node *cutter, kerf_fragment_record **records, bool *has_any)
{
    KERF_ASSERT(cutter->is_excluded);
    kerf_box box = kerf_box_of_debris(cutter);
    bool ok = kerf_find_latest(brushes, &box, &scratch->found);
    *has_any = false;
    for (uint32_t i = 0; i < scratch->found.count && ok && (records || !*has_any); i++) {
        const kerf_tree_node *source = scratch->found.items[i];
        uint32_t pieces = KERF_NONE;
        if (source->order < cutter->order && kerf_is_source(source)) {
            ok = split_debris(scratch, brushes, cutter, source, &box, records != NULL, &pieces) &&
                 (!records || kerf_make_fragments(scratch, pieces, source->id, records));
        }
        *has_any |= pieces != KERF_NONE;
    }
    return ok;
}

bool kerf_find_debris(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                      kerf_tree_node *cutter, kerf_fragment_record **records)
{
    bool has_any;
    cutter->is_excluded = true;
    bool ok = find_debris(scratch, brushes, cutter, records, &has_any);
    cutter->is_excluded = false;
    return ok;
}

/* ---- In slices ---- */

bool kerf_debris_search_start(kerf_debris_search *search, kerf_volume_scratch *scratch,
                              const kerf_brushes *brushes, const kerf_tree_node *cutter)
{
    const kerf_box box = kerf_box_of_debris(cutter);
    bool ok = kerf_find_latest(brushes, &box, &scratch->found);
    for (uint32_t i = 0; i < scratch->found.count && ok; i++) {
        const kerf_tree_node *source = scratch->found.items[i];
        kerf_debris_task task = {source->id, box, 0};
        kerf_box_confine(&task.box, &source->box);
        if (source->order < cutter->order && kerf_is_source(source) &&
            kerf_boxes_share_volume(&box, &source->box)) {
            ok = KERF_PUSH(brushes->allocator, &search->tasks, task);
        }
    }
    return ok;
}

/* A task that makes too many pieces is given up, and its box is halved. That bounds a step, and
 * also keeps one brush's planes from splitting the pieces around all the others. */
bool kerf_debris_search_step(kerf_debris_search *search, kerf_volume_scratch *scratch,
                             const kerf_brushes *brushes, kerf_tree_node *cutter)
{
    kerf_debris_task task = search->tasks.items[--search->tasks.count];
    const kerf_tree_node *source = kerf_tree_find(&brushes->tree, task.source);
    const int axis = kerf_box_longest_axis(&task.box);
    const bool can_halve = task.halvings < MOST_HALVINGS && kerf_box_extent(&task.box, axis) > 1;
    kerf_splitter *splitter = &scratch->splitter;
    uint32_t pieces;
    splitter->most_pieces = can_halve ? PIECES_IN_STEP : 0;
    cutter->is_excluded = true;
    const bool ok = split_debris(scratch, brushes, cutter, source, &task.box, true, &pieces);
    cutter->is_excluded = false;
    splitter->most_pieces = 0;
    if (ok || !can_halve || splitter->pieces.count < PIECES_IN_STEP) {
        return ok && kerf_make_fragments(scratch, pieces, task.source, &search->records);
    }
    task.halvings++;
    kerf_debris_task other = task;
    task.box.high[axis] = other.box.low[axis] = kerf_box_middle(&other.box, axis);
    return KERF_PUSH(brushes->allocator, &search->tasks, task) &&
           KERF_PUSH(brushes->allocator, &search->tasks, other);
}

void kerf_debris_search_stop(kerf_debris_search *search, const kerf_allocator *allocator)
{
    kerf_free_fragments(allocator, search->records);
    search->records = NULL;
    search->tasks.count = 0;
}

/* ---- Redundant cutters ---- */

static bool has_model(const kerf_pointer_array *brushes)
{
    bool has_any = false;
    for (uint32_t i = 0; i < brushes->count; i++) {
        has_any |= ((const kerf_tree_node *)brushes->items[i])->is_model;
    }
    return has_any;
}

/* Each cutter is judged without those that were excluded before it, since two may cut the same
 * hole, and then only one of them can go. */
bool kerf_exclude_redundant(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                            kerf_tree_node *group)
{
    bool ok = true;
    for (kerf_tree_node *node = kerf_first_child(group); node && ok; node = node->next) {
        bool has_debris = false;
        if (!node->solid || node->op != KERF_SUBTRACT || kerf_surface_may_show(node->surface)) {
            continue;
        }
        ok = kerf_find_latest(brushes, &node->box, &scratch->found);
        if (ok && !has_model(&scratch->found)) {
            node->is_excluded = true;
            ok = node->is_redundant || find_debris(scratch, brushes, node, NULL, &has_debris);
            node->is_excluded = !has_debris;
        }
    }
    return ok;
}

/* A quick way to find most cutters that do cut something. The classifier has its conditions. */
static bool has_solid_corner(kerf_classifier *classifier, const kerf_solid *solid)
{
    kerf_solid_corner room[8];
    const kerf_skeleton skeleton = kerf_solid_skeleton(solid, room);
    bool is_solid = false;
    for (uint32_t i = 0; i < skeleton.corner_count && !is_solid;
         i += 1 + skeleton.corner_count / 16) {
        const double *at = skeleton.corners[i].at;
        kerf_grid_point point = {{(int64_t)at[0], (int64_t)at[1], (int64_t)at[2]}};
        const kerf_box box = kerf_box_around(at, 0);
        kerf_classifier_use(classifier, kerf_divide_point, &point);
        is_solid = kerf_keep_in(classifier, &box, 0) != KERF_NONE;
    }
    return is_solid;
}

bool kerf_is_redundant_cutter(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                              const kerf_tree_node *brush)
{
    KERF_ASSERT(kerf_only_cuts(brush));
    kerf_classifier *classifier = &scratch->classifier;
    if (brush->solid->face_count > MOST_FACES ||
        !kerf_classifier_gather(classifier, brushes, KERF_SNAPSHOT,
                                &(kerf_sought){.box = &brush->box}) ||
        has_model(&classifier->found)) {
        return false;
    }
    kerf_require_solid_before(classifier, brush);
    if (has_solid_corner(classifier, brush->solid)) {
        return false;
    }
    scratch->splitter.most_pieces = MOST_PIECES;
    const uint32_t whole = kerf_splitter_start(&scratch->splitter, &brush->box, brush->solid);
    const bool cuts_air = kerf_keep_volume(scratch, &brush->box, whole) == KERF_NONE;
    scratch->splitter.most_pieces = 0;
    return cuts_air && !scratch->splitter.failed;
}
