/* Where a shape that stands still has sunk into the surface. */
#ifndef KERF_CSG_QUERY_CONTACT_H
#define KERF_CSG_QUERY_CONTACT_H

#include "csg/query/convex.h"
#include "csg/query/scratch.h"

/* A move that takes a shape off one face or edge. Its depth is 0 if there is no need. */
typedef struct kerf_penetration {
    vector normal;
    double depth;
} kerf_penetration;

/* The deepest contact, in units. It supposes that the shape's centre is not in the solid. */
kerf_status kerf_query_contact(kerf_queries *queries, const kerf_convex *shape,
                               kerf_penetration *contact);

#endif
