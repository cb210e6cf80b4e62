#include "level/journal/upgrade.h"

#include "base/assert.h"
#include "base/vector.h"
#include "csg/shapes/frame.h"
#include "level/document/classes.h"
#include "level/document/index.h"
#include "level/document/traits.h"

typedef struct upgrader {
    kerf_context *context;
    kerf_step_target literal, today;
    uint32_t file_items;               /* the serials below it are those of the file's own items */
    KERF_ARRAY(uint32_t) serials;      /* today's, by the literal level's; 0 if it has none */
    KERF_ARRAY(kerf_item *) originals; /* today's reading of each brush of the file, or NULL */
    kerf_buffer *out;
} upgrader;

/* ---- Pairing ---- */

static bool enter(upgrader *u, kerf_lookup *places, const uint32_t *place, kerf_item *item)
{
    bool added;
    kerf_lookup_entry *entry =
        kerf_lookup_add(u->context->allocator, places, place, sizeof *place, &added);
    if (entry) {
        entry->pointer = item;
    }
    return kerf_allocated(u->context, entry);
}

/* Of a brush's opening brace or an entity's closing one. NULL: the text does not have it. */
static const uint32_t *place_in_text(const kerf_document *document, kerf_item *item)
{
    if (!item->parent || item->source == 0) {
        return item->parent ? NULL : &kerf_entity_of(item)->source_end;
    }
    const kerf_source_brush *brush = &document->source.brushes.items[item->source - 1];
    return brush->is_external ? NULL : &brush->bytes.first;
}

static kerf_item *find_counterpart(const upgrader *u, const kerf_lookup *places, kerf_item *item)
{
    /* The group that an intersecting entity became is known by its brushes. */
    if (item->parent && item->desc.shape == KERF_GROUP) {
        kerf_item *child = kerf_item_at(item, 0);
        const kerf_item *found = child ? find_counterpart(u, places, child) : NULL;
        return found ? found->parent : NULL;
    }
    const uint32_t *place = place_in_text(u->literal.document, item);
    const kerf_lookup_entry *entry = kerf_lookup_find(places, place, sizeof *place);
    /* An entity that is gone has joined the static world. */
    return entry          ? entry->pointer
           : item->parent ? NULL
                          : &kerf_document_world(u->today.document)->root;
}

static bool pair_items(upgrader *u)
{
    const kerf_allocator *allocator = u->context->allocator;
    kerf_lookup places = {0};
    bool ok = kerf_allocated(u->context, KERF_PUSH(allocator, &u->serials, 0));
    for (uint32_t serial = 1; ok && serial < u->today.document->next_serial; serial++) {
        kerf_item *item = kerf_document_item(u->today.document, serial);
        const uint32_t *place = place_in_text(u->today.document, item);
        ok = !place || enter(u, &places, place, item);
    }
    while (ok && u->originals.count <= u->literal.document->source.brushes.count) {
        ok = kerf_allocated(u->context, KERF_PUSH(allocator, &u->originals, NULL));
    }
    u->file_items = u->literal.document->next_serial;
    for (uint32_t serial = 1; ok && serial < u->file_items; serial++) {
        kerf_item *item = kerf_document_item(u->literal.document, serial);
        const kerf_item *found = find_counterpart(u, &places, item);
        ok = kerf_allocated(u->context,
                            KERF_PUSH(allocator, &u->serials, found ? found->serial : 0));
        if (ok && found && item->parent && item->source > 0) {
            u->originals.items[item->source] = kerf_item_copy(u->context, found);
            ok = u->originals.items[item->source] != NULL;
        }
    }
    kerf_lookup_release(allocator, &places);
    return ok;
}

static kerf_item *counterpart(const upgrader *u, const kerf_item *item)
{
    KERF_ASSERT(item->serial < u->serials.count);
    return kerf_document_item(u->today.document, u->serials.items[item->serial]);
}

/* ---- What a brush means today ---- */

static bool is_named_as(const kerf_item *renewed, const kerf_item *original, uint32_t side)
{
    return original->desc.side_count == renewed->desc.side_count &&
           kerf_material_index(renewed->desc.sides[side].material) ==
               kerf_material_index(original->desc.sides[side].material);
}

/* A step spells out the flags and contents that names had when it was written. A side that still
 * has its name from the file takes the file's flags, and any other those of its name. */
static void renew_meaning(const kerf_step_target *level, const kerf_item *original,
                          const kerf_source_brush *source, kerf_item *renewed)
{
    kerf_game game = level->document->source.game;
    uint32_t traits = 0;
    bool is_painted = false;
    for (uint32_t i = 0; i < renewed->desc.side_count; i++) {
        uint32_t *material = &kerf_item_side(renewed, i)->material;
        const char *name = kerf_materials_get(level->materials, *material).name;
        uint32_t own = kerf_face_traits(level->materials, game, name, NULL);
        uint32_t flags = kerf_traits_flags(own);
        flags |= flags & KERF_MATERIAL_HIDDEN ? 0 : source->class_flags;
        if (original && is_named_as(renewed, original, i)) {
            flags = original->desc.sides[i].material & KERF_MATERIAL_MEANING;
        } else {
            is_painted = true;
        }
        *material = (*material & ~(uint32_t)KERF_MATERIAL_MEANING) | flags;
        traits = kerf_traits_join(game, traits, own);
    }
    if (renewed->desc.op == KERF_ADD) {
        renewed->contents =
            original && !is_painted
                ? original->contents
                : kerf_contents_under((kerf_contents)source->class_contents,
                                      traits ? kerf_traits_contents(traits) : renewed->contents);
    }
}

/* In version 1 a Doom 3 entity only shifts its brushes by its origin. Today it also turns them
 * about that point, and their textures count from it. */
static void renew_placement(const kerf_item *original, const kerf_source_brush *source,
                            const kerf_entity *entity, kerf_item *renewed)
{
    const double *origin = source->origin;
    for (uint32_t i = 0; renewed->desc.shape == KERF_PLANES && i < renewed->desc.side_count; i++) {
        kerf_side *side = kerf_item_side(renewed, i);
        side->u[3] += dot3(side->u, origin);
        side->v[3] += dot3(side->v, origin);
    }
    kerf_transform turn = original->desc.transform;
    turn.position[0] = turn.position[1] = turn.position[2] = 0;
    if (source->entity_end == entity->source_end && !kerf_transform_is_identity(&turn)) {
        const kerf_frame outer = kerf_frame_of(&original->desc.transform),
                         axes = kerf_frame_of(&turn);
        const kerf_matrix own = kerf_transform_to_matrix(&renewed->desc.transform);
        kerf_matrix placed;
        double in_entity[3];
        subtract3(in_entity, own.origin, origin);
        kerf_frame_point(&outer, in_entity, placed.origin);
        for (int k = 0; k < 3; k++) {
            kerf_frame_point(&axes, own.axes[k], placed.axes[k]);
        }
        /* If that would shear it, it stays as the step has it. */
        (void)kerf_transform_from_matrix(&placed, &renewed->desc.transform);
    }
}

/* Those that its brushes have today, if they still agree. Otherwise those that it was given. */
static kerf_contents contents_of_group(const upgrader *u, const kerf_item *group)
{
    const kerf_item *first = NULL;
    KERF_EACH_CHILD(child, group)
    {
        const kerf_item *own = child->desc.op == KERF_ADD ? counterpart(u, child) : NULL;
        if (own && first && own->contents != first->contents) {
            return group->contents;
        }
        first = first ? first : own;
    }
    return first && group->desc.op == KERF_ADD ? first->contents : group->contents;
}

static kerf_item *renew(const upgrader *u, const kerf_item *item, kerf_item *parent)
{
    const kerf_step_target *level = &u->today;
    const kerf_item *original = u->originals.items[item->source];
    const kerf_entity *entity = kerf_entity_of(parent);
    kerf_item *renewed = kerf_item_copy(u->context, item);
    if (!renewed) {
        return NULL;
    }
    kerf_source_brush source = {.class_contents = (uint8_t)kerf_class_contents(entity),
                                .class_flags = kerf_class_flags(entity)};
    renewed->source = original ? original->source : 0;
    renewed->line = original ? renewed->line : 0;
    if (original) {
        source = level->document->source.brushes.items[original->source - 1];
        renew_placement(original, &source, entity, renewed);
    }
    if (renewed->desc.shape != KERF_GROUP) {
        renew_meaning(level, original, &source, renewed);
    } else {
        renewed->contents = contents_of_group(u, item);
    }
    return renewed;
}

/* ---- Changes ---- */

static bool make_change(upgrader *u, const kerf_change *change)
{
    const kerf_scene_names names = {u->context, u->today.materials, u->today.document->models,
                                    u->today.path};
    kerf_steps_write(&names, change, 1, u->out);
    return kerf_allocated(u->context, !u->out->failed) &&
           kerf_check_change(u->context, u->today.document, change, 1) &&
           kerf_change_make(u->context, u->today.document, change);
}

/* Before the next of its siblings that `parent` has too, or else last. */
static uint32_t index_for(const upgrader *u, const kerf_item *item, const kerf_item *parent)
{
    const kerf_item *own = counterpart(u, item), *next = NULL;
    for (item = kerf_item_next(item); item && !next; item = kerf_item_next(item)) {
        next = counterpart(u, item);
    }
    uint32_t index = next ? kerf_link_index(&next->link) : kerf_sequence_count(&parent->children);
    return index - (own && own->parent == parent && kerf_link_index(&own->link) < index);
}

/* An item that today's level omits comes in as a new one, so that the work on it is not lost. */
static bool put_in_place(upgrader *u, const kerf_item *item, bool is_described)
{
    if (!counterpart(u, item->parent) && !put_in_place(u, item->parent, true)) {
        return false;
    }
    uint32_t *serial = &u->serials.items[item->serial];
    const kerf_item *own = counterpart(u, item);
    kerf_item *parent = counterpart(u, item->parent);
    *serial = *serial ? *serial : u->today.document->next_serial;
    kerf_change change = {*serial, parent->serial, .index = index_for(u, item, parent)};
    if (own && !is_described) {
        return make_change(u, &change);
    }
    kerf_item *renewed = renew(u, item, parent);
    if (!renewed) {
        return false;
    }
    const kerf_level_brush_desc desc = kerf_item_describe(renewed);
    change.desc = &desc;
    bool ok = make_change(u, &change);
    kerf_item_destroy(u->context->allocator, renewed);
    return ok;
}

/* A group has the contents of its brushes, which may have changed with their meaning. */
static bool renew_group(upgrader *u, const kerf_item *item)
{
    const kerf_item *group = item->parent;
    bool is_stale = group->parent && contents_of_group(u, group) != counterpart(u, group)->contents;
    return !is_stale || (put_in_place(u, group, true) && renew_group(u, group));
}

static bool follow_change(void *user, const kerf_change *made)
{
    upgrader *u = user;
    uint32_t serial = made->serial;
    bool is_described = made->desc;
    const kerf_item *item = kerf_document_item(u->literal.document, serial);
    if (serial > u->serials.count) {
        return KERF_BAD(u->context, 0, "a new item must take the next serial, %u",
                        u->serials.count);
    }
    if (!kerf_materials_extend(u->context, u->today.materials, u->literal.materials) ||
        (serial == u->serials.count &&
         !kerf_allocated(u->context, KERF_PUSH(u->context->allocator, &u->serials, 0)))) {
        return false;
    }
    /* An omitted brush whose edits were undone is omitted again. */
    bool is_omitted = item && is_described && serial < u->file_items && item->source > 0 &&
                      item->line > 0 && !u->originals.items[item->source];
    if (item && !is_omitted) {
        return put_in_place(u, item, is_described) && renew_group(u, item);
    }
    uint32_t own = u->serials.items[serial];
    return !kerf_document_item(u->today.document, own) ||
           make_change(u, &(kerf_change){.serial = own});
}

bool kerf_journal_upgrade(kerf_context *context, const kerf_journal_parts *journal,
                          kerf_step_target literal, kerf_step_target today, kerf_buffer *out)
{
    const kerf_allocator *allocator = context->allocator;
    upgrader u = {context, literal, today, .out = out};
    literal.on_change = follow_change;
    literal.user = &u;
    literal.refused_step = today.refused_step;
    bool ok = pair_items(&u) &&
              kerf_steps_replay(context, &literal, journal->text.bytes.items + journal->steps.first,
                                journal->steps.count, journal->first_step_line);
    for (uint32_t i = 0; i < u.originals.count; i++) {
        kerf_item_destroy(allocator, u.originals.items[i]);
    }
    KERF_RELEASE(allocator, &u.originals);
    KERF_RELEASE(allocator, &u.serials);
    return ok;
}
