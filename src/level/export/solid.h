/* A level as one closed solid, which is what an STL is for. */
#ifndef KERF_LEVEL_EXPORT_SOLID_H
#define KERF_LEVEL_EXPORT_SOLID_H

#include "level/document/document.h"

/* Whether all that it draws is one world's whole mesh, so that there is nothing to unite. */
bool kerf_is_one_solid(const kerf_document *document);

/* Makes `solid`, which is to be released whatever the result: the union of every brush of drawn
 * contents, in every entity of `document`. Every side is drawn. Curves and sheets enclose
 * nothing, and are left out. It gets a world and no items.
 *
 * This builds the level a second time. With `uses_up` it first frees the worlds of `document`, and
 * then its brushes, so that the two builds never take memory at once. */
bool kerf_unite_level(kerf_context *context, kerf_document *document, bool uses_up,
                      kerf_document *solid);

#endif
