#include "level/document/document.h"

#include "base/assert.h"
#include "text/text.h"

#include <math.h>
#include <string.h>

/* ---- Brushes ---- */

const char *const kerf_op_names[] = {"add", "subtract", "intersect", NULL};
const char *const kerf_contents_names[] = {"solid",   "see-through", "liquid", "illusionary",
                                           "trigger", "clip",        "marker", NULL};

static size_t item_size(const kerf_brush_desc *desc, const char *id)
{
    return sizeof(kerf_item) + kerf_value_count(desc) * sizeof(double) +
           desc->side_count * sizeof(kerf_side) + (id ? strlen(id) + 1 : 0);
}

kerf_item *kerf_item_create(kerf_context *context, const kerf_brush_desc *desc, const char *id,
                            uint32_t line)
{
    kerf_item *item = kerf_alloc(context->allocator, item_size(desc, id));
    if (!kerf_allocated(context, item)) {
        return NULL;
    }
    *item = (kerf_item){.desc = *desc, .line = line};
    char *end = (char *)(item + 1);
    size_t value_bytes = kerf_value_count(desc) * sizeof(double);
    item->desc.values = kerf_append_bytes(&end, desc->values, value_bytes);
    item->desc.sides = kerf_append_bytes(&end, desc->sides, desc->side_count * sizeof(kerf_side));
    item->id = id ? kerf_append_bytes(&end, id, strlen(id) + 1) : NULL;
    return item;
}

kerf_level_brush_desc kerf_item_describe(const kerf_item *item)
{
    return (kerf_level_brush_desc){item->desc, item->contents, item->id, item->source, item->line};
}

kerf_item kerf_item_described(const kerf_level_brush_desc *desc)
{
    return (kerf_item){.desc = desc->brush,
                       .id = desc->id,
                       .contents = desc->contents,
                       .line = desc->line,
                       .source = desc->source};
}

kerf_item *kerf_item_copy(kerf_context *context, const kerf_item *item)
{
    kerf_item *copy = kerf_item_create(context, &item->desc, item->id, item->line);
    if (copy) {
        copy->contents = item->contents;
        copy->source = item->source;
        copy->serial = item->serial;
    }
    return copy;
}

void kerf_item_normalise(kerf_item *item)
{
    kerf_brush_desc *desc = &item->desc;
    const double *q = desc->transform.quaternion;
    if (q[0] != 0 || q[1] != 0 || q[2] != 0 || q[3] != 0) {
        memset(desc->transform.rotation, 0, sizeof desc->transform.rotation);
    }
    desc->material = desc->shape == KERF_GROUP ? 0 : desc->material;
    desc->model = desc->shape == KERF_MODEL ? desc->model : NULL;
    desc->smooth = desc->smooth < 0 ? KERF_FLAT : fmin(desc->smooth, KERF_MAX_SMOOTH);
    for (uint32_t i = 0; i < desc->side_count; i++) {
        kerf_side *side = kerf_item_side(item, i);
        side->material = side->material ? side->material : desc->material;
    }
}

bool kerf_item_clone_children(kerf_context *context, kerf_item *group, const kerf_item *from)
{
    KERF_EACH_CHILD(child, from)
    {
        kerf_item *clone = kerf_item_clone(context, child);
        if (!clone) {
            return false;
        }
        kerf_item_append(group, clone);
    }
    return true;
}

kerf_item *kerf_item_clone(kerf_context *context, const kerf_item *item)
{
    kerf_item *clone = kerf_item_copy(context, item);
    if (clone && !kerf_item_clone_children(context, clone, item)) {
        kerf_item_destroy(context->allocator, clone);
        return NULL;
    }
    return clone;
}

static void destroy_children(const kerf_allocator *allocator, kerf_item *group)
{
    while (group->children.top) {
        kerf_item_destroy(allocator, kerf_item_at(group, 0));
    }
}

void kerf_item_destroy(const kerf_allocator *allocator, kerf_item *item)
{
    if (item) {
        kerf_item_detach(item);
        destroy_children(allocator, item);
        kerf_free(allocator, item, item_size(&item->desc, item->id));
    }
}

void kerf_item_attach(kerf_item *group, kerf_item *item, uint32_t index)
{
    KERF_ASSERT(!item->parent);
    KERF_ASSERT(group->desc.shape == KERF_GROUP);
    kerf_sequence_insert(&group->children, &item->link, index);
    item->parent = group;
}

void kerf_item_append(kerf_item *group, kerf_item *item)
{
    kerf_item_attach(group, item, kerf_sequence_count(&group->children));
}

void kerf_item_detach(kerf_item *item)
{
    if (item->parent) {
        kerf_sequence_remove(&item->parent->children, &item->link);
        item->parent = NULL;
    }
}

void kerf_item_take_children(kerf_item *group, kerf_item *from)
{
    KERF_ASSERT(group != from);
    while (from->children.top) {
        kerf_item *child = kerf_item_at(from, 0);
        kerf_item_detach(child);
        kerf_item_append(group, child);
    }
}

bool kerf_item_take_as_group(kerf_context *context, kerf_item *parent, kerf_item *from, kerf_op op)
{
    kerf_brush_desc desc = {.op = op, .shape = KERF_GROUP};
    kerf_item *group = kerf_item_create(context, &desc, NULL, from->line);
    if (group) {
        kerf_item_take_children(group, from);
        kerf_item_append(parent, group);
    }
    return group;
}

uint32_t kerf_item_count_brushes(const kerf_item *item)
{
    uint32_t count = item->desc.shape != KERF_GROUP;
    KERF_EACH_CHILD(child, item)
    {
        count += kerf_item_count_brushes(child);
    }
    return count;
}

const kerf_item *kerf_next_brush(const kerf_item *top, const kerf_item *after)
{
    const kerf_item *at = after ? after : top;
    for (bool moves = after != NULL; moves || at->desc.shape == KERF_GROUP; moves = false) {
        if (at->children.top) {
            at = kerf_item_at(at, 0);
            continue;
        }
        while (at != top && !kerf_item_next(at)) {
            at = at->parent;
        }
        if (at == top) {
            return NULL;
        }
        at = kerf_item_next(at);
    }
    return at;
}

void kerf_item_make_solid(kerf_item *item)
{
    item->contents = KERF_SOLID;
    item->desc.material &= ~(uint32_t)KERF_MATERIAL_HIDDEN;
    for (uint32_t i = 0; i < item->desc.side_count; i++) {
        kerf_item_side(item, i)->material &= ~(uint32_t)KERF_MATERIAL_HIDDEN;
    }
    KERF_EACH_CHILD(child, item)
    {
        kerf_item_make_solid(child);
    }
}

/* ---- Entities ---- */

kerf_entity *kerf_entity_of(kerf_item *item)
{
    while (item->parent) {
        item = item->parent;
    }
    return (kerf_entity *)item;
}

static void drop_curves(const kerf_allocator *allocator, kerf_entity *entity)
{
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        kerf_curve_release(allocator, &entity->curves.items[i]);
    }
    KERF_RELEASE(allocator, &entity->curves);
}

void kerf_entity_clear(const kerf_allocator *allocator, kerf_entity *entity)
{
    drop_curves(allocator, entity);
    destroy_children(allocator, &entity->root);
}

bool kerf_entity_take(kerf_context *context, kerf_entity *entity, kerf_entity *from)
{
    size_t total = (size_t)entity->curves.count + from->curves.count;
    if (!kerf_allocated(context, KERF_RESERVE(context->allocator, &entity->curves, total))) {
        return false;
    }
    for (uint32_t i = 0; i < from->curves.count; i++) {
        entity->curves.items[entity->curves.count++] = from->curves.items[i];
    }
    from->curves.count = 0;
    kerf_item_take_children(&entity->root, &from->root);
    return true;
}

kerf_curve *kerf_entity_add_curve(kerf_context *context, kerf_entity *entity, kerf_curve curve)
{
    if (!kerf_allocated(context, KERF_PUSH(context->allocator, &entity->curves, curve))) {
        return NULL;
    }
    kerf_curve *added = &entity->curves.items[entity->curves.count - 1];
    return kerf_curve_begin(context, added) ? added : NULL;
}

kerf_key *kerf_entity_find_key(const kerf_entity *entity, const char *name)
{
    for (uint32_t i = 0; i < entity->keys.count; i++) {
        if (strcmp(entity->keys.items[i].name, name) == 0) {
            return &entity->keys.items[i];
        }
    }
    return NULL;
}

void kerf_key_release(const kerf_allocator *allocator, kerf_key key)
{
    kerf_text_free(allocator, (char *)key.name);
    kerf_text_free(allocator, (char *)key.value);
}

const char *kerf_entity_get(const kerf_entity *entity, const char *name)
{
    const kerf_key *key = kerf_entity_find_key(entity, name);
    return key ? key->value : "";
}

bool kerf_entity_is(const kerf_entity *entity, const char *pattern)
{
    return kerf_text_matches(kerf_entity_get(entity, "classname"), pattern);
}

bool kerf_entity_set(kerf_context *context, kerf_entity *entity, const char *name,
                     const char *value, uint32_t line)
{
    const kerf_allocator *allocator = context->allocator;
    kerf_key *old = kerf_entity_find_key(entity, name);
    if (!old && entity->keys.count == KERF_MAX_KEYS) {
        return KERF_FAIL(context, KERF_TOO_LARGE, line, "the entity is past the limit of %d keys",
                         KERF_MAX_KEYS);
    }
    kerf_key key = {kerf_text_copy(allocator, name), kerf_text_copy(allocator, value)};
    bool stored = key.name && key.value && (old || KERF_PUSH(allocator, &entity->keys, key));
    kerf_key unused = !stored ? key : old ? *old : (kerf_key){0};
    if (stored && old) {
        *old = key;
    }
    kerf_key_release(allocator, unused);
    return kerf_allocated(context, stored);
}

bool kerf_entity_origin(const kerf_entity *entity, double origin[3])
{
    if (kerf_parse_numbers(kerf_entity_get(entity, "origin"), origin, 3) &&
        fabs(origin[0]) + fabs(origin[1]) + fabs(origin[2]) < 1e30) {
        return true;
    }
    origin[0] = origin[1] = origin[2] = 0;
    return false;
}

/* ---- Documents ---- */

bool kerf_document_begin(kerf_context *context, kerf_document *document)
{
    *document = (kerf_document){.grid = KERF_DEFAULT_GRID};
    return kerf_document_add_entity(context, document, 0);
}

void kerf_document_release(const kerf_allocator *allocator, kerf_document *document)
{
    KERF_RELEASE(allocator, &document->source.text);
    KERF_RELEASE(allocator, &document->source.brushes);
    KERF_RELEASE(allocator, &document->source.entities);
    KERF_RELEASE(allocator, &document->source.keys);
    KERF_RELEASE(allocator, &document->source.tails);
    KERF_RELEASE(allocator, &document->source.external_names);
    while (document->entities.top) {
        kerf_document_remove_entity(allocator, document, kerf_document_world(document));
    }
    kerf_lookup_release(allocator, &document->ids);
    KERF_RELEASE(allocator, &document->file_items);
    kerf_lookup_release(allocator, &document->later_items);
    kerf_kept_maps_release(allocator, &document->kept_maps);
    for (uint32_t i = 0; i < document->inputs.count; i++) {
        kerf_text_free(allocator, document->inputs.items[i]);
    }
    KERF_RELEASE(allocator, &document->inputs);
}

bool kerf_document_add_input(kerf_context *context, kerf_document *document, const char *path)
{
    for (uint32_t i = 0; i < document->inputs.count; i++) {
        if (strcmp(document->inputs.items[i], path) == 0) {
            return true;
        }
    }
    char *copy = kerf_text_copy(context->allocator, path);
    if (copy && KERF_PUSH(context->allocator, &document->inputs, copy)) {
        return true;
    }
    kerf_text_free(context->allocator, copy);
    return kerf_allocated(context, false);
}

kerf_entity *kerf_document_add_entity(kerf_context *context, kerf_document *document, uint32_t line)
{
    kerf_entity *entity = kerf_alloc_zeroed(context->allocator, sizeof *entity);
    if (!kerf_allocated(context, entity)) {
        return NULL;
    }
    entity->root.desc.shape = KERF_GROUP;
    entity->root.line = line;
    kerf_sequence *entities = &document->entities;
    kerf_sequence_insert(entities, &entity->root.link, kerf_sequence_count(entities));
    return entity;
}

void kerf_document_remove_entity(const kerf_allocator *allocator, kerf_document *document,
                                 kerf_entity *entity)
{
    for (int contents = 0; contents < KERF_WORLD_COUNT; contents++) {
        kerf_world_destroy(entity->worlds[contents]);
    }
    for (uint32_t i = 0; i < entity->keys.count; i++) {
        kerf_key_release(allocator, entity->keys.items[i]);
    }
    KERF_RELEASE(allocator, &entity->keys);
    kerf_entity_clear(allocator, entity);
    kerf_sequence_remove(&document->entities, &entity->root.link);
    kerf_free(allocator, entity, sizeof *entity);
}

bool kerf_document_merge_entity(kerf_context *context, kerf_document *document, kerf_entity *entity)
{
    KERF_ASSERT(entity != kerf_document_world(document));
    kerf_entity *world = kerf_document_world(document);
    bool ok = kerf_entity_take(context, world, entity);
    bool is_world = kerf_entity_is(entity, "worldspawn");
    for (uint32_t i = 0; ok && is_world && i < entity->keys.count; i++) {
        const kerf_key *key = &entity->keys.items[i];
        ok = kerf_entity_set(context, world, key->name, key->value, entity->root.line);
    }
    kerf_document_remove_entity(context->allocator, document, entity);
    return ok;
}

static bool holds_a_cutter(const kerf_item *group)
{
    KERF_EACH_CHILD(child, group)
    {
        if (child->desc.op != KERF_ADD) {
            return true;
        }
    }
    return false;
}

bool kerf_document_unite(kerf_context *context, kerf_document *document)
{
    KERF_ASSERT(!kerf_document_world(document)->worlds[KERF_SOLID]);
    kerf_item *world = &kerf_document_world(document)->root;
    KERF_EACH_ENTITY(entity, document)
    {
        drop_curves(context->allocator, entity);
        if (&entity->root == world) {
            continue;
        }
        /* A group keeps an entity's cutters to that entity. */
        if (!holds_a_cutter(&entity->root)) {
            kerf_item_take_children(world, &entity->root);
        } else if (!kerf_item_take_as_group(context, world, &entity->root, KERF_ADD)) {
            return false;
        }
    }
    kerf_item_make_solid(world);
    return true;
}
