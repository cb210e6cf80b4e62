/* Textures for a new brush, at the scale of those around it.
 *
 * The kernel's default repeats a texture once per unit. That suits a scene in metres, but a .map's
 * unit is about one texel, and each game and level has a scale of its own. So a side with no
 * mapping gets the default projection, at the texel density of the surfaces that it meets. */
#ifndef KERF_LEVEL_EDITING_TEXEL_DENSITY_H
#define KERF_LEVEL_EDITING_TEXEL_DENSITY_H

#include "level/document/document.h"

#include <kerf/editing.h>

/* A kerf_projection, with its parent found. */
typedef struct kerf_projection_site {
    const kerf_item *parent; /* or NULL */
    kerf_world *neighbours;
    kerf_texel_density density;
} kerf_projection_site;

/* Gives a mapping to each side of `desc` that has none, and may leave `desc` pointing into `sides`,
 * which must not be its own. A brush that the kernel would refuse is left as it is. */
bool kerf_project_sides(kerf_context *context, const kerf_document *document,
                        const kerf_projection_site *site, kerf_brush_desc *desc,
                        kerf_side_array *sides);

/* The density at which every side of the brush is just as that would make it, or else all zero. */
bool kerf_find_projected_density(kerf_context *context, uint32_t grid, const kerf_item *brush,
                                 kerf_texel_density *density);

#endif
