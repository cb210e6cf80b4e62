/* Soft particles and bloom. The particles are drawn off screen at a lower resolution, with
 * premultiplied alpha, and fade where they come close to the scene's depth. Bloom is a separable
 * blur of what glows on that layer. */
#include "render/renderer.h"

#include <kerf/meter.h>

extern const unsigned char sprite_glsl[];

bool effects_create(renderer *self, kerf_context *context)
{
    static const gl_attribute attributes[] = {{4, GL_FLOAT, 0},
                                              {4, GL_FLOAT, offsetof(sprite, colour)}};
    return instances_create(&self->sprite_quads, context, sprite_glsl, attributes,
                            KERF_COUNT_OF(attributes), sizeof(sprite));
}

static uint32_t gather(renderer *self, float lag)
{
    const game *sim = self->sim;
    float metre = sim->stage->metre;
    uint32_t count = 0;
    for (uint32_t i = 0; i < sim->particles.count; i++) {
        self->sprites[count++] = particle_sprite(&sim->particles.list[i], metre, lag);
    }
    /* A charge does not blink, so that its fuse needs no frames. */
    for (uint32_t i = 0; i < sim->charge_count; i++) {
        const float *at = sim->charges[i].at.point;
        self->sprites[count++] = (sprite){{at[0], at[1], at[2]}, 0.45f * metre, {0, 0, 0, 1.6f}};
        self->sprites[count++] = (sprite){{at[0], at[1], at[2]}, 0.2f * metre, {2, 0.15f, 0.1f, 0}};
    }
    return count;
}

bool effects_draw(renderer *self, float lag)
{
    uint32_t count = gather(self, lag);
    if (count == 0) {
        return false;
    }
    KERF_ZONE_AS(KERF_RENDER, "render.effects");
    target_use(&self->effects);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(self->sprite_quads.program);
    renderer_set_view(&self->camera);
    glUniform2f(gl_uniform("planes"), self->camera.nearest, self->camera.farthest);
    gl_bind_texture("depths", 0, self->scene.depth);
    instances_draw(&self->sprite_quads, self->sprites, count, GL_ONE);
    return true;
}

void effects_bloom(renderer *self)
{
    KERF_ZONE_AS(KERF_RENDER, "render.bloom");
    glUseProgram(self->programs[BLUR]);
    for (int pass = 0; pass < 2; pass++) {
        const target *into = &self->bloom[pass];
        target_use(into);
        gl_bind_texture("source", 0, pass == 0 ? self->effects.colour : self->bloom[0].colour);
        glUniform3f(gl_uniform("stride"), pass == 0 ? 1.5f / (float)into->width : 0,
                    pass == 0 ? 0 : 1.5f / (float)into->height, 0.4f);
        renderer_fill_screen(self);
    }
}
