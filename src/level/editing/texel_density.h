/* Textures for a new brush, at the scale of those around it.
 *
 * The kernel's default repeats a texture once per unit. That suits a scene in metres, but a .map's
 * unit is about one texel, and each game and level has a scale of its own. So a side with no
 * mapping gets the default projection, at the texel density of the surfaces that it meets. */
#ifndef KERF_LEVEL_EDITING_TEXEL_DENSITY_H
#define KERF_LEVEL_EDITING_TEXEL_DENSITY_H

#include "level/document/document.h"

typedef struct kerf_texel_density {
    double per_unit;
    bool is_in_texels; /* otherwise it counts whole images */
} kerf_texel_density;

typedef KERF_ARRAY(kerf_side) kerf_side_array;

/* These two give a mapping to each side of `desc` that has none, and leave `desc` pointing into
 * `sides`, which must not be its own. `parent` is the group that it is to go in, or NULL. A brush
 * that the kernel would refuse is left as it is. False: out of memory. */
bool kerf_project_sides(const kerf_allocator *allocator, uint32_t grid, kerf_texel_density density,
                        const kerf_item *parent, kerf_brush_desc *desc, kerf_side_array *sides);

/* At the density of its neighbours in `world`. An empty world has `otherwise`. */
bool kerf_project_like_neighbours(const kerf_allocator *allocator, kerf_world *world,
                                  kerf_texel_density otherwise, const kerf_item *parent,
                                  kerf_brush_desc *desc, kerf_side_array *sides);

/* Whether every side of the brush is just as those would make it, and at which density. */
bool kerf_is_projected(const kerf_allocator *allocator, uint32_t grid, const kerf_item *brush,
                       kerf_texel_density *density);

/* What a level with no brush would have. */
static inline kerf_texel_density kerf_usual_density(const kerf_document *document)
{
    return (kerf_texel_density){1, document->is_map};
}

#endif
