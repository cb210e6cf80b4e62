/* What Kerf keeps of Quake 3's shaders and Doom 3's materials, which it calls shaders too. */
#ifndef KERF_LEVEL_DOCUMENT_SHADER_TABLE_H
#define KERF_LEVEL_DOCUMENT_SHADER_TABLE_H

#include "text/context.h"
#include "text/lookup.h"

/* The images that a surface may have besides its colour. */
typedef enum kerf_map_kind {
    KERF_NORMAL_MAP,
    KERF_ROUGHNESS_MAP,
    KERF_EMISSION_MAP,
    KERF_MAP_KIND_COUNT
} kerf_map_kind;

/* How an image is drawn over what lies behind it. */
typedef enum kerf_blend {
    KERF_BLEND_NONE,
    KERF_BLEND_ALPHA,
    KERF_BLEND_ADD,
    KERF_BLEND_MULTIPLY
} kerf_blend;

/* Its images are paths from a game's folder, or NULL. */
typedef struct kerf_shader {
    char *name;      /* in lower case, with forward slashes and with no image's ending */
    uint32_t traits; /* see traits.h. 0: it says nothing of what the surface is */
    char *image, *editor_image, *maps[KERF_MAP_KIND_COUNT];
    kerf_blend blend;      /* of `image` */
    bool has_green_upward; /* in its normal map, as glTF wants */
    /* Until all files are read: the shader that it builds on, or NULL, and where it says so. */
    char *base, *file;
    uint32_t line;
} kerf_shader;

typedef struct kerf_shader_table {
    KERF_ARRAY(kerf_shader) shaders;
    kerf_lookup by_name; /* to places in that array */
} kerf_shader_table;

/* The length of a name without its ending, if that is an image's. */
size_t kerf_image_stem_length(const char *name);

/* Writes a name as a shader's `name` has it, cut short at KERF_MAX_NAME_BYTES. */
void kerf_shader_key(const char *name, char key[KERF_MAX_NAME_BYTES + 1]);

/* Takes over the shader's strings whatever the result. The first of a name stays. */
bool kerf_shader_table_add(kerf_context *context, kerf_shader_table *table, kerf_shader *shader);

/* By a material's name, with or without "textures/" before it. NULL: there is none. */
kerf_shader *kerf_shader_table_find(const kerf_shader_table *table, const char *material);

void kerf_shader_release(const kerf_allocator *allocator, kerf_shader *shader);
void kerf_shader_table_release(const kerf_allocator *allocator, kerf_shader_table *table);

#endif
