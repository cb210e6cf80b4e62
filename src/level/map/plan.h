/* Which entity of the saved .map each brush goes in. */
#ifndef KERF_LEVEL_MAP_PLAN_H
#define KERF_LEVEL_MAP_PLAN_H

#include "base/sort.h"
#include "level/map/write.h"

/* In a level that no .map was behind, this stands for the end of worldspawn. */
enum { KERF_NEW_WORLD_END = 1 };

typedef struct kerf_map_plan {
    /* The source's entities as its text has them, layers and groups included. */
    kerf_document file;
    kerf_lookup entities_by_end;

    /* For each of the source's brushes, the brush that keeps its place. NULL: the place goes. */
    KERF_ARRAY(const kerf_item *) holders;
    /* The brushes that go in the source's entities, in their order, by the end of that entity. */
    kerf_keyed_array queue;
    /* The static world's brushes that go in new entities after all of those, in their order. */
    KERF_ARRAY(const kerf_item *) appended;
} kerf_map_plan;

/* Release the plan whatever the result. */
bool kerf_map_plan_make(const kerf_map_writer *writer, kerf_map_plan *plan);
void kerf_map_plan_release(const kerf_allocator *allocator, kerf_map_plan *plan);

/* The source's entity whose closing brace is there, or NULL. */
const kerf_entity *kerf_map_plan_entity(const kerf_map_plan *plan, uint32_t end);

/* The source's brush that this one was made from, if it could go back into that one's entity. */
const kerf_source_brush *kerf_map_source_of(const kerf_document *document, const kerf_item *brush);

/* Whether the source's text for it still says what it is. */
bool kerf_map_is_untouched(const kerf_document *document, const kerf_item *brush);

/* TrenchBroom's key for a layer that is left out of a build. On worldspawn it is for the default.
 */
#define KERF_OMIT_LAYER_KEY "_tb_layer_omit_from_export"

/* Whether it is a brush of the static world that only a func_detail_illusionary of its own can make
 * illusionary, since no name, flag or class that it has would. */
bool kerf_map_needs_illusionary_class(const kerf_map_writer *writer, const kerf_item *brush);

#endif
