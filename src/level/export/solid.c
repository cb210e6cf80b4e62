#include "level/export/solid.h"

#include "level/worlds/build.h"

static bool has_hidden_triangle_or_sheet(const kerf_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const kerf_triangle *triangle = &mesh->triangles[i];
        if (!kerf_brush_is_none(triangle->brush) &&
            (triangle->material & KERF_MATERIAL_HIDDEN || triangle->side & KERF_SHEET_SIDE)) {
            return true;
        }
    }
    return false;
}

bool kerf_is_one_solid(const kerf_document *document)
{
    uint32_t worlds = 0;
    KERF_EACH_ENTITY(entity, document)
    {
        for (kerf_contents contents = 0; contents < KERF_DRAWN_CONTENTS; contents++) {
            kerf_world *world = entity->worlds[contents];
            if (world && (++worlds > 1 || has_hidden_triangle_or_sheet(kerf_world_mesh(world)))) {
                return false;
            }
        }
        if (entity->curves.count > 0) {
            return false;
        }
    }
    return true;
}

/* Appends all that one of an entity's worlds holds. A group keeps that world's cutters from what
 * came before. */
static bool add_world(kerf_context *context, const kerf_entity *entity, kerf_contents contents,
                      kerf_item *root)
{
    kerf_item brushes = {.desc.shape = KERF_GROUP};
    bool ok = true, cuts = false;
    KERF_EACH_CHILD(child, &entity->root)
    {
        kerf_item *clone = NULL;
        if (ok && kerf_item_lives_in(child, contents)) {
            clone = kerf_item_clone(context, child);
            ok = clone != NULL;
        }
        if (clone) {
            kerf_item_append(&brushes, clone);
            cuts |= clone->desc.op != KERF_ADD;
        }
    }
    ok = ok && (!cuts || !root->children.top ||
                kerf_item_take_as_group(context, root, &brushes, KERF_ADD));
    kerf_item_take_children(root, &brushes);
    return ok;
}

bool kerf_make_solid(kerf_context *context, const kerf_document *document, kerf_document *solid)
{
    if (!kerf_document_begin(context, solid)) {
        return false;
    }
    kerf_entity *world = kerf_document_world(solid);
    bool ok = true;
    solid->grid = document->grid;
    KERF_EACH_ENTITY(entity, document)
    {
        for (kerf_contents contents = 0; ok && contents < KERF_DRAWN_CONTENTS; contents++) {
            ok = !entity->worlds[contents] || add_world(context, entity, contents, &world->root);
        }
    }
    kerf_item_make_solid(&world->root);
    /* So that the world draws the caps of models, and leaves their sheets out. */
    kerf_level_options options = *context->options;
    kerf_context all_solid = *context;
    options.is_all_solid = true;
    all_solid.options = &options;
    kerf_build build = {.context = &all_solid, .document = solid};
    ok = ok && kerf_build_open_world(&build, world, KERF_SOLID) && kerf_build_update(&build);
    context->status = all_solid.status;
    return ok;
}
