/* Puts a soup's triangles in an order that follows from what they are, not from their numbers. */
#ifndef KERF_LEVEL_EXPORT_ORDER_H
#define KERF_LEVEL_EXPORT_ORDER_H

#include "level/export/soup.h"

typedef struct kerf_sorted_triangle {
    uint32_t key, triangle;
} kerf_sorted_triangle;

typedef KERF_ARRAY(kerf_sorted_triangle) kerf_triangle_order;

/* Sorts by the keys, which stay as they are, then by the corners' positions, and then by their
 * texture coordinates and normals. It allocates nothing. */
void kerf_sort_triangles(const kerf_soup *soup, bool is_y_up, kerf_sorted_triangle *triangles,
                         uint32_t count);

#endif
