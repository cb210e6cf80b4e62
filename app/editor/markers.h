/* Point entities as things to see and to click. */
#ifndef KERF_EDITOR_MARKERS_H
#define KERF_EDITOR_MARKERS_H

#include "editor/editor.h"

typedef enum marker_kind {
    MARKER_OTHER,
    MARKER_START,
    MARKER_LIGHT,
    MARKER_SPOT_LIGHT
} marker_kind;

typedef struct marker {
    uint32_t root; /* 0: there is none */
    marker_kind kind;
    uint32_t colour;        /* 0xAABBGGRR. A light has its own */
    kerf_matrix frame;      /* at its origin, with x the way that it faces */
    double low[3], high[3]; /* of its box, which does not turn with it */
} marker;

static inline bool marker_is_light(marker_kind kind)
{
    return kind >= MARKER_LIGHT;
}

/* By its class alone, which does not tell a spot light from any other. */
marker_kind marker_kind_of(const kerf_entity_desc *keys);
marker marker_at_origin(const editor *ed, marker_kind kind);
/* None, unless the item is an entity that has an origin, and no brush or curve. */
marker marker_of(const editor *ed, uint32_t serial);

void marker_visit_edges(const marker *shown, edge_visitor *visit, void *user);

/* All zero is ready. */
typedef struct markers {
    KERF_ARRAY(marker) list;
    uint64_t changes; /* of the editor's, when the list was made */
    bool is_valid;
} markers;

/* Makes the list again only if an entity or the level's structure has changed. */
void markers_refresh(markers *index, const editor *ed);
void markers_release(markers *index, const kerf_allocator *allocator);

/* Takes the first marker along a ray of unit direction, if that is nearer than `best`. */
void markers_pick(const markers *index, const double from[3], const double direction[3],
                  pick *best);

#endif
