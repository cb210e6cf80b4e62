/* A level as its file gives it: entities, each with keys, a tree of brushes and curved surfaces.
 * Every reader makes a document, and every writer reads one. */
#ifndef KERF_LEVEL_DOCUMENT_DOCUMENT_H
#define KERF_LEVEL_DOCUMENT_DOCUMENT_H

#include "level/document/curve.h"
#include "level/document/map_source.h"
#include "level/document/materials.h"
#include "level/document/models.h"
#include "level/document/reading.h"
#include "level/document/sequence.h"

#define KERF_MAX_KEYS 1024  /* of one entity */
#define KERF_MAX_SMOOTH 180 /* degrees: no two faces meet at more */

/* ---- Brushes ---- */

/* The kinds of contents before this one have their meshes kept up to date. */
#define KERF_MESHED_CONTENTS KERF_CLIP

_Static_assert(KERF_CONTENTS_COUNT == KERF_MARKER + 1, "an entity has a world for each kind");

/* After the worlds of its contents, an entity may have one for its curves. See worlds/sheets.h. */
#define KERF_CURVE_WORLD ((kerf_contents)KERF_CONTENTS_COUNT)
#define KERF_WORLD_COUNT (KERF_CONTENTS_COUNT + 1)

/* As files spell a kerf_op and a kerf_contents. Each list ends with NULL. */
extern const char *const kerf_op_names[], *const kerf_contents_names[];

typedef KERF_ARRAY(kerf_side) kerf_side_array;

/* A brush or a group. */
typedef struct kerf_item {
    kerf_link link;         /* first, so that it leads to its item; its place among its siblings */
    kerf_brush_desc desc;   /* its values and sides lie in the item's own block */
    const char *id;         /* likewise, or NULL */
    kerf_contents contents; /* it counts at the top level alone: a group decides for all in it */
    uint32_t line;          /* in the level's file; 0 once an edit has made it */
    /* Its place among the brushes of a .map, from 1, even once it is edited. Of an entity's root,
     * the place among the entities. */
    uint32_t source;
    uint32_t serial; /* of its kerf_level_brush. It is 0 until the item is in a built level */
    struct kerf_item *parent;
    kerf_sequence children;
    kerf_brush brushes[KERF_WORLD_COUNT]; /* what it is in each of its entity's worlds */

    /* During a load. */
    kerf_status refusal;     /* why a .map's brush is to be skipped */
    struct kerf_item *match; /* its like in the other document */
    struct kerf_item *chain; /* for the lists of worlds/match.c */
    uint64_t hashes[2];      /* with all that it holds, and without */
} kerf_item;

/* NULL past the end. */
static inline kerf_item *kerf_item_at(const kerf_item *group, uint32_t index)
{
    return (kerf_item *)kerf_sequence_at(&group->children, index);
}

static inline kerf_item *kerf_item_next(const kerf_item *item)
{
    return (kerf_item *)kerf_link_next(&item->link);
}

static inline kerf_side *kerf_item_side(kerf_item *item, uint32_t side)
{
    return (kerf_side *)&item->desc.sides[side];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define KERF_EACH_ITEM(item, sequence)                                                             \
    for (kerf_item *item = (kerf_item *)kerf_sequence_at(sequence, 0); item;                       \
         item = kerf_item_next(item))
#define KERF_EACH_CHILD(child, group) KERF_EACH_ITEM(child, &(group)->children)
#define KERF_EACH_ENTITY(entity, document)                                                         \
    for (kerf_entity *entity = kerf_document_world(document); entity;                              \
         entity = kerf_entity_next(entity))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The brushes within `top`, which may be one itself. A NULL `after` gives the first. */
const kerf_item *kerf_next_brush(const kerf_item *top, const kerf_item *after);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define KERF_EACH_BRUSH(brush, item)                                                               \
    for (const kerf_item *brush = kerf_next_brush(item, NULL); brush;                              \
         brush = kerf_next_brush(item, brush))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Between an item and the public description of it. Both borrow the arrays and the id. */
kerf_level_brush_desc kerf_item_describe(const kerf_item *item);
kerf_item kerf_item_described(const kerf_level_brush_desc *desc);

/* Copies `desc` and `id`. */
kerf_item *kerf_item_create(kerf_context *context, const kerf_brush_desc *desc, const char *id,
                            uint32_t line);
/* Copies it without its children. */
kerf_item *kerf_item_copy(kerf_context *context, const kerf_item *item);
/* Puts a brush in the form that the scene reader would give it, so that it saves as it is. */
void kerf_item_normalise(kerf_item *item);
/* Copies it with all that it holds. The copy is in no group and no world. */
kerf_item *kerf_item_clone(kerf_context *context, const kerf_item *item);
/* Detaches it and frees it with all that it holds, but leaves the worlds alone. It may be NULL. */
void kerf_item_destroy(const kerf_allocator *allocator, kerf_item *item);

/* Appends clones of the children of `from`. On failure it may have appended some. */
bool kerf_item_clone_children(kerf_context *context, kerf_item *group, const kerf_item *from);

void kerf_item_attach(kerf_item *group, kerf_item *item, uint32_t index);
void kerf_item_append(kerf_item *group, kerf_item *item);
void kerf_item_detach(kerf_item *item);

/* Appends all the children of `from` to `group`. */
void kerf_item_take_children(kerf_item *group, kerf_item *from);
/* The same, within a new group that does `op`. */
bool kerf_item_take_as_group(kerf_context *context, kerf_item *parent, kerf_item *from, kerf_op op);

uint32_t kerf_item_count_brushes(const kerf_item *item);

/* Makes it solid, and every side in it drawn. */
void kerf_item_make_solid(kerf_item *item);

/* ---- Entities ---- */

typedef struct kerf_entity {
    kerf_item root; /* first, so that it leads to its entity; holds the top-level brushes */
    KERF_ARRAY(kerf_key) keys;
    KERF_ARRAY(kerf_curve) curves;
    kerf_world *worlds[KERF_WORLD_COUNT]; /* NULL until a brush needs one */
    bool has_had_cutter;                  /* at its top level. Its curves then need their world */
    /* Of each world, when it was last known to agree with the brushes. See direct_edits.h. */
    uint64_t known_generations[KERF_WORLD_COUNT];
    uint32_t source_end; /* the place of its closing brace in a .map */
    bool has_new_keys;   /* a change has set them, so they may differ from those of its .map */
    kerf_game game;      /* of its .map, which gives its keys their meaning */
} kerf_entity;

kerf_entity *kerf_entity_of(kerf_item *item);

static inline kerf_entity *kerf_entity_next(const kerf_entity *entity)
{
    return (kerf_entity *)kerf_item_next(&entity->root);
}

/* Destroys its brushes and curves. */
void kerf_entity_clear(const kerf_allocator *allocator, kerf_entity *entity);

/* Appends the brushes and curves of `from`, which is left with none. */
bool kerf_entity_take(kerf_context *context, kerf_entity *entity, kerf_entity *from);

/* Checks the curve's size, and returns it with room for its points. */
kerf_curve *kerf_entity_add_curve(kerf_context *context, kerf_entity *entity, kerf_curve curve);

/* NULL if there is no such key. */
kerf_key *kerf_entity_find_key(const kerf_entity *entity, const char *name);
/* Frees both strings, which an entity owns. */
void kerf_key_release(const kerf_allocator *allocator, kerf_key key);

/* Empty if there is no such key. */
const char *kerf_entity_get(const kerf_entity *entity, const char *name);
bool kerf_entity_set(kerf_context *context, kerf_entity *entity, const char *name,
                     const char *value, uint32_t line);

/* Whether its class name fits a pattern of kerf_text_matches. */
bool kerf_entity_is(const kerf_entity *entity, const char *pattern);

/* False, and all zero, unless its "origin" is three numbers within a float's reach. */
bool kerf_entity_origin(const kerf_entity *entity, double origin[3]);

/* ---- Documents ---- */

typedef struct kerf_document {
    kerf_sequence entities; /* the first is the static world */
    kerf_lookup ids;        /* to items */
    /* From serials to items. The file's are in an array, and later ones in a table, so that a game
     * can insert and remove cutters for ever. */
    KERF_ARRAY(kerf_item *) file_items;
    kerf_lookup later_items;
    uint32_t next_serial; /* 0 until the document is built */
    kerf_map_source source;
    kerf_reading reading;      /* set before it is read */
    kerf_kept_maps kept_maps;  /* if the reading keeps them */
    KERF_ARRAY(char *) inputs; /* the other files that were read to make it */
    kerf_models *models;       /* its level's. NULL in a document that no scene is read into */
    uint32_t grid;
    bool is_map; /* its brushes go by their lines, and an empty or open one is only skipped */
} kerf_document;

/* Makes one with an empty static world. Release it whatever the result. */
bool kerf_document_begin(kerf_context *context, kerf_document *document);
void kerf_document_release(const kerf_allocator *allocator, kerf_document *document);

static inline kerf_entity *kerf_document_world(const kerf_document *document)
{
    return (kerf_entity *)kerf_sequence_at(&document->entities, 0);
}

/* NULL past the last. */
static inline kerf_entity *kerf_document_entity(const kerf_document *document, uint32_t index)
{
    return (kerf_entity *)kerf_sequence_at(&document->entities, index);
}

/* The item itself, or the group around it that its entity holds. That has the contents for all. */
static inline const kerf_item *kerf_item_outermost(const kerf_item *item)
{
    while (item->parent->parent) {
        item = item->parent;
    }
    return item;
}

/* How far from the origin its grid reaches. */
static inline double kerf_document_range(const kerf_document *document)
{
    return (double)(1 << 30) / document->grid;
}

/* Notes another file that it is read from, unless that is noted already. */
bool kerf_document_add_input(kerf_context *context, kerf_document *document, const char *path);

kerf_entity *kerf_document_add_entity(kerf_context *context, kerf_document *document,
                                      uint32_t line);
void kerf_document_remove_entity(const kerf_allocator *allocator, kerf_document *document,
                                 kerf_entity *entity);

/* Removes it, and gives the static world its brushes, its curves and, of a worldspawn, its keys. */
bool kerf_document_merge_entity(kerf_context *context, kerf_document *document,
                                kerf_entity *entity);

/* Moves every entity's brushes to the end of the static world, solid and drawn. Drops curves. */
bool kerf_document_unite(kerf_context *context, kerf_document *document);

#endif
