#include "scenarios.h"

#include <math.h>
#include <string.h>

#define PI 3.141592653589793

typedef struct triple {
    double x, y, z;
} triple;

/* Turned about x and then about z, in radians. */
static kerf_brush_desc box(kerf_op op, triple at, triple size, double about_z, double about_x)
{
    return (kerf_brush_desc){
        .op = op,
        .size = {size.x, size.y, size.z},
        .transform = {{at.x, at.y, at.z},
                      .rotation = {about_x * (180 / PI), 0, about_z * (180 / PI)}}};
}

static kerf_brush_desc block(triple size)
{
    return box(KERF_ADD, (triple){0, 0, 0}, size, 0, 0);
}

/* The place of the i-th cell in a grid with rows of `width`. */
static triple cell(uint32_t i, uint32_t width, double spacing, double start)
{
    uint32_t column = i % width, row = i / width;
    return (triple){start + column * spacing, start + row * spacing, 0};
}

static kerf_brush_desc center_cut(uint32_t index, uint32_t size)
{
    (void)size;
    return index == 0 ? block((triple){4, 4, 4})
                      : box(KERF_SUBTRACT, (triple){0, 0, 0}, (triple){2, 2, 2}, 0, 0);
}

static kerf_brush_desc room_grid(uint32_t index, uint32_t side)
{
    triple at = cell(index / 3, side, 6, -3.0 * (side - 1));
    switch (index % 3) {
    case 0: return box(KERF_ADD, (triple){at.x, at.y, -0.1}, (triple){5.6, 5.6, 0.2}, 0, 0);
    case 1: return box(KERF_ADD, (triple){at.x, at.y + 2.8, 1.5}, (triple){5.6, 0.25, 3}, 0, 0);
    default: return box(KERF_SUBTRACT, (triple){at.x, at.y + 2.8, 1}, (triple){1.2, 0.5, 2}, 0, 0);
    }
}

static kerf_brush_desc cut_stack(uint32_t index, uint32_t size)
{
    (void)size;
    uint32_t i = index - 1;
    double angle = i * 0.173, radius = 11 + i % 7 * 0.35;
    return index == 0 ? block((triple){32, 32, 4})
                      : box(KERF_SUBTRACT, (triple){cos(angle) * radius, sin(angle) * radius, 0},
                            (triple){1 + i % 3 * 0.3, 8, 5}, angle, 0);
}

static kerf_brush_desc box_chain(uint32_t index, uint32_t count)
{
    double t = index / (count - 1.0);
    return index == 0 ? block((triple){32, 16, 8})
                      : box(KERF_INTERSECT, (triple){(t - 0.5) * 6, sin(t * 2 * PI) * 1.5, 0},
                            (triple){30 - t * 8, 14, 7}, t * 0.2, 0);
}

static kerf_brush_desc distant_cutters(uint32_t index, uint32_t width)
{
    return index == 0
               ? block((triple){8, 8, 8})
               : box(KERF_SUBTRACT, cell(index - 1, width, 4, 1000), (triple){1, 1, 1}, 0, 0);
}

static kerf_brush_desc distant_turned_cutters(uint32_t index, uint32_t width)
{
    return index == 0 ? block((triple){8, 8, 8})
                      : box(KERF_SUBTRACT, cell(index - 1, width, 4, 1000), (triple){1, 1, 1},
                            (index - 1) * 0.037, 0);
}

static kerf_brush_desc perforated_slab(uint32_t index, uint32_t side)
{
    return index == 0 ? block((triple){2.0 * side, 2.0 * side, 1})
                      : box(KERF_SUBTRACT, cell(index - 1, side, 2, 1.0 - side), (triple){1, 1, 2},
                            0.1 * (index - 1), 0);
}

static kerf_brush_desc crater_field(uint32_t index, uint32_t size)
{
    (void)size;
    uint32_t i = index - 1;
    triple at = {60 * fmod(0.5 + i * 0.7548776662466927, 1) - 30,
                 60 * fmod(0.5 + i * 0.5698402909980532, 1) - 30, -0.25 * (i % 5)};
    double side = 2 + i % 3 * 0.5;
    return index == 0 ? box(KERF_ADD, (triple){0, 0, -4}, (triple){64, 64, 8}, 0, 0)
                      : box(KERF_SUBTRACT, at, (triple){side, side, side}, 0.61 * i, 0.37 * i);
}

/* ---- Models ---- */

static const kerf_torus fine_torus = {8, 3, 400, 125};  /* 100,000 triangles */
static const kerf_torus plain_torus = {8, 3, 160, 100}; /* 32,000 */
static const kerf_torus small_torus = {1, 0.3, 32, 16}; /* 1,024 */

/* The boxes are centred on its surface. */
static kerf_brush_desc torus_holes(uint32_t index, uint32_t size)
{
    (void)size;
    uint32_t i = index - 1;
    double around = 2 * PI * fmod(i * 0.7548776662466927, 1);
    double over = 2 * PI * fmod(i * 0.5698402909980532, 1);
    double radius = fine_torus.radius + fine_torus.tube * cos(over);
    triple at = {radius * cos(around), radius * sin(around), fine_torus.tube * sin(over)};
    return index == 0 ? (kerf_brush_desc){.shape = KERF_MODEL}
                      : box(KERF_SUBTRACT, at, (triple){0.6, 0.6, 0.6}, 0.61 * i, 0.37 * i);
}

static kerf_brush_desc torus_pair(uint32_t index, uint32_t size)
{
    (void)size;
    return index == 0 ? (kerf_brush_desc){.shape = KERF_MODEL}
                      : (kerf_brush_desc){KERF_SUBTRACT, KERF_MODEL,
                                          .transform = {{2, 1, 0.5}, .rotation = {35, 10, 20}}};
}

/* A tool that is swept through a block, each placing over the last. */
static kerf_brush_desc torus_sweep(uint32_t index, uint32_t count)
{
    double t = index / (double)count;
    return index == 0 ? block((triple){16, 8, 4})
                      : (kerf_brush_desc){KERF_SUBTRACT, KERF_MODEL,
                                          .transform = {{14 * t - 7, 2 * sin(2 * PI * t), 1.8},
                                                        .rotation = {20 + 50 * t, 0, 90 * t}}};
}

const scenario scenarios[SCENARIO_COUNT] = {
    {"single_center_cut", 2, 0, center_cut, 56, .torus = NULL},
    {"room_grid_8x8_doors", 192, 8, room_grid, 631.808, .torus = NULL},
    {"rotated_cut_stack_64", 65, 0, cut_stack, 3151.57044661, .torus = NULL},
    {"common_box_chain_64", 64, 64, box_chain, 1540.07100533, .torus = NULL},
    {"distant_cutters_512", 513, 32, distant_cutters, 512, .torus = NULL},
    {"distant_oriented_cutters_128", 129, 16, distant_turned_cutters, 512, .torus = NULL},
    {"room_grid_64x64_doors", 12288, 64, room_grid, 40435.712, .torus = NULL},
    {"perforated_slab_1024", 1025, 32, perforated_slab, 3072, .torus = NULL},
    {"perforated_slab_10000", 10001, 100, perforated_slab, 30000, .torus = NULL},
    {"crater_field_2000", 2001, 0, crater_field, 24571.2016513, .torus = NULL},
    {"room_grid_200x200_doors", 120000, 200, room_grid, 394880, .torus = NULL},
    {"perforated_slab_102400", 102401, 320, perforated_slab, 307200, .torus = NULL},
    {"torus_holes_100", 101, 0, torus_holes, 1410.02971, .torus = &fine_torus},
    {"torus_pair", 2, 0, torus_pair, 1013.8576, .torus = &plain_torus},
    {"torus_sweep_50", 51, 50, torus_sweep, 484.544783, .torus = &small_torus}};

const scenario *scenario_named(const char *name)
{
    for (const scenario *s = scenarios; s < scenarios + SCENARIO_COUNT; s++) {
        if (strcmp(s->name, name) == 0) {
            return s;
        }
    }
    return NULL;
}

void scenario_step_at(const scenario *s, uint32_t index, scenario_step *step)
{
    step->replaced = SCENARIO_INSERTS;
    if (s->step) {
        s->step(s, index, step);
    } else {
        step->desc = s->brush(index, s->size);
    }
}

kerf_status scenario_edit(const scenario_step *edit, kerf_world *world, const kerf_brush *brushes,
                          kerf_brush *inserted)
{
    if (edit->replaced != SCENARIO_INSERTS) {
        return kerf_brush_replace(world, brushes[edit->replaced], &edit->desc);
    }
    const kerf_place place = {.parent = kerf_brush_parent(world, brushes[0])};
    return kerf_brush_insert(world, &edit->desc, &place, inserted);
}

kerf_status scenario_insert(const scenario *s, kerf_world *world, kerf_brush *brushes)
{
    const kerf_world_options options = {.grid = kerf_world_grid(world)};
    kerf_model *model = NULL;
    kerf_status status = s->torus ? kerf_model_create_torus(&options, s->torus, &model) : KERF_OK;
    kerf_place place = {0};
    if (s->is_grouped && status == KERF_OK) {
        kerf_brush_desc group = {.shape = KERF_GROUP};
        memcpy(group.transform.rotation, s->rotation, sizeof s->rotation);
        status = kerf_brush_insert(world, &group, NULL, &place.parent);
    }
    for (uint32_t i = 0; i < s->brush_count && status == KERF_OK; i++) {
        scenario_step step;
        scenario_step_at(s, i, &step);
        step.desc.model = step.desc.shape == KERF_MODEL ? model : NULL;
        status = kerf_brush_insert(world, &step.desc, &place, brushes ? &brushes[i] : NULL);
    }
    kerf_model_destroy(model);
    return status;
}
