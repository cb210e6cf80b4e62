#include "session/session.h"

#include "base/interrupt.h"
#include "base/staged_file.h"
#include "common/heap.h"

#include <errno.h>
#include <unistd.h>

#define VIEW_DEGREES 62.0f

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

bool session_save_picture(session *self, const char *path)
{
    /* Not on the heap that is counted, so that filming a run leaves its counts alone. */
    kerf_buffer png = {.allocator = &(kerf_allocator){0}};
    renderer_capture(self->shown, &png);
    return session_save(self->context, path, &png);
}

/* ---- The level ---- */

static bool is_attended(const settings *asked)
{
    return !asked->headless && !asked->frames && !asked->values[SET_STREAMING] &&
           !asked->texts[TEXT_ROUTE] && !asked->texts[TEXT_RECORD];
}

/* Its text is kept, since the file may have changed by the time of the first edit. */
static bool load_level(session *self, bool recovers)
{
    kerf_context *context = self->context;
    const settings *asked = self->asked;
    kerf_level_options options = *context->options;
    options.materials = asked->texts[TEXT_MATERIALS];
    options.textures = asked->all_textures;
    bool may_be_new = asked->builds || (is_attended(asked) && self->edits_left > 0);
    bool is_loaded =
        kerf_succeeded(context, kerf_level_create(&options, &self->level)) &&
        (recovers ? journal_recover(&self->journal, context, self->level, asked->level)
                  : journal_start(&self->journal, context, self->level, asked->level, may_be_new));
    for (uint32_t i = 0; is_loaded && kerf_level_input(self->level, i); i++) {
        const char *path = kerf_level_input(self->level, i);
        if (settings_would_replace(asked, path)) {
            return KERF_BAD(context, 0, "an output would replace %s, which the level is made from",
                            path);
        }
    }
    if (!is_loaded && self->edits_left > 0) {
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
static bool open_page_file(session *self)
{
    kerf_context *context = self->context;
    const char *path = self->asked->level;
    if (kerf_text_matches(path, "%.pages")) {
        self->pages = fopen(path, "rb");
        return kerf_file_succeeded(context, self->pages ? 0 : errno, path, "read it");
    }
    kerf_buffer cooked = {.allocator = &heap};
    bool is_open = load_level(self, false) && stage_cook(context, self->level, &cooked);
    if (is_open) {
        self->pages = tmpfile();
        bool is_written = self->pages &&
                          fwrite(cooked.bytes.items, cooked.bytes.count, 1, self->pages) == 1 &&
                          fflush(self->pages) == 0;
        is_open = kerf_file_succeeded(context, is_written ? 0 : errno, path,
                                      "keep its pages in a temporary file");
    }
    kerf_buffer_release(&cooked);
    journal_release(&self->journal, false);
    kerf_level_destroy(self->level);
    self->level = NULL;
    return is_open;
}

static bool open_pages(session *self, const kerf_scene_options *options)
{
    kerf_context *context = self->context;
    const int *values = self->asked->values;
    if (!open_page_file(self) ||
        !kerf_succeeded(context, kerf_scene_create(options, &self->scene))) {
        return false;
    }
    kerf_stream_options streaming = {read_page, self->pages, self->jobs,
                                     (uint64_t)values[SET_POOL_KIB] << 10,
                                     .view_triangles = (uint32_t)values[SET_VIEW_TRIANGLES]};
    const void *notes = NULL;
    uint32_t size = 0;
    kerf_status status = kerf_scene_open_pages(self->scene, &streaming, &notes, &size);
    if (status == KERF_BAD_FILE) {
        return KERF_BAD(context, 0, "these are no pages of this Kerf's, or their index is damaged");
    }
    return kerf_succeeded(context, status) && stage_read_notes(&self->stage, context, notes, size);
}

static bool open_scene(session *self, bool recovers)
{
    const int *values = self->asked->values;
    kerf_scene_options options = {heap,
                                  values[SET_RETAINED] ? meshes_upload : NULL,
                                  meshes_forget,
                                  &self->renderer.meshes,
                                  (uint64_t)values[SET_RETAINED_KIB] << 10,
                                  .max_objects = MAX_BODIES,
                                  .spawns_per_frame = SPAWNS_PER_FRAME};
    self->context->file = self->asked->level;
    return values[SET_STREAMING]
               ? open_pages(self, &options)
               : load_level(self, recovers) && stage_from_level(&self->stage, self->context,
                                                                self->level, options, &self->scene);
}

/* ---- Life ---- */

static void show_rate(void *user, const kerf_summary *summary)
{
    const session *self = user;
    char title[64];
    snprintf(title, sizeof title, "Kerf: %.1f ms a frame", (double)summary->cpu_ns / 1e6);
    if (!self->is_building) {
        SDL_SetWindowTitle(self->shown_in->handle, title);
    }
}

static bool begin_pacing(session *self)
{
    /* With no window, pages are read in step with the frames, so that every run counts alike. */
    bool has_workers = self->asked->values[SET_STREAMING] && !self->asked->headless;
    kerf_jobs_options jobs = {heap, .threads = has_workers ? STREAMING_THREADS : 0};
    return kerf_succeeded(self->context, kerf_jobs_create(&jobs, &self->jobs)) &&
           kerf_succeeded(self->context, kerf_clock_create(&(kerf_clock_options){.allocator = heap},
                                                           &self->clock)) &&
           tiers_begin(self);
}

static bool is_output(const void *asked, const char *path)
{
    return settings_would_replace(asked, path);
}

bool session_load_materials(session *self, kerf_context *context)
{
    const settings *asked = self->asked;
    const image_search search = {asked->texts[TEXT_TEXTURES], asked->more_textures, is_output,
                                 asked};
    return materials_load(&self->renderer.materials, context, &self->stage, &search) &&
           renderer_follow_materials(&self->renderer, context);
}

static bool begin_game(session *self)
{
    kerf_context *context = self->context;
    char *const *texts = self->asked->texts;
    if (!session_load_materials(self, context) ||
        !kerf_allocated(context, game_begin(&self->game, &self->stage, self->scene)) ||
        !kerf_allocated(context, self->asked->builds || parts_prepare(&self->game))) {
        return false;
    }
    self->renderer.sim = &self->game;
    script_begin(&self->script, scenario_named(texts[TEXT_SCENARIO]), &self->game);
    self->input.wanted = self->game.controls;
    tiers_apply(self);
    kerf_camera widest = session_camera(self, 0);
    widest.aspect *= 1.1f;
    context->file = texts[TEXT_ROUTE];
    return (!self->asked->values[SET_VISIBILITY] ||
            kerf_succeeded(context, kerf_scene_precompute_visibility(self->scene, &widest))) &&
           (!texts[TEXT_ROUTE] || route_read(&self->replayed, context));
}

kerf_camera session_camera(const session *self, float lag)
{
    const game *sim = &self->game;
    kerf_bounds bounds = kerf_scene_bounds(self->scene);
    float diagonal =
        bounds.low[0] <= bounds.high[0] ? glm_vec3_distance(bounds.low, bounds.high) : 0;
    const int *size = self->size;
    /* The mouse turns the view at once, and does not wait for a step. */
    const input *look = script_acts(&self->script) || self->asked->texts[TEXT_ROUTE]
                            ? &sim->controls
                            : &self->input.wanted;
    kerf_camera camera = {.degrees = VIEW_DEGREES,
                          .aspect = (float)size[0] / (float)KERF_MAX(size[1], 1),
                          .nearest = 0.12f * sim->stage->metre,
                          .farthest = fmaxf(2 * diagonal, 300 * sim->stage->metre)};
    glm_vec3_lerp((float *)sim->player.eye, (float *)sim->player.previous_eye, lag,
                  camera.position);
    direction_of(look->yaw, look->pitch, camera.forward);
    return camera;
}

bool session_is_driven(const session *self)
{
    return script_acts(&self->script) || route_goes_on(&self->replayed);
}

void session_set_mode(session *self, bool builds)
{
    self->is_building = builds;
    self->has_picture = false;
    player_input_set_looking(&self->input, false);
    if (self->is_building && kerf_allocated(self->context, game_restore(&self->game))) {
        self->input.wanted.walks = self->is_paused = false;
        kerf_clock_set_paused(self->clock, false);
    }
    self->is_over |= self->context->status != KERF_OK;
    SDL_SetWindowTitle(self->shown_in->handle, "Kerf");
    kerf_clock_redraw(self->clock);
}

/* Edits that were left unsaved are offered to a person, whichever mode was asked for. */
static void choose_mode(session *self, bool recovers)
{
    const settings *asked = self->asked;
    bool has_left = self->edits_left > 0;
    if (has_left && !is_attended(asked)) {
        self->context->file = asked->level;
        kerf_context_warn(self->context, 0, "it has unsaved edits, which Builder will offer back");
    }
    self->starts_in_builder = asked->builds || recovers || (has_left && is_attended(asked));
}

session *session_create(const settings *asked, window *shown_in, kerf_context *context,
                        bool recovers)
{
    KERF_ZONE("load");
    session *self = kerf_alloc_zeroed(&heap, sizeof *self);
    if (!kerf_allocated(context, self != NULL)) {
        return NULL;
    }
    self->asked = asked;
    self->shown_in = shown_in;
    self->context = context;
    self->stage.allocator = &heap;
    if (!recovers && !asked->values[SET_STREAMING]) {
        self->edits_left = journal_count_left(&heap, asked->level);
    }
    SDL_GL_GetDrawableSize(shown_in->handle, &self->size[0], &self->size[1]);
    if (!can_save(context, asked->texts[TEXT_RECORD]) ||
        !can_save(context, asked->texts[TEXT_SCREENSHOT]) ||
        !renderer_create(&self->renderer, context) ||
        !hud_create(&self->hud, context, asked->values[SET_HUD]) || !begin_pacing(self) ||
        !open_scene(self, recovers) || !begin_game(self)) {
        session_destroy(self, false);
        return NULL;
    }
    choose_mode(self, recovers);
    context->file = NULL;
    kerf_meter_subscribe(show_rate, self);
    return self;
}

uint64_t session_destroy(session *self, bool removes_journal)
{
    kerf_meter_unsubscribe(show_rate, self);
    journal_release(&self->journal, removes_journal);
    game_end(&self->game);
    uint64_t objects_left = self->scene ? kerf_scene_count(self->scene, KERF_OBJECTS_ALIVE) : 0;
    kerf_scene_destroy(self->scene);
    kerf_jobs_destroy(self->jobs);
    if (self->pages) {
        fclose(self->pages);
    }
    kerf_level_destroy(self->level);
    stage_release(&self->stage);
    kerf_governor_destroy(self->governor);
    kerf_clock_destroy(self->clock);
    route_release(&self->replayed);
    route_release(&self->recorded);
    kerf_histogram_release(&(kerf_allocator){0}, &self->own_ms);
    instances_release(&self->hud.boxes);
    renderer_release(&self->renderer);
    kerf_free(&heap, self, sizeof *self);
    return objects_left;
}
