/* What the public calls that make bodies share. */
#ifndef KERF_CSG_BODIES_H
#define KERF_CSG_BODIES_H

#include "csg/body/copy.h"

#include <kerf/body.h>

/* A body on its way. Start it, fill `selector`, gather, copy into the body's world, and finish. */
typedef struct kerf_body_draft {
    kerf_world *source;
    kerf_selector selector;
    kerf_classifier near;
    kerf_body *body; /* once it has been gathered for, unless the selector is empty */
} kerf_body_draft;

kerf_body_draft kerf_body_start(kerf_world *source);

/* Finds the brushes near the selector, and makes a body with an empty world. */
kerf_status kerf_body_gather(kerf_body_draft *draft);

/* How to copy all that was gathered. */
kerf_copy kerf_body_copy(const kerf_body_draft *draft);

/* Intersects the body's world with the selector. `like` and `density` are as for a stencil. */
kerf_status kerf_body_confine(kerf_body_draft *draft, kerf_brush_desc like,
                              const double density[2]);

/* Gathers, copies all and confines. */
kerf_status kerf_body_select(kerf_body_draft *draft, kerf_brush_desc like, const double density[2]);

/* Releases the draft whatever `status` is so far. `body` gets NULL on failure, or if it is empty.
 */
kerf_status kerf_body_finish(kerf_body_draft *draft, kerf_status status, kerf_body **body);

#endif
