/* The level's tree, as the editor reads it. An item is a brush, a group or an entity's root, and
 * goes by its serial. The serial 0 is none. */
#ifndef KERF_EDITOR_ITEM_H
#define KERF_EDITOR_ITEM_H

#include "text/context.h"

#include <kerf/editing.h>

/* The pointers in `desc` last until the item, or a group around it, next changes. */
typedef struct level_item {
    uint32_t serial; /* 0: it is not in the level */
    uint32_t parent; /* 0: it is an entity's root */
    uint32_t index, child_count;
    kerf_entity_id entity;
    kerf_level_brush_desc desc;
} level_item;

enum { WORLD_ROOT = 1 }; /* the serial of the static world's root */

level_item item_at(const kerf_level *level, uint32_t serial);

static inline bool is_group(const level_item *described)
{
    return described->desc.brush.shape == KERF_GROUP;
}

/* Whether it stands for an entity. The static world's root does too. */
static inline bool is_root(const level_item *described)
{
    return described->serial && !described->parent;
}

static inline bool item_exists(const kerf_level *level, uint32_t serial)
{
    return kerf_level_brush_at(level, serial).serial != 0;
}

static inline uint32_t parent_of(const kerf_level *level, uint32_t serial)
{
    return kerf_level_parent(level, kerf_level_brush_at(level, serial)).serial;
}

static inline uint32_t child_of(const kerf_level *level, uint32_t group, uint32_t index)
{
    return kerf_level_child(level, kerf_level_brush_at(level, group), index).serial;
}

static inline uint32_t next_sibling(const kerf_level *level, uint32_t serial)
{
    return kerf_level_next(level, kerf_level_brush_at(level, serial)).serial;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define EACH_CHILD(child, level, group)                                                            \
    for (uint32_t child = child_of(level, group, 0); child; child = next_sibling(level, child))
#define EACH_ROOT(root, level)                                                                     \
    for (uint32_t root = WORLD_ROOT; root; root = next_sibling(level, root))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether it lies directly in an entity's root. */
static inline bool is_top_level(const kerf_level *level, uint32_t serial)
{
    return parent_of(level, parent_of(level, serial)) == 0;
}

/* From an item's own frame to the world's. */
kerf_matrix item_to_world(const kerf_level *level, uint32_t serial);

/* Of an entity's root. They last until that entity next changes. */
kerf_entity_desc keys_of(const kerf_level *level, uint32_t root);
/* NULL if there is no such key. */
const char *find_value(const kerf_entity_desc *keys, const char *name);
bool have_same_value(const kerf_entity_desc *a, const kerf_entity_desc *b, const char *name);

/* ---- Descriptions that outlast their items ---- */

/* With its arrays and its id, in one allocation. */
const kerf_level_brush_desc *desc_copy(kerf_context *context, const kerf_level_brush_desc *desc);
const kerf_entity_desc *keys_copy(kerf_context *context, const kerf_entity_desc *desc);
/* Both take NULL. */
void desc_free(const kerf_allocator *allocator, const kerf_level_brush_desc *copy);
void keys_free(const kerf_allocator *allocator, const kerf_entity_desc *copy);

bool have_same_materials(const kerf_brush_desc *a, const kerf_brush_desc *b);

#endif
