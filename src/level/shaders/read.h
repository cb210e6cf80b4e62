/* Finds the shader files among folders and archives, and reads them all. */
#ifndef KERF_LEVEL_SHADERS_READ_H
#define KERF_LEVEL_SHADERS_READ_H

#include "level/archives/search_path.h"
#include "level/document/document.h"

enum {
    KERF_MAX_SHADER_FILE_BYTES = 16 << 20,
    KERF_MAX_SHADER_BYTES = 128 << 20, /* of all the files */
    KERF_MAX_BASE_SHADERS = 16         /* that build on one another */
};

/* Fills an empty table. Release it whatever the result. */
bool kerf_shaders_read(kerf_context *context, kerf_search_path *search, kerf_shader_table *table);

/* The same, from the `textures` of the context's options. The document notes the files. */
bool kerf_shaders_read_for(kerf_context *context, kerf_document *document,
                           kerf_shader_table *table);

#endif
