/* Shadow maps. Each is the scene's depth as a light sees it, and surface.glsl compares against
 * it.
 *
 * The sun has one orthographic map, which follows the camera in coarse steps. Each of the
 * nearest point lights has a cube of six perspective maps, stored as one row of tiles in an
 * atlas. The maps are cached: one is drawn again only when its view has moved, or the geometry
 * in it has changed. A slope-scaled depth bias here, and an offset along the normal in the
 * shader, prevent shadow acne. */
#include "render/renderer.h"

#include <kerf/meter.h>

#include <string.h>

/* As surface.glsl has them. The cone around a tile leaves room for its offset along the normal. */
#define TILE_DEGREES 92.0f
#define TILE_CONE_DEGREES 60.0f
#define RANGE_OVER_NEAREST 200
#define TO_SUN ((vec3){-0.33f, -0.72f, 0.61f})

enum { SUN_METRES = 110, SUN_SNAP_STEPS = 8, MANY_LIGHTS = 16 };

static void draw_casters(renderer *self, const kerf_camera *view, bool has_debris)
{
    game *sim = self->sim;
    kerf_batches batches = kerf_scene_view(sim->scene, view);
    GLint model = gl_uniform("model");
    renderer_set_view(view);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUniformMatrix4fv(model, 1, GL_FALSE, GLM_MAT4_IDENTITY[0]);
    for (uint32_t i = 0; i < batches.count; i++) {
        uint32_t material = batches.list[i]->material;
        if (!(material & STAGE_LIQUID) && !stage_is_sky(sim->stage, material) &&
            materials_look(&self->materials, sim->stage, material).mode == KERF_OPAQUE) {
            meshes_draw_batch(&self->meshes, batches.list[i]);
        }
    }
    for (uint32_t slot = 0; has_debris && slot < MAX_BODIES; slot++) {
        const piece *each = debris_piece(sim->debris, slot);
        const kerf_placement *placed = kerf_object_placement(sim->scene, each->object);
        if (placed) {
            float matrix[16];
            piece_matrix(each, placed, matrix);
            glUniformMatrix4fv(model, 1, GL_FALSE, matrix);
            meshes_draw_piece(&self->meshes, each, (kerf_range){0, each->vertices.count});
        }
    }
}

static void forget_what_changed(renderer *self)
{
    kerf_bounds *changed = &self->sim->changed;
    if (changed->low[0] > changed->high[0]) {
        return;
    }
    self->shadows.is_sun_drawn = false;
    for (shadow_row *row = self->shadows.rows; row < self->shadows.rows + SHADOWED_LIGHTS; row++) {
        for (int face = 0; face < CUBE_FACES; face++) {
            const kerf_frustum view = kerf_frustum_of(&row->views[face]);
            row->is_drawn[face] &= !kerf_frustum_meets(&view, changed);
        }
    }
    *changed = kerf_bounds_empty();
}

/* ---- The sun ---- */

static kerf_camera sun_view_for(const renderer *self)
{
    kerf_bounds bounds = kerf_scene_bounds(self->sim->scene);
    float metre = self->sim->stage->metre;
    float diagonal = bounds.low[0] <= bounds.high[0]
                         ? glm_vec3_distance(bounds.low, bounds.high) + metre
                         : metre;
    kerf_camera view = {.height = fminf(1.2f * diagonal, SUN_METRES * metre),
                        .nearest = -diagonal,
                        .farthest = diagonal};
    glm_vec3_negate_to(TO_SUN, view.forward);
    for (int k = 0; k < 3 && bounds.low[0] <= bounds.high[0]; k++) {
        /* The position is snapped, so that most moves of the camera leave the map valid. */
        float stop = view.height / SUN_SNAP_STEPS,
              wanted = self->camera.position[k] + self->camera.forward[k] * view.height / 5;
        view.position[k] = view.height > diagonal ? (bounds.low[k] + bounds.high[k]) / 2
                                                  : glm_clamp(roundf(wanted / stop) * stop,
                                                              bounds.low[k], bounds.high[k]);
    }
    return view;
}

static void draw_sun(renderer *self)
{
    shadows *maps = &self->shadows;
    const kerf_scene *scene = self->sim->scene;
    kerf_camera view = sun_view_for(self);
    bool has_debris = self->quality.shadows_debris;
    uint64_t moves = kerf_scene_count(scene, KERF_MATRIX_REBUILDS) +
                     2 * kerf_scene_count(scene, KERF_OBJECTS_SPAWNED) -
                     kerf_scene_count(scene, KERF_OBJECTS_ALIVE);
    if (!maps->is_sun_drawn || (has_debris && moves != maps->debris_moves) ||
        !glm_vec3_eqv(view.position, maps->sun_view.position)) {
        maps->is_sun_drawn = true;
        maps->debris_moves = moves;
        maps->sun_view = view;
        target_use(&maps->sun);
        draw_casters(self, &view, has_debris);
    }
}

/* ---- Lights ---- */

/* The light's own row, or else one whose light no longer needs it. */
static uint32_t row_for(renderer *self, const point_light *wanted)
{
    uint32_t spare = 0;
    for (uint32_t row = 0; row < SHADOWED_LIGHTS; row++) {
        uint32_t holder = self->shadows.rows[row].owner;
        bool is_needed = false;
        for (uint32_t i = 0; i < self->light_count; i++) {
            is_needed |= self->lights[i].shadow > 0 && self->lights[i].number + 1 == holder;
        }
        if (holder == wanted->number + 1) {
            return row;
        }
        spare = is_needed ? spare : row;
    }
    self->shadows.rows[spare] = (shadow_row){.owner = wanted->number + 1};
    return spare;
}

static void draw_face(renderer *self, const point_light *caster, int face)
{
    kerf_light cone = {.range = 1.05f * caster->source.range, .degrees = TILE_CONE_DEGREES};
    kerf_camera view = {.degrees = TILE_DEGREES,
                        .nearest = caster->source.range / RANGE_OVER_NEAREST,
                        .farthest = caster->source.range};
    shadow_row *row = &self->shadows.rows[caster->row];
    glm_vec3_copy((float *)caster->source.position, cone.position);
    glm_vec3_copy(cone.position, view.position);
    cone.direction[face / 2] = view.forward[face / 2] = face % 2 ? -1 : 1;
    view.up[face < 4 ? 2 : 1] = 1;
    if (row->is_drawn[face] ||
        (self->quality.culls_shadows &&
         !kerf_scene_needs_shadow(self->sim->scene, &cone, &self->camera, 1))) {
        return;
    }
    KERF_ASSERT(caster->row < SHADOWED_LIGHTS);
    int size = self->quality.light_texels;
    row->is_drawn[face] = true;
    row->views[face] = view;
    glViewport(face * size, (int)caster->row * size, size, size);
    glScissor(face * size, (int)caster->row * size, size, size);
    draw_casters(self, &view, false);
}

static void draw_lights(renderer *self)
{
    target_use(&self->shadows.atlas);
    glEnable(GL_SCISSOR_TEST);
    for (point_light *each = self->lights; each < self->lights + self->light_count; each++) {
        if (each->shadow > 0) {
            each->row = row_for(self, each);
            for (int face = 0; face < CUBE_FACES; face++) {
                draw_face(self, each, face);
            }
        }
    }
    glDisable(GL_SCISSOR_TEST);
}

void shadows_forget_lights(renderer *self)
{
    memset(self->shadows.rows, 0, sizeof self->shadows.rows);
}

void shadows_draw(renderer *self)
{
    KERF_ZONE_AS(KERF_RENDER, "render.shadows");
    shadows *maps = &self->shadows;
    const render_quality *quality = &self->quality;
    if (target_resize(&maps->sun, quality->sun_texels, quality->sun_texels,
                      TARGET_DEPTH | TARGET_COMPARES)) {
        maps->is_sun_drawn = false;
    }
    if (target_resize(&maps->atlas, CUBE_FACES * quality->light_texels,
                      SHADOWED_LIGHTS * quality->light_texels, TARGET_DEPTH | TARGET_COMPARES)) {
        shadows_forget_lights(self);
    }
    forget_what_changed(self);
    if (quality->sun_texels == 0) {
        return;
    }
    glUseProgram(self->programs[DEPTH]);
    glDisable(GL_CULL_FACE); /* a wall's far side is often not drawn */
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5f, 2);
    draw_sun(self);
    draw_lights(self);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void shadows_bind(const renderer *self)
{
    const shadows *maps = &self->shadows;
    float matrix[16];
    kerf_camera_matrix(&maps->sun_view, matrix);
    glUniformMatrix4fv(gl_uniform("sun_projection"), 1, GL_FALSE, matrix);
    /* A level that brings its own light is taken to be indoors, where the sun's map does not tell.
     */
    bool is_outdoors = self->sim->stage->lights.count < MANY_LIGHTS;
    glUniform3f(gl_uniform("sun"), maps->sun_view.height / (float)maps->sun.width, is_outdoors,
                (float)(self->quality.sun_texels > 0));
    gl_bind_texture("sun_depths", 1, maps->sun.depth);
    gl_bind_texture("light_depths", 2, maps->atlas.depth);
}
