#include "level/export/solid.h"

#include "base/system.h"
#include "level/document/index.h"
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

/* The world copies what it needs, so the clone lasts only for the call. */
static bool insert_clone(kerf_build *build, kerf_item *parent, const kerf_item *item)
{
    kerf_item *clone = kerf_item_clone(build->context, item);
    if (!clone) {
        return false;
    }
    kerf_item_make_solid(clone);
    kerf_item_append(parent, clone);
    bool ok = kerf_build_insert(build, clone, KERF_SOLID, (kerf_brush){0});
    kerf_item_destroy(build->context->allocator, clone);
    return ok;
}

/* Inserts all of an entity that has those contents. A group keeps its cutters from what came
 * before. */
static bool add_contents(kerf_build *build, const kerf_entity *entity, kerf_contents contents)
{
    kerf_entity *solid = kerf_document_world(build->document);
    bool adds = false, cuts = false;
    KERF_EACH_CHILD(child, &entity->root)
    {
        adds |= child->desc.op == KERF_ADD && kerf_item_lives_in(child, contents);
        cuts |= child->desc.op != KERF_ADD;
    }
    if (!adds) {
        return true;
    }
    kerf_item *group = NULL;
    bool ok = true;
    if (cuts && !kerf_brush_is_none(kerf_brush_first(solid->worlds[KERF_SOLID], (kerf_brush){0}))) {
        group = kerf_item_create(build->context, &(kerf_brush_desc){.shape = KERF_GROUP}, NULL, 0);
        if (!group) {
            return false;
        }
        kerf_item_append(&solid->root, group);
        ok = kerf_build_insert(build, group, KERF_SOLID, (kerf_brush){0});
    }
    KERF_EACH_CHILD(child, &entity->root)
    {
        ok = ok && (!kerf_item_lives_in(child, contents) ||
                    insert_clone(build, group ? group : &solid->root, child));
    }
    kerf_item_destroy(build->context->allocator, group);
    return ok;
}

static void close_worlds(const kerf_document *document)
{
    KERF_EACH_ENTITY(entity, document)
    {
        for (kerf_contents contents = 0; contents < KERF_WORLD_COUNT; contents++) {
            if (entity->worlds[contents]) {
                kerf_entity_close_world(entity, contents);
            }
        }
    }
}

static void destroy_brushes(kerf_context *context, kerf_document *document, kerf_entity *entity)
{
    for (kerf_item *item; (item = kerf_item_at(&entity->root, 0));) {
        kerf_document_forget(document, item);
        kerf_item_destroy(context->allocator, item);
    }
}

bool kerf_unite_level(kerf_context *context, kerf_document *document, bool uses_up,
                      kerf_document *solid)
{
    if (uses_up) {
        close_worlds(document);
    }
    if (!kerf_document_begin(context, solid)) {
        return false;
    }
    solid->grid = document->grid;
    /* So that the world draws the caps of models, and leaves their sheets out. */
    kerf_level_options options = *context->options;
    kerf_context all_solid = *context;
    options.is_all_solid = true;
    all_solid.options = &options;
    kerf_build build = {.context = &all_solid, .document = solid};
    bool ok = kerf_build_open_world(&build, kerf_document_world(solid), KERF_SOLID);
    KERF_EACH_ENTITY(entity, document)
    {
        for (kerf_contents contents = 0; ok && contents < KERF_DRAWN_CONTENTS; contents++) {
            ok = add_contents(&build, entity, contents);
        }
        if (uses_up) {
            destroy_brushes(context, document, entity);
        }
    }
    /* The new mesh is too large for the gaps that the old worlds left, and would come on top. */
    if (uses_up && !context->allocator->resize) {
        kerf_malloc_trim();
    }
    ok = ok && kerf_build_update(&build);
    context->status = all_solid.status;
    return ok;
}
