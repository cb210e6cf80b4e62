#include "editor/shape_form.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A slip of the hand in a count must not ask for millions of triangles. */
enum { MOST_OF_A_COUNT = 1024, NO_SIDE = INT32_MAX };

const form_layout form_layouts[STOCK_SHAPES] = {
    [STOCK_TORUS] =
        {.singles = {{"Radius", true}, {"Tube", true}, {"Sides", false}, {"Its sides", false}}},
    [STOCK_LATHE] = {{{"Sides", false}, {"Degrees", false}}, "Outline: radius, z", true},
    [STOCK_EXTRUSION] = {{{"Height", true}}, "Outline and holes: x, y", true},
    [STOCK_HEIGHTFIELD] = {{{"Cell", true}, {"Floor", true}, {"Columns", false}, {"Rows", false}},
                           "Heights",
                           false},
    [STOCK_HULL] = {.table = "Points: x, y, z", .can_grow = true},
    [STOCK_PLANES] = {.table = "Planes: ax + by + cz <= d", .can_grow = true},
    [STOCK_FACES] = {.table = "Three points of each side"}};

/* ---- Reading ---- */

static bool add_values(shape_form *form, const kerf_allocator *allocator, const double *values,
                       size_t count)
{
    if (!KERF_RESERVE(allocator, &form->values, form->values.count + count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        form->values.items[form->values.count++] = values[i];
    }
    return true;
}

static bool add_contour(shape_form *form, const kerf_allocator *allocator, kerf_contour contour)
{
    return add_values(form, allocator, contour.points, 2 * (size_t)contour.count) &&
           KERF_PUSH(allocator, &form->contours, contour.count);
}

static double or_else(double given, double usual)
{
    return given != 0 ? given : usual;
}

static bool read_model(shape_form *form, const kerf_allocator *allocator, kerf_model_source source)
{
    double *singles = form->singles;
    form->width = 2;
    if (source.torus) {
        singles[0] = source.torus->radius;
        singles[1] = source.torus->tube;
        singles[2] = or_else(source.torus->sides, KERF_DEFAULT_SIDES);
        singles[3] = or_else(source.torus->tube_sides, KERF_DEFAULT_SIDES);
        return true;
    }
    if (source.lathe) {
        singles[0] = or_else(source.lathe->sides, KERF_DEFAULT_SIDES);
        singles[1] = or_else(source.lathe->degrees, 360);
        return add_contour(form, allocator, source.lathe->outline);
    }
    if (source.extrusion) {
        singles[0] = source.extrusion->height;
        bool ok = add_contour(form, allocator, source.extrusion->outline);
        for (uint32_t i = 0; ok && i < source.extrusion->hole_count; i++) {
            ok = add_contour(form, allocator, source.extrusion->holes[i]);
        }
        return ok;
    }
    const kerf_heightfield *field = source.heightfield;
    singles[0] = field->cell;
    singles[1] = field->floor;
    singles[2] = form->columns = field->columns;
    singles[3] = field->rows;
    form->width = field->columns <= WIDEST_TABLE ? field->columns : 1;
    return add_values(form, allocator, field->heights, (size_t)field->columns * field->rows);
}

bool shape_form_read(shape_form *form, editor *ed, uint32_t serial)
{
    const kerf_allocator *allocator = ed->context.allocator;
    const level_item item = editor_item(ed, serial);
    const kerf_brush_desc *desc = &item.desc.brush;
    form->brush = form->values.count = form->contours.count = 0;
    form->shape = editor_stock_shape_of(ed, desc);
    form->width = form->shape == STOCK_PLANES ? 4 : 3;
    if (form->shape == STOCK_SHAPES) {
        return true;
    }
    bool ok = desc->shape == KERF_MODEL
                  ? read_model(form, allocator, kerf_level_model_source(ed->level, desc->model))
                  : add_values(form, allocator, desc->values, kerf_value_count(desc));
    form->brush = ok ? serial : 0;
    return kerf_allocated(&ed->context, ok);
}

void shape_form_release(shape_form *form, const kerf_allocator *allocator)
{
    KERF_RELEASE(allocator, &form->values);
    KERF_RELEASE(allocator, &form->contours);
}

const char *shape_form_caption(const shape_form *form, uint32_t row, char caption[CAPTION_SIZE])
{
    uint32_t hole = 0;
    for (; hole < form->contours.count && row >= form->contours.items[hole]; hole++) {
        row -= form->contours.items[hole];
    }
    if (hole > 0) {
        snprintf(caption, CAPTION_SIZE, "Hole %u", hole);
    } else if (form->shape == STOCK_FACES) {
        snprintf(caption, CAPTION_SIZE, "Side %u", row / 3 + 1);
    } else if (form->shape == STOCK_HEIGHTFIELD && form->width == 1) {
        snprintf(caption, CAPTION_SIZE, "%u, %u", row / form->columns + 1, row % form->columns + 1);
    } else {
        snprintf(caption, CAPTION_SIZE, "%u", row + 1);
    }
    return caption;
}

/* ---- Models ---- */

static uint32_t count_of(double typed, uint32_t least, uint32_t most)
{
    return (uint32_t)fmin(fmax(round(typed), least), KERF_MAX(most, MOST_OF_A_COUNT));
}

static bool add_model(editor *ed, kerf_model_source source, kerf_brush_desc *made)
{
    return kerf_call_succeeded(&ed->context,
                               kerf_level_add_model(ed->level, &source, made, &ed->error));
}

static bool make_extrusion(const shape_form *form, editor *ed, kerf_brush_desc *made)
{
    KERF_ARRAY(kerf_contour) contours = {0};
    const double *points = form->values.items;
    bool ok = true;
    for (uint32_t i = 0; ok && i < form->contours.count; i++) {
        ok = KERF_PUSH(ed->context.allocator, &contours,
                       (kerf_contour){points, form->contours.items[i]});
        points += 2 * (size_t)form->contours.items[i];
    }
    ok = kerf_allocated(&ed->context, ok);
    if (ok && contours.items) {
        const kerf_extrusion extrusion = {contours.items[0], contours.items + 1, contours.count - 1,
                                          form->singles[0]};
        ok = add_model(ed, (kerf_model_source){.extrusion = &extrusion}, made);
    }
    KERF_RELEASE(ed->context.allocator, &contours);
    return ok;
}

/* New columns and rows repeat the last. */
static bool make_heightfield(const shape_form *form, editor *ed, kerf_brush_desc *made)
{
    uint32_t old_rows = form->values.count / form->columns;
    kerf_heightfield field = {NULL, count_of(form->singles[2], 2, form->columns),
                              count_of(form->singles[3], 2, old_rows), form->singles[0],
                              form->singles[1]};
    KERF_ARRAY(double) heights = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < (size_t)field.columns * field.rows; i++) {
        size_t row = KERF_MIN(i / field.columns, old_rows - 1),
               column = KERF_MIN(i % field.columns, form->columns - 1);
        ok = KERF_PUSH(ed->context.allocator, &heights,
                       form->values.items[row * form->columns + column]);
    }
    field.heights = heights.items;
    ok = kerf_allocated(&ed->context, ok) &&
         add_model(ed, (kerf_model_source){.heightfield = &field}, made);
    KERF_RELEASE(ed->context.allocator, &heights);
    return ok;
}

static bool make_model(const shape_form *form, editor *ed, kerf_brush_desc *made)
{
    const double *singles = form->singles;
    if (form->shape == STOCK_TORUS) {
        const kerf_torus torus = {singles[0], singles[1], count_of(singles[2], 3, 0),
                                  count_of(singles[3], 3, 0)};
        return add_model(ed, (kerf_model_source){.torus = &torus}, made);
    }
    if (form->shape == STOCK_LATHE) {
        const kerf_lathe lathe = {
            {form->values.items, shape_form_rows(form)}, count_of(singles[0], 1, 0), singles[1]};
        return add_model(ed, (kerf_model_source){.lathe = &lathe}, made);
    }
    return (form->shape == STOCK_EXTRUSION ? make_extrusion : make_heightfield)(form, ed, made);
}

static bool apply_model(const shape_form *form, editor *ed)
{
    level_item item = editor_item(ed, form->brush);
    kerf_brush_desc made = {0}, *desc = &item.desc.brush;
    if (!make_model(form, ed, &made)) {
        return false;
    }
    desc->model = made.model;
    desc->side_count = KERF_MIN(desc->side_count, kerf_model_describe(made.model).side_count);
    return editor_replace(ed, form->brush, &item.desc);
}

/* ---- Convex shapes ---- */

/* A hull numbers its sides afresh when a point moves, so none of them keeps its mapping. A side
 * that is new is like the first. */
static bool apply_convex(const shape_form *form, editor *ed, uint32_t removed_side)
{
    level_item item = editor_item(ed, form->brush);
    kerf_brush_desc *desc = &item.desc.brush;
    const kerf_brush_desc old = *desc;
    kerf_projection projection = {kerf_level_brush_at(ed->level, item.parent),
                                  .neighbours = kerf_level_world(ed->level)};
    desc->values = form->values.items;
    desc->count = form->values.count / kerf_shape_describe(desc->shape).values_each;
    desc->side_count = 0;
    kerf_polyhedron *solid = polyhedron_in_level(&ed->context, ed->level, desc);
    KERF_ARRAY(kerf_side) sides = {0};
    bool ok = solid != NULL;
    for (uint32_t i = 0; ok && old.side_count > 0 && i < solid->side_count; i++) {
        uint32_t was = i + (i >= removed_side);
        kerf_side side = {.material = kerf_side_material(&old, was < old.side_count ? was : 0)};
        side = was < old.side_count && desc->shape != KERF_HULL ? old.sides[was] : side;
        ok = kerf_allocated(&ed->context, KERF_PUSH(ed->context.allocator, &sides, side));
    }
    desc->sides = sides.items;
    desc->side_count = sides.count;
    ok = ok &&
         (kerf_level_units_per_metre(ed->level) == 1 ||
          kerf_succeeded(&ed->context, kerf_level_project(ed->level, &projection, desc))) &&
         editor_replace(ed, form->brush, &item.desc);
    KERF_RELEASE(ed->context.allocator, &sides);
    kerf_polyhedron_destroy(solid);
    return ok;
}

bool shape_form_apply_without(const shape_form *form, editor *ed, uint32_t removed_side)
{
    KERF_ASSERT(form->brush && form->shape == STOCK_PLANES);
    return apply_convex(form, ed, removed_side);
}

bool shape_form_apply(const shape_form *form, editor *ed)
{
    KERF_ASSERT(form->brush);
    return form->shape >= STOCK_HULL ? apply_convex(form, ed, NO_SIDE) : apply_model(form, ed);
}
