/* Builder's scenarios. They post the events that a hand would, so all else runs as it does for one.
 */
#include "builder/state.h"

#include <string.h>

enum { FRAMES_IN_A_DRAG = 120, FRAMES_IN_A_SWEEP = 20 };

#define SWAY_POINTS 90.0f

static void post_motion(builder *self, float x, float y)
{
    event_queue_add(self, &(SDL_Event){.motion = {SDL_MOUSEMOTION, .x = (int)x, .y = (int)y}});
}

static void post_button(builder *self, bool is_down)
{
    event_queue_add(self, &(SDL_Event){.button = {is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                                  .button = SDL_BUTTON_LEFT, .state = is_down}});
}

/* The first cutter from the middle of the order, or else the brush in the middle. */
static uint32_t item_to_drag(const editor *ed)
{
    uint32_t middle = child_of(ed->level, WORLD_ROOT, editor_item(ed, WORLD_ROOT).child_count / 2);
    uint32_t serial = middle;
    while (serial && editor_item(ed, serial).desc.brush.op != KERF_SUBTRACT) {
        serial = next_sibling(ed->level, serial);
    }
    return serial ? serial : middle;
}

static void set_up_view(builder *self)
{
    session *current = self->session;
    current->input.wanted.yaw = current->script.view.yaw = current->game.controls.yaw = 80;
    current->input.wanted.pitch = current->script.view.pitch = current->game.controls.pitch = -20;
    editor_select(self->editor, item_to_drag(self->editor), true);
    camera_look_at_selection(self);
    self->snaps = false;
}

/* To and fro by its first arrow, at one speed so that every frame is an edit. */
static void drag_a_door(builder *self, uint64_t frame)
{
    uint64_t phase = frame % FRAMES_IN_A_DRAG;
    if (phase == 0 && self->gizmo.count > 0) {
        vec2 near_root; /* which the panels leave clear even in a small window */
        glm_vec2_lerp(self->gizmo.centre, self->gizmo.handles[0].at, 0.2f, near_root);
        post_motion(self, near_root[0], near_root[1]);
        post_button(self, true);
    } else if (phase > 0) {
        float turn = 4 * (float)phase / (FRAMES_IN_A_DRAG + 2);
        float sway = turn < 1 ? turn : turn < 3 ? 2 - turn : turn - 4;
        post_motion(self, self->mouse_drag.start[0] + SWAY_POINTS * sway,
                    self->mouse_drag.start[1]);
    }
    if (phase == FRAMES_IN_A_DRAG - 1) {
        post_button(self, false);
    }
}

/* Down and up the hierarchy, no further than a level of a hundred brushes reaches. */
static void browse(builder *self, uint64_t frame)
{
    float share = (float)(frame % FRAMES_IN_A_SWEEP) / FRAMES_IN_A_SWEEP;
    post_motion(self, 120, (0.7f + 0.2f * share) * (float)self->points[1]);
    event_queue_add(self, &(SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = share < 0.5f ? -1 : 1}});
}

void scenario_post_events(builder *self)
{
    const char *name = self->session->asked->texts[TEXT_SCENARIO];
    uint64_t frame = self->session->frames_drawn;
    bool drags = name && strcmp(name, "drag") == 0, browses = name && strcmp(name, "browse") == 0;
    if (frame == 0 && (drags || browses)) {
        set_up_view(self);
    } else if (drags) {
        drag_a_door(self, frame - 1);
    } else if (browses) {
        browse(self, frame - 1);
    }
}
