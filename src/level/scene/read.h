/* Reads a scene, which is Kerf's own format for a level. See docs/formats.md. */
#ifndef KERF_LEVEL_SCENE_READ_H
#define KERF_LEVEL_SCENE_READ_H

#include "level/document/document.h"

/* Fills a document that has only its empty static world. */
bool kerf_scene_file_read(kerf_context *context, const kerf_bytes *text, kerf_materials *materials,
                          kerf_document *document);

#endif
