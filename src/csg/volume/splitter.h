/* The splitter takes a convex volume, and splits it by planes into convex pieces. With
 * divide.h, it is to a volume what boundary/pieces.h is to a face. */
#ifndef KERF_CSG_VOLUME_SPLITTER_H
#define KERF_CSG_VOLUME_SPLITTER_H

#include "base/pool.h"
#include "csg/boundary/classify.h"
#include "csg/model/winding.h"
#include "csg/shapes/polytope.h"

typedef struct kerf_volume_piece {
    kerf_box box;
    kerf_polytope_vertex *vertices;
    uint32_t vertex_count;
    uint32_t next; /* in its list */
} kerf_volume_piece;

/* A point within a piece, by symbolic perturbation. */
static inline kerf_probe kerf_probe_of(const kerf_volume_piece *piece)
{
    return (kerf_probe){&piece->vertices->point, sizeof *piece->vertices,
                        .count = piece->vertex_count};
}

/* A node of a BSP tree that is yet to be split. See bsp.h. */
typedef struct kerf_bsp_node {
    kerf_box box; /* that an axial plane is to halve */
    uint32_t piece;
    uint32_t first; /* its polygons are those from here to the next node's, or to the end */
    uint8_t fill;   /* if it has none */
} kerf_bsp_node;

typedef struct kerf_splitter {
    kerf_pool pool; /* for the pieces' vertices and planes, until the next start */
    kerf_polytope polytope;
    KERF_ARRAY(kerf_volume_piece) pieces;
    const kerf_plane *walls; /* of the box that the polytope last started as */
    kerf_keyed_array cuts;   /* these three are scratch memory for dividing */
    kerf_pointer_array polygons;
    KERF_ARRAY(kerf_bsp_node) nodes;
    uint32_t
        most_pieces; /* if it is not zero, making more since the last start counts as failing */
    bool failed;     /* memory ran out, and the pieces are wrong */
} kerf_splitter;

void kerf_splitter_release(kerf_splitter *splitter);

/* Drops every piece, and makes the polytope a box. False: out of memory. */
bool kerf_splitter_clear(kerf_splitter *splitter, const kerf_box *box);

/* The same, but it keeps the pieces. */
bool kerf_splitter_start_box(kerf_splitter *splitter, const kerf_box *box);

/* Each gives memory that lasts until it is next cleared, or NULL if it has failed. */
void *kerf_splitter_take(kerf_splitter *splitter, size_t bytes);
const kerf_plane *kerf_splitter_copy(kerf_splitter *splitter, const kerf_plane *plane);

/* Puts a piece into the splitter's polytope. False: out of memory. */
bool kerf_splitter_load(kerf_splitter *splitter, uint32_t piece);

/* Keeps what is inside a plane of the polytope. False if nothing is left. */
bool kerf_splitter_cut(kerf_splitter *splitter, const kerf_plane *plane);

/* The same for all the planes of a solid. For a model, that is the box around it. */
bool kerf_splitter_cut_to(kerf_splitter *splitter, const kerf_solid *solid);

/* Makes a new piece of the polytope. */
uint32_t kerf_splitter_save(kerf_splitter *splitter);

/* Makes a new piece of what is on one side of a plane, or returns KERF_NONE. */
uint32_t kerf_splitter_half(kerf_splitter *splitter, uint32_t piece, const kerf_plane *plane,
                            bool is_outside);

/* Uses up a piece that is in no list. `parts` gets what is inside the plane and what is outside, or
 * KERF_NONE for either. */
void kerf_splitter_split(kerf_splitter *splitter, uint32_t piece, const kerf_plane *plane,
                         uint32_t parts[2]);

/* Puts a piece, unless it is KERF_NONE, at the head of a list. NULL discards it. */
void kerf_splitter_put(kerf_splitter *splitter, uint32_t piece, uint32_t *list);

#endif
