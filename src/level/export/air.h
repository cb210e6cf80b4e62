/* Takes a level, and gives the empty space around its static solid, as convex fragments. Those that
 * an entity can reach are inside. */
#ifndef KERF_LEVEL_EXPORT_AIR_H
#define KERF_LEVEL_EXPORT_AIR_H

#include "csg/inspect.h"
#include "level/document/document.h"

typedef struct kerf_air_cell kerf_air_cell;

typedef struct kerf_air {
    const kerf_allocator *allocator;
    kerf_world *world;
    KERF_ARRAY(kerf_air_cell) cells; /* one for each fragment, by its `island` */
    kerf_record_array near;          /* scratch memory */
    bool has_inside;                 /* some entity stands in the air */
    /* The shortest way from an entity to the outside, if there is one: x, y and z of each point. */
    KERF_ARRAY(double) leak;
    const kerf_entity *leaking;
    bool is_hairline; /* it leaks only through cracks under 1 mm wide, which count as shut */
} kerf_air;

/* Release it whatever the result. */
bool kerf_find_air(kerf_context *context, const kerf_document *document, double units_per_metre,
                   kerf_air *air);
void kerf_air_release(kerf_air *air);

bool kerf_is_inside(const kerf_air *air, const kerf_fragment_record *record);

#endif
