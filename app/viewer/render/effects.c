/* Particles on a layer of their own resolution, and the bloom of what glows there. */
#include "render/renderer.h"

#include <kerf/meter.h>

extern const unsigned char sprite_glsl[];

bool effects_create(renderer *made, kerf_context *context)
{
    static const gl_attribute attributes[] = {{4, GL_FLOAT, 0},
                                              {4, GL_FLOAT, offsetof(sprite, colour)}};
    return instances_create(&made->dots, context, sprite_glsl, attributes,
                            KERF_COUNT_OF(attributes), sizeof(sprite));
}

static uint32_t gather(renderer *made, float lag)
{
    const game *shown = made->shown;
    float metre = shown->stage->metre;
    uint32_t count = 0;
    for (uint32_t i = 0; i < shown->particles.count; i++) {
        made->sprites[count++] = particle_sprite(&shown->particles.list[i], metre, lag);
    }
    /* A charge does not blink, so that its fuse needs no frames. */
    for (uint32_t i = 0; i < shown->charge_count; i++) {
        const float *at = shown->charges[i].at.point;
        made->sprites[count++] = (sprite){{at[0], at[1], at[2]}, 0.45f * metre, {0, 0, 0, 1.6f}};
        made->sprites[count++] = (sprite){{at[0], at[1], at[2]}, 0.2f * metre, {2, 0.15f, 0.1f, 0}};
    }
    return count;
}

bool effects_draw(renderer *made, float lag)
{
    uint32_t count = gather(made, lag);
    if (count == 0) {
        return false;
    }
    KERF_ZONE_AS(KERF_RENDER, "render.effects");
    target_use(&made->effects);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(made->dots.program);
    renderer_set_view(&made->camera);
    glUniform2f(gl_uniform("planes"), made->camera.nearest, made->camera.farthest);
    gl_bind_texture("depths", 0, made->scene.depth);
    instances_draw(&made->dots, made->sprites, count, GL_ONE);
    return true;
}

void effects_bloom(renderer *made)
{
    KERF_ZONE_AS(KERF_RENDER, "render.bloom");
    glUseProgram(made->programs[BLUR]);
    for (int pass = 0; pass < 2; pass++) {
        const target *into = &made->bloom[pass];
        target_use(into);
        gl_bind_texture("source", 0, pass == 0 ? made->effects.colour : made->bloom[0].colour);
        glUniform3f(gl_uniform("stride"), pass == 0 ? 1.5f / (float)into->width : 0,
                    pass == 0 ? 0 : 1.5f / (float)into->height, 0.4f);
        renderer_fill_screen(made);
    }
}
