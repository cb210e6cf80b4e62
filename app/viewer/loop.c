#include "loop.h"

#include "base/system.h"
#include "builder/builder.h"
#include "common/heap.h"
#include "events.h"

#define FRAME_NS 16666667
#define COMMIT_NS 2000000
#define FUSE_TICK_NS 100000000

enum { SYSTEM_GAME, SYSTEM_FUSES };

/* ---- A turn ---- */

static void step(session *self)
{
    input controls = player_input_take(&self->input);
    if (session_is_driven(self)) {
        controls = script_acts(&self->script) ? script_step(&self->script, &self->game)
                                              : route_next(&self->replayed);
    } else if (self->asked->texts[TEXT_ROUTE] && self->asked->frames == 0) {
        return;
    } else if (self->asked->texts[TEXT_ROUTE]) {
        const input *last = &self->game.controls;
        controls = (input){
            .yaw = last->yaw, .pitch = last->pitch, .held = last->held, .walks = last->walks};
    }
    controls.fires &= !self->is_building;
    game_step(&self->game, &controls);
    self->game.has_failed |=
        self->asked->texts[TEXT_RECORD] && !route_add(&self->recorded, &controls);
}

/* With no window nobody is kept waiting, so each frame gets all the pages that it can. */
static void stream(session *self)
{
    bool is_headless = self->shown_in->is_headless;
    uint32_t loaded;
    do {
        self->is_streaming = kerf_scene_stream(self->scene, &self->renderer.camera, self->now_ns);
        loaded = kerf_jobs_commit(self->jobs, 0, is_headless ? 0 : COMMIT_NS);
        self->game.changed = loaded > 0 ? kerf_scene_bounds(self->scene) : self->game.changed;
    } while (is_headless && loaded > 0);
}

static void draw_hud(session *self)
{
    const input *controls = session_is_driven(self) ? &self->game.controls : &self->input.wanted;
    kerf_decision decision = kerf_governor_decision(self->governor);
    char status[160];
    snprintf(status, sizeof status, "%s | %s | %s quality (%s)",
             self->level ? tool_names[controls->held] : "streaming",
             self->is_paused   ? "paused"
             : controls->walks ? "walking"
                               : "flying",
             decision.tier_name, decision.reason);
    hud_draw(&self->hud, &self->renderer.picture, status, decision.target_fps);
}

static bool is_same_view(const kerf_camera *a, const kerf_camera *b)
{
    return glm_vec3_eqv((float *)a->position, (float *)b->position) &&
           glm_vec3_eqv((float *)a->forward, (float *)b->forward) && a->farthest == b->farthest;
}

/* Most of Builder's frames change only a panel or a handle, and keep the last picture. */
static void draw_scene(session *self, float lag)
{
    renderer *drawer = &self->renderer;
    const kerf_camera camera = session_camera(self, lag);
    if (self->has_picture && is_same_view(&camera, &drawer->camera)) {
        return;
    }
    drawer->camera = camera;
    stream(self);
    renderer_draw(drawer, self->size, lag);
    self->scenes_drawn++;
    self->has_picture = self->is_building && self->asked->values[SET_REUSE];
}

/* Returns the time that it spent waiting for the display. */
static uint64_t draw(session *self, float lag)
{
    const int old_size[2] = {self->size[0], self->size[1]};
    SDL_GL_GetDrawableSize(self->shown_in->handle, &self->size[0], &self->size[1]);
    self->has_picture &= self->size[0] == old_size[0] && self->size[1] == old_size[1];
    if (self->is_building) {
        builder_update(self->builder, lag);
    }
    draw_scene(self, lag);
    if (self->is_building) {
        return builder_show(self->builder);
    }
    draw_hud(self);
    self->shown = &self->renderer.picture;
    return window_show(self->shown_in, self->shown);
}

static void govern(session *self, uint64_t cost_ns, bool is_late)
{
    kerf_frame_cost cost = {cost_ns, self->renderer.timers.frame_ns, is_late};
    /* A simulated clock is never late, so here a frame lasts as long as it would on a display. */
    self->governed_ns = self->shown_in->is_headless
                            ? self->governed_ns + KERF_MAX(cost_ns, FRAME_NS)
                            : self->now_ns;
    if (kerf_governor_observe(self->governor, self->governed_ns, cost)) {
        self->tier_changes++;
        tiers_apply(self);
        kerf_clock_redraw(self->clock);
    }
}

static double owner_ms(const char *owner)
{
    return (double)kerf_meter_figure(KERF_LAST_FRAME, KERF_FIGURE_OWNER, owner).value / 1e6;
}

static void end_frame(session *self, bool was_active)
{
    const game *sim = &self->game;
    kerf_scene_end_frame(self->scene);
    KERF_COUNT("allocations", "calls", (int64_t)(heap_allocations() - self->allocations));
    KERF_GAUGE("heap", "bytes", heap_bytes());
    KERF_GAUGE("particles", "", sim->particles.count);
    KERF_GAUGE("flames", "", sim->flame_count);
    KERF_GAUGE("bodies_awake", "", debris_awake(sim->debris));
    self->allocations = heap_allocations();
    self->most_flames = KERF_MAX(self->most_flames, sim->flame_count);
    if (was_active) {
        KERF_FRAME_ACTIVE();
    }
    if (self->frames_drawn == 0) {
        KERF_STARTED();
        self->started_allocations = self->allocations;
    }
    KERF_FRAME();
    kerf_summary frame;
    if (self->frames_drawn++ > 0 &&
        kerf_meter_read(KERF_LAST_FRAME, &frame, NULL, 0) == KERF_COLLECTED) {
        /* Zones measure elapsed time, so they are taken from the interval and not the CPU time. */
        double own_ms = (double)frame.interval_ns / 1e6 - owner_ms(KERF_WAIT) -
                        owner_ms(KERF_RENDER) - owner_ms(KERF_PHYSICS);
        kerf_histogram_add(&(kerf_allocator){0}, &self->own_ms, own_ms);
    }
}

static bool film(session *self)
{
    char path[KERF_PATH_SIZE];
    if (!self->asked->texts[TEXT_FILM] || self->frames_drawn % 2 == 1) {
        return true;
    }
    KERF_ZONE_AS(KERF_WAIT, "film");
    snprintf(path, sizeof path, "%s/%05u.png", self->asked->texts[TEXT_FILM],
             (unsigned)(self->frames_drawn / 2));
    return session_save_picture(self, path);
}

static bool is_busy(const session *self)
{
    return session_is_driven(self) || player_input_is_busy(&self->input) || self->is_streaming ||
           game_is_moving(&self->game);
}

static void declare_work(session *self)
{
    kerf_clock_set_pending(self->clock, SYSTEM_GAME, is_busy(self));
    kerf_clock_set_ticks(self->clock, SYSTEM_FUSES, self->game.charge_count > 0 ? FUSE_TICK_NS : 0);
}

static bool take_turn(session *self)
{
    uint64_t start_ns = kerf_now_ns();
    bool was_active = is_busy(self);
    declare_work(self);
    kerf_turn turn = kerf_clock_turn(self->clock, self->now_ns);
    self->dropped_steps += turn.dropped_steps;
    for (uint32_t i = 0; i < turn.steps; i++) {
        step(self);
    }
    bool is_filmed = true;
    if (turn.draws) {
        bool interpolates = self->asked->values[SET_INTERPOLATION] && is_busy(self);
        uint64_t scenes_drawn = self->scenes_drawn;
        uint64_t waited_ns = draw(self, interpolates ? (float)(1 - turn.fraction) : 0);
        if (self->frames_drawn == 0) {
            tiers_probe_bloom(self);
        }
        if (self->scenes_drawn > scenes_drawn) { /* or it says nothing of what a tier costs */
            govern(self, self->frames_drawn > 0 ? kerf_now_ns() - start_ns - waited_ns : 0,
                   turn.is_late);
        }
        is_filmed = film(self);
        end_frame(self, was_active);
    }
    declare_work(self);
    return is_filmed && kerf_allocated(self->context,
                                       !self->game.has_failed && !self->renderer.meshes.has_failed);
}

/* ---- The whole ---- */

/* A busy game plays all its frames however slow they are, and one at rest sleeps out their time. */
static uint64_t time_to_end(const session *self)
{
    uint64_t frames = (uint64_t)self->asked->frames;
    return frames > 0 ? self->start_ns + frames * FRAME_NS : KERF_NEVER;
}

static bool is_done(const session *self)
{
    const settings *args = self->asked;
    bool is_out_of_time = self->now_ns >= time_to_end(self) && !is_busy(self);
    bool is_out_of_frames = args->frames > 0 && self->frames_drawn >= (uint64_t)args->frames;
    bool is_out_of_route = args->texts[TEXT_ROUTE] && args->frames == 0 && !session_is_driven(self);
    return self->frames_drawn > 0 &&
           (self->is_over || is_out_of_time || is_out_of_frames || is_out_of_route);
}

bool loop_run(session *self)
{
    if (self->starts_in_builder) {
        enter_builder(self);
    }
    if (self->context->status != KERF_OK) {
        return false;
    }
    self->start_ns = self->now_ns = self->shown_in->is_headless ? FRAME_NS : kerf_now_ns();
    self->allocations = heap_allocations();
    kerf_clock_redraw(self->clock);
    while (take_turn(self) && !is_done(self)) {
        uint64_t next_ns = kerf_clock_next(self->clock);
        events_wait(self, is_busy(self) ? next_ns : KERF_MIN(next_ns, time_to_end(self)));
    }
    char *const *texts = self->asked->texts;
    kerf_buffer text = {.allocator = &heap};
    if (texts[TEXT_RECORD]) {
        route_write(&self->recorded, &text);
        session_save(self->context, texts[TEXT_RECORD], &text);
    }
    return self->context->status == KERF_OK &&
           (!texts[TEXT_SCREENSHOT] || session_save_picture(self, texts[TEXT_SCREENSHOT]));
}
