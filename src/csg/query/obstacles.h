/* The solids of several worlds, asked as if they were one. Lengths are in units.
 *
 * It remembers its first failure, so that an algorithm that asks many questions checks once, at the
 * end. After a failure, all space is empty. */
#ifndef KERF_CSG_QUERY_OBSTACLES_H
#define KERF_CSG_QUERY_OBSTACLES_H

#include "csg/query/contact.h"

typedef struct kerf_obstacles {
    kerf_queries *(*queries_at)(const void *user, uint32_t index); /* of one world */
    const void *user;
    uint32_t count;
    kerf_status status;
} kerf_obstacles;

typedef struct kerf_obstacle_hit {
    kerf_hit hit;
    uint32_t world;
} kerf_obstacle_hit;

/* Moves the shape as far by `motion` as it can go, and returns whether it hit anything. */
bool kerf_move_until_hit(kerf_obstacles *obstacles, kerf_convex *shape, vector motion,
                         kerf_obstacle_hit *first);

bool kerf_is_free(kerf_obstacles *obstacles, const kerf_convex *shape);

/* If the centre is in a solid, this leads through the nearest point of that solid's surface. */
kerf_penetration kerf_deepest_contact(kerf_obstacles *obstacles, const kerf_convex *shape);

#endif
