/* The splitter takes a convex volume, and splits it by planes into convex pieces. With
 * divide.h, it is to a volume what boundary/pieces.h is to a face. */
#ifndef KERF_CSG_VOLUME_SPLITTER_H
#define KERF_CSG_VOLUME_SPLITTER_H

#include "base/pool.h"
#include "csg/boundary/classify.h"
#include "csg/shapes/polytope.h"

typedef struct kerf_volume_piece {
    kerf_box box;
    kerf_polytope_vertex *vertices;
    uint32_t vertex_count;
    uint32_t next; /* in its list */
} kerf_volume_piece;

typedef struct kerf_splitter {
    kerf_pool pool; /* for the pieces' vertices and planes, until the next start */
    kerf_polytope polytope;
    KERF_ARRAY(kerf_volume_piece) pieces;
    kerf_keyed_array cuts; /* these two are scratch memory for dividing */
    kerf_pointer_array polygons;
    uint32_t
        most_pieces; /* if it is not zero, making more since the last start counts as failing */
    bool failed;     /* memory ran out, and the pieces are wrong */
} kerf_splitter;

void kerf_splitter_release(kerf_splitter *splitter);

/* Drops every piece, and makes the polytope a box. False: out of memory. */
bool kerf_splitter_clear(kerf_splitter *splitter, const kerf_box *box);

/* Puts a piece into the splitter's polytope. False: out of memory. */
bool kerf_splitter_load(kerf_splitter *splitter, uint32_t piece);

/* Keeps what is inside a plane of the polytope. False if nothing is left. */
bool kerf_splitter_cut(kerf_splitter *splitter, const kerf_plane *plane);

/* Makes a new piece of the polytope. */
uint32_t kerf_splitter_save(kerf_splitter *splitter);

/* Uses up a piece that is in no list. `parts` gets what is inside the plane and what is outside, or
 * KERF_NONE for either. */
void kerf_splitter_split(kerf_splitter *splitter, uint32_t piece, const kerf_plane *plane,
                         uint32_t parts[2]);

/* Puts a piece, unless it is KERF_NONE, at the head of a list. NULL discards it. */
void kerf_splitter_put(kerf_splitter *splitter, uint32_t piece, uint32_t *list);

#endif
