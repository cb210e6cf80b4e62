/* A forward renderer. It draws the shadow maps; then the sky, the opaque surfaces and the
 * blended ones; then the particles, on a layer of their own. A last pass composes those, with
 * bloom and antialiasing. */
#include "render/renderer.h"

#include "tools/judge/pictures.h"

#include <kerf/meter.h>

extern const unsigned char surface_glsl[], depth_glsl[], sky_glsl[], blur_glsl[], compose_glsl[];

#define MASK_CUTOFF 0.5f /* as in glTF */

enum { MIN_FOG_METRES = 500, BLOOM_DIVISOR = 4 };

bool renderer_create(renderer *self, kerf_context *context)
{
    const struct {
        const unsigned char *source;
        const char *defines;
    } sources[PROGRAMS] = {{surface_glsl, ""},
                           {depth_glsl, ""},
                           {sky_glsl, ""},
                           {blur_glsl, "#define FILTER\n"},
                           {compose_glsl, "#define FILTER\n"},
                           {compose_glsl, "#define FILTER\n#define POLISH\n"}};
    for (int i = 0; i < PROGRAMS; i++) {
        self->programs[i] = gl_program(context, sources[i].source, sources[i].defines);
        if (!self->programs[i]) {
            return false;
        }
    }
    glGenVertexArrays(1, &self->no_arrays);
    meshes_create(&self->meshes);
    timers_create(&self->timers);
    return effects_create(self, context);
}

bool renderer_follow_materials(renderer *self, kerf_context *context)
{
    bool needs_images = false;
    for (uint32_t i = 0; i < self->materials.count; i++) {
        needs_images |= self->materials.items[i].image != 0;
    }
    if (self->has_images || !needs_images) {
        return true;
    }
    GLuint made = gl_program(context, surface_glsl, "#define IMAGES\n");
    if (made) {
        glDeleteProgram(self->programs[SURFACE]);
        self->programs[SURFACE] = made;
        self->has_images = true;
    }
    return self->has_images;
}

void renderer_release(renderer *self)
{
    target *const targets[] = {&self->scene,        &self->effects, &self->bloom[0],
                               &self->bloom[1],     &self->picture, &self->shadows.sun,
                               &self->shadows.atlas};
    for (size_t i = 0; i < KERF_COUNT_OF(targets); i++) {
        target_release(targets[i]);
    }
    instances_release(&self->sprite_quads); /* which leaves no program in use */
    for (int i = 0; i < PROGRAMS; i++) {
        glDeleteProgram(self->programs[i]);
    }
    glDeleteVertexArrays(1, &self->no_arrays);
    meshes_release(&self->meshes);
    materials_release(&self->materials);
    timers_release(&self->timers);
}

void renderer_set_view(const kerf_camera *camera)
{
    const kerf_frustum view = kerf_frustum_of(camera);
    float matrix[16], axes[3][3];
    kerf_camera_matrix(camera, matrix);
    for (int k = 0; k < 3; k++) {
        axes[0][k] = (float)(view.right[k] * view.half_width);
        axes[1][k] = (float)(view.up[k] * view.half_height);
        axes[2][k] = (float)view.forward[k];
    }
    glUniformMatrix4fv(gl_uniform("view_projection"), 1, GL_FALSE, matrix);
    glUniform3fv(gl_uniform("axes"), 3, axes[0]);
}

void renderer_fill_screen(const renderer *self)
{
    glBindVertexArray(self->no_arrays);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* ---- The scene ---- */

typedef struct draw_context {
    renderer *owner;
    GLint tint, finish, texture_scale, model;
    uint32_t material;
    bool has_material;
} draw_context;

static void set_lights(const renderer *self)
{
    GLint shadowed = 0;
    float places[MAX_LIGHTS][4] = {0}, colours[MAX_LIGHTS][4] = {0}, rows[MAX_LIGHTS] = {0};
    for (uint32_t i = 0; i < self->light_count; i++) {
        const point_light *each = &self->lights[i];
        for (int k = 0; k < 4; k++) {
            places[i][k] = k < 3 ? each->source.position[k] : each->source.range;
            colours[i][k] = k < 3 ? each->source.colour[k] : each->shadow;
        }
        rows[i] = (float)each->row;
        shadowed += each->shadow > 0;
    }
    glUniform2i(gl_uniform("light_counts"), shadowed, (GLint)self->light_count);
    glUniform4fv(gl_uniform("light_places"), MAX_LIGHTS, places[0]);
    glUniform4fv(gl_uniform("light_colours"), MAX_LIGHTS, colours[0]);
    glUniform1fv(gl_uniform("light_rows"), MAX_LIGHTS, rows);
}

static draw_context begin_surfaces(renderer *self)
{
    float metre = self->sim->stage->metre;
    glUseProgram(self->programs[SURFACE]);
    renderer_set_view(&self->camera);
    glUniform3fv(gl_uniform("eye"), 1, self->camera.position);
    glUniform1f(gl_uniform("metre"), metre);
    glUniform1f(gl_uniform("fog_distance"),
                fmaxf(MIN_FOG_METRES * metre, 2 * self->camera.farthest));
    glUniform1f(gl_uniform("headlight"), metre > 1 ? 0.6f : 0.1f); /* a .map is mostly indoors */
    set_lights(self);
    shadows_bind(self);
    return (draw_context){self, gl_uniform("tint"), gl_uniform("finish"),
                          gl_uniform("texture_scale"), .model = gl_uniform("model")};
}

static void set_material(draw_context *draw, uint32_t material)
{
    if (draw->has_material && draw->material == material) {
        return;
    }
    const gl_material *look = materials_find(&draw->owner->materials, material);
    const float *colour = look->colour;
    /* A fresh cut is warmer than the weathered face, and has no grid. */
    bool is_cut = material & STAGE_CUT, is_in_texels = material & KERF_MATERIAL_TEXELS;
    kerf_look blending = materials_look(&draw->owner->materials, draw->owner->sim->stage, material);
    glUniform4f(draw->tint, colour[0] * (is_cut ? 1.15f : 1), colour[1] * (is_cut ? 0.78f : 1),
                colour[2] * (is_cut ? 0.52f : 1), blending.opacity);
    glUniform4f(draw->finish, (float)(!is_cut && !look->image), look->glow,
                (float)(look->image != 0), blending.mode == KERF_MASK ? MASK_CUTOFF : 0);
    glUniform2f(draw->texture_scale, is_in_texels ? 1 / (float)look->size[0] : 1,
                is_in_texels ? 1 / (float)look->size[1] : 1);
    glBindTexture(GL_TEXTURE_2D, look->image);
    draw->material = material;
    draw->has_material = true;
}

static bool is_in_pass(const draw_context *draw, uint32_t material, bool are_blended)
{
    const stage *level_stage = draw->owner->sim->stage;
    return (materials_look(&draw->owner->materials, level_stage, material).mode == KERF_BLEND) ==
               are_blended &&
           !stage_is_sky(level_stage, material);
}

static void draw_batches(draw_context *draw, kerf_batches batches, bool are_blended)
{
    glUniformMatrix4fv(draw->model, 1, GL_FALSE, GLM_MAT4_IDENTITY[0]);
    for (uint32_t i = 0; i < batches.count; i++) {
        if (is_in_pass(draw, batches.list[i]->material, are_blended)) {
            set_material(draw, batches.list[i]->material);
            meshes_draw_batch(&draw->owner->meshes, batches.list[i]);
        }
    }
}

static void draw_pieces(draw_context *draw, bool are_blended)
{
    game *sim = draw->owner->sim;
    const kerf_frustum view = kerf_frustum_of(&draw->owner->camera);
    for (uint32_t slot = 0; slot < MAX_BODIES; slot++) {
        const piece *each = debris_piece(sim->debris, slot);
        const kerf_placement *placed = kerf_object_placement(sim->scene, each->object);
        if (!placed || !kerf_frustum_meets(&view, &placed->bounds)) {
            continue;
        }
        float model[16];
        piece_matrix(each, placed, model);
        for (uint32_t i = 0; i < each->runs.count; i++) {
            const piece_run *run = &each->runs.items[i];
            if (is_in_pass(draw, run->material, are_blended)) {
                set_material(draw, run->material);
                glUniformMatrix4fv(draw->model, 1, GL_FALSE, model);
                meshes_draw_piece(&draw->owner->meshes, each, run->vertices);
            }
        }
    }
}

/* Faces of sky hide what is behind them, and let the background stay. */
static void draw_sky(renderer *self, kerf_batches batches)
{
    glDisable(GL_DEPTH_TEST);
    glUseProgram(self->programs[SKY]);
    renderer_set_view(&self->camera);
    renderer_fill_screen(self);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(self->programs[DEPTH]);
    renderer_set_view(&self->camera);
    glUniformMatrix4fv(gl_uniform("model"), 1, GL_FALSE, GLM_MAT4_IDENTITY[0]);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    for (uint32_t i = 0; i < batches.count; i++) {
        if (stage_is_sky(self->sim->stage, batches.list[i]->material)) {
            meshes_draw_batch(&self->meshes, batches.list[i]);
        }
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

static void draw_scene(renderer *self)
{
    kerf_batches batches = kerf_scene_view(self->sim->scene, &self->camera);
    KERF_ZONE_AS(KERF_RENDER, "render.scene");
    target_use(&self->scene);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_CULL_FACE);
    draw_sky(self, batches);
    draw_context draw = begin_surfaces(self);
    draw_batches(&draw, batches, false);
    draw_pieces(&draw, false);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_batches(&draw, batches, true);
    draw_pieces(&draw, true);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_TRUE);
}

/* ---- The picture ---- */

/* In quarters, so that a dense display is stepped down to a ratio that scales cleanly. */
static void size_targets(renderer *self, const int size[2])
{
    KERF_ZONE_AS(KERF_RENDER, "render.targets");
    double divisor = 1;
    while (size[0] / divisor * size[1] / divisor > self->quality.most_pixels) {
        divisor += 0.25;
    }
    int width = (int)(size[0] / divisor), height = (int)(size[1] / divisor);
    double scale = self->quality.effects_scale;
    target_resize(&self->scene, width, height, TARGET_COLOUR | TARGET_DEPTH);
    target_resize(&self->picture, width, height, TARGET_COLOUR);
    target_resize(&self->effects, (int)(width * scale), (int)(height * scale), TARGET_COLOUR);
    for (int i = 0; i < 2; i++) {
        target_resize(&self->bloom[i], width / BLOOM_DIVISOR, height / BLOOM_DIVISOR,
                      TARGET_COLOUR);
    }
}

static void compose(renderer *self, bool has_effects)
{
    KERF_ZONE_AS(KERF_RENDER, "render.compose");
    bool blooms = has_effects && self->quality.blooms;
    if (blooms) {
        effects_bloom(self);
    }
    target_use(&self->picture);
    glUseProgram(self->programs[self->quality.antialiases || blooms ? POLISH : COMPOSE]);
    gl_bind_texture("scene", 0, self->scene.colour);
    gl_bind_texture("effects", 3, self->effects.colour);
    gl_bind_texture("bloom", 4, self->bloom[1].colour);
    glUniform2f(gl_uniform("uses"), has_effects, blooms);
    renderer_fill_screen(self);
}

void renderer_draw(renderer *self, const int size[2], float lag)
{
    game *sim = self->sim;
    KERF_ZONE_BEGIN_AS("scene", "scene.objects");
    kerf_scene_begin_frame(sim->scene);
    debris_pose(sim->debris, lag);
    for (uint32_t slot = 0; slot < MAX_BODIES; slot++) {
        kerf_object_placement(sim->scene, debris_piece(sim->debris, slot)->object);
    }
    lights_choose(self);
    KERF_ZONE_END();
    size_targets(self, size);
    glEnable(GL_DEPTH_TEST);
    timers_begin_pass(&self->timers, PASS_SHADOWS);
    shadows_draw(self);
    timers_begin_pass(&self->timers, PASS_SCENE);
    draw_scene(self);
    glDisable(GL_DEPTH_TEST);
    timers_begin_pass(&self->timers, PASS_EFFECTS);
    compose(self, effects_draw(self, lag));
    timers_end_frame(&self->timers);
}

void renderer_capture(const target *picture, kerf_buffer *png)
{
    size_t row = (size_t)picture->width * 3, size = row * (size_t)picture->height;
    uint8_t *pixels = kerf_alloc(png->allocator, size);
    if (pixels) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->frame);
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glReadPixels(0, 0, picture->width, picture->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
        kerf_add_png(png, pixels + size - row, picture->width, picture->height, 3, -(int)row);
    }
    png->failed |= !pixels;
    kerf_free(png->allocator, pixels, size);
}
