/* Puts positions in the order of a k-d tree, for a packed tree in which each node has eight
 * children. Every node of the packed tree is then one cell of that k-d tree. */
#ifndef KERF_CSG_EXACT_KD_ORDER_H
#define KERF_CSG_EXACT_KD_ORDER_H

#include "csg/exact/box.h"

typedef struct kerf_kd_item {
    int32_t at[3];
    uint32_t index; /* no two are the same */
} kerf_kd_item;

/* The lowest nodes hold `leaf_size` items each. */
void kerf_kd_order(kerf_kd_item *items, uint32_t count, uint32_t leaf_size);

#endif
