/* Builder's life and its frame. */
#include "builder/builder.h"

#include "base/interrupt.h"
#include "builder/state.h"
#include "common/heap.h"

#include <string.h>

/* A menu takes a frame to open, and one more to find its size. */
enum { SETTLING_FRAMES = 2, WAKE_EVENT = SDL_USEREVENT };

const char *const builder_counter_names[BUILDER_COUNTERS] = {
    "edits", "mesh_updates", "picks", "index_rebuilds", "rows_laid_out", "catalogue_patches"};

uint64_t builder_count(const builder *self, builder_counter counter)
{
    return counter == BUILDER_INDEX_REBUILDS ? self->rows.rebuilds : self->counts[counter];
}

/* ---- Life ---- */

static void wake(void *user)
{
    (void)user;
    SDL_PushEvent(&(SDL_Event){.type = WAKE_EVENT});
}

builder *builder_create(session *current)
{
    const settings *asked = current->asked;
    kerf_context *context = current->context;
    builder *made = kerf_alloc_zeroed(&heap, sizeof *made);
    if (!kerf_allocated(context, made)) {
        return NULL;
    }
    const editor_options options = {heap,
                                    asked->level,
                                    asked->texts[TEXT_MATERIALS],
                                    asked->texts[TEXT_TEXTURES],
                                    asked->more_textures,
                                    (uint64_t)asked->values[SET_UNDO_KIB] << 10,
                                    .is_scripted = asked->texts[TEXT_SCENARIO] != NULL,
                                    .wake = asked->headless ? NULL : wake};
    kerf_clean_up_on_interrupt(); /* SDL has taken SIGINT and SIGTERM, but not SIGHUP */
    made->session = current;
    made->editor = editor_create(&options, current->level, &current->journal, context);
    ui_create();
    if (!made->editor || !outlines_create(&made->outlines, context)) {
        builder_destroy(made);
        return NULL;
    }
    made->grid = current->stage.metre / 4;
    made->inspection.side = KERF_ALL_SIDES;
    made->snaps = made->shows_panels = made->shows_hierarchy = true;
    made->shows_cutters = made->shows_grid = made->shows_markers = true;
    made->inspection.is_shape_folded[STOCK_FACES] = true; /* which every brush of a .map is */
    for (section each = 0; each < SECTIONS; each++) {
        made->is_open[each] = each == INSPECTOR || asked->values[SET_DIAGNOSTICS];
    }
    editor_tell(made->editor, current->journal.is_recovered
                                  ? "The edits are back. They are not saved yet"
                                  : "Hold the right button to look around. F1 lists the keys");
    if (current->frames_drawn > 0) { /* another Builder may have come or gone since the start */
        current->edits_left = journal_count_left(&heap, asked->level);
    }
    dialog_open(made, current->edits_left > 0 && !options.is_scripted ? RECOVER_DIALOG : NO_DIALOG);
    return made;
}

bool builder_destroy(builder *self)
{
    viewport_cancel_drag(self);
    bool is_spent = self->editor && (editor_destroy(self->editor) || self->discards);
    ui_destroy();
    telemetry_destroy(self->telemetry);
    instances_release(&self->outlines.strips);
    target_release(&self->canvas);
    browser_forget(self);
    shape_form_release(&self->inspection.shape, &heap);
    markers_release(&self->markers, &heap);
    rows_release(&self->rows, &heap);
    kerf_free(&heap, self, sizeof *self);
    return is_spent;
}

static void ask_for_frames(builder *self)
{
    self->settling_frames = SETTLING_FRAMES;
    kerf_clock_redraw(self->session->clock);
}

void builder_enter(builder *self)
{
    session_set_mode(self->session, true);
    self->title[0] = '\0';
    event_queue_clear(self);
    ask_for_frames(self);
}

void builder_ask_to_close(builder *self)
{
    dialog_close(self);
    if (!self->session->is_over && !self->session->is_building) {
        builder_enter(self);
    }
    ask_for_frames(self);
}

static void take_dropped_file(builder *self, const char *path)
{
    if (self->session->is_building && self->dialog == NO_DIALOG && !self->mouse_drag.drag.editor) {
        inspector_finish(self);
        palette_place_model(self, path);
    }
}

bool builder_take_event(builder *self, const SDL_Event *event)
{
    switch (event->type) {
    case WAKE_EVENT: editor_poll(self->editor); break;
    case SDL_DROPFILE: take_dropped_file(self, event->drop.file); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
    case SDL_TEXTINPUT:
    case SDL_MOUSEMOTION:
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
    case SDL_MOUSEWHEEL:
        if (self->session->is_building) {
            event_queue_add(self, event);
        }
        break;
    default: return false;
    }
    if (self->session->is_building) {
        ask_for_frames(self);
    }
    return self->session->is_building;
}

/* ---- A frame ---- */

static bool show_entity(builder *self, stale_entity stale)
{
    session *current = self->session;
    const level_item root = editor_item(self->editor, stale.root);
    return (!stale.was_removed ||
            stage_forget(&current->stage, current->context, stale.root, current->scene)) &&
           (!root.serial || stage_refresh(&current->stage, current->context, root.entity,
                                          &self->editor->touched, current->scene));
}

static void show_edits(builder *self)
{
    session *current = self->session;
    editor *ed = self->editor;
    if (ed->stale.count == 0) {
        return;
    }
    KERF_ZONE_AS(KERF_GEOMETRY, "edit.mesh");
    bool ok = stage_add_materials(&current->stage, current->context, current->level);
    for (uint32_t i = 0; ok && i < ed->stale.count; i++) {
        ok = show_entity(self, ed->stale.items[i]);
    }
    if (ok && self->shown_entity_revision != ed->entity_revision) {
        self->shown_entity_revision = ed->entity_revision;
        ok = stage_list_entities(&current->stage, current->context);
        shadows_forget_lights(&current->renderer);
    }
    if (current->renderer.materials.count <= current->stage.materials.count) {
        editor_report(ed, session_load_materials(current, &ed->context));
    }
    kerf_bounds_join(&current->game.changed, &ed->touched);
    self->counts[BUILDER_MESH_UPDATES] += ed->stale.count;
    ed->touched = kerf_bounds_empty();
    ed->stale.count = 0;
    current->has_picture = false;
    current->is_over |= !ok;
}

static void show_title(builder *self)
{
    const char *path = self->editor->path, *slash = strrchr(path, '/');
    char title[sizeof self->title];
    snprintf(title, sizeof title, "%.200s%s - Kerf Builder", slash ? slash + 1 : path,
             editor_is_saved(self->editor) ? "" : " (unsaved)");
    if (strcmp(title, self->title) != 0) {
        SDL_SetWindowTitle(self->session->shown_in->handle,
                           memcpy(self->title, title, sizeof title));
    }
}

static void look(builder *self, float lag)
{
    const kerf_camera camera = session_camera(self->session, lag);
    self->view = kerf_frustum_of(&camera);
}

static void begin_frame(builder *self, float lag)
{
    KERF_ZONE_AS(KERF_UI, "ui.input");
    session *current = self->session;
    SDL_GetWindowSize(current->shown_in->handle, &self->points[0], &self->points[1]);
    editor_poll(self->editor);
    thumbnails_begin_frame(&self->browser.thumbnails);
    look(self, lag);
    scenario_post_events(self);
    event_queue_take(self);
    ui_begin_frame(self->points, current->size,
                   (double)(current->now_ns - self->last_frame_ns) / 1e9);
    self->last_frame_ns = current->now_ns;
}

void builder_update(builder *self, float lag)
{
    session *current = self->session;
    KERF_ZONE_AS(KERF_UI, "ui");
    begin_frame(self, lag);
    /* Panels come last, to show what a drag has done; but a field must end before one begins. */
    bool was_typing = ui_is_typing();
    if (was_typing) {
        panels_update(self);
    }
    if (self->dialog == NO_DIALOG) {
        actions_take_key(self);
        camera_steer(self);
        look(self, lag);
        viewport_update(self);
    }
    if (!was_typing) {
        panels_update(self);
    }
    dialog_update(self);
    look(self, lag);
    overlay_draw(self);
    ui_end_frame();
    show_edits(self);
    show_title(self);
    self->settling_frames += self->browser.thumbnails.is_behind && self->settling_frames == 0;
    self->has_edit = self->editor->revision != self->shown_revision;
    self->shown_revision = self->editor->revision;
    self->counts[BUILDER_EDITS] += self->has_edit;
    current->is_over |= !kerf_allocated(current->context, !self->editor->is_broken);
}

/* A software renderer draws only when it must, so it is made to, for each owner to pay its own. */
static void finish_if_software(const builder *self)
{
    if (self->session->shown_in->is_software) {
        glFinish();
    }
}

uint64_t builder_show(builder *self)
{
    session *current = self->session;
    KERF_ZONE_BEGIN_AS(KERF_RENDER, "render.driver");
    finish_if_software(self);
    KERF_ZONE_END();
    KERF_ZONE_BEGIN_AS(KERF_UI, "ui.draw");
    target_resize(&self->canvas, current->size[0], current->size[1], TARGET_COLOUR);
    target_copy(&current->renderer.picture, self->canvas.frame, self->canvas.width,
                self->canvas.height);
    outlines_draw(&self->outlines, &current->renderer, &self->canvas);
    ui_draw();
    finish_if_software(self);
    KERF_ZONE_END();
    current->shown = &self->canvas;
    uint64_t waited_ns = window_show(current->shown_in, current->shown);
    if (self->has_edit && self->event_queue.span) {
        KERF_FRAME_ACTIVE();
        KERF_SPAN_END("edit_to_screen", self->event_queue.span);
    }
    self->event_queue.span = self->event_queue.count > 0 ? self->event_queue.span : 0;
    if (self->event_queue.count > 0 || self->settling_frames > 0) {
        self->settling_frames -= self->event_queue.count == 0;
        kerf_clock_redraw(current->clock);
    }
    return waited_ns;
}
