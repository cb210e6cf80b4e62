/* Version 1 numbers the items of a literal reading of the .map (see level/document/map_reading.h). So the
 * base is read a second time in that way, and the steps are made there. After each change, the
 * item's counterpart in today's level is put where the item now stands. Counterparts are paired by
 * their places in the text. */
#include "editor/upgrade.h"

#include "base/vector.h"
#include "csg/shapes/frame.h"
#include "editor/affine.h"
#include "level/document/classes.h"
#include "level/document/traits.h"

typedef struct upgrader {
    kerf_context *context;
    draft literal, *today;
    uint32_t file_items;               /* the serials below it are those of the file's own items */
    KERF_ARRAY(uint32_t) serials;      /* today's, by the literal level's; 0 if it has none */
    KERF_ARRAY(kerf_item *) originals; /* today's reading of each brush of the file, or NULL */
    kerf_buffer steps;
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
static const uint32_t *place_in_text(const draft *of, kerf_item *item)
{
    if (item->source == 0) {
        return item->parent ? NULL : &kerf_entity_of(item)->source_end;
    }
    const kerf_source_brush *brush = &of->level->document.source.brushes.items[item->source - 1];
    return brush->is_external ? NULL : &brush->bytes.first;
}

static kerf_item *find_counterpart(const upgrader *u, const kerf_lookup *places, kerf_item *item)
{
    /* The group that an intersecting entity became is known by its brushes. */
    if (item->parent && is_group(item)) {
        kerf_item *child = kerf_item_at(item, 0);
        const kerf_item *found = child ? find_counterpart(u, places, child) : NULL;
        return found ? found->parent : NULL;
    }
    const uint32_t *place = place_in_text(&u->literal, item);
    const kerf_lookup_entry *entry = kerf_lookup_find(places, place, sizeof *place);
    /* An entity that is gone has joined the static world. */
    return entry          ? entry->pointer
           : item->parent ? NULL
                          : &kerf_document_world(&u->today->level->document)->root;
}

static bool pair_items(upgrader *u)
{
    const kerf_allocator *allocator = u->context->allocator;
    kerf_lookup places = {0};
    bool ok = kerf_allocated(u->context, KERF_PUSH(allocator, &u->serials, 0));
    for (uint32_t serial = 1; ok && serial < u->today->items.count; serial++) {
        kerf_item *item = draft_item(u->today, serial);
        const uint32_t *place = place_in_text(u->today, item);
        ok = !place || enter(u, &places, place, item);
    }
    while (ok && u->originals.count <= u->literal.level->document.source.brushes.count) {
        ok = kerf_allocated(u->context, KERF_PUSH(allocator, &u->originals, NULL));
    }
    u->file_items = u->literal.items.count;
    for (uint32_t serial = 1; ok && serial < u->file_items; serial++) {
        kerf_item *item = draft_item(&u->literal, serial);
        const kerf_item *found = find_counterpart(u, &places, item);
        ok = kerf_allocated(u->context,
                            KERF_PUSH(allocator, &u->serials, found ? found->serial : 0));
        if (ok && found && item->source > 0) {
            u->originals.items[item->source] = kerf_item_copy(u->context, found);
            ok = u->originals.items[item->source] != NULL;
        }
    }
    kerf_lookup_release(allocator, &places);
    return ok;
}

static kerf_item *counterpart(const upgrader *u, const kerf_item *item)
{
    return draft_item(u->today, u->serials.items[item->serial]);
}

/* Gives `to` the names that it lacks, in order, so that both levels number materials alike. */
static bool share_materials(kerf_context *context, const kerf_level *from, kerf_level *to)
{
    bool ok = true;
    for (uint32_t i = to->materials.names.count, number; ok && i < from->materials.names.count;
         i++) {
        ok =
            kerf_materials_add(context, &to->materials, from->materials.names.items[i], 0, &number);
    }
    return ok;
}

/* ---- What a brush means today ---- */

static bool is_named_as(const kerf_item *look, const kerf_item *original, uint32_t side)
{
    return original->desc.side_count == look->desc.side_count &&
           kerf_material_index(look->desc.sides[side].material) ==
               kerf_material_index(original->desc.sides[side].material);
}

/* A step spells out the flags and contents that names had when it was written. A side that still
 * has its name from the file takes the file's flags, and any other those of its name. */
static void renew_meaning(const kerf_level *level, const kerf_item *original,
                          const kerf_source_brush *home, kerf_item *look)
{
    kerf_game game = level->document.source.game;
    uint32_t traits = 0;
    bool is_painted = false;
    for (uint32_t i = 0; i < look->desc.side_count; i++) {
        uint32_t *material = &kerf_item_side(look, i)->material;
        const char *name = kerf_materials_get(&level->materials, *material).name;
        uint32_t own = kerf_face_traits(&level->materials, game, name, NULL);
        uint32_t flags = kerf_traits_flags(own);
        flags |= flags & KERF_MATERIAL_HIDDEN ? 0 : home->class_flags;
        if (original && is_named_as(look, original, i)) {
            flags = original->desc.sides[i].material & KERF_MATERIAL_MEANING;
        } else {
            is_painted = true;
        }
        *material = (*material & ~(uint32_t)KERF_MATERIAL_MEANING) | flags;
        traits = kerf_traits_join(game, traits, own);
    }
    if (look->desc.op == KERF_ADD) {
        look->contents =
            original && !is_painted
                ? original->contents
                : kerf_contents_under((kerf_contents)home->class_contents,
                                      traits ? kerf_traits_contents(traits) : look->contents);
    }
}

/* In version 1 a Doom 3 entity only shifts its brushes by its origin. Today it also turns them
 * about that point, and their textures count from it. */
static void renew_placement(const kerf_item *original, const kerf_source_brush *home,
                            const kerf_entity *entity, kerf_item *look)
{
    const double *origin = home->origin;
    const double back[3] = {-origin[0], -origin[1], -origin[2]};
    for (uint32_t i = 0; look->desc.shape == KERF_PLANES && i < look->desc.side_count; i++) {
        kerf_side *side = kerf_item_side(look, i);
        side->u[3] += dot3(side->u, origin);
        side->v[3] += dot3(side->v, origin);
    }
    kerf_transform turn = original->desc.transform;
    turn.position[0] = turn.position[1] = turn.position[2] = 0;
    if (home->entity_end == entity->source_end && !kerf_transform_is_identity(&turn)) {
        affine in_entity = affine_after(affine_shift(back), affine_of(&look->desc.transform));
        kerf_transform placed = look->desc.transform;
        if (affine_to_transform(affine_after(affine_of(&original->desc.transform), in_entity),
                                &placed)) {
            look->desc.transform = placed;
        }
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

static kerf_item *make_look(const upgrader *u, const kerf_item *item, kerf_item *parent)
{
    const kerf_level *level = u->today->level;
    const kerf_item *original = u->originals.items[item->source];
    const kerf_entity *entity = kerf_entity_of(parent);
    kerf_item *look = kerf_item_copy(u->context, item);
    if (!look) {
        return NULL;
    }
    kerf_source_brush home = {.class_contents = (uint8_t)kerf_class_contents(entity),
                              .class_flags = kerf_class_flags(entity)};
    look->source = original ? original->source : 0;
    look->line = original ? look->line : 0;
    if (original) {
        home = level->document.source.brushes.items[original->source - 1];
        renew_placement(original, &home, entity, look);
    }
    if (!is_group(look)) {
        renew_meaning(level, original, &home, look);
    } else {
        look->contents = contents_of_group(u, item);
    }
    return look;
}

/* ---- Changes ---- */

static bool make_change(upgrader *u, uint32_t serial, const standing *to)
{
    kerf_json_writer json;
    kerf_json_writer_begin(&json, &u->steps);
    json.keeps_bytes = true;
    kerf_json_open_array(&json, NULL);
    draft_put_change(u->today, &json, serial, to);
    kerf_json_close_array(&json);
    kerf_json_writer_end(&json);
    kerf_buffer_add_text(&u->steps, "\n");
    return kerf_allocated(u->context, !u->steps.failed) &&
           draft_set(u->today, u->context, serial, to);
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
static bool put_in_place(upgrader *u, const kerf_item *item, bool has_new_look)
{
    if (!counterpart(u, item->parent) && !put_in_place(u, item->parent, true)) {
        return false;
    }
    uint32_t *serial = &u->serials.items[item->serial];
    const kerf_item *own = counterpart(u, item);
    kerf_item *parent = counterpart(u, item->parent);
    standing to = {parent->serial, index_for(u, item, parent), NULL};
    *serial = *serial ? *serial : u->today->items.count;
    if (has_new_look || !own) {
        to.look = make_look(u, item, parent);
        if (!to.look) {
            return false;
        }
    }
    bool ok = make_change(u, *serial, &to);
    kerf_item_destroy(u->context->allocator, to.look);
    return ok;
}

/* A group has the contents of its brushes, which may have changed with their meaning. */
static bool renew_group(upgrader *u, const kerf_item *item)
{
    const kerf_item *group = item->parent;
    bool is_stale = group->parent && contents_of_group(u, group) != counterpart(u, group)->contents;
    return !is_stale || (put_in_place(u, group, true) && renew_group(u, group));
}

static bool follow_change(void *user, uint32_t serial, bool has_new_look)
{
    upgrader *u = user;
    const kerf_item *item = draft_item(&u->literal, serial);
    if (!share_materials(u->context, u->literal.level, u->today->level) ||
        (serial == u->serials.count &&
         !kerf_allocated(u->context, KERF_PUSH(u->context->allocator, &u->serials, 0)))) {
        return false;
    }
    /* An omitted brush whose edits were undone is omitted again. */
    bool is_omitted = item && has_new_look && serial < u->file_items && item->source > 0 &&
                      item->line > 0 && !u->originals.items[item->source];
    if (item && !is_omitted) {
        return put_in_place(u, item, has_new_look) && renew_group(u, item);
    }
    uint32_t own = u->serials.items[serial];
    return !draft_item(u->today, own) || make_change(u, own, &(standing){0});
}

bool upgrade_journal(journal *old, kerf_context *context, draft *level)
{
    const kerf_allocator *allocator = context->allocator;
    const kerf_level_options options = {*allocator, .materials = level->level->options.materials};
    kerf_context quiet = kerf_context_begin(&options, context->file, context->error);
    upgrader u = {context, .today = level, .steps.allocator = old->steps.allocator};
    kerf_level *literal = NULL;
    bool ok = kerf_succeeded(context, kerf_level_create(&options, &literal)) &&
              share_materials(context, level->level, literal);
    if (ok && !journal_load_literally(old, &quiet, literal)) {
        context->status = quiet.status;
        ok = false;
    }
    ok = ok && draft_begin(&u.literal, context, literal) && pair_items(&u);
    u.literal.on_replayed = follow_change;
    u.literal.user = &u;
    ok = ok && draft_replay(&u.literal, context, old->steps.bytes.items, old->steps.bytes.count,
                            old->first_line);
    if (ok) {
        journal_exchange_steps(old, &u.steps);
    }
    for (uint32_t i = 0; i < u.originals.count; i++) {
        kerf_item_destroy(allocator, u.originals.items[i]);
    }
    KERF_RELEASE(allocator, &u.originals);
    KERF_RELEASE(allocator, &u.serials);
    kerf_buffer_release(&u.steps);
    draft_release(&u.literal, allocator);
    kerf_level_destroy(literal);
    return ok;
}
