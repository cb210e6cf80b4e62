/* All the removals come first, and then the insertions. So no brush is ever built under a cutter
 * that is about to go, and a piece can take over its source's id. */
#include "level/baking/bake.h"

#include "level/baking/source.h"
#include "level/worlds/sheets.h"

/* What becomes of a node. */
typedef struct fate {
    bool goes;
    kerf_item *followers; /* a group of the pieces that come after it, or NULL */
} fate;

typedef struct baker {
    kerf_context *context;
    kerf_bake_result *result;
    uint32_t next_serial;
    kerf_bake_tree tree;
    fate *fates; /* by node */
} baker;

/* ---- Fates ---- */

static bool bake_source(baker *b, kerf_source_baker *sources, uint32_t index)
{
    kerf_bake_report *report = &b->result->report;
    kerf_item made = {.desc.shape = KERF_GROUP};
    bool stays = true;
    bool ok = kerf_bake_source(sources, index, &made, &stays);
    kerf_item **followers = &b->fates[sources->anchor].followers;
    b->fates[index].goes = !stays;
    report->replaced += !stays;
    report->pieces += kerf_sequence_count(&made.children);
    if (ok && made.children.top && !*followers) {
        ok = (*followers = kerf_item_create(b->context, &made.desc, NULL, 0)) != NULL;
    }
    if (ok && made.children.top) {
        kerf_item_take_children(*followers, &made);
    }
    while (made.children.top) {
        kerf_item_destroy(b->context->allocator, kerf_item_at(&made, 0));
    }
    return ok;
}

/* A group goes if the bake has emptied it. */
static bool is_emptied(const baker *b, uint32_t group)
{
    const kerf_bake_node *nodes = b->tree.nodes.items;
    bool is_empty = nodes[group].end > group + 1;
    for (uint32_t child = group + 1; child < nodes[group].end; child = nodes[child].end) {
        is_empty &= b->fates[child].goes && !b->fates[child].followers;
    }
    return is_empty;
}

static bool decide_fates(baker *b, const kerf_materials *materials)
{
    const kerf_bake_node *nodes = b->tree.nodes.items;
    kerf_source_baker sources = {&b->tree, .materials = materials};
    bool ok = true;
    for (uint32_t i = 0; ok && i < b->tree.nodes.count; i++) {
        const bool is_brush = nodes[i].item->desc.shape != KERF_GROUP;
        b->fates[i].goes = nodes[i].role == KERF_CUTTER;
        b->result->report.cutters += is_brush && nodes[i].role == KERF_CUTTER;
        if (is_brush && nodes[i].role == KERF_SOURCE) {
            kerf_context_progress(b->context, "baking cuts", i, b->tree.nodes.count);
            ok = bake_source(b, &sources, i);
        }
    }
    for (uint32_t i = b->tree.nodes.count; ok && i-- > 0;) {
        b->fates[i].goes |= is_emptied(b, i);
    }
    kerf_source_baker_release(&sources);
    return ok;
}

/* ---- What is lost ---- */

static void count_sheets(baker *b, const kerf_entity *entity)
{
    for (int contents = 0; contents < KERF_DRAWN_CONTENTS; contents++) {
        const kerf_world *world = entity->worlds[contents];
        const kerf_mesh *mesh = world ? kerf_world_mesh(world) : NULL;
        for (uint32_t i = 0; mesh && i < mesh->triangle_count; i++) {
            const kerf_triangle *triangle = &mesh->triangles[i];
            b->result->report.lost_triangles +=
                !kerf_brush_is_none(triangle->brush) && triangle->side & KERF_SHEET_SIDE;
        }
    }
}

static bool pass_over(void *user, const kerf_curve *curve, const kerf_vertex *vertices,
                      const uint32_t indices[3])
{
    (void)user, (void)curve, (void)vertices, (void)indices;
    return true;
}

/* Only cutters at the top level cut curves. */
static void count_cut_curves(baker *b, const kerf_entity *entity)
{
    bool has_cutter = false;
    for (uint32_t i = 0; i < b->tree.cutters.count; i++) {
        has_cutter |= b->tree.nodes.items[b->tree.cutters.items[i]].parent == KERF_NONE;
    }
    if (has_cutter && entity->worlds[KERF_CURVE_WORLD]) {
        kerf_visit_curves(entity, pass_over, NULL); /* which brings their hashes up to date */
        for (uint32_t i = 0; i < entity->curves.count; i++) {
            const kerf_curve *curve = &entity->curves.items[i];
            b->result->report.uncut_curves += curve->hash != curve->whole_hash;
        }
    }
}

void kerf_warn_of_bake(const kerf_context *context, const kerf_bake_report *report)
{
    if (report->uncut_curves > 0) {
        kerf_context_warn(context, 0,
                          "%u cut curve%s whole again once baked: no brush can cut a curve",
                          report->uncut_curves, report->uncut_curves == 1 ? " is" : "s are");
    }
    if (report->lost_triangles > 0) {
        kerf_context_warn(
            context, 0, "baking left out %u triangle%s of models' sheets, which enclose no volume",
            report->lost_triangles, report->lost_triangles == 1 ? "" : "s");
    }
}

/* ---- Changes ---- */

static bool add_change(baker *b, kerf_change change)
{
    return kerf_allocated(b->context,
                          KERF_PUSH(b->context->allocator, &b->result->changes, change));
}

static bool add_insertion(baker *b, const kerf_item *piece, uint32_t parent, uint32_t index)
{
    const kerf_level_brush_desc desc = kerf_item_describe(piece);
    const size_t size = kerf_desc_size(&desc);
    void *memory = kerf_alloc(b->context->allocator, size);
    bool ok = kerf_allocated(b->context, memory) &&
              add_change(b, (kerf_change){b->next_serial++, parent, index,
                                          .desc = kerf_desc_copy(&desc, memory)});
    if (!ok) {
        kerf_free(b->context->allocator, memory, size);
    }
    return ok;
}

/* Within a group, whose children are the nodes from `first` to `end`. */
static bool add_insertions(baker *b, const kerf_item *group, uint32_t first, uint32_t end)
{
    const kerf_bake_node *nodes = b->tree.nodes.items;
    bool ok = true;
    for (uint32_t i = first, index = 0; ok && i < end; i = nodes[i].end) {
        const fate *own = &b->fates[i];
        index += !own->goes;
        ok = own->goes || add_insertions(b, nodes[i].item, i + 1, nodes[i].end);
        for (const kerf_item *piece = own->followers ? kerf_item_at(own->followers, 0) : NULL;
             ok && piece; piece = kerf_item_next(piece)) {
            ok = add_insertion(b, piece, group->serial, index++);
        }
    }
    return ok;
}

static bool add_changes(baker *b)
{
    bool ok = true;
    for (uint32_t i = b->tree.nodes.count; ok && i-- > 0;) {
        ok = !b->fates[i].goes ||
             add_change(b, (kerf_change){.serial = b->tree.nodes.items[i].item->serial});
    }
    return ok && add_insertions(b, &b->tree.entity->root, 0, b->tree.nodes.count);
}

/* ---- The whole ---- */

static bool bake_entity(baker *b, const kerf_bake_job *job, const kerf_entity *entity)
{
    const kerf_allocator *allocator = b->context->allocator;
    b->tree = (kerf_bake_tree){b->context, job->document, entity, .metre = job->units_per_metre};
    bool ok = kerf_bake_tree_fill(&b->tree, job->keeps_map_cutters);
    const size_t size = (b->tree.nodes.count + (size_t)1) * sizeof *b->fates;
    b->fates = ok ? kerf_alloc_zeroed(allocator, size) : NULL;
    ok = ok && kerf_allocated(b->context, b->fates) && decide_fates(b, job->materials) &&
         add_changes(b);
    count_sheets(b, entity);
    count_cut_curves(b, entity);
    for (uint32_t i = 0; b->fates && i < b->tree.nodes.count; i++) {
        kerf_item_destroy(allocator, b->fates[i].followers);
    }
    kerf_free(allocator, b->fates, size);
    kerf_bake_tree_release(&b->tree);
    return ok;
}

bool kerf_bake_document(kerf_context *context, const kerf_bake_job *job, kerf_bake_result *result)
{
    baker b = {context, result, .next_serial = job->document->next_serial};
    bool ok = true;
    *result = (kerf_bake_result){0};
    KERF_EACH_ENTITY(entity, job->document)
    {
        ok = ok && bake_entity(&b, job, entity);
    }
    return ok;
}

void kerf_bake_result_release(const kerf_allocator *allocator, kerf_bake_result *result)
{
    for (uint32_t i = 0; i < result->changes.count; i++) {
        const kerf_level_brush_desc *desc = result->changes.items[i].desc;
        kerf_free(allocator, (void *)desc, kerf_desc_size(desc));
    }
    KERF_RELEASE(allocator, &result->changes);
}
