/* A small part of a mesh that can be changed, and changed back. Its triangles are joined at points
 * with equal positions, and each point lists its star: the triangles that have a corner there. Any
 * number of triangles may share an edge. */
#ifndef KERF_LEVEL_EXPORT_STARS_H
#define KERF_LEVEL_EXPORT_STARS_H

#include "level/export/true_faces.h"

#define KERF_NO_CORNER UINT32_MAX

/* What is wrong with a triangle, and how much that weighs. A leaning one is on the right side of
 * its true face, but so far from it that it may point against a smooth normal. */
enum { KERF_SOUND = 0, KERF_LEANING = 1, KERF_FLIPPED = 1000, KERF_FLATTENED = 1500 };

typedef enum kerf_star_state {
    KERF_STAR_PARTIAL,
    KERF_STAR_WANTED,
    KERF_STAR_WHOLE
} kerf_star_state;

typedef struct kerf_star_point {
    float at[3];
    uint32_t first_corner, corner_count; /* removed triangles stay in the list */
    kerf_star_state state;
} kerf_star_point;

/* Its corners are numbered 3 i to 3 i + 2, where i is its own index. */
typedef struct kerf_star_triangle {
    uint32_t points[3];
    uint32_t next_corners[3]; /* in those points' stars */
    uint32_t source;          /* the triangle of the soup whose surface it shows */
    kerf_true_face face;
    uint16_t flaw;
    uint8_t failed_stage; /* the last stage of mending that has given it up, from 1 */
    bool is_sheet, is_original, is_removed;
} kerf_star_triangle;

typedef struct kerf_stars_tally {
    int64_t flaws;   /* their weights, summed */
    int64_t pinches; /* edges that run the same way as another between the same two points */
} kerf_stars_tally;

typedef struct kerf_stars {
    double offset; /* for kerf_shape_of_triangle */
    kerf_numbering numbers;
    KERF_ARRAY(kerf_star_point) points;
    KERF_ARRAY(kerf_star_triangle) triangles;
    KERF_ARRAY(uint32_t) removals; /* that can still be taken back */
    kerf_stars_tally tally;
    uint64_t steps; /* of work so far */
} kerf_stars;

/* A state to go back to. */
typedef struct kerf_stars_mark {
    uint32_t triangles, removals;
    kerf_stars_tally tally;
} kerf_stars_mark;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define KERF_EACH_CORNER(corner, stars, point)                                                     \
    for (uint32_t corner = (stars)->points.items[point].first_corner; corner != KERF_NO_CORNER;    \
         corner = (stars)->triangles.items[corner / 3].next_corners[corner % 3])
/* NOLINTEND(bugprone-macro-parentheses) */

kerf_stars kerf_stars_begin(const kerf_allocator *allocator, double offset);
void kerf_stars_end(kerf_stars *stars);

uint16_t kerf_flaw_of(const kerf_triangle_shape *shape, const kerf_true_face *face);
kerf_triangle_shape kerf_stars_shape(const kerf_stars *stars, const uint32_t points[3]);

/* Finds the point at a position, or adds it. */
bool kerf_stars_point(kerf_stars *stars, const float at[3], uint32_t *point);

/* Lists up to `room` corners of triangles whose next corners are at `to`, and which are at `from`
 * themselves. Returns how many there are in all. One of the two stars must be whole. */
uint32_t kerf_stars_edges(kerf_stars *stars, uint32_t from, uint32_t to, uint32_t *corners,
                          uint32_t room);

/* It fills in the triangle's links and its flaw. A triangle that is the mesh's own, and so changes
 * nothing, is not counted among the pinches. */
bool kerf_stars_add(kerf_stars *stars, kerf_star_triangle triangle);
bool kerf_stars_remove(kerf_stars *stars, uint32_t triangle);

kerf_stars_mark kerf_stars_now(const kerf_stars *stars);
void kerf_stars_go_back(kerf_stars *stars, const kerf_stars_mark *mark);

#endif
