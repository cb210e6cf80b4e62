/* Takes the sides that lie on one point, and gives the sectors that the faces of a smoothing set
 * have there. Sectors that share their normal at the point make a fan. */
#ifndef KERF_CSG_BOUNDARY_FANS_H
#define KERF_CSG_BOUNDARY_FANS_H

#include "csg/boundary/incidence.h"

/* The part of a face that is next to the point. */
typedef struct kerf_sector {
    const kerf_tree_node *brush;
    uint32_t side;
    uint32_t fan;     /* the same for all sectors of a fan */
    bool is_inside;   /* the point is on no edge of the face */
    bool is_corner;   /* the point is a corner of this face, or of another of its fan */
    uint64_t burial;  /* a hash of the brushes that bury it */
    double angle;     /* in radians */
    double weight;    /* the angle, less what it has in common with others in its plane */
    double face[3];   /* the face's own unit normal */
    double shared[3]; /* the fan's */
    /* Unless it is inside: the unit vectors along its two edges, and one between them. */
    double rays[3][3];
} kerf_sector;

typedef KERF_ARRAY(kerf_sector) kerf_sector_array;

typedef struct kerf_smoothing_set {
    const kerf_tree_node *member;
    double cosine, half_cosine; /* of the angle, and of half of it */
} kerf_smoothing_set;

/* The set of a brush whose `smooth` is an angle. */
kerf_smoothing_set kerf_smoothing_set_of(const kerf_tree_node *brush);

/* Appends the sectors, in the order of the sides. False: out of memory. */
bool kerf_find_fans(const kerf_allocator *allocator, const kerf_smoothing_set *set,
                    const kerf_incidence *incidence, kerf_sector_array *sectors);

#endif
