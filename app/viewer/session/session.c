#include "session/session.h"

#include "base/interrupt.h"
#include "base/staged_file.h"
#include "builder/builder.h"
#include "common/heap.h"

#include <errno.h>
#include <unistd.h>

enum { SPAWNS_PER_FRAME = 32, STREAMING_THREADS = 2 };

/* ---- Files ---- */

bool session_save(kerf_context *context, const char *path, kerf_buffer *contents)
{
    kerf_clean_up_on_interrupt(); /* not sooner, or SDL would leave SIGINT and SIGTERM alone */
    int error = contents->failed
                    ? ENOMEM
                    : kerf_file_replace(path, contents->bytes.items, contents->bytes.count);
    kerf_buffer_release(contents);
    return kerf_file_succeeded(context, error, path, "write it");
}

/* So that nobody plays for an hour and then learns that it cannot be saved. `path` may be NULL. */
static bool can_save(kerf_context *context, const char *path)
{
    kerf_staged_file trial;
    int error = path ? kerf_file_stage(&trial, path, "", 0) : 0;
    if (path && !error) {
        kerf_file_discard(&trial);
    }
    return kerf_file_succeeded(context, error, path, "write it");
}

bool session_save_picture(session *played, const char *path)
{
    /* Not on the heap that is counted, so that filming a run leaves its counts alone. */
    kerf_buffer png = {.allocator = &(kerf_allocator){0}};
    renderer_capture(played->shown, &png);
    return session_save(played->context, path, &png);
}

/* ---- The level ---- */

static bool is_attended(const settings *asked)
{
    return !asked->headless && !asked->frames && !asked->values[SET_STREAMING] &&
           !asked->texts[TEXT_ROUTE] && !asked->texts[TEXT_RECORD];
}

/* Its text is kept, since the file may have changed by the time of the first edit. */
static bool load_level(session *played, bool recovers)
{
    kerf_context *context = played->context;
    const settings *asked = played->asked;
    kerf_level_options options = *context->options;
    options.materials = asked->texts[TEXT_MATERIALS];
    bool may_be_new = asked->builds || (is_attended(asked) && played->edits_left > 0);
    bool is_loaded =
        kerf_succeeded(context, kerf_level_create(&options, &played->level)) &&
        (recovers
             ? journal_recover(&played->journal, context, played->level, asked->level)
             : journal_start(&played->journal, context, played->level, asked->level, may_be_new));
    for (uint32_t i = 0; is_loaded && kerf_level_input(played->level, i); i++) {
        const char *path = kerf_level_input(played->level, i);
        if (settings_would_replace(asked, path)) {
            return KERF_BAD(context, 0, "an output would replace %s, which the level is made from",
                            path);
        }
    }
    if (!is_loaded && played->edits_left > 0) {
        kerf_context_warn(context, 0,
                          "its journal has unsaved edits, and a copy of the level: move the level "
                          "aside and start again to recover them");
    }
    return is_loaded;
}

static bool read_page(void *file, uint64_t offset, void *bytes, size_t size)
{
    return pread(fileno(file), bytes, size, (off_t)offset) == (ssize_t)size;
}

/* A level is first cooked into a temporary file, and then let go of. */
static bool open_page_file(session *played)
{
    kerf_context *context = played->context;
    const char *path = played->asked->level;
    if (kerf_text_matches(path, "%.pages")) {
        played->pages = fopen(path, "rb");
        return kerf_file_succeeded(context, played->pages ? 0 : errno, path, "read it");
    }
    kerf_buffer cooked = {.allocator = &heap};
    bool is_open = load_level(played, false) && stage_cook(context, played->level, &cooked);
    if (is_open) {
        played->pages = tmpfile();
        bool is_written = played->pages &&
                          fwrite(cooked.bytes.items, cooked.bytes.count, 1, played->pages) == 1 &&
                          fflush(played->pages) == 0;
        is_open = kerf_file_succeeded(context, is_written ? 0 : errno, path,
                                      "keep its pages in a temporary file");
    }
    kerf_buffer_release(&cooked);
    journal_release(&played->journal, false);
    kerf_level_destroy(played->level);
    played->level = NULL;
    return is_open;
}

static bool open_pages(session *played, const kerf_scene_options *options)
{
    kerf_context *context = played->context;
    const int *values = played->asked->values;
    if (!open_page_file(played) ||
        !kerf_succeeded(context, kerf_scene_create(options, &played->scene))) {
        return false;
    }
    kerf_stream_options streaming = {read_page, played->pages, played->jobs,
                                     (uint64_t)values[SET_POOL_KIB] << 10,
                                     .view_triangles = (uint32_t)values[SET_VIEW_TRIANGLES]};
    const void *notes = NULL;
    uint32_t size = 0;
    kerf_status status = kerf_scene_open_pages(played->scene, &streaming, &notes, &size);
    if (status == KERF_BAD_FILE) {
        return KERF_BAD(context, 0, "these are no pages of this Kerf's, or their index is damaged");
    }
    return kerf_succeeded(context, status) &&
           stage_read_notes(&played->stage, context, notes, size);
}

static bool open_scene(session *played, bool recovers)
{
    const int *values = played->asked->values;
    kerf_scene_options options = {heap,
                                  values[SET_RETAINED] ? meshes_upload : NULL,
                                  meshes_forget,
                                  &played->renderer.meshes,
                                  (uint64_t)values[SET_RETAINED_KIB] << 10,
                                  .max_objects = MAX_BODIES,
                                  .spawns_per_frame = SPAWNS_PER_FRAME};
    played->context->file = played->asked->level;
    return values[SET_STREAMING] ? open_pages(played, &options)
                                 : load_level(played, recovers) &&
                                       stage_from_level(&played->stage, played->context,
                                                        played->level, options, &played->scene);
}

/* ---- Life ---- */

static void show_rate(void *user, const kerf_summary *summary)
{
    const session *played = user;
    char title[64];
    snprintf(title, sizeof title, "Kerf: %.1f ms a frame", (double)summary->cpu_ns / 1e6);
    if (!played->is_building) {
        SDL_SetWindowTitle(played->shown_in->handle, title);
    }
}

static bool begin_pacing(session *played)
{
    /* With no window, pages are read in step with the frames, so that every run counts alike. */
    bool has_workers = played->asked->values[SET_STREAMING] && !played->asked->headless;
    kerf_jobs_options jobs = {heap, .threads = has_workers ? STREAMING_THREADS : 0};
    return kerf_succeeded(played->context, kerf_jobs_create(&jobs, &played->jobs)) &&
           kerf_succeeded(
               played->context,
               kerf_clock_create(&(kerf_clock_options){.allocator = heap}, &played->clock)) &&
           tiers_begin(played);
}

static bool begin_game(session *played)
{
    kerf_context *context = played->context;
    char *const *texts = played->asked->texts;
    played->renderer.materials.asked = played->asked;
    if (!materials_load(&played->renderer.materials, context, &played->stage,
                        texts[TEXT_TEXTURES]) ||
        !kerf_allocated(context, game_begin(&played->game, &played->stage, played->scene))) {
        return false;
    }
    played->renderer.sim = &played->game;
    script_begin(&played->script, scenario_named(texts[TEXT_SCENARIO]), &played->game);
    played->input.wanted = played->game.controls;
    tiers_apply(played);
    kerf_camera widest = session_camera(played, 0);
    widest.aspect *= 1.1f;
    context->file = texts[TEXT_ROUTE];
    return (!played->asked->values[SET_VISIBILITY] ||
            kerf_succeeded(context, kerf_scene_precompute_visibility(played->scene, &widest))) &&
           (!texts[TEXT_ROUTE] || route_read(&played->replayed, context));
}

bool session_is_driven(const session *played)
{
    return script_acts(&played->script) || route_goes_on(&played->replayed);
}

void session_set_mode(session *played, bool builds)
{
    KERF_ZONE("load");
    if (builds && !played->builder) {
        played->builder = builder_create(played);
    }
    played->is_building = builds && played->builder;
    played->has_picture = false;
    player_input_set_looking(&played->input, false);
    if (played->is_building && kerf_allocated(played->context, game_restore(&played->game))) {
        played->input.wanted.walks = played->is_paused = false;
        kerf_clock_set_paused(played->clock, false);
        builder_enter(played->builder);
    }
    played->is_over |= played->context->status != KERF_OK;
    SDL_SetWindowTitle(played->shown_in->handle, "Kerf");
    kerf_clock_redraw(played->clock);
}

/* Edits that were left unsaved are offered to a person, whichever mode was asked for. */
static bool begin_mode(session *played, bool recovers)
{
    const settings *asked = played->asked;
    bool has_left = played->edits_left > 0;
    if (has_left && !is_attended(asked)) {
        played->context->file = asked->level;
        kerf_context_warn(played->context, 0,
                          "it has unsaved edits, which Builder will offer back");
    }
    if (asked->builds || recovers || (has_left && is_attended(asked))) {
        session_set_mode(played, true);
    }
    return played->context->status == KERF_OK;
}

session *session_create(const settings *asked, window *shown_in, kerf_context *context,
                        bool recovers)
{
    KERF_ZONE("load");
    session *played = kerf_alloc_zeroed(&heap, sizeof *played);
    if (!kerf_allocated(context, played != NULL)) {
        return NULL;
    }
    played->asked = asked;
    played->shown_in = shown_in;
    played->context = context;
    played->stage.allocator = &heap;
    if (!recovers && !asked->values[SET_STREAMING]) {
        played->edits_left = journal_count_left(&heap, asked->level);
    }
    SDL_GL_GetDrawableSize(shown_in->handle, &played->size[0], &played->size[1]);
    if (!can_save(context, asked->texts[TEXT_RECORD]) ||
        !can_save(context, asked->texts[TEXT_SCREENSHOT]) ||
        !renderer_create(&played->renderer, context, asked->texts[TEXT_TEXTURES] != NULL) ||
        !hud_create(&played->hud, context, asked->values[SET_HUD]) || !begin_pacing(played) ||
        !open_scene(played, recovers) || !begin_game(played) || !begin_mode(played, recovers)) {
        session_destroy(played);
        return NULL;
    }
    context->file = NULL;
    kerf_meter_subscribe(show_rate, played);
    return played;
}

uint64_t session_destroy(session *played)
{
    kerf_meter_unsubscribe(show_rate, played);
    journal_release(&played->journal, played->builder && builder_destroy(played->builder));
    game_end(&played->game);
    uint64_t objects_left = played->scene ? kerf_scene_count(played->scene, KERF_OBJECTS_ALIVE) : 0;
    kerf_scene_destroy(played->scene);
    kerf_jobs_destroy(played->jobs);
    if (played->pages) {
        fclose(played->pages);
    }
    kerf_level_destroy(played->level);
    stage_release(&played->stage);
    kerf_governor_destroy(played->governor);
    kerf_clock_destroy(played->clock);
    route_release(&played->replayed);
    route_release(&played->recorded);
    kerf_histogram_release(&(kerf_allocator){0}, &played->own_ms);
    instances_release(&played->hud.boxes);
    renderer_release(&played->renderer);
    kerf_free(&heap, played, sizeof *played);
    return objects_left;
}
