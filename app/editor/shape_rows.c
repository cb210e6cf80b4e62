/* Steps that add a row to a shape's table, or take one out. */
#include "editor/shape_form.h"

#include "base/vector.h"

#include <string.h>

/* A new hole is tried in the middle of each cell of a grid over the outline's bounds. */
enum { HOLE_GRID = 12, HOLE_POINTS = 4 };

/* How much of the way from a brush's middle to its farthest corner a new plane leaves. */
#define SHARE_LEFT 0.75

static bool insert_row(shape_form *form, editor *ed, uint32_t row, const double *numbers)
{
    uint32_t width = form->width;
    if (!KERF_RESERVE(ed->context.allocator, &form->values, form->values.count + width)) {
        return kerf_allocated(&ed->context, false);
    }
    double *at = &form->values.items[(size_t)row * width];
    memmove(at + width, at, (form->values.count - row * width) * sizeof *at);
    memcpy(at, numbers, width * sizeof *at);
    form->values.count += width;
    return true;
}

static void erase_rows(shape_form *form, kerf_range rows)
{
    double *at = &form->values.items[(size_t)rows.first * form->width];
    form->values.count -= rows.count * form->width;
    memmove(at, at + (size_t)rows.count * form->width,
            (form->values.count - rows.first * form->width) * sizeof *at);
}

/* The rows of the contour that has that row, or else all of them. */
static kerf_range loop_around(const shape_form *form, uint32_t row, uint32_t *contour)
{
    kerf_range loop = {0, shape_form_rows(form)};
    for (*contour = 0; *contour < form->contours.count; ++*contour) {
        loop.count = form->contours.items[*contour];
        if (row < loop.first + loop.count) {
            break;
        }
        loop.first += loop.count;
    }
    return loop;
}

static bool add_point(shape_form *form, editor *ed, uint32_t row)
{
    uint32_t contour;
    const kerf_range loop = loop_around(form, row, &contour);
    size_t next = loop.first + (row - loop.first + 1) % loop.count;
    const double *values = form->values.items;
    double middle[WIDEST_TABLE];
    for (size_t k = 0; k < form->width; k++) {
        middle[k] =
            round_off((values[(size_t)row * form->width + k] + values[next * form->width + k]) / 2);
    }
    if (contour < form->contours.count) {
        form->contours.items[contour]++;
    }
    return insert_row(form, ed, row + 1, middle);
}

/* It goes last, so that the other sides keep their numbers. */
static bool add_plane(shape_form *form, editor *ed)
{
    const kerf_brush_desc desc = {
        .shape = KERF_PLANES, .values = form->values.items, .count = shape_form_rows(form)};
    kerf_polyhedron *solid = polyhedron_in_level(&ed->context, ed->level, &desc);
    if (!solid) {
        return false;
    }
    double middle[3] = {0}, plane[WIDEST_TABLE] = {0}, reach = 0, away[3];
    for (uint32_t i = 0; i < 3 * solid->corner_count; i++) {
        middle[i % 3] += solid->corners[i / 3][i % 3] / solid->corner_count;
    }
    for (uint32_t i = 0; i < solid->corner_count; i++) {
        subtract3(away, solid->corners[i], middle);
        if (length3(away) > reach) {
            reach = length3(away);
            memcpy(plane, away, sizeof away);
        }
    }
    kerf_polyhedron_destroy(solid);
    for (int k = 0; k < 3; k++) {
        plane[k] = round(plane[k] / reach * 100) / 100;
    }
    plane[3] = round((dot3(plane, middle) + SHARE_LEFT * reach) * 1e4) / 1e4;
    return insert_row(form, ed, desc.count, plane);
}

bool shape_form_add_row(shape_form *form, editor *ed, uint32_t row)
{
    KERF_ASSERT(form_layouts[form->shape].can_grow && row < shape_form_rows(form));
    bool has_planes = form->shape == STOCK_PLANES;
    editor_begin(ed, has_planes ? "Add a plane" : "Add a point");
    return editor_end(ed, (has_planes ? add_plane(form, ed) : add_point(form, ed, row)) &&
                              shape_form_apply(form, ed));
}

bool shape_form_remove_row(shape_form *form, editor *ed, uint32_t row)
{
    KERF_ASSERT(form_layouts[form->shape].can_grow && row < shape_form_rows(form));
    uint32_t contour;
    const kerf_range loop = loop_around(form, row, &contour);
    bool has_planes = form->shape == STOCK_PLANES, ends_hole = contour > 0 && loop.count <= 3;
    editor_begin(ed, has_planes  ? "Remove a plane"
                     : ends_hole ? "Remove a hole"
                                 : "Remove a point");
    erase_rows(form, ends_hole ? loop : (kerf_range){row, 1});
    if (ends_hole) {
        memmove(&form->contours.items[contour], &form->contours.items[contour + 1],
                (--form->contours.count - contour) * sizeof *form->contours.items);
    } else if (contour < form->contours.count) {
        form->contours.items[contour]--;
    }
    return editor_end(ed, has_planes ? shape_form_apply_without(form, ed, row)
                                     : shape_form_apply(form, ed));
}

bool shape_form_add_hole(shape_form *form, editor *ed)
{
    KERF_ASSERT(form->shape == STOCK_EXTRUSION);
    static const double square[HOLE_POINTS][2] = {
        {0.25, 0.25}, {0.75, 0.25}, {0.75, 0.75}, {0.25, 0.75}};
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < 2 * form->contours.items[0]; i++) {
        low[i % 2] = fmin(low[i % 2], form->values.items[i]);
        high[i % 2] = fmax(high[i % 2], form->values.items[i]);
    }
    uint32_t first = form->values.count;
    editor_begin(ed, "Add a hole");
    if (!KERF_RESERVE(ed->context.allocator, &form->values, first + 2 * HOLE_POINTS) ||
        !KERF_PUSH(ed->context.allocator, &form->contours, HOLE_POINTS)) {
        return editor_end(ed, kerf_allocated(&ed->context, false));
    }
    form->values.count += 2 * HOLE_POINTS;
    for (int cell = 0; cell < HOLE_GRID * HOLE_GRID; cell++) {
        const int place[2] = {cell % HOLE_GRID, cell / HOLE_GRID};
        for (uint32_t i = 0; i < 2 * HOLE_POINTS; i++) {
            uint32_t k = i % 2;
            double at = low[k] + (high[k] - low[k]) * (place[k] + square[i / 2][k]) / HOLE_GRID;
            form->values.items[first + i] = round(at * 1e3) / 1e3;
        }
        bool is_made = shape_form_apply(form, ed);
        if (is_made || ed->context.status != KERF_BAD_CONTOUR) {
            return editor_end(ed, is_made);
        }
    }
    return editor_end(ed, EDITOR_REFUSE(ed, "no room was found for another hole"));
}
