/* An entity's curves as sheets, in a world of their own. The curves come first there, and then the
 * entity's top-level cutters. They are no items, and so take no serials. */
#ifndef KERF_LEVEL_WORLDS_SHEETS_H
#define KERF_LEVEL_WORLDS_SHEETS_H

#include "level/document/document.h"

/* Gives an empty world a brush for each curve, and updates it. A brush's `user_data` is the curve's
 * index. */
bool kerf_insert_sheets(kerf_context *context, const kerf_entity *entity, kerf_world *world);

/* Passes each triangle that is left of the entity's curves, as of the last update, until a call
 * returns false. Returns whether none did. */
typedef bool kerf_curve_visitor(void *user, const kerf_curve *curve, const kerf_vertex *vertices,
                                const uint32_t indices[3]);
bool kerf_visit_curves(const kerf_entity *entity, kerf_curve_visitor *visit, void *user);

#endif
