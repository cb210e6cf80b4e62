/* KerfSolid: a kernel's world, in Godot's axes and metres. A brush's id is an int, and 0 is none.
 *
 * The top level has a level's brushes, then those of nodes, then an empty group that marks their
 * end, and then the cuts that the game has made. */
#ifndef KERF_GODOT_SOLID_H
#define KERF_GODOT_SOLID_H

#include "chunks.h"
#include "classes.h"

#include <kerf/model.h>

typedef struct solid {
    kerf_world *world; /* NULL until it is opened. The kernel refuses every call until then */
    double unit;       /* metres in each of the world's units */
    kerf_brush level_end, nodes_end; /* the first is none if there is no level */
    chunk_tree chunks;
    const char *error; /* of the last call that failed */
    uint64_t patches_rebuilt;
} solid;

extern const gd_class solid_class;

/* Makes the world, if there is none yet. False if that fails, or if its grid is another. */
bool solid_open(solid *s, uint32_t grid, double unit);

/* Notes a failure, and returns whether there was none. */
static inline bool solid_check(solid *s, kerf_status status)
{
    s->error = status == KERF_OK ? s->error : kerf_status_text(status);
    return status == KERF_OK;
}

/* 0 is no limit. */
static inline kerf_update_budget budget_of(int64_t microseconds)
{
    return (kerf_update_budget){.max_ns = microseconds > 0 ? 1000 * (uint64_t)microseconds : 0};
}

static inline kerf_brush brush_of_id(int64_t id)
{
    return (kerf_brush){(uint32_t)id, (uint32_t)((uint64_t)id >> 32)};
}

static inline int64_t id_of_brush(kerf_brush brush)
{
    return (int64_t)((uint64_t)brush.serial << 32 | brush.slot);
}

/* The methods, which solid.c lists. */
gd_function solid_put, solid_remove, solid_place_after, solid_reorder;
gd_function solid_cast, solid_sweep, solid_contains, solid_nearest_material;
gd_function solid_take_loose_parts, solid_write_cuts, solid_read_cuts;

#endif
