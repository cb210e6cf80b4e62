/* How long a level's unit is. A .map has 32 to the metre, and a scene is usually in metres. */
#ifndef KERF_LEVEL_DOCUMENT_UNITS_H
#define KERF_LEVEL_DOCUMENT_UNITS_H

#include "level/document/document.h"

/* The key of a scene's worldspawn that gives its units per metre. */
#define KERF_METRE_KEY "_kerf_metre"

/* Of a scene that does not have that key, by the size of its built world. */
double kerf_guess_units_per_metre(const kerf_document *document);

/* Takes that key out of a document that has been read, and gives its value. 0: there was none. */
bool kerf_take_units_per_metre(kerf_context *context, kerf_document *document, double *units);

#endif
