#include "hard_scenes.h"

#include "base/bits.h"
#include "base/vector.h"

#include <math.h>
#include <string.h>

typedef void step_maker(const scenario *s, uint32_t index, scenario_step *step);

static scenario scene_of(step_maker *step, uint32_t size, uint32_t brushes, uint32_t edits)
{
    return (scenario){.step = step, .size = size, .brush_count = brushes, .edit_count = edits};
}

static scenario turned(scenario s, double degrees)
{
    s.is_grouped = degrees != 0;
    s.degrees = s.rotation[2] = degrees;
    return s;
}

static kerf_brush_desc box(kerf_op op, double x, double y, double z)
{
    return (kerf_brush_desc){.op = op, .size = {x, y, z}};
}

static kerf_brush_desc round_cutter(kerf_shape shape, double radius, double height, uint32_t sides)
{
    return (kerf_brush_desc){KERF_SUBTRACT, shape, .radius = radius, .height = height,
                             .count = sides};
}

static kerf_brush_desc at(kerf_brush_desc desc, double x, double y, double z)
{
    desc.transform = (kerf_transform){.position = {x, y, z}};
    return desc;
}

/* An edit that puts a brush back, higher than it was at the start. */
static void lift(const scenario *s, uint32_t brush, double height, scenario_step *step)
{
    s->step(s, brush, step);
    step->desc.transform.position[2] += height;
    step->replaced = brush;
}

/* From 0 to below 1: one of a brush's eight random numbers. */
static double draw(uint32_t index, uint32_t which)
{
    return (double)(kerf_mix(8 * (uint64_t)index + which + 1) >> 11) * 0x1p-53;
}

/* ---- Terrain ---- */

static double ground_height(double x, double y)
{
    double height = 5 + 2 * sin(x * 0.13) * cos(y * 0.11) + 0.3 * sin(x * 1.7 + y * 2.3);
    return round(height * 1000) / 1000;
}

/* Neighbours share their corners exactly. */
static void prism(const scenario *s, uint32_t index, scenario_step *step)
{
    uint32_t x = index / 2 / s->size, y = index / 2 % s->size, half = index % 2;
    const uint32_t corners[3][2] = {{x, y}, {x + 1, y + 1}, {x + half, y + 1 - half}};
    for (int i = 0; i < 6; i++) {
        double *point = step->points[i];
        point[0] = corners[i % 3][0];
        point[1] = corners[i % 3][1];
        point[2] = i < 3 ? ground_height(point[0], point[1]) : 0;
    }
    step->desc =
        (kerf_brush_desc){.shape = KERF_HULL, .values = (const double *)step->points, .count = 6};
}

scenario hard_terrain(uint32_t cells_across, double degrees)
{
    scenario s = turned(scene_of(prism, cells_across, 2 * cells_across * cells_across, 0), degrees);
    s.is_grouped = true;
    return s;
}

static void section(const scenario *s, uint32_t index, scenario_step *step)
{
    uint32_t knife = s->brush_count - 1;
    double middle = s->size / 2.0, width = fmax(500, 2.0 * s->size);
    if (index < knife) {
        prism(s, index, step);
    } else if (index == knife) {
        step->desc = at(box(KERF_SUBTRACT, width, width, 10), middle, middle, 11);
    } else {
        lift(s, knife, -0.01 * (index - knife), step);
    }
}

scenario hard_section(uint32_t cells_across, double degrees)
{
    return turned(scene_of(section, cells_across, 2 * cells_across * cells_across + 1, 3), degrees);
}

/* ---- Planks ---- */

static void deck(const scenario *s, uint32_t index, scenario_step *step)
{
    if (index >= s->brush_count) {
        lift(s, s->brush_count / 2, 0.001 * (index - s->brush_count + 1), step);
        return;
    }
    double offset = index * 0.1, angle = s->degrees * KERF_DEGREE;
    step->desc = at(box(KERF_ADD, 0.09, 60, 0.03), offset * cos(angle), offset * sin(angle), 0);
    step->desc.transform.rotation[2] = s->degrees;
}

scenario hard_deck(uint32_t planks, double degrees)
{
    scenario s = scene_of(deck, planks, planks, 9);
    s.degrees = degrees;
    return s;
}

static void roof(const scenario *s, uint32_t index, scenario_step *step)
{
    uint32_t rafters = s->brush_count - s->size;
    double width = s->size / 10.0;
    if (index < rafters) {
        step->desc = at(box(KERF_ADD, 0.05, width, 0.2), index * 0.6 - width / 2, 0, 0);
    } else if (index < s->brush_count) {
        step->desc =
            at(box(KERF_ADD, width, 0.09, 0.02), 0, (index - rafters) * 0.1 - width / 2, 0.11);
    } else {
        lift(s, rafters + s->size / 2, (index - s->brush_count) % 2 ? 0 : -0.002, step);
    }
}

scenario hard_roof(uint32_t boards, double degrees)
{
    scenario s = turned(scene_of(roof, boards, (boards + 5) / 6 + boards, 10), degrees);
    s.is_grouped = true;
    s.rotation[0] = 35;
    return s;
}

/* ---- Tools ---- */

static void drill(const scenario *s, uint32_t index, scenario_step *step)
{
    if (index == 0) {
        step->desc = at(box(KERF_ADD, 30, 30, 30), 0, 0, -15);
        return;
    }
    step->desc = at(round_cutter(KERF_CYLINDER, 0.05, 0.2, 16), 0, 0, 0.1 - index * 0.001);
    step->desc.transform.rotation[2] = index * s->degrees;
}

scenario hard_drill(uint32_t cutters, double degrees)
{
    scenario s = scene_of(drill, cutters, 1 + cutters, 20);
    s.degrees = degrees;
    return s;
}

static void milling(const scenario *s, uint32_t index, scenario_step *step)
{
    if (index == 0) {
        step->desc = at(box(KERF_ADD, s->size / 2.0 + 10, 110, 20), s->size / 4.0, 50, -10);
        return;
    }
    uint32_t row = (index - 1) / s->size, along = (index - 1) % s->size;
    double x = (row % 2 ? s->size - along : along) * 0.5, y = row * 2.4;
    step->desc = at(round_cutter(KERF_SPHERE, 3, 0, 16), x, y, sin(x * 0.1) * cos(y * 0.1));
}

scenario hard_milling(uint32_t cutters_in_row, double degrees)
{
    return turned(scene_of(milling, cutters_in_row, 1 + 5 * cutters_in_row, cutters_in_row),
                  degrees);
}

/* ---- Spheres and blasts ---- */

static void heap(const scenario *s, uint32_t index, scenario_step *step)
{
    step->desc = at(round_cutter(KERF_SPHERE, 1, 0, s->size), 3.4 * draw(index, 0),
                    3.4 * draw(index, 1), 3.4 * draw(index, 2));
    step->desc.op = index % 4 == 3 ? KERF_SUBTRACT : KERF_ADD;
}

scenario hard_spheres(uint32_t sides, double degrees)
{
    return turned(scene_of(heap, sides, 12, 0), degrees);
}

static kerf_brush_desc house_part(uint32_t part, double x, double y)
{
    kerf_brush_desc window = at(round_cutter(KERF_CYLINDER, 0.4, 7, 16), x + 2, y, 2);
    window.transform.rotation[0] = 90;
    switch (part) {
    case 0: return at(box(KERF_ADD, 8, 6, 3), x, y, 1.5);
    case 1: return at(box(KERF_SUBTRACT, 7.6, 5.6, 2.8), x, y, 1.6);
    case 2: return at(box(KERF_SUBTRACT, 1, 1, 2), x, y + 3, 1.2);
    default: return window;
    }
}

/* On the front wall of any house. */
static kerf_brush_desc blast(uint32_t index, uint32_t houses_across)
{
    double x = 10 * floor(houses_across * draw(index, 0)) + 8 * draw(index, 1) - 4;
    double y = 10 * floor(houses_across * draw(index, 2)) + 3;
    kerf_brush_desc desc = at(round_cutter(KERF_SPHERE, 0.5, 0, 12), x, y, 3 * draw(index, 3));
    desc.transform.rotation[0] = 90 * draw(index, 4);
    desc.transform.rotation[1] = 90 * draw(index, 5);
    return desc;
}

static void town(const scenario *s, uint32_t index, scenario_step *step)
{
    double width = 10.0 * s->size;
    if (index == 0) {
        step->desc = at(box(KERF_ADD, width + 20, width + 20, 1), width / 2, width / 2, -0.5);
    } else if (index < s->brush_count) {
        uint32_t house = (index - 1) / 4, column = house % s->size, row = house / s->size;
        step->desc = house_part((index - 1) % 4, 10.0 * column, 10.0 * row);
    } else {
        step->desc = blast(index - s->brush_count, s->size);
    }
}

scenario hard_town(uint32_t houses_across, double degrees)
{
    uint32_t houses = houses_across * houses_across;
    return turned(scene_of(town, houses_across, 1 + 4 * houses, houses * 15 / 2), degrees);
}

/* ---- The benchmark's own ---- */

static const struct {
    const char *name;
    scenario (*make)(uint32_t size, double degrees);
    uint32_t size;
    double degrees, volume, edited_volume;
} scenes[HARD_SCENE_COUNT] = {{"terrain", hard_terrain, 96, 0, 46079.5502, 46079.5502},
                              {"turned_terrain", hard_terrain, 96, 30, 46079.5477, 46079.5477},
                              {"section", hard_section, 120, 0, 70794.8534, 70708.9088},
                              {"deck", hard_deck, 600, 0, 97.1997556, 97.1997556},
                              {"turned_deck", hard_deck, 600, 45, 97.2001026, 97.2001026},
                              {"roof", hard_roof, 300, 30, 31.2000014, 31.2000014},
                              {"drill", hard_drill, 400, 0, 26999.9969, 26999.9968},
                              {"spinning_drill", hard_drill, 60, 7.3, 26999.9995, 26999.9994},
                              {"milling", hard_milling, 200, 0, 237932.573, 237222.5},
                              {"spheres", hard_spheres, 96, 0, 24.0387842, 24.0387842},
                              {"town", hard_town, 20, 0, 58094.3757, 57732.1086}};

scenario hard_scene(uint32_t index)
{
    scenario s = scenes[index].make(scenes[index].size, scenes[index].degrees);
    s.name = scenes[index].name;
    s.volume = scenes[index].volume;
    s.edited_volume = scenes[index].edited_volume;
    return s;
}

bool hard_scene_named(const char *name, scenario *scene)
{
    for (uint32_t i = 0; i < HARD_SCENE_COUNT; i++) {
        if (strcmp(scenes[i].name, name) == 0) {
            *scene = hard_scene(i);
            return true;
        }
    }
    return false;
}
