/* Materials' names, and the numbers that stand for them in the kernel. */
#ifndef KERF_LEVEL_MATERIALS_H
#define KERF_LEVEL_MATERIALS_H

#include "text/context.h"
#include "text/lookup.h"

#define KERF_MAX_NAME_BYTES 255

/* A material number is the index of its name, above two flags. Name 0 is empty: the default. */
enum { KERF_MATERIAL_HIDDEN = 1, KERF_MATERIAL_TEXELS = 2, KERF_MATERIAL_NAME_SHIFT = 2 };

/* Outlives documents, so that equal brushes in two of them have equal numbers. */
typedef struct kerf_materials {
    KERF_ARRAY(char *) names; /* from name 1 */
    kerf_lookup numbers;
} kerf_materials;

/* The number of that name with no flags. */
bool kerf_materials_add(kerf_context *context, kerf_materials *materials, const char *name,
                        uint32_t line, uint32_t *material);
kerf_material kerf_materials_get(const kerf_materials *materials, uint32_t material);
void kerf_materials_release(const kerf_allocator *allocator, kerf_materials *materials);

#endif
