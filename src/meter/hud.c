/* The HUD: the frame rate in seven-segment digits, and a bar for each thing asked for. */
#include "meter/cpu_time.h"

_Static_assert(sizeof(kerf_hud) <= 2048, "the HUD must fit a console's scratch memory");

enum {
    MARGIN = 4,
    BAR_WIDTH = 120,
    BAR_HEIGHT = 8,
    DIGIT_WIDTH = 10,
    DIGIT_HEIGHT = 18,
    STROKE = 2
};

/* A bar's state is its length and these flags. The frame rate's is its number and the same
 * flags. */
enum {
    LENGTH_MASK = 0xffff,
    IS_OVER = 1 << 16,
    IS_ABSENT = 1 << 17,
    KIND_SHIFT = 20,
    MAX_FPS = 9999
};

static const uint8_t backdrop[4] = {0, 0, 0, 176}, white[4] = {255, 255, 255, 255};
static const uint8_t red[4] = {240, 56, 48, 255}, grey[4] = {144, 144, 144, 255};
static const uint8_t colours[][4] = {[KERF_BAR_CPU] = {88, 208, 96, 255},
                                     [KERF_BAR_GPU] = {72, 160, 248, 255},
                                     [KERF_BAR_ZONE] = {248, 208, 64, 255},
                                     [KERF_BAR_MEMORY] = {192, 128, 240, 255}};

static uint32_t bar_state(const kerf_hud *hud, const kerf_bar *bar, const kerf_summary *frame)
{
    if (bar->kind == KERF_BAR_OFF || bar->kind > KERF_BAR_MEMORY) {
        return 0;
    }
    int64_t full = hud->budget_ns ? (int64_t)hud->budget_ns : 16666667;
    int64_t value = (int64_t)(bar->kind == KERF_BAR_CPU ? frame->cpu_ns : frame->gpu_ns);
    bool is_there =
        bar->kind == KERF_BAR_CPU ? frame->frames > 0 : frame->gpu_availability == KERF_COLLECTED;
    if (bar->kind == KERF_BAR_ZONE || bar->kind == KERF_BAR_MEMORY) {
        bool is_pool = bar->kind == KERF_BAR_MEMORY;
        kerf_figure figure = kerf_meter_figure(
            KERF_LAST_FRAME, is_pool ? KERF_FIGURE_GAUGE : KERF_FIGURE_ZONE, bar->name);
        value = figure.value > 0 ? figure.value : 0;
        full = is_pool ? bar->capacity : full;
        is_there = figure.availability == KERF_COLLECTED && full > 0;
    }
    uint32_t state = !is_there       ? IS_ABSENT
                     : value >= full ? IS_OVER | BAR_WIDTH
                                     : (uint32_t)((double)value * BAR_WIDTH / (double)full);
    return (uint32_t)bar->kind << KIND_SHIFT | state;
}

static void add_quad(kerf_hud *hud, int x, int y, int width, int height, const uint8_t rgba[4])
{
    if (width > 0) {
        KERF_ASSERT(hud->quad_count < sizeof hud->quads / sizeof *hud->quads);
        hud->quads[hud->quad_count++] = (kerf_quad){(int16_t)x,
                                                    (int16_t)y,
                                                    (int16_t)width,
                                                    (int16_t)height,
                                                    {rgba[0], rgba[1], rgba[2], rgba[3]}};
    }
}

/* The digit 10 is a dash. */
static void draw_digit(kerf_hud *hud, int x, int y, uint32_t digit)
{
    enum { W = DIGIT_WIDTH, H = DIGIT_HEIGHT, S = STROKE, HALF = (H + S) / 2 };
    static const uint8_t lit[11] = {0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d,
                                    0x7d, 0x07, 0x7f, 0x6f, 0x40};
    static const uint8_t segments[7][4] = {
        {0, 0, W, S},           {W - S, 0, S, HALF}, {W - S, H - HALF, S, HALF}, {0, H - S, W, S},
        {0, H - HALF, S, HALF}, {0, 0, S, HALF},     {0, H - HALF, W, S}};
    for (int i = 0; i < 7; i++) {
        const uint8_t *s = segments[i];
        add_quad(hud, x + s[0], y + s[1], lit[digit] >> i & 1 ? s[2] : 0, s[3], white);
    }
}

static int draw_fps(kerf_hud *hud, uint32_t state)
{
    uint32_t fps = state & LENGTH_MASK;
    int digits = 1 + (fps > 9) + (fps > 99) + (fps > 999), step = DIGIT_WIDTH + MARGIN;
    add_quad(hud, MARGIN, MARGIN, digits * step + MARGIN, DIGIT_HEIGHT + 2 * MARGIN, backdrop);
    for (int i = digits - 1; i >= 0; i--, fps /= 10) {
        draw_digit(hud, 2 * MARGIN + i * step, 2 * MARGIN, state & IS_ABSENT ? 10 : fps % 10);
    }
    return DIGIT_HEIGHT + 3 * MARGIN;
}

/* A figure that is absent is drawn as a grey line, to tell it from the empty bar of a zero. */
static int draw_bar(kerf_hud *hud, int y, uint32_t state)
{
    add_quad(hud, MARGIN, y, BAR_WIDTH + 2, BAR_HEIGHT + 2, backdrop);
    if (state & IS_ABSENT) {
        add_quad(hud, MARGIN + 1, y + BAR_HEIGHT / 2, BAR_WIDTH, 2, grey);
    } else {
        add_quad(hud, MARGIN + 1, y + 1, (int)(state & LENGTH_MASK), BAR_HEIGHT,
                 state & IS_OVER ? red : colours[state >> KIND_SHIFT]);
    }
    return BAR_HEIGHT + MARGIN;
}

static bool show(uint32_t *shown, uint32_t state)
{
    bool changes = *shown != state;
    *shown = state;
    return changes;
}

static bool update(kerf_hud *hud)
{
    uint32_t fps = kerf_meter_is_running() ? kerf_meter.frames.fps : 0;
    uint32_t *fps_state = &hud->shown[KERF_HUD_BARS];
    kerf_summary frame;
    kerf_meter_read(KERF_LAST_FRAME, &frame, NULL, 0);
    bool changes = show(fps_state, !hud->shows_fps ? 0
                                   : fps == 0      ? IS_ABSENT
                                   : fps < MAX_FPS ? fps
                                                   : MAX_FPS);
    for (int i = 0; i < KERF_HUD_BARS; i++) {
        changes |= show(&hud->shown[i], bar_state(hud, &hud->bars[i], &frame));
    }
    if (changes) {
        hud->quad_count = 0;
        int y = MARGIN + (*fps_state ? draw_fps(hud, *fps_state) : 0);
        for (int i = 0; i < KERF_HUD_BARS; i++) {
            y += hud->shown[i] ? draw_bar(hud, y, hud->shown[i]) : 0;
        }
    }
    return changes;
}

/* The HUD's own work is left out of the CPU time that it shows. */
bool kerf_hud_update(kerf_hud *hud)
{
    kerf_ring_writer *w = kerf_meter_writer();
    if (!w || w->cpu_time.is_waiting) {
        return update(hud);
    }
    kerf_cpu_time_set_waiting(&w->cpu_time, kerf_meter_now(), true);
    bool changes = update(hud);
    kerf_cpu_time_set_waiting(&w->cpu_time, kerf_meter_now(), false);
    return changes;
}
