/* Builder's scenarios. They post the events that a hand would, so all else runs as it does for one.
 */
#include "builder/state.h"

#include <string.h>

enum { FRAMES_IN_A_DRAG = 120, FRAMES_IN_A_SWEEP = 20 };

#define SWAY_POINTS 90.0f

static void move_mouse(builder *of, float x, float y)
{
    inbox_add(of, &(SDL_Event){.motion = {SDL_MOUSEMOTION, .x = (int)x, .y = (int)y}});
}

static void work_button(builder *of, bool is_down)
{
    inbox_add(of, &(SDL_Event){.button = {is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                          .button = SDL_BUTTON_LEFT, .state = is_down}});
}

/* The first cutter from the middle of the order, or else the brush in the middle. */
static uint32_t item_to_drag(const editor *edited)
{
    uint32_t middle =
        child_of(edited->level, WORLD_ROOT, editor_item(edited, WORLD_ROOT).child_count / 2);
    uint32_t serial = middle;
    while (serial && editor_item(edited, serial).desc.brush.op != KERF_SUBTRACT) {
        serial = next_sibling(edited->level, serial);
    }
    return serial ? serial : middle;
}

static void take_a_stand(builder *of)
{
    session *played = of->played;
    played->input.wanted.yaw = played->script.view.yaw = played->game.controls.yaw = 80;
    played->input.wanted.pitch = played->script.view.pitch = played->game.controls.pitch = -20;
    editor_select(of->editor, item_to_drag(of->editor), true);
    camera_look_at_selection(of);
    of->snaps = false;
}

/* To and fro by its first arrow, at one speed so that every frame is an edit. */
static void drag_a_door(builder *of, uint64_t frame)
{
    uint64_t phase = frame % FRAMES_IN_A_DRAG;
    if (phase == 0 && of->gizmo.count > 0) {
        vec2 near_root; /* which the panels leave clear even in a small window */
        glm_vec2_lerp(of->gizmo.centre, of->gizmo.handles[0].at, 0.2f, near_root);
        move_mouse(of, near_root[0], near_root[1]);
        work_button(of, true);
    } else if (phase > 0) {
        float turn = 4 * (float)phase / (FRAMES_IN_A_DRAG + 2);
        float sway = turn < 1 ? turn : turn < 3 ? 2 - turn : turn - 4;
        move_mouse(of, of->mouse_drag.start[0] + SWAY_POINTS * sway, of->mouse_drag.start[1]);
    }
    if (phase == FRAMES_IN_A_DRAG - 1) {
        work_button(of, false);
    }
}

/* Down and up the hierarchy, no further than a level of a hundred brushes reaches. */
static void browse(builder *of, uint64_t frame)
{
    float share = (float)(frame % FRAMES_IN_A_SWEEP) / FRAMES_IN_A_SWEEP;
    move_mouse(of, 120, (0.7f + 0.2f * share) * (float)of->points[1]);
    inbox_add(of, &(SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = share < 0.5f ? -1 : 1}});
}

void rehearse(builder *of)
{
    const char *name = of->played->asked->texts[TEXT_SCENARIO];
    uint64_t frame = of->played->frames_drawn;
    bool drags = name && strcmp(name, "drag") == 0, browses = name && strcmp(name, "browse") == 0;
    if (frame == 0 && (drags || browses)) {
        take_a_stand(of);
    } else if (drags) {
        drag_a_door(of, frame - 1);
    } else if (browses) {
        browse(of, frame - 1);
    }
}
