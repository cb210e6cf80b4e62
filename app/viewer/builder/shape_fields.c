/* The inspector's fields for a shape that is given by lists of numbers. */
#include "builder/state.h"

enum { MAX_TABLE_ROWS = 9 };

/* What the rows ask for is done once the table is laid out. */
typedef struct table_job {
    shape_form *form;
    double speed;
    bool has_changed;
    uint32_t added_after, removed; /* or UI_NO_ROW */
} table_job;

static void table_row(void *user, uint32_t index)
{
    table_job *job = user;
    shape_form *form = job->form;
    bool can_grow = form_layouts[form->shape].can_grow;
    char caption[CAPTION_SIZE];
    ui_scope_begin(index);
    job->has_changed |= ui_number_cells(
        shape_form_caption(form, index, caption), &form->values.items[(size_t)index * form->width],
        (int)form->width, job->speed, can_grow ? 2 * UI_SMALL_BUTTON_ROOM : 0);
    if (can_grow &&
        ui_small_button("+", 0,
                        form->shape == STOCK_PLANES ? "Add a plane that cuts a corner off"
                                                    : "Add a point halfway to the next")) {
        job->added_after = index;
    }
    if (can_grow && ui_small_button("x", 0, "Remove this row")) {
        job->removed = index;
    }
    ui_scope_end();
}

/* While a number is held, the form keeps what was typed, even if the level refuses it. */
static bool refresh_form(builder *self, uint32_t brush)
{
    inspection *fields = &self->inspection;
    editor *ed = self->editor;
    if (fields->shape_revision == 0 ||
        (fields->shape_revision != ed->revision + 1 && !number_step_is_open(self))) {
        fields->shape_revision = ed->revision + 1;
        editor_report(ed, shape_form_read(&fields->shape, ed, brush));
    }
    return fields->shape.brush == brush;
}

static void form_fields(builder *self, shape_form *form)
{
    const form_layout *layout = &form_layouts[form->shape];
    table_job job = {form, self->session->stage.metre / 32, false, UI_NO_ROW, UI_NO_ROW};
    for (int i = 0; layout->singles[i].name; i++) {
        job.has_changed |= number_field(layout->singles[i].name, &form->singles[i], 1,
                                        layout->singles[i].is_length ? job.speed : 1);
    }
    if (layout->table) {
        ui_text(UI_FAINT, "%s", layout->table);
        self->counts[BUILDER_ROWS] +=
            ui_table("table", shape_form_rows(form), MAX_TABLE_ROWS, table_row, &job);
    }
    bool adds_hole = form->shape == STOCK_EXTRUSION && ui_button("Add a hole", 1, false);
    if (job.has_changed) {
        number_step_begin(self);
        number_step_report(self, shape_form_apply(form, self->editor));
        return;
    }
    if (job.added_after != UI_NO_ROW) {
        shape_form_add_row(form, self->editor, job.added_after);
    } else if (job.removed != UI_NO_ROW) {
        shape_form_remove_row(form, self->editor, job.removed);
    } else if (adds_hole) {
        shape_form_add_hole(form, self->editor);
    } else {
        return;
    }
    self->inspection.shape_revision = 0;
}

void shape_fields(builder *self, const level_item *only)
{
    inspection *fields = &self->inspection;
    stock_shape shape = editor_stock_shape_of(self->editor, &only->desc.brush);
    if (shape == STOCK_SHAPES) {
        return;
    }
    char label[32];
    bool is_open = !fields->is_shape_folded[shape];
    snprintf(label, sizeof label, "Shape: %s", stock_shape_names[shape]);
    if (ui_section(label, &is_open) && refresh_form(self, only->serial)) {
        form_fields(self, &fields->shape);
    }
    fields->is_shape_folded[shape] = !is_open;
}
