/* Reads the text of a Quake 3 .shader file or a Doom 3 .mtr file. */
#ifndef KERF_LEVEL_SHADERS_PARSE_H
#define KERF_LEVEL_SHADERS_PARSE_H

#include "level/document/shader_table.h"

#define KERF_MAX_SHADERS 250000

/* Adds its shaders to the table. The context's file tells the format by its ending. */
bool kerf_shaders_parse(kerf_context *context, const char *text, kerf_shader_table *table);

#endif
