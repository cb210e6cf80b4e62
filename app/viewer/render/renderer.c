#include "render/renderer.h"

#include <kerf/meter.h>

#include <stb_image_write.h>

extern const unsigned char surface_glsl[], depth_glsl[], sky_glsl[], blur_glsl[], compose_glsl[];

#define MASK_CUTOFF 0.5f /* as in glTF */

enum { LEAST_FOG_METRES = 500, BLOOM_DIVISOR = 4 };

bool renderer_create(renderer *made, kerf_context *context, bool has_images)
{
    const struct {
        const unsigned char *source;
        const char *defines;
    } sources[PROGRAMS] = {{surface_glsl, has_images ? "#define IMAGES\n" : ""},
                           {depth_glsl, ""},
                           {sky_glsl, ""},
                           {blur_glsl, "#define FILTER\n"},
                           {compose_glsl, "#define FILTER\n"},
                           {compose_glsl, "#define FILTER\n#define POLISH\n"}};
    for (int i = 0; i < PROGRAMS; i++) {
        made->programs[i] = gl_program(context, sources[i].source, sources[i].defines);
        if (!made->programs[i]) {
            return false;
        }
    }
    glGenVertexArrays(1, &made->no_arrays);
    meshes_create(&made->meshes);
    timers_create(&made->timers);
    return effects_create(made, context);
}

void renderer_release(renderer *made)
{
    target *const targets[] = {&made->scene,        &made->effects, &made->bloom[0],
                               &made->bloom[1],     &made->picture, &made->shadows.sun,
                               &made->shadows.atlas};
    for (size_t i = 0; i < KERF_COUNT_OF(targets); i++) {
        target_release(targets[i]);
    }
    instances_release(&made->dots); /* which leaves no program in use */
    for (int i = 0; i < PROGRAMS; i++) {
        glDeleteProgram(made->programs[i]);
    }
    glDeleteVertexArrays(1, &made->no_arrays);
    meshes_release(&made->meshes);
    paints_release(&made->paints);
    timers_release(&made->timers);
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

void renderer_fill_screen(const renderer *made)
{
    glBindVertexArray(made->no_arrays);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* ---- The scene ---- */

typedef struct painter {
    renderer *of;
    GLint tint, finish, texture_scale, model;
    uint32_t material;
    bool has_material, is_piece;
} painter;

static void set_lamps(const renderer *made)
{
    GLint shadowed = 0;
    float places[MOST_LAMPS][4] = {0}, colours[MOST_LAMPS][4] = {0}, rows[MOST_LAMPS] = {0};
    for (uint32_t i = 0; i < made->lamp_count; i++) {
        const lamp *each = &made->lamps[i];
        for (int k = 0; k < 4; k++) {
            places[i][k] = k < 3 ? each->light.position[k] : each->light.range;
            colours[i][k] = k < 3 ? each->light.colour[k] : each->shadow;
        }
        rows[i] = (float)each->row;
        shadowed += each->shadow > 0;
    }
    glUniform2i(gl_uniform("lamp_counts"), shadowed, (GLint)made->lamp_count);
    glUniform4fv(gl_uniform("lamp_places"), MOST_LAMPS, places[0]);
    glUniform4fv(gl_uniform("lamp_colours"), MOST_LAMPS, colours[0]);
    glUniform1fv(gl_uniform("lamp_rows"), MOST_LAMPS, rows);
}

static painter begin_painting(renderer *made)
{
    float metre = made->shown->stage->metre;
    glUseProgram(made->programs[SURFACE]);
    renderer_set_view(&made->camera);
    glUniform3fv(gl_uniform("eye"), 1, made->camera.position);
    glUniform1f(gl_uniform("metre"), metre);
    glUniform1f(gl_uniform("fog_distance"),
                fmaxf(LEAST_FOG_METRES * metre, 2 * made->camera.farthest));
    glUniform1f(gl_uniform("headlight"), metre > 1 ? 0.6f : 0.1f); /* a .map is mostly indoors */
    set_lamps(made);
    shadows_bind(made);
    return (painter){made, gl_uniform("tint"), gl_uniform("finish"), gl_uniform("texture_scale"),
                     .model = gl_uniform("model")};
}

static void set_material(painter *brush, uint32_t material, bool is_piece)
{
    if (brush->has_material && brush->material == material && brush->is_piece == is_piece) {
        return;
    }
    const paint *look = paint_of(&brush->of->paints, material);
    const float *colour = look->colour;
    /* A fresh cut is warmer than the weathered face, and has no grid. */
    bool is_cut = material & STAGE_CUT, is_in_texels = material & KERF_MATERIAL_TEXELS;
    kerf_look shown = paint_look(&brush->of->paints, brush->of->shown->stage, material);
    glUniform4f(brush->tint, colour[0] * (is_cut ? 1.15f : 1), colour[1] * (is_cut ? 0.78f : 1),
                colour[2] * (is_cut ? 0.52f : 1), shown.opacity);
    glUniform4f(brush->finish, (float)(!is_cut && !is_piece && !look->image), look->glow,
                (float)(look->image != 0), shown.mode == KERF_MASK ? MASK_CUTOFF : 0);
    glUniform2f(brush->texture_scale, is_in_texels ? 1 / (float)look->size[0] : 1,
                is_in_texels ? 1 / (float)look->size[1] : 1);
    glBindTexture(GL_TEXTURE_2D, look->image);
    brush->material = material;
    brush->has_material = true;
    brush->is_piece = is_piece;
}

static void draw_batches(painter *brush, kerf_batches batches, bool are_blended)
{
    glUniformMatrix4fv(brush->model, 1, GL_FALSE, GLM_MAT4_IDENTITY[0]);
    const stage *on = brush->of->shown->stage;
    for (uint32_t i = 0; i < batches.count; i++) {
        uint32_t material = batches.list[i]->material;
        if ((paint_look(&brush->of->paints, on, material).mode == KERF_BLEND) == are_blended &&
            !stage_is_sky(on, material)) {
            set_material(brush, material, false);
            meshes_draw_batch(&brush->of->meshes, batches.list[i]);
        }
    }
}

static void draw_pieces(painter *brush)
{
    game *shown = brush->of->shown;
    const kerf_frustum view = kerf_frustum_of(&brush->of->camera);
    for (uint32_t slot = 0; slot < MOST_BODIES; slot++) {
        const piece *each = debris_piece(shown->debris, slot);
        const kerf_placement *placed = kerf_object_placement(shown->scene, each->object);
        if (placed && kerf_frustum_meets(&view, &placed->bounds)) {
            set_material(brush, each->material, true);
            glUniformMatrix4fv(brush->model, 1, GL_FALSE, placed->world);
            meshes_draw_piece(&brush->of->meshes, each);
        }
    }
}

/* Faces of sky hide what is behind them, and let the background stay. */
static void draw_sky(renderer *made, kerf_batches batches)
{
    glDisable(GL_DEPTH_TEST);
    glUseProgram(made->programs[SKY]);
    renderer_set_view(&made->camera);
    renderer_fill_screen(made);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(made->programs[DEPTH]);
    renderer_set_view(&made->camera);
    glUniformMatrix4fv(gl_uniform("model"), 1, GL_FALSE, GLM_MAT4_IDENTITY[0]);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    for (uint32_t i = 0; i < batches.count; i++) {
        if (stage_is_sky(made->shown->stage, batches.list[i]->material)) {
            meshes_draw_batch(&made->meshes, batches.list[i]);
        }
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

static void draw_scene(renderer *made)
{
    kerf_batches batches = kerf_scene_view(made->shown->scene, &made->camera);
    KERF_ZONE_AS(KERF_RENDER, "render.scene");
    target_use(&made->scene);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_CULL_FACE);
    draw_sky(made, batches);
    painter brush = begin_painting(made);
    draw_batches(&brush, batches, false);
    draw_pieces(&brush);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_batches(&brush, batches, true);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_TRUE);
}

/* ---- The picture ---- */

/* In quarters, so that a dense display is stepped down to a ratio that scales cleanly. */
static void size_targets(renderer *made, const int size[2])
{
    KERF_ZONE_AS(KERF_RENDER, "render.targets");
    double divisor = 1;
    while (size[0] / divisor * size[1] / divisor > made->allowed.most_pixels) {
        divisor += 0.25;
    }
    int width = (int)(size[0] / divisor), height = (int)(size[1] / divisor);
    double scale = made->allowed.effects_scale;
    target_resize(&made->scene, width, height, TARGET_COLOUR | TARGET_DEPTH);
    target_resize(&made->picture, width, height, TARGET_COLOUR);
    target_resize(&made->effects, (int)(width * scale), (int)(height * scale), TARGET_COLOUR);
    for (int i = 0; i < 2; i++) {
        target_resize(&made->bloom[i], width / BLOOM_DIVISOR, height / BLOOM_DIVISOR,
                      TARGET_COLOUR);
    }
}

static void compose(renderer *made, bool has_effects)
{
    KERF_ZONE_AS(KERF_RENDER, "render.compose");
    bool blooms = has_effects && made->allowed.blooms;
    if (blooms) {
        effects_bloom(made);
    }
    target_use(&made->picture);
    glUseProgram(made->programs[made->allowed.softens || blooms ? POLISH : COMPOSE]);
    gl_bind_texture("scene", 0, made->scene.colour);
    gl_bind_texture("effects", 3, made->effects.colour);
    gl_bind_texture("bloom", 4, made->bloom[1].colour);
    glUniform2f(gl_uniform("uses"), has_effects, blooms);
    renderer_fill_screen(made);
}

void renderer_draw(renderer *made, const int size[2], float lag)
{
    game *shown = made->shown;
    KERF_ZONE_BEGIN_AS("scene", "scene.objects");
    kerf_scene_begin_frame(shown->scene);
    debris_pose(shown->debris, lag);
    for (uint32_t slot = 0; slot < MOST_BODIES; slot++) {
        kerf_object_placement(shown->scene, debris_piece(shown->debris, slot)->object);
    }
    lamps_choose(made);
    KERF_ZONE_END();
    size_targets(made, size);
    glEnable(GL_DEPTH_TEST);
    timers_begin_pass(&made->timers, PASS_SHADOWS);
    shadows_draw(made);
    timers_begin_pass(&made->timers, PASS_SCENE);
    draw_scene(made);
    glDisable(GL_DEPTH_TEST);
    timers_begin_pass(&made->timers, PASS_EFFECTS);
    compose(made, effects_draw(made, lag));
    timers_end_frame(&made->timers);
}

static void add_bytes(void *png, void *bytes, int size)
{
    kerf_buffer_add(png, bytes, (size_t)size);
}

void renderer_capture(const target *picture, kerf_buffer *png)
{
    size_t size = (size_t)picture->width * (size_t)picture->height * 3;
    void *pixels = kerf_alloc(png->allocator, size);
    if (pixels) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->frame);
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glReadPixels(0, 0, picture->width, picture->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
        stbi_flip_vertically_on_write(true);
    }
    png->failed |= !pixels || !stbi_write_png_to_func(add_bytes, png, picture->width,
                                                      picture->height, 3, pixels, 0);
    kerf_free(png->allocator, pixels, size);
}
