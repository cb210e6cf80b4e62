/* Quake-family .map files. */
#ifndef KERF_LEVEL_MAP_H
#define KERF_LEVEL_MAP_H

#include "level/document/document.h"
#include "text/text.h"

/* A face's points only fix its plane, and may lie far outside the grid. This is further still. */
#define KERF_FARTHEST_MAP_POINT 1e12

/* The default grid, halved seven times. It reaches as far as floats can tell units apart. */
#define KERF_COARSEST_MAP_GRID (KERF_DEFAULT_GRID / 128)

/* Adds each entity just as the file has it, after the document's still empty static world.
 * It writes over `text`. External maps are found from the folder of the context's file. */
bool kerf_map_read(kerf_context *context, char *text, kerf_materials *materials,
                   kerf_document *document);

/* Does what a map compiler would: drops omitted layers, fills the static world, adds its cutters.
 */
bool kerf_map_arrange(kerf_context *context, kerf_document *document);

/* What a brush holds once its entity's class has had its say. */
kerf_contents kerf_map_contents_in(const kerf_entity *entity, kerf_contents own);

/* Whether its class or keys ask for anything but adding. */
bool kerf_map_entity_cuts(const kerf_entity *entity);

/* Sets the entity's "origin" to the centre of a brush's bounds. */
bool kerf_map_set_origin(kerf_context *context, kerf_entity *entity, const kerf_item *brush);

/* Once it is loaded: notes which of its file's brushes it holds. */
void kerf_map_hold_sources(kerf_document *document);

#endif
