#include "events.h"

#include "base/system.h"
#include "builder/builder.h"

#define DEGREES_PER_PIXEL 0.12f

void enter_builder(session *self)
{
    KERF_ZONE("load");
    self->builder = self->builder ? self->builder : builder_create(self);
    if (self->builder) {
        builder_enter(self->builder);
    }
    self->is_over |= self->context->status != KERF_OK;
}

static void quit(session *self)
{
    if (self->builder) {
        builder_ask_to_close(self->builder);
    } else {
        self->is_over = true;
    }
}

static void on_command(session *self, SDL_Scancode key)
{
    input *wanted = &self->input.wanted;
    if (key >= SDL_SCANCODE_1 && key < SDL_SCANCODE_1 + TOOLS) {
        wanted->held = (tool)(key - SDL_SCANCODE_1);
    } else if (key >= SDL_SCANCODE_F1 && key < SDL_SCANCODE_F1 + HUD_PARTS) {
        self->hud.shows[key - SDL_SCANCODE_F1] ^= true;
    } else if (key == SDL_SCANCODE_F) {
        wanted->walks ^= true;
    } else if (key == SDL_SCANCODE_P) {
        kerf_clock_set_paused(self->clock, self->is_paused ^= true);
    } else if (key == SDL_SCANCODE_ESCAPE) {
        if (!self->input.is_looking) {
            quit(self);
        }
        player_input_set_looking(&self->input, false);
    } else if (key == SDL_SCANCODE_TAB && self->level && !session_is_driven(self) &&
               !self->asked->texts[TEXT_RECORD]) {
        enter_builder(self);
    }
    self->input.has_changed = true;
    kerf_clock_redraw(self->clock);
}

static void on_key(session *self, const SDL_KeyboardEvent *key)
{
    bool is_down = key->state == SDL_PRESSED;
    if (!player_input_press_key(&self->input, key->keysym.scancode, is_down) && is_down &&
        !key->repeat) {
        on_command(self, key->keysym.scancode);
    }
}

static void on_motion(session *self, const SDL_MouseMotionEvent *motion)
{
    if (self->input.is_looking && !self->is_paused) {
        player_input_turn(&self->input, DEGREES_PER_PIXEL * (float)motion->xrel,
                          -DEGREES_PER_PIXEL * (float)motion->yrel);
    }
}

static void on_window(session *self, const SDL_WindowEvent *event)
{
    uint32_t flags = SDL_GetWindowFlags(self->shown_in->handle);
    kerf_clock_set_hidden(self->clock, flags & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED));
    if (event->event == SDL_WINDOWEVENT_EXPOSED || event->event == SDL_WINDOWEVENT_SIZE_CHANGED) {
        kerf_clock_redraw(self->clock);
    }
}

static void handle(session *self, const SDL_Event *event)
{
    if (self->builder && builder_take_event(self->builder, event)) {
        return;
    }
    switch (event->type) {
    case SDL_QUIT: quit(self); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: on_key(self, &event->key); break;
    case SDL_MOUSEMOTION: on_motion(self, &event->motion); break;
    case SDL_WINDOWEVENT: on_window(self, &event->window); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (self->input.is_looking) {
            player_input_fire(&self->input, event->button.state == SDL_PRESSED);
        } else if (event->button.state == SDL_PRESSED) {
            player_input_set_looking(&self->input, true);
        }
        break;
    default: break;
    }
}

void events_wait(session *self, uint64_t deadline_ns)
{
    SDL_Event event;
    if (self->shown_in->is_headless) {
        if (SDL_QuitRequested()) { /* a run that was cut short must not pass for a whole one */
            self->is_over = true;
            kerf_context_fail(self->context, KERF_IO_ERROR, 0, "it was interrupted");
        }
        self->now_ns = KERF_MAX(self->now_ns, deadline_ns);
        return;
    }
    KERF_ZONE_BEGIN_AS(KERF_WAIT, "idle");
    uint64_t now_ns = kerf_now_ns(),
             ms = deadline_ns > now_ns ? (deadline_ns - now_ns) / 1000000 : 0;
    bool has_event =
        SDL_WaitEventTimeout(&event, deadline_ns == KERF_NEVER ? -1 : (int)KERF_MIN(ms, INT32_MAX));
    now_ns = kerf_now_ns();
    /* SDL waits in whole milliseconds. */
    if (!has_event && deadline_ns > now_ns && deadline_ns - now_ns < 1000000) {
        kerf_sleep_ns(deadline_ns - now_ns);
    }
    KERF_ZONE_END();
    for (; has_event; has_event = SDL_PollEvent(&event)) {
        handle(self, &event);
        if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) {
            SDL_free(event.drop.file);
        }
    }
    self->now_ns = kerf_now_ns();
}
