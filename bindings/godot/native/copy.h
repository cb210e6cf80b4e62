/* Copies brushes from one world to another that has the same grid. */
#ifndef KERF_GODOT_COPY_H
#define KERF_GODOT_COPY_H

#include <kerf/csg.h>

typedef struct brush_copy {
    const kerf_world *from;
    kerf_world *to;
    /* It may change each description, and point it to sides that last until its next call. It may
     * be NULL. False: out of memory. */
    bool (*adjust)(void *user, kerf_brush_desc *desc);
    void *user;
} brush_copy;

/* Copies `first` and the siblings after it, with all that is in them. After a failure some may have
 * been copied. */
kerf_status copy_brushes(const brush_copy *copy, kerf_brush first, kerf_place place);

#endif
