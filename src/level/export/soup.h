/* A triangle soup that holds no copy of its triangles. It numbers those of the meshes that it
 * borrows, and moves, scales and rounds their corners each time that it is asked for them. */
#ifndef KERF_LEVEL_EXPORT_SOUP_H
#define KERF_LEVEL_EXPORT_SOUP_H

#include "base/memory.h"

#include <kerf/csg.h>

/* Triangles with consecutive numbers, from one array. */
typedef struct kerf_soup_run {
    const kerf_vertex *vertices; /* NULL: they are the soup's own, from `first_own` */
    const uint32_t *indices;
    const kerf_triangle *faces; /* NULL: they are sheets, and all have `material` */
    double origin[3];
    uint32_t first, first_own, material;
} kerf_soup_run;

typedef struct kerf_own_triangle {
    uint32_t corners[3]; /* among the soup's own vertices */
    uint32_t side, material;
} kerf_own_triangle;

typedef struct kerf_soup {
    const kerf_allocator *allocator;
    double scale;
    double origin[3]; /* that the positions of the next triangles will count from */
    uint32_t count;
    KERF_ARRAY(kerf_soup_run) runs;
    KERF_ARRAY(uint32_t) absent; /* a bit for each triangle: it is vacant, or has been replaced */
    KERF_ARRAY(kerf_vertex) own_vertices; /* already placed */
    KERF_ARRAY(kerf_own_triangle) own_triangles;
} kerf_soup;

void kerf_soup_release(const kerf_allocator *allocator, kerf_soup *soup);

/* What is borrowed must last as long as the soup is read. */
bool kerf_soup_borrow_mesh(kerf_soup *soup, const kerf_mesh *mesh);
bool kerf_soup_borrow_sheet_triangle(kerf_soup *soup, const kerf_vertex *vertices,
                                     const uint32_t indices[3], uint32_t material);

/* These copy. A fragment's vertices have positions alone, and `corners` are already placed. */
bool kerf_soup_add_fragment(kerf_soup *soup, const kerf_fragment *fragment);
bool kerf_soup_add_triangle(kerf_soup *soup, const kerf_vertex corners[3], kerf_triangle face);

static inline bool kerf_soup_has(const kerf_soup *soup, uint32_t triangle)
{
    return !(soup->absent.items[triangle / 32] >> triangle % 32 & 1);
}

static inline void kerf_soup_set_present(kerf_soup *soup, uint32_t triangle, bool is_present)
{
    uint32_t *word = &soup->absent.items[triangle / 32], bit = 1u << triangle % 32;
    *word = is_present ? *word & ~bit : *word | bit;
}

/* It has a brush only if it is from a borrowed mesh. */
kerf_triangle kerf_soup_face(const kerf_soup *soup, uint32_t triangle);

/* With Z up, starting at any corner. */
void kerf_soup_positions(const kerf_soup *soup, uint32_t triangle, float positions[3][3]);

/* Starting at the corner with the lowest x, then y, then z. No number is -0, so that equal values
 * have equal bytes. */
void kerf_soup_corners(const kerf_soup *soup, uint32_t triangle, bool is_y_up,
                       kerf_vertex corners[3]);

#endif
