/* A reader builds the static world in two passes over the file: first the brushes that add, and
 * then the cutters together with the late entities of late.h. That gives each entity a turn.
 *
 * A brush stays in its own entity, and a new one goes into worldspawn, unless that would put it
 * before a brush that precedes it in the level and that it overlaps. Then it is appended to the
 * file in a new entity, as a new cutter always is. */
#include "level/map/plan.h"

#include "csg/shapes/frame.h"
#include "csg/shapes/mapping.h"
#include "level/document/classes.h"
#include "level/document/item_solid.h"
#include "level/document/traits.h"
#include "level/map/late.h"
#include "level/map/map.h"

/* An entity's turn is the place of its closing brace, and this much more in the second pass. */
#define SECOND_PASS (UINT64_C(1) << 32)
#define APPENDED UINT64_MAX

/* A brush that has its turn in the second pass. */
typedef struct late_brush {
    kerf_box box;
    kerf_op op;
    kerf_contents contents;
    uint64_t turn;
} late_brush;

typedef struct planner {
    const kerf_map_writer *writer;
    kerf_map_plan *plan;
    uint32_t world_end; /* 0: worldspawn cannot take a brush */
    KERF_ARRAY(late_brush) late;
    uint64_t latest_turn, latest_adding_turn; /* so far */
} planner;

/* ---- A brush and its source ---- */

/* By an edit, or by the transform of a group that it has been put in. */
bool kerf_map_is_untouched(const kerf_document *document, const kerf_item *brush)
{
    const kerf_item *outer = brush->parent;
    while (outer->parent && kerf_transform_is_identity(&outer->desc.transform)) {
        outer = outer->parent;
    }
    return brush->line > 0 && !outer->parent &&
           kerf_item_outermost(brush)->contents ==
               document->source.brushes.items[brush->source - 1].contents;
}

/* The brushes of an intersecting entity act as one, so they are always written together and anew.
 */
const kerf_source_brush *kerf_map_source_of(const kerf_document *document, const kerf_item *brush)
{
    if (brush->source == 0) {
        return NULL;
    }
    const kerf_source_brush *was = &document->source.brushes.items[brush->source - 1];
    const kerf_item *top = kerf_item_outermost(brush);
    const kerf_entity *entity = kerf_entity_of(top->parent);
    if (was->op != top->desc.op || was->op == KERF_INTERSECT ||
        (was->is_external && !kerf_map_is_untouched(document, brush))) {
        return NULL;
    }
    if (entity != kerf_document_world(document)) {
        return was->entity_end == entity->source_end ? was : NULL;
    }
    /* A solid brush that has replaced one of a func_detail_illusionary cannot stay in that. */
    bool suits_class =
        was->op != KERF_ADD ||
        kerf_contents_under((kerf_contents)was->class_contents, top->contents) == top->contents;
    return was->is_in_world && suits_class ? was : NULL;
}

bool kerf_map_needs_illusionary_class(const kerf_map_writer *writer, const kerf_item *brush)
{
    const kerf_document *document = writer->document;
    const kerf_item *top = kerf_item_outermost(brush);
    kerf_game game = document->source.game;
    /* Quake 2 has a flag for it, and other games' compilers do not know the class. */
    if (top->contents != KERF_ILLUSIONARY || top->desc.op != KERF_ADD || game > KERF_QUAKE ||
        top->parent != &kerf_document_world(document)->root) {
        return false;
    }
    const kerf_source_brush *original = kerf_map_source_of(document, brush);
    if (original && kerf_map_is_untouched(document, brush)) {
        return false;
    }
    uint32_t traits = 0;
    for (uint32_t i = 0; i < KERF_MAX(brush->desc.side_count, 1); i++) {
        const kerf_material own =
            kerf_materials_get(writer->materials, kerf_side_material(&brush->desc, i));
        traits = kerf_traits_join(game, traits,
                                  kerf_face_traits(writer->materials, game, own.name, NULL));
    }
    return kerf_contents_under(original ? (kerf_contents)original->class_contents : KERF_SOLID,
                               kerf_traits_contents(traits)) != KERF_ILLUSIONARY;
}

/* ---- The source's entities ---- */

/* The level's own document has dissolved its layers and groups, so the text is read again. */
static bool read_file(const kerf_map_writer *writer, kerf_map_plan *plan)
{
    const kerf_bytes *source = &writer->document->source.text;
    const kerf_level_options quiet = kerf_quiet_options(writer->context);
    kerf_context context =
        kerf_context_begin(&quiet, writer->context->file, writer->context->error);
    kerf_materials materials = {0};
    kerf_buffer text = {.allocator = context.allocator};
    kerf_buffer_add(&text, source->items, source->count);
    kerf_buffer_add(&text, "", 1);
    bool ok = kerf_allocated(&context, !text.failed) && kerf_document_begin(&context, &plan->file);
    plan->file.reading = writer->document->reading;
    ok = ok && kerf_map_read(&context, text.bytes.items, &materials, &plan->file);
    kerf_buffer_release(&text);
    kerf_materials_release(context.allocator, &materials);
    KERF_EACH_ENTITY(entity, &plan->file)
    {
        bool added;
        kerf_lookup_entry *entry =
            ok ? kerf_lookup_add(context.allocator, &plan->entities_by_end, &entity->source_end,
                                 sizeof entity->source_end, &added)
               : NULL;
        ok = ok && kerf_allocated(&context, entry);
        if (entry) {
            entry->pointer = entity;
        }
    }
    writer->context->status = context.status;
    return ok;
}

const kerf_entity *kerf_map_plan_entity(const kerf_map_plan *plan, uint32_t end)
{
    const kerf_lookup_entry *entry = kerf_lookup_find(&plan->entities_by_end, &end, sizeof end);
    return entry ? entry->pointer : NULL;
}

/* ---- Turns ---- */

static bool check_only_adds(const kerf_map_writer *writer, const kerf_item *group)
{
    KERF_EACH_CHILD(child, group)
    {
        if (child->desc.op != KERF_ADD) {
            return kerf_map_refuse(writer, child, "it cuts within a group or an entity");
        }
        if (!check_only_adds(writer, child)) {
            return false;
        }
    }
    return true;
}

static bool find_box(const kerf_map_writer *writer, const kerf_item *brush, kerf_box *box)
{
    kerf_context *context = writer->context;
    kerf_solid *solid;
    if (!kerf_succeeded(context, kerf_solid_in_world(context->allocator, writer->document->grid,
                                                     &brush->desc, brush->parent, &solid))) {
        return false;
    }
    *box = solid->box;
    kerf_solid_unshare(context->allocator, solid);
    return true;
}

/* Between two brushes that add, order decides only which of two flush faces shows. That is no
 * reason to take a brush of the file out of its entity: if it matters, the save is refused. */
static bool is_too_early(const planner *p, const late_brush *own, bool is_of_the_file)
{
    for (uint32_t i = 0; i < p->late.count; i++) {
        const late_brush *earlier = &p->late.items[i];
        bool matters = own->op != KERF_ADD || earlier->op != KERF_ADD ||
                       (!is_of_the_file && own->contents == earlier->contents);
        /* A brush that only touches a cutter may still be flush with a face that it cut. */
        bool meets = p->writer->keeps_order ? kerf_box_overlaps(&earlier->box, &own->box)
                                            : kerf_boxes_share_volume(&earlier->box, &own->box);
        if (earlier->turn > own->turn && matters && (meets || earlier->op == KERF_INTERSECT)) {
            return true;
        }
    }
    return false;
}

static uint64_t turn_in(const planner *p, uint32_t entity_end, kerf_op op)
{
    const kerf_entity *entity = kerf_map_plan_entity(p->plan, entity_end);
    bool is_late = op != KERF_ADD || (entity && kerf_entity_is_late(entity));
    return entity_end == 0 ? APPENDED : entity_end + (is_late ? SECOND_PASS : 0);
}

/* Decides whether a brush of the static world can go in the entity that ends there. */
static bool take_turn(planner *p, const kerf_item *brush, bool is_of_the_file, uint32_t *entity_end)
{
    kerf_context *context = p->writer->context;
    kerf_op op = kerf_item_outermost(brush)->desc.op;
    late_brush own = {.op = op,
                      .contents = kerf_item_outermost(brush)->contents,
                      .turn = turn_in(p, *entity_end, op)};
    if (p->writer->keeps_order && !is_of_the_file && own.turn < p->latest_adding_turn) {
        own.turn = APPENDED;
    }
    if (KERF_MAX(own.turn, p->latest_turn) >= SECOND_PASS) {
        if (!find_box(p->writer, brush, &own.box)) {
            return false;
        }
        bool moves = own.turn < p->latest_turn && is_too_early(p, &own, is_of_the_file);
        own.turn = moves ? APPENDED : own.turn;
    }
    p->latest_turn = KERF_MAX(p->latest_turn, own.turn);
    p->latest_adding_turn = KERF_MAX(p->latest_adding_turn, op == KERF_ADD ? own.turn : 0);
    *entity_end = own.turn == APPENDED ? 0 : *entity_end;
    return own.turn < SECOND_PASS ||
           kerf_allocated(context, KERF_PUSH(context->allocator, &p->late, own));
}

/* A copy joins its original, whose entity may be what makes it see-through. */
static bool place_brush(planner *p, const kerf_entity *entity, const kerf_item *brush)
{
    kerf_context *context = p->writer->context;
    kerf_map_plan *plan = p->plan;
    const kerf_document *document = p->writer->document;
    const kerf_source_brush *original = kerf_map_source_of(document, brush);
    bool is_in_world = entity == kerf_document_world(document);
    bool adds = kerf_item_outermost(brush)->desc.op == KERF_ADD;
    uint32_t end = original       ? original->entity_end
                   : !is_in_world ? entity->source_end
                   : adds         ? p->world_end
                                  : 0;
    end = kerf_map_needs_illusionary_class(p->writer, brush) ? 0 : end;
    if (is_in_world && !take_turn(p, brush, original != NULL, &end)) {
        return false;
    }
    if (end == 0) {
        return kerf_allocated(context, KERF_PUSH(context->allocator, &plan->appended, brush));
    }
    if (original && !plan->holders.items[brush->source - 1]) {
        plan->holders.items[brush->source - 1] = brush;
    }
    return kerf_allocated(context, KERF_PUSH(context->allocator, &plan->queue,
                                             (kerf_keyed){end, .pointer = (void *)brush}));
}

static bool place_entity(planner *p, const kerf_entity *entity)
{
    bool is_world = entity == kerf_document_world(p->writer->document);
    bool ok = is_world || check_only_adds(p->writer, &entity->root);
    /* An entity that has no text yet is written as it stands. */
    if (!is_world && entity->root.source == 0) {
        return ok;
    }
    KERF_EACH_CHILD(item, &entity->root)
    {
        ok = ok && check_only_adds(p->writer, item);
        KERF_EACH_BRUSH(brush, item)
        {
            ok = ok && place_brush(p, entity, brush);
        }
    }
    return ok;
}

/* The saved file would bring in every brush of an external map just as it was. */
static bool check_external_maps(const kerf_map_writer *writer, const kerf_map_plan *plan)
{
    for (uint32_t i = 0; i < plan->holders.count; i++) {
        const kerf_source_brush *was = &writer->document->source.brushes.items[i];
        if (was->is_external && was->is_held && !plan->holders.items[i]) {
            const kerf_entity *entity = kerf_map_plan_entity(plan, was->entity_end);
            return KERF_FAIL(
                writer->context, KERF_BAD_ARGUMENT, entity->root.line,
                "a .map cannot hold a change to a brush of the external map \"%.128s\":"
                " edit that in its own file",
                kerf_entity_get(entity, "_external_map"));
        }
    }
    return true;
}

static bool takes_brushes(const kerf_entity *world)
{
    return !kerf_entity_has_set(world, KERF_OMIT_LAYER_KEY) &&
           !kerf_entity_has_set(world, "_omitbrushes");
}

bool kerf_map_plan_make(const kerf_map_writer *writer, kerf_map_plan *plan)
{
    kerf_context *context = writer->context;
    const kerf_document *document = writer->document;
    const kerf_map_source *source = &document->source;
    planner p = {writer, plan, .world_end = KERF_NEW_WORLD_END};
    *plan = (kerf_map_plan){0};
    bool ok = source->text.count == 0 || read_file(writer, plan);
    if (source->text.count > 0) {
        p.world_end = takes_brushes(kerf_document_world(document)) ? source->world_end : 0;
    }
    while (ok && plan->holders.count < source->brushes.count) {
        ok = kerf_allocated(context, KERF_PUSH(context->allocator, &plan->holders, NULL));
    }
    KERF_EACH_ENTITY(entity, document)
    {
        ok = ok && place_entity(&p, entity);
    }
    KERF_RELEASE(context->allocator, &p.late);
    return ok && check_external_maps(writer, plan) &&
           kerf_allocated(context, kerf_sort(context->allocator, &plan->queue));
}

void kerf_map_plan_release(const kerf_allocator *allocator, kerf_map_plan *plan)
{
    kerf_lookup_release(allocator, &plan->entities_by_end);
    kerf_document_release(allocator, &plan->file);
    KERF_RELEASE(allocator, &plan->holders);
    KERF_RELEASE(allocator, &plan->queue);
    KERF_RELEASE(allocator, &plan->appended);
}
