/* Gathers the triangles of an entity's worlds, and makes primitives of them. */
#ifndef KERF_LEVEL_EXPORT_GATHER_H
#define KERF_LEVEL_EXPORT_GATHER_H

#include "level/export/materials.h"
#include "level/export/numbering.h"
#include "level/worlds/sheets.h"

typedef struct kerf_surface kerf_surface;

typedef struct kerf_gatherer {
    kerf_context *context;
    const kerf_materials *materials;
    const kerf_asset_options *options;
    kerf_asset *asset;
    kerf_material_table table;
    double opacity; /* of the entity */
    bool is_static; /* so is the entity. Only then are its faces culled, or put in chunks */

    /* The asset's order ends with the triangles that have been gathered, and are in no primitive
     * yet. The key of a drawn one is its surface's number. */
    uint32_t first_gathered;
    kerf_numbering surface_numbers; /* by material, contents and chunk */
    KERF_ARRAY(kerf_surface) surfaces;
    KERF_ARRAY(uint32_t) surface_ranks;
} kerf_gatherer;

/* Release it whatever the result. */
bool kerf_gatherer_begin(kerf_gatherer *gatherer, kerf_context *context,
                         const kerf_materials *materials, const kerf_asset_options *options,
                         kerf_asset *asset);
void kerf_gatherer_release(kerf_gatherer *gatherer);

/* Which of a mesh's triangles to take. */
typedef enum kerf_selection { KERF_TAKE_DRAWN, KERF_TAKE_ENCLOSING, KERF_TAKE_ALL } kerf_selection;

/* Mends the soup's triangles from `first` on, and gathers some. The others are mended with them, so
 * that the border between the two stays shut. `world` is the one that they are from, or NULL. */
bool kerf_gather(kerf_gatherer *gatherer, uint32_t first, const kerf_world *world,
                 kerf_contents contents, kerf_selection taken);
bool kerf_gather_world(kerf_gatherer *gatherer, const kerf_entity *entity, kerf_contents contents,
                       kerf_selection taken);
/* `borrow` puts those of their triangles that are wanted in the soup. */
bool kerf_gather_curves(kerf_gatherer *gatherer, const kerf_entity *entity,
                        kerf_curve_visitor *borrow, kerf_selection taken);

static inline uint32_t kerf_count_gathered(const kerf_gatherer *gatherer)
{
    return gatherer->asset->order.count - gatherer->first_gathered;
}

/* Both use up the gathered triangles. The first is for drawn ones, and sorts its primitives by
 * their chunks. The second makes one primitive with positions alone. */
bool kerf_make_primitives(kerf_gatherer *gatherer, kerf_range *primitives);
bool kerf_make_volume(kerf_gatherer *gatherer, kerf_primitive *volume);

#endif
