/* The Shamos-Hoey sweep, which finds whether any two segments meet.
 *
 * A line moves across the polygon and stops at each corner, in order of u and then v. It keeps the
 * edges that it cuts, from the lowest to the highest. Two edges that cross are neighbours in that
 * list before the line reaches the first crossing, so only new neighbours are tested, and the list
 * is in order for as long as the sweep lasts. Edges that only touch do so at a corner, and are
 * found when the line stops there.
 *
 * The list also shows how the contours nest. Going up the line, the edges must enter and leave the
 * polygon by turns. A hole outside the outline, or in another hole, leaves where it should enter.
 *
 * There are O(n log n) orientation tests. The list is an array, since moving its tail costs little
 * within the limit on a polygon's points. */
#include "csg/generators/crossings.h"

/* Its corners, in the order in which the line meets them. */
typedef struct swept_edge {
    uint32_t start, end;
} swept_edge;

typedef struct sweep_line {
    const kerf_polygon_corner *corners;
    KERF_ARRAY(swept_edge) edges;
} sweep_line;

/* 1 if the corner is above the edge's line, -1 if it is below, and 0 if it is on it. */
static int side_of(const sweep_line *line, swept_edge edge, uint32_t corner)
{
    const kerf_polygon_corner *corners = line->corners;
    return kerf_corner_turn(&corners[edge.start], &corners[edge.end], &corners[corner]);
}

/* Whether the edge at a place in the list crosses the one below it, away from their ends. */
static bool crosses_below(const sweep_line *line, uint32_t place)
{
    if (place == 0 || place >= line->edges.count) {
        return false;
    }
    const swept_edge a = line->edges.items[place - 1], b = line->edges.items[place];
    return side_of(line, a, b.start) * side_of(line, a, b.end) < 0 &&
           side_of(line, b, a.start) * side_of(line, b, a.end) < 0;
}

/* The place of the first edge that does not pass below the corner. */
static uint32_t locate(const sweep_line *line, uint32_t corner)
{
    uint32_t low = 0, high = line->edges.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (side_of(line, line->edges.items[middle], corner) > 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Lists the edges that start at a corner, the lower first, and returns how many there are. */
static uint32_t find_starting(const sweep_line *line, uint32_t corner, swept_edge starting[2])
{
    const kerf_polygon_corner *here = &line->corners[corner];
    const uint32_t neighbours[2] = {here->previous, here->next};
    uint32_t count = 0;
    for (int i = 0; i < 2; i++) {
        if (kerf_corner_precedes(here, &line->corners[neighbours[i]])) {
            starting[count++] = (swept_edge){corner, neighbours[i]};
        }
    }
    if (count == 2 && side_of(line, starting[0], starting[1].end) < 0) {
        starting[0].end = here->next;
        starting[1].end = here->previous;
    }
    return count;
}

/* Replaces the edges that end at a corner with those that start there. False: it found a fault. */
static bool pass_corner(sweep_line *line, uint32_t corner)
{
    swept_edge *edges = line->edges.items, starting[2];
    uint32_t place = locate(line, corner), above = place;
    for (; above < line->edges.count && side_of(line, edges[above], corner) == 0; above++) {
        if (edges[above].end != corner) {
            return false;
        }
    }
    uint32_t added = find_starting(line, corner, starting), removed = above - place;
    KERF_ASSERT(added + removed == 2);
    KERF_ASSERT(line->edges.count + added - removed <= line->edges.capacity);
    if (added != removed) {
        memmove(edges + place + added, edges + above, (line->edges.count - above) * sizeof *edges);
        line->edges.count = line->edges.count + added - removed;
    }
    for (uint32_t i = 0; i < added; i++) {
        /* The polygon is on an edge's left, and so above one that runs the way the line moves. */
        bool enters = starting[i].end == line->corners[corner].next;
        if (enters != ((place + i) % 2 == 0)) {
            return false;
        }
        edges[place + i] = starting[i];
    }
    return !crosses_below(line, place) && !crosses_below(line, place + added);
}

kerf_status kerf_polygon_check_simple(const kerf_polygon *polygon)
{
    const kerf_keyed *order = polygon->sweep_order.items;
    uint32_t count = polygon->corners.count;
    for (uint32_t i = 1; i < count; i++) {
        if (order[i - 1].key == order[i].key) {
            return KERF_BAD_CONTOUR;
        }
    }
    sweep_line line = {.corners = polygon->corners.items};
    if (!KERF_RESERVE(polygon->allocator, &line.edges, count)) {
        return KERF_NO_MEMORY;
    }
    bool is_simple = true;
    for (uint32_t i = 0; i < count && is_simple; i++) {
        is_simple = pass_corner(&line, order[i].index);
    }
    KERF_ASSERT(!is_simple || line.edges.count == 0);
    KERF_RELEASE(polygon->allocator, &line.edges);
    return is_simple ? KERF_OK : KERF_BAD_CONTOUR;
}
