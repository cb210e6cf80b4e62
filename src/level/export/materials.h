/* The materials of a mesh file. A level's material becomes one for each look that its faces have.
 */
#ifndef KERF_LEVEL_EXPORT_MATERIALS_H
#define KERF_LEVEL_EXPORT_MATERIALS_H

#include "level/export/asset.h"

typedef struct kerf_finisher {
    kerf_context *context;
    const kerf_materials *materials;
    const kerf_model_options *options;
    kerf_model *model;
    kerf_lookup names; /* of the finishes so far */
} kerf_finisher;

/* Makes the model's table of sources, with a place for each of the level's materials. */
bool kerf_finisher_begin(kerf_finisher *finisher);
void kerf_finisher_end(kerf_finisher *finisher);

/* `material` has its hints. It finds the material's image when it is first asked. */
bool kerf_finisher_look(kerf_finisher *finisher, uint32_t material, double opacity,
                        kerf_look *look);

/* The place among the model's finishes of a material with a look that the above gave it. */
bool kerf_finisher_add(kerf_finisher *finisher, uint32_t material, kerf_look look,
                       uint32_t *finish);

#endif
