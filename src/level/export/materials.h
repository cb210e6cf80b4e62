/* The materials of a mesh file. A level's material becomes one for each look that its faces have.
 */
#ifndef KERF_LEVEL_EXPORT_MATERIALS_H
#define KERF_LEVEL_EXPORT_MATERIALS_H

#include "level/export/asset.h"

typedef struct kerf_material_table {
    kerf_context *context;
    const kerf_materials *materials;
    const kerf_asset_options *options;
    kerf_asset *asset;
    kerf_lookup names; /* of the materials so far */
} kerf_material_table;

/* Makes the asset's table of sources, with a place for each of the level's materials. */
bool kerf_material_table_begin(kerf_material_table *table);
void kerf_material_table_end(kerf_material_table *table);

/* `material` has its hints. It finds the material's image when it is first asked. */
bool kerf_material_table_look(kerf_material_table *table, uint32_t material, double opacity,
                              kerf_look *look);

/* The place among the asset's materials of a material with a look that the above gave it. */
bool kerf_material_table_add(kerf_material_table *table, uint32_t material, kerf_look look,
                             uint32_t *asset_material);

#endif
