/* A document's brush in the world's frame: its solid, with its planes snapped to the grid, and its
 * textures.
 *
 * Each call takes a description and the group that holds it, or is about to. A NULL `parent` is the
 * top level. */
#ifndef KERF_LEVEL_DOCUMENT_ITEM_SOLID_H
#define KERF_LEVEL_DOCUMENT_ITEM_SOLID_H

#include "csg/shapes/solid.h"
#include "level/document/document.h"

/* The solid counts in steps of the grid, has details, and numbers its faces as the brush does its
 * sides. Give it to kerf_solid_unshare. A model has none, and is KERF_BAD_ARGUMENT. */
kerf_status kerf_solid_in_world(const kerf_allocator *allocator, uint32_t grid,
                                const kerf_brush_desc *desc, const kerf_item *parent,
                                kerf_solid **solid);

/* Whether its faces are seen from inside it, as a cutter's are. */
bool kerf_is_seen_from_inside(const kerf_brush_desc *desc, const kerf_item *parent);

/* Carry a texture mapping from the brush's own frame to the world's, and back. */
void kerf_mapping_to_world(const kerf_brush_desc *desc, const kerf_item *parent, kerf_side *side);
void kerf_mapping_from_world(const kerf_brush_desc *desc, const kerf_item *parent, kerf_side *side);

/* A side as the mesh shows it: with its material, and its mapping in the world's frame. */
kerf_side kerf_side_in_world(const kerf_brush_desc *desc, const kerf_item *parent,
                             const kerf_solid *solid, uint32_t side);

#endif
