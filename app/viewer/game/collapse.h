/* The scenario that saws a pillar down, saws it again where it lies, and blasts it. */
#ifndef KERF_VIEWER_COLLAPSE_H
#define KERF_VIEWER_COLLAPSE_H

#include "game/game.h"

enum { COLLAPSE_STEPS = 420 };

/* Finds the first of the level's spots that looks straight at a pillar. If there is none, it
 * changes nothing. */
bool collapse_find_pillar(game *sim, stage_spot *view, surface *pillar);

/* Aims and fires for one step. `controls` come looking along the view, and end so. */
void collapse_step(game *sim, const stage_spot *view, const float pillar[3], input *controls);

#endif
