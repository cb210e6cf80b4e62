/* The inspector panel. All that one field does, until it is let go of, is one step. */
#include "builder/state.h"

#include "base/vector.h"

#include <string.h>

enum { MOST_PICKER_ROWS = 14, MOST_KEY_ROWS = 10, MOST_ROUND_SIDES = 256, PICKER_WIDTH = 24 };

static const char number_step[] = "Change a number";

static int chosen_side(const builder *of)
{
    return of->tool == DRAG_FACE ? of->inspection.side : KERF_ALL_SIDES;
}

static void paint_with(builder *of, const char *material)
{
    if (editor_paint(of->editor, material, chosen_side(of))) {
        snprintf(of->material, sizeof of->material, "%s", material);
    }
}

void inspector_finish(builder *of)
{
    inspection *fields = &of->inspection;
    bool is_current = fields->selections == of->editor->selections;
    bool renames = is_current && strcmp(fields->typed.id, fields->filled.id) != 0;
    bool repaints = is_current && strcmp(fields->typed.material, fields->filled.material) != 0;
    if (of->editor->history.open.name == number_step) {
        if (of->now.key.sym == SDLK_ESCAPE) {
            editor_cancel(of->editor);
        } else {
            editor_end(of->editor, true);
        }
    }
    if (renames) {
        editor_rename(of->editor, fields->typed.id);
    }
    if (repaints) {
        paint_with(of, fields->typed.material);
    }
    fields->filled = fields->typed;
    fields->revision -= renames || repaints; /* so that what was refused does not stay */
}

static void fill_fields(builder *of)
{
    inspection *fields = &of->inspection;
    const editor *edited = of->editor;
    if (fields->selections != edited->selections) {
        fields->side = KERF_ALL_SIDES;
        fields->entity = 0;
    } else if (fields->revision == edited->revision) {
        return;
    }
    fields->revision = edited->revision;
    fields->selections = edited->selections;
    const level_item only = editor_only_selected(edited);
    bool is_brush = only.serial && !is_group(&only);
    snprintf(fields->typed.id, sizeof fields->typed.id, "%s", only.desc.id ? only.desc.id : "");
    snprintf(fields->typed.material, sizeof fields->typed.material, "%s",
             is_brush ? editor_material(edited, &only, (uint32_t)KERF_MAX(chosen_side(of), 0))
                      : "");
    fields->filled = fields->typed;
}

/* ---- Numbers ---- */

static bool field(const char *name, double *values, int count, double speed)
{
    char label[32];
    snprintf(label, sizeof label, "##%s", name);
    ui_caption(name);
    return ui_numbers(label, values, count, speed);
}

static bool shape_fields(kerf_brush_desc *desc, double speed)
{
    const kerf_shape_info shape = kerf_shape_describe(desc->shape);
    if (!shape.has_radius) {
        return shape.has_size && field("Size", desc->size, 3, speed);
    }
    double sides = kerf_sides_around(desc);
    bool has_changed = field("Radius", &desc->radius, 1, speed);
    has_changed |= shape.has_height && field("Height", &desc->height, 1, speed);
    if (field("Sides", &sides, 1, 1)) {
        desc->count = (uint32_t)fmin(fmax(round(sides), 3), MOST_ROUND_SIDES);
        desc->side_count = 0; /* which were of other sides */
        has_changed = true;
    }
    return has_changed;
}

static bool transform_fields(kerf_transform *transform, double speed)
{
    kerf_transform shown = {.scale = {1, 1, 1}};
    bool is_scaled = length3(transform->scale) > 0,
         has_changed = field("Position", transform->position, 3, speed);
    memcpy(shown.rotation, transform->rotation, sizeof shown.rotation);
    if (length3(transform->quaternion) > 0) {
        kerf_transform turn = {.quaternion = {0}};
        memcpy(turn.quaternion, transform->quaternion, sizeof turn.quaternion);
        const kerf_matrix rotation = kerf_transform_to_matrix(&turn);
        kerf_transform_from_matrix(&rotation, &shown);
    }
    if (field("Rotation", shown.rotation, 3, 0.5)) {
        memcpy(transform->rotation, shown.rotation, sizeof shown.rotation);
        memset(transform->quaternion, 0, sizeof transform->quaternion);
        has_changed = true;
    }
    double scale[3] = {1, 1, 1};
    memcpy(scale, transform->scale, is_scaled ? sizeof scale : 0);
    if (field("Scale", scale, 3, 0.01)) {
        memcpy(transform->scale, scale, sizeof scale);
        has_changed = true;
    }
    return has_changed;
}

static void number_fields(builder *of, const level_item *only)
{
    const kerf_brush_desc *old = &only->desc.brush;
    kerf_level_brush_desc typed = only->desc;
    double speed = of->played->stage.metre / 32;
    bool has_changed = shape_fields(&typed.brush, speed);
    if (typed.brush.side_count < old->side_count && !typed.brush.material) {
        typed.brush.material =
            old->sides[0].material & ~(uint32_t)(KERF_MATERIAL_HIDDEN | KERF_MATERIAL_TEXELS);
    }
    has_changed |= transform_fields(&typed.brush.transform, speed);
    if (has_changed && of->editor->history.open.name != number_step) {
        editor_begin(of->editor, number_step);
    }
    if (has_changed && editor_report(of->editor, editor_take_numbers(of->editor, typed))) {
        editor_tell(of->editor, number_step);
    }
}

/* ---- Operation and material ---- */

static void op_field(builder *of)
{
    editor *edited = of->editor;
    const level_item only = editor_only_selected(edited);
    int lit = only.serial ? (int)only.desc.brush.op : -1;
    ui_caption("Op");
    for (kerf_op op = KERF_ADD; op <= KERF_INTERSECT; op++) {
        if (op != KERF_ADD) {
            ui_same_line();
        }
        if (ui_button(op_names[op],
                      op == KERF_ADD        ? 0.24f
                      : op == KERF_SUBTRACT ? 0.48f
                                            : 1,
                      (int)op == lit)) {
            editor_set_op(edited, op);
        }
    }
}

typedef struct picking {
    const kerf_level *level;
    const char *picked;
} picking;

static void material_row(void *user, uint32_t index)
{
    picking *job = user;
    const char *name = kerf_level_material_name(job->level, index);
    if (ui_row(&(ui_row_look){index, .text = *name ? name : "(default)"}) == UI_CLICKED) {
        job->picked = name;
    }
}

static void material_field(builder *of)
{
    picking job = {of->played->level, NULL};
    char *typed = of->inspection.typed.material;
    ui_caption(chosen_side(of) == KERF_ALL_SIDES ? "Material" : "This face");
    if (ui_text_field("##material", "(default)", typed, sizeof of->inspection.typed.material,
                      PICKER_WIDTH)) {
        inspector_finish(of);
    }
    ui_same_line();
    if (ui_picker_begin("##materials")) {
        of->counts[BUILDER_ROWS] += ui_list("names", of->played->stage.materials.count + 1,
                                            MOST_PICKER_ROWS, UI_NO_ROW, material_row, &job);
        ui_picker_end(job.picked);
    }
    if (job.picked) {
        paint_with(of, job.picked);
    }
}

/* ---- The panel ---- */

static void key_row(void *entity, uint32_t index)
{
    const kerf_key *key = &((const kerf_entity_info *)entity)->keys[index];
    char text[LABEL_SIZE];
    snprintf(text, sizeof text, "%s: %s", key->name, key->value);
    ui_row(&(ui_row_look){index, .text = text});
}

static void show_extent(const builder *of)
{
    const oriented_box *box = &of->gizmo.box;
    double centre[3];
    box_centre(box, centre);
    ui_caption("Spans");
    ui_text(UI_FAINT, "%g x %g x %g", box_size(box, 0), box_size(box, 1), box_size(box, 2));
    ui_caption("Around");
    ui_text(UI_FAINT, "%g %g %g", round_off(centre[0]), round_off(centre[1]), round_off(centre[2]));
}

static void name_field(builder *of, const level_item *only)
{
    char label[LABEL_SIZE];
    inspection *fields = &of->inspection;
    ui_caption("Name");
    if (ui_text_field("##id", item_label(of->editor, only, label), fields->typed.id,
                      sizeof fields->typed.id, 0)) {
        inspector_finish(of);
    }
}

void inspector_panel(builder *of)
{
    KERF_ZONE_AS(KERF_UI, "ui.inspector");
    editor *edited = of->editor;
    fill_fields(of);
    kerf_entity_info entity = {0};
    if (of->inspection.entity) {
        kerf_level_describe_entity(edited->level, editor_item(edited, of->inspection.entity).entity,
                                   &entity);
    }
    if (entity.key_count > 0) {
        of->counts[BUILDER_ROWS] +=
            ui_list("keys", entity.key_count, MOST_KEY_ROWS, UI_NO_ROW, key_row, &entity);
    } else if (edited->selection.count == 0) {
        ui_text(UI_FAINT, "Click a brush, or add one.");
    }
    if (edited->selection.count == 0) {
        return;
    }
    /* Each field may replace the item, so it is looked up again. */
    level_item only = editor_only_selected(edited);
    if (only.serial) {
        name_field(of, &only);
    } else {
        ui_text(UI_PLAIN, "%u selected", edited->selection.count);
    }
    op_field(of);
    material_field(of);
    only = editor_only_selected(edited);
    bool is_primitive = only.serial && kerf_shape_is_primitive(only.desc.brush.shape);
    if (only.serial) {
        number_fields(of, &only);
    }
    gizmo_refresh_box(of);
    if (of->gizmo.has_box && !is_primitive) {
        show_extent(of);
    }
}
