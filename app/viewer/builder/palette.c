/* The palette of shapes, and where a new brush or entity goes. */
#include "builder/state.h"

#include "base/vector.h"

#define SPAWN_METRES 2.0
#define FARTHEST_SPAWN_METRES 60.0
#define START_CLEARANCE_METRES 1.0
#define STEEPEST_FLOOR 0.7 /* the height of its normal */

/* In the middle of the view: on the surface there, or the ground, or else in the air. */
static pick place_to_spawn(builder *self)
{
    const kerf_frustum *view = &self->view;
    double reach = FARTHEST_SPAWN_METRES * self->session->stage.metre;
    double to_ground = -view->eye[2] / view->forward[2];
    pick at = pick_surface(self, view->forward, reach);
    if (at.serial == 0) {
        bool is_on_ground = to_ground > 0 && to_ground < reach;
        for (int k = 0; k < 3; k++) {
            at.point[k] = view->eye[k] + view->forward[k] * (is_on_ground ? to_ground : reach / 6);
            at.normal[k] = k == 2 && is_on_ground;
        }
    }
    return at;
}

static void spawn(builder *self, kerf_shape shape, kerf_op op)
{
    double size = SPAWN_METRES * self->session->stage.metre / (op == KERF_ADD ? 1 : 2);
    const pick at = place_to_spawn(self);
    const kerf_shape_info fields = kerf_shape_describe(shape);
    kerf_brush_desc desc = {op, .shape = shape};
    for (int k = 0; k < 3; k++) {
        /* It rests flush on a square face. A cutter sinks halfway in. */
        bool is_flush = fabs(at.normal[k]) > 0.999 && op == KERF_ADD;
        double grid = editor_grid(self->editor);
        double position = at.point[k] + (op == KERF_ADD ? at.normal[k] * size / 2 : 0);
        desc.transform.position[k] = is_flush ? round_off(round(position * grid) / grid)
                                              : snapped(self, position, self->grid);
        desc.size[k] = fields.has_size ? size : 0;
    }
    desc.radius = fields.has_radius ? size / 2 : 0;
    desc.height = fields.has_height ? size : 0;
    editor_spawn(self->editor, &desc, self->material);
}

/* It rests with its bounding box on the surface, as a box of that size would. */
static void spawn_by_bounds(builder *self, kerf_brush_desc *desc, const double low[3],
                            const double high[3])
{
    const pick at = place_to_spawn(self);
    double grid = editor_grid(self->editor);
    for (int k = 0; k < 3; k++) {
        double scale = desc->transform.scale[k] != 0 ? desc->transform.scale[k] : 1;
        double centre = (low[k] + high[k]) / 2, half = high[k] - centre;
        double position = at.point[k] + (at.normal[k] * half - centre) * scale;
        desc->transform.position[k] = fabs(at.normal[k]) > 0.999
                                          ? round_off(round(position * grid) / grid)
                                          : snapped(self, position, self->grid);
    }
    editor_spawn(self->editor, desc, self->material);
}

static void spawn_model(builder *self, kerf_brush_desc *desc)
{
    const kerf_model_info info = kerf_model_describe(desc->model);
    spawn_by_bounds(self, desc, info.low, info.high);
}

void palette_place_model(builder *self, const char *path)
{
    kerf_brush_desc desc = {0};
    if (editor_read_model(self->editor, path, &desc)) {
        spawn_model(self, &desc);
    }
}

void palette_place_shape(builder *self, stock_shape shape)
{
    kerf_brush_desc desc = {0};
    double numbers[MAX_STOCK_NUMBERS], half = SPAWN_METRES * self->session->stage.metre / 2;
    if (!editor_make_shape(self->editor, shape, 2 * half, numbers, &desc)) {
        return;
    }
    if (desc.shape == KERF_MODEL) {
        spawn_model(self, &desc);
    } else {
        spawn_by_bounds(self, &desc, (const double[3]){-half, -half, -half},
                        (const double[3]){half, half, half});
    }
}

static double grid_for_entities(const builder *self)
{
    return self->snaps ? self->grid : 0.001;
}

/* The floor below a place on a wall or a ceiling, if there is one. */
static pick drop_to_floor(const builder *self, pick at)
{
    double metre = self->session->stage.metre, from[3];
    for (int k = 0; k < 3; k++) {
        from[k] = at.point[k] + at.normal[k] * START_CLEARANCE_METRES * metre;
    }
    const pick below = editor_pick(self->editor, from, (const double[3]){0, 0, -1},
                                   FARTHEST_SPAWN_METRES * metre, NULL, NULL);
    return at.normal[2] < STEEPEST_FLOOR && below.serial ? below : at;
}

void palette_place_stock_entity(builder *self, stock_entity kind)
{
    const pick seen = place_to_spawn(self);
    const pick at = kind == STOCK_START ? drop_to_floor(self, seen) : seen;
    editor_place_stock_entity(self->editor, kind, &at, grid_for_entities(self),
                              snapped(self, self->session->input.wanted.yaw, SNAP_DEGREES));
}

void palette_place_entity(builder *self, const char *class_name)
{
    const pick at = place_to_spawn(self);
    editor_place_entity(self->editor, class_name, &at, grid_for_entities(self));
}

void palette_panel(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.palette");
    for (kerf_shape shape = 0; shape < KERF_SHAPE_COUNT; shape++) {
        for (kerf_op op = KERF_ADD; op <= KERF_SUBTRACT && kerf_shape_is_primitive(shape); op++) {
            char label[32];
            snprintf(label, sizeof label, "%s %s", op == KERF_ADD ? "Add" : "Cut",
                     kerf_shape_describe(shape).name);
            if (op == KERF_SUBTRACT) {
                ui_same_line();
            }
            if (ui_button(label, op == KERF_ADD ? 0.5f : 1, false)) {
                spawn(self, shape, op);
            }
        }
    }
}
