/* How transparent a face is drawn.
 *
 * A wall's image may use its alpha for something else, such as gloss. So alpha counts only where
 * the material's bits, its name or the brush's contents say that light may pass. */
#ifndef KERF_LEVEL_DOCUMENT_LOOK_H
#define KERF_LEVEL_DOCUMENT_LOOK_H

#include "level/document/materials.h"

kerf_name_hints kerf_hints_of_name(const kerf_materials *materials, const char *name);

/* Whether the image's alpha can change the face's look. */
bool kerf_face_needs_alpha(const kerf_look_query *face);

/* `opacity` is that of its entity. */
kerf_look kerf_face_look(const kerf_look_query *face, double opacity);

#endif
