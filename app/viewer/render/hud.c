#include "render/hud.h"

#include <stb_easy_font.h>

extern const unsigned char quads_glsl[];

enum { MARGIN = 10, LINE_HEIGHT = 12, LINE_QUADS = 1024, HEAP_BAR_BYTES = 1 << 30 };

static const char *const keys[] = {
    "Click to look around, and again to use the tool. Esc lets go, then quits",
    "WASD move, Space and C rise and sink, Shift hurries, F flies or walks",
    "1 blast, 2 drill, 3 saw, 4 charge, 5 flame. P pauses, Tab edits",
    "F1 keys, F2 FPS, F3 CPU, F4 GPU, F5 step, F6 memory, F7 status"};

bool hud_create(hud *self, kerf_context *context, bool is_on)
{
    for (int i = 0; i < HUD_PARTS; i++) {
        self->shows[i] = is_on;
    }
    static const gl_attribute attributes[] = {{4, GL_SHORT, 0},
                                              {4, GL_UNSIGNED_BYTE, offsetof(kerf_quad, rgba)}};
    return instances_create(&self->boxes, context, quads_glsl, attributes,
                            KERF_COUNT_OF(attributes), sizeof(kerf_quad));
}

static void add_box(hud *self, int x, int y, int width, int height, uint8_t grey, uint8_t alpha)
{
    if (self->quad_count < MAX_HUD_QUADS) {
        self->quads[self->quad_count++] = (kerf_quad){
            (int16_t)x, (int16_t)y, (int16_t)width, (int16_t)height, {grey, grey, grey, alpha}};
    }
}

/* `line` counts up from the bottom. */
static void add_line(hud *self, const target *over, int line, const char *text)
{
    static float corners[LINE_QUADS][4][4];
    int scale = 1 + over->width / 1100,
        top = over->height - MARGIN - (line + 1) * LINE_HEIGHT * scale;
    int count = stb_easy_font_print(0, 0, (char *)text, NULL, corners, sizeof corners);
    add_box(self, MARGIN, top, (stb_easy_font_width((char *)text) + 6) * scale, LINE_HEIGHT * scale,
            0, 150);
    for (int i = 0; i < count; i++) {
        const float *from = corners[i][0], *to = corners[i][2];
        add_box(self, MARGIN + ((int)from[0] + 3) * scale, top + ((int)from[1] + 2) * scale,
                (int)(to[0] - from[0]) * scale, (int)(to[1] - from[1]) * scale, 240, 255);
    }
}

static void add_meter(hud *self, double target_fps)
{
    static const kerf_bar bars[] = {{KERF_BAR_CPU, NULL, 0},
                                    {KERF_BAR_GPU, NULL, 0},
                                    {KERF_BAR_ZONE, "step", 0},
                                    {KERF_BAR_MEMORY, "heap", HEAP_BAR_BYTES}};
    kerf_hud *meter = &self->meter;
    meter->shows_fps = self->shows[HUD_FPS];
    meter->budget_ns = (uint64_t)(1e9 / target_fps);
    for (size_t i = 0; i < KERF_COUNT_OF(bars); i++) {
        meter->bars[i] = self->shows[HUD_CPU + i] ? bars[i] : (kerf_bar){0};
    }
    kerf_hud_update(meter);
    for (uint32_t i = 0; i < meter->quad_count; i++) {
        self->quads[self->quad_count++] = meter->quads[i];
    }
}

void hud_draw(hud *self, const target *over, const char *status, double target_fps)
{
    KERF_ZONE_AS(KERF_UI, "hud");
    self->quad_count = 0;
    add_meter(self, target_fps);
    if (self->shows[HUD_STATUS]) {
        add_line(self, over, 0, status);
        add_box(self, over->width / 2 - 3, over->height / 2 - 3, 6, 6, 0, 160);
        add_box(self, over->width / 2 - 2, over->height / 2 - 2, 4, 4, 255, 255);
    }
    for (size_t i = 0; self->shows[HUD_KEYS] && i < KERF_COUNT_OF(keys); i++) {
        add_line(self, over, (int)(KERF_COUNT_OF(keys) - i), keys[i]);
    }
    if (self->quad_count == 0) {
        return;
    }
    glUseProgram(self->boxes.program);
    glUniform2f(gl_uniform("screen"), (float)over->width, (float)over->height);
    instances_draw(&self->boxes, self->quads, self->quad_count, GL_SRC_ALPHA);
}
