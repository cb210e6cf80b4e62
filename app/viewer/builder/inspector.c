/* The inspector panel. All that one field does, until it is let go of, is one step. */
#include "builder/state.h"

#include "base/vector.h"

#include <string.h>

enum { MAX_PICKER_ROWS = 14, MAX_ROUND_SIDES = 256, PICKER_WIDTH = 24 };

static const char number_step[] = "Change a number";

int inspector_side(const builder *self)
{
    const level_item only = editor_only_selected(self->editor);
    /* The face tool holds a model by its bounding box, whose sides are not the model's. */
    bool has_side = self->tool >= FACE_TOOL && only.serial && !is_group(&only) &&
                    only.desc.brush.shape != KERF_MODEL &&
                    self->inspection.selections == self->editor->selections;
    return has_side ? self->inspection.side : KERF_ALL_SIDES;
}

void inspector_paint(builder *self, const char *material)
{
    if (editor_paint(self->editor, material, inspector_side(self))) {
        snprintf(self->material, sizeof self->material, "%s", material);
    }
}

bool number_step_is_open(const builder *self)
{
    return self->editor->history.open.name == number_step;
}

void number_step_begin(builder *self)
{
    if (!number_step_is_open(self)) {
        editor_begin(self->editor, number_step);
    }
}

void number_step_report(builder *self, bool ok)
{
    if (editor_report(self->editor, ok)) {
        editor_tell(self->editor, number_step);
    }
}

void inspector_finish(builder *self)
{
    inspection *fields = &self->inspection;
    bool is_current = fields->selections == self->editor->selections;
    bool renames = is_current && strcmp(fields->typed.id, fields->filled.id) != 0;
    bool repaints = is_current && strcmp(fields->typed.material, fields->filled.material) != 0;
    if (number_step_is_open(self)) {
        fields->shape_revision = 0;
        if (self->now.key.sym == SDLK_ESCAPE) {
            editor_cancel(self->editor);
        } else {
            editor_end(self->editor, true);
        }
    }
    if (renames) {
        editor_rename(self->editor, fields->typed.id);
    }
    if (repaints) {
        inspector_paint(self, fields->typed.material);
    }
    key_fields_finish(self);
    fields->filled = fields->typed;
    fields->revision -= renames || repaints; /* so that what was refused does not stay */
}

static void fill_fields(builder *self)
{
    inspection *fields = &self->inspection;
    const editor *ed = self->editor;
    if (fields->selections != ed->selections) {
        fields->side = KERF_ALL_SIDES;
        fields->shows_world = false;
        fields->shape_revision = 0;
    } else if (fields->revision == ed->revision) {
        return;
    }
    fields->revision = ed->revision;
    fields->selections = ed->selections;
    const level_item only = editor_only_selected(ed);
    bool is_brush = only.serial && !is_group(&only);
    snprintf(fields->typed.id, sizeof fields->typed.id, "%s", only.desc.id ? only.desc.id : "");
    snprintf(fields->typed.material, sizeof fields->typed.material, "%s",
             is_brush ? editor_material(ed, &only, (uint32_t)KERF_MAX(inspector_side(self), 0))
                      : "");
    fields->filled = fields->typed;
}

void inspector_show_side(builder *self, uint32_t side)
{
    fill_fields(self);
    self->inspection.side = (int)side;
    self->inspection.revision--; /* so that its fields are filled again */
}

void inspector_show_world(builder *self)
{
    editor_select_none(self->editor);
    fill_fields(self);
    self->inspection.shows_world = true;
}

/* ---- Numbers ---- */

bool number_field(const char *name, double *values, int count, double speed)
{
    char label[32];
    snprintf(label, sizeof label, "##%s", name);
    ui_caption(name);
    return ui_numbers(label, values, count, speed);
}

static bool primitive_fields(kerf_brush_desc *desc, double speed)
{
    const kerf_shape_info shape = kerf_shape_describe(desc->shape);
    if (!shape.has_radius) {
        return shape.has_size && number_field("Size", desc->size, 3, speed);
    }
    double sides = kerf_sides_around(desc);
    bool has_changed = number_field("Radius", &desc->radius, 1, speed);
    has_changed |= shape.has_height && number_field("Height", &desc->height, 1, speed);
    if (number_field("Sides", &sides, 1, 1)) {
        desc->count = (uint32_t)fmin(fmax(round(sides), 3), MAX_ROUND_SIDES);
        desc->side_count = 0; /* which were of other sides */
        has_changed = true;
    }
    return has_changed;
}

static bool transform_fields(kerf_transform *transform, double speed)
{
    kerf_transform shown = {.scale = {1, 1, 1}};
    bool is_scaled = length3(transform->scale) > 0,
         has_changed = number_field("Position", transform->position, 3, speed);
    memcpy(shown.rotation, transform->rotation, sizeof shown.rotation);
    if (length3(transform->quaternion) > 0) {
        kerf_transform turn = {.quaternion = {0}};
        memcpy(turn.quaternion, transform->quaternion, sizeof turn.quaternion);
        const kerf_matrix rotation = kerf_transform_to_matrix(&turn);
        kerf_transform_from_matrix(&rotation, &shown);
    }
    if (number_field("Rotation", shown.rotation, 3, 0.5)) {
        memcpy(transform->rotation, shown.rotation, sizeof shown.rotation);
        memset(transform->quaternion, 0, sizeof transform->quaternion);
        has_changed = true;
    }
    double scale[3] = {1, 1, 1};
    memcpy(scale, transform->scale, is_scaled ? sizeof scale : 0);
    if (number_field("Scale", scale, 3, 0.01)) {
        memcpy(transform->scale, scale, sizeof scale);
        has_changed = true;
    }
    return has_changed;
}

static bool smooth_field(double *smooth)
{
    double typed = *smooth;
    bool has_changed = number_field("Smooth", &typed, 1, 1);
    ui_tip(
        "Faces that meet at fewer degrees share their normals. 0 is the default, and -1 is flat");
    if (has_changed) {
        *smooth = typed < 0 ? KERF_FLAT : fmin(typed, 180);
    }
    return has_changed;
}

static void number_fields(builder *self, const level_item *only)
{
    const kerf_brush_desc *old = &only->desc.brush;
    kerf_level_brush_desc typed = only->desc;
    double speed = self->session->stage.metre / 32;
    bool has_changed = primitive_fields(&typed.brush, speed);
    if (typed.brush.side_count < old->side_count && !typed.brush.material) {
        typed.brush.material =
            old->sides[0].material & ~(uint32_t)(KERF_MATERIAL_HIDDEN | KERF_MATERIAL_TEXELS);
    }
    has_changed |= transform_fields(&typed.brush.transform, speed);
    has_changed |= smooth_field(&typed.brush.smooth);
    if (has_changed) {
        number_step_begin(self);
        number_step_report(self, editor_take_numbers(self->editor, typed));
    }
}

/* ---- Operation and material ---- */

static void op_field(builder *self)
{
    editor *ed = self->editor;
    const level_item only = editor_only_selected(ed);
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
            editor_set_op(ed, op);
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

static void material_field(builder *self)
{
    picking job = {self->session->level, NULL};
    char *typed = self->inspection.typed.material;
    const level_item only = editor_only_selected(self->editor);
    ui_caption(inspector_side(self) == KERF_ALL_SIDES ? "Material" : "This face");
    if (ui_text_field("##material",
                      only.serial && !is_group(&only) ? "(default)" : "(of every brush)", typed,
                      sizeof self->inspection.typed.material, PICKER_WIDTH)) {
        inspector_finish(self);
    }
    ui_same_line();
    if (ui_picker_begin("##materials")) {
        self->counts[BUILDER_ROWS] += ui_list("names", self->session->stage.materials.count + 1,
                                              MAX_PICKER_ROWS, UI_NO_ROW, material_row, &job);
        ui_picker_end(job.picked);
    }
    if (job.picked) {
        inspector_paint(self, job.picked);
    }
}

/* ---- The panel ---- */

static void show_extent(builder *self)
{
    const oriented_box *box = &self->gizmo.box;
    double centre[3];
    gizmo_refresh_box(self);
    if (!self->gizmo.has_box) {
        return;
    }
    box_centre(box, centre);
    ui_caption("Spans");
    ui_text(UI_FAINT, "%g x %g x %g", box_size(box, 0), box_size(box, 1), box_size(box, 2));
    ui_caption("Around");
    ui_text(UI_FAINT, "%g %g %g", round_off(centre[0]), round_off(centre[1]), round_off(centre[2]));
}

static void name_field(builder *self, const level_item *only)
{
    char label[LABEL_SIZE];
    inspection *fields = &self->inspection;
    ui_caption("Name");
    if (ui_text_field("##id", item_label(self->editor, only, label), fields->typed.id,
                      sizeof fields->typed.id, 0)) {
        inspector_finish(self);
    }
}

static void brush_fields(builder *self)
{
    /* Each field may replace the item, so it is looked up again. */
    editor *ed = self->editor;
    level_item only = editor_only_selected(ed);
    name_field(self, &only);
    op_field(self);
    material_field(self);
    if (inspector_side(self) != KERF_ALL_SIDES && self->tool == TEXTURE_TOOL) {
        texture_fields(self, only.serial, (uint32_t)inspector_side(self));
        return;
    }
    only = editor_only_selected(ed);
    number_fields(self, &only);
    only = editor_only_selected(ed);
    if (!kerf_shape_is_primitive(only.desc.brush.shape)) {
        show_extent(self);
        shape_fields(self, &only);
    }
}

static void entity_fields(builder *self, const level_item *root)
{
    key_fields(self, root->serial);
    if (root->child_count > 0) {
        ui_separator();
        material_field(self);
        show_extent(self);
        ui_text(UI_FAINT, "Click it again to select a brush.");
    }
}

void inspector_panel(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.inspector");
    const editor *ed = self->editor;
    const level_item only = editor_only_selected(ed);
    fill_fields(self);
    if (self->inspection.shows_world) {
        key_fields(self, WORLD_ROOT);
    } else if (ed->selection.count == 0) {
        ui_text(UI_FAINT, self->tool == TEXTURE_TOOL ? "Click a face."
                                                     : "Click a brush or an entity, or add one.");
    } else if (is_root(&only)) {
        entity_fields(self, &only);
    } else if (only.serial) {
        brush_fields(self);
    } else {
        ui_text(UI_PLAIN, "%u selected", ed->selection.count);
        op_field(self);
        material_field(self);
        show_extent(self);
    }
}
