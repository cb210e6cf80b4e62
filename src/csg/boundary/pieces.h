/* One face, divided into convex pieces and stored as a half-edge mesh.
 *
 * Neighbouring pieces share their vertices and have twin edges, so splitting an edge splits it for
 * both. When a piece is discarded, its neighbours' edges lose their twins. The edges that are left
 * without a twin are then the outline of what was kept, and no search is needed to find them. */
#ifndef KERF_CSG_BOUNDARY_PIECES_H
#define KERF_CSG_BOUNDARY_PIECES_H

#include "csg/boundary/classify.h"

typedef struct kerf_piece_vertex {
    kerf_point point; /* its first plane is the face */
    kerf_box box;
    /* For the brush that `stamp` stands for: its exact sides or, of many planes, one that it is
     * outside. */
    kerf_sides sides;
    uint32_t separating;
    uint32_t stamp;
    uint32_t degree, leaving, corner; /* for tracing the outline */
} kerf_piece_vertex;

typedef struct kerf_piece_edge {
    uint32_t from, next, twin;
    const kerf_plane *plane;
} kerf_piece_edge;

typedef struct kerf_piece {
    kerf_box box;
    uint32_t edge; /* any one of its anticlockwise ring */
    uint32_t next; /* in its list */
} kerf_piece;

typedef struct kerf_pieces {
    const kerf_allocator *allocator;
    const kerf_simd *simd;
    const kerf_plane *face;
    kerf_axes axes;
    KERF_ARRAY(kerf_piece_vertex) vertices;
    KERF_ARRAY(kerf_piece_edge) edges;
    KERF_ARRAY(kerf_piece) pieces;
    uint32_t stamp;
    uint32_t separators[2]; /* the last faces of brushes that a piece was outside */
    kerf_plane_batch walls; /* of a solid that is its box */
    bool has_spanned; /* some planes are spanned ones, which last only as long as the pieces */
    bool failed;      /* memory ran out, and the pieces are wrong */
} kerf_pieces;

/* Call once the first two fields are set. */
void kerf_pieces_prepare(kerf_pieces *pieces);
void kerf_pieces_release(kerf_pieces *pieces);

/* These two return a list of one piece, or of none. `box` holds the face. */
uint32_t kerf_pieces_start(kerf_pieces *pieces, const kerf_solid *solid,
                           const kerf_skeleton *skeleton, uint32_t face, const kerf_box *box);
/* Each corner's planes are the face, the edge that arrives and the edge that leaves. */
uint32_t kerf_pieces_start_ring(kerf_pieces *pieces, const kerf_point *corners, uint32_t count);

/* Splits a piece that is in no list. `parts` gets what is inside the plane and what is outside, or
 * KERF_NONE for either. Their boxes are out of date until they are put in a list. */
void kerf_pieces_split(kerf_pieces *pieces, uint32_t piece, const kerf_plane *plane,
                       uint32_t parts[2]);

/* Puts a piece, unless it is KERF_NONE, at the head of a list. NULL discards it. */
void kerf_pieces_put(kerf_pieces *pieces, uint32_t piece, uint32_t *list);

/* Keeps what is inside a plane, which must outlive the outline. */
uint32_t kerf_pieces_trim(kerf_pieces *pieces, uint32_t piece, const kerf_plane *plane);

/* If a convex solid pierces a piece, and keeps clear of its edges, this gives the rim of that hole
 * as a piece that runs clockwise, at the head of `holes`. It can only be traced, along with what is
 * kept around it. False: the piece must be divided by the solid in the ordinary way. */
bool kerf_pieces_pierce(kerf_pieces *pieces, uint32_t piece, const kerf_solid *solid,
                        uint32_t *holes);

/* Returns the function with which the classifier divides these pieces. Its `user` is `pieces`. */
kerf_divide *kerf_pieces_divider(const kerf_pieces *pieces);

#endif
