/* The player's keys and mouse, gathered between the game's steps. */
#ifndef KERF_VIEWER_SESSION_INPUT_H
#define KERF_VIEWER_SESSION_INPUT_H

#include "game/game.h"

#include <SDL.h>

typedef struct player_input {
    input wanted;
    uint32_t held, tapped; /* a bit for each action. A tap counts for one step, however short */
    bool has_changed, is_looking;
} player_input;

/* False: the key does not move the player. */
bool player_input_press_key(player_input *self, SDL_Scancode key, bool is_down);
void player_input_fire(player_input *self, bool is_down);
void player_input_turn(player_input *self, float right, float up);
void player_input_set_looking(player_input *self, bool is_looking);
input player_input_take(player_input *self);
bool player_input_is_busy(const player_input *self);

#endif
