/* The arrays are reserved in full first, so that the descriptions can point into them. */
#include "csg/body/stencil.h"

#include "csg/shapes/mapping.h"

static kerf_side scaled_mapping(const kerf_plane *plane, const double density[2])
{
    kerf_side side = kerf_default_mapping(plane, false);
    for (int k = 0; k < 3; k++) {
        side.u[k] *= density[0] != 0 ? density[0] : 1;
        side.v[k] *= density[1] != 0 ? density[1] : 1;
    }
    return side;
}

static void describe(const kerf_bound *bound, kerf_brush_desc desc, const double density[2],
                     kerf_stencil *stencil)
{
    desc.shape = KERF_PLANES;
    desc.count = bound->sides.count;
    desc.values = stencil->values.items + stencil->values.count;
    if (density) {
        desc.side_count = desc.count;
        desc.sides = stencil->sides.items + stencil->sides.count;
    }
    for (uint32_t i = 0; i < desc.count; i++) {
        const kerf_bound_side *side = &bound->sides.items[i];
        memcpy(stencil->values.items + stencil->values.count, side->values, sizeof side->values);
        stencil->values.count += 4;
        if (density) {
            stencil->sides.items[stencil->sides.count++] = scaled_mapping(&side->plane, density);
        }
    }
    stencil->descs.items[stencil->descs.count++] = desc;
}

bool kerf_stencil_of(const kerf_selector *selector, const kerf_brush_desc *like,
                     const double density[2], kerf_stencil *stencil)
{
    KERF_ASSERT(stencil->descs.count == 0);
    const kerf_allocator *allocator = selector->allocator;
    size_t sides = 0;
    for (uint32_t i = 0; i < selector->bounds.count; i++) {
        sides += selector->bounds.items[i].sides.count;
    }
    const bool ok = KERF_RESERVE(allocator, &stencil->descs, selector->bounds.count) &&
                    KERF_RESERVE(allocator, &stencil->values, 4 * sides) &&
                    KERF_RESERVE(allocator, &stencil->sides, density ? sides : 0);
    for (uint32_t i = 0; i < selector->bounds.count && ok; i++) {
        describe(&selector->bounds.items[i], *like, density, stencil);
    }
    return ok;
}

void kerf_stencil_release(const kerf_allocator *allocator, kerf_stencil *stencil)
{
    KERF_RELEASE(allocator, &stencil->descs);
    KERF_RELEASE(allocator, &stencil->values);
    KERF_RELEASE(allocator, &stencil->sides);
}
