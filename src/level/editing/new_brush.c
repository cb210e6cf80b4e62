#include "level/editing/new_brush.h"

#include "level/document/traits.h"
#include "level/editing/texel_density.h"

typedef struct fitter {
    kerf_context *context;
    kerf_level *level;
    kerf_world *neighbours;
    bool applies_names;
    uint32_t traits; /* of every face that adds */
    kerf_side_array sides;
} fitter;

/* Flags that the edit gave are kept. */
static uint32_t apply_name(const fitter *f, uint32_t *material)
{
    const kerf_materials *materials = &f->level->materials;
    uint32_t traits = kerf_face_traits(materials, f->level->document.source.game,
                                       kerf_materials_get(materials, *material).name, NULL);
    *material |= *material & KERF_MATERIAL_MEANING ? 0 : kerf_traits_flags(traits);
    return traits;
}

/* A cutter of tool textures leaves the default material, as one in the file does. */
static void apply_names(fitter *f, kerf_item *brush, bool cuts)
{
    uint32_t traits = 0;
    for (uint32_t i = 0; i < brush->desc.side_count; i++) {
        traits = kerf_traits_join(f->level->document.source.game, traits,
                                  apply_name(f, &kerf_item_side(brush, i)->material));
    }
    bool is_tool = traits && kerf_traits_contents(traits) >= KERF_DRAWN_CONTENTS;
    for (uint32_t i = 0; cuts && is_tool && i < brush->desc.side_count; i++) {
        kerf_item_side(brush, i)->material &= KERF_MATERIAL_TEXELS;
        brush->desc.material = 0;
    }
    f->traits |= cuts ? 0 : traits;
}

/* `given` leads up to the entity through its parents, though the outermost is not yet attached. */
static kerf_item *fit(fitter *f, const kerf_item *given, bool cuts)
{
    kerf_context *context = f->context;
    const kerf_document *document = &f->level->document;
    kerf_item changed = *given;
    cuts |= given->desc.op != KERF_ADD;
    if (given->desc.shape != KERF_GROUP &&
        !kerf_allocated(context,
                        kerf_project_like_neighbours(context->allocator, f->neighbours,
                                                     kerf_usual_density(document), given->parent,
                                                     &changed.desc, &f->sides))) {
        return NULL;
    }
    kerf_item *made = kerf_item_copy(context, &changed);
    if (made && f->applies_names) {
        apply_names(f, made, cuts);
    }
    KERF_EACH_CHILD(child, given)
    {
        kerf_item *fitted = made ? fit(f, child, cuts) : NULL;
        if (!fitted) {
            kerf_item_destroy(context->allocator, made);
            return NULL;
        }
        kerf_item_append(made, fitted);
    }
    return made;
}

/* The entity's first drawn world that starts with a brush that adds, or else the static world's
 * solid. */
static kerf_world *world_to_match(const kerf_document *document, const kerf_entity *entity)
{
    const kerf_entity *static_world = kerf_document_world(document);
    for (int contents = 0; entity != static_world && contents < KERF_DRAWN_CONTENTS; contents++) {
        kerf_world *world = entity->worlds[contents];
        kerf_brush_desc first;
        if (world &&
            kerf_brush_describe(world, kerf_brush_first(world, (kerf_brush){0}), &first) ==
                KERF_OK &&
            first.op == KERF_ADD) {
            return world;
        }
    }
    return static_world->worlds[KERF_SOLID];
}

static kerf_item *fit_to_map_units(kerf_context *context, kerf_level *level, kerf_item *given,
                                   const kerf_new_brush_site *site)
{
    kerf_item *parent = site->parent;
    fitter f = {context, level, world_to_match(&level->document, site->neighbours),
                .applies_names = level->document.is_map};
    given->parent = parent;
    kerf_item *made = fit(&f, given, kerf_item_outermost(given)->desc.op != KERF_ADD);
    given->parent = NULL;
    if (made && f.traits && !site->keeps_contents && !parent->parent) {
        made->contents = kerf_traits_contents(f.traits);
    }
    kerf_item_destroy(context->allocator, given);
    KERF_RELEASE(context->allocator, &f.sides);
    return made;
}

kerf_item *kerf_fit_new_brush(kerf_context *context, kerf_level *level, kerf_item *given,
                              const kerf_new_brush_site *site)
{
    kerf_item *made =
        level->units_per_metre == 1 ? given : fit_to_map_units(context, level, given, site);
    if (made && level->options.is_all_solid) {
        kerf_item_make_solid(made);
    }
    return made;
}

bool kerf_check_entity_is_editable(kerf_context *context, const kerf_level *level,
                                   const kerf_entity *entity, uint32_t line)
{
    return !level->options.is_all_solid || entity == kerf_document_world(&level->document) ||
           KERF_FAIL(context, KERF_BAD_ARGUMENT, line,
                     "the level is all solid, so every entity's brushes are in the static world: "
                     "edit them there");
}
