#include "stage/stage.h"

#include <math.h>
#include <string.h>

enum { CHUNK_METRES = 16, MAX_CHUNKS_ACROSS = 24 };

/* In a .map's units. Without a light compiler's bounces, weak lights must reach further. */
enum { USUAL_LIGHT = 300, WEAKEST_LIGHT = 200, STRONGEST_LIGHT = 900 };
enum { EYE_ABOVE_ORIGIN = 26, EYE_ABOVE_FEET = 64 };

#define DEGREES_PER_RADIAN 57.29577951308232
#define STEEPEST_PITCH 89.0 /* a camera that looks straight up has no left or right */

stage_material stage_material_at(const stage *self, uint32_t index)
{
    bool is_named = index > 0 && index <= self->materials.count;
    return is_named ? self->materials.items[index - 1] : (stage_material){.name = ""};
}

bool stage_is_sky(const stage *self, uint32_t material)
{
    return material & KERF_MATERIAL_SKY ||
           stage_material_at(self, kerf_material_index(material)).hints.is_sky;
}

static const uint32_t contents_bits[KERF_DRAWN_CONTENTS] = {[KERF_SEE_THROUGH] = STAGE_SEE_THROUGH,
                                                            [KERF_LIQUID] = STAGE_LIQUID,
                                                            [KERF_ILLUSIONARY] = STAGE_ILLUSIONARY};

kerf_look stage_look(const stage *self, uint32_t material, kerf_image_alpha alpha)
{
    uint32_t bits = material & (STAGE_LIQUID | STAGE_ILLUSIONARY);
    kerf_look_query face = {material, stage_material_at(self, kerf_material_index(material)).hints,
                            alpha, .is_curve = bits == STAGE_CURVE};
    for (kerf_contents contents = 0; contents < KERF_DRAWN_CONTENTS; contents++) {
        face.contents = bits == contents_bits[contents] ? contents : face.contents;
    }
    return kerf_look_of(&face);
}

void stage_release(stage *self)
{
    for (uint32_t i = 0; i < self->materials.count; i++) {
        kerf_text_free(self->allocator, self->materials.items[i].name);
    }
    KERF_RELEASE(self->allocator, &self->materials);
    KERF_RELEASE(self->allocator, &self->lights);
    KERF_RELEASE(self->allocator, &self->spots);
    KERF_RELEASE(self->allocator, &self->solids);
    KERF_RELEASE(self->allocator, &self->passables);
}

/* ---- Entities ---- */

/* Empty if there is no such key. */
static const char *value_of(const kerf_entity_info *entity, const char *key)
{
    for (uint32_t i = 0; i < entity->key_count; i++) {
        if (strcmp(entity->keys[i].name, key) == 0) {
            return entity->keys[i].value;
        }
    }
    return "";
}

static bool is_of_class(const kerf_entity_info *entity, const char *pattern)
{
    return kerf_text_matches(entity->class_name, pattern);
}

/* Leaves `values` alone unless the key has that many numbers. */
static bool read_key(const kerf_entity_info *entity, const char *key, double *values,
                     uint32_t count)
{
    double read[4];
    bool is_read = kerf_parse_numbers(value_of(entity, key), read, count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        values[i] = fmin(fmax(read[i], -1e9), 1e9);
    }
    return is_read;
}

static stage_light light_of(const stage *self, const kerf_entity_info *entity)
{
    double colour[4] = {1, 0.93, 0.8, USUAL_LIGHT}, radii[3];
    read_key(entity, "_light", colour, 4);
    read_key(entity, "_color", colour, 3);
    read_key(entity, "light", colour + 3, 1);
    if (read_key(entity, "light_radius", radii, 3)) {
        colour[3] = 1.3 * fmax(fmax(radii[0], radii[1]), radii[2]);
    }
    double brightest = fmax(fmax(fmax(colour[0], colour[1]), colour[2]), 1e-3);
    stage_light light = {.range = (float)fmin(fmax(colour[3], WEAKEST_LIGHT), STRONGEST_LIGHT) *
                                  self->metre / KERF_MAP_UNITS_PER_METRE};
    for (int k = 0; k < 3; k++) {
        light.position[k] = (float)entity->origin[k];
        light.colour[k] =
            (float)(fmax(colour[k], 0) / brightest * fmin(fmax(colour[3] / WEAKEST_LIGHT, 0.3), 1));
    }
    return light;
}

static stage_spot spot_of(const stage *self, const kerf_entity_info *entity)
{
    kerf_transform facing = {0};
    memcpy(facing.quaternion, entity->facing, sizeof facing.quaternion);
    const kerf_matrix turn = kerf_transform_to_matrix(&facing);
    const double *ahead = turn.axes[0];
    double pitch = atan2(ahead[2], hypot(ahead[0], ahead[1])) * DEGREES_PER_RADIAN;
    /* Doom 3, which names every entity, has a player's origin at the feet. */
    float height = (float)(*value_of(entity, "name") ? EYE_ABOVE_FEET : EYE_ABOVE_ORIGIN) *
                   self->metre / KERF_MAP_UNITS_PER_METRE;
    return (stage_spot){
        {(float)entity->origin[0], (float)entity->origin[1], (float)entity->origin[2] + height},
        (float)(atan2(ahead[1], ahead[0]) * DEGREES_PER_RADIAN),
        (float)fmin(fmax(pitch, -STEEPEST_PITCH), STEEPEST_PITCH)};
}

static bool add_light_or_spot(stage *self, const kerf_entity_info *entity)
{
    if (!entity->has_origin) {
        return true;
    }
    if (is_of_class(entity, "light%") || is_of_class(entity, "%_light")) {
        return KERF_PUSH(self->allocator, &self->lights, light_of(self, entity));
    }
    if (!is_of_class(entity, "info_player_%") && !is_of_class(entity, "team_%_spawn")) {
        return true;
    }
    if (!KERF_PUSH(self->allocator, &self->spots, spot_of(self, entity))) {
        return false;
    }
    if (is_of_class(entity, "info_player_start")) {
        stage_spot *spots = self->spots.items, first = spots[0];
        spots[0] = spots[self->spots.count - 1];
        spots[self->spots.count - 1] = first;
    }
    return true;
}

/* ---- Meshes ---- */

static kerf_bounds bounds_of(const kerf_mesh *mesh)
{
    kerf_bounds bounds = kerf_bounds_empty();
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        if (!kerf_brush_is_none(mesh->triangles[i / 3].brush)) {
            kerf_bounds_add(&bounds, mesh->vertices[mesh->indices[i]].position);
        }
    }
    return bounds;
}

/* A material number has room for an opacity of a third, a half or two thirds. */
static uint32_t opacity_flags(const kerf_entity_info *entity)
{
    double twelfths = 12 * entity->opacity;
    if (twelfths < 1) {
        return KERF_MATERIAL_HIDDEN;
    }
    return (twelfths < 7 ? KERF_MATERIAL_TRANS33 : 0) |
           (twelfths > 5 && twelfths < 11 ? KERF_MATERIAL_TRANS66 : 0);
}

/* The drawn worlds of an entity: one for each of those contents, and then that of its curves. */
enum { CURVES = KERF_DRAWN_CONTENTS, SHOWN_WORLDS };

typedef struct shown_entity {
    kerf_entity_info info;
    kerf_world *worlds[SHOWN_WORLDS];
} shown_entity;

static bool describe(stage *self, kerf_context *context, kerf_entity_id id, shown_entity *entity)
{
    if (!kerf_succeeded(context, kerf_level_describe_entity(self->level, id, &entity->info))) {
        return false;
    }
    for (int kind = 0; kind < CURVES; kind++) {
        entity->worlds[kind] = entity->info.worlds[kind];
    }
    return kerf_succeeded(context,
                          kerf_level_curve_world(self->level, id, &entity->worlds[CURVES]));
}

static stage_solids *list_for(stage *self, int kind)
{
    return kind == KERF_LIQUID || kind == KERF_ILLUSIONARY ? &self->passables : &self->solids;
}

static uint32_t material_bits(const shown_entity *entity, int kind)
{
    return (kind == CURVES ? STAGE_CURVE : contents_bits[kind]) | opacity_flags(&entity->info);
}

static bool add_world(stage *self, kerf_context *context, const shown_entity *entity, int kind,
                      kerf_scene *scene)
{
    kerf_world *world = entity->worlds[kind];
    if (kind == CURVES && !kerf_succeeded(context, kerf_world_update(world, NULL, NULL))) {
        return false;
    }
    const kerf_mesh *mesh = kerf_world_mesh(world);
    stage_solids *list = list_for(self, kind);
    stage_solid solid = {world,
                         self->source_count++,
                         material_bits(entity, kind),
                         entity->info.root.serial,
                         .bounds = bounds_of(mesh),
                         .is_curves = kind == CURVES};
    return kerf_succeeded(context,
                          kerf_scene_sync(scene, solid.source, mesh, NULL, solid.material)) &&
           kerf_allocated(context, KERF_PUSH(self->allocator, list, solid));
}

static bool add_entity(stage *self, kerf_context *context, kerf_entity_id id, kerf_scene *scene)
{
    shown_entity entity;
    bool is_added = describe(self, context, id, &entity) &&
                    kerf_allocated(context, add_light_or_spot(self, &entity.info));
    for (int kind = 0; is_added && kind < SHOWN_WORLDS; kind++) {
        is_added = !entity.worlds[kind] || add_world(self, context, &entity, kind, scene);
    }
    return is_added;
}

static bool refresh_world(stage *self, kerf_context *context, const shown_entity *entity, int kind,
                          const kerf_bounds *reached, kerf_scene *scene)
{
    kerf_world *world = entity->worlds[kind];
    const stage_solids *list = list_for(self, kind);
    kerf_update_report report;
    if (!kerf_succeeded(context, kerf_world_update(world, NULL, &report))) {
        return false;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        stage_solid *solid = &list->items[i];
        if (solid->world == world) {
            bool looks_alike = solid->material == material_bits(entity, kind);
            solid->material = material_bits(entity, kind);
            kerf_bounds_join(&solid->bounds, reached);
            return kerf_succeeded(context,
                                  kerf_scene_sync(scene, solid->source, kerf_world_mesh(world),
                                                  looks_alike ? &report : NULL, solid->material));
        }
    }
    return add_world(self, context, entity, kind, scene);
}

bool stage_refresh(stage *self, kerf_context *context, kerf_entity_id edited,
                   const kerf_bounds *reached, kerf_scene *scene)
{
    shown_entity entity;
    bool ok = describe(self, context, edited, &entity);
    for (int kind = 0; ok && kind < SHOWN_WORLDS; kind++) {
        ok = !entity.worlds[kind] || refresh_world(self, context, &entity, kind, reached, scene);
    }
    return ok;
}

static bool forget_in(stage_solids *list, kerf_context *context, uint32_t root, kerf_scene *scene)
{
    uint32_t kept = 0;
    bool ok = true;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].root != root) {
            list->items[kept++] = list->items[i];
        } else if (ok) {
            ok = kerf_succeeded(context,
                                kerf_scene_sync(scene, list->items[i].source, NULL, NULL, 0));
        }
    }
    list->count = kept;
    return ok;
}

bool stage_forget(stage *self, kerf_context *context, uint32_t root, kerf_scene *scene)
{
    bool ok = forget_in(&self->solids, context, root, scene);
    return forget_in(&self->passables, context, root, scene) && ok;
}

bool stage_list_entities(stage *self, kerf_context *context)
{
    bool ok = true;
    self->lights.count = self->spots.count = 0;
    for (uint32_t i = 0; ok && i < kerf_level_entity_count(self->level); i++) {
        kerf_entity_info entity;
        kerf_level_describe_entity(self->level, kerf_level_entity(self->level, i), &entity);
        ok = add_light_or_spot(self, &entity);
    }
    return kerf_allocated(context, ok);
}

bool stage_add_material(stage *self, kerf_context *context, const char *name, kerf_name_hints hints)
{
    const stage_material material = {kerf_text_copy(self->allocator, name), hints};
    bool is_added = material.name && KERF_PUSH(self->allocator, &self->materials, material);
    if (!is_added) {
        kerf_text_free(self->allocator, material.name);
    }
    return kerf_allocated(context, is_added);
}

bool stage_add_materials(stage *self, kerf_context *context, const kerf_level *level)
{
    bool ok = true;
    for (uint32_t i = self->materials.count + 1; ok && kerf_level_material_name(level, i); i++) {
        const char *name = kerf_level_material_name(level, i);
        ok = stage_add_material(self, context, name, kerf_level_name_hints(level, name));
    }
    return ok;
}

bool stage_from_level(stage *self, kerf_context *context, kerf_level *level,
                      kerf_scene_options options, kerf_scene **scene)
{
    kerf_bounds bounds = bounds_of(kerf_world_mesh(kerf_level_world(level)));
    float width = fmaxf(bounds.high[0] - bounds.low[0], bounds.high[1] - bounds.low[1]);
    self->level = level;
    self->metre = (float)kerf_level_units_per_metre(level);
    options.chunk_size = fmaxf(CHUNK_METRES * self->metre, width / MAX_CHUNKS_ACROSS);
    options.hidden_materials = KERF_MATERIAL_HIDDEN;
    bool is_made = kerf_succeeded(context, kerf_scene_create(&options, scene)) &&
                   stage_add_materials(self, context, level);
    for (uint32_t i = 0; is_made && i < kerf_level_entity_count(level); i++) {
        is_made = add_entity(self, context, kerf_level_entity(level, i), *scene);
    }
    return is_made;
}
