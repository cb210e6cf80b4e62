/* Reads the user's materials file into rules. It stands apart from them because it needs JSON. */
#ifndef KERF_LEVEL_DOCUMENT_MATERIALS_FILE_H
#define KERF_LEVEL_DOCUMENT_MATERIALS_FILE_H

#include "level/document/material_rules.h"

/* Fills empty rules. Release them whatever the result. */
bool kerf_material_rules_read(kerf_context *context, const char *path, kerf_material_rules *rules);

#endif
