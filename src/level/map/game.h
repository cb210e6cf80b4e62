/* Which game a .map was made for. Nothing in the format says so, and yet the meaning of its faces'
 * bits and of some names depends on it. */
#ifndef KERF_LEVEL_MAP_GAME_H
#define KERF_LEVEL_MAP_GAME_H

#include "level/document/map_source.h"

/* Weighs the evidence in a .map's text, which need not be well formed. */
kerf_game kerf_map_find_game(const char *text);

#endif
