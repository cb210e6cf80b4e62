/* Builder's life and its frame. */
#include "builder/state.h"

#include "base/interrupt.h"
#include "common/heap.h"

#include <string.h>

/* A menu takes a frame to open, and one more to find its size. */
enum { SETTLING_FRAMES = 2, WAKE_EVENT = SDL_USEREVENT };

const char *const builder_counter_names[BUILDER_COUNTERS] = {
    "edits", "mesh_updates", "picks", "index_rebuilds", "rows_laid_out", "catalogue_patches"};

uint64_t builder_count(const builder *of, builder_counter counter)
{
    return counter == BUILDER_INDEX_REBUILDS ? of->rows.rebuilds : of->counts[counter];
}

/* ---- Life ---- */

static void wake(void *user)
{
    (void)user;
    SDL_PushEvent(&(SDL_Event){.type = WAKE_EVENT});
}

builder *builder_create(session *played)
{
    const settings *asked = played->asked;
    kerf_context *context = played->context;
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
    made->played = played;
    made->editor = editor_create(&options, played->level, &played->journal, context);
    ui_create();
    if (!made->editor || !outlines_create(&made->outlines, context)) {
        builder_destroy(made);
        return NULL;
    }
    made->grid = played->stage.metre / 4;
    made->inspection.side = KERF_ALL_SIDES;
    made->snaps = made->shows_panels = made->shows_hierarchy = true;
    made->shows_cutters = made->shows_grid = true;
    for (section each = 0; each < SECTIONS; each++) {
        made->is_open[each] = each == INSPECTOR || asked->values[SET_DIAGNOSTICS];
    }
    editor_tell(made->editor, played->journal.is_recovered
                                  ? "The edits are back. They are not saved yet"
                                  : "Hold the right button to look around. F1 lists the keys");
    if (played->frames_drawn > 0) { /* another Builder may have come or gone since the start */
        played->edits_left = journal_count_left(&heap, asked->level);
    }
    dialog_open(made, played->edits_left > 0 && !options.is_scripted ? RECOVER_DIALOG : NO_DIALOG);
    return made;
}

bool builder_destroy(builder *of)
{
    viewport_let_go(of);
    bool is_spent = of->editor && (editor_destroy(of->editor) || of->discards);
    ui_destroy();
    telemetry_destroy(of->telemetry);
    instances_release(&of->outlines.strips);
    target_release(&of->canvas);
    rows_release(&of->rows, &heap);
    kerf_free(&heap, of, sizeof *of);
    return is_spent;
}

static void ask_for_frames(builder *of)
{
    of->frames_owed = SETTLING_FRAMES;
    kerf_clock_redraw(of->played->clock);
}

void builder_enter(builder *of)
{
    of->title[0] = '\0';
    inbox_clear(of);
    ask_for_frames(of);
}

void builder_ask_to_close(builder *of)
{
    viewport_let_go(of);
    inspector_finish(of);
    if (editor_is_saved(of->editor) || of->editor->asked.is_scripted) {
        of->played->is_over = true;
        return;
    }
    if (!of->played->is_building) {
        session_set_mode(of->played, true);
    }
    SDL_RestoreWindow(of->played->shown_in->handle);
    dialog_open(of, CLOSE_DIALOG);
    ask_for_frames(of);
}

bool builder_take_event(builder *of, const SDL_Event *event)
{
    switch (event->type) {
    case WAKE_EVENT: editor_poll(of->editor); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
    case SDL_TEXTINPUT:
    case SDL_MOUSEMOTION:
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
    case SDL_MOUSEWHEEL:
        if (of->played->is_building) {
            inbox_add(of, event);
        }
        break;
    default: return false;
    }
    if (of->played->is_building) {
        ask_for_frames(of);
    }
    return of->played->is_building;
}

/* ---- A frame ---- */

static void show_edits(builder *of)
{
    session *played = of->played;
    editor *edited = of->editor;
    if (edited->stale.count == 0) {
        return;
    }
    KERF_ZONE_AS(KERF_GEOMETRY, "edit.mesh");
    bool ok = stage_add_materials(&played->stage, played->context, played->level);
    for (uint32_t i = 0; ok && i < edited->stale.count; i++) {
        ok = stage_refresh(&played->stage, played->context, edited->stale.items[i],
                           &edited->touched, played->scene);
    }
    if (played->renderer.materials.count <= played->stage.materials.count) {
        editor_report(edited, materials_load(&played->renderer.materials, &edited->context,
                                             &played->stage, played->asked->texts[TEXT_TEXTURES]));
    }
    kerf_bounds_join(&played->game.changed, &edited->touched);
    of->counts[BUILDER_MESH_UPDATES] += edited->stale.count;
    edited->touched = kerf_bounds_empty();
    edited->stale.count = 0;
    played->has_picture = false;
    played->is_over |= !ok;
}

static void show_title(builder *of)
{
    const char *path = of->editor->path, *slash = strrchr(path, '/');
    char title[sizeof of->title];
    snprintf(title, sizeof title, "%.200s%s - Kerf Builder", slash ? slash + 1 : path,
             editor_is_saved(of->editor) ? "" : " (unsaved)");
    if (strcmp(title, of->title) != 0) {
        SDL_SetWindowTitle(of->played->shown_in->handle, memcpy(of->title, title, sizeof title));
    }
}

static void look(builder *of, float lag)
{
    const kerf_camera camera = session_camera(of->played, lag);
    of->view = kerf_frustum_of(&camera);
}

static void begin_frame(builder *of, float lag)
{
    KERF_ZONE_AS(KERF_UI, "ui.input");
    session *played = of->played;
    SDL_GetWindowSize(played->shown_in->handle, &of->points[0], &of->points[1]);
    editor_poll(of->editor);
    look(of, lag);
    rehearse(of);
    inbox_take(of);
    ui_begin_frame(of->points, played->size, (double)(played->now_ns - of->last_frame_ns) / 1e9);
    of->last_frame_ns = played->now_ns;
}

void builder_think(builder *of, float lag)
{
    session *played = of->played;
    KERF_ZONE_AS(KERF_UI, "ui");
    begin_frame(of, lag);
    /* Panels come last, to show what a drag has done; but a field must end before one begins. */
    bool was_typing = ui_is_typing();
    if (was_typing) {
        panels_work(of);
    }
    if (of->dialog == NO_DIALOG) {
        actions_take_key(of);
        camera_steer(of);
        look(of, lag);
        viewport_work(of);
    }
    if (!was_typing) {
        panels_work(of);
    }
    dialog_work(of);
    look(of, lag);
    overlay_draw(of);
    ui_end_frame();
    show_edits(of);
    show_title(of);
    of->has_edit = of->editor->revision != of->shown_revision;
    of->shown_revision = of->editor->revision;
    of->counts[BUILDER_EDITS] += of->has_edit;
    played->is_over |= !kerf_allocated(played->context, !of->editor->is_broken);
}

/* A software renderer draws only when it must, so it is made to, for each owner to pay its own. */
static void finish_if_software(const builder *of)
{
    if (of->played->shown_in->is_software) {
        glFinish();
    }
}

uint64_t builder_show(builder *of)
{
    session *played = of->played;
    KERF_ZONE_BEGIN_AS(KERF_RENDER, "render.driver");
    finish_if_software(of);
    KERF_ZONE_END();
    KERF_ZONE_BEGIN_AS(KERF_UI, "ui.draw");
    target_resize(&of->canvas, played->size[0], played->size[1], TARGET_COLOUR);
    target_copy(&played->renderer.picture, of->canvas.frame, of->canvas.width, of->canvas.height);
    outlines_draw(&of->outlines, &played->renderer, &of->canvas);
    ui_draw();
    finish_if_software(of);
    KERF_ZONE_END();
    played->shown = &of->canvas;
    uint64_t waited_ns = window_show(played->shown_in, played->shown);
    if (of->has_edit && of->inbox.span) {
        KERF_FRAME_ACTIVE();
        KERF_SPAN_END("edit_to_screen", of->inbox.span);
    }
    of->inbox.span = of->inbox.count > 0 ? of->inbox.span : 0;
    if (of->inbox.count > 0 || of->frames_owed > 0) {
        of->frames_owed -= of->inbox.count == 0;
        kerf_clock_redraw(played->clock);
    }
    return waited_ns;
}
