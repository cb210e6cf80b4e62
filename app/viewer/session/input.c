#include "session/input.h"

#define STEEPEST 89.0f

typedef enum action { AHEAD, BACK, RIGHT, LEFT, RISE, SINK, HURRY, FIRE, ACTIONS } action;

static const SDL_Scancode action_keys[ACTIONS] = {
    SDL_SCANCODE_W,     SDL_SCANCODE_S, SDL_SCANCODE_D,      SDL_SCANCODE_A,
    SDL_SCANCODE_SPACE, SDL_SCANCODE_C, SDL_SCANCODE_LSHIFT, SDL_SCANCODE_E};

static int axis_of(uint32_t bits, action positive)
{
    return (int)(bits >> positive & 1) - (int)(bits >> (positive + 1) & 1);
}

input player_input_take(player_input *self)
{
    uint32_t bits = self->held | self->tapped;
    input taken = self->wanted;
    taken.forward = axis_of(bits, AHEAD);
    taken.right = axis_of(bits, RIGHT);
    taken.up = axis_of(bits, RISE);
    taken.hurries = bits >> HURRY & 1;
    taken.fires = bits >> FIRE & 1;
    self->tapped = 0;
    self->has_changed = false;
    return taken;
}

bool player_input_is_busy(const player_input *self)
{
    return self->has_changed || ((self->held | self->tapped) & ~(1u << HURRY)) != 0;
}

static void press(player_input *self, action done, bool is_down)
{
    self->held = (self->held & ~(1u << done)) | (uint32_t)is_down << done;
    self->tapped |= (uint32_t)is_down << done;
}

bool player_input_press_key(player_input *self, SDL_Scancode key, bool is_down)
{
    for (action each = 0; each < ACTIONS; each++) {
        if (action_keys[each] == key) {
            press(self, each, is_down);
            return true;
        }
    }
    return false;
}

void player_input_fire(player_input *self, bool is_down)
{
    press(self, FIRE, is_down);
}

void player_input_turn(player_input *self, float right, float up)
{
    self->wanted.yaw = remainderf(self->wanted.yaw - right, 360);
    self->wanted.pitch = glm_clamp(self->wanted.pitch + up, -STEEPEST, STEEPEST);
    self->has_changed = true;
}

void player_input_set_looking(player_input *self, bool is_looking)
{
    self->is_looking = is_looking;
    self->held = 0;
    SDL_SetRelativeMouseMode(is_looking ? SDL_TRUE : SDL_FALSE);
}
