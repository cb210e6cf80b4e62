#include "level/map/late.h"

#include "base/sort.h"
#include "level/document/classes.h"
#include "level/map/map.h"

bool kerf_entity_is_late(const kerf_entity *entity)
{
    return kerf_entity_has_set(entity, KERF_LATE_KEY) && kerf_class_is_static(entity) &&
           !kerf_entity_is(entity, "worldspawn");
}

/* Arranging dissolves the entities, so each brush first takes its entity's turn as its serial. No
 * editor has numbered them yet. */
static void note_turns(const kerf_document *document)
{
    uint32_t turn = 0;
    KERF_EACH_ENTITY(entity, document)
    {
        bool has_turn = kerf_entity_is_late(entity) || kerf_map_entity_cuts(entity);
        turn += has_turn;
        KERF_EACH_CHILD(brush, &entity->root)
        {
            brush->serial = has_turn ? turn : 0;
        }
    }
}

/* Of a brush, or of the group that an intersecting entity has become. It leaves every serial 0. */
static uint32_t take_turn(kerf_item *item)
{
    uint32_t turn = item->serial;
    item->serial = 0;
    KERF_EACH_CHILD(child, item)
    {
        turn = take_turn(child);
    }
    return turn;
}

static bool order_by_turns(kerf_context *context, kerf_item *world)
{
    kerf_keyed_array late = {0};
    bool ok = true;
    KERF_EACH_CHILD(item, world)
    {
        uint32_t turn = take_turn(item);
        ok = ok && (turn == 0 ||
                    KERF_PUSH(context->allocator, &late, (kerf_keyed){turn, .pointer = item}));
    }
    ok = ok && kerf_sort(context->allocator, &late);
    for (uint32_t i = 0; ok && i < late.count; i++) {
        kerf_item_detach(late.items[i].pointer);
        kerf_item_append(world, late.items[i].pointer);
    }
    KERF_RELEASE(context->allocator, &late);
    return kerf_allocated(context, ok);
}

bool kerf_map_arrange_in_order(kerf_context *context, kerf_document *document)
{
    note_turns(document);
    return kerf_map_arrange(context, document) &&
           order_by_turns(context, &kerf_document_world(document)->root);
}
