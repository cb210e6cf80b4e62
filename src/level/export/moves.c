#include "level/export/moves.h"

/* Of the triangles across one edge, only so many are tried. */
enum { MAX_NEIGHBOURS = 3 };

_Static_assert(KERF_MAX_MOVES >= 3 * (2 * MAX_NEIGHBOURS + 2), "room for each edge's moves");

/* Of the corner that is so many after this one in its triangle. */
static uint32_t point_after(const kerf_stars *stars, uint32_t corner, uint32_t after)
{
    return stars->triangles.items[corner / 3].points[(corner + after) % 3];
}

static const float *position_after(const kerf_stars *stars, uint32_t corner, uint32_t after)
{
    return stars->points.items[point_after(stars, corner, after)].at;
}

/* ---- Listing ---- */

typedef struct move_list {
    kerf_move *moves;
    uint32_t count;
    double reach_squared;
} move_list;

static void offer(move_list *list, kerf_move move)
{
    if (move.shift_squared > list->reach_squared) {
        return;
    }
    uint32_t at = list->count++;
    for (; at > 0 && list->moves[at - 1].shift_squared > move.shift_squared; at--) {
        list->moves[at] = list->moves[at - 1];
    }
    list->moves[at] = move;
}

/* From the edge that starts at a corner to the triangle's third corner. */
static double gap_squared(const kerf_stars *stars, uint32_t corner)
{
    const float *a = position_after(stars, corner, 0), *b = position_after(stars, corner, 1),
                *apex = position_after(stars, corner, 2);
    const double share = kerf_share_along(a, b, apex);
    return kerf_miss_squared(a, b, fmin(fmax(share, 0), 1), apex);
}

static void offer_moves_of_edge(kerf_stars *stars, uint32_t corner, move_list *list)
{
    const uint32_t a = point_after(stars, corner, 0), b = point_after(stars, corner, 1);
    const bool is_sheet = stars->triangles.items[corner / 3].is_sheet;
    const double gap = gap_squared(stars, corner);
    uint32_t across[MAX_NEIGHBOURS];
    const uint32_t found = kerf_stars_edges(stars, b, a, across, MAX_NEIGHBOURS);
    bool is_rim = is_sheet;
    for (uint32_t i = 0; i < KERF_MIN(found, MAX_NEIGHBOURS); i++) {
        if (stars->triangles.items[across[i] / 3].is_sheet == is_sheet) {
            is_rim = false;
            offer(list, (kerf_move){KERF_FLIP, corner, across[i], gap});
            offer(list, (kerf_move){KERF_FLIP, across[i], corner, gap_squared(stars, across[i])});
        }
    }
    if (is_rim) {
        offer(list, (kerf_move){KERF_TRIM, corner, 0, gap});
    }
    /* The smaller star moves first, since it is the less likely to be spoilt. */
    const kerf_star_point *start = &stars->points.items[a], *end = &stars->points.items[b];
    const double length = kerf_distance_squared(start->at, end->at);
    const bool is_a_first = start->corner_count <= end->corner_count;
    offer(list, (kerf_move){KERF_COLLAPSE, is_a_first ? a : b, is_a_first ? b : a, length});
    offer(list, (kerf_move){KERF_COLLAPSE, is_a_first ? b : a, is_a_first ? a : b, length});
}

uint32_t kerf_list_moves(kerf_stars *stars, uint32_t triangle, double reach,
                         kerf_move moves[KERF_MAX_MOVES])
{
    reach *= kerf_stars_shape(stars, stars->triangles.items[triangle].points).spacing;
    move_list list = {moves, 0, reach * reach};
    for (uint32_t i = 0; i < 3; i++) {
        offer_moves_of_edge(stars, 3 * triangle + i, &list);
    }
    return list.count;
}

/* ---- Making ---- */

/* Adds a triangle that shows the surface of `like`. One with two equal corners is nothing, and two
 * slivers that lie back to back cancel. */
static bool add_like(kerf_stars *stars, uint32_t like, uint32_t a, uint32_t b, uint32_t c)
{
    if (a == b || b == c || c == a) {
        return true;
    }
    kerf_star_triangle added = stars->triangles.items[like];
    memcpy(added.points, (const uint32_t[3]){a, b, c}, sizeof added.points);
    added.is_original = false;
    added.failed_stage = 0;
    const kerf_triangle_shape shape = kerf_stars_shape(stars, added.points);
    uint32_t across[MAX_NEIGHBOURS];
    const uint32_t found =
        kerf_is_sliver(&shape) ? kerf_stars_edges(stars, b, a, across, MAX_NEIGHBOURS) : 0;
    for (uint32_t i = 0; i < KERF_MIN(found, MAX_NEIGHBOURS); i++) {
        if (point_after(stars, across[i], 2) == c &&
            stars->triangles.items[across[i] / 3].is_sheet == added.is_sheet) {
            return kerf_stars_remove(stars, across[i] / 3);
        }
    }
    return kerf_stars_add(stars, added);
}

static bool flip(kerf_stars *stars, uint32_t of_cap, uint32_t of_neighbour)
{
    const uint32_t a = point_after(stars, of_cap, 0), b = point_after(stars, of_cap, 1),
                   apex = point_after(stars, of_cap, 2), far = point_after(stars, of_neighbour, 2);
    return kerf_stars_remove(stars, of_cap / 3) && kerf_stars_remove(stars, of_neighbour / 3) &&
           add_like(stars, of_neighbour / 3, apex, a, far) &&
           add_like(stars, of_neighbour / 3, b, apex, far);
}

static bool collapse(kerf_stars *stars, uint32_t from, uint32_t to)
{
    const uint32_t first = stars->removals.count;
    bool ok = true;
    KERF_EACH_CORNER(corner, stars, from)
    {
        ok = ok && (stars->triangles.items[corner / 3].is_removed ||
                    kerf_stars_remove(stars, corner / 3));
    }
    for (uint32_t i = first, end = stars->removals.count; ok && i < end; i++) {
        const uint32_t old = stars->removals.items[i];
        uint32_t corner = 3 * old;
        while (point_after(stars, corner, 0) != from) {
            corner++;
        }
        ok = add_like(stars, old, to, point_after(stars, corner, 1), point_after(stars, corner, 2));
    }
    return ok;
}

bool kerf_make_move(kerf_stars *stars, const kerf_move *move)
{
    switch (move->kind) {
    case KERF_FLIP: return flip(stars, move->from, move->to);
    case KERF_TRIM: return kerf_stars_remove(stars, move->from / 3);
    default: return collapse(stars, move->from, move->to);
    }
}
