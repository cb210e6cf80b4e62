/* Materials' names, and the numbers that stand for them in the kernel. */
#ifndef KERF_LEVEL_DOCUMENT_MATERIALS_H
#define KERF_LEVEL_DOCUMENT_MATERIALS_H

#include "level/document/material_rules.h"
#include "level/document/shader_table.h"
#include "text/lookup.h"

/* A material number holds the index of its name, with the flags of <kerf/level.h> below and above
 * that. Name 0 is empty: the default. Paged files store these numbers, and the viewer uses the
 * other bits. kerf_material_index has the same shift and mask. */
enum {
    KERF_MATERIAL_NAME_SHIFT = 2,
    KERF_MAX_MATERIALS = (1 << 21) - 1,

    KERF_MATERIAL_NAME = KERF_MAX_MATERIALS << KERF_MATERIAL_NAME_SHIFT,
    KERF_MATERIAL_TRANSPARENCY = KERF_MATERIAL_MASKED | KERF_MATERIAL_BLENDED |
                                 KERF_MATERIAL_TRANS33 | KERF_MATERIAL_TRANS66,
    /* The flags that a .map does not spell out. They follow from a face's traits. */
    KERF_MATERIAL_MEANING = KERF_MATERIAL_HIDDEN | KERF_MATERIAL_SKY | KERF_MATERIAL_TRANSPARENCY
};

/* How a model's file says that one of its materials looks. */
typedef struct kerf_appearance {
    char *name;      /* in that file */
    float colour[3]; /* linear. It multiplies the image */
    bool is_double_sided;
    kerf_bytes image; /* the bytes of a PNG, a TGA or a JPEG */
    char *path;       /* of the file that holds those. NULL: it has no image */
    bool is_embedded; /* that file is the model's own */
} kerf_appearance;

/* Outlives documents, so that equal brushes in two of them have equal numbers. */
typedef struct kerf_materials {
    KERF_ARRAY(char *) names; /* from name 1 */
    kerf_lookup numbers;
    KERF_ARRAY(kerf_appearance) appearances; /* by the index of the name. Most are all zero */
    kerf_material_rules rules; /* of the user's materials file, as it was at the last load */
    kerf_shader_table shaders; /* among the level's textures, likewise */
} kerf_materials;

/* The number of that name with no flags. */
bool kerf_materials_add(kerf_context *context, kerf_materials *materials, const char *name,
                        uint32_t line, uint32_t *material);
/* Adds the names of `from` past its own count, so that both number materials alike. */
bool kerf_materials_extend(kerf_context *context, kerf_materials *materials,
                           const kerf_materials *from);

/* Copies it, in place of any that the material had. */
bool kerf_materials_set_appearance(kerf_context *context, kerf_materials *materials,
                                   uint32_t material, const kerf_appearance *appearance);
/* NULL unless the name is that of a model's material. It lasts until the next is set. */
const kerf_appearance *kerf_materials_appearance(const kerf_materials *materials, const char *name);

kerf_material kerf_materials_get(const kerf_materials *materials, uint32_t material);
void kerf_materials_release(const kerf_allocator *allocator, kerf_materials *materials);

#endif
