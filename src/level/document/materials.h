/* Materials' names, and the numbers that stand for them in the kernel. */
#ifndef KERF_LEVEL_DOCUMENT_MATERIALS_H
#define KERF_LEVEL_DOCUMENT_MATERIALS_H

#include "level/document/material_rules.h"
#include "text/lookup.h"

#define KERF_MAX_NAME_BYTES 255

/* A material number holds the index of its name, with the flags of <kerf/level.h> below and above
 * that. Name 0 is empty: the default. Paged files store these numbers, and look.h and the viewer
 * use the other bits. */
enum {
    KERF_MATERIAL_NAME_SHIFT = 2,
    KERF_MAX_MATERIALS = (1 << 21) - 1,

    KERF_MATERIAL_NAME = KERF_MAX_MATERIALS << KERF_MATERIAL_NAME_SHIFT,
    KERF_MATERIAL_TRANSPARENCY = KERF_MATERIAL_MASKED | KERF_MATERIAL_BLENDED |
                                 KERF_MATERIAL_TRANS33 | KERF_MATERIAL_TRANS66,
    /* The flags that a .map does not spell out. They follow from a face's traits. */
    KERF_MATERIAL_MEANING = KERF_MATERIAL_HIDDEN | KERF_MATERIAL_SKY | KERF_MATERIAL_TRANSPARENCY
};

static inline uint32_t kerf_material_index(uint32_t material)
{
    return (material & KERF_MATERIAL_NAME) >> KERF_MATERIAL_NAME_SHIFT;
}

/* Outlives documents, so that equal brushes in two of them have equal numbers. */
typedef struct kerf_materials {
    KERF_ARRAY(char *) names; /* from name 1 */
    kerf_lookup numbers;
    kerf_material_rules rules; /* of the user's materials file, as it was at the last load */
} kerf_materials;

/* The number of that name with no flags. */
bool kerf_materials_add(kerf_context *context, kerf_materials *materials, const char *name,
                        uint32_t line, uint32_t *material);
kerf_material kerf_materials_get(const kerf_materials *materials, uint32_t material);
void kerf_materials_release(const kerf_allocator *allocator, kerf_materials *materials);

#endif
