/* Input waits here, so that a slow frame loses no click or key and never mixes up their order. */
#include "builder/state.h"

static SDL_Event *event_at(event_queue *box, uint32_t index)
{
    return &box->events[(box->first + index) % MAX_QUEUED_EVENTS];
}

void event_queue_clear(builder *self)
{
    self->event_queue.count = self->now.held = self->now.modifiers = 0;
    self->mouse_drag.is_pending = false;
    ui_release_all();
}

void event_queue_add(builder *self, const SDL_Event *event)
{
    event_queue *box = &self->event_queue;
    bool follows_motion = box->count > 0 && event_at(box, box->count - 1)->type == SDL_MOUSEMOTION;
    box->count -= follows_motion && event->type == SDL_MOUSEMOTION;
    if (box->count < MAX_QUEUED_EVENTS) {
        *event_at(box, box->count++) = *event;
    }
    box->span = box->span ? box->span : KERF_SPAN_BEGIN();
}

static void take_key(builder *self, const SDL_KeyboardEvent *key)
{
    bool is_down = key->state == SDL_PRESSED;
    bool is_free = !ui_is_typing() && self->dialog == NO_DIALOG && !(key->keysym.mod & KMOD_CTRL);
    self->now.modifiers = key->keysym.mod;
    if (is_down) {
        self->now.key = key->keysym;
        self->now.is_repeat = key->repeat;
    }
    if (!is_down || is_free) {
        player_input_press_key(&self->session->input, key->keysym.scancode, is_down);
    }
}

static void take(builder *self, const SDL_Event *event)
{
    frame_input *now = &self->now;
    /* Outside a field Tab switches modes, and must not also go to a field. */
    if (event->type != SDL_KEYDOWN || event->key.keysym.sym != SDLK_TAB || ui_is_typing()) {
        ui_feed(event);
    }
    if (event->type == SDL_MOUSEMOTION) {
        const float at[2] = {(float)event->motion.x, (float)event->motion.y};
        for (int k = 0; k < 2; k++) {
            now->moved[k] += at[k] - now->mouse[k];
            now->mouse[k] = at[k];
        }
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        now->pressed = SDL_BUTTON(event->button.button);
        now->held |= now->pressed;
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        now->released = SDL_BUTTON(event->button.button);
        now->held &= ~now->released;
    } else if (event->type == SDL_MOUSEWHEEL) {
        now->wheel += (float)event->wheel.y;
    } else if (event->type != SDL_TEXTINPUT) {
        take_key(self, &event->key);
    }
}

static bool ends_a_frame(const SDL_Event *event)
{
    return event->type != SDL_MOUSEMOTION && event->type != SDL_MOUSEWHEEL &&
           event->type != SDL_TEXTINPUT;
}

void event_queue_take(builder *self)
{
    event_queue *box = &self->event_queue;
    frame_input *now = &self->now;
    *now = (frame_input){
        {now->mouse[0], now->mouse[1]}, .held = now->held, .modifiers = now->modifiers};
    /* ImGui also misses a click in the frame after a menu has closed. */
    bool must_wait = dialog_is_opening(self) || (box->had_popup && !ui_has_popup());
    box->had_popup = ui_has_popup();
    for (bool is_full = false; box->count > 0 && !is_full; box->count--) {
        const SDL_Event *event = event_at(box, 0);
        if (event->type != SDL_KEYUP && must_wait) {
            break;
        }
        take(self, event);
        is_full = ends_a_frame(event);
        box->first = (box->first + 1) % MAX_QUEUED_EVENTS;
    }
    if (now->pressed || now->released || now->key.sym) {
        KERF_FRAME_ACTIVE();
    }
}
