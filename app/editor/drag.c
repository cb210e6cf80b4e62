#include "editor/drag.h"

#include "base/vector.h"

#include <string.h>

typedef KERF_ARRAY(double) value_array;

/* ---- Moving, turning and resizing ---- */

static bool copy_values(editor *ed, kerf_brush_desc *desc, value_array *values)
{
    size_t count = kerf_value_count(desc);
    if (!KERF_RESERVE(ed->context.allocator, values, count) || !values->items) {
        return kerf_allocated(&ed->context, false);
    }
    desc->values = memcpy(values->items, desc->values, count * sizeof(double));
    return true;
}

/* Its points or planes move, so that its textures do not stretch. */
static bool stretch_values(editor *ed, kerf_brush_desc *desc, kerf_matrix own, value_array *values)
{
    size_t count = kerf_value_count(desc), width = desc->shape == KERF_PLANES ? 4 : 3;
    if (!copy_values(ed, desc, values)) {
        return false;
    }
    for (size_t i = 0; i < count; i += width) {
        (width == 4 ? transform_plane : transform_point)(&own, &values->items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        values->items[i] = round_off(values->items[i]);
    }
    return true;
}

/* Puts what a primitive's scale has gained into its sizes, as far as they can hold it. */
static void take_scale_into_size(kerf_brush_desc *desc, const double old_scale[3])
{
    double *scale = desc->transform.scale, gain[3];
    bool is_unscaled = true;
    for (int k = 0; k < 3; k++) {
        scale[k] = scale[k] == 0 ? 1 : scale[k];
        gain[k] = fabs(scale[k] / (old_scale[k] == 0 ? 1 : old_scale[k]));
    }
    const kerf_shape_info shape = kerf_shape_describe(desc->shape);
    if (shape.has_radius) {
        bool is_even = gain[0] == gain[1] && (shape.has_height || gain[0] == gain[2]);
        gain[0] = gain[1] = is_even ? gain[0] : 1;
        gain[2] = shape.has_height ? gain[2] : gain[0];
    }
    desc->radius = round_off(desc->radius * gain[0]);
    desc->height = round_off(desc->height * gain[2]);
    for (int k = 0; k < 3; k++) {
        desc->size[k] = round_off(desc->size[k] * gain[k]);
        scale[k] = round_off(scale[k] / gain[k]);
        is_unscaled &= scale[k] == 1;
    }
    memset(scale, 0, is_unscaled ? sizeof desc->transform.scale : 0);
}

static bool transform_item(const drag *held, const dragged_item *original, kerf_matrix in_world)
{
    editor *ed = held->editor;
    kerf_level_brush_desc changed = *original->desc;
    kerf_brush_desc *desc = &changed.brush;
    const kerf_matrix outer = item_to_world(ed->level, parent_of(ed->level, original->serial));
    const kerf_matrix own = kerf_transform_to_matrix(&desc->transform);
    const kerf_matrix local =
        matrix_product(matrix_inverse(outer), matrix_product(in_world, matrix_product(outer, own)));
    value_array values = {0};
    bool resizes = held->kind >= DRAG_RESIZE;
    bool ok = resizes && kerf_value_count(desc) > 0
                  ? stretch_values(ed, desc, matrix_product(matrix_inverse(own), local), &values)
                  : kerf_transform_from_matrix(&local, &desc->transform) == KERF_OK ||
                        EDITOR_REFUSE(ed, "that would shear a turned brush");
    if (ok && resizes && kerf_shape_is_primitive(desc->shape)) {
        take_scale_into_size(desc, original->desc->brush.transform.scale);
    }
    ok = ok && editor_reshape(ed, original->serial, &changed);
    KERF_RELEASE(ed->context.allocator, &values);
    return ok;
}

static bool transform_all(const drag *held, kerf_matrix in_world)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < held->originals.count; i++) {
        const dragged_item *each = &held->originals.items[i];
        ok = each->desc ? transform_item(held, each, in_world)
                        : editor_move_entity(held->editor, each->serial, each->keys, &each->pose,
                                             in_world, held->kind == DRAG_TURN);
    }
    return ok;
}

static bool resize(const drag *held, uint32_t side, double distance)
{
    const oriented_box *box = &held->box;
    int axis = (int)side / 2;
    double factor = 1 + distance / box_size(box, side / 2);
    kerf_matrix stretch = matrix_stretch(axis, factor, side % 2 ? box->low[axis] : box->high[axis]);
    return (factor > 1e-9 || EDITOR_REFUSE(held->editor, "nothing would be left of it")) &&
           transform_all(held, matrix_product(box->frame,
                                              matrix_product(stretch, matrix_inverse(box->frame))));
}

/* ---- A face ---- */

/* The side of its box that a primitive's side is, and can be dragged as. -1: it is none. */
static int box_side_of(const kerf_brush_desc *desc, uint32_t side)
{
    uint32_t around = kerf_sides_around(desc);
    switch (desc->shape) {
    case KERF_MODEL: /* whose outline is its bounding box */
    case KERF_BOX: return (int)side;
    case KERF_WEDGE: return side == 1 ? -1 : (int)side;
    case KERF_CYLINDER:
    case KERF_CONE: return side < around ? -1 : (int)(4 + side - around);
    default: return -1;
    }
}

/* The same sides in the same order and frame, so that their materials stay. */
static bool list_planes(editor *ed, kerf_brush_desc *desc, value_array *values)
{
    kerf_brush_desc unplaced = *desc;
    unplaced.transform = (kerf_transform){0};
    kerf_polyhedron *solid = polyhedron_in_level(&ed->context, ed->level, &unplaced);
    bool ok = solid != NULL;
    for (size_t i = 0; ok && i < 4 * (size_t)solid->side_count; i++) {
        ok = kerf_allocated(&ed->context,
                            KERF_PUSH(ed->context.allocator, values, solid->planes[i / 4][i % 4]));
    }
    *desc = (kerf_brush_desc){desc->op,
                              KERF_PLANES,
                              .values = values->items,
                              values->count / 4,
                              desc->transform,
                              desc->material,
                              desc->sides,
                              .side_count = desc->side_count,
                              .smooth = desc->smooth};
    kerf_polyhedron_destroy(solid);
    return ok;
}

/* `values` are the side's own, and `distance` is in the world. */
static void push_side(const kerf_matrix *to_world, bool has_points, double *values, double distance)
{
    double normal[3] = {values[0], values[1], values[2]}, along[3], across[3];
    if (has_points) {
        subtract3(along, values + 3, values);
        subtract3(across, values + 6, values);
        cross3(normal, along, across);
    }
    const kerf_matrix back = matrix_inverse(*to_world);
    const double slope[3] = {dot3(normal, back.axes[0]), dot3(normal, back.axes[1]),
                             dot3(normal, back.axes[2])};
    double rise = distance * length3(slope);
    for (int i = 0; has_points && i < 9; i++) {
        values[i] = round_off(values[i] + rise * normal[i % 3] / dot3(normal, normal));
    }
    values[3] = has_points ? values[3] : round_off(values[3] + rise);
}

static bool drag_face(const drag *held, double distance)
{
    editor *ed = held->editor;
    const dragged_item *original = &held->originals.items[0];
    kerf_level_brush_desc changed = *original->desc;
    int side = box_side_of(&changed.brush, held->part);
    if (side >= 0) {
        return resize(held, (uint32_t)side, distance);
    }
    value_array values = {0};
    bool has_points = changed.brush.shape == KERF_FACES;
    bool ok = has_points || changed.brush.shape == KERF_PLANES
                  ? copy_values(ed, &changed.brush, &values)
                  : list_planes(ed, &changed.brush, &values);
    ok = ok && ((values.items && held->part < changed.brush.count) ||
                EDITOR_REFUSE(ed, "it has no such side"));
    if (ok) {
        push_side(&held->box.frame, has_points, &values.items[(has_points ? 9 : 4) * held->part],
                  distance);
    }
    ok = ok && editor_reshape(ed, original->serial, &changed);
    KERF_RELEASE(ed->context.allocator, &values);
    return ok;
}

/* ---- The drag ---- */

static bool apply(const drag *held, const double amount[3])
{
    double centre[3];
    box_centre(&held->box, centre);
    switch (held->kind) {
    case DRAG_MOVE: return transform_all(held, matrix_translation(amount));
    case DRAG_TURN: return transform_all(held, matrix_rotation((int)held->part, amount[0], centre));
    case DRAG_RESIZE: return resize(held, held->part, amount[0]);
    default: return drag_face(held, amount[0]);
    }
}

static bool keep_original(drag *held, uint32_t serial)
{
    editor *ed = held->editor;
    const level_item item = editor_item(ed, serial);
    if (!KERF_PUSH(ed->context.allocator, &held->originals, (dragged_item){.serial = serial})) {
        return kerf_allocated(&ed->context, false);
    }
    dragged_item *kept = &held->originals.items[held->originals.count - 1];
    if (!is_root(&item)) {
        return (kept->desc = desc_copy(&ed->context, &item.desc)) != NULL;
    }
    const kerf_entity_desc keys = keys_of(ed->level, serial);
    kept->pose = editor_entity_pose(ed, serial);
    bool ok = (kept->keys = keys_copy(&ed->context, &keys)) != NULL;
    EACH_CHILD(child, ed->level, serial)
    {
        ok = ok && keep_original(held, child);
    }
    return ok;
}

/* `only` is the one selected item, if there is just one. */
static bool check_can_drag(editor *ed, const level_item *only, drag_kind kind)
{
    if (kind == DRAG_FACE) {
        return (only->serial && !is_group(only)) ||
               EDITOR_REFUSE(ed, "select one brush to drag its face");
    }
    if (!is_root(only) || only->child_count > 0 || kind == DRAG_MOVE) {
        return true;
    }
    const kerf_entity_desc keys = keys_of(ed->level, only->serial);
    return kind == DRAG_RESIZE
               ? EDITOR_REFUSE(ed, "a point entity has no size")
               : entity_can_turn(&keys) ||
                     EDITOR_REFUSE(ed, "this light shines all around, or else at its target");
}

bool drag_begin(drag *held, editor *ed, drag_kind kind, uint32_t part)
{
    static const char *const names[] = {"Move", "Turn", "Resize", "Drag a face"};
    *held = (drag){ed, kind, .part = part};
    editor_begin(ed, names[kind]);
    const level_item only = editor_only_selected(ed);
    bool ok = (box_of_selection(ed, &held->box) || EDITOR_REFUSE(ed, "no brush is selected")) &&
              check_can_drag(ed, &only, kind);
    for (uint32_t i = 0; ok && i < ed->selection.count; i++) {
        ok = keep_original(held, ed->selection.items[i]);
    }
    if (!editor_report(ed, ok)) {
        drag_end(held, false);
    }
    return ok;
}

bool drag_to(drag *held, const double amount[3])
{
    editor *ed = held->editor;
    double gap[3];
    subtract3(gap, amount, held->amount);
    if (length3(gap) == 0) {
        return true;
    }
    uint64_t revision = ed->revision;
    if (editor_report(ed, apply(held, amount))) {
        memcpy(held->amount, amount, sizeof held->amount);
        return true;
    }
    if (ed->revision != revision) { /* some of the selection went, and must come back */
        apply(held, held->amount);
    }
    return false;
}

bool drag_end(drag *held, bool keeps)
{
    editor *ed = held->editor;
    for (uint32_t i = 0; i < held->originals.count; i++) {
        desc_free(ed->context.allocator, held->originals.items[i].desc);
        keys_free(ed->context.allocator, held->originals.items[i].keys);
    }
    KERF_RELEASE(ed->context.allocator, &held->originals);
    held->editor = NULL;
    if (keeps && length3(held->amount) > 0) {
        return editor_end(ed, true);
    }
    editor_cancel(ed);
    return false;
}
