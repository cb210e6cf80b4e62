/* Makes thin pieces thick enough for a map compiler, where the solid around them allows it. */
#ifndef KERF_LEVEL_BAKING_SLIVERS_H
#define KERF_LEVEL_BAKING_SLIVERS_H

#include "level/baking/pieces.h"

/* The pieces are the remainder's, and afterwards still fill just that. Some may then overlap. */
bool kerf_thicken_slivers(kerf_remainder *remainder, kerf_piece_array *pieces);

#endif
