/* The two local changes that take a sliver out of a mesh.
 *
 * A needle has one very short edge. An edge collapse moves one of its ends onto the other, in every
 * triangle that has it. A cap has a corner very near its longest edge. An edge flip splits the
 * neighbour across that edge at that corner, and the two halves take the place of both.
 *
 * Neither makes a new position, and after either each edge still runs as often one way as the
 * other. So a closed mesh stays closed, however many triangles share an edge. */
#ifndef KERF_LEVEL_EXPORT_MOVES_H
#define KERF_LEVEL_EXPORT_MOVES_H

#include "level/export/stars.h"

typedef enum kerf_move_kind {
    KERF_FLIP,    /* the edge that starts at the corner `from`, with the one that starts at `to` */
    KERF_TRIM,    /* drop the triangle of the corner `from`: a cap on the rim of a sheet */
    KERF_COLLAPSE /* the point `from` onto the point `to` */
} kerf_move_kind;

typedef struct kerf_move {
    kerf_move_kind kind;
    uint32_t from, to;
    double shift_squared; /* how far it moves the surface, at most */
} kerf_move;

#define KERF_MAX_MOVES 24

/* Lists the moves that remove a triangle and shift the surface by at most `reach` float spacings,
 * gentlest first. The stars of its corners must be whole. */
uint32_t kerf_list_moves(kerf_stars *stars, uint32_t triangle, double reach,
                         kerf_move moves[KERF_MAX_MOVES]);

bool kerf_make_move(kerf_stars *stars, const kerf_move *move);

#endif
