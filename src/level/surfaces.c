/* The public calls that work out a brush's materials and texture mappings for a change. */
#include "base/float_mode.h"
#include "level/document/item_solid.h"
#include "level/editing/paint.h"
#include "level/editing/texel_density.h"
#include "level/state.h"

#include <math.h>

bool kerf_level_is_map(const kerf_level *level)
{
    return level->document.is_map;
}

kerf_contents kerf_level_contents_in(const kerf_level *level, const kerf_level_brush_desc *desc,
                                     kerf_entity_id entity)
{
    const kerf_painter painter = {&level->document, &level->materials};
    const kerf_entity *found = kerf_level_find_entity(level, entity);
    if (!desc) {
        return KERF_SOLID;
    }
    return found ? kerf_contents_in_entity(&painter, desc, found) : desc->contents;
}

/* The old sides stay until the new ones are whole, since the call may have been reading them. */
static kerf_status lend_sides(const kerf_context *context, kerf_level *level, kerf_side_array sides)
{
    if (context->status == KERF_OK && sides.count > 0) {
        KERF_RELEASE(context->allocator, &level->sides);
        level->sides = sides;
    } else {
        KERF_RELEASE(context->allocator, &sides);
    }
    return context->status;
}

/* Gives the caller a copy that points into no brush, so that it outlasts a change. */
static bool lend_desc(kerf_context *context, kerf_level *level, const kerf_level_brush_desc *desc,
                      kerf_level_brush_desc *lent)
{
    kerf_bytes copy = {0};
    if (!kerf_allocated(context, KERF_RESERVE(context->allocator, &copy, kerf_desc_size(desc)))) {
        return false;
    }
    *lent = *kerf_desc_copy(desc, copy.items);
    KERF_RELEASE(context->allocator, &level->painted);
    level->painted = copy;
    return true;
}

static kerf_status paint(kerf_level *level, kerf_level_brush brush, int side, uint32_t material,
                         kerf_level_brush_desc *painted, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    const kerf_painter painter = {&level->document, &level->materials};
    const kerf_item *item = kerf_level_find_item(level, brush);
    kerf_side_array sides = {0};
    kerf_level_brush_desc desc;
    if (kerf_is_given(&context, painted) &&
        kerf_succeeded(&context, item ? KERF_OK : KERF_STALE_ID) &&
        (item->desc.shape != KERF_GROUP ||
         KERF_FAIL(&context, KERF_BAD_ARGUMENT, 0, "a group has no sides: paint its brushes")) &&
        kerf_paint(&context, &painter, item, side, material, &desc, &sides)) {
        lend_desc(&context, level, &desc, painted);
    }
    KERF_RELEASE(context.allocator, &sides);
    return context.status;
}

kerf_status kerf_level_paint(kerf_level *level, kerf_level_brush brush, int side, uint32_t material,
                             kerf_level_brush_desc *painted, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status,
                                      paint(level, brush, side, material, painted, error));
}

static kerf_status describe_side(const kerf_level *level, kerf_level_brush brush, uint32_t side,
                                 kerf_side *shown)
{
    const kerf_allocator *allocator = &level->options.allocator;
    const kerf_item *item = kerf_level_find_item(level, brush);
    if (!item || !shown || item->desc.shape == KERF_GROUP) {
        return item ? KERF_BAD_ARGUMENT : KERF_STALE_ID;
    }
    kerf_solid *solid;
    kerf_status status =
        kerf_solid_in_world(allocator, level->document.grid, &item->desc, item->parent, &solid);
    if (status != KERF_OK) {
        return status;
    }
    bool has_side = side < solid->face_count;
    if (has_side) {
        *shown = kerf_side_in_world(&item->desc, item->parent, solid, side);
    }
    kerf_solid_unshare(allocator, solid);
    return has_side ? KERF_OK : KERF_BAD_ARGUMENT;
}

kerf_status kerf_level_describe_side(const kerf_level *level, kerf_level_brush brush, uint32_t side,
                                     kerf_side *shown)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, describe_side(level, brush, side, shown));
}

static kerf_status project(kerf_level *level, const kerf_projection *projection,
                           kerf_brush_desc *desc)
{
    if (!projection || !desc || !isfinite(projection->density.per_unit)) {
        return KERF_BAD_ARGUMENT;
    }
    const kerf_projection_site site = {kerf_level_find_item(level, projection->parent),
                                       projection->neighbours, projection->density};
    if (projection->parent.serial && !site.parent) {
        return KERF_STALE_ID;
    }
    kerf_context context = kerf_context_begin(&level->options, NULL, NULL);
    kerf_side_array sides = {0};
    kerf_project_sides(&context, &level->document, &site, desc, &sides);
    return lend_sides(&context, level, sides);
}

kerf_status kerf_level_project(kerf_level *level, const kerf_projection *projection,
                               kerf_brush_desc *desc)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, project(level, projection, desc));
}

static kerf_status find_density(const kerf_level *level, kerf_level_brush brush,
                                kerf_texel_density *density)
{
    const kerf_item *item = kerf_level_find_item(level, brush);
    if (!item || !density) {
        return density ? KERF_STALE_ID : KERF_BAD_ARGUMENT;
    }
    kerf_context context = kerf_context_begin(&level->options, NULL, NULL);
    kerf_find_projected_density(&context, level->document.grid, item, density);
    return context.status;
}

kerf_status kerf_level_projected_density(const kerf_level *level, kerf_level_brush brush,
                                         kerf_texel_density *density)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, find_density(level, brush, density));
}
